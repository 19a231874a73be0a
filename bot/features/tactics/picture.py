"""Draws a game plan: each turning point where it happens on the pitch, and its figures below."""

from collections.abc import Sequence
from math import atan2, cos, sin
from typing import NamedTuple

from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.kits import Kit, kits_for
from bot.drawing.pitch import RUN_OFF, SPOT_SIZE, TRIM, draw_pitch
from bot.drawing.stencils import Point, letter
from bot.features.tactics.wording import Caption, Figure, supply
from inference.analysis.game_plan import (
    Duel,
    Midfield,
    Promotion,
    Route,
    Threat,
    TurningPoint,
    Weakening,
)
from inference.football.formations import Position, Spot
from inference.football.shots import ShotKind

PITCH = Box(0, theme.HEADING, theme.WIDTH, theme.HEADING + 760)
FIELD = PITCH.inset(RUN_OFF, RUN_OFF)
ROW, BARE_ROW, VERDICT, FOOT = 116, 90, 48, 64
BADGE, MARKER, GAP = 42, 46, 8
LONGEST_NAME = 230
ARROW_HEAD, ARROW_SPREAD = 20, 0.45  # Pixels; radians.
BAR, LEAST_SCALE = 14, 2.0
SIDE_COLOURS = (theme.AMBER, theme.SKY)


class Area(NamedTuple):
    """In pixels to the attackers' right of the goal's middle, and out from its line."""

    label: str
    zone: Box
    arrows: tuple[tuple[Point, Point], ...] = ()


def _both_sides(start: Point, end: Point) -> tuple[tuple[Point, Point], ...]:
    return (start, end), ((-start[0], start[1]), (-end[0], end[1]))


AREAS = {
    ShotKind.ANY: Area("Shots", Box(-259, 0, 259, 148)),
    ShotKind.CORNER: Area("Corners", Box(-118, 0, 118, 110), _both_sides((428, 10), (130, 60))),
    ShotKind.THROW: Area("Throw-ins", Box(-150, 20, 150, 130), _both_sides((432, 150), (162, 85))),
    ShotKind.HEADER: Area("Headers", Box(-118, 25, 118, 125), _both_sides((350, 165), (130, 85))),
    ShotKind.CLOSE: Area("Close range", Box(-118, 0, 118, 85)),
    ShotKind.DISTANCE: Area(
        "Long shots", Box(-259, 151, 259, 215), _both_sides((215, 175), (45, 14))
    ),
    ShotKind.COUNTER: Area(
        "Counters", Box(-150, 225, 150, 355), _both_sides((135, 345), (105, 140))
    ),
    ShotKind.LEFT: Area("Flank", Box(-380, 0, -118, 195), (((-205, 62), (-45, 14)),)),
    ShotKind.RIGHT: Area("Flank", Box(118, 0, 380, 195), (((205, 62), (45, 14)),)),
}
WIDE = 385
FLANKS = {spot: WIDE * {"L": -1, "R": 1}.get(spot[0], 0) for spot in Spot}
DUEL_DEPTHS = (232, 282, 332)  # The defender, the badge and the attacker.
DEPTHS = {  # From the goal that he attacks.
    Position.GK: 700,
    Position.CB: 570,
    Position.WB: 540,
    Position.DMF: 460,
    Position.CMF: 410,
    Position.AMF: 290,
    Position.WING: 240,
    Position.FW: 175,
}
NUDGES = [(across, out) for out in (0, -55, 55, -110, 110, 165) for across in (0, -200, 200)]


def draw_game_plan(
    clubs: tuple[str, str], points: Sequence[TurningPoint], captions: Sequence[Caption], advice: str
) -> Picture:
    """The hosts come first. `advice` is the change that is worth a try, if there is one."""
    heights = [ROW if any(f.ratio for f in each.figures) else BARE_ROW for each in captions]
    kits = kits_for(*clubs)
    height = PITCH.bottom + 2 * GAP + sum(heights) + VERDICT * bool(advice) + FOOT
    canvas = Canvas(round(height))
    canvas.heading(" vs ".join(clubs), f"Where it will turn. {clubs[0]} attack up the pitch.")
    draw_pitch(canvas, PITCH)
    taken: list[Box] = []
    halves = {club: _Attack(canvas, kits, at, taken) for at, club in enumerate(clubs)}
    layers = (
        Route,
        Promotion,
        Midfield,
        Duel,
        Threat,
        Weakening,
    )  # The last two make way.
    for number, point in sorted(enumerate(points, 1), key=lambda e: layers.index(type(e[1]))):
        halves[point.club].draw(point, number)
    top = PITCH.bottom + 2 * GAP
    scale = max(LEAST_SCALE, *(f.ratio or 0 for each in captions for f in each.figures))
    for number, (point, each, row) in enumerate(zip(points, captions, heights, strict=True), 1):
        _draw_row(canvas, top, number, each, halves[point.club].colour, scale)
        top += row
    room = theme.WIDTH - 2 * theme.MARGIN
    canvas.text((theme.MARGIN, top + VERDICT / 2), advice, colour=theme.MINT, bold=True, width=room)
    shots = "Shots are per match. " * any(isinstance(point, Route) for point in points)
    canvas.footer(f"{shots}The tick is the average." * (ROW in heights))
    told = [f"{each.title}: {', '.join(f.label for f in each.figures)}" for each in captions]
    return canvas.finish("tactics", ". ".join(filter(None, [" vs ".join(clubs), *told, advice])))


def draw_figure(canvas: Canvas, box: Box, ratio: float, scale: float, colour: theme.Colour) -> None:
    """A bar, with a tick at the average."""
    charts.bar(canvas, box, ratio / scale, colour)
    tick, _ = box.at(1 / scale, 0)
    canvas.rectangle(Box(tick - 2, box.top - 5, tick + 2, box.bottom + 5), theme.TEXT)


def _draw_row(
    canvas: Canvas, top: float, number: int, told: Caption, colour: theme.Colour, scale: float
) -> None:
    left, right = theme.MARGIN + BADGE + 2 * GAP, theme.WIDTH - theme.MARGIN
    _draw_badge(canvas, (theme.MARGIN + BADGE / 2, top + BADGE / 2), number, colour)
    canvas.text((left, top + BADGE / 2), told.title, bold=True, width=right - left)
    share, middle = (right - left) / 2, top + BADGE + theme.SMALL / 2 + 2
    for place, figure in enumerate(told.figures):
        start = left + place * share
        _write_figure(canvas, (start, middle), figure, share - 3 * GAP if figure.ratio else None)
        if figure.ratio:
            bar_top = middle + theme.SMALL - 2
            box = Box(start, bar_top, start + share - 3 * GAP, bar_top + BAR)
            draw_figure(canvas, box, figure.ratio, scale, colour)


def _write_figure(canvas: Canvas, at: Point, figure: Figure, width: float | None) -> None:
    room = width or theme.WIDTH - theme.MARGIN - at[0]
    canvas.text(at, figure.label, theme.SMALL, theme.MUTED, width=room)


def _draw_badge(canvas: Canvas, at: Point, number: int, colour: theme.Colour) -> Box:
    canvas.marker(at, BADGE, colour)
    canvas.text(at, str(number), theme.SMALL, theme.BACKGROUND, bold=True, align="centre")
    return Box(*at, *at).inset(-BADGE / 2, -BADGE / 2)


class _Attack:
    """Draws on the pitch as one side sees it. Both sides share the list of what is `taken`."""

    def __init__(self, canvas: Canvas, kits: tuple[Kit, Kit], side: int, taken: list[Box]) -> None:
        self.canvas, self.taken = canvas, taken
        self.kit, self.other_kit = kits[side], kits[1 - side]
        self.colour, self.is_upward = SIDE_COLOURS[side], side == 0

    def draw(self, point: TurningPoint, number: int) -> None:
        match point:
            case Route(kind=ShotKind.ANY):
                self._area(AREAS[point.kind]._replace(label=supply(point)), number)
            case Route():
                self._area(AREAS[point.kind], number)
            case Promotion():
                self._area(Area("The step up", Box(-259, 75, 259, 148)), number)
            case Midfield():
                half = FIELD.height / 2
                self._area(Area("Midfield", Box(-200, half - 50, 200, half + 50)), number)
            case Duel():
                self._duel(point, number)
            case Threat():
                self._player(point.pick.player.name, point.pick.slot.spot, number)
            case Weakening():
                self._player(f"No {point.players[0].name}", point.spot, number)

    def _at(self, across: float, out: float) -> Point:
        middle = FIELD.centre[0]
        if self.is_upward:
            return middle + across, FIELD.top + out
        return middle - across, FIELD.bottom - out

    def _area(self, area: Area, number: int) -> None:
        xs, ys = zip(self._at(*area.zone[:2]), self._at(*area.zone[2:]), strict=True)
        self.canvas.tint(Box(min(xs), min(ys), max(xs), max(ys)), self.colour)
        for start, end in area.arrows:
            self._arrow(self._at(*start), self._at(*end))
        x, y = self._at(*area.zone.centre)
        edge = x - (BADGE + GAP + letter(area.label, theme.BODY, bold=True).width) / 2
        badge = _draw_badge(self.canvas, (edge + BADGE / 2, y), number, self.colour)
        words = self.canvas.text((badge.right + GAP, y), area.label, bold=True)
        self.taken.append(badge._replace(right=words.right))

    def _arrow(self, start: Point, end: Point) -> None:
        heading = atan2(end[1] - start[1], end[0] - start[0])
        first, second = (
            (end[0] - ARROW_HEAD * cos(angle), end[1] - ARROW_HEAD * sin(angle))
            for angle in (heading - ARROW_SPREAD, heading + ARROW_SPREAD)
        )
        self.canvas.line([start, end, first, end, second], self.colour)

    def _duel(self, duel: Duel, number: int) -> None:
        across = FLANKS[duel.attacker.slot.spot] or -2 * MARKER
        defender, badge, attacker = (self._at(across, out) for out in DUEL_DEPTHS)
        self.taken.append(_draw_badge(self.canvas, badge, number, self.colour))
        sides = (duel.defender, defender, self.other_kit), (duel.attacker, attacker, self.kit)
        for pick, at, (shirt, trim) in sides:
            self.canvas.marker(at, MARKER, trim)
            self.canvas.marker(at, MARKER - 2 * TRIM, shirt)
            ink = theme.ink_on(shirt)
            self.canvas.text(at, pick.slot.spot, SPOT_SIZE - 2, ink, bold=True, align="centre")
            self._name(at, pick.player.name)

    def _player(self, name: str, spot: Spot, number: int) -> None:
        """At his spot, or as near to it as there is room."""
        across, out = FLANKS[spot], DEPTHS[spot.position]
        places = [self._at(across + right, out + back) for right, back in NUDGES]
        free = (
            at
            for at in places
            if FIELD.inset(MARKER, MARKER).overlaps(Box(*at, *at).inset(-1, -1))
            and not any(map(_room(at, name).overlaps, self.taken))
        )
        at = next(free, places[0])
        self.canvas.marker(at, BADGE + 2 * GAP, theme.TEXT, stroke=TRIM)
        _draw_badge(self.canvas, at, number, self.colour)
        self._name(at, name)

    def _name(self, marker: Point, name: str) -> None:
        room = _room(marker, name)
        is_right = room.centre[0] > marker[0]
        left = marker[0] + MARKER / 2 + 2 * GAP if is_right else room.left
        self.canvas.text((left, marker[1]), name, bold=True, width=LONGEST_NAME)
        self.taken.append(room)


def _room(marker: Point, name: str) -> Box:
    """A marker, with its name on the side that is nearer the middle."""
    box = Box(*marker, *marker).inset(-MARKER / 2, -MARKER / 2)
    width = letter(name, theme.BODY, bold=True).fitted(LONGEST_NAME).width + 2 * GAP
    if marker[0] <= FIELD.centre[0]:
        return box._replace(right=box.right + width)
    return box._replace(left=box.left - width)
