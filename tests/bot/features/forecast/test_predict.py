"""`!predict` on the starter, with players taken from its squads so as to survive retraining."""

from collections import defaultdict
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.core.errors import SURPRISE
from bot.core.reply import Call
from bot.core.request import TERMINAL
from bot.language.matchup import Matchup, read_matchup
from bot.language.what_ifs import WhatIf
from inference.bundles.bundle import Snapshot
from inference.bundles.registry import ModelRegistry
from inference.football.names import fold
from inference.football.records import Fixture, Line
from inference.predictor import Predictor
from tests.support.guild import words_of


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("empty"))


def outfielders(starter, club):
    return [each.full_name for each in starter.squad(club) if each.line is not Line.KEEPER]


def names(reply, key="lineup"):
    return [pick["full_name"] for pick in reply.data[key]]


def publish(talk, starter, **days):
    """Gives Tottenham a home and an away fixture, so many days from now."""
    fixtures = tuple(
        Fixture(starter.season, *pair, talk.clock.now + timedelta(days=days[venue]))
        for venue, pair in (("away", ("Everton", "Tottenham")), ("home", ("Tottenham", "Fulham")))
    )
    ModelRegistry(talk.app.settings.home).publish(starter.bundle, Snapshot(starter.state, fixtures))


def test_a_forecast_has_every_part_and_says_what_it_assumed(talk):
    reply = talk("predict vs Everton")
    data, text = reply.data, talk.read(reply)
    assert [data[key] for key in ("club", "opponent", "venue", "kickoff")] == [
        *("Tottenham", "Everton", "home", None)
    ]
    for shares in ("outcome", "formation", "style"):
        assert sum(data[shares].values()) == pytest.approx(1, abs=1e-4)
    assert len(set(names(reply))) == len(set(names(reply, "opponent_lineup"))) == 11
    assert data["lineup"][0]["position"] == "GK"
    for part in ("Likeliest score", "4-2-3-1", "Why", "today, with Tottenham at home"):
        assert part in text
    more = talk.press(reply.buttons[-1])
    assert reply.buttons[-1].private
    for part in ("Formation", "possession", "XI:", "Likely scores", "Likely scorers", "Results up"):
        assert part in talk.read(more)
    assert more.data == data
    assert "Everton" in reply.picture.alt


def test_a_repeat_comes_from_the_cache_until_the_pointer_changes(talk, starter):
    first = talk("predict vs Everton")
    assert talk("predict SPURS v evrton").picture is first.picture
    publish(talk, starter, away=2, home=9)
    fresh = talk("predict vs Everton")
    assert (fresh.data["venue"], fresh.data["kickoff"]) == ("away", talk.clock.now + timedelta(2))


def test_a_damaged_new_state_leaves_the_old_one_serving(talk):
    before = talk("predict vs Everton")
    (talk.app.settings.home / "current.json").write_text("{")
    assert talk("predict vs Everton").data == before.data


def test_a_bare_predict_is_the_next_match_and_never_a_past_one(talk, starter):
    assert "no fixture list" in talk("predict").text
    publish(talk, starter, away=2, home=9)
    assert talk("predict").title == "Everton vs Tottenham"
    assert talk("predict home").title == "Tottenham vs Fulham"
    assert talk("predict fulham").title == "Tottenham vs Fulham"
    talk.clock.now += timedelta(days=3)
    assert talk("predict").title == "Tottenham vs Fulham"


def test_old_data_is_owned_up_to_first_but_a_break_is_not_old_data(talk, starter):
    talk.clock.now = starter.as_of + timedelta(days=200)
    assert "200 days old" in talk("predict vs Everton").text.splitlines()[0]
    publish(talk, starter, away=-6, home=9)
    assert "days old" not in talk("predict vs Everton").text


def test_what_ifs_work_for_either_side_and_show_the_change(talk, starter):
    plain = talk("predict Arsenal vs Chelsea")
    ours, theirs = names(plain)[-1], names(plain, "opponent_lineup")[-1]
    reserve = next(each for each in outfielders(starter, "Arsenal") if each not in names(plain))
    reply = talk(
        f"predict Arsenal vs Chelsea with {reserve} without {ours}, {theirs} in 352 vs 541"
    )
    assert reserve in names(reply)
    assert not {ours, theirs} & {*names(reply), *names(reply, "opponent_lineup")}
    assert reply.data["plain_outcome"] == plain.data["outcome"] != reply.data["outcome"]
    assert "**Arsenal**: 3-5-2" in reply.text
    assert "**Chelsea**: 5-4-1" in reply.text
    assert "What if" in reply.text
    same = f"Arsenal with {reserve} without {ours} in 352 vs Chelsea without {theirs} in 5-4-1"
    assert talk(f"predict {same}").data == reply.data


@pytest.mark.parametrize("gap", [", ", ";", "\n", " "])
def test_a_pasted_eleven_starts(talk, gap):
    eleven = names(talk("predict vs Everton"))
    assert set(names(talk(f"predict vs Everton with {gap.join(eleven).lower()}"))) == set(eleven)


def test_a_score_has_the_same_chance_from_either_side(talk):
    chance = talk("predict Everton 2-1 Arsenal home").data["score_chance"]
    assert 0.01 < chance < 0.2
    assert talk("predict Arsenal 1-2 Everton away").data["score_chance"] == pytest.approx(chance)
    assert "less than" in talk("predict Everton 99-0 Arsenal").text


def test_each_impossible_request_names_its_cause(talk, starter):
    own, other = outfielders(starter, "Tottenham"), outfielders(starter, "Arsenal")
    keepers = [each.full_name for each in starter.squad("Tottenham") if each.line is Line.KEEPER]
    gone = next(each for each in starter.state.squads.careers.values() if each.club is None)
    causes = {
        "vs Narnia": "don’t know a club called “Narnia”",
        "vs Barcelona in 433 against 442": "don’t know Barcelona’s squad",
        "vs spurs": "themselves",
        "vs": "Against whom",
        "vs Everton home away": "both home and away",
        "vs Everton in 4-4-3": "11 outfield",
        "vs Everton with Zzyzx": "can’t find “Zzyzx”",
        f"vs Everton with {', '.join(own[:12])}": "12",
        f"vs Everton with {', '.join(keepers[:2])}": "keeper",
        f"vs Everton with {own[0]}, {own[0]}": "twice",
        f"vs Everton with {own[0]} without {own[0]}": "both start and be left out",
        f"vs Everton with {other[0]}": "plays for Arsenal",
        f"vs Everton with {gone.player.full_name}": "no longer in a Premier League squad",
        f"vs Everton with {own[0]}, {own[1]} out": "the rest after `without`",
        "vs Everton without": "Name the players",
    }
    for text, cause in causes.items():
        reply = talk(f"predict {text}")
        assert (reply.ok, cause in reply.text) == (False, True), reply.text


@pytest.mark.parametrize("text", ["man city man utd", "man city, man utd", "mci to beat manu"])
def test_two_clubs_need_no_vs(talk, text):
    assert talk(f"predict {text}").title == "Manchester City vs Manchester United"


def test_a_question_changes_only_the_words_in_doubt(talk):
    question = talk("predict Newcastle United vs United away")
    choice = next(each for each in question.buttons if each.label == "Manchester United")
    assert talk.press(choice).title == "Manchester United vs Newcastle"


def test_two_players_of_one_surname_are_a_question(talk, starter):
    namesakes = defaultdict(dict)
    for club in starter.clubs:
        for player in starter.squad(club):
            namesakes[fold(player.full_name).split()[-1]][club] = player.full_name
    surname, players = next(each for each in namesakes.items() if len(each[1]) == 2)
    question = talk(f"predict {' vs '.join(players)} without {surname}")
    assert set(players.values()) <= {choice.label for choice in question.buttons}
    assert all(talk.press(choice).ok for choice in question.buttons)


def test_every_player_in_the_league_reads_back_from_a_menu(talk, starter):
    for club, opponent in zip(starter.clubs, reversed(starter.clubs), strict=True):
        matchup = Matchup(club, opponent, what_if=WhatIf(absent=starter.squad(club)))
        choice = matchup.choice("", "predict")
        for call in (choice.call, talk.router.commands.read(choice.message)):
            assert read_matchup(talk.router.request(call, TERMINAL), starter) == matchup


WORDS = [
    "vs",
    "at",
    "with",
    "no",
    "in",
    "433",
    "2-1",
    "away",
    "arsenal",
    "city",
    "james",
    "them",
    "out",
    "subs:",
    "city's",
    "#coyg",
    "to win",
    ",",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    opening=st.sampled_from(["", "vs everton "]),
    words=st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=7),
)
def test_no_message_is_a_surprise(talk, opening, words):
    assert talk(f"predict {opening}{' '.join(words)}").text != SURPRISE


async def test_prefix_mention_and_slash_give_one_embed_with_a_picture(guild):
    typed = await guild.say("!Predict vs Aston Villa")
    mentioned = await guild.say(f"{guild.bot.user.mention} predict vs villa")
    slashed = (await guild.fan.slash(guild.channel, "predict", opponent="Aston Villa")).response
    assert words_of(typed) == words_of(mentioned) == words_of(slashed)
    assert [embed.title for embed in typed.embeds] == ["Tottenham vs Aston Villa"]
    assert typed.attachments[0].description


async def test_autocomplete_offers_clubs_and_continues_a_list_of_players(guild, starter):
    async def offered(option, typed, **filled):
        choices = await guild.fan.autocomplete(guild.channel, "predict", option, typed, **filled)
        return [choice["value"] for choice in choices]

    assert await offered("opponent", "ever") == ["Everton"]
    first, second = outfielders(starter, "Everton")[:2]
    value, *_ = await offered("without", f"{first}, {second[:-1]}", opponent="Everton")
    result = await guild.fan.slash(guild.channel, "predict", opponent="Everton", without=value)
    assert "Everton without" in words_of(result.response)
    assert await offered("with", "", opponent="Narnia") == []


async def test_a_hostile_looking_name_comes_back_as_plain_text(guild):
    hostile = f"q **y** [z](w) @everyone {'long ' * 150}"
    assert "@everyone" not in (await guild.say(f"!predict vs {hostile}")).content
    answer = (await guild.fan.slash(guild.channel, "predict", opponent=hostile)).response
    assert r"“q \*\*y\*\* \[z\](w) @" in answer.content
    assert "@everyone" not in answer.content
    assert len(answer.content) < 500


async def test_questions_and_menus_work_after_a_restart(guild):
    question = await guild.say("!predict vs Manchester")
    await guild.restart()
    forecast = (await guild.fan.click(question, label="Manchester City")).response.message
    assert forecast.embeds[0].title == "Tottenham vs Manchester City"
    swap, drop = (row.children[0] for row in forecast.components[-2:])
    away = await guild.fan.select(forecast, [swap.options[0].value], custom_id=swap.custom_id)
    assert away.response.embeds[0].title == "Manchester City vs Tottenham"
    short = await guild.fan.select(forecast, [drop.options[-1].value], custom_id=drop.custom_id)
    assert "Manchester City without" in words_of(short.response)
    assert short.response.ephemeral


@pytest.mark.parametrize(
    ("words", "defenders", "key"),
    [
        ("in a back three", "3", "formation"),
        ("with 3 at the back", "3", "formation"),
        ("Back 5", "5", "formation"),
        ("playing a flat back four", "4", "formation"),
        ("against a five-man defence", "5", "opponent_formation"),
    ],
)
def test_a_back_line_offers_its_formations(talk, words, defenders, key):
    question = talk(f"predict Arsenal vs Chelsea {words}")
    assert {button.label[0] for button in question.buttons} == {defenders}
    chosen = question.buttons[-1]
    side = talk.press(talk.press(chosen).buttons[-1]).fields[key == "opponent_formation"]
    assert f"**{chosen.label}**, as you asked" in side.value


async def test_a_doubt_in_a_slash_option_is_asked_and_the_other_options_kept(guild):
    options = {"club": "Arsenal", "opponent": "manchester", "without": "Saka", "score": "2:1"}
    question = (await guild.fan.slash(guild.channel, "predict", **options)).response.message
    answer = words_of((await guild.fan.click(question, label="Manchester City")).response)
    assert "Arsenal 2–1 Manchester City" in answer
    assert "Arsenal without Saka" in answer


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"club": "arsenal at chelsea"}, "Chelsea vs Arsenal"),
        ({"opponent": "Fulham", "venue": "away"}, "Fulham vs Tottenham"),
        ({"opponent": "Fulham", "opponent_formation": "3-5-2"}, "Fulham in a 3-5-2"),
        ({"opponent": "Fulham", "score": "lots"}, "“lots” is not a score"),
        ({"opponent": "Fulham without Leno"}, "“Fulham without Leno”"),
    ],
)
def test_each_slash_option_means_only_itself(talk, options, wanted):
    assert wanted in talk.read(talk.router.answer(Call("predict", options=options), TERMINAL))


def test_a_button_for_a_player_who_has_moved_says_so(talk, starter):
    player = starter.squad("Leeds")[0]
    stale = Matchup("Arsenal", "Chelsea", what_if=WhatIf(absent=(player,))).choice("", "predict")
    assert "plays for Leeds, not Arsenal or Chelsea" in talk.press(stale).text
