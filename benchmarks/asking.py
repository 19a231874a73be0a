"""Asks the command layer directly, as far as the message that Discord would be sent."""

from benchmarks.questions import Question
from bot.app import App
from bot.core.reply import Reply
from bot.core.request import TERMINAL, Origin
from bot.discord.messages import prepare


def ask(app: App, question: Question, origin: Origin = TERMINAL) -> Reply:
    reply = app.router.answer(app.commands.read(question.text), origin, question.attachment)
    prepare(reply, app.store).for_sending()
    return reply
