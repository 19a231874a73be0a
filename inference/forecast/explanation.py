"""Puts MOS's estimate for a side into football's terms: an XI, a bench, absentees and reasons."""

import math
from collections.abc import Sequence

import numpy as np

from inference.football.formations import Formation, Slot
from inference.football.records import Outcome, Player
from inference.football.scores import Floats
from inference.forecast import (
    Absentee,
    Cause,
    Driver,
    Lineup,
    PickedPlayer,
    Plan,
    SideForecast,
    Style,
)
from inference.forecast.features import Contender, FieldedTeam
from inference.forecast.roles import as_told
from inference.forecast.scorers import squad_chances
from inference.state.habits import LAST
from inference.state.league import LeagueState
from inference.state.pairing import RatedPairing
from inference.state.placement import ALL_FORMATIONS, SLOT_SPOTS
from inference.state.player_values import PlayerValues
from inference.state.ratings import STAKES_EDGE

BENCH = 9
IN_CONTENTION = 0.3  # The long-run share of starts, or price prior, that makes an absence news.
MISSED_SHARE = 0.3  # The least share of the usual XI's starts that makes a player missed.
LEFT_OUT = 0.1  # With less chance than this of starting, a regular is counted as missing.
MOST_MISSED = 3
FIT_FOR_BENCH = 0.5  # The least chance of being available.
IN_DOUBT = 0.7  # With less chance than this of being available, he is an absentee.
WELL_KNOWN = 5  # Matches in the present spell in the Premier League.


def side_forecast(
    contender: Contender,
    team: FieldedTeam,
    plan: Plan,
    formations: Floats,
    style: Style,
    rest_days: int | None,
) -> SideForecast:
    formations = formations * team.possible / (formations @ team.possible)
    ranked = {
        ALL_FORMATIONS[at]: float(formations[at]) for at in np.argsort(-formations, kind="stable")
    }
    formation = plan.formation or next(iter(ranked))
    pool = team.pool
    rows = team.rows if formation is team.formation else pool.pick(formation, team.chances, plan)
    return SideForecast(
        pool.club,
        describe_lineup(contender, formation, rows, team.chances),
        ranked,
        style,
        bench=_bench(contender, formation, rows, team.chances, plan),
        absentees=_absentees(team, plan),
        is_little_known=contender.state.habits[pool.club].matches < WELL_KNOWN,
        squad=squad_chances(pool, team.chances, plan),
        form=_form(contender.state, pool.club),
        last_formation=None if pool.is_opener else last_formation(contender.state, pool.club),
        rest_days=rest_days,
    )


def last_formation(state: LeagueState, club: str) -> Formation | None:
    """Not one that we only inferred."""
    chances = state.habits[club].traces[LAST]
    return ALL_FORMATIONS[chances.argmax()] if np.isclose(chances.max(), 1) else None


def _form(state: LeagueState, club: str) -> str:
    known = state.scouting.dossiers.get(club)
    if known is None or known.campaigns[-1].season < state.season:
        return ""
    latest = known.campaigns[-1]
    return known.form[-round(latest.home.played + latest.away.played) :]


def describe_lineup(
    contender: Contender, formation: Formation, rows: np.ndarray, chances: Floats
) -> Lineup:
    totals = _totals(contender, rows)
    picks = (
        _pick(contender, row, slot, chances, totals)
        for row, slot in zip(rows.tolist(), formation.slots, strict=True)
    )
    return Lineup(formation, tuple(picks))


def explain_drivers(
    state: LeagueState,
    pairing: RatedPairing,
    teams: Sequence[FieldedTeam | None],
    is_first: bool,
    outcome: Outcome,
) -> tuple[Driver, ...]:
    """Splits the club's edge into its causes, and gives what each does to its chance of winning.

    The club's team comes first; `is_first` says whether it does in the pairing too.
    """
    sign = 1 if is_first else -1
    causes: list[tuple[Cause, float, tuple[Player, ...]]] = [
        (Cause.STRENGTH, sign * (pairing.edge - pairing.home_edge), ()),
        (Cause.STAKES, sign * STAKES_EDGE * pairing.stakes, ()),
    ]
    if not pairing.is_neutral:
        causes.append((Cause.VENUE, sign * pairing.home_edge, ()))
    for cause, side, team in ((Cause.LINEUP, 1, teams[0]), (Cause.OPPONENT_LINEUP, -1, teams[1])):
        if team:
            causes.append((cause, side * team.worth.edge, _missed(state.values, team)))
    found = (Driver(cause, _effect(edge, outcome), players) for cause, edge, players in causes)
    return tuple(sorted(found, key=lambda driver: -abs(driver.effect)))


def _effect(edge: float, outcome: Outcome) -> float:
    win, loss = outcome.win * math.exp(-edge), outcome.loss * math.exp(edge)
    return float(outcome.win - win / (win + outcome.draw + loss))


def _missed(values: PlayerValues, team: FieldedTeam) -> tuple[Player, ...]:
    usual = values.usual.get(team.pool.club, {})
    losses = {
        career.player: lost * values.worth(career).edge
        for career, chance in zip(team.pool.careers, team.chances.tolist(), strict=True)
        if chance < LEFT_OUT and (lost := usual.get(career.player.code, 0) - chance) > MISSED_SHARE
    }
    return tuple(sorted(losses, key=lambda player: -losses[player])[:MOST_MISSED])


def _totals(contender: Contender, rows: np.ndarray) -> tuple[float, float]:
    goals, assists = zip(*(contender.pool.careers[row].output for row in rows), strict=True)
    return sum(goals), sum(assists)


def _pick(
    contender: Contender, row: int, slot: Slot, chances: Floats, totals: tuple[float, float]
) -> PickedPlayer:
    career = contender.pool.careers[row]
    goals, assists = career.output
    profile = contender.state.profiles.of(career.player.code)
    role = as_told(contender.role(row, slot), career, profile)
    return PickedPlayer(
        career.player, slot, role, float(chances[row]), goals / totals[0], assists / totals[1]
    )


def _bench(
    contender: Contender, formation: Formation, rows: np.ndarray, chances: Floats, plan: Plan
) -> tuple[PickedPlayer, ...]:
    pool = contender.pool
    spare = (pool.available >= FIT_FOR_BENCH) & ~pool.mask(plan.absent)
    spare[rows] = False
    is_keeper = pool.keepers
    ranked = [row for row in np.argsort(-contender.plain_chances, kind="stable") if spare[row]]
    keepers = [row for row in ranked if is_keeper[row]]
    chosen = [row for row in ranked if row not in keepers][: BENCH - 1] + keepers[:1]
    slots = pool.affinity[:, SLOT_SPOTS[ALL_FORMATIONS.index(formation)]].argmax(axis=1)
    totals = _totals(contender, rows)
    return tuple(
        _pick(contender, row, formation.slots[slots[row]], chances, totals) for row in chosen
    )


def _absentees(team: FieldedTeam, plan: Plan) -> tuple[Absentee, ...]:
    missed = {
        Absentee(career.player, career.fitness.status, career.fitness.news): standing
        for career, available in zip(team.pool.careers, team.pool.available, strict=True)
        if available < IN_DOUBT
        and career.player.code not in plan.named
        and (standing := max(career.standing * bool(career.nineties), career.price_prior or 0))
        > IN_CONTENTION
    }
    return tuple(sorted(missed, key=lambda absentee: -missed[absentee]))
