"""`!scout`: how a club lines up and plays, who matters, and its form."""

import re
from typing import TYPE_CHECKING

from bot.forecasts.freshness import staleness_warning
from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.errors import RefusalError
from bot.messages.reply import Choice, Field, Reply
from bot.messages.request import Request
from inference.seasons import long_date, season_name

if TYPE_CHECKING:
    from inference.league.scouting import Tally
    from inference.tactics.report import Report

NEXT_OPPONENT = re.compile(r"((our|my|the) )?(next|(next )?opp(onents?|osition))", re.IGNORECASE)


def scout(request: Request) -> Reply:
    from bot.pictures.scout import draw_report
    from bot.tactics.scouting import key_player_line, opening, split_line
    from inference.tactics.report import scouting_report
    from inference.tactics.team_news import next_match

    predictor, club = request.predictor, _club(request)
    report = scouting_report(predictor.state, next_match(predictor, club, request.now).club)
    sections = {
        "Home and away": [split_line(split) for split in report.venues],
        "By the opponent’s strength": [split_line(split) for split in report.levels],
        "Key players": [key_player_line(key) for key in report.key_players],
    }
    as_of = predictor.as_of
    since = f"from the start of {season_name(report.since)} " if report.since else ""
    return Reply(
        f"{staleness_warning(predictor, request.now)}\n\n{opening(report)}".strip(),
        title=f"Scouting report: {club}",
        fields=[Field(name, "\n".join(lines)) for name, lines in sections.items() if lines],
        footer=f"League results {since}up to {long_date(as_of)}",
        picture=draw_report(report),
        data=_data(report),
        buttons=[Choice("Likely XI", f"lineup {club}"), Choice("Table", f"table {club}")],
    )


def _club(request: Request) -> str:
    if not NEXT_OPPONENT.fullmatch(request.text):
        return request.club(request.text)
    own = request.club()
    fixture = request.predictor.next_fixture(request.now, own)
    if fixture is None:
        raise RefusalError(f"I have no coming fixture for {own}, so name the club to scout.")
    return fixture.away if fixture.home == own else fixture.home


def _data(report: "Report") -> dict[str, object]:
    splits = (*report.venues, *report.levels)
    return {
        "club": report.side.club,
        "rank": report.rank,
        "form": report.form,
        "lately": _tally_data(report.lately),
        "splits": {split.name: _tally_data(split.tally) for split in splits},
        "key_players": [
            {"name": key.pick.player.name, "role": key.role and key.role.name, "merit": key.merit}
            for key in report.key_players
        ],
    }


def _tally_data(tally: "Tally") -> dict[str, object]:
    return {
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "scored": tally.scored.value,
        "conceded": tally.conceded.value,
        "possession": tally.possession.value,
        "formations": {each.value: share for each, share in tally.formation_shares.items()},
    }


COMMAND = Command(
    "scout",
    scout,
    Section.TACTICS,
    "How a club lines up and plays, its key players and its form.",
    usage="[club|next]",
    examples=["scout Everton", "scout next"],
    details=(
        "I cover this Premier League season and the last: lately, home and away, and against "
        "opponents whom I rated top, middle or bottom when they met."
    ),
    options=[Option("club", "Which club; yours by default", complete=complete_club)],
)
