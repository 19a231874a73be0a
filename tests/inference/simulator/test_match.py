"""The story, the statistics and the score always agree."""

import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.commentary.actions import GOALS, SCORING_SHOTS, SHOTS, Action
from inference.football.formations import Position, Spot
from inference.simulator.incidents import Clock, Fact, meaning_of_goal, state_of_play
from inference.simulator.match_log import MatchLog
from inference.simulator.phrases import SENTENCE_END, Chooser, own_phrases
from inference.simulator.squad import Opening, Squad
from inference.simulator.story import tell
from tests.support.contests import BENCH, GOAL_SHARES, simulator, team

NAME = re.compile(r"\b[HM][qz][a-k]x\b")
seeds = st.integers(0, 10**15)
usual = st.sampled_from([((1.6, 1.2), 54), ((0.5, 2.4), 30), ((0.7, 0.6), 50)])
simulators = st.builds(
    lambda fixture, bench: simulator(*fixture, bench),
    usual | st.sampled_from([((9, 0.1), 85), ((4, 4), 45)]),
    st.sampled_from([BENCH, (Spot.CB,), ()]),
)


def count(incidents, side, actions):
    return sum(each.side == side and each.action in actions for each in incidents)


@given(simulators, seeds)
def test_story_statistics_and_score_agree(simulator, seed):
    match = simulator.play(seed)
    told = [line.incident for line in tell(match, seed)]
    for side, figures in enumerate(match.statistics):
        assert match.score[side] == figures.goals == count(told, side, GOALS)
        assert figures.yellow_cards == count(told, side, [Action.YELLOW_CARD])
        assert figures.red_cards == count(told, side, [Action.RED_CARD])
        assert figures.shots == count(match.incidents, side, SHOTS)
        assert figures.corners == count(match.incidents, side, [Action.CORNER_KICK])
        offsides = [Action.OFFSIDE, Action.DISALLOWED_GOAL]
        assert figures.offsides == count(match.incidents, side, offsides)
        saved = sum(each.side == side and Fact.SAVED in each.facts for each in match.incidents)
        assert figures.on_target == saved + count(told, side, SCORING_SHOTS)
        kicks = count(told, side, [Action.PENALTY_GOAL, Action.PENALTY_MISS])
        assert kicks == count(told, side, [Action.PENALTY_AWARDED])
    assert [each.clock for each in told] == sorted(each.clock for each in told)
    assert (told[0].action, told[-1].action) == (Action.KICK_OFF, Action.GAME_BREAK)
    score = [0, 0]
    for incident in told:
        score[incident.side] += incident.action in GOALS
        assert incident.score == tuple(score)


@settings(max_examples=15)
@given(simulators, seeds)
def test_the_track_runs_from_the_forecast_to_the_result(simulator, seed):
    match = simulator.play(seed)
    home, away = match.score
    assert match.outcomes[0] == pytest.approx(simulator.contest.grid.outcome, abs=1e-9)
    assert match.outcomes[-1] == pytest.approx(np.eye(3)[1 - np.sign(home - away)])
    assert match.outcomes.sum(axis=1) == pytest.approx(1)


@given(simulators, seeds)
def test_only_those_on_the_pitch_take_part(simulator, seed):
    match = simulator.play(seed)
    playing = [set(team.starters) for team in match.contest.teams]
    changes, gone, booked = [[], []], set(), set()
    for incident in match.incidents:
        ours, theirs = playing[incident.side], playing[1 - incident.side]
        if incident.action is Action.SUBSTITUTE:
            assert incident.player not in ours | gone
            ours.add(incident.player)
            changes[incident.side].append(incident.clock)
        assert {incident.player, incident.mate} - {None} <= ours
        assert {incident.rival, incident.keeper} - {None} <= theirs
        assert incident.mate is None or incident.mate is not incident.player
        if incident.action in SHOTS:
            assert incident.player.spot is not Spot.GK
        if incident.action is Action.YELLOW_CARD:
            assert incident.player not in booked
            booked.add(incident.player)
        if incident.action is Action.RED_CARD:
            assert (Fact.SECOND_YELLOW in incident.facts) == (incident.player in booked)
        leaving = {Action.SUBSTITUTE: incident.mate, Action.RED_CARD: incident.player}
        if incident.action in leaving:
            ours.remove(leaving[incident.action])
            gone.add(leaving[incident.action])
    for clocks in changes:
        assert len(clocks) <= 5
        assert len({str(clock) for clock in clocks if clock != Clock(1, 0)}) <= 3


@given(usual, seeds)
def test_no_phrase_repeats_and_no_gap_is_left_unfilled(fixture, seed):
    story = tell(simulator(*fixture).play(seed), seed)
    shapes = [re.sub("Harbour|Moorside", "_", NAME.sub("_", line.text)) for line in story]
    sentences = [each for shape in shapes for each in SENTENCE_END.split(shape) if len(each) > 30]
    assert len(set(shapes)) == len(shapes) >= 25
    assert len(set(sentences)) == len(sentences)
    assert not any("{" in shape or "None" in shape for shape in shapes)


@given(usual, seeds)
def test_changes_that_a_side_chooses_to_make_at_one_stoppage_are_one_line(fixture, seed):
    told = (line.incident for line in tell(simulator(*fixture).play(seed), seed))
    chosen = [
        (each.side, each.clock)
        for each in told
        if each.action is Action.SUBSTITUTE and not each.facts & {Fact.FORCED, Fact.IN_GOAL}
    ]
    assert len(set(chosen)) == len(chosen)


def test_a_seed_replays_its_match():
    first, again, other = (tell(simulator().play(seed), seed) for seed in (7, 7, 8))
    assert first == again != other


def test_scorers_follow_their_shares():
    harbour, goals = simulator((9, 0.1), 85, ()), Counter()
    for seed in range(100):
        goals.update(goal.player for goal in harbour.play(seed).goals if goal.side == 0)
    scored = np.array([goals[player] for player in harbour.contest.teams[0].starters])
    assert scored / scored.sum() == pytest.approx(GOAL_SHARES, abs=0.03)


def logbook(bench=BENCH):
    mix = dict.fromkeys(Opening, 1.0)
    return MatchLog([Squad(team(name, bench), mix, Random(0)) for name in ("H", "M")], False)


def test_a_keeper_who_is_sent_off_is_replaced_from_the_bench():
    log = logbook()
    squad = log.squads[0]
    log.dismiss(0, squad.keeper)
    assert squad.keeper is squad.team.bench[-1]
    assert len(squad.playing) == 10
    assert Fact.IN_GOAL in log.incidents[-1].facts


def test_without_a_reserve_an_outfield_player_goes_in_goal():
    log = logbook(bench=(Spot.ST,))
    squad = log.squads[0]
    log.dismiss(0, squad.keeper)
    assert squad.keeper in squad.playing
    assert squad.keeper.spot is not Spot.GK
    assert squad.keeper not in {squad.shooter(Opening.SET_PIECE) for _ in range(100)}


def test_a_red_card_colours_what_follows():
    log = logbook()
    log.dismiss(0, log.squads[0].outfield[0])
    for side in (0, 1):
        log.note(Action.GOAL, side)
    numbers = [goal.facts & {Fact.TEN_MEN, Fact.AGAINST_TEN} for goal in log.goals]
    assert numbers == [{Fact.TEN_MEN}, {Fact.AGAINST_TEN}]


def test_a_match_turns_into_a_rout_only_once():
    log = logbook()
    for side in (0, 0, 0, 0, 1, 0, 0):
        log.note(Action.GOAL, side)
    assert [goal.score for goal in log.goals if Fact.RUNAWAY in goal.facts] == [(4, 0)]


def test_a_level_side_changes_like_for_like():
    squad = logbook().squads[0]
    changes = [squad.tactical_change(lead=0) for _ in range(200)]
    assert not any(Spot.GK in (off.spot, on.spot) for off, on in changes)
    for off, on in changes:
        assert {off.spot.position, on.spot.position} != {Position.CB, Position.FW}
    assert sum(off.spot.position is on.spot.position for off, on in changes) > 120


@pytest.mark.parametrize(
    ("elapsed", "words"),
    [(41, "late|time running out|minutes away"), (47, "added time|At the death")],
)
def test_a_late_equaliser_reads_like_one(elapsed, words):
    log = logbook()
    log.note(Action.GOAL, 1)
    clock = Clock(1, elapsed)
    facts = state_of_play(0, (1, 1), clock) | meaning_of_goal(0, (1, 1), clock, log.goals)
    slots = ["team", "bare_team", "opponents"]
    for seed in range(10):
        chooser = Chooser(own_phrases(), Random(seed))
        phrase = chooser.fresh("meaning", frozenset(facts), slots, aptest=True)
        assert re.search(words, phrase.template)


def test_the_phrasebook_is_well_formed():
    phrases = [phrase for topic in own_phrases().values() for phrase in topic]
    teams = {"team", "opponents", "bare_team", "bare_opponents"}
    assert len({phrase.template for phrase in phrases}) == len(phrases)
    for phrase in phrases:
        assert phrase.slots <= teams | {"player", "mate", "rival", "keeper", "count", "minutes"}
        assert not re.search(r"(?i)\ban? \{|\bthe \{(team|opponents)", phrase.template)
