"""`!leaderboard`: a server's table for the season, a month or a round."""

import re
from calendar import month_name
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.core.command import Command, Option, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import counted, ordinal
from bot.core.reply import Call, Choice, Reply, Value
from bot.core.request import TERMINAL_ID, Request
from bot.features.buttons import ROUND_BUTTON
from bot.features.picks import wording
from bot.features.picks.calendar import kickoff_of, table_of
from bot.features.picks.cards import Game, League
from bot.features.picks.eleven import NAME_THE_XI
from bot.features.picks.league import REMOVED, PredictionLeague, require_on
from bot.features.picks.pick import MY_PICKS
from bot.features.picks.picture import can_draw, draw_table
from bot.features.picks.standings import PicksTable, TableRow
from bot.language.dates import LONDON
from bot.language.entities import EntityKind, find_entities
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.records import Fixture
from inference.football.seasons import season_name

TOP = 10
MONTHS = month_name[1:]
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
UNITS = {Game.SCORE: "point", Game.ELEVEN: "starter"}
PERIOD = re.compile(
    r"\b(?:(?P<xi>(?:name the )?(?:xis?|eleven|line-?ups?))"
    r"|(?P<year>20\d\d|\d\d(?=[-/–]\d\d\b))(?:[-/–](?:20)?\d\d)?"
    r"|(?:(?:round|gw|(?:game|match)? ?week) ?)?(?P<number>\d\d?)"
    r"|(?P<round>round|gw|(?:game|match)? ?week(?:end|ly)?)"
    r"|(?P<month>month(?:ly)?)"
    rf"|(?P<month_name>{'|'.join(f'{name[:3]}(?:t|{name[3:]})?' for name in MONTHS)})"
    r"|(?P<last>last|previous)"
    r"|season|overall|all|scores?|this|the|for|of|in|please|picks)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class TableScope:
    """The picked matches that a table covers."""

    name: str
    season: int
    fixtures: Sequence[Fixture]
    kind: str = "season"


def leaderboard(league: PredictionLeague, request: Request) -> Reply:
    require_on(request)
    origin = request.origin
    text = " ".join([request.text, *map(str, request.options.values())])
    said = {
        str(found.lastgroup): found[found.lastgroup or 0].lower() for found in PERIOD.finditer(text)
    }
    game = Game.ELEVEN if "xi" in said else Game.SCORE
    competition = _competition(PERIOD.sub(" ", text), request)
    period = _period(league, request, said, competition)
    entrant = league.cards.entrant(origin)
    if entrant and origin.server and entrant.name != origin.name:
        league.cards.enter(origin)
    table = league.table(League.of(origin), game, period.fixtures)
    reply = table_reply(
        table,
        period.name,
        member=origin.member,
        server_name=origin.server_name,
        spells_out=origin.member == TERMINAL_ID or bool(origin.missing_permissions),
    )
    lines, start = [reply.text], NAME_THE_XI if game is Game.ELEVEN else ROUND_BUTTON
    if entrant and entrant.is_removed:
        lines.append(REMOVED)
    elif entrant is None and origin.server and league.cards.plays(origin.member):
        lines.append("You play elsewhere. Join, and your picks count here too.")
        start = replace(MY_PICKS, label="Join this table")
    return replace(
        reply,
        text="\n".join(lines),
        buttons=[start, *_other_tables(league, request, period, game, competition)],
        data={**reply.data, "period": period.kind, "season": period.season},
    )


def table_reply(
    table: PicksTable,
    period: str,
    *,
    member: int | None = None,
    server_name: str = "",
    headline: str = "",
    spells_out: bool = False,
) -> Reply:
    """The top ten, then the member and Touchline if they are lower.

    Where the picture will be seen and can show every name, the words give only a headline.
    """
    own = table.row_of(member) if member else None
    rows = list(dict.fromkeys([*table.top(TOP), *filter(None, [own, table.row_of(None)])]))
    rows[TOP:] = sorted(rows[TOP:], key=lambda row: row.place)
    heading = "Beat the bot" if table.game is Game.SCORE else "Name the XI"
    reply = Reply(
        title=f"{heading}: {period}",
        data={"game": table.game, "members": table.size, "rows": [_record(row) for row in rows]},
    )
    if not table.size:
        return replace(reply, text=f"Nobody has played yet. {_rules(table.game)}")
    if not table.settled:
        playing = "You are in" if own and table.size == 1 else f"{table.size:,} playing"
        return replace(reply, text=f"{playing}, and no results yet. {_rules(table.game)}")
    if spells_out or not all(can_draw(row.name) for row in rows):
        lines = [_line(row, table.game) for row in rows]
    elif headline:
        lines = []
    else:
        podium = rows[: len(MEDALS)]
        medals = (f"{MEDALS[row.place]} **{wording.row_name(row)}** {row.points}" for row in podium)
        lines = [" · ".join(medals)]
    if own and not (spells_out and table.size == 1):
        lines.append(_own_place(own, table))
    if table.size > 1 and (best := table.best_against_bot()) and best != own:
        lines.append(
            f"Best against me: **{wording.row_name(best)}**, {best.lead} ahead "
            f"from {counted(best.picked, 'pick')}."
        )
    picture = draw_table(table, rows, (heading, period, server_name), member)
    return replace(reply, text="\n".join(filter(None, [headline, *lines])), picture=picture)


def _rules(game: Game) -> str:
    return f"{wording.RULES}." if game is Game.SCORE else "Each starter that you name counts one."


def _line(row: TableRow, game: Game) -> str:
    figures = [counted(row.points, UNITS[game]), f"{row.exact} exact"]
    figures += [] if row.is_bot else [wording.lead_in_words(row.lead)]
    place = MEDALS.get(row.place, f"{row.place:,}\\.")
    return f"{place} **{wording.row_name(row)}** · {' · '.join(figures)}"


def _own_place(own: TableRow, table: PicksTable) -> str:
    return (
        f"You are **{ordinal(own.place)}** of {table.size + 1:,} with "
        f"{counted(own.points, UNITS[table.game])}, and {wording.lead_in_words(own.lead)} "
        f"from your {counted(own.picked, 'pick')}."
    )


def _record(row: TableRow) -> dict[str, object]:
    return {
        "place": row.place,
        "name": row.name,
        "points": row.points,
        "exact": row.exact,
        "picked": row.picked,
        "against_bot": row.lead,
        "is_bot": row.is_bot,
    }


def _competition(rest: str, request: Request) -> str:
    entities = find_entities(rest, request)
    if not entities:
        return PREMIER_LEAGUE.key
    if entities[0].kind is not EntityKind.COMPETITION:
        raise UsageError(f"I have no table for “{rest.strip()}”.")
    return str(entities[0].value)


def _period(
    league: PredictionLeague, request: Request, said: dict[str, str], competition: str
) -> TableScope:
    predictor, now, is_last = request.predictor, request.now, "last" in said
    kind = next((each for each in ("month_name", "month", "number", "round") if each in said), "")
    season = 2000 + int(said["year"]) % 100 if "year" in said else predictor.season
    season -= is_last and not kind
    fixtures = [
        each
        for each in league.picked_matches(predictor, season)
        if competition in (table_of(each), each.competition)
    ]
    label = "" if competition == PREMIER_LEAGUE.key else f"{COMPETITIONS[competition].name}, "
    when = "" if season == predictor.season else f" of {season_name(season)}"
    if kind.startswith("month"):
        month = (now.astimezone(LONDON).month - 1 - is_last) % len(MONTHS)
        if kind == "month_name":
            month = [name[:3].lower() for name in MONTHS].index(said[kind][:3])
        within = [f for f in fixtures if kickoff_of(f).astimezone(LONDON).month == month + 1]
        dated = [each for each in within if each.kickoff]
        return TableScope(f"{label}{MONTHS[month]}{when}", season, dated, "month")
    if kind and label:
        raise RefusalError("Only the Premier League has a table for each round. Try `month`.")
    if kind:
        number = int(said[kind]) if kind == "number" else _latest_round(league, request, is_last)
        within = [f for f in fixtures if (f.competition, f.gameweek) == (competition, number)]
        return TableScope(f"round {number}{when}", season, within, "round")
    return TableScope(f"{label}{season_name(season)}", season, fixtures)


def _latest_round(league: PredictionLeague, request: Request, is_last: bool) -> int:
    """While one is being played, the “last” is the one before it."""
    calendar = league.calendar(request.predictor)
    latest = calendar.latest_round(request.now) or calendar.open_round(request.now)
    if latest is None:
        raise RefusalError("There is no round on my fixture list yet.")
    return max(1, latest.number - (is_last and not latest.is_finished))


def _other_tables(
    league: PredictionLeague, request: Request, period: TableScope, game: Game, competition: str
) -> list[Choice]:
    def button(label: str, kind: str, of_game: Game = game) -> Choice:
        options: dict[str, Value] = {"period": kind}
        options |= {"game": "xi"} if of_game is Game.ELEVEN else {}
        if competition != PREMIER_LEAGUE.key:
            options["competition"] = COMPETITIONS[competition].name
        return Choice(label, Call("leaderboard", options=options))

    kinds = ["round"] * (competition == PREMIER_LEAGUE.key) + ["month", "season"]
    buttons = [button(kind.capitalize(), kind) for kind in kinds if kind != period.kind]
    other = Game.SCORE if game is Game.ELEVEN else Game.ELEVEN
    buttons.append(button("Scores" if other is Game.SCORE else "XI table", "season", other))
    seasons = league.cards.seasons(League.of(request.origin))
    earlier = [season_name(season) for season in seasons if season < period.season]
    return buttons + [button(name, name) for name in earlier[-1:]]


def leaderboard_command(league: PredictionLeague) -> Command:
    return Command(
        "leaderboard",
        partial(leaderboard, league),
        Section.PICKS,
        "This server’s table, and who is beating me.",
        usage="[round [number]|month|season] [xi]",
        examples=["leaderboard", "leaderboard round", "leaderboard last month", "leaderboard xi"],
        details=(
            "Members are ranked by points, then by exact scores. I play the matches that anyone "
            "here picked, and each member is also measured against me on just the matches that "
            "they picked, so it is never too late to join. A corrected result corrects the table.\n"
            "Name a round, a month or a past season such as `2026-27`. Cup ties count with the "
            "Premier League; each other league has its own table, as in `!leaderboard La Liga`."
        ),
        aliases=["lb", "leaders", "leaderboards"],
        options=[
            Option("period", "round, month or season; or such as “round 3”, “March”, “2026-27”"),
            Option("game", "Scores by default", choices=["scores", "xi"]),
        ],
    )
