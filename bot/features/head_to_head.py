"""`!h2h`: how two clubs have fared against each other, and their latest meetings."""

from functools import partial
from pathlib import Path

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import UsageError
from bot.core.markup import counted, timestamp
from bot.core.reply import Field, Reply, choice
from bot.core.request import Request
from bot.core.scorelines import scoreline, versus
from bot.features.forecast.following import state_of_play
from bot.language.entities import next_opponent, own_club
from bot.language.options import read_club
from inference.bundles.rivalries import packaged_rivalries
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.meetings import HeadToHead, Meeting
from inference.football.seasons import season_name
from training.meetings import stored_meetings

LISTED = 5
COVERAGE = (
    "My records start in 2010-11 for England’s top two divisions and 2015-16 for the others, "
    "and lack some cup ties."
)
AFTER_90 = " Ties are scored as they stood after 90 minutes."


def _head_to_head(home: Path, request: Request) -> Reply:
    predictor, clubs = request.predictor, _clubs(request)
    meetings, packaged = _meetings(home, clubs, request), packaged_rivalries()
    rivalry = packaged.between(*clubs)
    for meeting in meetings:
        if meeting.season >= packaged.season:
            rivalry = rivalry.after(meeting, clubs[0])
    league, cups = rivalry
    spans = [
        (league, f"{_games(league, 'league meeting')} since {season_name(league.since)}"),
        (cups, f"{_games(cups, 'cup game')} on my record"),
    ]
    lines = [_verdict(record, span, clubs) for record, span in spans if record.played]
    if not lines:
        lines.append("I have no meeting between {} and {} on record.".format(*clubs))
    upcoming = predictor.upcoming(request.now, clubs[0])
    coming = next((each for each in upcoming if clubs[1] in (each.home, each.away)), None)
    if coming and coming.kickoff:
        around = "" if coming.time_is_set else "around "
        lines.append(f"Next: {versus(coming)}, {around}{timestamp(coming.kickoff, 'D')}.")
    latest, lack = meetings[:LISTED], ""
    is_whole = len(meetings) >= league.played + cups.played
    if not is_whole and len(latest) < LISTED:
        lack = "Of the other meetings I hold only the totals. "
        if not predictor.fixtures:
            lack = "Until my first sync I hold only the totals, and not the matches. "
    heading = "Latest" if is_whole else "Latest that I can list"
    return Reply(
        "\n".join(filter(None, [state_of_play(request, clubs), *lines])),
        title="{} vs {}: head to head".format(*clubs),
        fields=[Field(heading, "\n".join(map(_line, latest)))] if latest else [],
        footer=lack + COVERAGE + AFTER_90 * bool(cups.played),
        buttons=[choice("Forecast", "predict", club=clubs[0], opponent=clubs[1])],
        data={
            "club": clubs[0],
            "opponent": clubs[1],
            "league": league._asdict(),
            "cups": cups._asdict(),
            "meetings": [each._asdict() for each in latest],
        },
        subject={"club": clubs[0], "opponent": clubs[1]},
    )


def _clubs(request: Request) -> tuple[str, str]:
    """One club is set against the asker's, and the asker's against its next opponents."""
    named = [club for option in ("club", "opponent") if (club := read_club(request, option))]
    if len(named) < 2:
        named = list(dict.fromkeys([own_club(request), *named]))
    if len(named) < 2 and (opponent := next_opponent(named[0], request)):
        named.append(opponent)
    if len(set(named)) < 2:
        raise UsageError(f"{named[0]} against whom?")
    return named[0], named[1]


def _meetings(home: Path, clubs: tuple[str, str], request: Request) -> list[Meeting]:
    """The latest first. For the seasons that it covers, the match record has the last word."""
    predictor = request.predictor
    own = [each for each in predictor.all_fixtures if each.home in clubs and each.away in clubs]
    covered = {(each.season, each.competition) for each in own}
    meetings = [
        each
        for each in stored_meetings(home, clubs)
        if (each.season, each.competition) not in covered
    ]
    meetings += [
        Meeting(each.season, each.competition, each.kickoff, each.home, each.away, score)
        for each in request.live.apply(own)
        if each.kickoff and (score := each.score_after_90 or each.score)
    ]
    by_day = {each.kickoff.date(): each for each in meetings}
    return [by_day[day] for day in sorted(by_day, reverse=True)]


def _games(record: HeadToHead, noun: str) -> str:
    return f"the only {noun}" if record.played == 1 else counted(record.played, noun)


def _verdict(record: HeadToHead, span: str, clubs: tuple[str, str]) -> str:
    if record.losses > record.wins:
        return _verdict(record.mirrored(), span, clubs[::-1])
    if record.played == 1:
        result = f"**{clubs[0]} won**" if record.wins else "They drew"
        return f"{result} {span}, {record.scored}–{record.conceded}."
    wins, goals = counted(record.wins, "win"), f"goals {record.scored}–{record.conceded}"
    if record.wins == record.losses:
        return f"**Level** in {span}: {wins} each, {record.draws} drawn; {goals}."
    return (
        f"**{clubs[0]} lead** in {span}: {wins} to {record.losses}, {record.draws} drawn; {goals}."
    )


def _line(meeting: Meeting) -> str:
    competition, day = COMPETITIONS[meeting.competition], meeting.kickoff
    result = scoreline((meeting.home, meeting.away), meeting.score)
    where = "" if competition is PREMIER_LEAGUE else f" · {competition.name}"
    return f"{result} · {day.day} {day:%b %Y}{where}"


def head_to_head_command(home: Path) -> Command:
    return Command(
        "h2h",
        partial(_head_to_head, home),
        Section.TACTICS,
        "Two clubs’ record against each other, and their latest meetings.",
        usage="<club> [club]",
        examples=["h2h Arsenal", "h2h Real Madrid Barcelona", "h2h Arsenal vs Chelsea"],
        details=f"Name one club to set it against yours. {COVERAGE}{AFTER_90} Before my first "
        "sync I have only the totals. After it I list past meetings in England’s top two "
        "divisions, and this season’s elsewhere.",
        aliases=["headtohead", "meetings"],
        options=[
            Option("club", "One club; against yours by default", complete=complete_club),
            Option("opponent", "The other", complete=complete_club),
        ],
    )
