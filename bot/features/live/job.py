"""Polls each match that is on, and hands its posts to the channels that follow it."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from bot.core.live import STALE_AFTER, LiveScores, aged, is_same_occasion
from bot.core.outlet import Address, Outlet
from bot.core.scorelines import versus
from bot.core.serving import ServingModel
from bot.features.live.ledger import LiveLedger, Occasion
from bot.features.live.poller import Poller, is_on
from bot.features.live.posts import FEED_FAILING, FEED_OFF, Coverage, LiveWriter, feed_notice
from bot.features.live.sender import LiveSender
from bot.features.live.tracking import as_recorded
from bot.features.matchday.rules import RESULT_LASTS
from bot.features.matchday.subscriptions import Subscription, Subscriptions
from bot.features.matchday.writer import MatchView, PostWriter
from bot.jobs.failures import FailureLog
from bot.jobs.scheduler import Job
from bot.settings import Clock, Settings
from inference.football.live import Period
from inference.football.records import MATCH_LENGTH, Fixture
from inference.predictor import Predictor
from inference.simulator.parameters import load_parameters
from training.fetch import SourceError

log = logging.getLogger(__name__)

POLL_EVERY = timedelta(seconds=15)
MATCHES_AT_ONCE = 10
PATIENCE_SECONDS = 2  # How long a run waits for its posts, which then carry on alone.
FEED_AREA, POSTS_AREA = "live scores", "live posts"


class LiveJob(Job):
    def __init__(
        self,
        sender: LiveSender,
        ledger: LiveLedger,
        subscriptions: Subscriptions,
        outlet: Outlet,
        writer: PostWriter,
        live: LiveScores,
        failures: FailureLog,
        models: ServingModel,
        settings: Settings,
        clock: Clock,
        *,
        is_online: bool,
    ) -> None:
        """If it is not online, as in the terminal, it posts what `touchline sync` has read."""
        self.sender = sender
        self._ledger = ledger
        self._subscriptions = subscriptions
        self._outlet = outlet
        self._writer = writer
        self._live = live
        self._failures = failures
        self._models = models
        self._clock = clock
        self._started_at = clock()
        self._is_feed_off = is_online and not settings.premier_league_feed
        self._poller = None
        if is_online and settings.premier_league_feed:
            self._poller, self.every = Poller(settings, live, clock), POLL_EVERY
        # A feed that hangs must not take the few threads that everything else shares.
        self._threads = ThreadPoolExecutor(MATCHES_AT_ONCE, thread_name_prefix="live")
        self._writers: dict[str, LiveWriter] = {}
        self._failing: dict[str, tuple[datetime, str]] = {}  # By match: since when, and why.
        self._has_feed_worked = False
        self._reviewed_version: str | None = None

    async def run(self) -> None:
        predictor, fixtures, following = await asyncio.to_thread(self._survey)
        occasions = await asyncio.gather(
            *(self._follow(predictor, fixture, following) for fixture in fixtures)
        )
        ids = {fixture.id for fixture in fixtures}
        self._writers = {key: each for key, each in self._writers.items() if key in ids}
        self._failing = {key: each for key, each in self._failing.items() if key in ids}
        notice = await self._own_up(fixtures, following)
        self.sender.review(set(filter(None, [*occasions, notice])))
        if fixtures:
            await asyncio.to_thread(self._report)
        await self.sender.finished(PATIENCE_SECONDS)

    async def stop(self) -> None:
        await self.sender.stop()
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._poller:
            self._poller.close()

    def _survey(self) -> tuple[Predictor, list[Fixture], list[Subscription]]:
        """The matches that are on; and, when the record changes, those that it might correct."""
        predictor, now = self._models.predictor(), self._clock()
        lately: set[str] = set()
        if predictor.version != self._reviewed_version:
            self._ledger.prune(now, has_feed_worked=self._has_feed_worked)
            kept = self._live.matches().values()
            lately = {each.match for each in kept if now - each.kickoff < RESULT_LASTS}
            self._reviewed_version = predictor.version
        fixtures = [each for each in predictor.fixtures if is_on(each, now) or each.id in lately]
        following = [
            each
            for each in (self._subscriptions.live() if fixtures else ())
            if self._outlet.serves(Address(each.channel)) and not each.is_resting(now)
        ]
        return predictor, fixtures, following

    async def _follow(
        self, predictor: Predictor, fixture: Fixture, following: Sequence[Subscription]
    ) -> Occasion | None:
        """A surprise in one match costs no other."""
        loop = asyncio.get_running_loop()
        audience = [each for each in following if each.covers(fixture)]
        try:
            await loop.run_in_executor(self._threads, self._poll, predictor, fixture)
            if not (audience or fixture.id in self._writers):
                return None
            coverage = await loop.run_in_executor(self._threads, self._write, predictor, fixture)
            if coverage:
                await self.sender.offer(coverage, audience)
        except Exception:
            log.exception("Could not follow %s", fixture.id)
            self.sender.failure = f"Could not follow {fixture.id}. See the log."
            return None
        return coverage.occasion if coverage else None

    def _poll(self, predictor: Predictor, fixture: Fixture) -> None:
        if self._poller is None:
            return
        try:
            if self._poller.wants(fixture):
                self._poller.poll(fixture, predictor.state.squads.careers)
                self._has_feed_worked = True
            elif not fixture.feed_id and fixture.score is None and is_on(fixture, self._clock()):
                raise SourceError(f"The feed does not list {versus(fixture)}.")
        except SourceError as error:
            if fixture.id not in self._failing:
                log.warning("No live score for %s: %s", fixture.id, error)
            since, _ = self._failing.get(fixture.id, (self._clock(), ""))
            self._failing[fixture.id], self._has_feed_worked = (since, str(error)), False
        else:
            self._failing.pop(fixture.id, None)

    def _write(self, predictor: Predictor, fixture: Fixture) -> Coverage | None:
        match, now = self._live.matches().get(fixture.id), self._clock()
        if match is None or not (fixture.is_off or is_same_occasion(fixture, match.kickoff)):
            return None
        match = aged(as_recorded(match, fixture, now), now)
        if match.period is Period.BEFORE:
            return None
        try:
            grid = self._writer.opening_grid(MatchView(predictor, fixture, now))
        except Exception:  # The goals are still news.
            log.exception("Could not forecast %s", fixture.id)
            grid = None
        writer = self._writers.get(fixture.id) or LiveWriter(load_parameters(self._models.folder))
        self._writers[fixture.id] = writer
        [overlaid] = self._live.apply([fixture])
        return writer.write(overlaid, match, grid, now)

    async def _own_up(
        self, fixtures: Sequence[Fixture], following: Sequence[Subscription]
    ) -> Occasion | None:
        """Tells each channel, once, that it is missing live posts."""
        now = self._clock()
        lasting = {key for key, (since, _) in self._failing.items() if now - since >= STALE_AFTER}
        missed = [
            each
            for each in fixtures
            if each.kickoff and now < each.kickoff + MATCH_LENGTH and each.score is None
            if self._is_feed_off or each.id in lasting
        ]
        audience = [each for each in following if any(map(each.covers, missed))]
        if not audience:
            return None
        # A channel that subscribed while the feed was off was told so then.
        text, since = (FEED_OFF, self._started_at) if self._is_feed_off else (FEED_FAILING, now)
        notice = feed_notice(text, since)
        await self.sender.offer(notice, audience)
        return notice.occasion

    def _report(self) -> None:
        feed_failure = next((reason for _, reason in self._failing.values()), "")
        post_failure, self.sender.failure = self.sender.failure, ""
        for area, failure in ((FEED_AREA, feed_failure), (POSTS_AREA, post_failure)):
            if failure:
                self._failures.failed(area, failure)
            else:
                self._failures.succeeded(area)
