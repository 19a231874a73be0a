"""`!status`: which model is serving, how fresh its data is, and what has gone wrong."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from bot.core.command import Command, Section
from bot.core.errors import error_markdown
from bot.core.markup import clip, counted, duration, plain, timestamp
from bot.core.reply import Field, Reply
from bot.core.request import Rank, Request
from bot.core.scorelines import versus
from bot.core.serving import staleness_warning
from bot.features.admin.retraining import RetrainEvent, Retraining, model_name
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.rules import PostSchedule
from bot.features.matchday.subscriptions import EVERY_CLUB, Subscription, Subscriptions
from bot.jobs.failures import FailureLog, FailureRun
from bot.settings import Settings
from inference.bundles.registry import ModelRegistry, NewerRegistryError
from inference.data_folder import without_paths
from inference.errors import BundleError
from inference.football.seasons import season_name, season_of
from inference.predictor import Predictor
from training.release.sync_record import SyncRecord, read_sync_record
from training.sources.premier_league import NAME as FEED
from training.sources.tables import SourceStatus
from training.warehouse.store import WAREHOUSE, WarehouseError
from training.warehouse.sync import EUROPE, HISTORY, LIVE, source_statuses

POSTS_SHOWN = 3
RECENT = timedelta(days=7)
JUST_NOW = timedelta(minutes=2)
FEED_LAPSE = timedelta(days=2)
MESSAGE_LENGTH = 220
NEVER_SYNCED = "Never synced. `touchline run` and `touchline sync` both do it."
UNREADABLE = (
    "⚠️ **My store of football data cannot be read.** The next sync rebuilds it, and "
    "`touchline sync` does so now."
)
DAMAGED_POINTER = (
    "⚠️ **My note of which model to serve is damaged**, so I am answering from memory. "
    "The next sync mends it, and `touchline sync` does so now."
)
DAMAGED_MODEL = (
    "⚠️ **My newest model files are missing or damaged**, so I am answering from memory. "
    "The next sync mends them, and `touchline sync` does so now."
)
NEWER_POINTER = "⚠️ **A newer Touchline has written to my data folder.** Upgrade and restart me."
ENDINGS = {
    RetrainEvent.PROMOTED: "put a new model into service",
    RetrainEvent.REFUSED: "refused its candidate",
    RetrainEvent.UNFINISHED: "did not finish",
}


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
        self._registry = ModelRegistry(settings.home)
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
        predictor, record, now = request.predictor, read_sync_record(self._home), request.now
        runs = [run for run in self._failures.latest() if abs(now - run.last_at) < RECENT]
        visible = self._subscriptions.visible_from(request.origin)
        silence = self._freshness.silence_warning({EVERY_CLUB, *(each.club for each in visible)})
        warnings = [_results_warning(predictor, now), silence, _pause_warning(request, visible)]
        warnings += [f"⚠️ {error_markdown(each)}" for each in (record.warnings if record else ())]
        try:
            sources = {each.name: each for each in source_statuses(self._home / WAREHOUSE)}
        except WarehouseError:
            sources = {}
            warnings.append(UNREADABLE)
        try:
            self._registry.pointer()
        except NewerRegistryError:
            warnings.append(NEWER_POINTER)
        except BundleError:  # Its message names the host's folder.
            warnings.append(DAMAGED_POINTER)
        else:
            warnings.append(DAMAGED_MODEL * request.models.has_failed_to_load)
        warnings.append(self._formations_warning(sources.get(FEED), now))
        failing = [run.area for run in runs if not run.is_over]
        failing += [name for name, source in sources.items() if source.failures]
        if failing:
            warnings.append("Something is failing; see below. `touchline doctor` may say why.")
        return Reply(
            "\n".join(filter(None, warnings)) or "All is well.",
            title="Status",
            fields=[
                _model_field(predictor, self._retraining_line(now)),
                _data_field(predictor, record, now),
                self._sources_field(sources, record, now),
                self._posts_field(request, visible),
                _failures_field(request, runs, self._home),
            ],
            data={
                "model": predictor.bundle and predictor.bundle.name,
                "as_of": predictor.as_of,
                "fixtures_confirmed_at": record and record.fixtures_confirmed_at,
                "sources": {name: source.last_success for name, source in sources.items()},
                "failing": failing,
            },
        )

    def _formations_warning(self, feed: SourceStatus | None, now: datetime) -> str:
        """Only the Premier League feed gives this season's formations."""
        if not self._has_feed:
            cause = "is switched off. `TOUCHLINE_PREMIER_LEAGUE_FEED=true` switches it on"
        elif not (feed and feed.last_success and abs(now - feed.last_success) < FEED_LAPSE):
            cause = "has not been read lately. `touchline sync` tries it now"
        else:
            return ""
        return (
            "⚠️ **Formations are going stale**, and there is no team news or live score: "
            f"the line-up feed {cause}."
        )

    def _retraining_line(self, now: datetime) -> str:
        if self._retraining.is_running:
            return "A retrain is running now."
        if self._registry.is_rolled_back:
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

    def _sources_field(
        self, sources: Mapping[str, SourceStatus], record: SyncRecord | None, now: datetime
    ) -> Field:
        standings = {name: _standing(source, now) for name, source in sources.items()}
        for name in standings.keys() & (record.stalled if record else ()):
            standings[name] += ", ⚠️ but it has stopped updating"
        if sources and not self._has_feed:
            standings[FEED] = "switched off"
        names = [source.NAME for source in (*LIVE, *EUROPE, *HISTORY) if source.NAME in standings]
        lines = [f"{name}: {standings[name]}" for name in names]
        return Field("Sources", "\n".join(lines) or NEVER_SYNCED)

    def _posts_field(self, request: Request, following: Sequence[Subscription]) -> Field:
        lines = [
            f"{timestamp(post.when, 'f')}: {post.kind.value}, {versus(post.fixture)}"
            + (f" in <#{post.channel}>" if post.channel != request.origin.channel else "")
            for post in self._schedule.next_posts(following, POSTS_SHOWN)
        ] or [f"None. See `{request.prefix}subscriptions`."]
        return Field("Next posts here", "\n".join(lines))


def _results_warning(predictor: Predictor, now: datetime) -> str:
    warning = staleness_warning(predictor, now)
    return warning and f"{warning} `touchline sync` fetches whatever the sources have."


def _pause_warning(request: Request, visible: Sequence[Subscription]) -> str:
    paused = sum(each.pause is not None for each in visible)
    if not paused:
        return ""
    return (
        f"⚠️ **{counted(paused, 'subscription')} paused** here. "
        f"`{request.prefix}subscriptions` says why, and how to resume."
    )


def _model_field(predictor: Predictor, retraining: str) -> Field:
    lines = []
    if bundle := predictor.bundle:
        fit = bundle.provenance
        lines.append(
            f"{model_name(bundle)}, fitted on {fit.matches:,} matches up to "
            f"{timestamp(fit.trained_through, 'D')}."
        )
    return Field("Model", "\n".join([*lines, retraining]))


def _data_field(predictor: Predictor, record: SyncRecord | None, now: datetime) -> Field:
    season = season_name(season_of(predictor.state.squads.listed_at or predictor.as_of))
    lines = [f"Squads for {season}, and results up to {timestamp(predictor.as_of, 'D')}."]
    if predictor.fixtures and record and (confirmed := record.fixtures_confirmed_at):
        coming = len(predictor.upcoming(now))
        lines.append(f"{counted(coming, 'fixture')} to come, confirmed {_ago(confirmed, now)}.")
    else:
        lines.append("No fixture list yet.")
    return Field("Data", "\n".join(lines))


def _standing(status: SourceStatus, now: datetime) -> str:
    age = f"read {_ago(status.last_success, now)}" if status.last_success else "never read"
    return f"{age}, ⚠️ {counted(status.failures, 'failure')} in a row" if status.failures else age


def _failures_field(request: Request, runs: Sequence[FailureRun], home: Path) -> Field:
    """Their messages can name other servers' channels, and even the owner may ask in public."""
    lines = []
    for run in runs:
        state = "since put right" if run.is_over else f"{counted(run.count, 'failure')} so far"
        lines.append(f"**{run.area.capitalize()}**: {_ago(run.last_at, request.now)}, {state}.")
        if request.origin.rank is Rank.OWNER:
            lines.append(plain(clip(without_paths(run.message, home), MESSAGE_LENGTH)))
    return Field("Recent failures", "\n".join(lines) or "None this week.")


def _ago(moment: datetime, now: datetime) -> str:
    return f"{duration(now - moment)} ago" if now - moment > JUST_NOW else "just now"
