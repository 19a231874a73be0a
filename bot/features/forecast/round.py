"""A whole round's forecasts, in one message and one picture."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.core.errors import RefusalError
from bot.core.markup import percents
from bot.core.reply import Menu, Picture, Reply
from bot.core.scorelines import score_text, versus
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import BarSegment
from bot.language.matchup import Matchup
from inference.football.clubs import club_named
from inference.football.competitions import Competition
from inference.football.pick_points import best_pick
from inference.football.records import Fixture
from inference.football.scores import ScoreGrid
from inference.forecast import Venue

ROUND_LASTS = timedelta(days=4)  # From its first kick-off, in a league whose rounds are unnumbered.
CANDIDATE_SCORES = 10
ROW, FOOT = 56, 60
NAME_ROOM, SCORE_ROOM = 190, 84
COLOURS = (theme.MINT, theme.SLATE, theme.CORAL)


def round_fixtures(fixtures: Sequence[Fixture], number: int | None, now: datetime) -> list[Fixture]:
    """What is left of that round, or of the one that the next match is in."""
    coming = [each for each in fixtures if not each.score and each.kickoff and each.kickoff > now]
    if not coming:
        raise RefusalError("I have no coming fixtures, so name two clubs.")
    if number is None:
        if coming[0].gameweek is None:
            first = coming[0].kickoff or now
            return [each for each in coming if (each.kickoff or now) - first <= ROUND_LASTS]
        number = coming[0].gameweek
    if chosen := [each for each in coming if each.gameweek == number]:
        return chosen
    raise RefusalError(f"Round {number} has no matches left to forecast.")


def round_reply(
    competition: Competition, fixtures: Sequence[Fixture], grids: Sequence[ScoreGrid]
) -> Reply:
    number = fixtures[0].gameweek
    title = f"{competition.name}, round {number}" if number else f"{competition.name}: coming up"
    lines, data = [], []
    for fixture, grid in zip(fixtures, grids, strict=True):
        best, (win, draw, loss) = grid.likeliest(1)[0], percents(grid.outcome)
        lines.append(f"{fixture.home} **{win}** · draw {draw} · {fixture.away} **{loss}**")
        data.append(
            {
                "home": fixture.home,
                "away": fixture.away,
                "kickoff": fixture.kickoff,
                "outcome": grid.outcome._asdict(),
                "score": best[:2],
            }
        )
    choices = [
        Matchup(each.home, each.away, Venue.NEUTRAL if each.is_neutral else Venue.HOME).choice(
            versus(each), "predict"
        )
        for each in fixtures
    ]
    return Reply(
        "\n".join(lines),
        title=title,
        picture=_draw(title, fixtures, grids, alt=" ".join(lines).replace("*", "")),
        data={"competition": competition.key, "round": number, "matches": data},
        menus=[Menu("Look at one match", choices)],
        rests_on_results=competition.has_squads or not competition.tier,
    )


def _draw(title: str, fixtures: Sequence[Fixture], grids: Sequence[ScoreGrid], alt: str) -> Picture:
    canvas = Canvas(theme.HEADING + ROW * len(fixtures) + FOOT)
    canvas.heading(title, "Home win, draw and away win; then the score that I would pick")
    left, right = theme.MARGIN + NAME_ROOM, theme.WIDTH - theme.MARGIN - SCORE_ROOM - NAME_ROOM
    for place, (fixture, grid) in enumerate(zip(fixtures, grids, strict=True)):
        middle, room = theme.HEADING + (place + 0.5) * ROW, NAME_ROOM - charts.PADDING
        home, away = (club_named(club).label for club in (fixture.home, fixture.away))
        canvas.text((left - charts.PADDING, middle), home, align="right", width=room)
        canvas.text((right + charts.PADDING, middle), away, width=room)
        segments = list(map(BarSegment, grid.outcome, COLOURS, percents(grid.outcome)))
        charts.split_bar(canvas, Box(left, middle - 20, right, middle + 20), segments, theme.SMALL)
        # The likeliest score is 1-1 nearly everywhere, which tells the matches apart too little.
        score = score_text(best_pick(grid.outcome, grid.likeliest(CANDIDATE_SCORES)))
        canvas.text((theme.WIDTH - theme.MARGIN, middle), score, colour=theme.AMBER, align="right")
    canvas.footer()
    return canvas.finish("round", f"{title}. {alt}")
