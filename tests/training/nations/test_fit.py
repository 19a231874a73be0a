from datetime import date, timedelta

import msgspec
import numpy as np
import pytest

from inference.football.scores import GOAL_COUNTS
from inference.nations.ratings import Nations
from inference.nations.rules import FORMATS, GROUP_MATCHES, Stage, seed_bracket
from inference.nations.worldcup import prepare_tournament
from training.fetch import Fetcher, SourceError
from training.nations.elo import Elo, Tuning
from training.nations.fit import TUNED, fit_nations, refit, tune
from training.papers.nations import nations_tables
from training.sources import internationals
from training.sources.internationals import International

HEADER = "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
ROW = "2001-05-02,Avalon,Lyonesse,2,1,Friendly,Camelot,Avalon,FALSE\n"


def serving(folder, url, text):
    path = folder / url.removeprefix("https://")
    path.parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")
    return Fetcher(str(folder), offline=True)


def invented(count, home_advantage=0.3):
    """Four matches a week among teams "0" to "7", of which the higher numbers are stronger."""
    rng = np.random.default_rng(3)
    matches = []
    for number in range(count):
        home, away = rng.choice(8, size=2, replace=False)
        edge = (home - away) / 8 + home_advantage
        goals = rng.poisson(np.exp([edge, -edge])).tolist()
        day = date(1995, 1, 1) + timedelta(weeks=number // 4)
        matches.append(International(day, str(home), str(away), *goals, "Cup", "X", "FALSE"))
    return matches


def test_results_come_in_order_without_repeats_or_unplayed_matches(tmp_path):
    rows = [
        ROW,
        ROW,
        ROW.replace("2001", "2000"),
        ROW.replace("02,", "09,").replace("2,1", "NA,NA"),
    ]
    found = internationals.read_results(
        serving(tmp_path, internationals.RESULTS_URL, "\ufeff" + HEADER + "".join(rows))
    )
    assert [match.day for match in found] == [date(2000, 5, 2), date(2001, 5, 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER.replace("away_score", "goals") + ROW, "away_score"),
        (HEADER + ROW[:28], "away_score"),
        (HEADER, "no results"),
    ],
)
def test_unusable_results_name_the_cause(tmp_path, text, cause):
    with pytest.raises(SourceError, match=cause):
        internationals.read_results(serving(tmp_path, internationals.RESULTS_URL, text))


@pytest.mark.parametrize(("text", "cause"), [("{}", "matches"), ('{"matches": []}', "whole")])
def test_an_unusable_tournament_names_the_cause(tmp_path, text, cause):
    with pytest.raises(SourceError, match=cause):
        internationals.read_editions(
            serving(tmp_path, internationals.WORLD_CUP_URL.format(year=2010), text)
        )


def test_ratings_find_the_true_order():
    matches = invented(600)
    elo = Elo(matches, Tuning(drift=0.02))
    elo.replay(matches)
    ratings = elo.ratings("01234567")
    assert "".join(sorted(ratings, key=ratings.get)) == "01234567"


def test_a_result_changes_no_forecast_until_the_next_day():
    matches = invented(40)
    changed = [*matches[:20], msgspec.structs.replace(matches[20], away_score=9), *matches[21:]]
    gaps, changed_gaps = (Elo(each, TUNED).replay(each) for each in (matches, changed))
    assert (gaps[:24] == changed_gaps[:24]).all()
    assert (gaps[24:] != changed_gaps[24:]).all()


def test_tuning_finds_the_home_advantage_and_ignores_later_matches():
    matches = invented(200, home_advantage=0.6)
    later = msgspec.structs.replace(matches[0], day=date(2010, 6, 11))
    tuning = tune(matches)
    assert tuning.home_advantage > Tuning().home_advantage
    assert tune([*matches, later]) == tuning


@pytest.fixture(scope="module")
def fetcher(mirror):
    return Fetcher(str(mirror), offline=True)


@pytest.fixture(scope="module")
def real_results(fetcher):
    return internationals.read_results(fetcher)


def real_bracket(year, edition):
    scores = {}
    for match in edition.matches:
        if match.group:
            scores[match.teams] = match.score.full_time
            scores[match.teams[::-1]] = match.score.full_time[::-1]
    members = np.array(edition.teams).reshape(-1, 4).T
    goals = [
        [scores[pair] for pair in zip(members[first], members[second], strict=True)]
        for first, second in GROUP_MATCHES
    ]
    cells = (np.array(goals) @ [len(GOAL_COUNTS), 1]).astype(np.uint8)
    # Japan went through on fair play in 2018, the one dead heat that mattered.
    lots = np.arange(members.size).reshape(members.shape) + 100 * (members == "Japan")
    return seed_bracket(FORMATS[year], cells[..., None], lots.astype(np.int32)[..., None])


@pytest.mark.parametrize("year", FORMATS)
def test_the_real_scores_give_the_real_bracket_venues_and_finishes(year, fetcher, real_results):
    edition = internationals.read_editions(fetcher)[year]
    winners = {frozenset(tie.teams): tie.winner for tie in edition.ties}
    countries = {
        frozenset((match.home_team, match.away_team)): match.country
        for match in real_results
        if match.tournament == internationals.WORLD_CUP and match.day.year == year
    }
    tournament = prepare_tournament(Nations.load(), year)
    bracket = real_bracket(year, edition)
    reached, played = dict.fromkeys(edition.teams, Stage.GROUP), []
    for stage, alive in zip(FORMATS[year].stages, tournament.knockouts(bracket), strict=True):
        names = [edition.teams[team] for team in bracket[alive == 1]]
        reached |= dict.fromkeys(names, stage)
        for pair in zip(names[::2], names[1::2], strict=False):
            # Each tie is made certain just before it is worked out.
            tournament.going_through[len(played)] = winners[frozenset(pair)] == pair[0]
            played.append(frozenset(pair))
    assert set(played) == winners.keys()
    assert tuple(countries[pair] for pair in played) == FORMATS[year].venues
    assert reached == {each.team: each.reached for each in Nations.load().world_cups[year]}


def test_the_shipped_ratings_are_what_a_refit_gives(fetcher):
    fitted, shipped = refit(fetcher), Nations.load()
    assert fitted.ratings == pytest.approx(shipped.ratings, abs=0.11)
    assert fitted.grid("Spain", "Wales").outcome == pytest.approx(
        shipped.grid("Spain", "Wales").outcome, abs=1e-3
    )


def test_ratings_before_a_world_cup_owe_nothing_to_later_scores(fetcher, real_results):
    edition = internationals.read_editions(fetcher)[2010]
    blanked = [
        msgspec.structs.replace(match, home_score=0) if match.day >= edition.opening_day else match
        for match in real_results
    ]
    fitted = fit_nations(blanked, {2010: edition}, TUNED)
    shipped = [entrant.rating for entrant in Nations.load().world_cups[2010]]
    assert [each.rating for each in fitted.world_cups[2010]] == pytest.approx(shipped, abs=0.11)


def test_our_ratings_beat_plain_elo_on_every_footing(fetcher):
    table, _ = nations_tables(fetcher, Nations.load())
    plain, ours = ([float(cell) for cell in column.cells] for column in table.columns[2:4])
    assert "360" in table.title
    assert plain == pytest.approx([0.1913] * 4, abs=0.001)
    assert max(ours) < min(plain)
