"""Gives the starter's clubs an invented record, with traits planted in it."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from inference.football.formations import Formation
from inference.football.records import Match, Side
from inference.football.shots import Shot, Situation
from inference.state.form import LeagueForm

PLAIN = Shot(True, None, Situation.OPEN_PLAY, False, 13.0, 0.0, False)
SHOTS = {
    "plain": PLAIN,
    "corner": PLAIN._replace(situation=Situation.CORNER),
    "counter": PLAIN._replace(situation=Situation.COUNTER),
    "left": PLAIN._replace(across=-14.0),
}
USUAL = {"plain": 7, "corner": 2, "counter": 1, "left": 2}
VERSIONS = count()


def season_of_shots(clubs, season, rounds, takes=None, allows=None, shapes=None):
    """Each club has the usual shots and wins 1–0 at home.

    `takes` and `allows` give a club more in every match, and `shapes` its formation in each round.
    """

    def side(club, goals, number):
        formations = (shapes or {}).get(club, rounds * [Formation.F4231])
        return Side(club, goals, possession=50.0, formation=formations[number])

    def shots(club, opponent, is_home):
        usual = [SHOTS[name] for name, number in USUAL.items() for _ in range(number)]
        extra = [*(takes or {}).get(club, ()), *(allows or {}).get(opponent, ())]
        return [shot._replace(is_home=is_home, is_goal=True) for shot in usual + extra]

    fixed, *others = clubs
    for number in range(rounds):
        turn = number % len(others)
        order = [fixed, *others[turn:], *others[:turn]]
        for home, away in zip(order[: len(order) // 2], reversed(order), strict=False):
            both = (*shots(home, away, True), *shots(away, home, False))
            kickoff = datetime(season, 9, 1, tzinfo=UTC)
            sides = side(home, 1, number), side(away, 0, number)
            yield Match(season, "premier-league", kickoff, *sides, shots=both)


def serve(talk, monkeypatch, **changes):
    predictor = replace(talk.app.models.predictor(), version=str(next(VERSIONS)), **changes)
    monkeypatch.setattr(talk.app.models, "predictor", lambda: predictor)
    return predictor


def serve_record(talk, monkeypatch, *seasons):
    """Each season is the arguments of `season_of_shots`, without the clubs."""
    state, scouting = talk.app.models.predictor().state, LeagueForm()
    for season in seasons:
        for match in season_of_shots(state.clubs, **season):
            scouting.observe(match, {})
    return serve(talk, monkeypatch, state=replace(state, scouting=scouting))
