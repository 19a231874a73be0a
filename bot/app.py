"""Builds everything that lasts as long as the process, and hands each feature what it needs."""

from functools import partial

from bot.core.command import CommandTable
from bot.core.live import LiveScores
from bot.core.outlet import Outlet
from bot.core.router import Router
from bot.core.serving import ServingModel
from bot.features.admin.model_commands import ModelCommands
from bot.features.admin.retraining import Retraining
from bot.features.admin.status import StatusCommand
from bot.features.admin.upkeep import UpkeepJob
from bot.features.commentary import classify_command
from bot.features.fixtures import fixtures_command
from bot.features.forecast.accuracy import ACCURACY
from bot.features.forecast.cache import ForecastCache
from bot.features.forecast.predict import predict_command
from bot.features.head_to_head import head_to_head_command
from bot.features.lineups import LINEUP
from bot.features.live.job import LiveJob
from bot.features.live.ledger import LiveLedger
from bot.features.live.scores import scores_command
from bot.features.live.sender import LiveSender
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.frozen import FrozenForecasts
from bot.features.matchday.jobs import MatchdayJob, PruneJob
from bot.features.matchday.ledger import Ledger
from bot.features.matchday.outbox import Outbox
from bot.features.matchday.preview import preview_command
from bot.features.matchday.record import record_command
from bot.features.matchday.rules import PostSchedule
from bot.features.matchday.sender import Sender
from bot.features.matchday.subscribe import SubscriptionCommands
from bot.features.matchday.subscriptions import Subscriptions
from bot.features.matchday.writer import PostWriter
from bot.features.picks.cards import Cards
from bot.features.picks.eleven import name_eleven_command
from bot.features.picks.leaderboard import leaderboard_command
from bot.features.picks.league import KeepResultsJob, PredictionLeague
from bot.features.picks.opponent import Opponent
from bot.features.picks.pick import pick_command
from bot.features.picks.posts import LeaguePosts
from bot.features.picks.your_round import PicksCommand
from bot.features.players.injuries import INJURIES
from bot.features.players.player import PLAYER
from bot.features.players.roles import ROLES
from bot.features.players.scorers import TOP_SCORERS
from bot.features.setup.help import help_command
from bot.features.setup.preferences import CLUB, forget_command, settings_command
from bot.features.simulate.command import simulate_command
from bot.features.table.command import TABLE
from bot.features.tactics.game_plan import tactics_command
from bot.features.tactics.scouting import SCOUT
from bot.features.worldcup.command import world_cup_command
from bot.jobs.failures import AlertJob, FailureLog
from bot.jobs.pace import Pace
from bot.jobs.scheduler import Job
from bot.jobs.timetable import Timetable
from bot.jobs.worker import Worker
from bot.language.understanding import understand
from bot.settings import Clock, Settings
from bot.store.database import Store
from bot.store.preferences import Preferences


class App:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.clock = clock = clock or settings.clock()
        self.store = store = Store(settings.home)
        self.preferences = Preferences(store)
        self.models = models = ServingModel(settings.home)
        self.live = LiveScores(settings.home, clock)
        self.forecasts = ForecastCache()

        self.failures = FailureLog(store, clock)
        self.worker = Worker(settings, self.failures, clock)
        self.retraining = Retraining(store, self.worker, self.failures, clock)

        self.subscriptions = Subscriptions(store)
        self.ledger = Ledger(store)
        self.frozen = FrozenForecasts(store)
        self.freshness = FixtureFreshness(settings.home, models, clock)
        self.writer = PostWriter(self.forecasts, self.frozen, self.live, models.folder)
        self.schedule = PostSchedule(
            self.ledger, models, self.freshness, clock, has_team_news=settings.premier_league_feed
        )

        self.league = PredictionLeague(
            Cards(store),
            Opponent(self.writer, self.frozen),
            self.live,
            settings.home,
            has_sheets=settings.premier_league_feed,
        )
        self.league_posts = LeaguePosts(
            self.league, self.subscriptions, self.ledger, self.preferences, models, clock
        )

        self.commands = CommandTable()
        reader = partial(understand, self.commands)
        self.router = Router(
            self.commands, reader, models, self.live, self.preferences, clock, settings.club
        )
        self._add_commands()

    def bot_jobs(self, outlet: Outlet) -> list[Job]:
        """What `touchline run` does unasked."""
        alerts = AlertJob(self.failures, outlet)
        if self.settings.offline:
            return [*self.matchday_jobs(outlet), alerts]
        timetable = Timetable()
        return [*self.matchday_jobs(outlet, timetable), alerts, self.upkeep_job(timetable)]

    def matchday_jobs(self, outlet: Outlet, timetable: Timetable | None = None) -> list[Job]:
        """Without a timetable they fetch nothing, so `touchline chat` runs them too."""
        models, clock = self.models, self.clock
        outbox = Outbox(
            self.store, self.writer, models, self.live, self.freshness, clock, self.league_posts
        )
        pace = Pace()
        sender = Sender(outbox, outlet, pace, self.failures, clock)
        return [
            self._live_job(outlet, pace, is_online=timetable is not None),
            MatchdayJob(sender, self.writer, self.frozen, self.freshness, timetable, models, clock),
            PruneJob(self.ledger, clock),
            KeepResultsJob(self.league, models),
        ]

    def _live_job(self, outlet: Outlet, pace: Pace, *, is_online: bool) -> LiveJob:
        ledger, localise = LiveLedger(self.store), self.league_posts.localised
        return LiveJob(
            LiveSender(ledger, self.subscriptions, outlet, pace, localise, self.clock),
            ledger,
            self.subscriptions,
            outlet,
            self.writer,
            self.live,
            self.failures,
            self.models,
            self.settings,
            self.clock,
            is_online=is_online,
        )

    def upkeep_job(self, timetable: Timetable) -> UpkeepJob:
        return UpkeepJob(
            timetable,
            self.worker,
            self.retraining,
            self.freshness,
            self.failures,
            self.models,
            self.live,
            self.settings,
            self.clock,
        )

    def close(self) -> None:
        self.store.close()

    def _add_commands(self) -> None:
        learned = self.models.folder
        self.commands.add(predict_command(self.forecasts), ACCURACY)
        self.commands.add(LINEUP, tactics_command(self.forecasts), SCOUT, PLAYER, ROLES, TABLE)
        self.commands.add(INJURIES, TOP_SCORERS, head_to_head_command(self.settings.home))
        self.commands.add(
            simulate_command(learned), world_cup_command(learned), classify_command(learned)
        )
        self.commands.add(
            *SubscriptionCommands(self.subscriptions, self.schedule, self.freshness).commands(),
            preview_command(self.writer, self.subscriptions, self.freshness),
            fixtures_command(self.freshness),
            record_command(self.frozen),
            scores_command(has_feed=self.settings.premier_league_feed),
        )
        self.commands.add(
            help_command(self.commands),
            CLUB,
            settings_command(self.commands),
            forget_command(self.subscriptions, self.league.cards),
        )
        self.commands.add(
            pick_command(self.league),
            PicksCommand(self.league, self.subscriptions).command(),
            name_eleven_command(self.league),
            leaderboard_command(self.league),
        )
        status = StatusCommand(
            self.retraining,
            self.failures,
            self.freshness,
            self.subscriptions,
            self.schedule,
            self.settings,
        )
        model = ModelCommands(self.retraining, self.worker, self.models, self.settings)
        self.commands.add(status.command(), *model.commands())
