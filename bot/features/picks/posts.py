"""The game's posts: before a round, with its winner, to remind a member, and in a match's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from bot.core.markup import counted, timestamp
from bot.core.reply import Field, Reply, choice
from bot.core.request import TERMINAL_ID
from bot.core.scorelines import score_text, versus
from bot.core.serving import ServingModel
from bot.features.buttons import PICK, ROUND_BUTTON
from bot.features.matchday.ledger import KEPT, Claim, Delivery, Ledger, PostKind
from bot.features.matchday.outbox import PendingMatch
from bot.features.matchday.posts import corrected
from bot.features.matchday.rules import DuePost
from bot.features.matchday.subscriptions import PICKS, REMINDERS, Subscription, Subscriptions
from bot.features.matchday.terms import LONGEST_LEAD
from bot.features.matchday.writer import WrittenPost
from bot.features.picks import wording
from bot.features.picks.calendar import Round, kickoff_of, table_of
from bot.features.picks.cards import Game, League
from bot.features.picks.eleven import NAME_THE_XI
from bot.features.picks.leaderboard import table_reply
from bot.features.picks.league import PredictionLeague
from bot.features.picks.standings import PicksTable
from bot.features.picks.your_round import REMIND_ME, STOP_REMINDERS
from bot.settings import Clock
from bot.store.preferences import Preferences
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.pick_points import EXACT_POINTS, RESULT_POINTS, pick_points
from inference.football.records import MATCH_LENGTH, Fixture

WINNER_LASTS = timedelta(days=4)  # After the round's last kick-off; then it is no longer news.
NO_CLAIM = Claim("", "")
LEADERBOARD = choice("Leaderboard", "leaderboard")


class LeaguePosts:
    def __init__(
        self,
        league: PredictionLeague,
        subscriptions: Subscriptions,
        ledger: Ledger,
        preferences: Preferences,
        models: ServingModel,
        clock: Clock,
    ) -> None:
        self._league = league
        self._cards = league.cards
        self._subscriptions = subscriptions
        self._ledger = ledger
        self._preferences = preferences
        self._models = models
        self._clock = clock

    def pending(self, following: Sequence[Subscription]) -> Iterator[PendingMatch]:
        ours = [each for each in following if each.club in (PICKS, REMINDERS)]
        if not ours:
            return
        now = self._clock()
        for round_ in self._league.calendar(self._models.predictor()).rounds:
            if not round_.first_kickoff - LONGEST_LEAD <= now < round_.last_kickoff + KEPT:
                continue
            ledgers, to_pick = self._ledger.of_match(round_.id), self._to_pick(round_, now)
            for each in ours:
                ledger = ledgers.get(each.channel, ())
                is_due = self._due(each, round_, to_pick, ledger, now) is not None
                if is_due or any(delivery.is_in_doubt for delivery in ledger):
                    is_member = each.club == REMINDERS
                    yield PendingMatch(each.channel, round_.id, ledger, is_due, is_member)

    def write(
        self, channel: int, round_id: str, ledger: Sequence[Delivery]
    ) -> tuple[DuePost, WrittenPost] | None:
        rounds, now = self._league.calendar(self._models.predictor()).rounds, self._clock()
        round_ = next((each for each in rounds if each.id == round_id), None)
        if round_ is None:
            return None
        to_pick = self._to_pick(round_, now)
        for subscription in self._subscriptions.in_channel(channel):
            if due := self._due(subscription, round_, to_pick, ledger, now):
                if due.kind is PostKind.ROUND_WINNER:
                    reply = self._winner(round_, channel)
                    if due.replaces:
                        reply = corrected(reply, "A result in this round has changed.")
                    return due, WrittenPost(reply, _results_claim(round_))
                if due.kind is PostKind.REMINDER:
                    reply = _reminder(round_, self._missing(channel, to_pick))
                else:
                    reply = self._opening(round_, to_pick, now)
                return due, WrittenPost(reply, NO_CLAIM)
        return None

    def localised(self, reply: Reply, fixture: Fixture, channel: int) -> Reply:
        league = self._cards.league_at(channel)
        if not self._is_on(league):
            buttons = [each for each in reply.buttons if each.call.command != PICK]
            return replace(reply, buttons=buttons)
        if fixture.is_to_come(self._clock()):
            return reply
        picks = self._cards.picks(league, Game.SCORE, [fixture])
        if not len(picks.who):
            return reply
        lines = [wording.split(fixture, picks.answer)] * (len(picks.who) > 1 or not fixture.score)
        if final := fixture.score_after_90:
            points = pick_points(picks.answer, final)
            names = [picks.names[each] for each in picks.who[np.argsort(-points, kind="stable")]]
            lines.insert(0, _who_called_it(names, points.tolist()))
            if ours := self._league.opponent.score(fixture):
                earned = counted(int(pick_points(ours, final)), "point")
                lines[0] += f" I went {score_text(ours)}, for {earned}."
        elif fixture.score:
            lines.insert(0, "Void, as I cannot tell the score after 90 minutes.")
        return replace(
            reply,
            fields=[*reply.fields, Field("Beat the bot", "\n".join(lines))],
            buttons=[*reply.buttons, *[LEADERBOARD] * bool(final)],
        )

    def _is_on(self, league: League) -> bool:
        return self._preferences.of_server(league.server).has_picks

    def _to_pick(self, round_: Round, now: datetime) -> list[Fixture]:
        return self._league.calendar(self._models.predictor()).to_pick(now, round_)

    def _missing(self, member: int, fixtures: Sequence[Fixture]) -> list[Fixture]:
        own = self._cards.own(member, Game.SCORE, fixtures)
        return [each for each in fixtures if each.id not in own]

    def _due(
        self,
        subscription: Subscription,
        round_: Round,
        to_pick: Sequence[Fixture],
        ledger: Sequence[Delivery],
        now: datetime,
    ) -> DuePost | None:
        """Each is filed under the round's last kick-off, so the ledger keeps it long enough."""
        sent = {each.kind: each for each in ledger if each.is_sent}
        channel, last = subscription.channel, round_.last_kickoff
        if subscription.club == REMINDERS and PostKind.REMINDER not in sent:
            near = [each for each in to_pick if kickoff_of(each) - now <= subscription.lead]
            timely = [each for each in near if each in round_.on_time]
            missing = timely and self._missing(channel, timely)
            if missing and self._cards.plays(channel):
                return DuePost(PostKind.REMINDER, last, kickoff_of(missing[0]))
        if subscription.club != PICKS:
            return None
        due, first = None, round_.first_kickoff
        if told := sent.get(PostKind.ROUND_WINNER):
            if told.is_changing or told.claim != _results_claim(round_):
                due = DuePost(PostKind.ROUND_WINNER, last, None, replaces=told)
        elif round_.is_finished:
            is_news = subscription.since < last + MATCH_LENGTH and now < last + WINNER_LASTS
            if is_news and self._has_picks(channel, round_):
                due = DuePost(PostKind.ROUND_WINNER, last, last + WINNER_LASTS)
        elif PostKind.ROUND_OPEN not in sent and first - subscription.lead <= now < first:
            roles = [subscription.role] if subscription.role else []
            due = DuePost(PostKind.ROUND_OPEN, last, first, roles)
        return due if due and self._is_on(self._cards.league_at(channel)) else None

    def _has_picks(self, channel: int, round_: Round) -> bool:
        settled = [each for each in round_.matches if each.score]
        return bool(len(self._cards.picks(self._cards.league_at(channel), Game.SCORE, settled).who))

    def _opening(self, round_: Round, fixtures: Sequence[Fixture], now: datetime) -> Reply:
        predictor, opponent = self._models.predictor(), self._league.opponent
        lines = [
            f"The first kick-off is {timestamp(round_.first_kickoff, 'R')}. {wording.RULES}. "
            "Here is what I am going for, unless the team news changes my mind:"
        ]
        for fixture in fixtures:
            opponent.play(predictor, fixture, now)
            ours = opponent.score(fixture)
            middle = f"**{score_text(ours)}**" if ours else "vs"
            lines.append(f"{fixture.home} {middle} {fixture.away}")
        return Reply(
            "\n".join(lines),
            title=f"Beat the bot: round {round_.number} is open",
            buttons=[ROUND_BUTTON, NAME_THE_XI, REMIND_ME],
            data={"post": PostKind.ROUND_OPEN, "round": round_.number},
        )

    def _winner(self, round_: Round, channel: int) -> Reply:
        league, predictor = self._cards.league_at(channel), self._models.predictor()
        table = self._league.table(league, Game.SCORE, round_.matches)
        reply = table_reply(
            table,
            f"round {round_.number}",
            headline=_round_verdict(table),
            spells_out=channel == TERMINAL_ID,
        )
        lines = [reply.text if table.settled else "No pick in this round counts now."]
        picked = self._league.picked_matches(predictor, round_.season)
        fixtures = [each for each in picked if table_of(each) == PREMIER_LEAGUE.key]
        season = self._league.table(league, Game.SCORE, fixtures)
        if season.settled > table.settled and season.size > 1:
            leaders, count = season.leaders(wording.MOST_NAMED)
            names = wording.some_names([each.name for each in leaders], count)
            lines.append(f"Top for the season: {names}, on {leaders[0].points}.")
        if waiting := [each for each in round_.matches if each.score is None]:
            matches = ", ".join(map(versus, waiting))
            lines.append(f"-# Still to be played, and picks stand: {matches}.")
        return replace(
            reply,
            title=f"Beat the bot: the winner of round {round_.number}",
            text="\n".join(lines),
            buttons=[ROUND_BUTTON, LEADERBOARD],
            data={**reply.data, "post": PostKind.ROUND_WINNER, "round": round_.number},
        )


def _results_claim(round_: Round) -> Claim:
    results = sorted((each.id, *each.score) for each in round_.matches if each.score)
    return replace(NO_CLAIM, results=tuple(results))


def _round_verdict(table: PicksTable) -> str:
    (leaders, count), bot = table.leaders(wording.MOST_NAMED), table.row_of(None)
    if not (leaders and bot):
        return ""
    best, names = leaders[0], wording.some_names([each.name for each in leaders], count)
    points = counted(best.points, "point")
    if bot.place < best.place:
        return f"🤖 **This one is mine**, with {bot.points}. Closest: {names}, with {points}."
    if not best.points:
        return "Nobody scored a point in this one, and nor did I."
    mine = "So did I" if bot.points == best.points else f"I got {bot.points}"
    return f"🏆 {names} {'each got' if count > 1 else 'got'} {points}. {mine}."


def _who_called_it(names: Sequence[str], points: Sequence[int]) -> str:
    """The best first."""
    exact, right = points.count(EXACT_POINTS), points.count(RESULT_POINTS)
    if exact:
        others = f" {counted(right, 'other')} had the result." if right else ""
        return f"🎯 {wording.some_names(names[:exact], exact)} called it.{others}"
    if right:
        return f"Nobody had the score. {wording.some_names(names[:right], right)} had the result."
    return "Nobody here had the result."


def _reminder(round_: Round, missing: Sequence[Fixture]) -> Reply:
    lines = [f"{versus(each)} · {timestamp(kickoff_of(each), 'R')}" for each in missing]
    return Reply(
        "\n".join(lines),
        title=f"Round {round_.number}: you have picks missing",
        buttons=[ROUND_BUTTON, STOP_REMINDERS],
        data={"post": PostKind.REMINDER, "round": round_.number, "missing": len(missing)},
    )
