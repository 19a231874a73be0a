import numpy as np
import pytest

from inference.commentary.actions import Action
from inference.simulator.parameters import (
    KICK_OFF,
    Ball,
    MatchParameters,
    Miss,
    PitchZone,
    load_parameters,
)
from training.fetch import Fetcher, SourceError
from training.fit.simulator import fit_stoppages, refit_simulator, split_recordings
from training.papers.simulator import SAMPLE_FIXTURES, compare_with_forecast, compare_with_real
from training.sources.commentary.espn import Remark
from training.sources.wyscout import (
    ROOT,
    Point,
    Recording,
    Tag,
    WyscoutEvent,
    read_recordings,
    transitions_of,
)


def event(team, name, kind, x, *tags):
    return WyscoutEvent(name, kind, team, "1H", 0, tuple(map(Tag, tags)), (Point(x, 50),))


def test_events_become_transitions_of_the_side_with_the_ball():
    events = (
        event(1, "Pass", "Simple pass", 50),
        event(2, "Duel", "Air duel", 30),
        event(2, "Foul", "Foul", 25, 1702),
        event(1, "Free Kick", "Free kick shot", 75, 2101),
        event(1, "Shot", "Shot", 90, 101, 1801),
        event(2, "Save attempt", "Reflexes", 0, 101),
        event(2, "Pass", "Simple pass", 50),
    )
    found = [(team, *transition) for team, transition, _ in transitions_of(Recording(events))]
    free_kick = Ball(PitchZone.ATTACK, Action.FREE_KICK)
    assert found[:4] == [
        (1, KICK_OFF, Action.KICK_OFF, None, True, Ball(PitchZone.ATTACK)),
        (1, Ball(PitchZone.ATTACK), Action.YELLOW_CARD, None, True, free_kick),
        (1, free_kick, Action.SHOT, Miss.BLOCKED, True, Ball(PitchZone.BOX)),
        (1, Ball(PitchZone.BOX), Action.GOAL, None, False, KICK_OFF),
    ]
    assert [each[:3] for each in found[4:]] == [(2, KICK_OFF, Action.KICK_OFF)]


def test_stoppages_are_counted_from_commentary():
    lines = [
        ("20'", "Delay in match because of an injury Al Reed (Harbour)."),
        ("45'", "Fourth official has announced 2 minutes of added time."),
        ("50'", "Second yellow card to Al Reed (Harbour)."),
        ("60'", "Substitution, Harbour. Bo Fenn replaces Cy Tarn."),
        ("60'", "Substitution, Harbour. Di Wold replaces Ed Holm."),
        ("70'", "Goal! Harbour 0, Moorside 1. Fy Garth (Moorside) header."),
        ("90'+1'", "Fourth official has announced 3 minutes of added time."),
    ]
    stoppages = fit_stoppages([Remark(1, order, *line) for order, line in enumerate(lines)])
    assert stoppages.added_minutes == ((0, 0, 1), (0, 0, 0, 1))
    assert stoppages.substitutes_used == (0, 0, 1)
    assert stoppages.substitution_minutes[60] == sum(stoppages.substitution_minutes) == 1
    assert (stoppages.injuries, stoppages.second_yellows) == (1, 1)
    assert (stoppages.scoring_a_man_down, stoppages.scoring_a_man_up) == (0, 2)


def test_a_damaged_match_list_is_named(tmp_path):
    archive = tmp_path / ROOT.removeprefix("https://") / "raw_data" / "matches.zip"
    archive.parent.mkdir(parents=True)
    archive.write_bytes(b"cut short")
    with pytest.raises(SourceError, match="Wyscout"):
        read_recordings(Fetcher(str(tmp_path), offline=True))


def test_the_shipped_parameters_are_what_the_data_gives(mirror, tmp_path):
    path = tmp_path / "parameters.json.gz"
    refit_simulator(Fetcher(str(mirror), offline=True), path)
    assert MatchParameters.read(path) == load_parameters()


def test_an_average_fixture_is_like_the_held_out_matches(mirror):
    _, held_out = split_recordings(read_recordings(Fetcher(str(mirror), offline=True)))
    rows = compare_with_real(load_parameters(), held_out, np.random.default_rng(0))
    assert (len(held_out), len(rows)) == (80, 6)
    assert {row.name: row.error for row in rows if abs(row.error) > 0.1} == {}


@pytest.mark.parametrize("trial", SAMPLE_FIXTURES, ids=lambda trial: trial.name)
def test_runs_are_within_two_points_of_their_forecast(trial):
    gaps = compare_with_forecast(load_parameters(), trial, np.random.default_rng(0))
    assert max(gaps.outcome, gaps.score, gaps.possession) < 2
