"""Running summaries of how each club lines up and fares: lately, by venue and by opponent."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

import msgspec

from inference.football.competitions import Competition, league_at
from inference.football.formations import Formation
from inference.football.records import Match, Side
from inference.football.scores import DRAW, LOSS, WIN, result_of
from inference.state.ratings import LEVELS
from inference.state.shots import ShotTally

SEASONS_KEPT = 2
FORM_LENGTH = 6
RESULT_LETTERS = "WDL"
STANDS_ALONE = 15  # The matches after which a season describes a club without the one before.
FADING = 0.8  # What "lately" keeps of its past at each match; three matches halve a weight.
FORGOTTEN = 0.01  # The weight below which a faded formation is dropped.


class Average(msgspec.Struct, frozen=True, gc=False):
    total: float = 0.0
    weight: float = 0.0

    @property
    def value(self) -> float | None:
        return self.total / self.weight if self.weight else None

    @classmethod
    def of(cls, value: float | None) -> Self:
        return cls() if value is None else cls(value, 1.0)

    def plus(self, other: "Average", kept: float) -> "Average":
        return Average(self.total * kept + other.total, self.weight * kept + other.weight)


class FormTally(msgspec.Struct, frozen=True, gc=False):
    """Some of one club's matches, added up."""

    wins: float = 0.0
    draws: float = 0.0
    losses: float = 0.0
    scored: Average = Average()
    conceded: Average = Average()
    possession: Average = Average()
    formations: dict[Formation, float] = msgspec.field(default_factory=dict)
    shots: Average = Average()
    shots_allowed: Average = Average()

    @classmethod
    def of(cls, side: Side, opponent: Side) -> Self:
        result = result_of(side.goals, opponent.goals)
        return cls(
            wins=float(result == WIN),
            draws=float(result == DRAW),
            losses=float(result == LOSS),
            scored=Average.of(float(side.goals)),
            conceded=Average.of(float(opponent.goals)),
            possession=Average.of(side.possession),
            formations={side.formation: 1.0} if side.formation else {},
            shots=Average.of(side.shots),
            shots_allowed=Average.of(opponent.shots),
        )

    @property
    def played(self) -> float:
        return self.wins + self.draws + self.losses

    @property
    def formation_shares(self) -> dict[Formation, float]:
        """The most used first."""
        total = sum(self.formations.values())
        ranked = sorted(self.formations.items(), key=lambda entry: -entry[1])
        return {formation: weight / total for formation, weight in ranked}

    def plus(self, other: "FormTally", kept: float = 1.0) -> "FormTally":
        """Both tallies together, with this one's weight multiplied by `kept`."""
        formations = {
            formation: weight * kept
            for formation, weight in self.formations.items()
            if weight > FORGOTTEN
        }
        for formation, weight in other.formations.items():
            formations[formation] = formations.get(formation, 0.0) + weight
        return FormTally(
            self.wins * kept + other.wins,
            self.draws * kept + other.draws,
            self.losses * kept + other.losses,
            self.scored.plus(other.scored, kept),
            self.conceded.plus(other.conceded, kept),
            self.possession.plus(other.possession, kept),
            formations,
            self.shots.plus(other.shots, kept),
            self.shots_allowed.plus(other.shots_allowed, kept),
        )


def combined(tallies: Iterable[FormTally]) -> FormTally:
    total = FormTally()
    for tally in tallies:
        total = total.plus(tally)
    return total


@dataclass(slots=True)
class SeasonForm:
    """One club's season."""

    season: int
    division: int
    home: FormTally = field(default_factory=FormTally)
    away: FormTally = field(default_factory=FormTally)
    against: list[FormTally] = field(default_factory=lambda: [FormTally() for _ in range(LEVELS)])
    shots: ShotTally = field(default_factory=ShotTally)
    last_formation: Formation | None = None  # That of its latest match, if it is on record,
    formation_run: int = 0  # and for how many matches running.

    @property
    def league(self) -> Competition:
        return league_at(self.division)

    @property
    def overall(self) -> FormTally:
        return self.home.plus(self.away)

    @property
    def played(self) -> int:
        return round(self.home.played + self.away.played)


@dataclass(slots=True)
class ClubForm:
    campaigns: list[SeasonForm] = field(default_factory=list)  # The latest last.
    # In the present division, older matches fading.
    lately: FormTally = field(default_factory=FormTally)
    form: str = ""  # In the present division, such as "WWDLW", the latest last.

    def campaign_of(self, match: Match) -> SeasonForm:
        latest = self.campaigns[-1] if self.campaigns else None
        if latest and (latest.season, latest.division) == (match.season, match.division):
            return latest
        if latest and (latest.division != match.division or latest.season < match.season - 1):
            self.lately, self.form = FormTally(), ""
        kept = [past for past in self.campaigns if past.season > match.season - SEASONS_KEPT]
        self.campaigns = [*kept, SeasonForm(match.season, match.division)]
        return self.campaigns[-1]


@dataclass(slots=True)
class LeagueForm:
    dossiers: dict[str, ClubForm] = field(default_factory=dict)

    def recent(self, club: str, season: int) -> list[SeasonForm]:
        """This season and the last; anything older is another team."""
        campaigns = self.dossiers[club].campaigns if club in self.dossiers else []
        return [each for each in campaigns if each.season >= season - 1]

    def span(self, club: str, season: int) -> list[SeasonForm]:
        """The Premier League seasons that describe it now."""
        recent = [each for each in self.recent(club, season) if each.league.has_squads]
        return recent[-1:] if recent and recent[-1].played >= STANDS_ALONE else recent

    def promotion(self, club: str, season: int) -> FormTally:
        """Last season, if it was spent in the Championship."""
        below = (each for each in self.recent(club, season) if not each.league.has_squads)
        return combined(each.overall for each in below)

    def observe(self, match: Match, levels: Mapping[str, int]) -> None:
        """Take in a finished match; `levels` rates clubs before it, from 0 (top) to 2 (bottom)."""
        for side, opponent in ((match.home, match.away), (match.away, match.home)):
            dossier = self.dossiers.setdefault(side.club, ClubForm())
            campaign = dossier.campaign_of(match)
            tally = FormTally.of(side, opponent)
            if side is match.home:
                campaign.home = campaign.home.plus(tally)
            else:
                campaign.away = campaign.away.plus(tally)
            if match.shots:
                campaign.shots.observe(match.shots, side is match.home)
            is_unchanged = side.formation is campaign.last_formation
            campaign.formation_run = campaign.formation_run * is_unchanged + 1
            campaign.last_formation = side.formation
            if (level := levels.get(opponent.club)) is not None:
                campaign.against[level] = campaign.against[level].plus(tally)
            dossier.lately = dossier.lately.plus(tally, FADING)
            letter = RESULT_LETTERS[result_of(side.goals, opponent.goals)]
            dossier.form = (dossier.form + letter)[-FORM_LENGTH:]
