"""`!fixtures`: the matches in play and to come, by club, competition, day, month or round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError
from bot.core.live import LiveScores, is_under_way
from bot.core.markup import listed, timestamp
from bot.core.reply import Call, Choice, Field, Menu, Reply, Value, choice
from bot.core.request import Request
from bot.core.scorelines import NO_SCORE_YET, scoreline, versus
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.subscriptions import EVERY_CLUB
from bot.language.dates import day_of, day_text
from bot.language.entities import own_club
from bot.language.options import (
    COMPETITION_OPTION,
    own_other_league,
    read_club,
    read_competition,
    read_day,
    read_month,
    read_round,
)
from inference.football.competitions import PREMIER_LEAGUE, Competition
from inference.football.leagues import playing_order
from inference.football.records import Fixture, MatchStatus
from inference.forecast import Venue
from inference.predictor import Predictor

SHOWN = 10  # A whole round.
LONGEST_LIST = 14  # One that is this long is not worth cutting.
UNDATED_HEADINGS = {
    MatchStatus.POSTPONED: "Postponed",
    MatchStatus.ABANDONED: "Abandoned",
    MatchStatus.SCHEDULED: "Date to be set",
}
DAYS_AHEAD = "I learn of {} fixtures only a few days ahead, and of results days late."


@dataclass(frozen=True, slots=True)
class FixtureSearch:
    club: str | None
    opponent: str | None
    competition: Competition | None
    day: date | None
    month: date | None
    round: int | None
    venue: Venue | None  # The club's.

    @property
    def period(self) -> str:
        """Such as “in March”; nothing, for whatever comes next."""
        if self.day:
            return f"on {day_text(self.day)}"
        if self.month:
            return f"in {self.month:%B %Y}"
        return f"in round {self.round}" if self.round else ""

    def finds(self, fixture: Fixture) -> bool:
        clubs = None, fixture.home, fixture.away
        there = fixture.home if self.venue is Venue.HOME else fixture.away
        day = fixture.kickoff and (self.day or self.month) and day_of(fixture.kickoff)
        return (
            self.club in clubs
            and self.opponent in clubs
            and (self.venue is None or (self.club == there and not fixture.is_neutral))
            and (self.competition is None or self.competition.key == fixture.competition)
            and self.round in (None, fixture.gameweek)
            and (self.day is None or self.day == day)
            and (self.month is None or self.month == (day and day.replace(day=1)))
        )


def _fixtures(freshness: FixtureFreshness, request: Request) -> Reply:
    predictor, now = request.predictor, request.now
    search = _search(request, predictor)
    league = _other_league(search, predictor)
    known = predictor.all_fixtures if league or search.club else predictor.fixtures
    if not predictor.all_fixtures:
        raise RefusalError(
            "I have no fixture list yet; it comes with my first sync (`touchline sync`). "
            f"Until then, `{request.prefix}predict` takes any two clubs."
        )
    wanted = filter(search.finds, (*known, *predictor.undecided_ties))
    found = request.live.apply(sorted(wanted, key=playing_order))
    is_whole = bool(search.period or search.opponent)
    dated = [each for each in found if each.kickoff and (is_whole or _is_current(each, now))]
    undated = [each for each in found if not (each.kickoff or each.score)]
    fault = "" if league else freshness.fault()
    warning = f"⚠️ These may have changed, as {fault}." if fault else ""
    note = _limits(search, league)
    if request.options.get("limit") == 1:
        return _next_match(request, search, dated, warning or note)
    skip = next(iter(request.numbers("skip")), 0)
    playing = sum(is_under_way(each, now) for each in dated)
    is_short = is_whole and len(dated) - skip <= LONGEST_LIST
    shown = dated[skip:] if is_short else dated[skip : skip + max(SHOWN, playing + 1)]
    lines = [_line(each, request.live, now, search.competition) for each in shown]
    buttons = []
    if skip + len(shown) < len(dated):
        options = {**request.options, "skip": skip + len(shown)}
        words = f"{_whose(search)} {dated[skip + len(shown)].kickoff:%B}"
        buttons.append(Choice("Later matches", Call("fixtures", options=options), words, True))
    if search.club and "club" not in request.options and not (search.opponent or search.venue):
        everyone = Call("fixtures", options={**request.options, "club": EVERY_CLUB})
        buttons.append(Choice("Every club", everyone, f"{PREMIER_LEAGUE.name} {search.period}"))
    if search.competition and "competition" not in request.options:
        theirs = Call("fixtures", options={**request.options, "competition": PREMIER_LEAGUE.key})
        buttons.append(
            Choice(PREMIER_LEAGUE.name, theirs, f"{PREMIER_LEAGUE.name} {search.period}")
        )
    forecasts = [_forecast(each, versus(each)) for each in shown if _can_forecast(each, now)]
    has_cups = not (search.club or search.competition) and any(each.tie for each in shown)
    return Reply(
        "\n".join(filter(None, [warning and f"{warning}\n", *(lines or [_nothing(search)])])),
        title=f"{_whose(search)}{' and cup' * has_cups} fixtures {search.period}".strip(),
        fields=[
            Field(heading, listed(pairs))
            for status, heading in UNDATED_HEADINGS.items()
            if (pairs := [versus(each) for each in undated if each.status is status])
        ],
        footer=note,
        buttons=buttons,
        menus=[Menu("Forecast a match", forecasts)] if forecasts else [],
        data=_data(search, [*shown, *undated], request.live),
    )


def _search(request: Request, predictor: Predictor) -> FixtureSearch:
    """A month of every club's matches is too long, so that is the asker's club's by default."""
    is_all = str(request.options.get("club", "")).lower() == EVERY_CLUB
    club = None if is_all else read_club(request)
    opponent, competition = read_club(request, "opponent"), read_competition(request)
    month, number = read_month(request), read_round(request)
    venue = Venue(str(request.options["venue"])) if "venue" in request.options else None
    wants_own = opponent or venue or "limit" in request.options or (month and request.chosen_club)
    if wants_own and not (club or is_all or (competition and not (opponent or venue))):
        club = own_club(request)
    if not (club or is_all or competition or isinstance(number, int)):
        competition = own_other_league(request)
    if number == "next":
        coming = (each for each in predictor.fixtures if _is_current(each, request.now))
        number = next((each.gameweek for each in coming if each.gameweek), PREMIER_LEAGUE.rounds)
    search = FixtureSearch(
        club,
        None if opponent == club else opponent,
        competition,
        read_day(request),
        month,
        int(number) if number else None,
        venue if club else None,
    )
    if search.round and _other_league(search, predictor):
        if read_round(request) == "next":
            return replace(search, round=None)
        raise RefusalError("I know rounds’ numbers only in the Premier League. Ask for a day.")
    return search


def _other_league(search: FixtureSearch, predictor: Predictor) -> Competition | None:
    """The league that is asked about, unless the Premier League's sources cover the question."""
    if asked := search.competition:
        return asked if asked.tier and not asked.has_squads else None
    if search.club is None or {search.club, search.opponent} & {*predictor.clubs}:
        return None
    return predictor.league_of(search.club)


def _limits(search: FixtureSearch, league: Competition | None) -> str:
    if league and league.has_table:
        return DAYS_AHEAD.format(league.name)
    if league:
        return f"I keep no {league.name} fixtures, only its clubs’ ties with Premier League sides."
    is_cup = search.competition and not search.competition.tier
    return "I have only the ties of Premier League clubs." if is_cup else ""


def _whose(search: FixtureSearch) -> str:
    clubs = " vs ".join(filter(None, (search.club, search.opponent)))
    competition = search.competition or (None if clubs else PREMIER_LEAGUE)
    return " ".join(filter(None, [clubs, competition.name if competition else None, search.venue]))


def _nothing(search: FixtureSearch) -> str:
    if search.period:
        return f"I know of no such match {search.period}."
    return f"I know of no {'meeting this season' if search.opponent else 'match to come'}."


def _next_match(
    request: Request, search: FixtureSearch, dated: Sequence[Fixture], note: str
) -> Reply:
    now = request.now
    playing = [each for each in dated if is_under_way(each, now)][:1]
    coming = [each for each in dated if _is_current(each, now) and not is_under_way(each, now)][:1]
    lines = [f"Now: {_line(each, request.live, now)}" for each in playing]
    for each in coming:
        wait = f" ({timestamp(each.kickoff, 'R')})" if each.kickoff and each.time_is_set else ""
        lines.append(f"Next: {_line(each, request.live, now)}{wait}")
    if not coming:
        lines.append(f"I know of no {_whose(search)} match to come.")
    forecasts = [_forecast(each, "Forecast") for each in coming if _can_forecast(each, now)]
    subject: dict[str, Value] = {}
    for each in coming[: len(forecasts)]:
        club = search.club or each.home
        subject = {"club": club, "opponent": each.opponent_of(club)}
    return Reply(
        "\n".join(filter(None, [*lines, note])),
        buttons=[*forecasts, choice("More fixtures", "fixtures", club=search.club)],
        data=_data(search, [*playing, *coming], request.live),
        subject=subject,
    )


def _is_current(fixture: Fixture, now: datetime) -> bool:
    is_coming = fixture.score is None and fixture.kickoff is not None and fixture.kickoff > now
    return is_coming or is_under_way(fixture, now)


def _can_forecast(fixture: Fixture, now: datetime) -> bool:
    return fixture.candidates is None and _is_current(fixture, now)


def _forecast(fixture: Fixture, label: str) -> Choice:
    venue = Venue.NEUTRAL if fixture.is_neutral else Venue.HOME
    button = choice(label, "predict", club=fixture.home, opponent=fixture.away, venue=venue.value)
    return replace(button, words=f"{versus(fixture)} {venue}")


def _line(
    fixture: Fixture, live: LiveScores, now: datetime, heading: Competition | None = None
) -> str:
    """Its competition is named unless that goes without saying."""
    assert fixture.kickoff
    score = fixture.score
    if score:
        went_to_penalties = fixture.ending and fixture.ending.had_shoot_out
        when = "then penalties · " * bool(went_to_penalties) + timestamp(fixture.kickoff, "D")
    elif match := live.of(fixture):
        score, when = match.score, f"🔴 {match.clock}"
    elif is_under_way(fixture, now):
        when = NO_SCORE_YET
    elif not fixture.time_is_set:
        when = f"around {timestamp(fixture.kickoff, 'D')}, time to be set"
    else:
        when = timestamp(fixture.kickoff) + ", no result yet" * (fixture.kickoff < now)
    billing = "" if fixture.is_league else fixture.billing
    billing = billing.removeprefix(heading.name if heading else "").strip(" ,")
    return " · ".join(filter(None, [f"**{scoreline(fixture.clubs, score)}**", when, billing]))


def _data(
    search: FixtureSearch, fixtures: Sequence[Fixture], live: LiveScores
) -> dict[str, object]:
    keys = ("home", "away", "kickoff", "time_is_set", "gameweek", "status", "competition")
    rows = [
        {key: getattr(each, key) for key in keys}
        | {"score": each.score or (match and match.score), "minute": match and match.minute.regular}
        for each in fixtures
        for match in [None if each.score else live.of(each)]
    ]
    return {"club": search.club, "fixtures": rows}


def fixtures_command(freshness: FixtureFreshness) -> Command:
    return Command(
        "fixtures",
        partial(_fixtures, freshness),
        Section.MATCHDAY,
        "The matches in play and to come, in your time zone.",
        usage="[club] [vs <opponent>] [home or away] [competition] [day, month or round]",
        examples=[
            "fixtures",
            "fixtures tomorrow",
            "fixtures March",
            "fixtures gw27",
            "fixtures Arsenal vs City",
            "fixtures La Liga",
            "fixtures Arsenal",
        ],
        details=(
            "The next ten matches of the Premier League’s clubs, cup ties included (or of your "
            "club’s league, if it is another), with the score "
            "and clock of any in play. A day, month, round or opponent also shows results. Days "
            "are London’s, and a month is your own club’s unless you name another. `next` gives "
            "just your club’s next match.\n"
            "Fixtures in the Championship, La Liga, Serie A, the Bundesliga and Ligue 1 reach me "
            "only a few days ahead. I need one sync before I have any."
        ),
        aliases=["fixture", "schedule", "matches"],
        options=[
            Option("club", "One club’s; the league’s by default", complete=complete_club),
            Option("opponent", "Just the matches against this club", complete=complete_club),
            Option("venue", "Just the club’s home or away matches", choices=["home", "away"]),
            COMPETITION_OPTION,
            Option("day", "Such as tomorrow, or 5 December"),
            Option("month", "Such as March"),
            Option("round", "A gameweek’s number, or next"),
        ],
    )
