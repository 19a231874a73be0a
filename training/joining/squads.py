"""Squad lists, each dated no earlier than it could have been known, and cup ties."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from statistics import median_low

from inference.records import MATCH_LENGTH, CupTie, Fixture, Listing, Player, SquadList, Status
from inference.seasons import season_start
from training.joining.season import SeasonRows
from training.warehouse.tables import LATEST, Bulletin, Fitness

FIRST_GAMEWEEK = 1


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


def _entries_of_the_day(bulletin: Bulletin, rows: SeasonRows) -> list[Fitness]:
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
        Fitness(player, Status.AVAILABLE, None, "", None, None, 0)
        for player in sorted(copied & seen)
    ]


def _known_at(bulletin: Bulletin, fixtures: Sequence[Fixture]) -> datetime:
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
