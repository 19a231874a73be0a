"""Asks the command layer directly, as far as the message that Discord would be sent."""

from benchmarks.questions import Question
from bot.core.reply import Reply
from bot.core.request import TERMINAL, Origin
from bot.core.router import Router, read_call
from bot.discord.messages import prepare


def ask(router: Router, question: Question, origin: Origin = TERMINAL) -> Reply:
    reply = router.answer(read_call(question.text), origin, question.attachment)
    prepare(reply, router.services.store).for_sending()
    return reply
