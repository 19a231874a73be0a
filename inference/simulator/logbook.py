"""The record of a match in progress: its incidents, its score, and who has left the pitch."""

from collections.abc import Iterable, Sequence
from random import Random

from inference.commentary.actions import GOALS, Action
from inference.formations import Position
from inference.simulator.contest import Footballer
from inference.simulator.incidents import Clock, Fact, Incident
from inference.simulator.situation import holding, lead_of, meaning_of_goal, state_of_play
from inference.simulator.squad import TELLING_SHIFT, Job, Squad, shift_of
from inference.simulator.timeline import Pause

INTERVAL = Clock(1, 0)
NUMBERS_ON_PITCH = {(10, 11): [Fact.TEN_MEN], (11, 10): [Fact.AGAINST_TEN]}


class Logbook:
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

    def pause(self, pause: Pause, forced_off: float, rng: Random) -> None:
        squad = self.squads[pause.side]
        if pause.action is Action.INJURY:
            player = squad.pick(Job.GET_HURT)
            cover = squad.cover_for(player) if rng.random() < forced_off else None
            if cover and self._can_change(squad):
                self._substitute(pause.side, player, cover, Fact.FORCED)
            else:
                self.note(Action.INJURY, pause.side, player=player)
            return
        for _ in range(pause.players):
            change = squad.tactical_change(lead_of(pause.side, self.score))
            if change and self._can_change(squad):
                self._substitute(pause.side, *change, *_intent(*change))

    def dismiss(self, side: int, player: Footballer) -> None:
        """A keeper who is sent off is replaced from the bench, or else by a defender."""
        squad = self.squads[side]
        squad.remove(player)
        if player is not squad.keeper:
            return
        cover = squad.cover_for(player)
        if cover and self._can_change(squad):
            self._substitute(side, squad.pick(Job.TIRE), cover, Fact.IN_GOAL)
        else:
            squad.put_in_goal(squad.pick(Job.DEFEND))
            self.note(Action.OTHER, side, [Fact.MAKESHIFT], squad.keeper)

    @property
    def _window(self) -> int | None:
        return None if self.clock == INTERVAL else self.clock.minute + self.clock.added

    def _can_change(self, squad: Squad) -> bool:
        return squad.can_change(self._window)

    def _substitute(self, side: int, off: Footballer, on: Footballer, *reasons: Fact) -> None:
        self.squads[side].replace(off, on, self._window)
        facts = {*reasons, *holding({Fact.INTERVAL: self.clock == INTERVAL})}
        self.note(Action.SUBSTITUTE, side, facts, on, off)


def _intent(off: Footballer, on: Footballer) -> set[Fact]:
    shift = shift_of(off, on)
    return holding({Fact.BOLDER: shift > TELLING_SHIFT, Fact.SAFER: shift < -TELLING_SHIFT})
