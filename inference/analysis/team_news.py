"""A club's likely XI for its next match, and the places that are in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from inference.errors import UnknownNameError
from inference.football.formations import PLAYERS
from inference.football.records import Fixture, TeamSheet
from inference.forecast import Forecast, PickedPlayer, Plan, SideForecast, Venue
from inference.forecast.announced import announced_plan
from inference.forecast.explanation import last_formation
from inference.predictor import NO_PLAN, Predictor
from inference.state.career import LAST_MATCH, STARTED, versatility
from inference.state.league import LeagueState
from inference.state.placement import SPOTS

NATURAL = 0.4  # The least affinity for a spot that makes a player a rival for it.
CLOSE = 0.25  # A rival's chance of starting is at most this far behind.
CONTENDING = 0.2  # And at least this.


@dataclass(frozen=True, slots=True)
class CloseCall:
    starter: PickedPlayer
    rival: PickedPlayer


def next_match(predictor: Predictor, club: str, now: datetime, plan: Plan = NO_PLAN) -> Forecast:
    """The club's next fixture or, with none to come, a home match against a middling club."""
    if fixture := predictor.next_fixture(now, club):
        return predictor.predict(club, fixture.opponent_of(club), plan=plan, now=now)
    strength = predictor.state.ratings.strength
    others = sorted(set(predictor.clubs) - {club}, key=lambda other: (strength[other], other))
    return predictor.predict(club, others[len(others) // 2], Venue.HOME, plan=plan, now=now)


def last_lineup(
    predictor: Predictor, club: str, played: Sequence[Fixture], now: datetime
) -> tuple[Fixture | None, SideForecast]:
    """The club's last XI that we know, and its match if that is among those `played`.

    The side has no `formations` unless the source gave its shape.
    """
    state = predictor.state
    fixture, sheet = None, None
    for fixture in reversed(played):
        sheet = fixture.home_sheet if fixture.home == club else fixture.away_sheet
        if sheet or fixture.kickoff == state.habits[club].last_played:
            break
    else:
        fixture = None
    if sheet is None:
        careers = state.squads.of(club)
        starters = [each.player.code for each in careers if each.traces[STARTED, LAST_MATCH] == 1]
        if len(starters) != PLAYERS:
            raise UnknownNameError(f"I do not have all of {club}’s last XI: some may have left.")
        sheet = TeamSheet(tuple(starters), None)
    plan = announced_plan(sheet, NO_PLAN, state.squads)
    formation = sheet.formation or last_formation(state, club)
    opponent = next(other for other in predictor.clubs if other != club)
    plans = replace(plan, formation=formation), NO_PLAN
    side = predictor.forecast((club, opponent), Venue.HOME, now, plans).club
    return fixture, replace(side, formations={formation: 1.0} if formation else {}, absentees=())


def close_calls(state: LeagueState, side: SideForecast) -> list[CloseCall]:
    """Each substitute who could well start, beside the starter whose place he would take."""
    rivals = [pick for pick in side.bench if pick.chance >= CONTENDING]
    if not rivals:
        return []
    affinity, _ = versatility([state.squads.career(rival.player.code) for rival in rivals])
    contests = {
        CloseCall(starter, rival): suited * rival.chance * (1 - starter.chance)
        for starter in side.lineup.picks
        for rival, suited in zip(rivals, affinity[:, SPOTS.index(starter.slot.spot)], strict=True)
        if suited >= NATURAL and starter.chance < 1 and starter.chance - rival.chance <= CLOSE
    }
    calls: list[CloseCall] = []
    for contest in sorted(contests, key=contests.__getitem__, reverse=True):
        if all(call.starter != contest.starter and call.rival != contest.rival for call in calls):
            calls.append(contest)
    return calls
