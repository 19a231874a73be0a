"""`!rollback`: go back to the model before this one."""

from functools import partial

from bot.messages.command import Command, Section
from bot.messages.errors import RefusalError, UsageError
from bot.messages.reply import Progress, Reply
from bot.messages.request import Rank, Request
from bot.upkeep.errands import Errand
from bot.upkeep.retraining import Retraining
from bot.upkeep.runner import Runner


def rollback(request: Request) -> Reply:
    from inference.library import Library
    from training.retraining.rollback import earlier_models

    if request.text:
        raise UsageError("That command goes back one model, and takes nothing after its name.")
    if request.services.shared(Retraining).is_running:
        raise RefusalError("A retrain is running. Ask me again when it has finished.")
    earlier_models(Library(request.services.settings.home))
    return Reply("Going back one model…", job=partial(_work, request))


def _work(request: Request, _: Progress) -> Reply:
    from bot.upkeep.status import model_name
    from inference.library import Library

    request.services.shared(Runner).run(Errand.ROLLBACK, queue=True)
    bundle = Library(request.services.settings.home).current()
    return Reply(
        f"**{model_name(bundle)} is serving again**, with today’s results and squads. Weekly "
        f"retraining is paused until your next successful `{request.prefix}retrain`.",
        title="Rolled back",
        data={"model": bundle.name},
    )


COMMAND = Command(
    "rollback",
    rollback,
    Section.UPKEEP,
    "Go back to the previous model, and pause weekly retraining.",
    examples=["rollback"],
    details="Results are not rewound. Three models are kept, and the starter is always there.",
    rank=Rank.OWNER,
)
