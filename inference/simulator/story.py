"""Tells a played match in words, line by line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from inference.commentary.actions import GOALS, Action
from inference.simulator.contest import Contest, Footballer
from inference.simulator.highlights import RECORD, Highlight, choose_highlights
from inference.simulator.incidents import Fact, Incident
from inference.simulator.match import PlayedMatch
from inference.simulator.phrases import SENTENCE_END, SLOT, Book, Chooser, Phrase, own_phrases

# Topics whose phrase must say as much as it can about the situation.
APTEST = frozenset({"meaning", "feat", Action.GAME_BREAK, Action.RED_CARD})
SPECIAL_CHANGES = {Fact.FORCED: "forced change", Fact.IN_GOAL: "keeper change"}
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SENTENCE_START = re.compile(r"(?:^|[.!?] )$")
TAKES_ARTICLE = re.compile(r"^(?:Netherlands|Philippines|United .*|.* (?:Islands|Republic))$")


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
        incident, slots = highlight.incident, _Slots(self._contest, highlight)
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

    def _phrase(self, topic: str, incident: Incident, slots: "_Slots") -> Phrase | None:
        return self._own.fresh(topic, incident.facts, slots.names, aptest=topic in APTEST)


class _Slots:
    """What goes in the gaps of one line."""

    def __init__(self, contest: Contest, highlight: Highlight) -> None:
        incident = highlight.incident
        team, opponents = (contest.teams[side].name for side in (incident.side, 1 - incident.side))
        changes = highlight.changes
        ons, offs = zip(*changes, strict=True) if changes else ([incident.player], [incident.mate])
        cast: Mapping[str, tuple[str, Sequence[Footballer | None]]] = {
            "player": (team, ons),
            "mate": (team, offs),
            "rival": (opponents, [incident.rival]),
            "keeper": (opponents, [incident.keeper]),
        }
        self._is_nameless = contest.is_international
        self._is_change = bool(highlight.changes)
        self._teams = {
            "team": _with_article(team),
            "opponents": _with_article(opponents),
            "bare_team": team,  # Before a noun, as in “the Netherlands bench”.
            "bare_opponents": opponents,
        }
        self._people = {
            slot: (whose, [player.name for player in players if player])
            for slot, (whose, players) in cast.items()
            if all(players)
        }
        count = NUMBERS[incident.number] if incident.number < len(NUMBERS) else incident.number
        self._figures = {"count": str(count), "minutes": f"{count} minute{'s' * (count != 'one')}"}
        self.names = {*self._teams, *self._people, *self._figures}

    def fill(self, template: str) -> str:
        """A nameless player is “the Spain playmaker”, unless his side is clear without that."""
        opening = template if self._is_change else SENTENCE_END.split(template)[0]
        is_side_clear = bool(Phrase.of(opening, ()).slots & {"team", "bare_team"})

        def word(slot: re.Match[str]) -> str:
            nonlocal is_side_clear
            name = slot["name"]
            if name in self._people:
                text = self._person(name, is_side_clear and name != "rival")
                is_side_clear = True
            else:
                text = self._teams.get(name) or self._figures[name]
            if slot["possessive"]:
                text += "’" if text.endswith("s") else "’s"
            is_first = SENTENCE_START.search(template, 0, slot.start())
            return text[0].upper() + text[1:] if is_first else text

        return SLOT.sub(word, template)

    def _person(self, slot: str, is_side_clear: bool) -> str:
        team, names = self._people[slot]
        if self._is_nameless:
            names = [f"the {name}" if is_side_clear else f"the {team} {name}" for name in names]
        *others, last = names
        return f"{', '.join(others)} and {last}" if others else last


def _with_article(team: str) -> str:
    return f"the {team}" if TAKES_ARTICLE.match(team) else team
