"""What the real mirror must yield."""

from collections import Counter
from datetime import UTC, datetime

from inference.football.clubs import CLUBS
from inference.football.formations import Spot
from inference.football.records import STATISTICS

pytest_plugins = ["tests.support.warehouse"]

REPORTED = range(2020, 2026)


def top_flight(history, seasons=REPORTED):
    return [
        match for match in history.matches if match.league.has_squads and match.season in seasons
    ]


def sides_of(matches):
    return [side for match in matches for side in (match.home, match.away)]


def test_six_seasons_are_covered(real_history):
    matches = top_flight(real_history)
    sides = sides_of(matches)
    assert len(matches) == 2280
    assert all(side.possession and side.xg is not None for side in sides)
    assert all(abs(match.home.possession + match.away.possession - 100) <= 1 for match in matches)
    complete = [side for side in sides if len(side.starters) == 11 and side.formation]
    assert len(complete) >= 0.99 * len(sides)
    assert all(set(side.starters) <= real_history.players.keys() for side in sides)


def test_both_divisions_are_whole_and_priced(real_history):
    past = [match for match in real_history.matches if match.season < 2026]
    assert Counter(match.division for match in past) == {1: 16 * 380, 2: 16 * 552}
    assert all(match.pre_match and (match.closing or match.season < 2012) for match in past)
    assert {side.club for side in sides_of(real_history.matches)} <= CLUBS.keys()


def test_the_coming_season_is_in(real_history):
    fixtures = [fixture for fixture in real_history.fixtures if fixture.season == 2026]
    squads = real_history.squad_lists[-1]
    assert (len(fixtures), squads.season) == (380, 2026)
    assert {entry.club for entry in squads.listings} == {fixture.home for fixture in fixtures}
    assert {fixture.gameweek for fixture in fixtures if fixture.time_is_set} == {*range(1, 10), 38}


def test_everyone_is_on_his_own_side(real_history):
    for side in sides_of(top_flight(real_history)):
        assert 880 < sum(entry.minutes for entry in side.appearances) < 1030
        assert sum(entry.statistics.get("goals", 0) for entry in side.appearances) <= side.goals


def test_slots_run_from_right_to_left(real_history):
    spots = Counter(
        (
            match.season,
            real_history.players[entry.player].name,
            side.formation.slots[entry.slot].spot,
        )
        for match in top_flight(real_history)
        for side in (match.home, match.away)
        for entry in side.appearances
        if entry.slot is not None
    )
    for season in (2021, 2025):
        assert spots[season, "Saka", Spot.RW] > 5 * spots[season, "Saka", Spot.LW]
        assert spots[season, "Mitchell", Spot.LB] + spots[season, "Mitchell", Spot.LWB] > 25
    assert spots[2021, "Fabinho", Spot.DM] > spots[2021, "Fabinho", Spot.CM]


def test_the_misdated_match_is_put_right(real_history):
    matches = {
        (match.home.club, match.away.club): match for match in top_flight(real_history, [2024])
    }
    assert matches["Newcastle", "Crystal Palace"].kickoff == datetime(
        2025, 4, 16, 18, 30, tzinfo=UTC
    )


def lists_of(history, season):
    return [squads for squads in history.squad_lists if squads.season == season]


def test_past_rounds_list_nearly_every_starter_before_he_plays(real_history):
    lists, unlisted = lists_of(real_history, 2023), []
    for match in top_flight(real_history, [2023]):
        latest = [squads for squads in lists if squads.known_at < match.kickoff][-1]
        clubs = {entry.player.code: entry.club for entry in latest.listings}
        for side in (match.home, match.away):
            unlisted += [player for player in side.starters if clubs.get(player) != side.club]
    assert len(unlisted) < 10
    assert "Kane" in {entry.player.name for entry in lists[0].listings}
    assert "Kane" not in {entry.player.name for entry in lists[1].listings}


def test_later_signings_and_news_stay_out_of_earlier_lists(real_history):
    deadline_day = datetime(2025, 9, 1, tzinfo=UTC)
    for squads in lists_of(real_history, 2025)[:8]:
        names = {entry.player.name for entry in squads.listings}
        assert ("Donnarumma" in names) == (squads.known_at > deadline_day)
        assert not any(entry.news for entry in squads.listings)


def test_both_providers_share_the_vocabulary_without_false_zeros(real_history):
    entries = [
        entry for side in sides_of(top_flight(real_history, [2025])) for entry in side.appearances
    ]
    for rows in (entries, real_history.player_seasons):
        assert {name for row in rows for name in row.statistics} == set(STATISTICS)
    counted = [entry for entry in entries if "dispossessed" in entry.statistics]
    total = sum(entry.statistics["dispossessed"] for entry in counted)
    assert 0.6 < 90 * total / sum(entry.minutes for entry in counted) < 1


def test_cup_ties_have_whole_sides(real_history):
    assert len(real_history.cup_ties) > 100
    assert all(11 <= len(tie.minutes) <= 17 for tie in real_history.cup_ties)


def test_a_regular_whose_row_was_copied_stays_in_the_squad(real_history):
    early = lists_of(real_history, 2025)[2:18:2]
    found = [entry for squads in early for entry in squads.listings if entry.player.name == "Muñoz"]
    assert [(entry.club, entry.price) for entry in found] == 8 * [("Crystal Palace", None)]
