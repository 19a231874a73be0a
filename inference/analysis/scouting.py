"""A scouting report on one club."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from inference.football.formations import Position
from inference.forecast import PickedPlayer, SideForecast
from inference.roles.archetypes import Role
from inference.state.career import SLOWEST, STARTED
from inference.state.form import ClubForm, FormTally, SeasonForm, combined
from inference.state.league import LeagueState

LEVEL_NAMES = ("Against the top", "Against the middle", "Against the bottom")
ENOUGH_MATCHES = 6  # With fewer, we say that we know little, and split them no further.
KNOWN_NINETIES = 5.0  # With less football than this behind him, a player's output is a guess.
REGULAR = 0.3  # The least long-run share of this club's starts that makes a mainstay.
LIKELY = 0.5  # The least chance of starting that makes a newcomer a key player.
DEFENCE = (Position.CB, Position.WB)
MIDFIELD = (Position.DMF, Position.CMF)


class Merit(StrEnum):
    GOALS = "Main goal threat"
    CHANCES = "Chief creator"
    MIDFIELD = "Midfield mainstay"
    DEFENCE = "Defensive mainstay"
    NEWCOMER = "Little seen so far"


@dataclass(frozen=True, slots=True)
class KeyPlayer:
    pick: PickedPlayer
    merit: Merit

    @property
    def role(self) -> Role | None:
        """A newcomer's is only his position's prior, so it is not told."""
        return None if self.merit is Merit.NEWCOMER else self.pick.role


@dataclass(frozen=True, slots=True)
class FormSplit:
    name: str
    tally: FormTally


@dataclass(frozen=True, slots=True)
class ScoutingReport:
    side: SideForecast
    rank: int  # By rated strength, from 1.
    form: str  # The latest result last.
    since: int | None  # The first season that the splits cover; None if they are empty.
    lately: FormTally
    venues: tuple[FormSplit, ...]
    levels: tuple[FormSplit, ...]
    promotion: FormTally  # Last season, if it was spent in the Championship.
    key_players: tuple[KeyPlayer, ...]

    @property
    def played(self) -> int:
        return round(sum(split.tally.played for split in self.venues))

    @property
    def is_thin(self) -> bool:
        return self.played < ENOUGH_MATCHES


def scouting_report(state: LeagueState, side: SideForecast) -> ScoutingReport:
    """From this Premier League season and the last; anything older is another team."""
    dossier = state.scouting.dossiers.get(side.club, ClubForm())
    recent = [campaign for campaign in dossier.campaigns if campaign.season >= state.season - 1]
    campaigns = [campaign for campaign in recent if campaign.league.has_squads]
    below = [campaign for campaign in recent if not campaign.league.has_squads]
    if not campaigns:
        dossier = ClubForm()
    strength = state.ratings.strength
    report = ScoutingReport(
        side,
        rank=1 + sum(strength[club] > strength[side.club] for club in state.clubs),
        form=dossier.form,
        since=campaigns[0].season if campaigns else None,
        lately=dossier.lately,
        venues=_seen(
            FormSplit("At home", combined(campaign.home for campaign in campaigns)),
            FormSplit("Away", combined(campaign.away for campaign in campaigns)),
        ),
        levels=_levels(campaigns),
        promotion=combined(tally for each in below for tally in (each.home, each.away)),
        key_players=_key_players(state, side.lineup.picks),
    )
    return replace(report, levels=()) if report.is_thin else report


def _levels(campaigns: Sequence[SeasonForm]) -> tuple[FormSplit, ...]:
    splits = (
        FormSplit(name, combined(campaign.against[level] for campaign in campaigns))
        for level, name in enumerate(LEVEL_NAMES)
    )
    return _seen(*splits)


def _seen(*splits: FormSplit) -> tuple[FormSplit, ...]:
    return tuple(split for split in splits if split.tally.played)


def _key_players(state: LeagueState, picks: Sequence[PickedPlayer]) -> tuple[KeyPlayer, ...]:
    """A different starter for each merit, allowing for his chance of starting.

    A merit whose holder we have hardly seen is left out.
    """
    careers = {pick: state.squads.career(pick.player.code) for pick in picks}
    unseen = [pick for pick in picks if careers[pick].nineties < KNOWN_NINETIES]
    starts = {pick: careers[pick].traces[STARTED, SLOWEST] for pick in picks}

    def mainstays(positions: Sequence[Position]) -> dict[PickedPlayer, float]:
        line = (pick for pick in picks if pick.slot.spot.position in positions)
        return {pick: starts[pick] for pick in line if starts[pick] >= REGULAR}

    claims = {
        Merit.GOALS: {pick: pick.goal_share for pick in picks},
        Merit.CHANCES: {pick: pick.assist_share for pick in picks},
        Merit.MIDFIELD: mainstays(MIDFIELD),
        Merit.DEFENCE: mainstays(DEFENCE),
        Merit.NEWCOMER: {pick: pick.goal_share for pick in unseen if pick.chance >= LIKELY},
    }
    chosen: dict[PickedPlayer, Merit] = {}
    for merit, scores in claims.items():
        free = {pick: pick.chance * scores[pick] for pick in scores if pick not in chosen}
        holder = max(free, key=free.__getitem__, default=None)
        if holder and (holder not in unseen or merit is Merit.NEWCOMER):
            chosen[holder] = merit
    return tuple(KeyPlayer(pick, merit) for pick, merit in chosen.items())
