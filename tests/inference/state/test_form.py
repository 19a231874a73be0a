from datetime import UTC, datetime

import msgspec
import pytest

from inference.football.formations import Formation
from inference.football.records import Match, Side
from inference.state.form import LeagueForm

LEVELS = {"Town": 1, "Giants": 0, "Minnows": 2}


def scouted(*matches):
    scouting = LeagueForm()
    for season, home, away in matches:
        scouting.observe(
            Match(season, "premier-league", datetime(season, 9, 1, tzinfo=UTC), home, away), LEVELS
        )
    return scouting


def town(goals, possession=None, formation=None):
    return Side("Town", goals, possession=possession, formation=formation)


def test_matches_are_split_by_venue_and_opponent_and_what_is_missing_is_not_zero():
    scouting = scouted(
        (2025, town(2, 60.0, Formation.F433), Side("Minnows", 0)),
        (2025, Side("Giants", 3), town(1, 30.0, Formation.F541)),
        (2025, town(1), Side("Giants", 1)),
    )
    dossier = scouting.dossiers["Town"]
    (campaign,) = dossier.campaigns
    assert dossier.form == "WLD"
    assert (campaign.home.wins, campaign.home.draws, campaign.home.possession.value) == (1, 1, 60)
    assert [tally.played for tally in campaign.against] == [2, 0, 1]
    assert campaign.against[0].formation_shares == {Formation.F541: 1}
    assert next(iter(dossier.lately.formation_shares)) is Formation.F541
    assert dossier.lately.possession.value == pytest.approx((60 * 0.8 + 30) / 1.8)
    assert msgspec.json.decode(msgspec.json.encode(scouting), type=LeagueForm) == scouting


@pytest.mark.parametrize(
    ("seasons", "kept", "form"),
    [([2023, 2024, 2025], [2024, 2025], "WWW"), ([2023, 2025], [2025], "W")],
)
def test_old_seasons_are_forgotten(seasons, kept, form):
    scouting = scouted(*((season, town(1), Side("Giants", 0)) for season in seasons))
    dossier = scouting.dossiers["Town"]
    assert [campaign.season for campaign in dossier.campaigns] == kept
    assert dossier.form == form
