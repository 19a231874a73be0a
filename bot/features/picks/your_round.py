"""`!picks`: your round and what is missing from it; reminders; and the managers' controls."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.core.command import Command, Option, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import counted, plain, timestamp
from bot.core.reply import Call, Choice, Menu, Reply, choice
from bot.core.request import TERMINAL_ID, Origin, Rank, Request
from bot.core.scorelines import score_text, versus
from bot.features.buttons import pick_buttons
from bot.features.matchday.ledger import PostKind
from bot.features.matchday.subscriptions import REMINDERS, Subscription, Subscriptions
from bot.features.picks import wording
from bot.features.picks.calendar import JUST_PLAYED, Calendar, Round, kickoff_of
from bot.features.picks.cards import Entrant, Game, League
from bot.features.picks.eleven import NAME_THE_XI
from bot.features.picks.league import REMOVED, PredictionLeague, is_in_private, require_on
from bot.features.picks.pick import MY_PICKS, NO_FIXTURES, more_button, pick
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.names import fold
from inference.football.pick_points import EXACT_POINTS, RESULT_POINTS, pick_points
from inference.football.records import Fixture

REMINDER_LEAD = timedelta(hours=3)
MOST_MATCHES = 20
ACTIONS = ("remind me", "stop reminders", "leave", "on", "off", "remove", "restore")
ROUND = re.compile(r"(?:(?:round|gw|(?:game|match)? ?week) ?)?(\d\d?|next|last)(?: \w+)?")
STOP = re.compile(r"(?:stop|no|don’?'?t) remind.*|remind\w*(?: me)? (?:off|stop)")
SCORE = re.compile(r"\d\s*[-–:]\s*\d")
MENTION = re.compile(r"<@!?(\d{1,20})>")
MARKS = {EXACT_POINTS: "🎯", RESULT_POINTS: "✅", 0: "❌"}
STOP_REMINDERS = replace(choice("Stop reminders", "picks", action="stop reminders"), private=True)
REMIND_ME = replace(choice("Remind me by DM", "picks", action="remind me"), private=True)


class PicksCommand:
    def __init__(self, league: PredictionLeague, subscriptions: Subscriptions) -> None:
        self._league = league
        self._cards = league.cards
        self._subscriptions = subscriptions

    def command(self) -> Command:
        return Command(
            "picks",
            self._answer,
            Section.PICKS,
            "Your picks for the round, and what is missing.",
            usage="[round] | remind me | leave | on | off | remove <member> | restore <member>",
            examples=["picks", "picks last", "picks remind me"],
            details=(
                "Asked in a channel, it keeps your scores hidden until kick-off; after that it "
                "shows how the server picked. `remind me` brings one DM a round, three hours "
                "before a match that you have not picked, until you say `stop reminders`. `leave` "
                "takes you off this server’s table until you next play here.\n"
                "With Manage Server, `off` and `on` switch the game, and `remove` and `restore` "
                "take a member off the table or put them back. No pick is lost by either."
            ),
            aliases=["mypicks"],
            options=[
                Option("round", "A round’s number, “next” or “last”"),
                Option("action", "Instead of showing your round", choices=ACTIONS),
                Option("member", "Whom to remove or restore", complete=self._complete_member),
            ],
            private=True,
        )

    def _answer(self, request: Request) -> Reply:
        options = request.options
        typed = " ".join(str(options[name]) for name in ("action", "member") if name in options)
        typed = typed or request.text_of("round")
        words, (verb, _, rest) = typed.lower().strip(".!"), typed.partition(" ")
        if words in ("on", "off"):
            return _switch(request, is_on=words == "on")
        if verb.lower() in ("remove", "restore"):
            return self._set_removed(request, rest.strip(), is_removed=verb.lower() == "remove")
        if STOP.fullmatch(words):
            self._subscriptions.remove(self._reminders(request.origin))
            return Reply("No more reminders.", data={"reminders": False})
        if words == "leave":
            return self._leave(request)
        require_on(request)
        if words.startswith("remind"):
            return self._remind(request)
        if SCORE.search(words):
            return pick(self._league, replace(request, text=typed, options={}))
        return self._show(request, words)

    def _show(self, request: Request, words: str) -> Reply:
        predictor, origin, now = request.predictor, request.origin, request.now
        calendar = self._league.calendar(predictor)
        round_ = _round_asked(words, calendar, request)
        to_pick = calendar.to_pick(now, round_)
        listed = {each.id: each for each in (*(round_.matches if round_ else ()), *to_pick)}
        season = round_.season if round_ else predictor.season
        picked = self._league.picked_matches(predictor, season)
        own = self._cards.own(origin.member, Game.SCORE, picked)
        if not words:  # Cup ties and the like, which are in no round.
            others = (each for each in picked if each.id in own and not calendar.is_on_time(each))
            listed |= {each.id: each for each in others if now - kickoff_of(each) < JUST_PLAYED}
        fixtures = sorted(listed.values(), key=kickoff_of)[:MOST_MATCHES]
        if not fixtures:
            raise RefusalError(NO_FIXTURES)
        is_removed = bool(own) and self._cards.enter(origin).is_removed
        missing = [each for each in to_pick if each.id not in own]
        hidden = [each for each in fixtures if each.id in own and each.is_to_come(now)]
        hidden *= not is_in_private(request)
        shown = {match: score for match, score in own.items() if listed.get(match) not in hidden}
        splits = self._splits(request, [each for each in fixtures if not each.is_to_come(now)])
        scored = round_.matches if round_ else fixtures  # As the round's table has it.
        lines = [self._summary(request, scored, len(missing), bool(to_pick))]
        for fixture in fixtures:
            lines.append(_line(fixture, shown.get(fixture.id), fixture in hidden, request))
            lines += [f"-# {splits[fixture]}"] if fixture in splits else []
        if is_removed:
            lines.append(REMOVED)
        changes = [
            replace(button, label=versus(each))
            for each in fixtures
            for button in pick_buttons(each, now)
        ]
        return Reply(
            "\n".join([*lines, *self._reminder_trouble(origin)]),
            title=f"Your picks: round {round_.number}" if round_ else "Your picks",
            buttons=[
                *more_button(missing, round_),
                *[replace(MY_PICKS, label="Show my scores", call=_call(round_))] * bool(hidden),
                *self._further(request, calendar, round_),
            ],
            menus=[Menu("Pick or change one match", changes)] if changes else [],
            data={
                "round": round_ and round_.number,
                "missing": len(missing),
                "picks": [_record(each, shown.get(each.id)) for each in fixtures],
            },
        )

    def _summary(
        self, request: Request, fixtures: Sequence[Fixture], missing: int, is_any_open: bool
    ) -> str:
        member = request.origin.member
        row = self._league.table(League(None, member), Game.SCORE, fixtures).row_of(member)
        sentences = []
        if row and row.picked:
            points = counted(row.points, "point")
            sentences.append(f"**{points}**, {wording.lead_in_words(row.lead)}.")
        if missing:
            sentences.append(f"**{missing} to pick.**" + ("" if row else f" {wording.RULES}."))
        elif is_any_open:
            sentences.append("All your picks are in.")
        return " ".join(sentences or ["It has all kicked off."])

    def _splits(self, request: Request, started: Sequence[Fixture]) -> dict[Fixture, str]:
        if not request.origin.is_in_server:
            return {}
        picks = self._cards.picks(League.of(request.origin), Game.SCORE, started)
        by_match = {each: picks.answer[picks.match == place] for place, each in enumerate(started)}
        return {each: wording.split(each, made) for each, made in by_match.items() if len(made)}

    def _further(self, request: Request, calendar: Calendar, round_: Round | None) -> list[Choice]:
        others = calendar.latest_round(request.now), calendar.open_round(request.now)
        calls = {each.number: _call(each) for each in others if each and each is not round_}
        buttons = [Choice(f"Round {number}", call, private=True) for number, call in calls.items()]
        buttons += [choice("Leaderboard", "leaderboard"), NAME_THE_XI]
        return buttons + [REMIND_ME] * (not self._reminders(request.origin))

    def _reminders(self, origin: Origin) -> list[Subscription]:
        following = self._subscriptions.of_member(origin.member)
        return [each for each in following if each.club == REMINDERS]

    def _reminder_trouble(self, origin: Origin) -> list[str]:
        pauses = filter(None, (each.pause for each in self._reminders(origin)))
        return [f"⚠️ Your reminder did not arrive. {plain(each.reason)}" for each in pauses]

    def _remind(self, request: Request) -> Reply:
        """The member's own id stands for their DMs, whose channel we may never have seen."""
        origin, member = request.origin, request.origin.member
        self._cards.enter(origin)
        inbox = origin if member == TERMINAL_ID else Origin(member, member, None, Rank.MANAGER)
        wanted = Subscription(member, REMINDERS, request.now, (PostKind.REMINDER,), REMINDER_LEAD)
        self._subscriptions.save(inbox, [wanted])
        where = "in `touchline chat`" if member == TERMINAL_ID else "by DM"
        return Reply(
            f"If you have picks missing, I will tell you {where}: once a round, three hours before "
            "the first of them kicks off.",
            buttons=[STOP_REMINDERS],
            data={"reminders": True},
        )

    def _leave(self, request: Request) -> Reply:
        _server(request)
        self._cards.leave(request.origin)
        return Reply(
            "You are off this server’s table until you next play here. Your picks are kept; "
            f"`{request.prefix}forget` erases them."
        )

    def _set_removed(self, request: Request, typed: str, *, is_removed: bool) -> Reply:
        server = _server(request)
        request.require(Rank.MANAGER)
        if not typed:
            raise UsageError("Which member? Mention them, or give their name as the table has it.")
        found = _called(typed, self._cards.entrants(server))
        if not found:
            raise RefusalError(f"Nobody called “{typed}” plays here.")
        if len(found) > 1:
            raise RefusalError(f"Several members play as “{typed}”. Mention the one you mean.")
        member, name = found[0].member, wording.member_name(found[0].name)
        self._cards.set_removed(server, member, is_removed)
        undo = choice("Undo", "picks", action="restore" if is_removed else "remove", member=member)
        return Reply(
            f"**{name}** is {'off' if is_removed else 'back on'} this server’s table.",
            buttons=[undo],
            data={"member": member, "removed": is_removed},
        )

    def _complete_member(self, request: Request, options: object) -> list[str]:
        origin = request.origin
        if origin.server is None or origin.rank < Rank.MANAGER:
            return []
        names = (each.name for each in self._cards.entrants(origin.server))
        return [name for name in names if request.text.casefold() in name.casefold()]


def _server(request: Request) -> int:
    if request.origin.server is None:
        raise RefusalError("That is about a server’s table, so ask me there.")
    return request.origin.server


def _switch(request: Request, *, is_on: bool) -> Reply:
    server = _server(request)
    request.require(Rank.MANAGER)
    request.preferences.set_picks(server, is_on)
    text = "The prediction league is on."
    if not is_on:
        text = f"The prediction league is off. Its table is kept, for `{request.prefix}picks on`."
    return Reply(text, data={"on": is_on})


def _called(typed: str, entrants: Sequence[Entrant]) -> list[Entrant]:
    """By mention or id, else by just this name, else by its letters."""
    number, name = MENTION.sub(r"\1", typed), typed.removeprefix("@")
    letters = fold(name)
    return (
        [each for each in entrants if str(each.member) == number]
        or [each for each in entrants if each.name in (typed, name)]
        or [each for each in entrants if letters and fold(each.name) == letters]
    )


def _round_asked(words: str, calendar: Calendar, request: Request) -> Round | None:
    now, current = request.now, calendar.current_round(request.now)
    if words in ("", "me", "round", "this round", "this week", "join"):
        return current
    found = ROUND.fullmatch(words)
    if not found:
        raise UsageError(f"I do not know what “{words}” asks for.")
    if found[1].isdecimal():
        asked = calendar.round_numbered(int(found[1]))
    elif found[1] == "next":
        asked = next((each for each in calendar.rounds if now < each.first_kickoff), None)
    else:
        begun = (each for each in reversed(calendar.rounds) if each.last_kickoff <= now)
        asked = next((each for each in begun if each is not current or each.is_finished), None)
    if asked is None:
        raise RefusalError("There is no such round on my fixture list.")
    return asked


def _call(round_: Round | None) -> Call:
    return Call("picks", options={"round": round_.number} if round_ else {})


def _line(fixture: Fixture, score: Sequence[int] | None, is_hidden: bool, request: Request) -> str:
    match = versus(fixture)
    if score:
        match = f"{fixture.home} **{score_text(score)}** {fixture.away}"
    if fixture.competition != PREMIER_LEAGUE.key:
        match += f" ({COMPETITIONS[fixture.competition].name})"
    if fixture.score:
        final = fixture.score_after_90
        if final is None:
            return f"➖ {match} · void, as I cannot tell the score after 90 minutes"
        mark = MARKS[int(pick_points(score, final))] if score else "➖"
        has_run_on = fixture.ending and fixture.ending.had_extra_time
        ending = "{} after 90 minutes" if has_run_on else "finished {}"
        return f"{mark} {match} · {ending.format(score_text(final))}"
    if not fixture.is_to_come(request.now):
        live = request.live.of(fixture)
        state = f"🔴 {score_text(live.score)}, {live.clock}" if live else "kicked off"
        return f"{'🔒' if score else '➖'} {match} · {state}"
    when = timestamp(fixture.kickoff, "R") if fixture.kickoff else "awaiting a new date"
    return f"{'☑️' if score or is_hidden else '⬜'} {match} · {when}"


def _record(fixture: Fixture, score: Sequence[int] | None) -> dict[str, object]:
    final = fixture.score_after_90
    return {
        "home": fixture.home,
        "away": fixture.away,
        "kickoff": fixture.kickoff,
        "status": fixture.status,
        "score": score,
        "final": final,
        "points": int(pick_points(score, final)) if score and final else None,
    }
