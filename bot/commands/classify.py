"""`!classify`: the action in a line of commentary, or a whole commentary's timeline."""

from bot.messages.command import Command, Cooldown, Kind, Option, Section
from bot.messages.errors import RefusalError, UsageError
from bot.messages.reply import Reply
from bot.messages.request import Request


def classify(request: Request) -> Reply:
    from bot.commentary.replies import line_reply, shipped_classifier, timeline_reply
    from inference.commentary.timeline import build_timeline
    from inference.commentary.transcript import read_transcript

    attachment = request.attachment
    lines = read_transcript(attachment.text if attachment else request.text)
    if attachment and not lines:
        raise RefusalError(f"“{attachment.name}” has no commentary in it.")
    if not lines:
        raise UsageError("Give me a line of commentary, paste a match’s worth or attach a file.")
    classifier = request.services.shared(shipped_classifier)
    if len(lines) == 1:
        return line_reply(lines[0], classifier.verdicts([lines[0].text])[0])
    return timeline_reply(build_timeline(lines, classifier), len(lines))


COMMAND = Command(
    "classify",
    classify,
    Section.SIMULATIONS,
    "Name the action in a line of commentary, or sum up a whole match’s.",
    usage="<text, or attach a file>",
    examples=["classify Son curls it into the top corner!", "classify romero booked again"],
    details=(
        "One line gets one of 23 actions, from goal to throw in. Paste several lines, or attach "
        "text, CSV, JSON or a saved web page (up to 1 MB, oldest or newest first), for a "
        "timeline of the key events and a count of each action. I read English only."
    ),
    options=[
        Option("text", "A line of commentary, or several"),
        Option("file", "A commentary of up to 1 MB", kind=Kind.FILE),
    ],
    cooldown=Cooldown(uses=10, seconds=30),
)
