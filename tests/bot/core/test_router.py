"""The command layer: cooldowns, errors, markup, and what every command must declare."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core import limits
from bot.core.errors import explain
from bot.core.markup import percent, plain, printable, timestamp, without_markup
from bot.core.reply import Field, Reply
from bot.core.request import TERMINAL, Rank
from inference.errors import TouchlineError

NOW = datetime(2026, 8, 22, 12, tzinfo=UTC)
MARKDOWN = st.text("*_~|`\\[]()<>@#-:/!“” \nat1", max_size=40)


def test_a_cooldown_counts_only_one_members_answers(drills, talk):
    fan = replace(TERMINAL, member=7, rank=Rank.ANYONE)
    answers = [talk(f"heavy {text}", fan) for text in ("refuse", "a", "b", "c")]
    assert [answer.ok for answer in answers] == [False, True, True, False]
    assert "30 seconds" in answers[-1].text
    assert talk("heavy", replace(fan, member=8)).ok
    assert all(talk("heavy").ok for _ in range(3))
    talk.clock.now += timedelta(seconds=30)
    assert talk("heavy", fan).ok


@given(MARKDOWN)
def test_users_text_reads_back_as_it_was_typed(typed):
    assert without_markup(plain(typed), NOW) == typed
    refusal = explain(TouchlineError(f"No “{typed}”. Try `!help`."))
    assert without_markup(refusal.text, NOW) == f"No “{typed}”. Try !help."


def test_a_very_long_name_is_clipped_and_the_advice_kept():
    text = explain(TouchlineError(f"No “{'x' * 3000}”. Try again.")).text
    assert len(text) < 100
    assert text.endswith("…”. Try again.")


def test_control_characters_cannot_steer_a_terminal():
    assert printable("a\x1b[2J\u202eb\n") == "a[2Jb\n"


def test_times_are_readable_in_the_terminal():
    later = NOW + timedelta(days=3)
    assert without_markup(timestamp(later, "R"), NOW) == "in 3 days"
    assert f"{later.astimezone():%H:%M}" in without_markup(timestamp(later), NOW)


def test_rounding_never_makes_a_certainty():
    assert [percent(each) for each in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]


@given(
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 300)), max_size=30), st.integers(0, 7000)
)
def test_any_reply_fits_discords_limits(sizes, length):
    fields = [Field("n" * name, "```\n" + "a b\n" * lines * 3 + "```") for name, lines in sizes]
    reply = limits.fitted(
        Reply("t" * length, title="T" * length, footer="f" * length, fields=fields)
    )
    texts = [reply.text, reply.title, reply.footer]
    texts += [text for field in reply.fields for text in (field.name, field.value)]
    assert sum(map(len, texts)) <= 6000
    assert len(reply.fields) <= 25
    for field in reply.fields:
        assert 0 < len(field.name) <= 256
        assert 0 < len(field.value) <= 1024
        assert field.value.count("```") % 2 == 0


def test_every_command_has_help(talk):
    commands = talk.router.commands
    for command in commands:
        assert 0 < len(command.summary) <= limits.CHOICE
        assert command.examples
        assert all(commands.read(example).command == command.name for example in command.examples)
        assert all(commands.read(alias).command == command.name for alias in command.aliases)
        assert all(len(option.choices) <= limits.CHOICES for option in command.options)
        assert command.summary in talk.read(talk("help all"))
        assert command.examples[-1] in talk.read(talk(f"help !{command.name}"))


def test_no_two_commands_may_share_a_word(talk):
    commands = talk.router.commands
    with pytest.raises(ValueError, match="xi"):
        commands.add(replace(commands["table"], name="eleven", aliases=["xi"]))


@pytest.mark.parametrize(
    "message",
    [
        "predict Arsenal 2-1 Chelsea without Saka against 343",
        "tactics Arsenal at Crystal Palace",
        "lineup Everton vs Fulham",
        "scout Everton",
        "player Saka",
        "roles striker Arsenal",
        "roles midfield",
        "table",
        "worldcup 2018 England",
        "help",
    ],
)
def test_a_choice_carries_values_that_ask_what_its_words_do(talk, message):
    choices = talk(message).choices
    for each in (choices[0], choices[len(choices) // 2], choices[-1]):
        pressed = talk.press(each)
        assert each.call.options
        assert pressed.ok
        assert pressed.data == talk(each.message).data
