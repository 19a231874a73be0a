"""`!player`: a player's season and fitness, his role, and who else plays like him."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

from bot.core.command import Command, Option, Section, complete_player
from bot.core.errors import UsageError
from bot.core.markup import listed, plain
from bot.core.reply import Choice, Field, Menu, Picture, Reply, choice
from bot.core.request import Request
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Axes
from bot.drawing.pitch import ROLE_KEYS
from bot.features.buttons import player_choice
from bot.features.players.comparison import (
    PlayerRecord,
    comparison_reply,
    dates_note,
    player_records,
)
from bot.language.options import read_players
from inference.analysis.players import PlayerDirectory, ProfiledPlayer, StatisticRank
from inference.football.records import STATISTIC_LABELS, Line
from inference.football.scores import MATCH_MINUTES
from inference.football.seasons import season_name
from inference.forecast.roles import is_well_known
from inference.roles.archetypes import DEFENSIVE, OFFENSIVE, POSITION_NOUNS, Role, archetype_of
from inference.roles.profiles import MEMORY_MINUTES
from inference.roles.segmenter import PositionSegment

SIMILAR = 5
REASONS = 3
BORDERLINE = 0.3  # A lean smaller than this is nearly the other role.
THIN_MINUTES = 900
MOST_FADED = 0.99  # Of a profile's memory; any fuller, and it could be of any length.
MIDDLE, OUTSTANDING = 50, 85  # Percentiles.
NOTICEABLE = 15  # Percentiles from the middle.
COUNTED = {"goals", "assists"}  # The season's own numbers speak for these.
FAILINGS = {"dispossessed", "dribbled_past", "fouls"}
LISTINGS = {
    Line.KEEPER: "goalkeeper",
    Line.DEFENCE: "defender",
    Line.MIDFIELD: "midfielder",
    Line.ATTACK: "forward",
}

LEFT, RIGHT = theme.MARGIN, theme.WIDTH - theme.MARGIN
SCALE = Box(LEFT, 186, RIGHT, 198)
FURTHEST_LEAN = 2.0  # The ends of the scale; each role's centre is at 1.
BARS_TOP = 314
BARS_LEFT, BARS_RIGHT = 410, RIGHT - 56
ROW = 44
FOOT = 70


def player(request: Request) -> Reply:
    predictor = request.predictor
    roster = PlayerDirectory(predictor.state, predictor.clubs, predictor.segmenter)
    typed = (str(request.options.get(option, "")) for option in ("name", "versus"))
    players = [*read_players(request), *(roster.find(name).player for name in typed if name)]
    if not players:
        raise UsageError("Which player?")
    members = [roster.members[each] for each in dict.fromkeys(players)]
    records = player_records(members[:2], predictor, request)
    if len(records) > 1:
        return comparison_reply(records, predictor, request.now)
    (record,) = records
    reply = _role_reply(record, roster)
    return replace(
        reply,
        text="\n".join([*record.lines(request.now), reply.text]),
        title=f"{record.member.name} ({record.member.club})",
        footer=f"{reply.footer} {dates_note(record, predictor)}".strip(),
        data={
            **record.data(),
            "minutes": round(record.member.profile.detailed_minutes),
            **reply.data,
        },
        subject={"player": record.member.player.code},
    )


def _role_reply(record: PlayerRecord, roster: PlayerDirectory) -> Reply:
    member = record.member
    peers = roster.peers(member.position)
    if not (member.is_placed and is_well_known(member.profile) and peers.can_compare):
        return _little_known(member)
    segment, profile = peers.segment, member.profile
    role, traits = segment.role(profile), peers.traits(profile)
    features = [trait for trait in traits if trait.statistic in segment.features]
    nearest = [roster.members[each] for each in peers.most_like(member.player, profile)]
    alike = sorted(nearest, key=lambda each: not each.is_regular)[:SIMILAR]
    reasons, span = _reasons(role, segment, features), _span(record)
    strengths = [STATISTIC_LABELS[trait.statistic] for trait in _strengths(traits, reasons)]
    why = [_rank(trait, member) for trait in reasons]
    if strengths:
        why.append(f"Also in the top {100 - OUTSTANDING}% for {listed(strengths)}")
    sections = {
        f"Why, over {span}": "\n".join(why),
        "Plays most like": ", ".join(plain(_label(each)) for each in alike),
    }
    choices = [player_choice(_label(each), each.player) for each in alike]
    return Reply(
        _verdict(member, segment, role),
        fields=[Field(name, text) for name, text in sections.items() if text],
        footer="Ranks are per 90 minutes, and recent matches count most.",
        picture=draw_player(record, segment, features, len(peers.profiles)),
        data={
            "position": member.position,
            "role": role.name,
            "label": role.label,
            "percentiles": {trait.statistic: trait.percentile for trait in features},
            "similar": [each.player.full_name for each in alike],
        },
        buttons=[_map_button(member)],
        menus=[Menu("Look at a similar player", choices)],
    )


def _label(member: ProfiledPlayer) -> str:
    return f"{member.player.name} ({member.club})"


def _verdict(member: ProfiledPlayer, segment: PositionSegment, role: Role) -> str:
    opening = (
        f"Among {POSITION_NOUNS[member.position]}s, {plain(member.player.name)} is "
        f"{_article(role.name)} **{role.name}**"
    )
    if abs(segment.lean(member.profile)) < BORDERLINE:
        other = _with_article(segment.roles[1 - role.label].name)
        sentences = [f"{opening}, but only just: he is nearly as much {other}."]
    else:
        sentences = [f"{opening}: the kind who {archetype_of(role).habit}."]
    if member.profile.detailed_minutes < THIN_MINUTES:
        sentences.append(f"I have only {_evidence(member)} to go on, so this may well change.")
    if member.is_stale:
        sentences.append(f"I last saw him play in {season_name(member.last_season)}.")
    return " ".join(sentences)


def _reasons(
    role: Role, segment: PositionSegment, features: Sequence[StatisticRank]
) -> list[StatisticRank]:
    """What pulls him towards his role, starting with the statistics that give it its name."""
    telling = {*segment.hallmarks(OFFENSIVE), *segment.hallmarks(DEFENSIVE)}
    ranks = (trait for trait in features if trait.statistic not in COUNTED)
    pulling = [trait for trait in ranks if trait.pull > 0 and trait.percentile]
    clear = [
        trait
        for trait in pulling
        if trait.statistic in telling and abs((trait.percentile or MIDDLE) - MIDDLE) >= NOTICEABLE
    ]
    marks = archetype_of(role).marks
    ranked = sorted(clear or pulling, key=lambda trait: (trait.statistic not in marks, -trait.pull))
    return ranked[:REASONS]


def _strengths(
    traits: Sequence[StatisticRank], reasons: Sequence[StatisticRank]
) -> list[StatisticRank]:
    unsaid = FAILINGS | COUNTED
    others = [trait for trait in traits if trait not in reasons and trait.statistic not in unsaid]
    ranked = sorted(others, key=lambda trait: -(trait.percentile or 0))[:REASONS]
    return [trait for trait in ranked if (trait.percentile or 0) >= OUTSTANDING]


def _rank(trait: StatisticRank, member: ProfiledPlayer) -> str:
    percentile = trait.percentile or MIDDLE
    way, share = ("more", percentile) if percentile >= MIDDLE else ("fewer", 100 - percentile)
    label, noun = STATISTIC_LABELS[trait.statistic], POSITION_NOUNS[member.position]
    return f"{label.capitalize()}: {way} than {share}% of {noun}s"


def _little_known(member: ProfiledPlayer) -> Reply:
    name, line = plain(member.player.name), member.player.line
    if member.is_placed:
        opening = (
            f"{name} plays for {member.club} as {_with_article(POSITION_NOUNS[member.position])}."
        )
    else:
        listing = f", listed as a {LISTINGS[line]}" if line else ""
        opening = f"{name} is in the {member.club} squad{listing}."
    return Reply(
        f"{opening} {_shortfall(member)}, so a role or a comparison would be a guess. "
        "In forecasts he leans on the typical player in his position.",
        data={
            "position": member.position if member.is_placed else None,
            "role": None,
            "label": None,
            "percentiles": {},
            "similar": [],
        },
        buttons=[_map_button(member)] if member.is_placed else [],
    )


def _shortfall(member: ProfiledPlayer) -> str:
    if not member.profile.detailed_minutes:
        return "I have no detailed statistics for him yet"
    if not is_well_known(member.profile):
        return f"I have statistics for only {_evidence(member)} of his play"
    if not member.is_placed:
        return "I have seen too few Premier League starts to know where he plays"
    return "I know too few others in his position"


def _span(record: PlayerRecord) -> str:
    """The play behind his ranks. A profile's minutes have faded, so this undoes the fading."""
    faded = min(record.member.profile.detailed_minutes / MEMORY_MINUTES, MOST_FADED)
    minutes = -MEMORY_MINUTES * log(1 - faded)
    if minutes <= record.totals.minutes + MATCH_MINUTES:
        return season_name(record.season)
    if minutes >= MEMORY_MINUTES:
        return f"several seasons, mostly his last {MEMORY_MINUTES // MATCH_MINUTES} games"
    return f"his last {minutes / MATCH_MINUTES:.0f} games’ worth, not just this season’s"


def _evidence(member: ProfiledPlayer) -> str:
    return f"about {max(round(member.profile.detailed_minutes, -1), 10):.0f} minutes"


def _map_button(member: ProfiledPlayer) -> Choice:
    label = f"Map of {POSITION_NOUNS[member.position]}s"
    return choice(label, "roles", position=member.position, club=member.club)


def _with_article(noun: str) -> str:
    return f"{_article(noun)} {noun}"


def _article(noun: str) -> str:
    return "an" if noun[0] in "aeiou" else "a"


def draw_player(
    record: PlayerRecord, segment: PositionSegment, traits: Sequence[StatisticRank], peers: int
) -> Picture:
    member, span = record.member, _span(record)
    traits = [trait for trait in traits if trait.statistic not in COUNTED]
    role, noun = segment.role(member.profile), POSITION_NOUNS[member.position]
    canvas = Canvas(BARS_TOP + ROW * len(traits) + FOOT)
    season = f"{season_name(record.season)}: {record.output(record.totals)}"
    canvas.heading(member.name, f"{role.name.capitalize()} · {member.club} · {season}")
    _draw_scale(canvas, member, segment)
    captions = f"Over {span}", f"Per 90 minutes: percentile among {peers} Premier League {noun}s"
    for caption, ink, rise in zip(captions, (theme.TEXT, theme.MUTED), (62, 28), strict=True):
        canvas.text((LEFT, BARS_TOP - rise), caption, theme.SMALL, ink, width=RIGHT - LEFT)
    for row, trait in enumerate(traits):
        _draw_trait(canvas, BARS_TOP + ROW * row, trait, ROLE_KEYS[role.label].colour)
    canvas.footer("50 is the middle. More is not always better.")
    ranks = ", ".join(
        f"{STATISTIC_LABELS[t.statistic]} {t.percentile or 'unknown'}" for t in traits
    )
    alt = f"{member.name}, {role.name}. Percentiles among {noun}s, over {span}: {ranks}."
    return canvas.finish("player", alt)


def _draw_scale(canvas: Canvas, member: ProfiledPlayer, segment: PositionSegment) -> None:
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


def _draw_trait(canvas: Canvas, top: float, trait: StatisticRank, colour: theme.Colour) -> None:
    middle = top + ROW / 2
    canvas.text(
        (LEFT, middle), STATISTIC_LABELS[trait.statistic].capitalize(), width=BARS_LEFT - LEFT - 12
    )
    if trait.percentile is None:
        canvas.text((BARS_LEFT, middle), "not recorded", theme.SMALL, theme.MUTED)
        return
    track = Box(BARS_LEFT, middle - 12, BARS_RIGHT, middle + 12)
    charts.bar(canvas, track, trait.percentile / 100, colour)
    halfway, _ = track.centre
    canvas.rectangle(track._replace(left=halfway - 1, right=halfway + 1), theme.BACKGROUND)
    canvas.text((RIGHT, middle), str(trait.percentile), bold=True, align="right")


PLAYER = Command(
    "player",
    player,
    Section.TACTICS,
    "A player’s goals, assists, minutes, fitness and role; or two side by side.",
    usage="<name> [vs <name>]",
    examples=["player Saka", "player Saka vs Palmer", "player van dijk"],
    details="His Premier League season so far, and the last one while it is early days. Roles "
    "describe how a player plays, not how well. They come from his statistics per 90 minutes, "
    "across seasons, with recent matches counting most. Add his club to tell namesakes apart. "
    "`compare Saka Palmer` works too.",
    options=[
        Option("name", "Which player", required=True, complete=complete_player),
        Option("versus", "Another, to compare him with", complete=complete_player),
    ],
)
