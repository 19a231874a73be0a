"""A scouting report on one club."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from inference.analysis.traits import LeagueTraits, Phase, Trait, league_traits
from inference.football.competitions import COMPETITIONS, Competition
from inference.football.formations import Position
from inference.football.records import Fixture
from inference.football.scores import result_of
from inference.football.shots import ShotKind
from inference.forecast import PickedPlayer, SideForecast
from inference.predictor import Predictor
from inference.roles.archetypes import Role
from inference.state.career import SLOWEST, STARTED
from inference.state.form import FORM_LENGTH, RESULT_LETTERS, FormTally, SeasonForm, combined
from inference.state.league import LeagueState

LEVEL_NAMES = ("Against the top", "Against the middle", "Against the bottom")
ENOUGH_MATCHES = 6  # With fewer, we say that we know little, and split them no further.
TRAITS_TOLD = 2  # In attack, and in defence.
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
        return self.pick.role if self.pick.role.is_his_own else None


@dataclass(frozen=True, slots=True)
class FormSplit:
    name: str
    tally: FormTally


@dataclass(frozen=True, slots=True)
class RecentForm:
    letters: str = ""  # Such as "WWDLW", the latest last.
    league: Competition | None = None
    season: int = 0  # That of the latest,
    in_season: int = 0  # and how many of them belong to it.
    last: Fixture | None = None


@dataclass(frozen=True, slots=True)
class ScoutingReport:
    side: SideForecast
    season: int  # The present one.
    rank: int  # By rated strength, from 1.
    form: RecentForm
    span: tuple[SeasonForm, ...]  # The Premier League seasons that the splits and traits cover.
    shapes: SeasonForm | None  # The latest season with a formation on record.
    lately: FormTally
    venues: tuple[FormSplit, ...]
    levels: tuple[FormSplit, ...]
    promotion: FormTally  # Last season, if it was spent in the Championship.
    traits: Mapping[Phase, tuple[Trait, ...]]  # Its shots as a whole, then where it stands out.
    key_players: tuple[KeyPlayer, ...]

    @property
    def overall(self) -> FormTally:
        return combined(each.overall for each in self.span)

    @property
    def is_thin(self) -> bool:
        return self.overall.played < ENOUGH_MATCHES


def scouting_report(predictor: Predictor, side: SideForecast) -> ScoutingReport:
    state, club = predictor.state, side.club
    span = state.scouting.span(club, state.season)
    recent = state.scouting.recent(club, state.season)
    strength, traits = state.ratings.strength, league_traits(predictor)
    report = ScoutingReport(
        side,
        state.season,
        rank=1 + sum(strength[other] > strength[club] for other in state.clubs),
        form=recent_form(predictor, club),
        span=tuple(span),
        shapes=next((each for each in reversed(recent) if each.overall.formations), None),
        lately=state.scouting.dossiers[club].lately if span else FormTally(),
        venues=_seen(
            FormSplit("At home", combined(campaign.home for campaign in span)),
            FormSplit("Away", combined(campaign.away for campaign in span)),
        ),
        levels=_levels(span),
        promotion=state.scouting.promotion(club, state.season),
        traits={phase: _telling(traits, club, phase) for phase in Phase},
        key_players=_key_players(state, side.lineup.picks),
    )
    return replace(report, levels=()) if report.is_thin else report


def recent_form(predictor: Predictor, club: str) -> RecentForm:
    """In the league that it last played in, whichever that is."""
    results = [
        (fixture, fixture.score[:: 1 if fixture.home == club else -1])
        for fixture in predictor.all_fixtures
        if fixture.score and fixture.is_league and club in (fixture.home, fixture.away)
    ][-FORM_LENGTH:]
    last = results[-1][0] if results else None
    scouting = predictor.state.scouting
    recent = scouting.recent(club, predictor.season)
    if recent and (not last or last.season <= recent[-1].season):
        letters, latest = scouting.dossiers[club].form, recent[-1]
        in_season = min(latest.played, len(letters))
        return RecentForm(letters, latest.league, latest.season, in_season, last)
    if last is None:
        return RecentForm()
    letters = "".join(RESULT_LETTERS[result_of(*score)] for _, score in results)
    return RecentForm(letters, COMPETITIONS[last.competition], last.season, len(letters), last)


def _telling(traits: LeagueTraits, club: str, phase: Phase) -> tuple[Trait, ...]:
    """Its shots as a whole, the kind in which it is highest, and the next most telling."""
    overall = traits.of(club, phase, ShotKind.ANY)
    ranked = traits.standing_out(club, phase)
    most = [each for each in ranked if each.ratio > 1][:1]
    others = [each for each in ranked if each not in most]
    return (overall, *(most + others)[:TRAITS_TOLD]) if overall else ()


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
