"""`!retrain`: fit a new model on the latest data, and serve it if it passes the gate."""

from functools import partial

from bot.messages.command import Command, Section
from bot.messages.errors import RefusalError, UsageError
from bot.messages.markup import duration, plain
from bot.messages.reply import Progress, Reply
from bot.messages.request import Rank, Request
from bot.services import Services
from bot.upkeep.logbook import last_entry
from bot.upkeep.retraining import RUNNING, Retraining
from bot.upkeep.runner import ErrandError, OccupiedError
from bot.upkeep.verdicts import verdict_reply


def retrain(request: Request) -> Reply:
    if request.text:
        raise UsageError("That command takes nothing after its name.")
    if request.origin.rank < Rank.OWNER:
        _check_allowed(request)
    if request.services.shared(Retraining).is_running:
        raise RefusalError(RUNNING)
    text = "**Retraining.** This takes a few minutes, and I will keep answering meanwhile."
    return Reply(text, job=partial(_work, request.services))


def _check_allowed(request: Request) -> None:
    from inference.library import Library

    settings = request.services.settings
    if settings.retrain_servers and request.origin.server not in settings.retrain_servers:
        raise RefusalError("The bot’s owner has not allowed retraining from this server.")
    if Library(settings.home).is_rolled_back:
        raise RefusalError(
            "The bot’s owner has rolled the model back, so only they can retrain it."
        )
    entry = last_entry(request.services)
    is_running = request.services.shared(Retraining).is_running
    if entry and entry.at <= request.now < entry.cooldown_ends and not is_running:
        raise RefusalError(
            f"Every server shares one model, and its last retrain was "
            f"{duration(request.now - entry.at)} ago. "
            f"Ask me again in {duration(entry.cooldown_ends - request.now)}."
        )


def _work(services: Services, progress: Progress) -> Reply:
    from bot.upkeep.status import model_name

    def on_step(text: str) -> None:
        progress(Reply(f"**Retraining.** {plain(text)}…"))

    try:
        done = services.shared(Retraining).run(on_step)
    except OccupiedError:
        raise
    except ErrandError as error:
        raise ErrandError(
            f"{error}\n{model_name(services.predictor().bundle)} is still serving."
        ) from error
    if done.verdict is None:
        raise ErrandError("The retrain gave no verdict.")
    services.predictor()
    return verdict_reply(done.verdict, done.problems)


COMMAND = Command(
    "retrain",
    retrain,
    Section.UPKEEP,
    "Fit a new model on the latest matches, and use it if it is no worse.",
    examples=["retrain"],
    details=(
        "I sync, fit a candidate and compare it with the serving model on matches that neither has "
        "seen. I also do this weekly by myself, and results, injuries and transfers reach my "
        "forecasts without it. Every server shares the model, so there are six hours between runs."
    ),
    rank=Rank.ADMINISTRATOR,
)
