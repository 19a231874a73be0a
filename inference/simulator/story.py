"""Tells a played match in words, line by line."""

from dataclasses import dataclass
from random import Random

from inference.commentary.actions import GOALS, Action
from inference.simulator.contest import Contest
from inference.simulator.highlights import RECORD, Highlight, choose_highlights
from inference.simulator.incidents import Fact, Incident
from inference.simulator.match import PlayedMatch
from inference.simulator.phrases import Book, Chooser, Phrase, own_phrases
from inference.simulator.slots import Slots

# Topics whose phrase must say as much as it can about the situation.
APTEST = frozenset({"meaning", "feat", Action.GAME_BREAK, Action.RED_CARD})
SPECIAL_CHANGES = {Fact.FORCED: "forced change", Fact.IN_GOAL: "keeper change"}


@dataclass(frozen=True, slots=True)
class Line:
    incident: Incident
    text: str  # Plain.
    interest: float
    is_adapted: bool  # From the host's commentary.


def tell(match: PlayedMatch, seed: int, adapted: Book | None = None) -> list[Line]:
    """The story of the match, in the host's `adapted` phrases wherever one fits."""
    rng = Random(seed)
    teller = _Teller(match.contest, Chooser(own_phrases(), rng), Chooser(adapted or {}, rng))
    lines = (teller.line(highlight) for highlight in choose_highlights(match, rng))
    return [line for line in lines if line]


class _Teller:
    def __init__(self, contest: Contest, own: Chooser, adapted: Chooser) -> None:
        self._contest = contest
        self._own = own
        self._adapted = adapted

    def line(self, highlight: Highlight) -> Line | None:
        incident, slots = highlight.incident, Slots(self._contest, highlight)
        topic = next(
            (topic for fact, topic in SPECIAL_CHANGES.items() if fact in incident.facts),
            incident.action,
        )
        borrowed = self._adapted.fresh(topic, incident.facts, slots.names)
        phrase = borrowed or self._phrase(topic, incident, slots)
        if phrase is None and highlight.interest < RECORD:
            return None
        parts = [phrase or self._own.stale(topic, incident.facts, slots.names)]
        if incident.action in GOALS:
            is_explained = parts[0].needs & {Fact.OPENER, Fact.EQUALISER}
            topics = ["feat"] if is_explained else ["meaning", "feat"]
            extras = (self._phrase(extra, incident, slots) for extra in topics)
            parts += filter(None, extras)
        text = slots.fill(" ".join(part.template for part in parts))
        return Line(incident, text, highlight.interest, borrowed is not None)

    def _phrase(self, topic: str, incident: Incident, slots: Slots) -> Phrase | None:
        aptest = topic in APTEST or Fact.INTERVAL in incident.facts
        return self._own.fresh(topic, incident.facts, slots.names, aptest=aptest)
