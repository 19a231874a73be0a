import contextlib
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.commentary.limits import MOST_LINES, CommentaryError
from inference.commentary.transcript import CommentaryLine, read_transcript
from tests.support.commentary import MATCH, written

EXPECTED = [(f"{minute}'", text) for minute, text, _ in MATCH]
TEXTS = [text for _, text, _ in MATCH]
LAYOUTS = [
    "{minute}' {text}",
    "{minute}’ – {text}",
    "{minute}'{text}",
    "[{minute}'] {text}",
    "({minute}) {text}",
    "{minute} min: {text}",
    "{minute} mins {text}",
    "Min {minute} - {text}",
    "{minute}: {text}",
    "{minute}. {text}",
    "{minute} {text}",
    "{text} ({minute}')",
    "- **{minute}'** {text}",
    "\x1b[32m{minute}' {text}\x1b[0m",
    "{minute}'\n{text}",
    "{minute}\n\n{text}\n",
    "Posted at {minute}'\n{text}",
    "{minute}\t{text}",
    "{minute},{text}",
    '{minute},"{text}"',
    '{minute};"{text}";;',
    "| {minute}' | {text} |",
    '{{"clock": "{minute}", "commentary": "{text}"}}',
    "<li><b>{minute}&#39;</b>{text}</li>",
]


def read(text):
    return [(str(line.minute), line.text) for line in read_transcript(text)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_alike_in_either_order(layout):
    assert read(written(layout)) == EXPECTED
    assert read(written(layout, "\r\n", MATCH[::-1])) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        written(between=" "),
        f"```\n{written()}\n```",
        "minute,text\n" + written('{minute},"{text}"'),
        "Harbour v Fenwick\n\nsep=;\nComment;Match ID;Min\n" + written('"{text}";7;{minute}'),
        "| Time | Event |\n|---|---|\n" + written("| {minute} | {text} |"),
        json.dumps({"id": "x", "commentary": [[m, t] for m, t, _ in MATCH]}, indent=1),
        "<html><script>a = '<p>goal'</script>" + written("<tr><td>{minute}<td>{text}") + "</html>",
        "\n".join(textwrap.fill(row, 48) for row in written().split("\n")),
    ],
)
def test_whole_documents_read_alike(text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize("written_as", ["45+2'", "45'+2'", "45 + 2’", "45' +2"])
def test_added_time(written_as):
    assert read(f"{written_as} Corner.") == [("45+2'", "Corner.")]


@pytest.mark.parametrize(
    "text",
    [
        "3 minutes of added time",
        "10 men for Harbour now",
        "2-1 to Harbour, and deserved",
        "[Live] goal, Harbour",
        "Harbour v Fenwick, live commentary\nA shot, a save\nA corner, a header, a miss",
        "what a hit from okoro, that nearly took the bar off its hinges\nyellow for andre",
    ],
)
def test_prose_is_left_as_it_is(text):
    assert read_transcript(text) == [CommentaryLine(row) for row in text.split("\n")]


def test_list_numbers_and_times_of_day_are_not_minutes():
    numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(TEXTS, 1))
    clocked = "\n".join(f"15:{number:02} {text}" for number, text in enumerate(TEXTS))
    assert (
        read_transcript(numbered)
        == read_transcript(clocked)
        == [CommentaryLine(text) for text in TEXTS]
    )


@pytest.mark.parametrize("form", ["{:E}", "{:.2e}", "{:.2f}"])
@pytest.mark.parametrize(("point", "delimiter"), [(".", ","), (",", ";")])
@pytest.mark.parametrize("heading", ["", "minute{}text\n"])
def test_a_spreadsheets_numbers_are_minutes(form, point, delimiter, heading):
    rows = [
        f"{form.format(minute).replace('.', point)}{delimiter}A corner." for minute in (7, 23, 104)
    ]
    found = read(heading.format(delimiter) + "\n".join(rows))
    assert found == [("7'", "A corner."), ("23'", "A corner."), ("104'", "A corner.")]


def test_a_table_is_read_whole_up_to_the_limit_and_never_cut_short():
    table = "minute,text\n" + "12,A corner.\n" * MOST_LINES
    assert len(read_transcript(table)) == MOST_LINES
    with pytest.raises(CommentaryError, match="5,000 lines"):
        read_transcript(f"{table}13,A goal.")


def test_a_match_clock_gives_minutes():
    assert read("03:10 Corner.\n67:45 Shot.") == [("3'", "Corner."), ("67'", "Shot.")]


@pytest.mark.parametrize(
    ("text", "cause"), [('[{"text": "Goal!"', "JSON"), (r"{\rtf1\ansi Goal!}", "rich text")]
)
def test_what_cannot_be_read_is_refused_by_name(text, cause):
    with pytest.raises(CommentaryError, match=cause):
        read_transcript(text)


PIECES = [*"\n\n\t ,;|\"'[]{}+:\0", "12", "45'", "text", "minute", "Goal", "<p>", "é", "a" * 45]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_any_text_gives_tidy_lines_or_a_refusal(text):
    with contextlib.suppress(CommentaryError):
        assert all(line.text.strip() and "\n" not in line.text for line in read_transcript(text))
