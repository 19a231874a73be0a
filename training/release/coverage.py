"""Checks that a new model would have at least the history that the serving one had."""

from collections.abc import Callable
from itertools import groupby

from inference.bundles.bundle import Provenance
from inference.errors import TouchlineError
from inference.football.records import History, Match
from inference.football.seasons import season_name

LEAST_SHARE = 0.9
WAITING = 10  # The latest round may not have all its figures yet.
NEEDS: dict[str, Callable[[Match], object]] = {
    "line-ups": lambda match: match.home.starters and match.away.starters,
    "possession": lambda match: match.home.possession,
    "odds": lambda match: match.pre_match or match.closing,
}


class ThinHistoryError(TouchlineError):
    """A warehouse that holds less than the serving model was fitted on."""


def require_history(history: History, serving: Provenance) -> None:
    if gaps := history_gaps(history, serving):
        raise ThinHistoryError(
            f"There is too little history to train on, so nothing has changed. Missing: "
            f"{'; '.join(gaps)}. Whoever hosts the bot can fetch it with `touchline sync`, "
            "which names any source that fails."
        )


def history_gaps(history: History, serving: Provenance) -> list[str]:
    league = [
        match
        for match in history.matches
        if match.league.has_squads
        and match.season in serving.seasons
        and match.kickoff <= serving.trained_through
    ]
    if absent := sorted(set(serving.seasons) - {match.season for match in league}):
        return [f"the matches of {_spans(absent)}"]
    gaps = [
        f"{need} for {_spans(seasons)}"
        for need, has in NEEDS.items()
        if (seasons := _thin_seasons(league, has))
    ]
    if len(league) < LEAST_SHARE * serving.matches:
        gaps.append(f"{serving.matches - len(league):,} of the {serving.matches:,} matches")
    if not history.player_seasons:
        gaps.append("the players’ season statistics")
    return gaps


def _thin_seasons(league: list[Match], has: Callable[[Match], object]) -> list[int]:
    thin = []
    for season, matches in groupby(league, lambda match: match.season):
        held = [bool(has(match)) for match in matches]
        if sum(held) < LEAST_SHARE * len(held) - WAITING:
            thin.append(season)
    return thin


def _spans(seasons: list[int]) -> str:
    if len(seasons) > 2 and seasons[-1] - seasons[0] == len(seasons) - 1:
        return f"{season_name(seasons[0])} to {season_name(seasons[-1])}"
    return ", ".join(map(season_name, seasons))
