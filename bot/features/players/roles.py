"""`!roles`: the segmenter's map of one position."""

from collections.abc import Mapping, Sequence

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError
from bot.core.markup import counted, listed, plain
from bot.core.reply import Choice, Field, Menu, Picture, Reply, choice
from bot.core.request import Request
from bot.drawing import theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Axes, place_label
from bot.drawing.pitch import ROLE_KEYS
from bot.drawing.stencils import Point, letter
from bot.features.buttons import player_choice
from inference.analysis.players import PlayerDirectory, RoleMap, RoleMapPoint
from inference.football.formations import Position
from inference.football.names import clubs_matching
from inference.football.records import STATISTIC_LABELS
from inference.roles.archetypes import (
    DEFENSIVE,
    OFFENSIVE,
    POSITION_INDEX,
    POSITION_NOUNS,
    Role,
    archetype_of,
)
from inference.roles.segmenter import PositionSegment

FILLERS = {"at", "for", "of"}
MOST_WORDS = 4  # In a position's name.

MARKS = 3
EXAMPLES = 3

HEIGHT = 860
PANEL = Box(theme.MARGIN, 180, theme.WIDTH - theme.MARGIN, HEIGHT - 64)
DOT, MARKED = 16, 28
GAP = 5
LANDMARKS = 5  # Other clubs' players who are named, on each side, to give bearings.


def roles(request: Request) -> Reply:

    predictor = request.predictor
    position, club = _read(request, predictor.clubs)
    roster = PlayerDirectory(predictor.state, predictor.clubs, predictor.segmenter)
    return position_reply(position, club, roster)


def _read(request: Request, clubs: tuple[str, ...]) -> tuple[Position, str | None]:
    if request.options:
        typed, rest = request.text_of("position"), request.text_of("club")
    else:
        typed, rest = _parted(request.text, clubs)
    if not typed:
        raise _which("Which position?", list(Position), request.club_to_mark(rest))
    if not (found := POSITION_INDEX.matches(typed)):
        raise _which(f"I don’t know a position called “{typed}”. Choose one:", list(Position), None)
    club = request.club_to_mark(rest)
    if len(found) > 1:
        raise _which(f"Which position do you mean by “{typed}”?", found, club)
    return found[0], club


def _parted(text: str, clubs: tuple[str, ...]) -> tuple[str, str]:
    """The words for the position and those for the club, which may come in either order."""
    words = [word for word in text.replace(",", " ").split() if word.lower() not in FILLERS]
    readings = []
    for length in range(min(len(words), MOST_WORDS), 0, -1):
        readings.append((" ".join(words[:length]), " ".join(words[length:])))
        readings.append((" ".join(words[-length:]), " ".join(words[:-length])))
    exact = [(typed, rest) for typed, rest in readings if POSITION_INDEX.named(typed)]
    loose = [(typed, rest) for typed, rest in readings if POSITION_INDEX.matches(typed)]
    if not words or (not exact and clubs_matching(text, clubs)):
        return "", text
    sound = [
        (typed, rest) for typed, rest in exact + loose if not rest or clubs_matching(rest, clubs)
    ]
    return (sound or exact or loose or [(text, "")])[0]


def _which(message: str, positions: list[Position], club: str | None) -> RefusalError:
    choices = [_map_choice(position, club) for position in positions]
    return RefusalError(message, choices)


def _map_choice(position: Position, club: str | None) -> Choice:
    return choice(
        f"{POSITION_NOUNS[position].capitalize()}s", "roles", position=position, club=club
    )


def complete_position(request: Request, options: Mapping[str, str]) -> list[str]:
    return [POSITION_NOUNS[position] for position in POSITION_INDEX.suggest(request.text)]


def position_reply(position: Position, club: str | None, roster: PlayerDirectory) -> Reply:
    peers, plural = roster.peers(position), f"{POSITION_NOUNS[position]}s"
    if not peers.can_compare:
        raise RefusalError(f"I know too few {plural} well enough to map them.")
    segment, chart = peers.segment, peers.map()
    marked = [place for place in chart.places if roster.members[place.player].club == club]
    unknown = [
        plain(member.player.name)
        for member in roster.playing(position)
        if member.club == club and member.player not in peers.profiles
    ]
    players = [player_choice(place.player.name, place.player) for place in marked]
    positions = [_map_choice(other, club) for other in POSITION_NOUNS if other is not position]
    menus = [Menu("Look at a player", players), Menu("Map another position", positions)]
    return Reply(
        _club_lines(club, plural, segment, marked, unknown) if club else "",
        title=f"Two kinds of {POSITION_NOUNS[position]}",
        fields=[_describe(role, segment, chart, roster) for role in segment.roles],
        footer="Each player is where he has mostly started lately. Newcomers join as they play.",
        picture=draw_roles(chart, segment.roles, club, marked),
        data={
            "position": position,
            "club": club,
            "roles": [role.name for role in segment.roles],
            "features": segment.features,
            "players": [
                {
                    "name": place.player.full_name,
                    "club": roster.members[place.player].club,
                    "role": place.role.name,
                    "lean": round(place.lean, 2),
                }
                for place in chart.places
            ],
        },
        menus=[menu for menu in menus if menu.choices],
    )


def _club_lines(
    club: str,
    plural: str,
    segment: PositionSegment,
    marked: Sequence[RoleMapPoint],
    unknown: Sequence[str],
) -> str:
    lines = [f"**{plural.capitalize()} at {club}**"]
    for role in segment.roles:
        if names := [plain(place.player.name) for place in marked if place.role == role]:
            lines.append(f"{role.name.capitalize()}: {listed(names)}")
    if unknown:
        lines.append(f"Too few minutes to say: {listed(unknown)}")
    if len(lines) == 1:
        return f"I have not seen enough of anyone at **{club}** playing mostly in this position."
    return "\n".join(lines)


def _describe(
    role: Role, segment: PositionSegment, chart: RoleMap, roster: PlayerDirectory
) -> Field:
    archetype = archetype_of(role)
    lines = [f"He {archetype.habit}."]
    if shown := [
        STATISTIC_LABELS[name] for name in segment.hallmarks(role.label) if name in archetype.marks
    ]:
        lines[0] += f" More {listed(shown[:MARKS])}."
    places = [place for place in chart.places if place.role == role]
    clearest = [place.player for place in sorted(places, key=lambda place: -abs(place.lean))]
    if regulars := [plain(player.name) for player in clearest if roster.members[player].is_regular]:
        lines.append(f"Clearest cases: {listed(regulars[:EXAMPLES])}.")
    return Field(f"{role.name.capitalize()} ({counted(len(places), 'player')})", "\n".join(lines))


def draw_roles(
    chart: RoleMap, roles: tuple[Role, Role], club: str | None, marked: Sequence[RoleMapPoint]
) -> Picture:
    plural = f"{POSITION_NOUNS[roles[0].position]}s"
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
    canvas.footer(f"Higher up: more {STATISTIC_LABELS[chart.upward]}")
    named = ", ".join(f"{place.player.name} ({place.role.name})" for place in marked) or "none"
    alt = (
        f"A map of {len(points)} {plural}: {roles[DEFENSIVE].name} on the left, "
        f"{roles[OFFENSIVE].name} on the right."
    ) + (f" At {club}: {named}." if club else "")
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


def _draw_dot(canvas: Canvas, at: Point, place: RoleMapPoint, is_marked: bool) -> Box:
    key = ROLE_KEYS[place.role.label]
    if is_marked:
        canvas.marker(at, MARKED + 2 * GAP, theme.TEXT, key.shape, stroke=3)
        canvas.marker(at, MARKED - GAP, key.colour, key.shape)
    else:
        canvas.marker(at, DOT, theme.mix(theme.PANEL, key.colour, 0.6), key.shape)
    reach = MARKED / 2 + GAP if is_marked else DOT / 2
    return Box(*at, *at).inset(-reach, -reach)


def _landmarks(chart: RoleMap, marked: Sequence[RoleMapPoint]) -> list[RoleMapPoint]:
    """The most pronounced players of each role, and the highest and lowest on the map."""
    across = sorted(chart.places, key=lambda place: place.lean)
    upward = sorted(chart.places, key=lambda place: place.height)
    outliers = [*across[:LANDMARKS], *across[: -LANDMARKS - 1 : -1], *upward[:2], *upward[-2:]]
    return [place for place in dict.fromkeys(outliers) if place not in marked]


def _draw_names(
    canvas: Canvas,
    dots: dict[RoleMapPoint, Box],
    marked: Sequence[RoleMapPoint],
    landmarks: Sequence[RoleMapPoint],
) -> None:
    """No name covers another; only the club's own may cover a dot, and then as few as it can."""
    taken = [dots[place] for place in marked]
    for place in (*marked, *landmarks):
        is_marked = place in marked
        size, colour = (theme.BODY, theme.TEXT) if is_marked else (theme.SMALL, theme.MUTED)
        width = letter(place.player.name, size, is_marked).width
        best = place_label((width, size), dots[place], PANEL, taken, list(dots.values()))
        if best and (is_marked or not any(map(best.overlaps, dots.values()))):
            canvas.text(best.at(0, 0.5), place.player.name, size, colour, bold=is_marked)
            taken.append(best.inset(-GAP, 0))


ROLES = Command(
    "roles",
    roles,
    Section.TACTICS,
    "A map of one position’s two roles, with a club’s players marked.",
    usage="<position> [club]",
    examples=["roles striker", "roles centre-backs Arsenal"],
    details=f"The positions are {', '.join(POSITION_NOUNS.values())}. "
    "Short forms such as CB and DM work.",
    options=[
        Option("position", "Which position", required=True, complete=complete_position),
        Option("club", "Whose players to mark", complete=complete_club),
    ],
)
