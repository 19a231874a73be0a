"""`!status`: which model is serving, how fresh its data is, and what has gone wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from bot.core.command import Command, Section
from bot.core.markup import clip, counted, duration, plain, timestamp
from bot.core.reply import Field, Reply
from bot.core.request import Rank, Request
from bot.core.serving import staleness_warning
from bot.features.admin.retraining import RetrainEvent, Retraining, model_name
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.rules import PostSchedule
from bot.features.matchday.subscriptions import Subscriptions
from bot.jobs.failures import FailureLog, FailureRun
from bot.settings import Settings
from inference.bundles.registry import ModelRegistry
from inference.football.seasons import season_name, season_of
from inference.predictor import Predictor

if TYPE_CHECKING:
    from training.release.sync_record import SyncRecord
    from training.sources.tables import SourceStatus

POSTS_SHOWN = 3
RECENT = timedelta(days=7)
JUST_NOW = timedelta(minutes=2)
FEED_LAPSE = timedelta(days=2)
MESSAGE_LENGTH = 220
NEVER_SYNCED = "Never synced. `touchline run` and `touchline sync` both do it."
UNREADABLE = "⚠️ **My store of football data cannot be read**; see `touchline doctor`."
ENDINGS = {
    RetrainEvent.PROMOTED: "put a new model into service",
    RetrainEvent.REFUSED: "refused its candidate",
    RetrainEvent.UNFINISHED: "did not finish",
}


@dataclass(frozen=True, slots=True)
class SourcesSummary:
    statuses: Sequence["SourceStatus"]
    listing: str
    warnings: Sequence[str]


class StatusCommand:
    def __init__(
        self,
        retraining: Retraining,
        failures: FailureLog,
        freshness: FixtureFreshness,
        subscriptions: Subscriptions,
        schedule: PostSchedule,
        settings: Settings,
    ) -> None:
        self._retraining = retraining
        self._failures = failures
        self._freshness = freshness
        self._subscriptions = subscriptions
        self._schedule = schedule
        self._home = settings.home
        self._has_feed = settings.premier_league_feed

    def command(self) -> Command:
        return Command(
            "status",
            self._status,
            Section.UPKEEP,
            "The serving model, each source’s age, the next posts and recent failures.",
            examples=["status"],
            details="Only the bot’s owner sees the text of a failure.",
            private=True,
        )

    def _status(self, request: Request) -> Reply:
        predictor, record, now = request.predictor, self._freshness.last_sync(), request.now
        runs = [run for run in self._failures.latest() if now - run.last_at < RECENT]
        silence = self._freshness.silence_warning()
        warnings = [staleness_warning(predictor, now), silence]
        warnings += [f"⚠️ {warning}" for warning in (record.warnings if record else ())]
        sources = self._sources(now)
        warnings += sources.warnings
        failing = [run.area for run in runs if not run.is_over]
        failing += [each.name for each in sources.statuses if each.failures]
        verdict = "Something is failing; see below." if failing else "All is well."
        return Reply(
            "\n".join(filter(None, warnings)) or verdict,
            title="Status",
            fields=[
                self._model_field(predictor, now),
                _data_field(predictor, record, now),
                Field("Sources", sources.listing),
                self._posts_field(request, is_silenced=bool(silence)),
                _failures_field(request, runs),
            ],
            data={
                "model": predictor.bundle and predictor.bundle.name,
                "as_of": predictor.as_of,
                "fixtures_confirmed_at": record and record.fixtures_confirmed_at,
                "sources": {each.name: each.last_success for each in sources.statuses},
                "failing": failing,
            },
        )

    def _sources(self, now: datetime) -> SourcesSummary:
        # These load the HTTP client, which would slow every start.
        from training.sources.premier_league import NAME as FEED
        from training.warehouse.store import WAREHOUSE, WarehouseError
        from training.warehouse.sync import HISTORY, LIVE, source_statuses

        warnings = []
        try:
            statuses = source_statuses(self._home / WAREHOUSE)
        except WarehouseError:
            statuses = []
            warnings.append(UNREADABLE)
        by_name = {each.name: each for each in statuses}
        warnings.append(self._formations_warning(by_name.get(FEED), now))
        standings = {each.name: _standing(each, now) for each in statuses}
        if statuses and not self._has_feed:
            standings[FEED] = "switched off"
        names = [source.NAME for source in (*LIVE, *HISTORY) if source.NAME in standings]
        listing = "\n".join(f"{name}: {standings[name]}" for name in names)
        return SourcesSummary(statuses, listing or NEVER_SYNCED, warnings)

    def _formations_warning(self, feed: "SourceStatus | None", now: datetime) -> str:
        """Only the Premier League feed gives this season's formations."""
        if not self._has_feed:
            cause = "is switched off"
        elif not (feed and feed.last_success and now - feed.last_success < FEED_LAPSE):
            cause = "has not been read lately"
        else:
            return ""
        return (
            "⚠️ **Formations are going stale**, and there is no team news: "
            f"the line-up feed {cause}."
        )

    def _model_field(self, predictor: Predictor, now: datetime) -> Field:
        lines = []
        if bundle := predictor.bundle:
            fit = bundle.provenance
            lines.append(
                f"{model_name(bundle)}, fitted on {fit.matches:,} matches up to "
                f"{timestamp(fit.trained_through, 'D')}."
            )
        return Field("Model", "\n".join([*lines, self._retraining_line(now)]))

    def _retraining_line(self, now: datetime) -> str:
        if self._retraining.is_running:
            return "A retrain is running now."
        if ModelRegistry(self._home).is_rolled_back:
            return "Weekly retraining is paused, because the owner rolled the model back."
        entry = self._retraining.last_entry()
        if entry is None:
            return "It is retrained weekly while the bot runs."
        due = "as soon as there are new matches and none is about to be played"
        if entry.next_weekly > now:
            due = timestamp(entry.next_weekly, "R")
        if entry.event not in ENDINGS:
            return f"The first weekly retrain is due {due}."
        last = f"The last retrain, {timestamp(entry.at, 'R')}, {ENDINGS[entry.event]}."
        return f"{last} The next is due {due}."

    def _posts_field(self, request: Request, *, is_silenced: bool) -> Field:
        origin = request.origin
        visible = self._subscriptions.visible_from(origin)
        lines = [
            f"{timestamp(post.when, 'f')}: {post.kind.value}, "
            f"{post.fixture.home} vs {post.fixture.away}"
            + (f" in <#{post.channel}>" if post.channel != origin.channel else "")
            for post in self._schedule.next_posts([] if is_silenced else visible, POSTS_SHOWN)
        ] or [f"None. See `{request.prefix}subscriptions`."]
        if paused := sum(each.pause is not None for each in visible):
            lines.append(f"⚠️ {counted(paused, 'subscription')} paused.")
        return Field("Next posts here", "\n".join(lines))


def _data_field(predictor: Predictor, record: "SyncRecord | None", now: datetime) -> Field:
    season = season_name(season_of(predictor.state.squads.listed_at or predictor.as_of))
    lines = [f"Squads for {season}, and results up to {timestamp(predictor.as_of, 'D')}."]
    if predictor.fixtures and record and (confirmed := record.fixtures_confirmed_at):
        coming = len(predictor.upcoming(now))
        lines.append(f"{counted(coming, 'fixture')} to come, confirmed {_ago(confirmed, now)}.")
    else:
        lines.append("No fixture list yet.")
    return Field("Data", "\n".join(lines))


def _standing(status: "SourceStatus", now: datetime) -> str:
    age = f"read {_ago(status.last_success, now)}" if status.last_success else "never read"
    return f"{age}, ⚠️ {counted(status.failures, 'failure')} in a row" if status.failures else age


def _failures_field(request: Request, runs: Sequence[FailureRun]) -> Field:
    """Their messages can name the host's folders or other servers' channels."""
    lines = []
    for run in runs:
        state = "since put right" if run.is_over else f"{counted(run.count, 'failure')} so far"
        lines.append(f"**{run.area.capitalize()}**: {_ago(run.last_at, request.now)}, {state}.")
        if request.origin.rank is Rank.OWNER:
            lines.append(plain(clip(run.message, MESSAGE_LENGTH)))
    return Field("Recent failures", "\n".join(lines) or "None this week.")


def _ago(moment: datetime, now: datetime) -> str:
    return f"{duration(now - moment)} ago" if now - moment > JUST_NOW else "just now"
