"""Every chat command in 0.1.0's docs, in each form that they show, and its JSON keys."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.released.terminal import ask, has, touchline
from tests.support.guild import words_of
from tests.support.matchday import confirm_fixtures, publish
from tests.support.seasons import invented_season
from tests.support.starter import starter

NOW = datetime(2026, 8, 21, 12, tzinfo=UTC)
COMMANDS = [
    *("predict", "accuracy", "lineup", "tactics", "scout", "player", "roles", "table"),
    *("simulate", "worldcup", "classify", "subscribe", "unsubscribe", "subscriptions"),
    *("preview", "fixtures", "record", "help", "club", "settings", "forget"),
    *("status", "retrain", "rollback"),
]
COMMENTARY = "1' Kick-off\n23' Son scores!\n45+2' Romero is booked for diving\n"


def match(club, opponent=None, venue=None):
    terms = {"club": club, "opponent": opponent, "venue": venue}
    return {name: value for name, value in terms.items() if value}


SPURS_EVERTON, DERBY = match("Tottenham", "Everton"), match("Arsenal", "Chelsea")

# A message, some of its reply's data, and some of its words.
ANSWERS = [
    ("!predict", match("Tottenham")),
    ("!predict Arsenal", match("Arsenal")),
    ("!predict vs Everton", SPURS_EVERTON),
    ("predict vs Everton", SPURS_EVERTON),
    ("!forecast vs Everton", SPURS_EVERTON),
    ("!predict vs Everton home", match("Tottenham", "Everton", "home")),
    ("!predict vs Everton away", match("Tottenham", "Everton", "away")),
    ("!predict spurs at man utd", match("Tottenham", "Manchester United", "away")),
    ("!predict Arsenal v Chelsea", DERBY),
    ("!predict Arsenal vs. Chelsea", DERBY),
    ("!predict Arsenal against Chelsea", DERBY),
    ("!predict Arsenal vs Chelsea without Saka, Palmer", DERBY, "without Saka", "without Palmer"),
    ("!predict Arsenal vs Chelsea Saka out", DERBY, "without Saka"),
    ("!predict Arsenal vs Chelsea without Chelsea's Palmer", DERBY, "Chelsea without Palmer"),
    ("!predict Arsenal vs Chelsea without Saka in 4231", DERBY, "without Saka", "in a 4-2-3-1"),
    ("!predict Arsenal vs Chelsea with odegaard", DERBY, "with Ødegaard"),
    ("!predict Arsenal vs Chelsea with Raya; Rice\nSaka", DERBY, "with Raya, Rice and Saka"),
    ("!predict Arsenal vs Chelsea with Chelsea XI: Palmer Subs: Nobody", DERBY, "with Palmer"),
    (
        "!predict Arsenal vs Chelsea in 433 against 3-4-2-1",
        DERBY,
        *("Arsenal in a 4-3-3", "Chelsea in a 3-4-2-1"),
    ),
    (
        "!predict Arsenal in 433 vs Chelsea in 3421",
        DERBY,
        *("Arsenal in a 4-3-3", "Chelsea in a 3-4-2-1"),
    ),
    ("!predict Everton 2-1 Arsenal", match("Everton", "Arsenal", "home"), "Everton 2–1 Arsenal"),
    (
        "!predict Everton 2-1 Arsenal away",
        match("Everton", "Arsenal", "away"),
        "Arsenal 1–2 Everton",
    ),
    ("!predict Everton to win 2-1 vs Arsenal", match("Everton", "Arsenal"), "Everton 2–1 Arsenal"),
    ("!accuracy", {}, "bookmakers"),
    ("!lineup", match("Tottenham")),
    ("!xi Arsenal", match("Arsenal")),
    ("!lineup Arsenal at Chelsea", DERBY, "away"),
    ("!lineup Arsenal vs Chelsea with Saka", DERBY, "Saka"),
    ("!lineup Liverpool without Van Dijk in 352", {"club": "Liverpool", "formation": "3-5-2"}),
    ("!tactics vs Everton", SPURS_EVERTON),
    ("!tactics vs Everton away in 442", match("Tottenham", "Everton", "away"), "4-4-2"),
    ("!tactics Arsenal vs Crystal Palace with Saka", match("Arsenal", "Crystal Palace")),
    ("!tactics Liverpool at Man City", match("Liverpool", "Manchester City", "away")),
    ("!tactics Arsenal at Chelsea without Saka against 343", DERBY, "Chelsea in a 3-4-3"),
    ("!scout", match("Tottenham")),
    ("!scout Everton", match("Everton")),
    ("!player Saka", {"name": "Bukayo Saka"}),
    ("!player Haaland", {"name": "Erling Haaland"}),
    ("!player odegaard", {"name": "Martin Ødegaard"}),
    ("!player Palmer Chelsea", {"name": "Cole Palmer"}),
    ("!roles striker", {"position": "FW", "club": "Tottenham"}),
    ("!roles centre-backs Arsenal", {"position": "CB", "club": "Arsenal"}),
    ("!roles Arsenal centre-back", {"position": "CB", "club": "Arsenal"}),
    ("!roles goalkeeper", {"position": "GK"}),
    ("!roles full-back", {"position": "WB"}),
    ("!roles defensive midfielder", {"position": "DMF"}),
    ("!roles central midfielder", {"position": "CMF"}),
    ("!roles attacking midfielder", {"position": "AMF"}),
    ("!roles winger", {"position": "Wing"}),
    ("!roles GK", {"position": "GK"}),
    ("!roles CB", {"position": "CB"}),
    ("!roles LB", {"position": "WB"}),
    ("!roles DM", {"position": "DMF"}),
    ("!roles 10", {"position": "AMF"}),
    ("!table", {"season": "2026-27"}, "Tottenham are"),
    ("!standings Everton", {"season": "2026-27"}, "Everton are"),
    ("!simulate vs Everton", {}, "Tottenham", "Everton"),
    ("!sim vs Everton away in 442", {"teams": ["Everton", "Tottenham"]}),
    ("!simulate Tottenham vs Everton seed 1 at once", {"seed": 1}),
    ("!simulate Arsenal vs Chelsea without Saka at once", {}, "Arsenal", "Chelsea"),
    ("!simulate Arsenal vs Chelsea home with Saka", {"teams": ["Arsenal", "Chelsea"]}),
    ("!simulate Spain vs Brazil", {"teams": ["Spain", "Brazil"]}),
    ("!simulate Spain vs Brazil seed 7", {"teams": ["Spain", "Brazil"], "seed": 7}),
    ("!simulate Wales vs Scotland home", {"teams": ["Wales", "Scotland"]}),
    ("!worldcup", {"year": 2026}),
    ("!wc 2010", {"year": 2010}),
    ("!worldcup 2018", {"year": 2018}),
    ("!worldcup 2022 Morocco", {"year": 2022, "team": "Morocco"}),
    ("!worldcup 2022 England", {"year": 2022, "team": "England"}),
    ("!worldcup Italy", {"year": 2014, "team": "Italy"}),
    ("!worldcup USA 2022", {"year": 2022, "team": "United States"}),
    ("!worldcup Holland 2022", {"team": "Netherlands"}),
    ("!worldcup Korea 2022", {"team": "South Korea"}),
    ("!worldcup Côte d'Ivoire 2014", {"team": "Ivory Coast"}),
    ("!worldcup Three Lions 2022", {"team": "England"}),
    ("!classify He curls it into the top corner!", {"action": "goal"}),
    ("!classify Son curls it into the top corner!", {"action": "goal"}),
    ("!classify romero booked again", {"action": "yellow card", "group": "foul", "minute": None}),
    ("!classify 23' Son scores!", {"minute": "23'"}),
    ("!preview", {}, "Tottenham"),
    ("!preview Arsenal", {}, "Arsenal"),
    ("!preview Arsenal vs Chelsea", {}, "Arsenal", "Chelsea"),
    ("!preview all", {}, "22 August 2026"),
    ("!fixtures", {"club": None}, "22 August 2026"),
    ("!fixtures Everton", match("Everton")),
    ("!record", {"club": None, "matches": 0}),
    ("!record Arsenal", {"club": "Arsenal", "matches": 0}),
    ("!help", {}, "!predict"),
    ("!help predict", {}, "!predict", "without"),
    ("!status", {"model": "starter"}),
]

# A message that gets a question back, and some of the choices.
QUESTIONS = [
    ("!predict Arsenal vs Chelsea in a back three", "3-4-2-1", "3-5-2"),
    ("!player Palmer", "Cole Palmer", "Alex Palmer"),
    ("!roles midfield", "Defensive", "Central", "Attacking"),
]


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """A data folder with the starter, and an invented fixture list."""
    home = tmp_path_factory.mktemp("listed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOUCHLINE_HOME", str(home))
        publish(*invented_season(sorted(starter().clubs), played=0))
        confirm_fixtures(NOW)
    return home


@pytest.fixture(autouse=True)
def before_the_season(isolated, listed, monkeypatch):
    shutil.copytree(listed, os.environ["TOUCHLINE_HOME"], dirs_exist_ok=True)
    monkeypatch.setenv("TOUCHLINE_NOW", NOW.isoformat())


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case[0])
def test_a_documented_message_gets_its_answer(case):
    message, data, *words = case
    reply = ask(message)
    assert reply.keys() >= {"ok", "text", "data", "picture", "choices"}
    assert reply["ok"] is True
    assert {key: reply["data"][key] for key in data} == data
    has(reply["text"], *words)


@pytest.mark.parametrize("case", QUESTIONS, ids=lambda case: case[0])
def test_a_documented_question_back_offers_its_choices(case):
    reply = ask(case[0], code=2)
    assert (reply["ok"], reply["picture"]) == (False, None)
    has(" ".join(choice["label"] for choice in reply["choices"]), *case[1:])


def test_scout_next_is_the_next_opponent():
    assert ask("!scout next")["data"]["club"] == ask("!predict")["data"]["opponent"]


def test_a_seed_repeats_a_simulation_whose_json_runs_home_side_first():
    first, second = (ask("!simulate vs Everton away seed 7")["data"] for _ in range(2))
    assert first == second
    assert first["teams"] == ["Everton", "Tottenham"]
    home, away = first["score"]
    (start, *chances), (end, *outcome) = first["win_probability"][0], first["win_probability"][-1]
    assert (start, sum(chances)) == (0, pytest.approx(1, abs=0.01))
    assert end >= 90
    assert outcome == [home > away, home == away, home < away]


def test_a_world_cups_json_has_every_stage_for_every_team():
    teams = ask("!worldcup 2022")["data"]["teams"]
    assert [len(team["chances"]) for team in teams] == [5] * 32


def test_commentary_is_attached_and_classified_under_the_documented_keys():
    Path("match.txt").write_text(COMMENTARY)
    data = ask("!classify", "--attach", "match.txt")["data"]
    assert (data["lines"], data["goals"], data["shoot_out"]) == (3, 1, [])
    assert data["counts"] == {"kick off": 1, "goal": 1, "yellow card": 1}
    assert [event["minute"] for event in data["timeline"]] == ["23'", "45+2'"]
    assert 0.5 < ask("!classify Son scores!")["data"]["chance"] <= 1
    told = ask("!simulate vs Everton seed 7", "--attach", "match.txt")["data"]
    assert told["score"] == ask("!simulate vs Everton seed 7")["data"]["score"]


@pytest.mark.parametrize(
    "layout", ["{0}' {1}", "[{0}] {1}", "{0} min: {1}", "{0}:00 {1}", "{0}'\n{1}", "{1} ({0}')"]
)
def test_a_commentarys_minutes_take_each_documented_form(layout):
    lines = [(80, "Romero is booked for diving"), (23, "Son scores!"), (1, "Kick-off")]
    Path("match.txt").write_text("\n".join(layout.format(*line) for line in lines), "utf-16")
    timeline = ask("!classify", "--attach", "match.txt")["data"]["timeline"]
    events = [(event["minute"], event["action"]) for event in timeline]
    assert events == [("23'", "goal"), ("80'", "yellow card")]


def test_clubs_are_set_cleared_and_forgotten():
    for message, club in [
        ("!club", "Tottenham"),
        ("!club server Everton", "Everton"),
        ("!club Arsenal", "Arsenal"),
        ("!club none", "Everton"),
        ("!club server none", "Tottenham"),
    ]:
        assert ask(message)["data"]["club"] == club
    for message in ("!forget", "!forget me"):
        ask("!club Arsenal")
        ask(message)
        assert ask("!club")["data"]["club"] == "Tottenham"


def test_subscriptions_take_each_documented_term():
    every = {"preview", "team news", "full time"}

    def terms(message):
        listed = ask(message)["data"]["subscriptions"]
        return [(each["club"], each["lead_hours"], every & set(each["posts"])) for each in listed]

    assert terms("!subscribe Arsenal") == [("Arsenal", 24, every)]
    assert terms("!subscribe all results") == [("all", 24, {"full time"})]
    assert terms("!subscribe Everton, Leeds 2 days without team news") == [
        ("Everton", 48, {"preview", "full time"}),
        ("Leeds", 48, {"preview", "full time"}),
    ]
    assert terms("!subscribe Everton all posts") == [("Everton", 48, every)]
    assert terms("!subscribe Leeds 5 preview team news") == [("Leeds", 5, every - {"full time"})]
    assert len(ask("!unsubscribe", code=2)["choices"]) > 3
    ask("!unsubscribe Arsenal")
    assert [club for club, *_ in terms("!subscriptions")] == ["Everton", "Leeds", "all"]
    ask("!unsubscribe all")
    ask("!subscribe Arsenal")
    ask("!unsubscribe")
    assert terms("!subscriptions") == []


def test_a_model_cannot_be_changed_without_history_or_an_earlier_one():
    has(ask("!retrain", code=2)["text"], "history", "touchline sync")
    has(ask("!rollback", code=2)["text"], "starter")


async def test_a_servers_roles_and_channels_are_named_as_documented(guild):
    football, matchday = map(guild.server.create_text_channel, ("football", "matchday"))
    fans = guild.server.create_role("Fans", mentionable=True)

    async def say(text, channel=None):
        return words_of(await guild.say(text, by=guild.manager, channel=channel))

    async def answers_in():
        channels = (guild.channel, football, matchday)
        return [each for each in channels if await guild.say("!club", channel=each)]

    has(await say("!subscribe spurs 3h @Fans"), "3 hours", f"<@&{fans.id}>")
    quiet = await say("!subscribe spurs no ping")
    assert "3 hours" in quiet
    assert str(fans.id) not in quiet
    await say("!subscribe Arsenal", football)
    has(await say(f"!unsubscribe Arsenal <#{football.id}>"), "Arsenal", f"<#{football.id}>")
    has(await say("!unsubscribe paused"), "paused")
    listed = await say("!subscriptions")
    assert ("Tottenham" in listed, str(football.id) in listed) == (True, False)

    await say(f"!settings channels <#{football.id}> <#{matchday.id}>")
    assert await answers_in() == [football, matchday]
    await say("!settings channels here")
    assert await answers_in() == [guild.channel]
    await say("!settings channels all")
    assert await answers_in() == [guild.channel, football, matchday]
    await say("!settings prefix ?")
    assert (await answers_in(), "`?`" in await say("?settings")) == ([], True)
    await say("?settings prefix reset")
    assert await answers_in()


async def test_commands_come_by_slash_mention_and_dm(guild):
    assert set(COMMANDS) <= set(guild.admin.available_commands(guild.channel))
    has(words_of((await guild.fan.slash(guild.channel, "table")).response.message), "2026-27")
    has(words_of(await guild.say(f"{guild.bot.user.mention} predict vs Everton")), "Everton win")
    await guild.fan.send_dm("predict vs Everton")
    has(words_of(guild.fan.user.dm_channel.last_message), "Everton win")


def test_chat_takes_lines_and_numbers_and_prints_posts_that_are_due():
    typed = "!player Palmer\n1\n!subscribe all 2 days\n"
    has(touchline("chat", typed=typed).stdout, "Cole Palmer (Chelsea)", "Preview: ")
