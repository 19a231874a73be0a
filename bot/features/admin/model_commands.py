"""`!retrain` and `!rollback`, which change the model that every server shares."""

from functools import partial

from bot.core.command import Command, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import duration, plain
from bot.core.reply import Progress, Reply
from bot.core.request import Rank, Request
from bot.core.serving import ServingModel
from bot.features.admin.retraining import RUNNING, Retraining, model_name
from bot.features.admin.verdicts import verdict_reply
from bot.jobs.tasks import Task
from bot.jobs.worker import OccupiedError, TaskError, Worker
from bot.settings import Settings
from inference.bundles.registry import ModelRegistry


class ModelCommands:
    def __init__(
        self, retraining: Retraining, worker: Worker, models: ServingModel, settings: Settings
    ) -> None:
        self._retraining = retraining
        self._worker = worker
        self._models = models
        self._registry = ModelRegistry(settings.home)
        self._servers = settings.retrain_servers

    def commands(self) -> list[Command]:
        retrain = Command(
            "retrain",
            self._retrain,
            Section.UPKEEP,
            "Fit a new model on the latest matches, and use it if it is no worse.",
            examples=["retrain"],
            details=(
                "I sync, fit a model, and check it against simple baselines and the serving one on "
                "the latest matches. I also do this weekly by myself, and results, injuries and "
                "transfers reach my forecasts without it. Every server shares the model, so there "
                "are six hours between runs, and only the servers that my owner is in, or has "
                "listed, may ask."
            ),
            rank=Rank.ADMINISTRATOR,
        )
        rollback = Command(
            "rollback",
            self._rollback,
            Section.UPKEEP,
            "Go back to the previous model, and pause weekly retraining.",
            examples=["rollback"],
            details=(
                "Results are not rewound. Three models are kept, and the starter is always there."
            ),
            rank=Rank.OWNER,
        )
        return [retrain, rollback]

    def _retrain(self, request: Request) -> Reply:
        if request.text:
            raise UsageError("That command takes nothing after its name.")
        if request.origin.rank < Rank.OWNER:
            self._check_allowed(request)
        if self._retraining.is_running:
            raise RefusalError(RUNNING)
        text = "**Retraining.** This takes a few minutes, and I will keep answering meanwhile."
        return Reply(text, job=self._run_retrain)

    def _check_allowed(self, request: Request) -> None:
        origin = request.origin
        if not (origin.server in self._servers if self._servers else origin.has_owner):
            raise RefusalError("The bot’s owner has not allowed retraining from this server.")
        if self._registry.is_rolled_back:
            raise RefusalError(
                "The bot’s owner has rolled the model back, so only they can retrain it."
            )
        entry, now = self._retraining.last_entry(), request.now
        if entry and entry.at <= now < entry.cooldown_ends and not self._retraining.is_running:
            raise RefusalError(
                "Every server shares one model, and its last retrain was "
                f"{duration(now - entry.at)} ago. "
                f"Ask me again in {duration(entry.cooldown_ends - now)}."
            )

    def _run_retrain(self, progress: Progress) -> Reply:
        def on_step(text: str) -> None:
            progress(Reply(f"**Retraining.** {plain(text)}…"))

        try:
            done = self._retraining.run(on_step)
        except OccupiedError:
            raise
        except TaskError as error:
            serving = model_name(self._models.predictor().bundle)
            raise TaskError(f"{error}\n{serving} is still serving.") from error
        if done.verdict is None:
            raise TaskError("The retrain gave no verdict.")
        self._models.predictor()  # Loads the new model before saying that it serves.
        return verdict_reply(done.verdict, done.problems)

    def _rollback(self, request: Request) -> Reply:
        from training.release.rollback import earlier_models  # It would slow every start.

        if request.text:
            raise UsageError("That command goes back one model, and takes nothing after its name.")
        if self._retraining.is_running:
            raise RefusalError("A retrain is running. Ask me again when it has finished.")
        earlier_models(self._registry)  # Refuses at once if there are none.
        return Reply("Going back one model…", job=partial(self._run_rollback, request.prefix))

    def _run_rollback(self, prefix: str, _: Progress) -> Reply:
        self._worker.run(Task.ROLLBACK, queue=True)
        bundle = self._registry.current()
        return Reply(
            f"**{model_name(bundle)} is serving again**, with today’s results and squads. Weekly "
            f"retraining is paused until your next successful `{prefix}retrain`.",
            title="Rolled back",
            data={"model": bundle.name},
        )
