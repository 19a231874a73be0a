"""The parts of `!status`: the model, the data, the sources, the posts and the failures."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.matchday.schedule import count_paused, next_posts
from bot.messages.markup import clip, counted, duration, plain, timestamp
from bot.messages.reply import Field
from bot.messages.request import Rank, Request
from bot.upkeep.health import Trouble, Troubles
from bot.upkeep.logbook import Event, last_entry
from bot.upkeep.retraining import Retraining
from inference.bundle import STARTER, Bundle
from inference.library import Library
from inference.predictor import Predictor
from inference.seasons import season_name, season_of
from training.receipt import Receipt
from training.sources import premier_league
from training.sync import HISTORY, LIVE
from training.warehouse.tables import SourceStatus

POSTS_SHOWN = 3
RECENT = timedelta(days=7)
FEED_LAPSE = timedelta(days=2)
MESSAGE_LENGTH = 220
ENDINGS = {
    Event.PROMOTED: "put a new model into service",
    Event.REFUSED: "refused its candidate",
    Event.UNFINISHED: "did not finish",
}


def model_name(bundle: Bundle | None) -> str:
    is_starter = bundle is None or bundle.folder == STARTER
    return f"Model {bundle.name}" if bundle and not is_starter else "The starter model"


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
    if Library(services.settings.home).is_rolled_back:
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


def data_field(request: Request, predictor: Predictor, receipt: Receipt | None) -> Field:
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


def recent_troubles(request: Request) -> list[Trouble]:
    troubles = request.services.shared(Troubles).latest()
    return [trouble for trouble in troubles if request.now - trouble.last_at < RECENT]


def failures_field(request: Request, troubles: Sequence[Trouble]) -> Field:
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
