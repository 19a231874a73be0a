"""`!scores`: the matches in play, or else the latest results, with their scorers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError
from bot.core.live import is_under_way
from bot.core.markup import counted, listed, plain, timestamp
from bot.core.reply import Call, Choice, Reply, choice
from bot.core.request import Request
from bot.core.scorelines import NO_SCORE_YET, describe_ending, goal_data, scoreline, scorers, versus
from bot.features.matchday.terms import can_follow
from bot.language.dates import day_of, day_text
from bot.language.options import (
    COMPETITION_OPTION,
    own_other_league,
    read_club,
    read_competition,
    read_day,
)
from inference.football.competitions import PREMIER_LEAGUE, TABLE_LEAGUES, Competition
from inference.football.events import MatchEvent, red_cards_in
from inference.football.live import LiveMatch
from inference.football.records import MATCH_LENGTH, Fixture

CLUB_RESULTS = 3
MOST_RESULTS = 12  # A round of the largest league.
ONE_ROUND = timedelta(days=3, hours=12)  # From Friday night to Monday night.
LATE_RESULTS = "Results from this league reach me days late, and without scorers."
FEED_OFF = "My live feed is switched off, so I have scores only some time after the whistle."


@dataclass(frozen=True, slots=True)
class ScoreRow:
    fixture: Fixture
    live: LiveMatch | None  # Only while it is in play.
    is_under_way: bool

    @property
    def score(self) -> tuple[int, int] | None:
        return self.live.score if self.live else self.fixture.score

    @property
    def events(self) -> Sequence[MatchEvent]:
        return self.live.events if self.live else self.fixture.events


def _scores(has_feed: bool, request: Request) -> Reply:
    clubs = [club for name in ("club", "opponent") if (club := read_club(request, name))]
    competition, day = read_competition(request), read_day(request, past=True)
    rows = [_row(request, each) for each in _fixtures(request, clubs, competition)]
    own = None if clubs or competition else own_other_league(request)
    is_quiet = not any(each.is_under_way for each in rows)
    if own and is_quiet and request.predictor.league(own.key).results_until:
        competition, rows = own, [_row(request, each) for each in _fixtures(request, (), own)]
    subject = " vs ".join(clubs) or (competition.name if competition else "")
    under_way = [each for each in rows if each.is_under_way]
    is_live = not all(each.fixture.is_reported_late for each in under_way)
    if day:
        shown, heading = [each for each in rows if _day_of(each.fixture) == day], day_text(day)
    elif is_live:
        days = {_day_of(each.fixture) for each in under_way}
        over = [each for each in rows if each.fixture.score and _day_of(each.fixture) in days]
        shown, heading = under_way + over[::-1], "Live scores"
    else:
        shown, heading = under_way + _latest(rows, clubs), "Latest results"
    opening = ""
    if not shown:
        latest = _latest(rows, clubs) if day else []
        opening, shown = _nothing(request, rows, day, has_latest=bool(latest)), latest
        heading = "Latest results" if latest else "Scores"
    paragraphs = [
        opening,
        _listing(shown, request.now, has_days=bool(opening) or not (day or is_live)),
    ]
    if not day:
        paragraphs.append(_missing(request, rows))
    is_late = bool(rows) and all(each.fixture.is_reported_late for each in rows)
    is_late = is_late or bool(competition and competition.tier and not competition.has_squads)
    is_blind = (
        not has_feed and is_live and any(each.is_under_way and not each.live for each in shown)
    )
    again = Choice("Refresh", Call("scores", options=request.options))
    buttons = [again, *_chances_button(under_way)] if is_live and not day else []
    if own and competition:
        theirs = Call("scores", options={**request.options, "competition": PREMIER_LEAGUE.key})
        buttons.append(Choice(PREMIER_LEAGUE.name, theirs, PREMIER_LEAGUE.name))
    return Reply(
        "\n\n".join(filter(None, paragraphs)),
        title=f"{heading}: {subject}" if subject else heading,
        footer=LATE_RESULTS if is_late else FEED_OFF * is_blind,
        data={"matches": [_as_data(each) for each in shown]},
        buttons=buttons,
        rests_on_results=not (is_late or is_live),
    )


def _fixtures(
    request: Request, clubs: Sequence[str], competition: Competition | None
) -> Sequence[Fixture]:
    """Unless a club or a competition is named, those of the Premier League's clubs."""
    predictor = request.predictor
    leagues = listed([each.name for each in TABLE_LEAGUES])
    if competition and competition.tier and not competition.has_table:
        raise RefusalError(
            f"I have no {competition.name} scores. I follow these leagues: {leagues}."
        )
    fixtures = [
        each
        for each in (predictor.all_fixtures if clubs or competition else predictor.fixtures)
        if all(club in (each.home, each.away) for club in clubs)
        and (competition is None or each.competition == competition.key)
    ]
    if not fixtures and (strangers := [e for e in clubs if not can_follow(e, predictor)]):
        raise RefusalError(
            f"I have no scores for {strangers[0]}. I follow these leagues: {leagues}, and the "
            "cup ties of Premier League clubs."
        )
    return request.live.apply(fixtures)


def _row(request: Request, fixture: Fixture) -> ScoreRow:
    is_on = is_under_way(fixture, request.now)
    return ScoreRow(fixture, request.live.of(fixture) if is_on else None, is_on)


def _latest(rows: Sequence[ScoreRow], clubs: Sequence[str]) -> list[ScoreRow]:
    """The newest first: a club's last few, or else about a round."""
    played = [(each.fixture.kickoff, each) for each in reversed(rows) if each.fixture.score]
    dated = [(kickoff, row) for kickoff, row in played if kickoff]
    if clubs:
        return [row for _, row in dated[:CLUB_RESULTS]]
    return [row for kickoff, row in dated[:MOST_RESULTS] if dated[0][0] - kickoff < ONE_ROUND]


def _nothing(
    request: Request, rows: Sequence[ScoreRow], day: date | None, *, has_latest: bool
) -> str:
    if not request.predictor.all_fixtures:
        return "I have no results yet; they come with my first sync (`touchline sync`)."
    if day:
        return (
            f"I know of no such match on {day_text(day)}." + " These are the latest." * has_latest
        )
    coming = (e.fixture for e in rows if e.fixture.kickoff and e.fixture.kickoff > request.now)
    if (first := next(coming, None)) and first.kickoff:
        return (
            f"No result yet this season. Next is **{versus(first)}**, on "
            f"{timestamp(first.kickoff)}."
        )
    return "I have no such result this season."


def _missing(request: Request, rows: Sequence[ScoreRow]) -> str:
    """Otherwise an old result could be taken for the last one."""
    overdue = [
        each.fixture
        for each in rows
        if each.fixture.kickoff and each.fixture.kickoff + MATCH_LENGTH <= request.now
        if not (each.score or each.is_under_way)
    ]
    if len(overdue) == 1:
        return f"I am waiting for the result of {versus(overdue[0])}."
    return f"I am waiting for {counted(len(overdue), 'more result')}." if overdue else ""


def _listing(rows: Sequence[ScoreRow], now: datetime, *, has_days: bool) -> str:
    """Several matches on a day share its heading."""
    days = [_day_of(each.fixture) for each in rows]
    is_grouped = has_days and len(set(days)) < len(days)
    is_mixed = len({each.fixture.competition for each in rows}) > 1
    is_any_on = any(each.is_under_way for each in rows)
    lines = []
    for place, (row, day) in enumerate(zip(rows, days, strict=True)):
        if is_grouped and day and day not in days[:place]:
            lines.append(f"{chr(10) * bool(place)}__{day_text(day)}__")
        fixture = row.fixture
        is_plain = fixture.competition == PREMIER_LEAGUE.key or (fixture.is_league and not is_mixed)
        state = "full time" if is_any_on and fixture.score else _state(row, now)
        notes = [state, day_text(day) if day and has_days and not is_grouped else ""]
        notes.append("" if is_plain else fixture.billing)
        pairing = f"{'🔴 ' * bool(row.live)}**{scoreline(fixture.clubs, row.score)}**"
        lines.append(" · ".join([pairing, *filter(None, notes)]))
        if details := _details(row):
            lines.append(f"-# {details}")
    return "\n".join(lines)


def _state(row: ScoreRow, now: datetime) -> str:
    fixture = row.fixture
    if row.live:
        return row.live.clock
    if fixture.score or fixture.kickoff is None:
        return ""
    if row.is_under_way:
        return NO_SCORE_YET
    return timestamp(fixture.kickoff, "t") if now < fixture.kickoff else "no result yet"


def _details(row: ScoreRow) -> str:
    """The scorers, home side's first; then red cards, and what a tie's score leaves unsaid."""
    if row.score is None:
        return ""
    sides = [scorers(row.events, side, scored) for side, scored in enumerate(row.score)]
    sent_off = ", ".join(plain(each.name) for each in red_cards_in(row.events) if each.name)
    parts = [" | ".join(filter(None, sides)), sent_off and f"🟥 {sent_off}"]
    ending = row.fixture.ending
    needs_telling = row.fixture.aggregate or (
        ending and (ending.had_extra_time or ending.had_shoot_out)
    )
    if needs_telling and not row.live:
        parts.append(describe_ending(row.fixture))
    return " · ".join(filter(None, parts))


def _chances_button(under_way: Sequence[ScoreRow]) -> list[Choice]:
    live = under_way[0].live
    if len(under_way) > 1 or (live and live.is_past_normal_time):
        return []
    fixture = under_way[0].fixture
    return [choice("The chances now", "predict", club=fixture.home, opponent=fixture.away)]


def _day_of(fixture: Fixture) -> date | None:
    return day_of(fixture.kickoff) if fixture.kickoff else None


def _as_data(row: ScoreRow) -> dict[str, object]:
    fixture = row.fixture
    return {
        "home": fixture.home,
        "away": fixture.away,
        "competition": fixture.competition,
        "kickoff": fixture.kickoff,
        "status": fixture.status,
        "minute": row.live and row.live.minute.regular,
        "score": row.score,
        "goals": goal_data((fixture.home, fixture.away), row.events),
    }


def scores_command(*, has_feed: bool) -> Command:
    return Command(
        "scores",
        partial(_scores, has_feed),
        Section.MATCHDAY,
        "The matches in play, or else the latest results, with scorers.",
        usage="[club, league or day]",
        examples=["scores", "results Arsenal", "scores La Liga", "scores yesterday"],
        details=(
            "On its own it covers the Premier League’s clubs, in the cups too; with none playing, "
            "your club’s league. Name a club for its "
            "match or its last three results, two clubs for their meetings this season, or a day "
            "for all of that day’s matches. Results from the Championship, La Liga, Serie A, the "
            "Bundesliga and Ligue 1 come days late, and without scorers."
        ),
        aliases=["results", "result", "live", "score"],
        options=[
            Option("club", "One club’s matches", complete=complete_club),
            Option("opponent", "Only against this club", complete=complete_club),
            COMPETITION_OPTION,
            Option("day", "Such as “yesterday”, “Saturday” or “5 December”"),
        ],
    )
