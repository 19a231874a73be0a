"""Matches as fans type and paste them, each beside the plain way to say the same."""

from dataclasses import replace

import pytest

from bot.core.request import TERMINAL
from bot.features.forecast.reasons import main_reasons
from bot.language.matchup import read_matchup
from inference.errors import TouchlineError
from inference.forecast import Cause, Driver
from inference.predictor import Predictor

MATCH = "Arsenal vs Chelsea"


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("empty"))


@pytest.fixture
def read(talk, starter):
    """Reads a text in which {a[0]} is an Arsenal player, and {c[0]} a Chelsea one."""
    a, c = ([each.full_name for each in starter.squad(club)] for club in ("Arsenal", "Chelsea"))

    def reading(text):
        call = talk.router.commands.read(f"predict {text.format(a=a, c=c)}")
        return read_matchup(talk.router.request(call, TERMINAL), starter)

    return reading


@pytest.mark.parametrize("gap", ["\n", " ", ". "])
@pytest.mark.parametrize(
    "heading",
    ["{} XI:", "{} FC confirmed XI:", "#{} XI:", "{}:", "{}’s line-up:", "{} starting XI:", "{}\n"],
)
def test_two_team_sheets_with_their_benches(read, gap, heading):
    ours = [heading.format("Arsenal") + " {a[0]}, {a[1]}", "Subs: {a[2]}, Zzyzx"]
    theirs = [heading.format("Chelsea") + " {c[0]}, {c[1]}", "Bench: {c[2]}"]
    assert read(gap.join([MATCH, *ours, *theirs])) == read(
        MATCH + " with {a[0]}, {a[1]}, {c[0]}, {c[1]}"
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("with {a[0]} Subs: {a[1]} without {c[0]} in 352", "with {a[0]} without {c[0]} in 352"),
        ("\n{a[0]}\nSubs: {a[1]}\nChelsea (3-5-2): {c[0]}", "with {a[0]}, {c[0]} against 352"),
        ("\n{a[0]}\nOut: {a[1]}, {a[2]}", "with {a[0]} without {a[1]}, {a[2]}"),
        ("\nOut: {a[1]}\nChelsea: {c[0]}", "with {c[0]} without {a[1]}"),
        ("\nOut:\n{a[0]}\n{a[1]}\nChelsea XI: {c[0]}", "with {c[0]} without {a[0]}, {a[1]}"),
        ("without Chelsea's {c[0]} in 352", "without {c[0]} in 352"),
        ("without the Gunners’ {a[0]} and {c[0]}", "without {a[0]}, {c[0]}"),
        ("with {a[0]}, {a[1]} #COYG #ARSCHE", "with {a[0]}, {a[1]}"),
        ("#COYG\n{a[0]}\n#AFC", "with {a[0]}"),
        ("without #{a[0]}", "without {a[0]}"),
        ("in 4-4-2 diamond", "in 41212"),
        ("in a diamond against a flat 4-4-2", "in 41212 against 442"),
        ("against 442 (diamond)", "against 41212"),
        ("in a diamond 4-4-2", "in 41212"),
        ("{a[0]} out", "without {a[0]}"),
        ("{a[0]} and {c[0]} are injured", "without {a[0]}, {c[0]}"),
        ("{a[0]}, {c[0]} out", "without {a[0]}, {c[0]}"),
        ("in 352 {a[0]} out", "in 352 without {a[0]}"),
        ("{a[0]} out, {c[0]} out", "without {a[0]}, {c[0]}"),
        ("{a[0]} out, {a[1]} in", "with {a[1]} without {a[0]}"),
        ("{a[1]} in, {a[0]} out", "with {a[1]} without {a[0]}"),
        ("{a[1]} in for {a[0]}", "with {a[1]} without {a[0]}"),
        ("if {a[0]}'s out", "without {a[0]}"),
        ("with {a[0]} on the bench", "without {a[0]}"),
        ("bench {a[0]}", "without {a[0]}"),
        ("\n{a[0]}\nSubs: {a[1]}\nTheir XI: {c[0]}", "with {a[0]}, {c[0]}"),
        ("\n{a[0]}\nSubs: {a[1]}\nChelsae: {c[0]}", "with {a[0]}, {c[0]}"),
        (", Chelsea to win 2-1", "1-2"),
    ],
)
def test_what_ifs_in_a_fans_words(read, typed, meant):
    assert read(f"{MATCH} {typed}") == read(f"{MATCH} {meant}")


@pytest.mark.parametrize(
    ("typed", "score", "venue"),
    [
        ("Everton 2-1 Arsenal", (2, 1), "home"),
        ("Everton 2 Arsenal 1", (2, 1), "home"),
        ("Everton 2-1 Arsenal away", (2, 1), "away"),
        ("Everton vs Arsenal 2-1", (2, 1), None),
        ("Everton to win 2-1 vs Arsenal", (2, 1), None),
        ("Everton to win 1-2 at Arsenal", (2, 1), "away"),
        ("Everton will beat Arsenal 2-1", (2, 1), None),
        ("Everton to lose 2-1 to Arsenal", (1, 2), None),
        ("Everton to draw 1-1 with Arsenal", (1, 1), None),
        ("#Everton to win against #Arsenal", None, None),
    ],
)
def test_a_result_and_whose_ground_it_implies(read, typed, score, venue):
    matchup = read(typed)
    assert (matchup.club, matchup.opponent) == ("Everton", "Arsenal")
    assert (matchup.score, matchup.venue) == (score, venue)
    assert read(matchup.words()) == matchup


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (MATCH + " without Chelsea's {a[0]}", "plays for Arsenal, not Chelsea"),
        (MATCH + " without Everton's {a[0]}", "Everton are not in this match"),
        (MATCH + " in 3-4-3 diamond", "only diamond"),
        (MATCH + "\n{a[0]}\nSubs: {a[1]}\nVisitors: {c[0]}", "Where do the substitutes end"),
        (MATCH + " out", "Who is out"),
        (MATCH + "\n{a[0]}, {a[1]}\n{a[2]} out", "the rest after `without`"),
        ("Arsenal to win 1-1 vs Chelsea", "is a draw"),
        ("Arsenal vs Leeds Rhinos", "club called “Leeds Rhinos”"),
    ],
)
def test_what_would_be_a_guess_is_refused(read, typed, cause):
    with pytest.raises(TouchlineError, match=cause):
        read(typed)


def test_a_question_is_read_as_a_match(read):
    assert read("Will Arsenal beat Chelsea?") == read(MATCH)


def test_each_side_may_be_followed_by_its_own_players(read):
    sheets = "Arsenal XI: {a[0]}\nSubs: {a[1]}\nChelsea XI: {c[0]}"
    assert read(sheets) == read(MATCH + " with {a[0]}, {c[0]}")
    assert read("Arsenal {a[0]} out vs Chelsea {c[0]} out") == read(MATCH + " no {a[0]}, {c[0]}")


def test_a_line_up_takes_one_club_or_two(talk, starter):
    assert talk("line-up Arsenal Chelsea").data["opponent"] == "Chelsea"
    striker = talk("lineup Arsenal").data["lineup"][-1]["name"]
    assert striker not in [
        pick["name"] for pick in talk(f"xi Arsenal {striker} out").data["lineup"]
    ]


@pytest.mark.parametrize(("effect", "keener"), [(0.04, "Arsenal"), (-0.04, "Chelsea")])
def test_the_stakes_are_a_reason(starter, effect, keener):
    drivers = (Driver(Cause.STAKES, effect, ()),)
    forecast = replace(starter.predict("Arsenal", "Chelsea"), drivers=drivers)
    assert f"{keener} have more to play for" in main_reasons(forecast)
