from dataclasses import replace
from datetime import timedelta

import pytest

from bot.core.reply import Call
from bot.core.request import TERMINAL, Origin, Rank
from inference.football.events import AWAY
from inference.football.leagues import LeagueSeason
from inference.football.live import Period
from inference.football.records import Fixture
from tests.support.guild import words_of
from tests.support.live import goal, in_play
from tests.support.seasons import invented_season, serve
from tests.support.starter import starter

MEMBER = Origin(5, 10, 100, Rank.ANYONE)


@pytest.fixture
def coming(talk, monkeypatch):
    """The next match, halfway through a season."""
    fixtures = invented_season(starter().clubs, 190)
    serve(talk, monkeypatch, fixtures=fixtures)
    talk.clock.now = fixtures[190].kickoff - timedelta(hours=1)
    return fixtures[190]


def rows(reply):
    return {row["club"]: row for row in reply.data["table"]}


def other_league(key, played, known=None):
    clubs = sorted(
        c for c, r in starter().state.europe.domestic.clubs.items() if r.competition == key
    )
    clubs = tuple(clubs[: known or LeagueSeason(key, 2026).competition.size])
    fixtures = (replace(each, competition=key) for each in invented_season(clubs, played))
    return LeagueSeason(key, 2026, clubs, tuple(fixtures))


def test_a_supposed_result_is_counted_once_and_only_in_that_answer(talk, coming):
    for verb, gains in [("beat", (0, 3)), ("draw with", (1, 1)), ("lose to", (3, 0))]:
        before, reply = rows(talk("table")), talk(f"table if {coming.away} {verb} {coming.home}")
        moved = {club: row["points"] - before[club]["points"] for club, row in rows(reply).items()}
        assert moved == dict.fromkeys(before, 0) | {coming.home: gains[0], coming.away: gains[1]}
        assert reply.title == f"If {coming.away} {verb} {coming.home}"
        assert rows(talk("table")) == before
        for other in reply.buttons:
            assert talk.press(other).title == talk(other.message).title == other.label


def test_a_deduction_that_leaves_a_club_just_short_of_nothing_shows_no_minus(
    talk, coming, monkeypatch
):
    ends = {club: row["expected_points"] for club, row in rows(talk("table")).items()}
    club = max(ends, key=lambda club: ends[club] % 1 * (ends[club] % 1 < 0.9))
    fixtures = invented_season(starter().clubs, 190)
    serve(talk, monkeypatch, fixtures=fixtures, deductions={club: round(ends[club])})
    reply = talk(f"table {club}")
    assert -0.5 < rows(reply)[club]["expected_points"] < 0
    assert "heading for 0 points" in reply.text


def test_a_club_that_has_yet_to_play_has_no_place_to_drop_from(talk, monkeypatch):
    kickoff = talk.clock.now + timedelta(days=1)
    played = Fixture(2026, "Arsenal", "Hull", kickoff - timedelta(days=2), score=(3, 0))
    serve(talk, monkeypatch, fixtures=(played, Fixture(2026, "Leeds", "Arsenal", kickoff)))
    text = talk("table if Leeds draw with Arsenal").text
    assert "**Leeds** are 2nd on 1 point" in text and "**Arsenal** stay 1st on 4 points" in text


def test_a_result_is_not_supposed_where_no_league_match_is_left(talk, coming):
    reply = talk(f"table if {coming.home} beat Real Madrid")
    assert not reply.ok
    assert "no Premier League match to come" in reply.text
    assert talk.press(reply.buttons[0]).title == f"If {coming.home} beat {coming.away}"


def test_one_race_is_a_line_led_by_its_favourite(talk, coming):
    for message, race in [
        ("predict who wins the league", "title"),
        ("predict top 4", "top four"),
        ("predict relegation", "relegation"),
        ("table who goes down", "relegation"),
    ]:
        reply = talk(message)
        favourite = max(reply.data["table"], key=lambda row: row[race.replace(" ", "_")])
        assert reply.text.startswith(f"**{race.capitalize()}:** {favourite['club']} ")
        assert (len(reply.text.splitlines()), reply.picture) == (1, None)
        assert talk.press(reply.buttons[0]).picture


def test_the_table_stands_on_the_score_and_the_chances_on_the_time_left(talk, coming):
    before = rows(talk("table"))[coming.away]

    def at(minute, period=None):
        talk.clock.now = coming.kickoff + timedelta(minutes=minute + 20)
        talk.app.live.keep(in_play(coming, talk.clock.now, minute, goal(AWAY, 2), period=period))
        return talk("table")

    replies = early, late, over = at(3), at(88), at(90, Period.FULL_TIME)
    assert f"{coming.home} 0–1 {coming.away} (88')" in late.text
    assert "As it stands" not in over.text
    assert "missing" not in early.text + late.text + over.text
    visitors = [rows(reply)[coming.away] for reply in replies]
    assert {row["points"] for row in visitors} == {before["points"] + 3}
    ends = [row["expected_points"] for row in (before, *visitors)]
    assert ends == sorted(set(ends))
    assert ends[-1] - ends[-2] < 0.5 < ends[-1] - ends[1]


def test_a_cup_tie_counts_for_nothing(talk, monkeypatch, coming):
    before = rows(talk("table"))
    won = replace(coming, competition="fa-cup", score=(5, 0))
    overdue = replace(coming, competition="league-cup", kickoff=coming.kickoff - timedelta(2))
    serve(talk, monkeypatch, fixtures=(overdue, won, *talk.app.models.predictor().fixtures))
    assert rows(talk("table")) == before
    assert "missing" not in talk("table").text


@pytest.mark.parametrize(
    ("key", "words", "size", "places"),
    [
        ("la-liga", "la liga", 20, {"top_four": 4, "relegation": 3}),
        ("serie-a", "Serie A", 20, {"top_four": 4, "relegation": 3}),
        ("bundesliga", "bundesliga", 18, {"relegation_play_off": 1, "relegation": 2}),
        ("ligue-1", "ligue 1", 18, {"relegation_play_off": 1, "relegation": 2}),
        ("championship", "the championship", 24, {"promotion": 2, "play_offs": 6}),
    ],
)
def test_each_league_has_its_own_size_and_zones(talk, monkeypatch, key, words, size, places):
    league = other_league(key, 100)
    serve(talk, monkeypatch, leagues={key: league})
    reply = talk(f"table {words}")
    table = reply.data["table"]
    assert (len(table), sum(row["played"] for row in table)) == (size, 200)
    assert {zone: sum(row[zone] for row in table) for zone in places} == pytest.approx(places)
    assert "days late" in reply.text
    assert league.competition.name in reply.picture.alt


def test_a_club_picks_its_league_and_a_partly_known_one_has_no_odds(talk, monkeypatch):
    assert "no La Liga results yet" in talk("table Barcelona").text
    serve(talk, monkeypatch, leagues={"la-liga": other_league("la-liga", 6, known=12)})
    reply = talk("table Barcelona")
    assert "only 12 of this season’s 20 clubs" in reply.text
    assert {row["title"] for row in reply.data["table"]} == {None}
    assert "only 12" in talk("table who wins la liga").text
    talk.app.preferences.set_member_club(MEMBER.member, "Barcelona")
    own = talk("table", MEMBER)
    assert own.data["competition"] == "la-liga"
    assert talk.press(own.buttons[0], MEMBER).data["competition"] == "premier-league"


def test_a_table_that_we_lack_offers_those_that_we_have(talk):
    for words in ["champions league", "Ajax", "league two"]:
        reply = talk(f"table {words}")
        assert (reply.ok, len(reply.buttons)) == (False, 6)


async def test_a_channel_gets_the_picture_and_the_text_is_behind_a_button(guild):
    message = await guild.say("!table")
    assert "```" not in words_of(message)
    result = await guild.fan.click(message, label="As text")
    assert "```" in words_of(result.response.message)
    result = await guild.fan.slash(guild.channel, "table", race="top four", club="toffees")
    assert "Top four:" in words_of(result.response.message)


def test_promotion_is_the_championships_race(talk, monkeypatch):
    serve(talk, monkeypatch, leagues={"championship": other_league("championship", 100)})
    reply = talk.router.answer(Call("table", options={"race": "promotion"}), TERMINAL)
    assert reply.text.startswith("**Automatic promotion:**")


@pytest.mark.parametrize(
    ("asked", "named"), [("Serie B", "for Serie B."), ("Eredivisie", "for the Eredivisie.")]
)
def test_a_league_is_named_as_fans_name_it(talk, asked, named):
    assert named in talk(f"table {asked}").text
