"""The forecast picture drawn with mplsoccer, as the peer against which ours is timed.

It has the same size and content, and is drawn the quick way: the Agg canvas with no pyplot, one
scatter for each role, no layout engine and no tight bounding box. It does not fit names.
"""

from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from mplsoccer import VerticalPitch

from bot.drawing import theme
from bot.drawing.pitch import ROLE_KEYS
from bot.features.forecast.picture import HEIGHT, PITCH
from inference.forecast import Forecast, SideForecast

DPI = 72  # So that a point is a pixel.
MARKERS = ("o", "s")
LENGTH, BREADTH = 120, 80  # mplsoccer's default units.


def draw_peer_forecast(forecast: Forecast) -> bytes:
    figure = Figure((theme.WIDTH / DPI, HEIGHT / DPI), DPI, facecolor=_hex(theme.BACKGROUND))
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 1 - PITCH.bottom / HEIGHT, 1, PITCH.height / HEIGHT))
    pitch = VerticalPitch(
        pitch_color=_hex(theme.TURF),
        stripe=True,
        stripe_color=_hex(theme.MOWN_TURF),
        line_color=_hex(theme.CHALK),
    )
    pitch.draw(ax=axes)
    axes.set_aspect("auto")
    _draw_side(pitch, axes, forecast.club, upward=True)
    _draw_side(pitch, axes, forecast.opponent, upward=False)
    _draw_chances(figure, forecast)
    handles = axes.collections[-len(ROLE_KEYS) :]
    labels = [key.label for key in ROLE_KEYS]
    figure.legend(handles, labels, loc="lower left", ncols=2, fontsize=20, markerscale=0.5)
    figure.text(0.96, 0.02, "Touchline", size=theme.SMALL, color=_hex(theme.MINT), ha="right")
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()


def _draw_side(pitch: VerticalPitch, axes: Axes, side: SideForecast, *, upward: bool) -> None:
    def place(along: float, across: float) -> tuple[float, float]:
        return (along, BREADTH - across) if upward else (LENGTH - along, across)

    picks = side.lineup.picks
    step = (LENGTH / 2 - 10) / picks[-1].slot.row
    places = [place(5 + pick.slot.row * step, pick.slot.across * BREADTH) for pick in picks]
    for label, (key, marker) in enumerate(zip(ROLE_KEYS, MARKERS, strict=True)):
        chosen = [at for pick, at in zip(picks, places, strict=True) if pick.role.label == label]
        along, across = [x for x, _ in chosen], [y for _, y in chosen]
        pitch.scatter(along, across, s=44**2, c=_hex(key.colour), marker=marker, ax=axes)
    for pick, (x, y) in zip(picks, places, strict=True):
        pitch.text(x, y, pick.slot.spot, ax=axes, size=18, ha="center", va="center")
        pitch.text(x - 6, y, pick.player.name, ax=axes, size=24, color="white", ha="center")
    style = "Offensive" if side.offensive >= 0.5 else "Defensive"
    plates = (f"{side.club}\n{side.lineup.formation}", f"{style}\n{side.possession:.0f}% of ball")
    for across, words in zip((68, 12), plates, strict=True):
        box = {"facecolor": _hex(theme.BACKGROUND)}
        at = place(4, across)
        pitch.text(*at, words, ax=axes, size=24, color="white", ha="center", va="center", bbox=box)


def _draw_chances(figure: Figure, forecast: Forecast) -> None:
    colours = [_hex(colour) for colour in (theme.MINT, theme.SLATE, theme.CORAL)]
    win, draw, _ = forecast.outcome
    bar = figure.add_axes((0.04, 0.884, 0.92, 0.018), xlim=(0, 1))
    bar.set_axis_off()
    bar.barh(0, forecast.outcome, left=(0, win, win + draw), color=colours)
    names = (forecast.club.club, "v", forecast.opponent.club)
    columns = ((0.04, "left"), (0.5, "center"), (0.96, "right"))
    for (x, align), name, chance, colour in zip(
        columns, names, forecast.outcome, colours, strict=True
    ):
        figure.text(x, 0.955, name, size=40, color="white", weight="bold", ha=align)
        figure.text(x, 0.915, f"{chance:.0%}", size=32, color=colour, weight="bold", ha=align)
    scored, conceded = forecast.grid.expected_goals
    goals = f"Expected goals {scored:.1f} – {conceded:.1f}"
    figure.text(0.04, 0.857, f"Forecast to {forecast.as_of:%d %b %Y}", size=22, color="white")
    figure.text(0.96, 0.857, goals, size=22, color="white", ha="right")


def _hex(colour: theme.Colour) -> str:
    return f"#{bytes(colour).hex()}"
