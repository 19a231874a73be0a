import tracemalloc

import pytest

from bot.core.request import Attachment
from tests.support.attachments import SHAPES
from tests.support.commentary import MATCH, written

KEY_EVENTS = [
    ("23'", "goal"),
    ("31'", "yellow card"),
    ("58'", "penalty awarded"),
    ("59'", "penalty goal"),
    ("77'", "red card"),
]


def key_events(reply):
    return [(event["minute"], event["action"]) for event in reply.data["timeline"]]


def test_one_line_gets_its_action(talk):
    reply = talk("!classify 45+1' okoro booked for diving")
    assert (reply.data["action"], reply.data["minute"]) == ("yellow card", "45+1'")
    assert talk.read(reply).startswith("Yellow card.")


def test_a_pasted_commentary_gets_a_timeline_and_counts(talk):
    reply = talk(f"!classify\n{written()}")
    assert key_events(reply) == KEY_EVENTS
    assert reply.data["counts"]["game break"] == 2
    assert "In 9 lines I found 2 goals, 1 shot, 1 yellow card and 1 red card." in talk.read(reply)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_as_it_was_saved(talk, encoding):
    saved = written(between="\r\n", match=MATCH[::-1]).encode(encoding)
    reply = talk("!classify", attachment=Attachment("match.txt", saved))
    assert key_events(reply) == KEY_EVENTS
    assert "Muñoz is booked for a late tackle on Søren." in reply.text


def test_a_long_timeline_keeps_its_goals(talk):
    bookings = "\n".join(f"{minute}' Okoro is booked." for minute in range(1, 60))
    text = talk.read(talk(f"!classify {bookings}\n88' André scores!"))
    assert "88' Goal" in text
    assert "and 40 more key events" in text


@pytest.mark.parametrize(
    ("attachment", "cause"),
    [
        (None, "Give me a line"),
        (Attachment("empty.csv", b"minute,text\n"), "no commentary in it"),
        (Attachment("minutes.csv", b"minute\n1\n12\n"), "no commentary in it"),
        (Attachment("match.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))), "not look like a text"),
    ],
)
def test_nothing_to_read_is_refused_with_the_cause(talk, attachment, cause):
    reply = talk("!classify", attachment=attachment)
    assert not reply.ok
    assert cause in reply.text


@pytest.mark.parametrize("shape", SHAPES)
def test_an_awkward_file_gets_its_answer_or_the_limit_that_it_passes(talk, shape):
    make, expected = SHAPES[shape]
    assert expected in talk("!classify", attachment=Attachment("match.txt", make())).text


@pytest.mark.parametrize(
    ("message", "shape"),
    [
        ("!classify", "short rows, then a wide one"),
        ("!classify", "one line of bullets"),
        ("!classify", "JSON of empty lists"),
        ("!classify", "longest lines"),
        ("!simulate Spain vs Brazil at once", "short rows, then one of numbers"),
    ],
)
def test_an_awkward_file_takes_little_memory(talk, message, shape):
    make, expected = SHAPES[shape]
    attachment = Attachment("match.txt", make())
    talk(message)  # Loads the models.
    tracemalloc.start()
    try:
        reply = talk(message, attachment=attachment)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert expected in reply.text
    assert peak < 50 * 10**6


async def test_in_discord_quoted_text_stays_text(guild):
    message = await guild.say("!classify @everyone ||okoro|| scores!\n[x](http://a.b) red card")
    shown = message.embeds[0].description
    assert "1 goal" in shown
    assert "@everyone" not in shown
    assert r"\|\|okoro\|\|" in shown
