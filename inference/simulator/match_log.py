"""The record of a match in progress, with the chain's nameless actions given to its players."""

from collections.abc import Iterable, Sequence
from random import Random

from inference.commentary.actions import GOALS, OFFENCES, SHOTS, Action
from inference.football.formations import Position
from inference.simulator.contest import Footballer
from inference.simulator.incidents import (
    Clock,
    Fact,
    Incident,
    holding,
    lead_of,
    meaning_of_goal,
    state_of_play,
)
from inference.simulator.parameters import Ball, Miss, PitchZone, StoppageParameters
from inference.simulator.squad import TELLING_SHIFT, Involvement, Opening, Squad, shift_of
from inference.simulator.timing import Interruption, TimedStep

INTERVAL = Clock(1, 0)
NUMBERS_ON_PITCH = {(10, 11): [Fact.TEN_MEN], (11, 10): [Fact.AGAINST_TEN]}

LONG_MOVE = 8  # Passes before a shot.
LONG_SPELL = 14  # Passes that are worth a remark by themselves.
COUNTER_STEPS = 4  # From winning the ball in defence to the shot.
SET_PIECE_HEADERS = 0.7
CROSS_HEADERS = {Position.CB: 0.6, Position.FW: 0.4}
OTHER_CROSS_HEADERS = 0.15
DELIVERIES = {Action.CORNER_KICK: Fact.CORNER, Action.FREE_KICK: Fact.CROSSED}
STAYS_IN_PLAY = frozenset({Miss.SAVED, Miss.BLOCKED, Miss.WOODWORK})
FEATS = {1: (), 2: (Fact.BRACE,), 3: (Fact.HAT_TRICK,)}


class MatchLog:
    """The incidents so far, the score, and who has left the pitch."""

    def __init__(self, squads: Sequence[Squad], is_neutral: bool) -> None:
        self.squads = squads
        self.clock = Clock(0, 0)
        self.score = (0, 0)
        self.incidents: list[Incident] = []
        self.goals: list[Incident] = []
        self._venues = [(), ()] if is_neutral else [(Fact.HOME,), (Fact.AWAY,)]

    def squads_from(self, side: int) -> tuple[Squad, Squad]:
        return self.squads[side], self.squads[1 - side]

    def note(
        self,
        action: Action,
        side: int,
        facts: Iterable[Fact] = (),
        player: Footballer | None = None,
        mate: Footballer | None = None,
        rival: Footballer | None = None,
        number: int = 0,
    ) -> None:
        ours, theirs = self.squads_from(side)
        numbers = NUMBERS_ON_PITCH.get((len(ours.playing), len(theirs.playing)), ())
        known = {*facts, *numbers, *self._venues[side]}
        if action in GOALS:
            self.score = (self.score[0] + (side == 0), self.score[1] + (side == 1))
            known |= meaning_of_goal(side, self.score, self.clock, self.goals)
        known |= state_of_play(side, self.score, self.clock)
        if player:
            is_centre_back = player.spot.position is Position.CB
            known |= holding(
                {
                    Fact.KEEPER: player is ours.keeper,
                    Fact.DEFENDER: is_centre_back and player is not ours.keeper,
                    Fact.SUBSTITUTE: player in ours.team.bench,
                }
            )
        cast = player, mate, rival, theirs.keeper
        incident = Incident(self.clock, action, side, self.score, frozenset(known), *cast, number)
        self.incidents.append(incident)
        if action in GOALS:
            self.goals.append(incident)

    def interrupt(self, pause: Interruption, forced_off: float, rng: Random) -> None:
        squad = self.squads[pause.side]
        if pause.action is Action.INJURY:
            player = squad.pick(Involvement.GET_HURT)
            cover = squad.cover_for(player) if rng.random() < forced_off else None
            if cover and squad.can_change(self._window):
                self._substitute(pause.side, player, cover, Fact.FORCED)
            else:
                self.note(Action.INJURY, pause.side, player=player)
            return
        for _ in range(pause.players):
            change = squad.tactical_change(lead_of(pause.side, self.score))
            if change and squad.can_change(self._window):
                self._substitute(pause.side, *change, *_intent(*change))

    def dismiss(self, side: int, player: Footballer) -> None:
        """A keeper who is sent off is replaced from the bench, or else by a defender."""
        squad = self.squads[side]
        squad.remove(player)
        if player is not squad.keeper:
            return
        cover = squad.cover_for(player)
        if cover and squad.can_change(self._window):
            self._substitute(side, squad.pick(Involvement.TIRE), cover, Fact.IN_GOAL)
        else:
            squad.put_in_goal(squad.pick(Involvement.DEFEND))
            self.note(Action.OTHER, side, [Fact.MAKESHIFT], squad.keeper)

    @property
    def _window(self) -> int | None:
        return None if self.clock == INTERVAL else self.clock.minute + self.clock.added

    def _substitute(self, side: int, off: Footballer, on: Footballer, *reasons: Fact) -> None:
        self.squads[side].replace(off, on, self._window)
        facts = {*reasons, *holding({Fact.INTERVAL: self.clock == INTERVAL})}
        self.note(Action.SUBSTITUTE, side, facts, on, off)


class Attribution:
    """Turns actions into incidents, with the players who were there to do them."""

    def __init__(
        self, log: MatchLog, stoppages: StoppageParameters, disallowed_share: float, rng: Random
    ) -> None:
        self._log = log
        self._second_yellows = stoppages.second_yellows
        self._disallowed_share = disallowed_share  # Of offsides.
        self._rng = rng

    def attribute(self, step: TimedStep, spell: Sequence[TimedStep]) -> None:
        """`spell` holds the side's earlier steps since it last won the ball."""
        transition, side = step.transition, step.side
        action = transition.action
        if action is Action.PASS and transition.keeps_ball and transition.origin.restart is None:
            return  # Most steps are these, and none is worth a word.
        ours, theirs = self._log.squads_from(side)
        if transition.origin.restart is Action.CORNER_KICK:
            facts = holding({Fact.HELD: not transition.keeps_ball})
            self._log.note(Action.CORNER_KICK, side, facts, player=ours.deliverer)
        if action in SHOTS:
            self._shot(step, spell)
        elif action in OFFENCES:
            self._offence(step)
        elif action is Action.OFFSIDE:
            ruled_out = self._rng.random() < self._disallowed_share
            told = Action.DISALLOWED_GOAL if ruled_out else action
            self._log.note(told, side, player=ours.pick(Involvement.STRAY_OFFSIDE))
        elif action is Action.OWN_GOAL:
            self._log.note(action, side, rival=theirs.pick(Involvement.DEFEND))
        else:
            self._routine(step, spell, ours)

    def _routine(self, step: TimedStep, spell: Sequence[TimedStep], ours: Squad) -> None:
        """Only the few passes and restarts that a commentator might mention."""
        transition, side = step.transition, step.side
        action, in_attack = transition.action, transition.origin.zone >= PitchZone.ATTACK
        if action is Action.PASS and not transition.keeps_ball:
            if (passes := _passes(spell)) >= LONG_SPELL:
                self._log.note(
                    action, side, player=ours.pick(Involvement.CARRY_FORWARD), number=passes
                )
        elif action is Action.CLEARANCE and transition.origin.zone is PitchZone.DEFENCE:
            facts = holding({Fact.DEFLECTED: transition.target.restart is Action.CORNER_KICK})
            self._log.note(action, side, facts, player=ours.pick(Involvement.DEFEND))
        elif action is Action.FREE_KICK and in_attack:
            facts = holding({Fact.DANGER: True, Fact.HELD: not transition.keeps_ball})
            self._log.note(action, side, facts, player=ours.deliverer)
        elif action is Action.THROW_IN and in_attack:
            self._log.note(action, side, [Fact.DANGER], player=ours.pick(Involvement.THROW))
        elif action is Action.GOAL_KICK:
            self._log.note(action, side, player=ours.keeper)

    def _shot(self, step: TimedStep, spell: Sequence[TimedStep]) -> None:
        transition, (ours, theirs) = step.transition, self._log.squads_from(step.side)
        last = spell[-1].transition if spell else None
        opening = opening_of(transition.origin, last.action if last else None)
        player, mate = ours.shooter(opening), None
        facts = _build_up(opening, step, spell)
        if opening is Opening.SET_PIECE:
            mate = ours.deliverer
        elif last and last.action is Action.PASS and transition.origin.restart is None:
            mate = ours.provider(player)
        is_cross = (
            mate and last and last.origin.zone is PitchZone.ATTACK and opening is Opening.CLOSE
        )
        headers = CROSS_HEADERS.get(player.spot.position, OTHER_CROSS_HEADERS) if is_cross else 0
        is_header = self._rng.random() < (
            SET_PIECE_HEADERS if opening is Opening.SET_PIECE else headers
        )
        facts |= holding({Fact.HEADER: is_header, Fact.FOOT: not is_header, Fact.SOLO: not mate})
        if transition.action in GOALS:
            ours.scorers.append(player)
            facts.update(FEATS.get(ours.scorers.count(player), [Fact.HAUL]))
        rival = theirs.pick(Involvement.DEFEND) if Fact.BLOCKED in facts else None
        self._log.note(transition.action, step.side, facts, player, mate, rival)

    def _offence(self, step: TimedStep) -> None:
        action, zone = step.transition.action, step.transition.origin.zone
        fouled, fouling = self._log.squads_from(step.side)
        is_deep = zone >= PitchZone.MIDFIELD
        victim = fouled.pick(Involvement.CARRY_FORWARD if is_deep else Involvement.CARRY_OUT)
        job = Involvement.FOUL_DEEP if is_deep else Involvement.FOUL_HIGH
        facts = holding({Fact.DANGER: zone >= PitchZone.ATTACK})
        if action is Action.PENALTY_AWARDED:
            self._log.note(
                action, step.side, (), victim, rival=fouling.pick(Involvement.FOUL_IN_BOX)
            )
        elif action is Action.RED_CARD:
            self._send_off(1 - step.side, Involvement.LAST_MAN if facts else job, victim, facts)
        else:
            booking = action is Action.YELLOW_CARD
            player = fouling.pick(job, _unbooked(fouling) if booking else None)
            self._log.note(action, 1 - step.side, facts, player, rival=victim)
            if booking:
                fouling.booked.append(player)

    def _send_off(
        self, side: int, job: Involvement, victim: Footballer, facts: Iterable[Fact]
    ) -> None:
        squad = self._log.squads[side]
        booked = [player for player in squad.outfield if player in squad.booked]
        is_second = booked and self._rng.random() < self._second_yellows
        player = squad.pick(job, booked if is_second else _unbooked(squad))
        kind = Fact.SECOND_YELLOW if player in squad.booked else Fact.STRAIGHT
        first = holding({Fact.TEN: len(squad.playing) == len(squad.team.starters)})
        self._log.note(Action.RED_CARD, side, {kind, *first, *facts}, player, rival=victim)
        self._log.dismiss(side, player)


def _intent(off: Footballer, on: Footballer) -> set[Fact]:
    shift = shift_of(off, on)
    return holding({Fact.BOLDER: shift > TELLING_SHIFT, Fact.SAFER: shift < -TELLING_SHIFT})


def opening_of(origin: Ball, previous: Action | None) -> Opening:
    if origin.restart is Action.PENALTY_AWARDED:
        return Opening.PENALTY
    if origin.restart:
        return Opening.FREE_KICK
    if origin.zone is not PitchZone.BOX:
        return Opening.LONG
    return Opening.SET_PIECE if previous in DELIVERIES else Opening.CLOSE


def _build_up(opening: Opening, step: TimedStep, spell: Sequence[TimedStep]) -> set[Fact]:
    transition = step.transition
    is_open = opening in (Opening.CLOSE, Opening.LONG)
    is_swift = 0 < len(spell) == _passes(spell) <= COUNTER_STEPS
    facts = holding(
        {
            Fact.BOX: transition.origin.zone is PitchZone.BOX,
            Fact.RANGE: transition.origin.zone is not PitchZone.BOX,
            Fact.OPEN: is_open,
            Fact.DIRECT: opening is Opening.FREE_KICK,
            Fact.REBOUND: is_open and spell and spell[-1].transition.miss in STAYS_IN_PLAY,
            Fact.MOVE: is_open and _passes(spell) >= LONG_MOVE,
            Fact.COUNTER: is_swift and spell[0].transition.origin.zone is PitchZone.DEFENCE,
            Fact.DEFLECTED: transition.keeps_ball
            and transition.target.restart is Action.CORNER_KICK,
            Fact.HELD: transition.miss and not transition.keeps_ball,
        }
    )
    if opening is Opening.SET_PIECE:
        facts.add(DELIVERIES[spell[-1].transition.action])
    if transition.miss:
        facts.add(Fact(transition.miss))
    return facts


def _passes(spell: Sequence[TimedStep]) -> int:
    """The unbroken run of passes with which the spell ends."""
    others = (n for n, step in enumerate(reversed(spell)) if step.transition.action != Action.PASS)
    return next(others, len(spell))


def _unbooked(squad: Squad) -> list[Footballer]:
    return [player for player in squad.playing if player not in squad.booked] or squad.playing
