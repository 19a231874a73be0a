"""The match grammar, before any name is looked up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import UsageError
from bot.language.grammar import ClauseKind, parse_match


@pytest.mark.parametrize(
    ("text", "club", "opponent", "venue"),
    [
        ("", "", "", None),
        ("vs Everton", "", "Everton", None),
        ("VS. Aston Villa AWAY", "", "Aston Villa", "away"),
        ("vs.Everton?", "", "Everton", None),
        ("spurs v Nott’m Forest at home please", "spurs", "Nott’m Forest", "home"),
        ("man utd against brighton and hove albion", "man utd", "brighton and hove albion", None),
        ("at Everton", "", "Everton", "away"),
        ("Leeds @ Hull", "Leeds", "Hull", "away"),
        ("Leeds away to Hull on Saturday", "Leeds", "Hull", "away"),
        ("Leeds at home to Hull", "Leeds", "Hull", "home"),
        ("Leeds at home against Hull", "Leeds", "Hull", "home"),
        ("Leeds - Hull (a)", "Leeds", "Hull", "away"),
        ("who wins Leeds vs Hull", "Leeds", "Hull", None),
    ],
)
def test_clubs_and_venue(text, club, opponent, venue):
    words = parse_match(text)
    assert (words.club, words.opponent, words.venue, words.clauses) == (club, opponent, venue, [])


@pytest.mark.parametrize(
    "text", ["Leeds 2-1 Hull", "Leeds 2 : 1 Hull", "Leeds vs Hull 2–1", "Leeds 2 Hull 1"]
)
def test_scores(text):
    words = parse_match(text)
    assert (words.club, words.opponent, words.score) == ("Leeds", "Hull", (2, 1))


@pytest.mark.parametrize(
    "rest",
    [
        " with Ash, van der Berg and Lock-Hart without O'Dara in 4231",
        " w/ Ash; van der Berg; Lock-Hart but no O'Dara 4231",
        "\n1. Ash\n2. van der Berg (c)\n3. Lock-Hart\nw/o O'Dara\n(4231)",
        ": GK: Ash | CB: van der Berg | ST: Lock-Hart, minus O'Dara, playing a 4231",
        " starting Ash, van der Berg & Lock-Hart for O'Dara in 4231",
        " with Ash, van der Berg, Lock-Hart if O'Dara is out in 4231. Subs: Fir, Yew",
    ],
)
def test_line_ups_as_they_are_pasted(rest):
    words = parse_match(f"vs Hull{rest}")
    assert words.opponent == "Hull"
    assert [(clause.kind, clause.subject) for clause in words.clauses if not clause.bench] == [
        *((ClauseKind.WITH, name) for name in ("Ash", "van der Berg", "Lock-Hart")),
        (ClauseKind.WITHOUT, "O'Dara"),
        (ClauseKind.IN, "4231"),
    ]


PIECES = [
    "vs",
    "at",
    "with",
    "no",
    "in",
    "4-3-3",
    "2-1",
    "home",
    "out",
    "Subs:",
    "#COYG",
    "to win",
    "’s XI",
    "Hull",
    "Ø",
    ",",
    "\n",
    "(",
    "-",
    " ",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_is_refused_or_split_into_phrases_that_know_their_place(text):
    try:
        words = parse_match(text)
    except UsageError:
        return
    for phrase in (words.club, words.opponent, *(clause.subject for clause in words.clauses)):
        assert text[phrase.start : phrase.start + len(phrase)] == phrase
