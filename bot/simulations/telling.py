"""Tells a simulated match, in the words of an attached commentary if there is one."""

from bot.messages.errors import RefusalError
from bot.messages.markup import counted
from bot.messages.request import Request
from inference.commentary.classifier import Classifier
from inference.commentary.transcript import read_transcript
from inference.simulator.adaptation.book import adapt
from inference.simulator.match import PlayedMatch
from inference.simulator.story import Line, tell


def tell_for(request: Request, match: PlayedMatch, seed: int) -> tuple[list[Line], list[str]]:
    """The story, and any note on where its words came from."""
    if request.attachment is None:
        return tell(match, seed), []
    lines = [line.text for line in read_transcript(request.attachment.text)]
    if not lines:
        raise RefusalError(f"“{request.attachment.name}” has no commentary in it.")
    story = tell(match, seed, adapt(lines, Classifier.load()))
    if adapted := sum(line.is_adapted for line in story):
        return story, [f"I adapted {counted(adapted, 'line')} from your commentary."]
    return story, ["Nothing in your commentary fitted this match, so the words are mine."]
