"""`!injuries`, `!scorers` and the season in `!player`."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from inference.football.events import AWAY, HOME, EventKind
from inference.football.live import Period
from inference.football.records import PlayerStatus
from inference.state.career import PlayerFitness
from inference.state.totals import PlayerTotals, Totals
from tests.support.folder import TODAY
from tests.support.guild import words_of
from tests.support.live import goal, in_play
from tests.support.matchday import MATCH
from tests.support.seasons import serve
from tests.support.starter import starter

SEPTEMBER = datetime(2026, 9, 6, tzinfo=UTC)
NEWS = [
    PlayerFitness(PlayerStatus.INJURED, 0, "Knee Injury - Expected back 6 Sep", SEPTEMBER),
    PlayerFitness(PlayerStatus.DOUBTFUL, 0.75, "Knock - 75% chance of playing"),
    PlayerFitness(PlayerStatus.SUSPENDED, 0, "Suspended until 6 Sep", SEPTEMBER),
    *[PlayerFitness(PlayerStatus.INJURED, 0, "*ACL* @everyone - Unknown return date")] * 9,
]


@pytest.fixture
def spurs(talk, monkeypatch):
    """Their players, of whom the first twelve are missing and the next has a season behind him."""
    state, players = starter().state, starter().squad("Tottenham")
    squads = replace(state.squads, careers=dict(state.squads.careers))
    for place, player in enumerate(players):
        career = squads.careers[player.code] = deepcopy(squads.careers[player.code])
        career.fitness = NEWS[place] if place < len(NEWS) else PlayerFitness()
        career.penalty_order = {12: 1, 0: 2}.get(place)
    last = {"Tottenham": {players[12].code: Totals(30, 28, 2500, goals=11, assists=4)}}
    state = replace(state, squads=squads, totals=PlayerTotals({2025: last}))
    serve(talk, monkeypatch, state=state, fixtures=(MATCH,))
    return players


def finish(talk, *events):
    talk.clock.now = MATCH.kickoff + timedelta(hours=2)
    talk.app.live.keep(in_play(MATCH, talk.clock.now, 90, *events, period=Period.FULL_TIME))


def test_the_whole_list_has_causes_return_dates_and_the_date_of_its_news(talk, spurs):
    reply = talk("injuries")
    words = talk.read(reply)
    assert [each["code"] for each in reply.data["players"]] == [each.code for each in spurs[:12]]
    assert reply.text == "10 out, 1 doubtful, 1 banned."
    assert f"{spurs[0].name}: knee injury, expected back 6 September" in words
    assert f"{spurs[1].name}: knock, 75% chance of being fit" in words
    assert f"{spurs[2].name}: back 6 September" in words
    assert "August 2026" in reply.footer
    assert "\\*ACL\\* @\u200beveryone, no return date" in reply.fields[0].value


def test_each_club_that_is_named_has_its_list(talk, spurs):
    reply = talk("injuries Arsenal vs Spurs")
    assert reply.title == "Arsenal and Tottenham injuries and bans"
    assert "Tottenham: 10 out, 1 doubtful, 1 banned." in reply.text
    assert [each.name for each in reply.fields[-3:]] == [
        f"Tottenham: {heading}" for heading in ("Out", "Doubtful", "Banned")
    ]
    assert [each.label for each in reply.buttons] == ["Arsenal XI", "Tottenham XI"]
    assert "up to 4 clubs" in talk("injuries Arsenal Spurs Leeds Chelsea Fulham").text


def test_penalty_takers_come_in_order_with_word_of_any_who_is_out(talk, spurs):
    order, absence, _ = talk.read(talk("scorers spurs penalties")).splitlines()
    assert order == f"{spurs[12].name} takes penalties for Tottenham, then {spurs[0].name}."
    assert absence == f"{spurs[0].name} is out: knee injury, expected back 6 September."


def test_a_ban_ends_by_itself_and_old_news_owns_up(talk, spurs):
    talk.clock.now = SEPTEMBER + timedelta(days=2)
    reply = talk("injuries spurs")
    assert [field.name for field in reply.fields] == ["Out", "Doubtful"]
    assert "was due back 6 September" in talk.read(reply)
    assert "days old" in reply.text


def test_one_players_fitness_is_two_lines(talk, spurs):
    for player, words in ((spurs[1], "is doubtful: knock"), (spurs[12], "is fit")):
        reply = talk(f"injuries {player.full_name}")
        assert words in reply.text
        assert len(talk.read(reply).splitlines()) == 2
        assert all(talk.press(each).text == talk(each.message).text for each in reply.buttons)
        assert words in talk(f"player {player.full_name}").text


def test_a_red_card_is_a_ban_before_the_team_news_says_so(talk, spurs):
    finish(talk, goal(HOME, 50, kind=EventKind.RED_CARD, player=spurs[13].code))
    assert "is banned: sent off" in talk(f"injuries {spurs[13].full_name}").text


def test_last_seasons_scorers_give_way_at_the_first_full_time(talk, spurs):
    reply, scorer = talk("topscorers"), spurs[12]
    assert (reply.data["season"], reply.data["scorers"][0]["goals"]) == ("2025-26", 11)
    own_goal = goal(AWAY, 80, kind=EventKind.OWN_GOAL, player=spurs[13].code)
    finish(talk, goal(HOME, 5, player=scorer.code), goal(HOME, 9, player=scorer.code), own_goal)
    reply = talk("scorers")
    assert [(each["code"], each["goals"]) for each in reply.data["scorers"]] == [(scorer.code, 2)]
    assert "only the goals for Tottenham vs Everton" in reply.footer
    text = talk(f"player {scorer.full_name}").text
    assert "**2026-27:** 2 goals" in text
    assert "**2025-26:** 11 goals, 4 assists in 30 league games (28 started), 2,500 minutes" in text


def test_a_result_without_scorers_is_owned_up_to(talk, spurs):
    finish(talk, goal(HOME, 5, name=""))
    assert "no players’ figures for Tottenham vs Everton" in talk("scorers everton").footer
    assert "Everton" not in talk("scorers arsenal").footer


def test_a_synced_seasons_totals_are_those_that_were_played(synced, talk):
    talk.clock.now = TODAY
    games = [g for g in synced.league.games if g.season == 2026 and g.division == 1]
    played = {name: Counter() for name in ("goals", "assists", "minutes")}
    for game in (each for each in games if each.is_over(TODAY)):
        for outing in game.home.outings + game.away.outings:
            figures = outing.statistics | {"minutes": outing.minutes}
            for name, counts in played.items():
                counts[outing.player.code] += figures.get(name, 0)
    scorers = talk("scorers").data["scorers"]
    most = [goals for _, goals in played["goals"].most_common(10) if goals]
    assert [each["goals"] for each in scorers] == most != []
    pair = talk("compare {name} and {}".format(scorers[1]["name"], **scorers[0]))
    assert pair.picture.data.startswith(b"\x89PNG")
    assert [each["code"] for each in pair.data["players"]] == [e["code"] for e in scorers[:2]]
    for row in (*scorers, *({**each, **each["this_season"]} for each in pair.data["players"])):
        assert {name: row[name] for name in played} == {
            name: counts[row["code"]] for name, counts in played.items()
        }


def test_ranks_give_their_span_and_never_stand_in_for_his_goals(talk):
    reply = talk("player haaland")
    assert "several seasons" in reply.fields[0].name
    assert "several seasons" in reply.picture.alt
    assert "Goals:" not in talk.read(reply)
    assert reply.text.startswith("**2026-27:**")


def test_refusals_name_the_cause(talk):
    for message, answer in [
        ("injuries real madrid", "don’t know Real Madrid’s squad"),
        ("scorers barcelona", "don’t know Barcelona’s squad"),
        ("scorers champions league", "only in the Premier League"),
        ("injuries narnia", "don’t know"),
    ]:
        reply = talk(message)
        assert not reply.ok
        assert answer in reply.text


async def test_they_work_by_slash_and_by_mention(guild):
    for name, options, words in [
        ("injuries", {"player": "saka"}, "**Saka** is"),
        ("injuries", {"club": "gunners"}, "Arsenal injuries"),
        ("scorers", {"club": "gunners"}, "Arsenal top scorers"),
        ("player", {"name": "saka", "versus": "haaland"}, "Saka (Arsenal) vs Haaland"),
        ("h2h", {"club": "gunners"}, "Tottenham vs Arsenal"),
    ]:
        result = await guild.fan.slash(guild.channel, name, **options)
        assert words in words_of(result.response.message)
    assert "**Saka** is" in words_of(await guild.say(f"{guild.bot.user.mention} is saka fit?"))


def test_last_seasons_scorers_say_why_they_stand_in(talk, spurs):
    reply = talk("topscorers spurs")
    assert reply.title == "Tottenham top scorers, 2025-26"
    assert reply.text.startswith(
        "I have no league goal for Tottenham yet this season, so these are last season’s.\n"
    )
    assert "2026" not in reply.footer
    assert talk("topscorers hull").text == "I have no league goal for Hull yet this season."

    finish(talk, goal(HOME, 5, name=""))
    assert talk("topscorers spurs").text.startswith("I do not know yet who has scored for Tott")
    assert talk("topscorers").text.startswith("I do not know yet who has scored this season, so")
    assert talk("topscorers everton").text.startswith("I have no league goal for Everton")


def test_an_early_comparison_tells_of_the_season_that_it_draws(talk):
    reply = talk("compare haaland and saka")
    last = [each["last_season"] for each in reply.data["players"]]
    assert "2025-26" in reply.text.splitlines()[0] and "2025-26" in reply.picture.alt
    for line, totals in zip(reply.text.splitlines()[1:], last, strict=True):
        assert f"{totals['goals']} goals, {totals['assists']} assists in" in line
