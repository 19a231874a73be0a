"""Builds everything that lasts as long as the process, and hands each feature what it needs."""

from bot.core.command import CommandTable
from bot.core.router import Router
from bot.features.admin.model_commands import RETRAIN, ROLLBACK
from bot.features.admin.status import STATUS
from bot.features.commentary import classify_command
from bot.features.forecast.accuracy import ACCURACY
from bot.features.forecast.cache import ForecastCache
from bot.features.forecast.predict import predict_command
from bot.features.lineups import LINEUP
from bot.features.matchday.fixtures import FIXTURES, PREVIEW
from bot.features.matchday.record import RECORD
from bot.features.matchday.subscribe import SUBSCRIBE, SUBSCRIPTIONS, UNSUBSCRIBE
from bot.features.matchday.subscriptions import Subscriptions
from bot.features.players.player import PLAYER
from bot.features.players.roles import ROLES
from bot.features.setup.help import help_command
from bot.features.setup.preferences import CLUB, SETTINGS, forget_command
from bot.features.simulate.command import simulate_command
from bot.features.table import TABLE
from bot.features.tactics.advice import TACTICS
from bot.features.tactics.scouting import SCOUT
from bot.features.worldcup.command import world_cup_command
from bot.services import Services
from bot.settings import Clock, Settings
from inference.data_folder import models_folder


class App(Services):
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        super().__init__(settings, clock)
        self.forecasts = ForecastCache()
        self.commands = CommandTable()
        self.router = Router(
            self.commands, self.models, self.preferences, self.clock, settings.club, self
        )
        self._add_commands()

    def _add_commands(self) -> None:
        learned = models_folder(self.settings.home)
        self.commands.add(predict_command(self.forecasts), ACCURACY)
        self.commands.add(LINEUP, TACTICS, SCOUT, PLAYER, ROLES, TABLE)
        self.commands.add(
            simulate_command(learned), world_cup_command(learned), classify_command(learned)
        )
        self.commands.add(SUBSCRIBE, UNSUBSCRIBE, SUBSCRIPTIONS, PREVIEW, FIXTURES, RECORD)
        self.commands.add(
            help_command(self.commands), CLUB, SETTINGS, forget_command(Subscriptions(self.store))
        )
        self.commands.add(STATUS, RETRAIN, ROLLBACK)
