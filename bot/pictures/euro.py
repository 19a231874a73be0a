"""Euro 2024's matches by their classified actions, with the champions' marked."""

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes, Key
from bot.pictures.lettering import letter
from bot.pictures.picture import Picture
from bot.pictures.shapes import Shape
from training.commentary.euro import CHAMPIONS, Component, EuroMap

PANEL_HEIGHT = 440
LEGEND_HEIGHT = 40
CAPTION_HEIGHT = 50
EDGE = 0.7  # Room beyond the outermost matches, in the components' units.
MARK = 22
DOT = 14


def draw_euro(euro: EuroMap) -> Picture:
    """The first component runs across both panels; the second and third run up one each."""
    top = theme.HEADING + LEGEND_HEIGHT
    step = CAPTION_HEIGHT + PANEL_HEIGHT
    canvas = Canvas(top + 2 * step + CAPTION_HEIGHT + 56)
    canvas.heading("Euro 2024 in actions", "Principal components of each match’s commentary")
    keys = [
        Key(f"{CHAMPIONS} against…", theme.AMBER, Shape.DIAMOND),
        Key("Other matches", theme.SLATE),
    ]
    charts.legend(canvas, (theme.MARGIN, top - LEGEND_HEIGHT / 2), keys)
    for upward in (1, 2):
        caption = (theme.MARGIN, top + CAPTION_HEIGHT / 2)
        canvas.text(caption, f"↑ {_named(euro.components[upward])}", theme.SMALL, theme.MUTED)
        box = Box(theme.MARGIN, top + CAPTION_HEIGHT, theme.WIDTH - theme.MARGIN, top + step)
        _draw_panel(canvas, box, euro, upward)
        top += step
    across = (theme.WIDTH - theme.MARGIN, top + CAPTION_HEIGHT / 2)
    canvas.text(across, f"{_named(euro.components[0])} →", theme.SMALL, theme.MUTED, align="right")
    canvas.footer(f"Do {CHAMPIONS}’s matches stand apart? p = {euro.p_value:.2f}")
    alt = f"Scatter plots of Euro 2024’s {len(euro.matches)} matches, with {CHAMPIONS}’s marked."
    return canvas.finish("euro", alt)


def _named(component: Component) -> str:
    actions = ", ".join(component.leading_actions).capitalize()
    return f"{actions} ({component.variance:.0%} of variance)"


def _draw_panel(canvas: Canvas, box: Box, euro: EuroMap, upward: int) -> None:
    axes = Axes(box, _span(euro, 0), _span(euro, upward))
    axes.draw(canvas, {0: ""}, {0: ""})
    marked = {}
    dots = []
    for match in euro.matches:
        point = axes.point(match.place[0], match.place[upward])
        if match.champions_opponent:
            marked[match.champions_opponent] = point
        else:
            dots.append(_around(point, DOT, DOT))
            canvas.marker(point, DOT, theme.SLATE)
    taken = [_around(point, MARK, MARK) for point in marked.values()]
    for opponent, point in marked.items():
        canvas.marker(point, MARK, theme.AMBER, Shape.DIAMOND)
        places = _places_beside(point, letter(opponent, theme.SMALL, False).width, box)
        label = min(places, key=lambda place: (_covered(place, taken), _covered(place, dots)))
        canvas.text(label.centre, opponent, theme.SMALL, theme.AMBER, align="centre")
        taken.append(label)


def _span(euro: EuroMap, component: int) -> tuple[float, float]:
    places = [match.place[component] for match in euro.matches]
    return min(places) - EDGE, max(places) + EDGE


def _places_beside(point: tuple[float, float], width: float, panel: Box) -> list[Box]:
    x, y = point
    aside = width / 2 + MARK * 0.7
    offsets = [(aside, 0), (-aside, 0), (0, -theme.SMALL), (0, theme.SMALL)]
    offsets += [(across, down) for across in (aside, -aside) for down in (-MARK, MARK)]
    places = [_around((x + across, y + down), width, theme.SMALL) for across, down in offsets]
    return [place for place in places if panel.left < place.left and place.right < panel.right]


def _covered(place: Box, boxes: list[Box]) -> int:
    return sum(map(place.overlaps, boxes))


def _around(centre: tuple[float, float], width: float, height: float) -> Box:
    x, y = centre
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
