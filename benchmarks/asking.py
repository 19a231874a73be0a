"""Asks the command layer directly, as far as the message that Discord would be sent."""

from cachetools import Cache

from benchmarks.questions import Question
from bot.app import App
from bot.core.reply import Reply
from bot.core.request import TERMINAL, Origin
from bot.discord.messages import prepare
from inference.analysis.season import league_prospects
from inference.nations.worldcup import simulate_world_cup


def ask(app: App, question: Question, origin: Origin = TERMINAL) -> Reply:
    reply = app.router.answer(app.commands.read(question.text), origin, question.attachment)
    prepare(reply, app.store).for_sending()
    return reply


def forget_answers(app: App) -> None:
    """Every forecast, reply, simulated table and World Cup that is remembered."""
    for cache in vars(app.forecasts).values():
        if isinstance(cache, Cache):
            cache.clear()
    league_prospects.cache_clear()
    simulate_world_cup.cache_clear()
