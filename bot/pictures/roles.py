"""The segmenter's map of one position, with its clusters named and one club's players marked."""

from collections.abc import Sequence

from bot.pictures import theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes
from bot.pictures.lettering import letter
from bot.pictures.picture import Picture
from bot.pictures.pitch import ROLE_KEYS
from bot.pictures.shapes import Point
from inference.roles.peers import Place, RoleMap
from inference.roles.positions import NOUNS
from inference.roles.role import DEFENSIVE, OFFENSIVE, Role
from inference.statistics import LABELS

HEIGHT = 860
PANEL = Box(theme.MARGIN, 180, theme.WIDTH - theme.MARGIN, HEIGHT - 64)
DOT, MARKED = 16, 28
GAP = 5
LANDMARKS = 5  # Other clubs' players who are named, on each side, to give bearings.


def draw_roles(
    chart: RoleMap, roles: tuple[Role, Role], club: str, marked: Sequence[Place]
) -> Picture:
    plural = f"{NOUNS[roles[0].position]}s"
    canvas = Canvas(HEIGHT)
    subtitle = f"Close together means alike. Ringed: {club}." if marked else ""
    canvas.heading(f"Premier League {plural}", subtitle or "Close together means alike.")
    leans, heights = zip(*((place.lean, place.height) for place in chart.places), strict=True)
    axes = Axes(
        PANEL.inset(44, 44), (min(*leans, -1), max(*leans, 1)), (min(heights), max(heights))
    )
    _draw_ground(canvas, axes, roles)
    in_order = sorted(chart.places, key=lambda place: place in marked)  # The club's go on top.
    points = {place: axes.point(place.lean, place.height) for place in in_order}
    dots = {place: _draw_dot(canvas, at, place, place in marked) for place, at in points.items()}
    _draw_names(canvas, dots, marked, _landmarks(chart, marked))
    canvas.footer(f"Higher up: more {LABELS[chart.upward]}")
    named = ", ".join(f"{place.player.name} ({place.role.name})" for place in marked) or "none"
    alt = (
        f"A map of {len(points)} {plural}: {roles[DEFENSIVE].name} on the left, "
        f"{roles[OFFENSIVE].name} on the right. At {club}: {named}."
    )
    return canvas.finish("roles", alt)


def _draw_ground(canvas: Canvas, axes: Axes, roles: tuple[Role, Role]) -> None:
    canvas.rectangle(PANEL, theme.PANEL, radius=12)
    border, _ = axes.point(0, 0)
    canvas.rectangle(PANEL._replace(left=border - 1, right=border + 1), theme.RULE)
    middle, room = PANEL.top - 30, PANEL.width / 2 - MARKED - 2 * GAP
    for label, edge, inward in (DEFENSIVE, PANEL.left, 1), (OFFENSIVE, PANEL.right, -1):
        key, name = ROLE_KEYS[label], roles[label].name.capitalize()
        canvas.marker((edge + inward * MARKED / 2, middle), MARKED, key.colour, key.shape)
        at = edge + inward * (MARKED + 2 * GAP), middle
        if label == DEFENSIVE:
            canvas.text(at, name, theme.LARGE, key.colour, bold=True, width=room)
        else:
            canvas.text(at, name, theme.LARGE, key.colour, bold=True, align="right", width=room)


def _draw_dot(canvas: Canvas, at: Point, place: Place, is_marked: bool) -> Box:
    key = ROLE_KEYS[place.role.label]
    if is_marked:
        canvas.marker(at, MARKED + 2 * GAP, theme.TEXT, key.shape, stroke=3)
        canvas.marker(at, MARKED - GAP, key.colour, key.shape)
    else:
        canvas.marker(at, DOT, theme.mix(theme.PANEL, key.colour, 0.6), key.shape)
    reach = MARKED / 2 + GAP if is_marked else DOT / 2
    return Box(*at, *at).inset(-reach, -reach)


def _landmarks(chart: RoleMap, marked: Sequence[Place]) -> list[Place]:
    """The most pronounced players of each role, and the highest and lowest on the map."""
    across = sorted(chart.places, key=lambda place: place.lean)
    upward = sorted(chart.places, key=lambda place: place.height)
    outliers = [*across[:LANDMARKS], *across[: -LANDMARKS - 1 : -1], *upward[:2], *upward[-2:]]
    return [place for place in dict.fromkeys(outliers) if place not in marked]


def _draw_names(
    canvas: Canvas, dots: dict[Place, Box], marked: Sequence[Place], landmarks: Sequence[Place]
) -> None:
    """No name covers another; only the club's own may cover a dot, and then as few as it can."""
    taken = [dots[place] for place in marked]
    for place in (*marked, *landmarks):
        is_marked = place in marked
        size, colour = (theme.BODY, theme.TEXT) if is_marked else (theme.SMALL, theme.MUTED)
        width = letter(place.player.name, size, is_marked).width
        free = [
            box for box in _beside(dots[place], width, size) if not any(map(box.overlaps, taken))
        ]
        covered = {box: sum(map(box.overlaps, dots.values())) for box in free}
        best = min(covered, key=covered.__getitem__, default=None)
        if best and (is_marked or not covered[best]):
            canvas.text(best.at(0, 0.5), place.player.name, size, colour, bold=is_marked)
            taken.append(best.inset(-GAP, 0))


def _beside(dot: Box, width: float, height: float) -> list[Box]:
    """The boxes of this size, within the panel, that touch a dot's side or corner."""
    (x, y), around = dot.centre, dot.inset(-GAP, -GAP / 2)
    lefts = x - width / 2, around.right, around.left - width
    tops = y - height / 2, around.top - height, around.bottom
    boxes = (Box(left, top, left + width, top + height) for top in tops for left in lefts)
    return [
        box
        for box in boxes
        if PANEL.left <= box.left and box.right <= PANEL.right and not box.overlaps(dot)
    ]
