"""Draws a league table: a podium, and then a row for each of the rest."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from anyascii import anyascii

from bot.core.reply import Picture
from bot.drawing import theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.stencils import letter, stencil
from bot.drawing.theme import Colour
from bot.features.picks.cards import Game
from bot.features.picks.standings import PicksTable, TableRow

MEDALS = {1: theme.AMBER, 2: theme.MUTED, 3: theme.CORAL}
PODIUM_TOP, PODIUM_HEIGHT, STEP = 150, 290, 26  # Pixels; each place stands a step lower.
GAP, RADIUS, RIM, BADGE = 14, 16, 6, 56
CROWN_SIZE = 30
CROWN = ((-1, 2.2), (-1.25, 0.95), (-0.5, 1.55), (0, 0.7), (0.5, 1.55), (1.25, 0.95), (1, 2.2))
ROW, FOOT = 54, 70
PLACE_AT, NAME_AT, PICKED_AT, EXACT_AT, LEAD_AT, POINTS_AT = 72, 118, 492, 588, 700, 848
NO_GLYPH = "\U0010ffff"


def draw_table(
    table: PicksTable, rows: Sequence[TableRow], titles: Sequence[str], member: int | None
) -> Picture:
    """`titles` are the game's, the period's and the server's."""
    heading, period, server = titles
    podium, rest = rows[: len(MEDALS)], rows[len(MEDALS) :]
    top = PODIUM_TOP + PODIUM_HEIGHT + GAP
    canvas = Canvas(top + ROW * (len(rest) + bool(rest)) + FOOT)
    facts = [drawable(server), period[0].upper() + period[1:]]
    canvas.heading(heading, " · ".join(filter(None, facts)))
    _podium(canvas, podium, table.game, member)
    if rest:
        _rows(canvas, top, rest, table.game, member)
    canvas.footer(_verdict(table, rows))
    alt = "; ".join(f"{row.place}: {row.name}, {row.points}" for row in rows)
    return canvas.finish("leaderboard", f"{heading}, {period}. {alt}.")


def can_draw(name: str) -> bool:
    """Whether our font has all its letters. An emoji or the like can be done without."""
    return bool(_kept(name)) and all(_has_glyph(each) for each in _normal(name) if each.isalnum())


def drawable(name: str) -> str:
    """Letters that the font lacks are transliterated, and a name of just emoji is spelled out."""
    return _kept(name) or " ".join(re.findall(r"[^\W_]+", anyascii(name)))


def _normal(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def _kept(name: str) -> str:
    letters = (
        each if _has_glyph(each) else anyascii(each) * each.isalnum()
        for each in _normal(name)
        if unicodedata.category(each) not in ("Cf", "Cc", "Mn", "Me")  # Unseen, or piled up.
    )
    return " ".join("".join(letters).split())


@lru_cache(maxsize=4096)
def _has_glyph(character: str) -> bool:
    drawn, missing = (stencil(letter(each, theme.BODY))[0] for each in (character, NO_GLYPH))
    return character.isspace() or not np.array_equal(drawn, missing)


def _verdict(table: PicksTable, rows: Sequence[TableRow]) -> str:
    if table.size == 1:
        lead = next(row.lead for row in rows if not row.is_bot)
        return "Beating the bot" if lead > 0 else "The bot leads" if lead else "All square"
    if not table.ahead_of_bot:
        return "Nobody is beating the bot"
    verb = "is" if table.ahead_of_bot == 1 else "are"
    return f"{table.ahead_of_bot:,} of {table.size:,} {verb} beating the bot on their own picks"


def _podium(canvas: Canvas, rows: Sequence[TableRow], game: Game, member: int | None) -> None:
    """The first stands in the middle of three."""
    order = [rows[1], rows[0], rows[2]] if len(rows) == len(MEDALS) else rows
    width = (theme.WIDTH - 2 * theme.MARGIN - GAP * (len(order) - 1)) / len(order)
    for column, row in enumerate(order):
        left, top = theme.MARGIN + column * (width + GAP), PODIUM_TOP + STEP * (row.place - 1)
        _card(canvas, Box(left, top, left + width, PODIUM_TOP + PODIUM_HEIGHT), row, game, member)


def _card(canvas: Canvas, card: Box, row: TableRow, game: Game, member: int | None) -> None:
    """A winner's is all gold, under a crown."""
    medal, middle, is_first = MEDALS[row.place], card.centre[0], row.place == 1
    if is_first:
        canvas.rectangle(card, medal, RADIUS)
        crown = [(middle + CROWN_SIZE * x, card.top + CROWN_SIZE * y) for x, y in CROWN]
        canvas.line([*crown, *crown[:2]], theme.BACKGROUND, stroke=6)
    else:
        canvas.rectangle(card._replace(bottom=card.top + BADGE), medal, RADIUS)
        canvas.rectangle(card._replace(top=card.top + RIM), _ground(row, member), RADIUS)
        badge = middle, card.top + RIM
        canvas.marker(badge, BADGE, medal)
        canvas.text(badge, str(row.place), theme.LARGE, theme.BACKGROUND, bold=True, align="centre")
    lines = (  # Each with its height above the card's foot.
        (182, drawable(row.name) or "?", theme.LARGE, _ink(row)),
        (120, f"{row.points:,}", 88 if is_first else 68, medal),
        (62, f"{row.exact} {_exact(game).lower()} from {row.picked}", theme.SMALL, theme.MUTED),
        (30, _lead(row) + " v the bot" * (not row.is_bot), theme.SMALL, _lead_ink(row)),
    )
    for height, text, size, ink in lines:
        at, colour = (middle, card.bottom - height), theme.BACKGROUND if is_first else ink
        canvas.text(at, text, size, colour, bold=True, align="centre", width=card.width - 2 * GAP)


def _rows(
    canvas: Canvas, top: int, rows: Sequence[TableRow], game: Game, member: int | None
) -> None:
    for across, title in ((PICKED_AT, "Picks"), (EXACT_AT, _exact(game)), (LEAD_AT, "v bot")):
        canvas.text((across, top + ROW / 2), title, theme.SMALL, theme.MUTED, align="centre")
    total = "Points" if game is Game.SCORE else "Named"
    canvas.text((POINTS_AT, top + ROW / 2), total, theme.SMALL, theme.MUTED, align="right")
    for number, row in enumerate(rows, 1):
        band = Box(theme.MARGIN, top + number * ROW, theme.WIDTH - theme.MARGIN, 0)
        band = band._replace(bottom=band.top + ROW - 5)
        canvas.rectangle(band, _ground(row, member), RADIUS // 2)
        middle, place = band.centre[1], f"{row.place:,}"
        canvas.text((PLACE_AT, middle), place, colour=theme.MUTED, align="centre", width=ROW + GAP)
        name, room = drawable(row.name) or "?", PICKED_AT - NAME_AT - ROW
        canvas.text((NAME_AT, middle), name, colour=_ink(row), bold=True, width=room)
        for across, count in ((PICKED_AT, row.picked), (EXACT_AT, row.exact)):
            canvas.text((across, middle), str(count), colour=theme.MUTED, align="centre")
        canvas.text((LEAD_AT, middle), _lead(row), colour=_lead_ink(row), bold=True, align="centre")
        canvas.text((POINTS_AT, middle), f"{row.points:,}", theme.LARGE, bold=True, align="right")


def _exact(game: Game) -> str:
    return "Exact" if game is Game.SCORE else "Perfect"


def _lead(row: TableRow) -> str:
    if row.is_bot:
        return "the bot"
    return f"{row.lead:+}".replace("-", "−") if row.lead else "±0"


def _ground(row: TableRow, member: int | None) -> Colour:
    """Touchline stands on the turf, and the asker stands out."""
    if row.is_bot:
        return theme.TURF
    return theme.RULE if row.member == member else theme.PANEL


def _ink(row: TableRow) -> Colour:
    return theme.MINT if row.is_bot else theme.TEXT


def _lead_ink(row: TableRow) -> Colour:
    if row.is_bot:
        return theme.MINT
    return theme.SKY if row.lead > 0 else theme.MUTED
