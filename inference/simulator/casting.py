"""Turns the chain's nameless actions into incidents, with the players who were there to do them."""

from collections.abc import Iterable, Sequence
from random import Random

from inference.commentary.actions import GOALS, Action
from inference.formations import Position
from inference.simulator.contest import Footballer
from inference.simulator.incidents import Fact
from inference.simulator.logbook import Logbook
from inference.simulator.parameters import Ball, Miss, Stoppages, Zone
from inference.simulator.situation import holding
from inference.simulator.squad import Job, Opening, Squad
from inference.simulator.statistics import OFFENCES, SHOTS
from inference.simulator.timeline import Step

LONG_MOVE = 8  # Passes before a shot.
LONG_SPELL = 14  # Passes that are worth a remark by themselves.
COUNTER_STEPS = 4  # From winning the ball in defence to the shot.
SET_PIECE_HEADERS = 0.7
CROSS_HEADERS = {Position.CB: 0.6, Position.FW: 0.4}
OTHER_CROSS_HEADERS = 0.15
DELIVERIES = {Action.CORNER_KICK: Fact.CORNER, Action.FREE_KICK: Fact.CROSSED}
STAYS_IN_PLAY = frozenset({Miss.SAVED, Miss.BLOCKED, Miss.WOODWORK})
FEATS = {1: (), 2: (Fact.BRACE,), 3: (Fact.HAT_TRICK,)}


class Casting:
    def __init__(
        self, logbook: Logbook, stoppages: Stoppages, disallowed_share: float, rng: Random
    ) -> None:
        self._log = logbook
        self._second_yellows = stoppages.second_yellows
        self._disallowed_share = disallowed_share  # Of offsides.
        self._rng = rng

    def cast(self, step: Step, spell: Sequence[Step]) -> None:
        """`spell` holds the side's earlier steps since it last won the ball."""
        transition, side = step.transition, step.side
        action, ours, theirs = transition.action, *self._log.squads_from(side)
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
            self._log.note(told, side, player=ours.pick(Job.STRAY_OFFSIDE))
        elif action is Action.OWN_GOAL:
            self._log.note(action, side, rival=theirs.pick(Job.DEFEND))
        else:
            self._routine(step, spell, ours)

    def _routine(self, step: Step, spell: Sequence[Step], ours: Squad) -> None:
        """Only the few passes and restarts that a commentator might mention."""
        transition, side = step.transition, step.side
        action, in_attack = transition.action, transition.origin.zone >= Zone.ATTACK
        if action is Action.PASS and not transition.keeps_ball:
            if (passes := _passes(spell)) >= LONG_SPELL:
                self._log.note(action, side, player=ours.pick(Job.CARRY_FORWARD), number=passes)
        elif action is Action.CLEARANCE and transition.origin.zone is Zone.DEFENCE:
            facts = holding({Fact.DEFLECTED: transition.target.restart is Action.CORNER_KICK})
            self._log.note(action, side, facts, player=ours.pick(Job.DEFEND))
        elif action is Action.FREE_KICK and in_attack:
            facts = holding({Fact.DANGER: True, Fact.HELD: not transition.keeps_ball})
            self._log.note(action, side, facts, player=ours.deliverer)
        elif action is Action.THROW_IN and in_attack:
            self._log.note(action, side, [Fact.DANGER], player=ours.pick(Job.THROW))
        elif action is Action.GOAL_KICK:
            self._log.note(action, side, player=ours.keeper)

    def _shot(self, step: Step, spell: Sequence[Step]) -> None:
        transition, (ours, theirs) = step.transition, self._log.squads_from(step.side)
        last = spell[-1].transition if spell else None
        opening = opening_of(transition.origin, last.action if last else None)
        player, mate = ours.shooter(opening), None
        facts = _build_up(opening, step, spell)
        if opening is Opening.SET_PIECE:
            mate = ours.deliverer
        elif last and last.action is Action.PASS and transition.origin.restart is None:
            mate = ours.provider(player)
        is_cross = mate and last and last.origin.zone is Zone.ATTACK and opening is Opening.CLOSE
        headers = CROSS_HEADERS.get(player.spot.position, OTHER_CROSS_HEADERS) if is_cross else 0
        is_header = self._rng.random() < (
            SET_PIECE_HEADERS if opening is Opening.SET_PIECE else headers
        )
        facts |= holding({Fact.HEADER: is_header, Fact.FOOT: not is_header, Fact.SOLO: not mate})
        if transition.action in GOALS:
            ours.scorers.append(player)
            facts.update(FEATS.get(ours.scorers.count(player), [Fact.HAUL]))
        rival = theirs.pick(Job.DEFEND) if Fact.BLOCKED in facts else None
        self._log.note(transition.action, step.side, facts, player, mate, rival)

    def _offence(self, step: Step) -> None:
        action, zone = step.transition.action, step.transition.origin.zone
        fouled, fouling = self._log.squads_from(step.side)
        is_deep = zone >= Zone.MIDFIELD
        victim = fouled.pick(Job.CARRY_FORWARD if is_deep else Job.CARRY_OUT)
        job = Job.FOUL_DEEP if is_deep else Job.FOUL_HIGH
        facts = holding({Fact.DANGER: zone >= Zone.ATTACK})
        if action is Action.PENALTY_AWARDED:
            self._log.note(action, step.side, (), victim, rival=fouling.pick(Job.FOUL_IN_BOX))
        elif action is Action.RED_CARD:
            self._send_off(1 - step.side, Job.LAST_MAN if facts else job, victim, facts)
        else:
            booking = action is Action.YELLOW_CARD
            player = fouling.pick(job, _unbooked(fouling) if booking else None)
            self._log.note(action, 1 - step.side, facts, player, rival=victim)
            if booking:
                fouling.booked.append(player)

    def _send_off(self, side: int, job: Job, victim: Footballer, facts: Iterable[Fact]) -> None:
        squad = self._log.squads[side]
        booked = [player for player in squad.outfield if player in squad.booked]
        is_second = booked and self._rng.random() < self._second_yellows
        player = squad.pick(job, booked if is_second else _unbooked(squad))
        kind = Fact.SECOND_YELLOW if player in squad.booked else Fact.STRAIGHT
        first = holding({Fact.TEN: len(squad.playing) == len(squad.team.starters)})
        self._log.note(Action.RED_CARD, side, {kind, *first, *facts}, player, rival=victim)
        self._log.dismiss(side, player)


def opening_of(origin: Ball, previous: Action | None) -> Opening:
    if origin.restart is Action.PENALTY_AWARDED:
        return Opening.PENALTY
    if origin.restart:
        return Opening.FREE_KICK
    if origin.zone is not Zone.BOX:
        return Opening.LONG
    return Opening.SET_PIECE if previous in DELIVERIES else Opening.CLOSE


def _build_up(opening: Opening, step: Step, spell: Sequence[Step]) -> set[Fact]:
    transition = step.transition
    is_open = opening in (Opening.CLOSE, Opening.LONG)
    is_swift = 0 < len(spell) == _passes(spell) <= COUNTER_STEPS
    facts = holding(
        {
            Fact.BOX: transition.origin.zone is Zone.BOX,
            Fact.RANGE: transition.origin.zone is not Zone.BOX,
            Fact.OPEN: is_open,
            Fact.DIRECT: opening is Opening.FREE_KICK,
            Fact.REBOUND: is_open and spell and spell[-1].transition.miss in STAYS_IN_PLAY,
            Fact.MOVE: is_open and _passes(spell) >= LONG_MOVE,
            Fact.COUNTER: is_swift and spell[0].transition.origin.zone is Zone.DEFENCE,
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


def _passes(spell: Sequence[Step]) -> int:
    """The unbroken run of passes with which the spell ends."""
    others = (n for n, step in enumerate(reversed(spell)) if step.transition.action != Action.PASS)
    return next(others, len(spell))


def _unbooked(squad: Squad) -> list[Footballer]:
    return [player for player in squad.playing if player not in squad.booked] or squad.playing
