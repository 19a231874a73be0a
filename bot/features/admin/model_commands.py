"""`!retrain`: fit a new model on the latest data, and serve it if it passes the gate."""

from functools import partial

from bot.core.command import Command, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import duration, plain
from bot.core.reply import Progress, Reply
from bot.core.request import Rank, Request
from bot.features.admin.retraining import RUNNING, Retraining, last_entry
from bot.features.admin.verdicts import verdict_reply
from bot.jobs.tasks import Task
from bot.jobs.worker import OccupiedError, TaskError, Worker
from bot.services import Services


def retrain(request: Request) -> Reply:
    if request.text:
        raise UsageError("That command takes nothing after its name.")
    if request.origin.rank < Rank.OWNER:
        _check_allowed(request)
    if request.services.shared(Retraining).is_running:
        raise RefusalError(RUNNING)
    text = "**Retraining.** This takes a few minutes, and I will keep answering meanwhile."
    return Reply(text, job=partial(_run_retrain, request.services))


def _check_allowed(request: Request) -> None:
    from inference.bundles.registry import ModelRegistry

    settings = request.services.settings
    if settings.retrain_servers and request.origin.server not in settings.retrain_servers:
        raise RefusalError("The bot’s owner has not allowed retraining from this server.")
    if ModelRegistry(settings.home).is_rolled_back:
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


def _run_retrain(services: Services, progress: Progress) -> Reply:
    from bot.features.admin.retraining import model_name

    def on_step(text: str) -> None:
        progress(Reply(f"**Retraining.** {plain(text)}…"))

    try:
        done = services.shared(Retraining).run(on_step)
    except OccupiedError:
        raise
    except TaskError as error:
        raise TaskError(
            f"{error}\n{model_name(services.predictor().bundle)} is still serving."
        ) from error
    if done.verdict is None:
        raise TaskError("The retrain gave no verdict.")
    services.predictor()
    return verdict_reply(done.verdict, done.problems)


def rollback(request: Request) -> Reply:
    from inference.bundles.registry import ModelRegistry
    from training.release.rollback import earlier_models

    if request.text:
        raise UsageError("That command goes back one model, and takes nothing after its name.")
    if request.services.shared(Retraining).is_running:
        raise RefusalError("A retrain is running. Ask me again when it has finished.")
    earlier_models(ModelRegistry(request.services.settings.home))
    return Reply("Going back one model…", job=partial(_run_rollback, request))


def _run_rollback(request: Request, _: Progress) -> Reply:
    from bot.features.admin.retraining import model_name
    from inference.bundles.registry import ModelRegistry

    request.services.shared(Worker).run(Task.ROLLBACK, queue=True)
    bundle = ModelRegistry(request.services.settings.home).current()
    return Reply(
        f"**{model_name(bundle)} is serving again**, with today’s results and squads. Weekly "
        f"retraining is paused until your next successful `{request.prefix}retrain`.",
        title="Rolled back",
        data={"model": bundle.name},
    )


RETRAIN = Command(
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


ROLLBACK = Command(
    "rollback",
    rollback,
    Section.UPKEEP,
    "Go back to the previous model, and pause weekly retraining.",
    examples=["rollback"],
    details="Results are not rewound. Three models are kept, and the starter is always there.",
    rank=Rank.OWNER,
)
