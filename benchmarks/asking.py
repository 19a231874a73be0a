"""Asks the command layer directly, as far as the message that Discord would be sent."""

from benchmarks.questions import Question
from bot.gateway.posts import prepare
from bot.messages.reply import Reply
from bot.messages.request import TERMINAL, Origin
from bot.messages.router import Router, read_call


def ask(router: Router, question: Question, origin: Origin = TERMINAL) -> Reply:
    reply = router.answer(read_call(question.text), origin, question.attachment)
    prepare(reply, router.services.store).for_sending()
    return reply
