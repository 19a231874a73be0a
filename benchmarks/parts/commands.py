"""Every command, from a typed message to its answer: in the terminal, and through Discord."""

import asyncio
import io
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

from benchmarks.asking import forget_answers
from benchmarks.questions import Fan, Question, titled
from benchmarks.simulated import simulated_guild
from benchmarks.stage import SEED, Stage
from benchmarks.tables import Table, seconds
from bot.cli import open_conversation
from bot.terminal.conversation import Conversation

REPEATS = 5
COLUMNS = ("Command", "Terminal", "Discord", "Slowest")

Times = dict[str, list[float]]


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    repeats = stage.repeats(REPEATS)
    with open_conversation(False, None, takes_choices=True) as conversation:
        terminal = _in_terminal(conversation, repeats)
    discord = asyncio.run(_in_discord(repeats))
    rows = [
        (
            titled(label),
            seconds(median(times)),
            seconds(median(discord[label])),
            seconds(max(*times, *discord[label])),
        )
        for label, times in terminal.items()
    ]
    return [Table("Commands, not cached", COLUMNS, rows)]


def _in_terminal(conversation: Conversation, repeats: int) -> Times:
    def say(question: Question) -> float:
        file = question.attachment and Path(question.attachment.name)
        if file:
            file.write_bytes(question.attachment.data)
        forget_answers(app)
        with redirect_stdout(io.StringIO()):
            started = time.perf_counter()
            reply = conversation.say(f"!{question.text}", file)
            took = time.perf_counter() - started
        if not reply.ok:  # A refusal is quick, and must not pass unseen for an answer.
            print(f"“{question.text}” was declined: {reply.text}", file=sys.stderr)
        return took

    app = conversation.app
    repertoire = Fan(app.models.predictor(), SEED).repertoire(app.commands)
    return {label: [say(kind()) for _ in range(repeats)] for label, kind in repertoire.items()}


async def _in_discord(repeats: int) -> Times:
    """Up to the answer's arrival: after that, simcord idles until it is sure that all is still."""
    async with simulated_guild() as guild:
        events = []
        guild.env.backend.subscribers.append(lambda *_: events.append(time.perf_counter()))

        async def say(question: Question) -> float:
            file = question.attachment
            files = [(file.name, file.data)] if file else []
            forget_answers(app)
            started = time.perf_counter()
            if not await guild.say(f"!{question.text}", by=guild.owner, attachments=files):
                raise RuntimeError(f"“{question.text}” had no answer.")
            return events[-1] - started

        app = guild.bot.app
        repertoire = Fan(app.models.predictor(), SEED + 1).repertoire(app.commands)
        return {
            label: [await say(kind()) for _ in range(repeats)] for label, kind in repertoire.items()
        }
