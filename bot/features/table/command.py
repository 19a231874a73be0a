"""`!table`: a league's standings and chances, one race in a line, or what a result would do."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import counted, listed, ordinal
from bot.core.reply import Call, Choice, Reply, choice
from bot.core.request import TERMINAL_ID, Request
from bot.core.scorelines import scoreline
from bot.features.table.league_table import FAINTEST, LeagueTable, TableMaker
from bot.features.table.picture import draw_table, write_table
from bot.language.entities import own_club
from bot.language.options import own_other_league, read_club, read_competition
from inference.football.competitions import CHAMPIONSHIP, PREMIER_LEAGUE, TABLE_LEAGUES, Competition
from inference.football.leagues import LeagueSeason
from inference.football.records import MATCH_LENGTH, Fixture
from inference.football.seasons import long_date, season_name, season_of
from inference.football.standings import LeagueStanding
from inference.predictor import Predictor

CONTENDERS = 3  # Named in a summary; a race on its own has as many more as it has places.
WORTH_NAMING = 0.03
WORTH_TELLING = 0.01  # Of a move in a chance.
LEAST_ODDS = "<1%"
PROMOTION_RACES = ("promotion", "play-offs")
RACES = ("title", "top four", "relegation", *PROMOTION_RACES)
SUPPOSED_SCORES = {"win": (1, 0), "draw": (1, 1), "loss": (0, 1)}
VERBS = {"win": "beat", "draw": "draw with", "loss": "lose to"}


def _table(request: Request) -> Reply:
    predictor, named = request.predictor, read_club(request)
    league = _league(request, predictor, named)
    maker = TableMaker(predictor, request.live, league.key)
    season = maker.season
    if not season.clubs:
        wait = "days late" if predictor.fixtures else "with my first sync (`touchline sync`)"
        raise RefusalError(
            f"I have no {league.name} results yet: they come {wait}. "
            f"Until then, `{request.prefix}predict` takes any two clubs."
        )
    club = named or own_club(request)
    if named and named not in season.clubs and season.is_complete:
        raise RefusalError(
            f"{named} are not in the {league.name} table for {season_name(season.season)}."
        )
    before = table = maker.table()
    marked, supposing, race = [club], "", _race(request, league)
    if result := _one_of(request, "result", list(SUPPOSED_SCORES)):
        match = _supposed(season, club, read_club(request, "opponent"), result, request.now)
        table = maker.table(match)
        marked.append(match.opponent_of(club))
        supposing = f"If {club} {VERBS[result]} {marked[1]}"
    marked = [each for each in marked if each in season.clubs]
    reply = Reply(
        data=_data(table),
        rests_on_results=league.has_squads,
        subject={"competition": league.key},
    )
    caveat, wanted = _caveat(before, request.now), own_other_league(request)
    if wanted and league.has_squads and not (named or "competition" in request.options):
        caveat = _joined(caveat, f"I have no {wanted.name} results yet, or I would show you those.")
    if race:
        lines = [_moves(before, table, club, [race]) if supposing else "", _race_line(table, race)]
        if supposing:
            lines[0] = f"{supposing}: {lines[0] or 'little changes'}."
        elif named or request.chosen_club:
            lines += [_outsider(table, race, each) for each in marked]
        whole = _again("Full table", request, race=None)
        return replace(reply, text=_joined(*lines, caveat), buttons=[whole])
    if supposing:
        lines = [_consequence(before, table, each) for each in marked]
        buttons = [
            _again(f"If {club} {VERBS[other]} {marked[-1]}", request, result=other)
            for other in SUPPOSED_SCORES
            if other != result
        ]
    else:
        lines = [_in_play(table), *_summary(table, marked)]
        buttons = [
            choice(f"Scout {each}", "scout", club=each) for each in marked if league.has_squads
        ]
    if not league.has_squads and not named and "competition" not in request.options:
        buttons.append(choice(PREMIER_LEAGUE.name, "table", competition=PREMIER_LEAGUE.key))
    text = _joined(*lines, caveat)
    if request.options.get("text") or request.origin.server == TERMINAL_ID:
        text = f"{text}\n\n{write_table(table)}".strip()
    else:
        buttons.append(replace(_again("As text", request, text=1), private=True))
    notes = ["I took the score to be {}–{}.".format(*SUPPOSED_SCORES[result]) if result else ""]
    notes += ["End is the expected final points." * bool(table.prospects), table.deductions]
    return replace(
        reply,
        text=text,
        title=supposing or table.name,
        footer=" ".join(filter(None, notes)),
        picture=draw_table(table, marked, supposing),
        buttons=buttons,
    )


def _league(request: Request, predictor: Predictor, named: str | None) -> Competition:
    """The one asked for, else the named club's, else the asker's if we have anything of it."""
    league = read_competition(request)
    if league is None and named is None and request.options.get("race") in PROMOTION_RACES:
        return CHAMPIONSHIP
    if league is None and named is None:
        league = own_other_league(request)
        return league if league and predictor.league(league.key).clubs else PREMIER_LEAGUE
    league = league or predictor.league_of(str(named))
    if league and league.has_table:
        return league
    whose = league.in_a_sentence if league else f"the league in which {named} play"
    offers = [choice(each.name, "table", competition=each.key) for each in TABLE_LEAGUES]
    raise RefusalError(f"I keep no table for {whose}. I do have these.", offers)


def _one_of(request: Request, option: str, words: list[str]) -> str:
    typed = str(request.options.get(option, ""))
    word = typed.lower().replace("_", " ")
    if word and word not in words:
        raise UsageError(f"“{typed}” is not {listed(words, 'or')}.")
    return word


def _race(request: Request, league: Competition) -> str:
    race, zones = _one_of(request, "race", list(RACES)), [zone.name for zone in league.zones]
    if race == "top four" and race not in zones:
        return "promotion"
    if race and race not in zones:
        raise RefusalError(f"There is no {race} in {league.in_a_sentence}.")
    return race


def _again(label: str, request: Request, **changes: str | int | None) -> Choice:
    options = {name: value for name, value in {**request.options, **changes}.items() if value}
    words = [str(options[name]) for name in ("competition", "club") if name in options]
    if result := options.get("result"):
        words[-1:] = ["if", str(options.get("club", "we")), VERBS[str(result)]]
        words.append(str(options.get("opponent", "them")))
    return Choice(label, Call("table", options=options), " ".join(words).replace("-", " "))


def _supposed(
    season: LeagueSeason, club: str, opponent: str | None, result: str, now: datetime
) -> Fixture:
    """The club's next such league match, with the least score that gives the result."""
    own = [each for each in season.fixtures if club in (each.home, each.away)]
    left = [each for each in own if each.score is None]
    left.sort(key=lambda each: not each.kickoff or each.kickoff < now - MATCH_LENGTH)
    if opponent in season.clubs and club in season.clubs and opponent != club:
        listed_pairs = {(each.home, each.away) for each in own}
        left += [
            Fixture(season.season, home, away, None, competition=season.key)
            for home, away in ((club, opponent), (opponent, club))
            if (home, away) not in listed_pairs
        ]
    for match in left:
        if opponent != club and opponent in (None, match.home, match.away):
            scored, conceded = SUPPOSED_SCORES[result]
            score = (scored, conceded) if match.home == club else (conceded, scored)
            return replace(match, score=score)
    offers = [
        choice(f"If {club} {VERBS[result]} {other}", "table", club=club, result=result)
        for match in left[:1]
        for other in {match.home, match.away} - {club}
    ]
    against = f" against {opponent}" if opponent else ""
    name = season.competition.name
    raise RefusalError(f"I know of no {name} match to come for {club}{against}.", offers)


def _name(zone: str) -> str:
    return "automatic promotion" if zone == "promotion" else zone


def _joined(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _caveat(table: LeagueTable, now: datetime) -> str:
    """What the table lacks."""
    season, league = table.season, table.season.competition
    if league.has_squads and not season.fixtures:
        return (
            f"I have no {season_name(season.season)} standings until my owner runs "
            "`touchline sync`, so I played the whole season from the opening day."
        )
    if league.has_squads:
        unplayed = (each for each in season.fixtures if each.score is None)
        overdue = sum(each.kickoff < now - MATCH_LENGTH for each in unplayed if each.kickoff)
        missing = overdue - sum(match.kickoff < now - MATCH_LENGTH for _, match in table.in_play)
        note = f"I am missing {counted(missing, 'result')}, which I simulated with the rest."
        return note if missing > 0 else ""
    if season.season < season_of(now):
        return f"I have nothing of {season_name(season_of(now))} yet: results reach me days late."
    notes = []
    if not table.prospects:
        notes.append(
            f"I have seen only {len(season.clubs)} of this season’s {league.size} clubs, "
            "so there are no season odds yet."
        )
    if not table.is_over:
        latest = f"; my latest is from {long_date(day)}" if (day := season.results_until) else ""
        notes.append(f"Results reach me days late{latest}.")
    return " ".join(notes)


def _in_play(table: LeagueTable) -> str:
    scores = (
        f"{scoreline(each.clubs, match.score)} ({match.clock})" for each, match in table.in_play
    )
    return f"🔴 **As it stands:** {', '.join(scores)}" if table.in_play else ""


def _summary(table: LeagueTable, marked: list[str]) -> Iterator[str]:
    if table.is_over:
        first = table.rows[0]
        yield f"**The season is over: {first.club} won it with {first.points} points.**"
    elif table.prospects:
        top = "promotion" if "promotion" in table.zones else "title"
        yield from (_race_line(table, zone, CONTENDERS) for zone in (top, "relegation"))
        yield from (_outlook(table, club) for club in marked)


def _contenders(table: LeagueTable, zone: str, most: int | None = None) -> list[str]:
    places = table.season.competition.places(zone, len(table.rows))
    clubs = sorted(table.prospects, key=lambda club: -table.chance(club, zone))
    named = clubs[: most or len(places) + CONTENDERS]
    return [club for club in named if table.chance(club, zone) >= WORTH_NAMING]


def _race_line(table: LeagueTable, zone: str, most: int | None = None) -> str:
    clubs = _contenders(table, zone, most)
    if not table.is_over:
        clubs = [f"{club} {table.odds(club, zone)}" for club in clubs]
    settled = ". The season is over." * table.is_over
    return f"**{_name(zone).capitalize()}:** {', '.join(clubs)}{settled}" if clubs else ""


def _outsider(table: LeagueTable, zone: str, club: str) -> str:
    if not table.prospects or table.is_over or club in _contenders(table, zone):
        return ""
    return f"{club}: {table.odds(club, zone, LEAST_ODDS)}"


def _outlook(table: LeagueTable, club: str) -> str:
    prospect = table.prospects[club]
    low, high = prospect.likely_points
    races = [
        f"{_name(zone)} {table.odds(club, zone)}"
        for zone in table.zones
        if table.chance(club, zone) >= FAINTEST
    ]
    chances = f" Their chances: {', '.join(races)}." if races else ""
    spread = f" (most likely {low} to {high})" if low < high else ""
    return f"**{club}** are heading for {prospect.expected_points:z.0f} points{spread}.{chances}"


def _consequence(before: LeagueTable, after: LeagueTable, club: str) -> str:
    (was, earlier), (place, row) = _standing(before, club), _standing(after, club)
    way = "stay" if place == was else "go up to" if place < was else "drop to"
    moves = _moves(before, after, club, after.zones)
    where = f"{way if earlier.played else 'are'} {ordinal(place)}"
    return f"**{club}** {where} on {counted(row.points, 'point')}{moves and f': {moves}'}."


def _standing(table: LeagueTable, club: str) -> tuple[int, LeagueStanding]:
    return next((place, row) for place, row in enumerate(table.rows, 1) if row.club == club)


def _moves(before: LeagueTable, after: LeagueTable, club: str, zones: list[str]) -> str:
    return ", ".join(
        f"{_name(zone)} {before.odds(club, zone, LEAST_ODDS)} → "
        f"**{after.odds(club, zone, '0%' if after.is_over else LEAST_ODDS)}**"
        for zone in zones
        if zone in after.zones
        and abs(after.chance(club, zone) - before.chance(club, zone)) >= WORTH_TELLING
    )


def _data(table: LeagueTable) -> dict[str, object]:
    return {
        "season": season_name(table.season.season),
        "competition": table.season.key,
        "in_play": [
            {"home": each.home, "away": each.away, "score": match.score}
            for each, match in table.in_play
        ],
        "table": [_row_data(table, row) for row in table.rows],
    }


def _row_data(table: LeagueTable, row: LeagueStanding) -> dict[str, object]:
    prospect = table.prospects.get(row.club)
    chances = {zone: table.chance(row.club, zone) for zone in table.zones}
    return {
        "club": row.club,
        "played": row.played,
        "points": row.points,
        "deducted": row.deducted,
        "goal_difference": row.goal_difference,
        "expected_points": prospect and prospect.expected_points,
        "likely_points": prospect and prospect.likely_points,
        **dict.fromkeys(("title", "top_four", "relegation")),
        **{zone.replace(" ", "_").replace("-", "_"): chance for zone, chance in chances.items()},
    }


TABLE = Command(
    "table",
    _table,
    Section.TACTICS,
    "The standings, and each club’s chances of the title, top four and relegation.",
    usage="[club or league] [title|top 4|relegation] [if <result>]",
    examples=[
        "table",
        "table Everton",
        "table La Liga",
        "table relegation",
        "table if Everton beat Arsenal",
    ],
    details=(
        "I play the rest of the season 10,000 times. Each time, every club is a little better "
        "or worse than I rate it, because my ratings can be wrong. A dash means that it never "
        "happened. Name a club to pick it out, or a race for just that line. A supposed result "
        "is by one goal, or 1–1.\n"
        "During matches the standings take the present scores, and the chances allow for the "
        "time left. Points are after any deduction that I know of.\n"
        "I also keep the Championship, La Liga, Serie A, the Bundesliga and Ligue 1. Their "
        "results reach me days late, and a new season has no odds until I have seen every club."
    ),
    aliases=["standings"],
    options=[
        Option("club", "The club to pick out; yours by default", complete=complete_club),
        Option("competition", "Which league", choices=[each.name for each in TABLE_LEAGUES]),
        Option("race", "Just one race", choices=RACES),
        Option("result", "If the club’s match ends so", choices=list(SUPPOSED_SCORES)),
        Option("opponent", "In which match; the next by default", complete=complete_club),
    ],
)
