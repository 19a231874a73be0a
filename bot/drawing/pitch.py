"""A pitch, and an XI standing on it with no name touching another."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from bot.drawing import theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Key, legend
from bot.drawing.kits import Kit
from bot.drawing.palette import Pixels
from bot.drawing.stencils import Lettering, MarkerShape, Point, letter
from inference.football.formations import Position, Spot
from inference.forecast import Lineup, PickedPlayer

ROLE_KEYS = (  # By the role's label; each is true beside others in the same position.
    Key("Front-foot", theme.AMBER, MarkerShape.CIRCLE),
    Key("Sits deeper", theme.SKY, MarkerShape.SQUARE),
)

HALF_HEIGHT = 840  # What `draw_half` takes.
FOOT = 60
STRIPES = 14
CHALK_WIDTH = 3
RUN_OFF = 12  # Pixels of turf outside the lines.
# The laws' measures in metres, on a pitch 68 wide. Depths are squeezed to suit the picture.
PITCH_WIDTH = 68
AREAS = ((40.3, 11.5), (18.3, 4))
CENTRE_CIRCLE = 14

MARKER = 48
SPOT_SIZE = 20
TRIM = 3
LEADING = 3
LINE_HEIGHT = theme.BODY + LEADING
ROLE_SIZE = 23
ROLE_LINES = 1.65  # The height of a role's two small lines, in those of a name.
NAME_GAP = 12
WIDEST_NAME = 310  # What the forecast picture leaves free around the keeper.
CENTRAL_SPACING = 240  # The widest that a row with no wide players spreads.
MOST_STAGGER = 30
WIDE = (Position.WB, Position.WING)
# How far up the pitch a spot stands within its row, from 0 to 1, which gives each line its curve.
ADVANCE = {Spot.CB: 0, Spot.DM: 0, Spot.GK: 0, Spot.CM: 0.5, Spot.RW: 0.4, Spot.LW: 0.4}


class MarkerPlace(NamedTuple):
    """Where a player's marker goes, and how wide his name may be."""

    pick: PickedPlayer
    at: Point
    room: float
    share: float  # The width that is his, whatever his neighbours are called.


def draw_pitch(canvas: Canvas, box: Box, *, whole: bool = True) -> None:
    """A whole pitch, or the half of a side that attacks upward."""
    canvas.paste(_turf(round(box.width), round(box.height), whole), box.left, box.top)


def draw_lineup(
    canvas: Canvas,
    area: Box,
    lineup: Lineup,
    *,
    upward: bool = True,
    notes: Sequence[str] = (),
    kit: Kit | None = None,
    names_roles: bool = False,
) -> list[Box]:
    """An XI in its kit, or else coloured by role; gives the room that each part took.

    Under each name goes its note, if there are any, and then the player's role if asked.
    """
    taken = []
    places = _arrange(lineup, area, upward, 1 + bool(notes) + names_roles * ROLE_LINES)
    for number, (pick, (x, y), room, share) in enumerate(places):
        key = ROLE_KEYS[pick.role.label]
        fill = kit.shirt if kit else key.colour
        if kit:
            canvas.marker((x, y), MARKER, kit.trim, key.shape)
        canvas.marker((x, y), MARKER - 2 * TRIM * bool(kit), fill, key.shape)
        canvas.text(
            (x, y), pick.slot.spot, SPOT_SIZE, theme.ink_on(fill), bold=True, align="centre"
        )
        taken.append(Box(x, y, x, y).inset(-MARKER / 2, -MARKER / 2))
        lines = [(letter(_name(pick, room), theme.BODY).fitted(room), theme.TEXT)]
        if notes and notes[number]:
            lines.append((letter(notes[number], theme.SMALL), theme.MINT))
        if names_roles:
            lines += [(line, key.colour) for line in _wrapped(pick.role.name, share)]
        y += MARKER / 2
        for words, colour in lines:
            taken.append(_write(canvas, (x, y + (words.size + LEADING) / 2), words, colour))
            y += words.size + LEADING
    return taken


def draw_foot(canvas: Canvas, *, is_by_shape: bool = False) -> None:
    middle = canvas.height - FOOT / 2
    lead = canvas.text((theme.MARGIN, middle), "For his position:", theme.SMALL, theme.MUTED)
    keys = [key._replace(colour=theme.MUTED) for key in ROLE_KEYS] if is_by_shape else ROLE_KEYS
    legend(canvas, (lead.right + NAME_GAP, middle), keys)
    canvas.footer()


def draw_half(
    canvas: Canvas,
    lineup: Lineup,
    notes: Sequence[str] = (),
    *,
    kit: Kit | None = None,
    names_roles: bool = False,
) -> list[Box]:
    """One XI in its own half, with the legend, at the foot of the picture."""
    width, height = canvas.width, canvas.height
    half = Box(
        0, height - (half_height(lineup) if names_roles else HALF_HEIGHT), width, height - FOOT
    )
    draw_pitch(canvas, half, whole=False)
    draw_foot(canvas, is_by_shape=bool(kit))
    area = half.inset(RUN_OFF + 2, 2 * RUN_OFF)
    return draw_lineup(canvas, area, lineup, notes=notes, kit=kit, names_roles=names_roles)


def half_height(lineup: Lineup) -> int:
    """What `draw_half` takes when it names the roles."""
    row = MARKER + (2 + ROLE_LINES) * LINE_HEIGHT + MOST_STAGGER / 2
    return round(len(_rows(lineup)) * row) + 4 * RUN_OFF + FOOT


def describe_lineup(lineup: Lineup) -> str:
    """The XI in words, a row at a time from the keeper, each from right to left."""
    return "; ".join(", ".join(pick.player.name for pick in row) for row in _rows(lineup))


def _write(canvas: Canvas, at: Point, words: Lettering, colour: theme.Colour) -> Box:
    """On bare turf, taken from the pitch's edge, so that no chalk line strikes the words out."""
    canvas.clear(Box(*at, *at).inset(-(words.width + NAME_GAP) / 2, -(words.size + LEADING) / 2))
    return canvas.text(at, words.text, words.size, colour, align="centre")


def _wrapped(role: str, width: float) -> list[Lettering]:
    """On one line if it fits, else with its last word on a second."""
    start, _, last = role.rpartition(" ")
    parts = [role] if letter(role, ROLE_SIZE).width <= width or not start else [start, last]
    return [letter(part, ROLE_SIZE).fitted(width) for part in parts]


def _rows(lineup: Lineup) -> list[list[PickedPlayer]]:
    return [list(row) for _, row in groupby(lineup.picks, key=lambda pick: pick.slot.row)]


def _arrange(lineup: Lineup, area: Box, upward: bool, lines: float) -> list[MarkerPlace]:
    """Rows never share a band of the pitch, and neighbours share out the room between them."""
    rows = _rows(lineup)
    height = MARKER + lines * LINE_HEIGHT
    depth = area.height - height
    stagger = min(MOST_STAGGER, (area.height - len(rows) * height) / len(rows))
    step = (depth - stagger) / (len(rows) - 1)
    places = []
    for row in rows:
        spacing = area.width / len(row)
        if row[0].slot.spot.position not in WIDE:
            spacing = min(spacing, CENTRAL_SPACING)
        for pick, room in zip(row, _share_room(row, spacing), strict=True):
            rightward = (0.5 - pick.slot.across) * len(row) * spacing
            forward = pick.slot.row * step + ADVANCE.get(pick.slot.spot, 1) * stagger
            x = area.centre[0] + (rightward if upward else -rightward)
            y = area.top + MARKER / 2 + (depth - forward if upward else forward)
            to_touchline = min(x - area.left, area.right - x)
            room = min(room, 2 * to_touchline + NAME_GAP, WIDEST_NAME)
            places.append(
                MarkerPlace(pick, (x, y), room, min(spacing - NAME_GAP, 2 * to_touchline))
            )
    return places


def _share_room(row: Sequence[PickedPlayer], spacing: float) -> list[float]:
    """Each name gets an equal share, and whatever both of its neighbours leave spare."""
    share = spacing - NAME_GAP
    spare = [max(0, share - letter(pick.player.name, theme.BODY).width) for pick in row]
    padded = [share, *spare, share]
    return [share + min(before, after) for before, after in zip(padded, padded[2:], strict=False)]


def _name(pick: PickedPlayer, room: float) -> str:
    """A name that would be cut short loses its first part to an initial: "A.-Arnold"."""
    name = pick.player.name
    if letter(name, theme.BODY).fitted(room).text == name:
        return name
    for separator, joint in ((" ", ". "), ("-", ".-")):
        first, _, rest = name.partition(separator)
        if first and rest:
            return f"{first[0]}{joint}{rest}"
    return name


@cache
def _turf(width: int, height: int, whole: bool) -> Pixels:
    canvas = Canvas(height, width)
    stripes = STRIPES if whole else STRIPES // 2
    for stripe in range(stripes):
        band = Box(0, height * stripe / stripes, width, height * (stripe + 1) / stripes)
        canvas.rectangle(band, theme.MOWN_TURF if stripe % 2 else theme.TURF)
    field = Box(0, 0, width, height).inset(RUN_OFF, RUN_OFF)
    metre = field.width / PITCH_WIDTH
    halfway = field.centre[1] if whole else field.top
    _outline(canvas, field)
    _outline(canvas, field._replace(top=halfway))
    circle = round(CENTRE_CIRCLE * metre)
    canvas.marker((width / 2, halfway + 1), circle, theme.CHALK, stroke=CHALK_WIDTH)
    for across, deep in AREAS:
        area = field.inset((PITCH_WIDTH - across) * metre / 2, 0)
        _outline(canvas, area._replace(top=field.bottom - deep * metre))
        if whole:
            _outline(canvas, area._replace(bottom=field.top + deep * metre))
    return canvas.pixels


def _outline(canvas: Canvas, box: Box) -> None:
    inner = box.inset(CHALK_WIDTH, CHALK_WIDTH)
    canvas.rectangle(box._replace(bottom=inner.top), theme.CHALK)
    canvas.rectangle(box._replace(top=inner.bottom), theme.CHALK)
    canvas.rectangle(box._replace(right=inner.left), theme.CHALK)
    canvas.rectangle(box._replace(left=inner.right), theme.CHALK)
