import re

import pytest

from bot.core.limits import fitted
from bot.core.request import Attachment
from tests.support.guild import words_of

COMMENTARY = (
    "12' Quillfeather is booked for a naughty tackle on Tansy.\r\n"
    "30' Quillfeather shoots, but it flies horribly wide.\r\n"
    "61' Ibekwe replaces Tansy.\r\n"
)


def test_a_match_is_told_and_marked_as_a_simulation(talk):
    reply = talk("!simulate vs Everton seed 7")
    home, away = reply.data["score"]
    assert reply.title == f"Simulation: Tottenham {home}–{away} Everton"
    assert reply.text.count("⚽") == home + away == len(reply.data["goals"])
    assert f"Full-time, {home}–{away}" in reply.text
    assert reply.footer.endswith("!simulate Tottenham vs Everton seed 7")
    assert reply.picture.data.startswith(b"\x89PNG")


def test_it_starts_from_the_forecast_whichever_side_asks(talk):
    forecast = talk("!predict Arsenal vs Chelsea away").data["outcome"]
    away = talk("!simulate Arsenal vs Chelsea away seed 3")
    _, *start = away.data["win_probability"][0]
    assert start == pytest.approx([forecast[key] for key in ("loss", "draw", "win")], abs=1e-3)
    assert away.text == talk("!simulate Chelsea vs Arsenal home seed 3").text


def test_a_fresh_seed_is_shown_and_replays(talk):
    first = talk("!simulate Arsenal vs Chelsea")
    assert talk(first.footer.partition("Replay it: ")[2]).text == first.text


@pytest.mark.parametrize(
    "words",
    ["SEED=7 vs Everton", "vs Everton, with seed 7.", "vs Everton seed7", "vs Everton seed 0,007"],
)
def test_the_seed_may_stand_anywhere(talk, words):
    assert talk(f"!simulate {words}").text == talk("!simulate vs Everton seed 7").text


def test_it_unfolds_over_a_minute_unless_asked_for_at_once(talk):
    reply = talk("!simulate vs Everton seed 7")
    frames = reply.frames
    assert sum(frame.seconds for frame in frames) == pytest.approx(60)
    assert min(frame.seconds for frame in frames) >= 2
    assert frames[0].reply.title == "Simulation, 1': Tottenham 0–0 Everton"
    assert frames[-1].reply.text.splitlines()[-1] == reply.text.splitlines()[-2]
    assert not any("Full-time" in frame.reply.text for frame in frames)
    assert not talk("!simulate vs Everton at once seed 7").frames


def test_a_player_left_out_takes_no_part(talk):
    def mentions(words):
        return sum(talk(f"!simulate {words} seed {n}").text.count("Saka") for n in range(3))

    assert mentions("Arsenal vs Chelsea with Saka") > 0
    assert mentions("Arsenal vs Chelsea without Saka") == 0


def test_nations_play_without_names(talk):
    reply = talk("!simulate the Netherlands v San Marino seed 2")
    assert {goal["scorer"] for goal in reply.data["goals"]} == {None}
    assert not re.search(r"(?i)\bthe the\b", reply.text)


@pytest.mark.parametrize(
    ("words", "teams"),
    [
        ("usa v england", ["United States", "England"]),
        ("ger v fra", ["Germany", "France"]),
        ("eng-sco", ["England", "Scotland"]),
        ("south korea new zealand", ["South Korea", "New Zealand"]),
        ("Guinea-Bissau Guinea", ["Guinea-Bissau", "Guinea"]),
        ("Spain at Brazil", ["Brazil", "Spain"]),
        ("new v che", ["Newcastle", "Chelsea"]),
    ],
)
def test_teams_are_read_as_people_type_them(talk, words, teams):
    assert talk(f"!simulate {words} at once").data["teams"] == teams


def test_a_nation_at_home_has_the_advantage_and_keeps_it_in_a_replay(talk):
    neutral, home = (talk(f"!simulate Wales vs Scotland {venue}") for venue in ("", "home"))
    (_, neutral_win, *_), (_, home_win, *_) = (
        reply.data["win_probability"][0] for reply in (neutral, home)
    )
    assert home_win > neutral_win + 0.1
    assert talk(home.footer.partition("Replay it: ")[2]).text == home.text


@pytest.mark.parametrize("match", ["Liverpool vs Man Utd", "Spain vs San Marino"])
@pytest.mark.parametrize("seed", range(3))
def test_the_message_shows_every_goal_and_card_in_its_statistics(talk, match, seed):
    reply = fitted(talk(f"!simulate {match} seed {seed}"))
    figures = {"⚽": reply.data["score"], "🟨": reply.data["statistics"]["yellow_cards"]}
    assert all(reply.text.count(icon) == sum(pair) for icon, pair in figures.items())


def test_even_a_thrashing_fits_in_one_message(talk):
    reply = talk("!simulate Spain vs San Marino seed 1")
    assert fitted(reply).text == reply.text
    assert reply.text.count("⚽") == sum(reply.data["score"]) > 4


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Arsenal vs Brazil", "Nations only play each other"),
        ("vs Brazil", "Name two"),
        ("Spain vs Spain", "themselves"),
        ("Spain vs Atlantis", "Atlantis"),
        ("Spain vs Brazil without Pedri", "without named players"),
        ("vs Everton seed banana", "whole number"),
        ("vs Everton seed -1", "whole number"),
        ("vs Everton seed 1 seed 2", "one seed"),
    ],
)
def test_what_cannot_be_played_is_explained(talk, words, reason):
    reply = talk(f"!simulate {words}")
    assert not reply.ok
    assert reason in reply.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_attached_commentary_changes_the_words_and_not_the_match(talk, encoding):
    attachment = Attachment("match.txt", COMMENTARY.encode(encoding))
    adapted = talk("!simulate vs Everton seed 7", attachment=attachment)
    assert "flies horribly wide" in adapted.text
    assert not re.search("Quillfeather|Tansy|Ibekwe", adapted.text)
    own = talk("!simulate vs Everton seed 7")
    assert all(adapted.data[key] == own.data[key] for key in ("score", "goals", "statistics"))


def test_commentary_that_is_of_no_use_is_reported(talk):
    useless = talk("!simulate vs Everton", attachment=Attachment("a.txt", b"Lovely weather."))
    assert "Nothing in your commentary" in talk.read(useless)
    assert not talk("!simulate vs Everton", attachment=Attachment("a.txt", b" \n")).ok


async def test_in_discord(guild):
    message = await guild.say("!simulate Spain vs Brazil seed 7 at once")
    assert message.embeds[0].title.startswith("Simulation: Spain")
    assert [file.filename for file in message.attachments] == ["simulation.png"]


@pytest.mark.parametrize("is_slash", [False, True])
async def test_a_live_match_is_one_message_edited_to_the_final_whistle(guild, talk, is_slash):
    reply = talk("!simulate Spain vs Brazil seed 7")
    if is_slash:
        await guild.fan.slash(guild.channel, "simulate", club="Spain", opponent="Brazil", seed=7)
    else:
        await guild.say("!simulate Spain vs Brazil seed 7")
    first = guild.channel.last_message
    for frame in reply.frames:
        shown = guild.channel.last_message
        assert (shown.id, shown.embeds[0].description) == (first.id, frame.reply.text)
        assert "simulation" in words_of(shown)
        assert not shown.attachments
        await guild.env.advance_time(frame.seconds)
    final = guild.channel.last_message
    assert (final.id, final.embeds[0].description) == (first.id, reply.text)
    assert [file.filename for file in final.attachments] == ["simulation.png"]
    assert "Play it again" in [each.label for row in final.components for each in row.children]


async def test_the_slash_form_takes_a_seed_and_a_pace(guild, talk):
    options = {"club": "Spain", "opponent": "Brazil", "seed": 7, "pace": "at once"}
    result = await guild.fan.slash(guild.channel, "simulate", **options)
    assert result.response.embeds[0].description == talk("!simulate Spain vs Brazil seed 7").text


async def test_commentary_can_be_attached_in_discord(guild):
    files = [("match.txt", COMMENTARY.encode())]
    message = await guild.say("!simulate vs Everton seed 7 at once", attachments=files)
    assert "flies horribly wide" in words_of(message)


def test_a_reply_to_it_can_follow_on_from_the_match(talk):
    subject = talk("!simulate Arsenal vs Chelsea away seed 3").subject
    assert subject == {"club": "Arsenal", "opponent": "Chelsea", "venue": "away"}
