"""A player's card: where he stands between his position's two roles, and his percentiles."""

from collections.abc import Sequence

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes
from bot.pictures.picture import Picture
from bot.pictures.pitch import ROLE_KEYS
from inference.roles.peers import Trait
from inference.roles.positions import NOUNS
from inference.roles.role import DEFENSIVE, OFFENSIVE
from inference.roles.roster import Member
from inference.roles.segmenter import Segment
from inference.statistics import LABELS

LEFT, RIGHT = theme.MARGIN, theme.WIDTH - theme.MARGIN
SCALE = Box(LEFT, 186, RIGHT, 198)
FURTHEST_LEAN = 2.0  # The ends of the scale; each role's centre is at 1.
BARS_TOP = 280
BARS_LEFT, BARS_RIGHT = 410, RIGHT - 56
ROW = 44
FOOT = 70


def draw_player(member: Member, segment: Segment, traits: Sequence[Trait], peers: int) -> Picture:
    role, noun = segment.role(member.profile), NOUNS[member.position]
    canvas = Canvas(BARS_TOP + ROW * len(traits) + FOOT)
    canvas.heading(member.name, f"{role.name.capitalize()} · {member.club}")
    _draw_scale(canvas, member, segment)
    caption = f"Per 90 minutes: percentile among {peers} Premier League {noun}s"
    canvas.text((LEFT, BARS_TOP - 28), caption, theme.SMALL, theme.MUTED, width=RIGHT - LEFT)
    for row, trait in enumerate(traits):
        _draw_trait(canvas, BARS_TOP + ROW * row, trait, ROLE_KEYS[role.label].colour)
    canvas.footer("50 is the middle. More is not always better.")
    ranks = ", ".join(f"{LABELS[t.statistic]} {t.percentile or 'unknown'}" for t in traits)
    alt = f"{member.name}, {role.name}. Percentiles among {noun}s: {ranks}."
    return canvas.finish("player", alt)


def _draw_scale(canvas: Canvas, member: Member, segment: Segment) -> None:
    middle, _ = SCALE.centre
    halves = {
        DEFENSIVE: SCALE._replace(right=middle - 2),
        OFFENSIVE: SCALE._replace(left=middle + 2),
    }
    for label, half in halves.items():
        colour = ROLE_KEYS[label].colour
        canvas.rectangle(half, theme.mix(theme.PANEL, colour, 0.5), radius=6)
        above = half.centre[0], SCALE.top - 38
        name = segment.roles[label].name.capitalize()
        canvas.text(above, name, theme.BODY, colour, align="centre", width=half.width)
    lean = min(max(segment.lean(member.profile), -FURTHEST_LEAN), FURTHEST_LEAN)
    at = Axes(SCALE.inset(16, 0), (-FURTHEST_LEAN, FURTHEST_LEAN), (0, 1)).point(lean, 0.5)
    key = ROLE_KEYS[segment.role(member.profile).label]
    canvas.marker(at, 34, key.colour, key.shape)


def _draw_trait(canvas: Canvas, top: float, trait: Trait, colour: theme.Colour) -> None:
    middle = top + ROW / 2
    canvas.text((LEFT, middle), LABELS[trait.statistic].capitalize(), width=BARS_LEFT - LEFT - 12)
    if trait.percentile is None:
        canvas.text((BARS_LEFT, middle), "not recorded", theme.SMALL, theme.MUTED)
        return
    track = Box(BARS_LEFT, middle - 12, BARS_RIGHT, middle + 12)
    charts.bar(canvas, track, trait.percentile / 100, colour)
    halfway, _ = track.centre
    canvas.rectangle(track._replace(left=halfway - 1, right=halfway + 1), theme.BACKGROUND)
    canvas.text((RIGHT, middle), str(trait.percentile), bold=True, align="right")
