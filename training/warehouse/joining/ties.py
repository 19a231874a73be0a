"""The league's clubs' cup ties as fixtures: their terms, legs and endings, and who played."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from anyascii import anyascii

from inference.football.formations import PLAYERS
from inference.football.leagues import UNDATED, playing_order
from inference.football.records import CupTie, Fixture, MatchStatus
from inference.football.scores import MATCH_MINUTES
from inference.football.ties import Decider, Score, TieEnding, TieStage, TieTerms
from training.sources import fpl_core, openfootball, premier_league
from training.sources.tables import PlayerRow, TieSelectionRow
from training.warehouse.joining.agreement import agree, score_of
from training.warehouse.joining.claims import Pairing
from training.warehouse.joining.matches import team_sheet, with_status
from training.warehouse.joining.season import SeasonRows
from training.warehouse.joining.tie_claims import ClaimedTie, TieClaim, TieClaims
from training.warehouse.store import Warehouse

Claims = Mapping[str, TieClaim]  # By source.

EXTRA_TIME_MINUTES = 110  # Nobody plays so long without it.
TRUE_STARTS_FROM = 2026  # Before then FPL-Core has substitutes playing from the start.


class SeasonTies:
    def __init__(self, warehouse: Warehouse, rows: SeasonRows) -> None:
        self._rows = rows
        self._codes = {club: code for code, club in rows.clubs.items() if code is not None}
        selections = warehouse.rows(TieSelectionRow, rows.season)
        self._selections = {(row.match_id, row.club_code): row.starters for row in selections}
        self.fixtures: list[Fixture] = []
        self.parts: list[CupTie] = []  # Each club's, in the ties that it has played.
        claims = TieClaims(warehouse, rows)
        for tie in claims.ties:
            self._add(tie)
        for claim in claims.unnamed:
            if claim.is_result:
                self.parts += self._parts(None, claim)
        self.fixtures.sort(key=playing_order)

    def _add(self, tie: ClaimedTie) -> None:
        days = {pairing: _around(claims) or UNDATED for pairing, claims in tie.matches.items()}
        has_legs = len(set(days.values()) - {UNDATED}) == 2
        first_leg = None
        for leg, pairing in enumerate(sorted(days, key=days.__getitem__), 1):
            claims = tie.matches[pairing]
            terms = _terms(tie.stage, leg if has_legs else None, first_leg)
            if fixture := self._fixture(pairing, claims, terms, tie.stage):
                self.fixtures.append(fixture)
                first_leg = fixture.score and fixture.score[::-1]
                if fixture.score:
                    self.parts += self._parts(fixture, claims.get(fpl_core.NAME))

    def _fixture(
        self, pairing: Pairing, claims: Claims, terms: TieTerms, stage: TieStage | None
    ) -> Fixture | None:
        listed = {
            source: self._believed(claim, terms)
            for source, claim in claims.items()
            if source != openfootball.NAME
        }
        match, late = agree(listed) if listed else None, claims.get(openfootball.NAME)
        score = (match and match.score) or _final_score(late, terms)
        if not (match or score):
            return None
        kickoff = (match and match.kickoff) or (late.kickoff if late and score else None)
        surest = min(claims.values(), key=lambda claim: claim.rank)
        feed_id = listed[premier_league.NAME].row.match_id if premier_league.NAME in listed else ""
        fixture = Fixture(
            self._rows.season,
            *pairing,
            kickoff,
            time_is_set=bool(match and match.kickoff),
            score=score,
            home_sheet=team_sheet(self._rows.announced(feed_id, True, kickoff)),
            away_sheet=team_sheet(self._rows.announced(feed_id, False, kickoff)),
            competition=str(surest.row.competition),
            meeting=stage.meeting if stage else 1,
            feed_id=feed_id,
            tie=terms,
            ending=self._ending(score, terms, claims) if score else None,
            candidates=surest.candidates,
        )
        return with_status(fixture, match.status) if match and not score else fixture

    def _believed(self, claim: TieClaim, terms: TieTerms) -> TieClaim:
        """We do not know that the feed keeps a shoot-out's kicks out of its score."""
        score = score_of(claim.row)
        if claim.row.had_shoot_out and score and (terms.head_start or 0) + score[0] != score[1]:
            self._rows.claims.note(claim, "it went to penalties from a score that is not level")
            return replace(claim, status=MatchStatus.IN_PLAY)
        return claim

    def _ending(self, score: Score, terms: TieTerms, claims: Claims) -> TieEnding:
        feed, late = claims.get(premier_league.NAME), claims.get(openfootball.NAME)
        after_90 = score_of(late.row) if late else None
        is_level = _is_level(score, terms)
        signs = (
            feed.row.had_extra_time if feed else None,
            None if terms.may_have_extra_time else False,
            is_level or None,
            after_90 != score if after_90 else None,
            self._ran_long(claims.get(fpl_core.NAME)),
        )
        had_extra_time = next((sign for sign in signs if sign is not None), None)
        had_shoot_out = is_level or bool(feed and feed.row.had_shoot_out)
        return TieEnding(
            had_extra_time,
            had_shoot_out,
            (after_90 or _only_level_score(score, terms)) if had_extra_time else None,
            late.row.shoot_out if late and had_shoot_out else None,
        )

    def _ran_long(self, core: TieClaim | None) -> bool | None:
        played = self._rows.performances[core.row.match_id] if core and core.is_result else []
        longest = max((row.minutes for row in played), default=0)
        return longest > EXTRA_TIME_MINUTES if longest >= MATCH_MINUTES else None

    def _parts(self, fixture: Fixture | None, core: TieClaim | None) -> Iterator[CupTie]:
        if fixture:
            sheets = {fixture.home: fixture.home_sheet, fixture.away: fixture.away_sheet}
        else:
            sheets = dict.fromkeys(core.pairing if core else ())
        kickoff = fixture.kickoff if fixture else core.kickoff if core else None
        for club, sheet in sheets.items():
            if kickoff and club in self._codes:
                minutes, starters = self._recorded(core, club) if core else ({}, ())
                starters = sheet.starters if sheet else starters
                if minutes := minutes or dict.fromkeys(starters, MATCH_MINUTES):
                    yield CupTie(club, kickoff, minutes, fixture, starters)

    def _recorded(self, core: TieClaim, club: str) -> tuple[dict[int, int], tuple[int, ...]]:
        """Each player's minutes, and the starters, as FPL-Core has them."""
        rows, code = self._rows, self._codes[club]
        teams = rows.teams_in(core.row.gameweek)
        played = {
            rows.people[row.fantasy_id]: row
            for row in rows.performances[core.row.match_id]
            if row.minutes and teams.get(row.fantasy_id) == code
        }
        starters = [person for person, row in played.items() if row.from_start]
        if rows.season < TRUE_STARTS_FROM or len(starters) > PLAYERS:
            starters = []
        named = self._selections.get((core.row.match_id, code), ())
        if len(named) == PLAYERS and not core.is_reused:
            by_minutes = sorted(played, key=lambda person: -played[person].minutes)
            starters = [rows.people[key] for key, _ in named if key in rows.people]
            for name in (name for key, name in named if key not in rows.people):
                others = (each for each in by_minutes if each not in starters)
                starters += [each for each in others if _is_called(each, name)][:1]
        minutes = {person.code: row.minutes for person, row in played.items()}
        return minutes, tuple(person.code for person in starters)


def _around(claims: Claims) -> datetime | None:
    in_order = sorted(claims.values(), key=lambda claim: claim.rank)
    return next(filter(None, (claim.around for claim in in_order)), None)


def _terms(stage: TieStage | None, leg: int | None, first_leg: Score | None) -> TieTerms:
    """One leg that is listed without the other could be either."""
    if stage is None:
        return TieTerms()
    decider: Decider | None = stage.decider if stage.legs == 1 or leg else None
    first_leg = first_leg if leg == 2 else None
    return TieTerms(stage.name, decider, leg, first_leg, stage.is_neutral, stage.rotation)


def _is_level(score: Score, terms: TieTerms) -> bool:
    """Whether that score leaves the tie still to be settled."""
    return terms.head_start is not None and terms.head_start + score[0] == score[1]


def _final_score(late: TieClaim | None, terms: TieTerms) -> Score | None:
    """We have only openfootball's score after 90 minutes, which must have been the end."""
    score = score_of(late.row) if late else None
    if (
        score
        and terms.may_have_extra_time
        and (terms.head_start is None or _is_level(score, terms))
    ):
        return None
    return score


def _only_level_score(score: Score, terms: TieTerms) -> Score | None:
    """The score after 90 minutes, if only one could have led to extra time and then to this."""
    if terms.head_start is None:
        return None
    home, away = max(-terms.head_start, 0), max(terms.head_start, 0)
    return (home, away) if min(score[0] - home, score[1] - away) == 0 else None


def _is_called(person: PlayerRow, name: str) -> bool:
    """A line-up has “B. White”, or all that a player goes by."""
    own = _words(f"{person.first_name} {person.second_name} {person.web_name}")
    return any(word in own for word in _words(name)[-1:])


def _words(name: str) -> list[str]:
    return anyascii(name).lower().replace(".", " ").replace("-", " ").split()
