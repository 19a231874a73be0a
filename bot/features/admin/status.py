"""The parts of `!status`: the model, the data, the sources, the posts and the failures."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.core.command import Command, Section
from bot.core.markup import clip, counted, duration, plain, timestamp
from bot.core.reply import Field, Reply
from bot.core.request import Rank, Request
from bot.features.admin.retraining import RetrainEvent, Retraining, last_entry, model_name
from bot.features.matchday.rules import count_paused, next_posts
from bot.jobs.failures import FailureLog, FailureRun
from inference.bundles.registry import ModelRegistry
from inference.football.seasons import season_name, season_of
from inference.predictor import Predictor
from training.release.sync_record import SyncRecord
from training.sources import premier_league
from training.sources.tables import SourceStatus
from training.warehouse.sync import HISTORY, LIVE

POSTS_SHOWN = 3
RECENT = timedelta(days=7)
FEED_LAPSE = timedelta(days=2)
MESSAGE_LENGTH = 220
ENDINGS = {
    RetrainEvent.PROMOTED: "put a new model into service",
    RetrainEvent.REFUSED: "refused its candidate",
    RetrainEvent.UNFINISHED: "did not finish",
}


def model_field(request: Request, predictor: Predictor) -> Field:
    lines = []
    if bundle := predictor.bundle:
        fit = bundle.provenance
        lines.append(
            f"{model_name(bundle)}, fitted on {fit.matches:,} matches up to "
            f"{timestamp(fit.trained_through, 'D')}."
        )
    return Field("Model", "\n".join([*lines, _retraining(request)]))


def _retraining(request: Request) -> str:
    services = request.services
    if services.shared(Retraining).is_running:
        return "A retrain is running now."
    if ModelRegistry(services.settings.home).is_rolled_back:
        return "Weekly retraining is paused, because the owner rolled the model back."
    entry = last_entry(services)
    if entry is None:
        return "It is retrained weekly while the bot runs."
    due = "as soon as there are new matches and none is about to be played"
    if entry.next_weekly > request.now:
        due = timestamp(entry.next_weekly, "R")
    if entry.event not in ENDINGS:
        return f"The first weekly retrain is due {due}."
    last = f"The last retrain, {timestamp(entry.at, 'R')}, {ENDINGS[entry.event]}."
    return f"{last} The next is due {due}."


def data_field(request: Request, predictor: Predictor, receipt: SyncRecord | None) -> Field:
    season = season_name(season_of(predictor.state.squads.listed_at or predictor.as_of))
    lines = [f"Squads for {season}, and results up to {timestamp(predictor.as_of, 'D')}."]
    if predictor.fixtures and receipt and (confirmed := receipt.fixtures_confirmed_at):
        coming = len(predictor.upcoming(request.now))
        lines.append(
            f"{counted(coming, 'fixture')} to come, confirmed {_ago(confirmed, request.now)}."
        )
    else:
        lines.append("No fixture list yet.")
    return Field("Data", "\n".join(lines))


def sources_field(request: Request, statuses: Sequence[SourceStatus]) -> Field:
    if not statuses:
        return Field("Sources", "Never synced. `touchline run` and `touchline sync` both do it.")
    by_name = {status.name: status for status in statuses}
    lines = []
    for source in (*LIVE, *HISTORY):
        status = by_name.get(source.NAME)
        if source is premier_league and not request.services.settings.premier_league_feed:
            lines.append(f"{source.NAME}: switched off")
        elif status:
            lines.append(f"{source.NAME}: {_standing(status, request.now)}")
    return Field("Sources", "\n".join(lines))


def _standing(status: SourceStatus, now: datetime) -> str:
    age = f"read {_ago(status.last_success, now)}" if status.last_success else "never read"
    return f"{age}, ⚠️ {counted(status.failures, 'failure')} in a row" if status.failures else age


def formations_warning(request: Request, statuses: Sequence[SourceStatus]) -> str:
    """Only the Premier League feed gives this season's formations."""
    read = [status.last_success for status in statuses if status.name == premier_league.NAME]
    if not request.services.settings.premier_league_feed:
        cause = "is switched off"
    elif not any(moment and request.now - moment < FEED_LAPSE for moment in read):
        cause = "has not been read lately"
    else:
        return ""
    return f"⚠️ **Formations are going stale**, and there is no team news: the line-up feed {cause}."


def posts_field(request: Request, *, is_silenced: bool) -> Field:
    services, origin = request.services, request.origin
    posts = [] if is_silenced else next_posts(services, origin.server, origin.channel, POSTS_SHOWN)
    lines = [
        f"{timestamp(post.when, 'f')}: {post.kind.value}, "
        f"{post.fixture.home} vs {post.fixture.away}"
        + (f" in <#{post.channel}>" if post.channel != origin.channel else "")
        for post in posts
    ] or [f"None. See `{request.prefix}subscriptions`."]
    if paused := count_paused(services, origin.server, origin.channel):
        lines.append(f"⚠️ {counted(paused, 'subscription')} paused.")
    return Field("Next posts here", "\n".join(lines))


def recent_failures(request: Request) -> list[FailureRun]:
    troubles = request.services.shared(FailureLog).latest()
    return [trouble for trouble in troubles if request.now - trouble.last_at < RECENT]


def failures_field(request: Request, troubles: Sequence[FailureRun]) -> Field:
    """Their messages can name the host's folders or other servers' channels."""
    lines = []
    for trouble in troubles:
        state = (
            "since put right" if trouble.is_over else f"{counted(trouble.count, 'failure')} so far"
        )
        lines.append(
            f"**{trouble.area.capitalize()}**: {_ago(trouble.last_at, request.now)}, {state}."
        )
        if request.origin.rank is Rank.OWNER:
            lines.append(plain(clip(trouble.message, MESSAGE_LENGTH)))
    return Field("Recent failures", "\n".join(lines) or "None this week.")


def _ago(moment: datetime, now: datetime) -> str:
    return f"{duration(now - moment)} ago" if now - moment > timedelta(minutes=2) else "just now"


def status(request: Request) -> Reply:
    from bot.core.serving import staleness_warning
    from bot.features.matchday.freshness import silence_warning
    from training.release.sync_record import read_sync_record
    from training.warehouse.store import WAREHOUSE, WarehouseError
    from training.warehouse.sync import source_statuses

    home, predictor = request.services.settings.home, request.predictor
    receipt, troubles = read_sync_record(home), recent_failures(request)
    silence = silence_warning(request.services)
    warnings = [staleness_warning(predictor, request.now), silence]
    warnings += [f"⚠️ {warning}" for warning in (receipt.warnings if receipt else ())]
    try:
        statuses = source_statuses(home / WAREHOUSE)
    except WarehouseError:
        statuses = []
        warnings.append("⚠️ **My store of football data cannot be read**; see `touchline doctor`.")
    warnings.append(formations_warning(request, statuses))
    failing = [trouble.area for trouble in troubles if not trouble.is_over]
    failing += [source.name for source in statuses if source.failures]
    verdict = "Something is failing; see below." if failing else "All is well."
    return Reply(
        "\n".join(filter(None, warnings)) or verdict,
        title="Status",
        fields=[
            model_field(request, predictor),
            data_field(request, predictor, receipt),
            sources_field(request, statuses),
            posts_field(request, is_silenced=bool(silence)),
            failures_field(request, troubles),
        ],
        data={
            "model": predictor.bundle and predictor.bundle.name,
            "as_of": predictor.as_of,
            "fixtures_confirmed_at": receipt and receipt.fixtures_confirmed_at,
            "sources": {source.name: source.last_success for source in statuses},
            "failing": failing,
        },
    )


STATUS = Command(
    "status",
    status,
    Section.UPKEEP,
    "The serving model, each source’s age, the next posts and recent failures.",
    examples=["status"],
    details="Only the bot’s owner sees the text of a failure.",
    private=True,
)
