"""Players and squads: their codes and names, and squad lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from statistics import median_low

import msgspec
from anyascii import anyascii

from inference.football.records import (
    MATCH_LENGTH,
    Fixture,
    Foot,
    Friendly,
    Listing,
    Player,
    PlayerSeason,
    PlayerStatus,
    SquadList,
)
from inference.football.seasons import SHORT_MONTHS, season_start
from training.fetch import short_address
from training.sources.collector import season_end
from training.sources.fpl_core import deadline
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
LEAST_SHARE_LISTED = 0.5  # Of the registered players, who include later signings.
SMALLEST_SQUAD = 11
LEAST_FRIENDLY_MINUTES = 500  # Of a side's 990; fewer are a fragment, or a team of youths.
RETURN_DAY = re.compile(r"(?:until|back) (?P<day>\d{1,2}) (?P<month>[A-Z][a-z]{2})")
NEWS_LINGERS = timedelta(days=60)  # After the day that it names.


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
        for identity in sorted(identities, key=lambda row: row.code):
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


def player_seasons(totals: Iterable[SeasonTotalsRow], codes: PlayerCodes) -> list[PlayerSeason]:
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
        for row in sorted(totals, key=lambda row: (row.league, row.fbref))
        if (code := codes.code(row.fbref, row.season))
    ]


def squad_lists(
    rows: SeasonRows,
    fixtures: Sequence[Fixture],
    players: Mapping[int, Player],
    stalled_at: datetime | None,
) -> Iterator[SquadList]:
    """The archive's lists serve until one has news of fitness, and after any with no transfers."""
    as_listed = {
        fantasy_id: replace(players[person.code], line=person.line)
        for fantasy_id, person in rows.people.items()
    }
    with_news = list(_lists_with_news(rows, fixtures, as_listed, stalled_at))
    yield from with_news
    for row in rows.round_lists:
        listings = [
            _listing(as_listed[entry.fantasy_id], club, entry.status, entry, row.deadline)
            for club, squad in row.squads.items()
            for entry in squad
            if entry.status and entry.fantasy_id in as_listed
        ]
        earlier = [squads for squads in with_news if squads.known_at <= row.deadline]
        if not earlier and listings:
            yield SquadList(rows.season, row.deadline, tuple(listings))
        elif earlier and all(listing.sold is None for listing in earlier[-1].listings):
            yield SquadList(rows.season, row.deadline, _with_news(listings, earlier[-1]))


def _with_news(listings: Iterable[Listing], earlier: SquadList) -> tuple[Listing, ...]:
    news = {listing.player.code: listing for listing in earlier.listings}
    return tuple(
        msgspec.structs.replace(
            news.get(new.player.code, new),
            club=new.club,
            price=new.price,
            ownership=new.ownership,
            bought=new.bought,
            sold=new.sold,
        )
        for new in listings
    )


def _lists_with_news(
    rows: SeasonRows,
    fixtures: Sequence[Fixture],
    as_listed: Mapping[int, Player],
    stalled_at: datetime | None,
) -> Iterator[SquadList]:
    """A player whose row is bad or missing keeps his entry from the gameweek before."""
    is_over = all(fixture.score for fixture in fixtures)
    friendlies = tuple(_friendlies(rows))
    entries: dict[int, PlayerNews] = {}
    for visit, news in rows.team_news:
        # The newest list follows transfers made since its gameweek.
        is_newest = news is rows.team_news[-1][1] and not is_over
        teams = rows.teams_in(LATEST if is_newest else max(news.gameweek, FIRST_GAMEWEEK))
        if len(news.players) < LEAST_SHARE_LISTED * len(teams):
            cut_short = f"has only {len(news.players)} of {len(teams)} players, as if cut short"
            rows.claims.set_aside.append(f"{short_address(visit.url)} {cut_short}.")
            continue
        own = {entry.fantasy_id: entry for entry in _entries_of_the_day(news, rows)}
        # The newest list counts transfers for the round after, which some clubs have not reached.
        waiting = _yet_to_play(fixtures, news.gameweek) if is_newest else set()
        for key in own:
            if rows.clubs.get(teams.get(key)) in waiting:
                own[key] = _with_transfers(own[key], entries.get(key))
        kept = {key: _with_transfers(old, None) for key, old in entries.items() if key not in own}
        entries = own | kept
        known_at = _known_at(news, fixtures)
        listings = [
            _listing(
                as_listed[key],
                club,
                entry.status,
                entry,
                known_at,
                rows.feet.get(as_listed[key].code),
            )
            for key, entry in entries.items()
            if entry.status and key in as_listed and (club := rows.clubs.get(teams.get(key)))
        ]
        sizes = Counter(listing.club for listing in listings)
        if whole := tuple(each for each in listings if sizes[each.club] >= SMALLEST_SQUAD):
            confirmed_at = _confirmed_at(news, fixtures, min(visit.at, stalled_at or visit.at))
            confirmed_at = max(confirmed_at or known_at, known_at)
            yield SquadList(rows.season, known_at, whole, confirmed_at, friendlies)


def _yet_to_play(fixtures: Sequence[Fixture], gameweek: int) -> set[str]:
    return {
        club
        for fixture in fixtures
        if fixture.gameweek == gameweek and fixture.score is None and fixture.kickoff
        for club in (fixture.home, fixture.away)
    }


def _with_transfers(entry: PlayerNews, source: PlayerNews | None) -> PlayerNews:
    bought, sold = (source.bought, source.sold) if source else (None, None)
    return msgspec.structs.replace(entry, bought=bought, sold=sold)


def _friendlies(rows: SeasonRows) -> Iterator[Friendly]:
    teams = rows.teams_in(LATEST)
    for row in sorted(rows.friendlies, key=lambda row: row.day):
        sides: dict[str, dict[int, int]] = defaultdict(dict)
        for player, minutes in row.minutes.items():
            if club := rows.clubs.get(teams.get(player)):
                sides[club][rows.people[player].code] = minutes
        for club, players in sides.items():
            if sum(players.values()) >= LEAST_FRIENDLY_MINUTES:
                yield Friendly(club, players)


def _listing(
    player: Player,
    club: str,
    status: PlayerStatus,
    entry: PlayerNews,
    known_at: datetime,
    foot: Foot | None = None,
) -> Listing:
    back_on = None if status is PlayerStatus.AVAILABLE else _back_on(entry.news, known_at)
    return Listing(
        *(player, club, status, entry.chance, entry.news, entry.price, entry.ownership, back_on),
        *(entry.bought, entry.sold, entry.penalty_order, foot),
    )


def _back_on(news: str, known_at: datetime) -> datetime | None:
    """The news gives no year, so it is the first such day that is not long past."""
    if not (found := RETURN_DAY.search(news)):
        return None
    for year in range(known_at.year - 1, known_at.year + 2):
        with suppress(ValueError):
            day = datetime(
                year, SHORT_MONTHS.index(found["month"]) + 1, int(found["day"]), tzinfo=UTC
            )
            if day > known_at - NEWS_LINGERS:
                return day
    return None


def _confirmed_at(
    news: TeamNewsRow, fixtures: Sequence[Fixture], read_at: datetime
) -> datetime | None:
    """Upstream keeps a list up to date until the next deadline.

    Only the day is kept, so that a sync which finds nothing new changes nothing.
    """
    following = [each.kickoff for each in fixtures if each.gameweek == news.gameweek + 1]
    if news.is_rebuilt or not following:
        return None
    moment = min(read_at, deadline(following) or read_at)
    return datetime.combine(moment.astimezone(UTC).date(), time(), UTC)


def _entries_of_the_day(news: TeamNewsRow, rows: SeasonRows) -> list[PlayerNews]:
    """Leaves out the news and the later signings that a rebuilt list copies from a later day.

    They give themselves away by a running total of transfers that afterwards falls. One who has
    already played stays, with nothing that the copied row says of him.
    """
    if not news.is_rebuilt:
        return news.players
    totals = {entry.fantasy_id: entry.transfers_in for entry in news.players}
    copied = {
        entry.fantasy_id
        for _, later in rows.team_news
        if later.gameweek > news.gameweek
        for entry in later.players
        if entry.transfers_in < totals.get(entry.fantasy_id, 0)
    }
    so_far = [game for game in rows.games.values() if (game.gameweek or 0) <= news.gameweek]
    seen = {row.fantasy_id for game in so_far for row in rows.performances[game.match_id]}
    kept = [entry for entry in news.players if entry.fantasy_id not in copied]
    return [msgspec.structs.replace(entry, news="", bought=None, sold=None) for entry in kept] + [
        PlayerNews(player, PlayerStatus.AVAILABLE, None, "", None, None, 0)
        for player in sorted(copied & seen)
    ]


def _known_at(news: TeamNewsRow, fixtures: Sequence[Fixture]) -> datetime:
    """The end of the last match that was played while the list's gameweek was current."""
    dated = [(item.gameweek or 0, item.kickoff, item.score) for item in fixtures if item.kickoff]
    following = [kickoff for gameweek, kickoff, _ in dated if gameweek == news.gameweek + 1]
    next_round = median_low(following) if following else None
    played = [
        kickoff + MATCH_LENGTH
        for gameweek, kickoff, score in dated
        if score and gameweek <= news.gameweek and (not next_round or kickoff < next_round)
    ]
    return max(played, default=season_start(news.season))
