"""Gives each finished match its shots."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from inference.football.records import Match
from training.sources.tables import ShotsRow
from training.warehouse.joining.season import WHOLE_MATCH_SHARE, SeasonRows


def with_shots(
    rows: SeasonRows, listed: Iterable[ShotsRow], matches: Iterable[Match]
) -> Iterator[Match]:
    """A list far shorter than the match's count was saved during play, and is left out."""
    by_game = {row.match_id: row.shots for row in listed}
    codes = {fantasy_id: person.code for fantasy_id, person in rows.people.items()}
    for match in matches:
        game = rows.games.get((match.home.club, match.away.club))
        shots = by_game.get(game.match_id, []) if game and match.league.has_squads else []
        counted = (match.home.shots or 0) + (match.away.shots or 0)
        if shots and len(shots) >= WHOLE_MATCH_SHARE * counted:
            named = (shot._replace(player=codes.get(shot.player or 0)) for shot in shots)
            yield replace(match, shots=tuple(named))
        else:
            yield match
