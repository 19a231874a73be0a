"""Picking a score: how it may be written, when it locks, and what it earns."""

from dataclasses import replace
from datetime import timedelta

from bot.core.reply import Call
from bot.core.request import TERMINAL, Rank
from inference.football.leagues import LeagueSeason
from inference.football.live import Period
from inference.football.records import Fixture, MatchStatus
from inference.football.ties import Decider, TieEnding, TieTerms
from tests.support.folder import TODAY
from tests.support.live import goal, in_play
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH, MINUTE, publish
from tests.support.picks import LEEDS, OTHER_SERVER, RETURN, ROUND, SERVER, WEEK, fan, points
from tests.support.seasons import serve
from tests.support.talk import Talk

MOMENT = timedelta(milliseconds=1)
WRITINGS = {  # By an Arsenal fan, whose club is away at Forest.
    "Chelsea 2–1 Leeds": [
        "Chelsea 2-1 Leeds",
        "leeds 1-2 chelsea",
        "Chelsea 2 Leeds 1",
        "CHELSEA  2 – 1  LEEDS",
        "Chelsea\t2\t1\tLeeds",
        "chelsea v leeds 2:1",
        "Leeds v Chelsea 2-1 to Chelsea",
        "Chelsea 2x1 Leeds",
        "Chelsea ２-１ Leeds",
        "2-1 chelsea",
        "Leeds to lose 2-1",
        "Leeds 1-2",
        "Sat 16:00 Chelsea 2-1 Leeds",
        "Leeds vs Chelsea 2-1 home win",
    ],
    "Chelsea 1–2 Leeds": ["2-1 to Leeds", "1-2 to leeds", "Leeds to beat Chelsea 2-1"],
    "Nottingham Forest 1–2 Arsenal": ["2-1", "we win 2-1", "2-1 vs forest", "Nott’m Forest 1-2"],
    "Nottingham Forest 3–0 Arsenal": [
        "we lose 3-0",
        "three nil to forest",
        "lose 3-0 to forest",
        "3-0 to them",
    ],
    "Manchester City 0–0 Manchester United": ["man utd 0-0 man city", "city nil nil united"],
}


def saved(reply):
    return ["{home} {score[0]}–{score[1]} {away}".format(**each) for each in reply.data["picks"]]


def finish(*scores):
    publish(*(replace(each, score=score) for each, score in zip(ROUND, scores, strict=True)))


def test_a_pick_is_said_back_home_side_first_however_it_is_written(game):
    game("club Arsenal")
    for meant, writings in WRITINGS.items():
        for words in writings:
            reply = game(f"pick {words}")
            assert reply.ok, (words, reply.text)
            assert saved(reply) == [meant], words
            assert f"**{meant}**" in reply.text


def test_the_answer_gives_the_forecasts_own_chance_and_offers_the_other_way_round(game):
    game("club Arsenal")
    reply = game("pick 2-1")
    chance = game("predict Nottingham Forest 1-2 Arsenal").data["score_chance"]
    assert reply.data["picks"][0]["chance"] == chance
    assert f"that score {chance:.0%}" in reply.text
    assert saved(game.press(reply.buttons[0])) == ["Nottingham Forest 2–1 Arsenal"]


def test_what_cannot_be_read_saves_nothing_and_says_why(game):
    faults = {
        "Zzyzx 2-1 Arsenal": "Zzyzx",
        "Chelsea 2-1 Arsenal": "no coming match between Chelsea and Arsenal",
        "Chelsea 40-1 Leeds": "up to 19 goals",
        "Chelsea 21 Leeds": "no score",
        "2-1, 1-1, 0-3": "which match",
        "hello there": "no club or score",
    }
    for words, reason in faults.items():
        reply = game(f"pick {words}")
        assert not reply.ok and reason in reply.text, (words, reply.text)
    assert game("picks").data["missing"] == len(ROUND)


def test_a_pasted_round_saves_all_that_it_can(game):
    game.clock.now = KICKOFF + MINUTE
    pasted = (
        "My picks\n\nSaturday\n1. Spurs 2-0 Everton\n2. Leeds 3 - 1 Chelsea\r\n"
        "- Man City 1-1 Man Utd\nForest v Arsenal"
    )
    reply = game(f"pick {pasted}")
    assert saved(reply) == ["Chelsea 1–3 Leeds", "Manchester City 1–1 Manchester United"]
    assert "Too late for Tottenham vs Everton" in reply.text
    assert "no score for Nottingham Forest vs Arsenal" in reply.text
    for joint in (", ", " "):
        reply = game(f"picks Chelsea 1-0 Leeds{joint}Arsenal 2-0 Forest")
        assert saved(reply) == ["Chelsea 1–0 Leeds", "Nottingham Forest 0–2 Arsenal"]


def test_slash_options_put_the_first_club_first(game):
    for options, meant in (
        ({"home": "Leeds", "away": "Chelsea", "score": "3-1"}, "Chelsea 1–3 Leeds"),
        ({"away": "Leeds", "score": "3-1"}, "Chelsea 3–1 Leeds"),
        ({"home": "Chelsea", "away": "Leeds", "score": (0, 2)}, "Chelsea 0–2 Leeds"),
    ):
        assert saved(game.router.answer(Call("pick", options=options), TERMINAL)) == [meant]


def test_the_deadline_is_by_discords_clock_and_so_is_the_order(game):
    game("pick Spurs 0-3", fan(8))
    game.clock.now = KICKOFF + MINUTE
    assert game("pick Spurs 2-1", fan(7, received_at=KICKOFF - MOMENT)).ok
    assert game("pick Spurs 0-1", fan(7, received_at=KICKOFF - MINUTE)).ok  # It was held up.
    game.clock.now = KICKOFF - MINUTE
    late = game("pick Spurs 2-1 Everton", fan(8, received_at=KICKOFF))
    assert not late.ok and "Too late" in late.text
    finish((2, 1), None, None, None)
    assert points(game("leaderboard", fan(7))).items() >= {"fan7": 3, "fan8": 0}.items()


def test_a_match_known_to_have_started_is_locked_whatever_its_listed_time(game):
    game.clock.now = KICKOFF - 10 * MINUTE
    assert game("pick Spurs 1-0").ok
    game.app.live.keep(in_play(MATCH, game.clock.now, 3))
    publish(MATCH, replace(LEEDS, reported=MatchStatus.IN_PLAY), RETURN)
    for words in ("Spurs 2-0", "Everton 1-1 Spurs", "Leeds 1-1"):
        assert "Too late" in game(f"pick {words}").text
    game.app.live.keep(in_play(MATCH, game.clock.now, 90, goal(0, 9), period=Period.FULL_TIME))
    assert points(game("leaderboard"))["You"] == 3


def test_news_of_the_start_does_not_lock_out_a_pick_that_was_in_the_queue(game):
    sent = {"received_at": KICKOFF - MOMENT, "arrived_at": KICKOFF}
    game.clock.now = KICKOFF + MOMENT
    assert game("pick Spurs 1-0", fan(7, **sent)).ok
    publish(replace(MATCH, reported=MatchStatus.IN_PLAY))
    game.clock.now = KICKOFF + MINUTE
    assert game("pick Spurs 1-0", fan(8, **sent)).ok
    assert not game("pick Spurs 1-0", fan(9, **sent | {"arrived_at": game.clock.now})).ok


def test_a_pick_made_after_the_real_kickoff_gives_way_to_the_one_before(game):
    game("pick Spurs 1-0")
    game.clock.now = KICKOFF - HOUR
    for _ in range(6):
        assert game("pick Spurs 4-2").ok
    publish(replace(MATCH, kickoff=KICKOFF - DAY, score=(4, 2)))
    assert points(game("leaderboard"))["You"] == 1


def test_a_pick_follows_a_postponed_match_and_a_corrected_result(game):
    game("pick Spurs 2-1")
    publish(replace(MATCH, kickoff=None), RETURN)
    game.clock.now = KICKOFF + WEEK
    assert saved(game("pick Everton 1-3 Spurs")) == ["Tottenham 3–1 Everton"]
    replayed = replace(MATCH, kickoff=KICKOFF + 2 * WEEK)
    game.clock.now = KICKOFF + 3 * WEEK
    for score, earned in (((3, 1), 3), ((2, 1), 1), ((0, 0), 0), (None, 0), ((3, 1), 3)):
        publish(replace(replayed, score=score), RETURN)
        assert points(game("leaderboard"))["You"] == earned


def test_a_late_joiner_is_measured_against_the_bot_on_their_own_picks(game):
    ours = [
        game(f"pick {f.home} 9-0 {f.away}", fan(7)).data["picks"][0]["bot_score"] for f in ROUND
    ]
    game("pick Forest 5-5 Arsenal", fan(8))
    finish(*ours[:3], (5, 5))
    reply = game("leaderboard", fan(8))
    rows = {row["name"]: row for row in reply.data["rows"]}
    assert (rows["Touchline"]["points"], rows["Touchline"]["is_bot"]) == (9, True)
    assert (rows["fan8"]["points"], rows["fan8"]["against_bot"]) == (3, 3)
    assert "Best against me: **fan8**, 3 ahead" in game("leaderboard", fan(7)).text
    assert reply.text.count("3 ahead") == 1


def test_another_leagues_match_can_be_picked_and_has_its_own_table(game, monkeypatch):
    def list_clasico(score):
        clasico = Fixture(2026, "Real Madrid", "Barcelona", KICKOFF, competition="la-liga")
        league = LeagueSeason("la-liga", 2026, fixtures=(replace(clasico, score=score),))
        serve(game, monkeypatch, leagues={"la-liga": league})

    list_clasico(None)
    form = game.press(game("predict Barcelona").buttons[0])
    assert [box.label for box in form.form.boxes] == ["Real Madrid vs Barcelona"]
    assert saved(game("pick Barcelona 2-1 Real Madrid")) == ["Real Madrid 1–2 Barcelona"]
    game.clock.now = KICKOFF + MINUTE
    assert "Too late" in game("pick Barcelona 0-0 Real Madrid").text
    list_clasico((1, 2))
    assert points(game("leaderboard La Liga"))["You"] == 3
    assert "You" not in points(game("leaderboard"))


def test_a_result_that_came_with_the_next_seasons_fixtures_still_counts(synced):
    talk = Talk()
    talk.clock.now = TODAY
    last = talk.app.models.predictor().upcoming(TODAY)[-1]
    (played,) = (
        each
        for each in synced.league.games
        if (each.season, each.home.club.name, each.away.club.name) == (2026, *last.clubs)
    )
    assert talk(f"pick {last.home} {played.home.goals}-{played.away.goals} {last.away}").ok
    talk.clock.now = TODAY + 365 * DAY
    synced.move_to(talk.clock.now).update()
    assert points(talk("leaderboard last season"))["You"] == 3
    talk.app.close()


def test_a_tie_is_marked_after_90_minutes_and_is_void_if_we_cannot_tell(game):
    tie = replace(
        MATCH, competition="fa-cup", gameweek=None, tie=TieTerms(decider=Decider.EXTRA_TIME)
    )
    publish(tie)
    assert game("pick Spurs 1-1").ok
    for ending, settled in ((TieEnding(True, False, (1, 1)), (3, 1)), (TieEnding(True), (0, 0))):
        publish(replace(tie, score=(2, 1), ending=ending))
        (row,) = (each for each in game("leaderboard").data["rows"] if not each["is_bot"])
        assert (row["points"], row["picked"]) == settled
    assert "void" in game("picks").text


def test_past_seasons_are_kept(game):
    game("pick Spurs 2-1")
    finish((2, 1), None, None, None)
    game("picks")
    publish(replace(MATCH, season=2027, kickoff=KICKOFF + 52 * WEEK))
    game.clock.now = KICKOFF + 51 * WEEK
    game("pick Spurs 0-0")
    assert points(game("leaderboard 2026-27"))["You"] == 3
    assert points(game("leaderboard 2027/28"))["You"] == 0


def test_picks_are_hidden_in_a_channel_until_kickoff_and_then_the_split_shows(game):
    for member, score in ((7, "4-3"), (8, "4-3"), (9, "0-0"), (10, "0-1")):
        game(f"pick Spurs {score}", fan(member))
    game("pick Spurs 0-1", fan(11, server=OTHER_SERVER))
    public = game("picks", fan(7))
    assert "4–3" not in public.text and "%" not in public.text
    assert public.data["picks"][0]["score"] is None
    assert "4-3" not in repr(game("pick Spurs vs Everton", fan(7)).form)
    assert "**4–3**" in game("picks", fan(7, is_private=True)).text
    game.clock.now = KICKOFF
    split = "4 picks: Tottenham 50% · draw 25% · Everton 25%; most often 4–3"
    assert split in game("picks", fan(7)).text


def test_a_pick_counts_wherever_the_member_plays_and_nowhere_else(game):
    game("pick Spurs 2-1", fan(7, server=None))
    game("pick Leeds 1-0", fan(7, "Here"))
    game("pick Spurs 1-0", fan(8, server=OTHER_SERVER))
    finish((2, 1), None, None, None)
    elsewhere = game("leaderboard", fan(7, "There", OTHER_SERVER))
    assert set(points(elsewhere)) == {"fan8", "Touchline"}
    game.press(elsewhere.buttons[0], fan(7, "There", OTHER_SERVER))
    assert points(game("leaderboard", fan(8, server=OTHER_SERVER)))["There"] == 3
    assert set(points(game("leaderboard", fan(7, "Here")))) == {"Here", "Touchline"}
    assert set(points(game("leaderboard", fan(7, server=None)))) == {"You", "Touchline"}


def test_managers_remove_members_and_switch_the_game_off(game):
    manager = fan(2, rank=Rank.MANAGER)
    game("pick Spurs 2-1", fan(7, "Zoë"))
    for words in ("off", "remove zoe"):
        assert "Manage Server" in game(f"picks {words}", fan(7)).text
    undo = game("picks remove zoe", manager).buttons[0]
    game("picks leave", fan(7))
    assert "taken you off" in game("pick Leeds 1-0", fan(7, "Zoë")).text
    assert "Zoë" not in points(game("leaderboard", manager))
    assert not game.press(undo, fan(7)).ok and game.press(undo, manager).ok

    game("picks off", manager)
    for words in ("pick Spurs 1-0", "picks", "namexi", "leaderboard", "subscribe picks"):
        assert "off" in game(words, manager).text and not game(words, manager).ok
    assert game("pick Spurs 1-0", fan(7, server=OTHER_SERVER)).ok
    game("picks on", manager)
    assert "Zoë" in points(game("leaderboard", manager))


def test_erasure_reaches_the_disk_and_pruning_spares_picks(game):
    def on_disk(text):
        files = game.app.store.path.parent.glob("users.db*")
        return any(text.encode() in file.read_bytes() for file in files)

    game("pick Spurs 2-1", fan(7, "Quillfeather"))
    game("pick Spurs 2-1", fan(8, "Onlyhere"))
    game("pick Spurs 2-1", fan(9, "Bothhere"))
    game("picks", fan(9, "Boththere", OTHER_SERVER))
    game.app.ledger.prune(game.clock.now + 99 * WEEK)
    assert on_disk("Quillfeather")
    assert "your 1 pick and your name" in game("forget", fan(7)).text
    assert not on_disk("Quillfeather")
    game.app.preferences.forget_server(SERVER)
    assert [on_disk(name) for name in ("Onlyhere", "Bothhere", "Boththere")] == [False, False, True]
    assert [game.app.league.cards.count(member) for member in (7, 8, 9)] == [0, 0, 1]
