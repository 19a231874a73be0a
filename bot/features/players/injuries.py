"""`!injuries`: everyone at a club who is out, doubtful or banned, or one player's fitness."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from bot.core.command import Command, Option, Section, complete_club, complete_player
from bot.core.errors import RefusalError
from bot.core.markup import duration, listed, percent, plain
from bot.core.reply import Field, Reply, choice
from bot.core.request import Request
from bot.language.entities import own_club
from bot.language.options import read_clubs, read_players
from inference.analysis.fitness import Absence, absence_of, newly_sent_off
from inference.football.records import Player, PlayerStatus
from inference.football.seasons import long_date
from inference.predictor import Predictor

OLD_NEWS = timedelta(days=7)
MOST_CLUBS = 4  # Whose lists fit in one message.
GROUPS = {
    PlayerStatus.INJURED: "Out",
    PlayerStatus.UNAVAILABLE: "Out",
    PlayerStatus.DOUBTFUL: "Doubtful",
    PlayerStatus.SUSPENDED: "Banned",
}


def _injuries(request: Request) -> Reply:
    predictor, now = request.predictor, request.now
    if players := read_players(request):
        return _fitness_reply(players, predictor, request)
    clubs = read_clubs(request) or [own_club(request)]
    if len(clubs) > MOST_CLUBS:
        raise RefusalError(f"That is too long a list: name up to {MOST_CLUBS} clubs at a time.")
    for club in clubs:
        predictor.require_squad(club)
    news_at, is_one = _news_at(predictor), len(clubs) == 1
    summaries, fields, players_data = [], [], []
    for club in clubs:
        absences = [*filter(None, absences_of(predictor.squad(club), predictor, request).values())]
        groups = _grouped(absences, now)
        counts = ", ".join(f"{len(lines)} {heading.lower()}" for heading, lines in groups.items())
        whose = "" if is_one else f"{club}: "
        summaries.append(f"{whose}{counts or 'Nobody is reported out, doubtful or banned'}.")
        fields += [Field(whose + heading, "\n".join(lines)) for heading, lines in groups.items()]
        players_data += [_data(each.player, each) | {"club": club} for each in absences]
    return Reply(
        "\n".join([*summaries, _age_warning(news_at, now)]).strip(),
        title=f"{listed(clubs)} injuries and bans",
        fields=fields,
        footer=f"Team news as of {long_date(news_at)}. Regular starters come first.",
        buttons=[
            choice("Likely XI" if is_one else f"{club} XI", "lineup", club=club) for club in clubs
        ],
        data={"club": clubs[0], "as_of": news_at, "players": players_data},
        subject=dict(zip(("club", "opponent"), clubs, strict=False)),
    )


def _grouped(absences: Iterable[Absence], now: datetime) -> dict[str, list[str]]:
    """A line on each, under those headings that have any."""
    groups: dict[str, list[str]] = {heading: [] for heading in GROUPS.values()}
    for each in absences:
        groups[GROUPS[each.status]].append(f"**{plain(each.player.name)}**: {_details(each, now)}")
    return {heading: lines for heading, lines in groups.items() if lines}


def _fitness_reply(players: list[Player], predictor: Predictor, request: Request) -> Reply:
    news_at, now = _news_at(predictor), request.now
    absences = absences_of(players, predictor, request)
    first, club = players[0], predictor.club_of(players[0].code)
    lines = [f"**{plain(each.name)}** is {fitness_words(absences[each], now)}." for each in players]
    lines.append(f"-# Team news as of {long_date(news_at)}. {_age_warning(news_at, now)}".strip())
    start = choice(f"Will {first.name} start?", "lineup", club=club, player=first.code)
    start = replace(start, words=f"will {first.full_name} start")
    return Reply(
        "\n".join(lines),
        buttons=[start, choice(f"All at {club}", "injuries", club=club)],
        data={"club": club, "as_of": news_at, "players": [_data(*e) for e in absences.items()]},
    )


def absences_of(
    players: Iterable[Player], predictor: Predictor, request: Request
) -> dict[Player, Absence | None]:
    squads = predictor.state.squads
    sent_off = newly_sent_off(request.live.apply(predictor.fixtures), squads.listed_at)
    return {each: absence_of(squads.career(each.code), request.now, sent_off) for each in players}


def fitness_words(absence: Absence | None, now: datetime) -> str:
    """What follows “He is”, in Markdown."""
    if absence is None:
        return "fit: no injury or ban is reported"
    return f"{GROUPS[absence.status].lower()}: {_details(absence, now)}"


def fitness_data(absence: Absence | None) -> dict[str, object]:
    return {
        "status": absence.status if absence else PlayerStatus.AVAILABLE,
        "chance": absence.chance if absence else 1.0,
        "cause": (absence and absence.cause) or None,
        "back_on": absence and absence.back_on and absence.back_on.date(),
    }


def _data(player: Player, absence: Absence | None) -> dict[str, object]:
    return {"name": player.full_name, "code": player.code, **fitness_data(absence)}


def _details(absence: Absence, now: datetime) -> str:
    is_doubt, back_on = absence.status is PlayerStatus.DOUBTFUL, absence.back_on
    unstated = {PlayerStatus.INJURED: "injured", PlayerStatus.UNAVAILABLE: "unavailable"}
    parts = [plain(absence.cause) or unstated.get(absence.status, "")]
    if is_doubt:
        parts.append(f"{percent(absence.chance)} chance of being fit")
    if back_on:
        words = "back" if absence.status is PlayerStatus.SUSPENDED else "expected back"
        is_late = back_on.date() < now.date()
        parts.append(f"{'was due back' if is_late else words} {back_on.day} {back_on:%B}")
    elif not is_doubt:
        parts.append("no return date")
    return ", ".join(filter(None, parts))


def _news_at(predictor: Predictor) -> datetime:
    squads = predictor.state.squads
    statuses = (each.fitness.status for club in predictor.clubs for each in squads.of(club))
    if not squads.listed_at or all(each is PlayerStatus.AVAILABLE for each in statuses):
        raise RefusalError("I have no team news at the moment: my source lists nobody’s fitness.")
    return squads.listed_at


def _age_warning(news_at: datetime, now: datetime) -> str:
    is_old = now - news_at > OLD_NEWS
    return f"⚠️ My news is {duration(now - news_at)} old, so much may have changed." * is_old


INJURIES = Command(
    "injuries",
    _injuries,
    Section.FORECASTS,
    "Everyone who is out, doubtful or banned, and until when.",
    usage="[clubs or players]",
    examples=["injuries", "injuries Saka", "injuries Arsenal", "injuries Arsenal vs City"],
    details=f"The whole list for up to {MOST_CLUBS} Premier League clubs, yours by default, or a "
    "player’s fitness. "
    "It is the fantasy game’s team news, and the reply gives its date. Before my first sync I "
    "know who is out and until when, but not why.",
    aliases=["injury", "injured", "fitness", "suspensions"],
    options=[
        Option("club", "Whose list; yours by default", complete=complete_club),
        Option("player", "Just one player", complete=complete_player),
    ],
)
