"""Tells a played match in words, filling each phrase's gaps with its teams, players and figures."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from inference.commentary.actions import GOALS, Action
from inference.nations.spellings import short_name, with_article
from inference.simulator.contest import Contest, Footballer
from inference.simulator.highlights import RECORD, Highlight, choose_highlights
from inference.simulator.incidents import Fact, Incident
from inference.simulator.match import SimulatedMatch
from inference.simulator.phrases import (
    SENTENCE_END,
    SLOT,
    Chooser,
    Phrasebook,
    PhraseTemplate,
    own_phrases,
)

# Topics whose phrase must say as much as it can about the situation.
APTEST = frozenset({"meaning", "feat", Action.GAME_BREAK, Action.RED_CARD})
SPECIAL_CHANGES = {Fact.FORCED: "forced change", Fact.IN_GOAL: "keeper change"}

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SENTENCE_START = re.compile(r"(?:^|[.!?] )$")
OUR_TEAM = frozenset({"team", "bare_team"})
CARDS = (Action.YELLOW_CARD, Action.RED_CARD)


@dataclass(frozen=True, slots=True)
class StoryLine:
    incident: Incident
    text: str  # Plain.
    interest: float
    is_adapted: bool  # From the host's commentary.


def tell(match: SimulatedMatch, seed: int, adapted: Phrasebook | None = None) -> list[StoryLine]:
    """The story of the match, in the host's `adapted` phrases wherever one fits."""
    rng = Random(seed)
    teller = _Teller(match.contest, Chooser(own_phrases(), rng), Chooser(adapted or {}, rng))
    lines = (teller.line(highlight) for highlight in choose_highlights(match, rng))
    return [line for line in lines if line]


class PhraseFiller:
    """What goes in the gaps of one line."""

    def __init__(self, contest: Contest, highlight: Highlight) -> None:
        incident, changes = highlight.incident, highlight.changes
        sides = incident.side, 1 - incident.side
        team, opponents = (short_name(contest.teams[side].name) for side in sides)
        ons, offs = zip(*changes, strict=True) if changes else ([incident.player], [incident.mate])
        cast: Mapping[str, tuple[str, Sequence[Footballer | None]]] = {
            "player": (team, ons),
            "mate": (team, offs),
            "rival": (opponents, [incident.rival]),
            "keeper": (opponents, [incident.keeper]),
        }
        self._team = team
        self._nameless = {
            slot
            for slot, (_, players) in cast.items()
            if any(each and each.is_nameless for each in players)
        }
        self._is_change = bool(changes)
        self._is_card = incident.action in CARDS
        self._people = {
            slot: (whose, [player.name for player in players if player])
            for slot, (whose, players) in cast.items()
            if all(players)
        }
        count = _in_words(incident.number)
        self._words = {
            "team": with_article(team),
            "opponents": with_article(opponents),
            "bare_team": team,  # Before a noun, as in “the Netherlands bench”.
            "bare_opponents": opponents,
            "count": count,
            "minutes": "one minute" if incident.number == 1 else f"{count} minutes",
        }
        self.names = {*self._words, *self._people}

    def fill(self, template: str) -> str:
        opening = template if self._is_change else SENTENCE_END.split(template)[0]
        in_mind = {self._team} if PhraseTemplate.of(opening, ()).slots & OUR_TEAM else set()
        lacks_club = self._is_card and not PhraseTemplate.of(template, ()).slots & OUR_TEAM

        def word(slot: re.Match[str]) -> str:
            name = slot["name"]
            text = self._words.get(name) or self._person(name, in_mind)
            if slot["possessive"]:
                text += "’" if text.endswith("s") else "’s"
            elif name == "player" and lacks_club and name not in self._nameless:
                text += f" ({self._team})"
            is_first = SENTENCE_START.search(template, 0, slot.start())
            return text[0].upper() + text[1:] if is_first else text

        return SLOT.sub(word, template)

    def _person(self, slot: str, in_mind: set[str]) -> str:
        """A nameless player is “the Spain playmaker”, unless Spain alone are in the reader's mind.

        `in_mind` holds the teams of the line so far, and gains this player's.
        """
        team, names = self._people[slot]
        if slot in self._nameless:
            if self._is_change and slot == "player":
                return _arrivals(names)
            is_clear = in_mind == {team} or (slot == "keeper" and in_mind)
            names = [f"the {name}" if is_clear else f"the {team} {name}" for name in names]
            if not is_clear:
                in_mind.add(team)
        *others, last = names
        return f"{', '.join(others)} and {last}" if others else last


class _Teller:
    def __init__(self, contest: Contest, own: Chooser, adapted: Chooser) -> None:
        self._contest = contest
        self._own = own
        self._adapted = adapted

    def line(self, highlight: Highlight) -> StoryLine | None:
        incident, slots = highlight.incident, PhraseFiller(self._contest, highlight)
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
        return StoryLine(incident, text, highlight.interest, borrowed is not None)

    def _phrase(self, topic: str, incident: Incident, slots: PhraseFiller) -> PhraseTemplate | None:
        aptest = topic in APTEST or Fact.INTERVAL in incident.facts
        return self._own.fresh(topic, incident.facts, slots.names, aptest=aptest)


def _arrivals(jobs: Sequence[str]) -> str:
    """Nameless players who are coming on, and so are new to the reader."""
    if len(jobs) > 1:
        return f"{_in_words(len(jobs))} substitutes"
    return f"a {jobs[0].replace('substitute', 'new')}"


def _in_words(number: int) -> str:
    return NUMBERS[number] if number < len(NUMBERS) else str(number)
