"""Name the XI: its menu, its lock and its table."""

from dataclasses import replace

from bot.core.reply import Call
from bot.core.request import TERMINAL
from inference.football.records import TeamSheet
from tests.support.matchday import HOUR, KICKOFF, MATCH, MINUTE, announced, publish
from tests.support.picks import RETURN, fan, points


def name(game, checklist, codes, origin=TERMINAL):
    options = {**checklist.call.options, checklist.option: tuple(codes)}
    return game.router.answer(Call(checklist.call.command, options=options), origin)


def test_starters_named_are_counted_against_ours(game):
    menu = game("namexi Everton").checklist
    last = [item.number for item in menu.items if item.is_ticked]
    others = [item.number for item in menu.items if not item.is_ticked]
    assert (len(last), menu.count) == (11, 11)
    real = [*last[:8], *others[:3]]
    assert name(game, menu, last, fan(7)).ok and name(game, menu, real, fan(8)).ok
    assert not name(game, menu, last[:10], fan(9)).ok
    ours = {each.player.code for each in forecast_xi(game)}
    publish(replace(announced(MATCH), away_sheet=TeamSheet(tuple(real), None)))
    table = {"fan7": 8, "fan8": 11, "Touchline": len(ours.intersection(real))}
    assert points(game("leaderboard xi", fan(7))) == table
    assert "You named **8**" in game("namexi Everton", fan(7)).text
    assert points(game("leaderboard", fan(7))) == {"Touchline": 0}


def test_the_menu_starts_from_the_sheet_of_the_match_just_played(game):
    played = announced(MATCH)
    publish(replace(played, score=(1, 0)), RETURN)
    game.clock.now = KICKOFF + 4 * HOUR
    ticked = {item.number for item in game("namexi").checklist.items if item.is_ticked}
    assert ticked == set(played.home_sheet.starters)


def forecast_xi(game):
    predictor = game.app.models.predictor()
    return predictor.predict("Everton", "Tottenham", now=game.clock.now).club.lineup.picks


def test_the_menu_starts_from_the_last_xi_and_changes_can_be_typed(game):
    squads = game.app.models.predictor().state.squads
    menu = game("namexi Arsenal").checklist
    started = {each.player.code for each in squads.of("Arsenal") if each.traces[0, 0]}
    assert len(started) > 7
    assert started <= {item.number for item in menu.items if item.is_ticked}
    going, coming = (
        squads.career(next(i.number for i in menu.items[::-1] if i.is_ticked == is_ticked)).player
        for is_ticked in (True, False)
    )
    reply = game(f"namexi arsenal {coming.full_name} for {going.full_name}")
    codes = {each["code"] for each in reply.data["xi"]}
    assert len(codes) == 11 and coming.code in codes and going.code not in codes
    assert {i.number for i in game("namexi Arsenal").checklist.items if i.is_ticked} == codes
    assert "already" in game(f"namexi arsenal {coming.full_name} for {going.full_name}").text


def test_it_locks_75_minutes_before_kickoff_or_when_the_xis_are_announced(game):
    game.clock.now = KICKOFF - 76 * MINUTE
    assert all(
        game(f"{words} Spurs same").data["xi"] for words in ("namexi", "pick xi", "picks xi")
    )
    game.clock.now = KICKOFF - 75 * MINUTE
    assert "locked" in game("namexi Spurs same").text
    game.clock.now = KICKOFF - 3 * HOUR
    publish(announced(MATCH), RETURN)
    assert "locked" in game("namexi Spurs same", fan(7)).text
    assert game("pick Spurs 1-0").ok
