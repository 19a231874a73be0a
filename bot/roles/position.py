"""Tells a fan how one position divides into roles, and where a club's players fall."""

from collections.abc import Sequence

from bot.messages.errors import RefusalError
from bot.messages.markup import counted, listed, plain
from bot.messages.reply import Choice, Field, Menu, Reply
from bot.pictures.roles import draw_roles
from inference.formations import Position
from inference.roles.archetypes import archetype_of
from inference.roles.peers import Place, RoleMap
from inference.roles.positions import NOUNS
from inference.roles.role import Role
from inference.roles.roster import Roster
from inference.roles.segmenter import Segment
from inference.statistics import LABELS

MARKS = 3
EXAMPLES = 3


def position_reply(position: Position, club: str, roster: Roster) -> Reply:
    peers, plural = roster.peers(position), f"{NOUNS[position]}s"
    if not peers.can_compare:
        raise RefusalError(f"I know too few {plural} well enough to map them.")
    segment, chart = peers.segment, peers.map()
    marked = [place for place in chart.places if roster.members[place.player].club == club]
    unknown = [
        plain(member.player.name)
        for member in roster.playing(position)
        if member.club == club and member.player not in peers.profiles
    ]
    players = [Choice(place.player.name, f"player {place.player.full_name}") for place in marked]
    positions = [
        Choice(f"{noun.capitalize()}s", f"roles {other} {club}")
        for other, noun in NOUNS.items()
        if other is not position
    ]
    menus = [Menu("Look at a player", players), Menu("Map another position", positions)]
    return Reply(
        _club_lines(club, plural, segment, marked, unknown),
        title=f"Two kinds of {NOUNS[position]}",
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
    club: str, plural: str, segment: Segment, marked: Sequence[Place], unknown: Sequence[str]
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


def _describe(role: Role, segment: Segment, chart: RoleMap, roster: Roster) -> Field:
    archetype = archetype_of(role)
    lines = [f"He {archetype.habit}."]
    if shown := [LABELS[name] for name in segment.hallmarks(role.label) if name in archetype.marks]:
        lines[0] += f" More {listed(shown[:MARKS])}."
    places = [place for place in chart.places if place.role == role]
    clearest = [place.player for place in sorted(places, key=lambda place: -abs(place.lean))]
    if regulars := [plain(player.name) for player in clearest if roster.members[player].is_regular]:
        lines.append(f"Clearest cases: {listed(regulars[:EXAMPLES])}.")
    return Field(f"{role.name.capitalize()} ({counted(len(places), 'player')})", "\n".join(lines))
