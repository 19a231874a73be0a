"""Players and squads: their codes and names, squad lists, and their minutes in cup ties."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from statistics import median_low

from anyascii import anyascii

from inference.football.records import (
    MATCH_LENGTH,
    CupTie,
    Fixture,
    Listing,
    Player,
    PlayerSeason,
    PlayerStatus,
    SquadList,
)
from inference.football.seasons import season_start
from training.sources.collector import season_end
from training.sources.tables import (
    LATEST,
    PlayerIdRow,
    PlayerNews,
    PlayerRow,
    SeasonTotalsRow,
    TeamNewsRow,
)
from training.warehouse.joining.season import SeasonRows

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
FIRST_GAMEWEEK = 1


def player_of(person: PlayerRow) -> Player:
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


def _short_name(person: PlayerRow) -> str:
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


class PlayerCodes:
    """Finds Opta codes; the few players with two get the one in use that season."""

    def __init__(self, identities: Iterable[PlayerIdRow]) -> None:
        self._by_id: dict[int | str | None, list[PlayerIdRow]] = defaultdict(list)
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


def _years_from(identity: PlayerIdRow, season: int) -> int:
    return min((abs(listed - season) for listed in identity.seasons), default=season)


def player_seasons(
    campaigns: Iterable[SeasonTotalsRow], identities: PlayerCodes
) -> list[PlayerSeason]:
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


def squad_lists(
    rows: SeasonRows, fixtures: Sequence[Fixture], players: Mapping[int, Player]
) -> Iterator[SquadList]:
    is_over = all(fixture.score for fixture in fixtures)
    as_listed = {
        fantasy_id: replace(players[person.code], line=person.line)
        for fantasy_id, person in rows.people.items()
    }
    for bulletin in rows.bulletins:
        # The newest list follows transfers made since its gameweek.
        is_newest = bulletin is rows.bulletins[-1] and not is_over
        teams = rows.teams_in(LATEST if is_newest else max(bulletin.gameweek, FIRST_GAMEWEEK))
        listings = tuple(
            Listing(
                as_listed[entry.fantasy_id],
                club,
                entry.status,
                entry.chance,
                "" if bulletin.is_rebuilt else entry.news,
                entry.price,
                entry.ownership,
            )
            for entry in _entries_of_the_day(bulletin, rows)
            if entry.status
            and entry.fantasy_id in rows.people
            and (club := rows.clubs.get(teams.get(entry.fantasy_id, -1)))
        )
        if listings:
            yield SquadList(rows.season, _known_at(bulletin, fixtures), listings)


def _entries_of_the_day(bulletin: TeamNewsRow, rows: SeasonRows) -> list[PlayerNews]:
    """Leaves out later signings, which a rebuilt bulletin copies from a later day.

    They give themselves away by a running total of transfers that afterwards falls. One who has
    already played stays, with nothing that the copied row says of him.
    """
    if not bulletin.is_rebuilt:
        return bulletin.players
    totals = {entry.fantasy_id: entry.transfers_in for entry in bulletin.players}
    copied = {
        entry.fantasy_id
        for later in rows.bulletins
        if later.gameweek > bulletin.gameweek
        for entry in later.players
        if entry.transfers_in < totals.get(entry.fantasy_id, 0)
    }
    so_far = [game for game in rows.games.values() if (game.gameweek or 0) <= bulletin.gameweek]
    seen = {row.fantasy_id for game in so_far for row in rows.performances[game.match_id]}
    return [entry for entry in bulletin.players if entry.fantasy_id not in copied] + [
        PlayerNews(player, PlayerStatus.AVAILABLE, None, "", None, None, 0)
        for player in sorted(copied & seen)
    ]


def _known_at(bulletin: TeamNewsRow, fixtures: Sequence[Fixture]) -> datetime:
    """The end of the last match that was played while the bulletin's gameweek was current."""
    dated = [(item.gameweek or 0, item.kickoff, item.score) for item in fixtures if item.kickoff]
    following = [kickoff for gameweek, kickoff, _ in dated if gameweek == bulletin.gameweek + 1]
    next_round = median_low(following) if following else None
    played = [
        kickoff + MATCH_LENGTH
        for gameweek, kickoff, score in dated
        if score and gameweek <= bulletin.gameweek and (not next_round or kickoff < next_round)
    ]
    return max(played, default=season_start(bulletin.season))


def cup_ties(rows: SeasonRows) -> Iterator[CupTie]:
    """Those whose date is known; some European ties have none."""
    for game in rows.all_games:
        if game.is_league or not game.tallies or not game.kickoff:
            continue
        teams = rows.teams_in(game.gameweek)
        for team in (game.home_team, game.away_team):
            if team in rows.clubs:
                minutes = {
                    rows.people[row.fantasy_id].code: row.minutes
                    for row in rows.performances[game.match_id]
                    if row.minutes and teams.get(row.fantasy_id) == team
                }
                yield CupTie(rows.clubs[team], game.kickoff, minutes)
