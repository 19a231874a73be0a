"""Fills the gaps in a phrase with the teams, players and figures of one incident."""

import re
from collections.abc import Mapping, Sequence

from inference.commentary.actions import Action
from inference.nations.spellings import short_name, with_article
from inference.simulator.contest import Contest, Footballer
from inference.simulator.highlights import Highlight
from inference.simulator.phrases import SENTENCE_END, SLOT, Phrase

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SENTENCE_START = re.compile(r"(?:^|[.!?] )$")
OUR_TEAM = frozenset({"team", "bare_team"})
CARDS = (Action.YELLOW_CARD, Action.RED_CARD)


class Slots:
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
        self._is_nameless = contest.is_international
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
        in_mind = {self._team} if Phrase.of(opening, ()).slots & OUR_TEAM else set()
        lacks_club = self._is_card and not Phrase.of(template, ()).slots & OUR_TEAM

        def word(slot: re.Match[str]) -> str:
            name = slot["name"]
            text = self._words.get(name) or self._person(name, in_mind)
            if slot["possessive"]:
                text += "’" if text.endswith("s") else "’s"
            elif name == "player" and lacks_club and not self._is_nameless:
                text += f" ({self._team})"
            is_first = SENTENCE_START.search(template, 0, slot.start())
            return text[0].upper() + text[1:] if is_first else text

        return SLOT.sub(word, template)

    def _person(self, slot: str, in_mind: set[str]) -> str:
        """A nameless player is “the Spain playmaker”, unless Spain alone are in the reader's mind.

        `in_mind` holds the teams of the line so far, and gains this player's.
        """
        team, names = self._people[slot]
        if self._is_nameless:
            if self._is_change and slot == "player":
                return _arrivals(names)
            is_clear = in_mind == {team} or (slot == "keeper" and in_mind)
            names = [f"the {name}" if is_clear else f"the {team} {name}" for name in names]
            if not is_clear:
                in_mind.add(team)
        *others, last = names
        return f"{', '.join(others)} and {last}" if others else last


def _arrivals(jobs: Sequence[str]) -> str:
    """Nameless players who are coming on, and so are new to the reader."""
    if len(jobs) > 1:
        return f"{_in_words(len(jobs))} substitutes"
    return f"a {jobs[0].replace('substitute', 'new')}"


def _in_words(number: int) -> str:
    return NUMBERS[number] if number < len(NUMBERS) else str(number)
