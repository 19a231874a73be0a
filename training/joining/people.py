"""Players: the Opta code behind each source's id, and the names that fans use."""

import re
from collections import defaultdict
from collections.abc import Iterable

from anyascii import anyascii

from inference.records import Player, PlayerSeason
from training.sources.collector import season_end
from training.warehouse.tables import Campaign, Identity, Person

# Where the fantasy game's name, even without its initials, is not the one that fans use.
KNOWN_AS = {
    85971: ("Son", "Son Heung-min"),
    97032: ("Van Dijk", "Virgil van Dijk"),
    116535: ("Alisson", "Alisson Becker"),
    171314: ("Dias", "Rúben Dias"),
    220566: ("Rodri", "Rodri"),
    533463: ("Ouattara", "Dango Ouattara"),
}
LEADING_INITIALS = re.compile(r"^(?:\w{1,2}\. ?)+(?=\w\w)")
TRAILING_INITIAL = re.compile(r"^(?P<name>.+?)(?:\.\w{1,2}| (?P<initial>\w)\.)$")


def player_of(person: Person) -> Player:
    if person.code in KNOWN_AS:
        return Player(person.code, *KNOWN_AS[person.code], person.line)
    name = _short_name(person)
    if surname := _as_written(name, person.second_name):
        # "David Raya", not "David Raya Martín".
        full_name = f"{person.first_name} {surname}"
        name = name[0] + surname[1:] if surname[0].islower() else surname
    else:
        full_name = f"{person.first_name} {person.second_name}"
    return Player(person.code, name, full_name.strip() or name, person.line)


def _short_name(person: Person) -> str:
    """The fantasy name without its initials: "B.Fernandes" or "Bruno G." becomes a surname."""
    name = LEADING_INITIALS.sub("", person.web_name)
    if not (found := TRAILING_INITIAL.match(name)):
        return name
    initial = found["initial"]
    surnames = (word for word in person.second_name.split() if word[0] == initial)
    return next(surnames, found["name"])


def _as_written(name: str, within: str) -> str | None:
    """The words of `within` that spell `name`, with their own accents."""
    words, length = within.split(), len(name.split())
    runs = (" ".join(words[start : start + length]) for start in range(len(words)))
    return next((run for run in runs if anyascii(run).lower() == anyascii(name).lower()), None)


class Identities:
    """Finds Opta codes; the few players with two get the one in use that season."""

    def __init__(self, identities: Iterable[Identity]) -> None:
        self._by_id: dict[int | str | None, list[Identity]] = defaultdict(list)
        for identity in identities:
            self._by_id[identity.understat].append(identity)
            self._by_id[identity.fbref].append(identity)

    def code(self, source_id: int | str, season: int) -> int | None:
        """The code for an Understat id, which is a number, or an FBref id, which is text."""
        candidates = self._by_id.get(source_id)
        if not candidates:
            return None
        if len(candidates) == 1:
            return candidates[0].code
        return min(candidates, key=lambda identity: _years_from(identity, season)).code


def _years_from(identity: Identity, season: int) -> int:
    return min((abs(listed - season) for listed in identity.seasons), default=season)


def player_seasons(campaigns: Iterable[Campaign], identities: Identities) -> list[PlayerSeason]:
    return [
        PlayerSeason(
            code,
            row.season,
            season_end(row.season),
            row.league,
            row.line,
            row.minutes,
            row.statistics,
        )
        for row in campaigns
        if (code := identities.code(row.fbref, row.season))
    ]
