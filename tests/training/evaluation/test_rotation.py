"""The walk through a season's cup ties."""

from dataclasses import replace
from datetime import timedelta

from inference.bundles.bundle import STARTER, Bundle
from inference.football.records import CupTie, Fixture
from inference.football.seasons import season_start
from inference.football.ties import TieTerms
from inference.state.league import LeagueState
from training.evaluation.rotation import rotation_table, tie_trials
from training.replay import between

pytest_plugins = ["tests.support.warehouse"]


def test_a_tie_is_forecast_without_its_own_line_up(invented_history):
    history, model = between(invented_history, season_start(2025), None), Bundle(STARTER).model
    last = [each for each in history.matches if each.season == 2025 and each.home.starters][30]
    club, kickoff = last.home.club, last.kickoff + timedelta(days=3)
    terms = TieTerms(rotation=0.8)
    fixture = Fixture(2025, club, "Barnet", kickoff, competition="league-cup", tie=terms)
    squad = [each.player.code for each in history.squad_lists[0].listings if each.club == club]
    reserves = [code for code in squad if code not in last.home.starters]

    def trial(starters):
        season = replace(history, cup_ties=(CupTie(club, kickoff, {}, fixture, tuple(starters)),))
        (one,) = tie_trials(season, 2025, model, LeagueState())
        return one

    same, changed = trial(last.home.starters), trial(reserves)
    assert (same.last_league, changed.last_league) == (11, 0)
    assert same.ours + changed.ours == 11  # One XI, whoever went on to start.
    assert changed.ours > changed.unrotated
    assert rotation_table([same, changed]).row_count == 2
