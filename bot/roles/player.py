"""Tells a fan about one player, and how little we know where that is so."""

from collections.abc import Sequence
from datetime import datetime

from bot.messages.markup import plain
from bot.messages.reply import Choice, Field, Menu, Reply
from bot.pictures.player import draw_player
from inference.records import Line
from inference.roles.archetypes import archetype_of
from inference.roles.peers import Trait, is_well_known
from inference.roles.positions import NOUNS
from inference.roles.role import DEFENSIVE, OFFENSIVE, Role
from inference.roles.roster import Member, Roster
from inference.roles.segmenter import Segment
from inference.seasons import long_date, season_name
from inference.statistics import LABELS

SIMILAR = 5
REASONS = 3
BORDERLINE = 0.3  # A lean smaller than this is nearly the other role.
THIN_MINUTES = 900
MIDDLE, OUTSTANDING = 50, 85  # Percentiles.
NOTICEABLE = 15  # Percentiles from the middle.
FAILINGS = {"dispossessed", "dribbled_past", "fouls"}
LISTINGS = {
    Line.KEEPER: "goalkeeper",
    Line.DEFENCE: "defender",
    Line.MIDFIELD: "midfielder",
    Line.ATTACK: "forward",
}


def player_reply(member: Member, roster: Roster, as_of: datetime) -> Reply:
    peers = roster.peers(member.position)
    if not (member.is_placed and is_well_known(member.profile) and peers.can_compare):
        return _little_known(member)
    segment, profile = peers.segment, member.profile
    role, traits = segment.role(profile), peers.traits(profile)
    features = [trait for trait in traits if trait.statistic in segment.features]
    nearest = [roster.members[each] for each in peers.most_like(member.player, profile)]
    alike = sorted(nearest, key=lambda each: not each.is_regular)[:SIMILAR]
    reasons = _reasons(role, segment, features)
    sections = {
        "Why": [_rank(trait, member) for trait in reasons],
        "Also stands out for": [_rank(trait, member) for trait in _strengths(traits, reasons)],
        "Plays most like": [plain(_label(each)) for each in alike],
    }
    choices = [Choice(_label(each), f"player {each.player.full_name}") for each in alike]
    return Reply(
        _verdict(member, segment, role),
        title=f"{member.name} ({member.club})",
        fields=[Field(name, "\n".join(lines)) for name, lines in sections.items() if lines],
        footer=f"League matches to {long_date(as_of)}; recent ones count most.",
        picture=draw_player(member, segment, features, len(peers.profiles)),
        data={
            **_identity(member),
            "position": member.position,
            "role": role.name,
            "label": role.label,
            "percentiles": {trait.statistic: trait.percentile for trait in features},
            "similar": [each.player.full_name for each in alike],
        },
        buttons=[_map_button(member)],
        menus=[Menu("Look at a similar player", choices)],
    )


def _label(member: Member) -> str:
    return f"{member.player.name} ({member.club})"


def _verdict(member: Member, segment: Segment, role: Role) -> str:
    opening = (
        f"Among {NOUNS[member.position]}s, {plain(member.player.name)} is "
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


def _reasons(role: Role, segment: Segment, features: Sequence[Trait]) -> list[Trait]:
    """What pulls him towards his role, starting with the statistics that give it its name."""
    telling = {*segment.hallmarks(OFFENSIVE), *segment.hallmarks(DEFENSIVE)}
    pulling = [trait for trait in features if trait.pull > 0 and trait.percentile]
    clear = [
        trait
        for trait in pulling
        if trait.statistic in telling and abs((trait.percentile or MIDDLE) - MIDDLE) >= NOTICEABLE
    ]
    marks = archetype_of(role).marks
    ranked = sorted(clear or pulling, key=lambda trait: (trait.statistic not in marks, -trait.pull))
    return ranked[:REASONS]


def _strengths(traits: Sequence[Trait], reasons: Sequence[Trait]) -> list[Trait]:
    others = [trait for trait in traits if trait not in reasons and trait.statistic not in FAILINGS]
    ranked = sorted(others, key=lambda trait: -(trait.percentile or 0))[:REASONS]
    return [trait for trait in ranked if (trait.percentile or 0) >= OUTSTANDING]


def _rank(trait: Trait, member: Member) -> str:
    percentile = trait.percentile or MIDDLE
    way, share = ("more", percentile) if percentile >= MIDDLE else ("fewer", 100 - percentile)
    return (
        f"{LABELS[trait.statistic].capitalize()}: {way} than {share}% of {NOUNS[member.position]}s"
    )


def _little_known(member: Member) -> Reply:
    name, line = plain(member.player.name), member.player.line
    if member.is_placed:
        opening = f"{name} plays for {member.club} as {_with_article(NOUNS[member.position])}."
    else:
        listing = f", listed as a {LISTINGS[line]}" if line else ""
        opening = f"{name} is in the {member.club} squad{listing}."
    return Reply(
        f"{opening} {_shortfall(member)}, so a role or a comparison would be a guess. "
        "In forecasts he leans on the typical player in his position.",
        title=f"{member.name} ({member.club})",
        data={
            **_identity(member),
            "position": member.position if member.is_placed else None,
            "role": None,
            "label": None,
            "percentiles": {},
            "similar": [],
        },
        buttons=[_map_button(member)] if member.is_placed else [],
    )


def _shortfall(member: Member) -> str:
    if not member.profile.detailed_minutes:
        return "I have no detailed statistics for him yet"
    if not is_well_known(member.profile):
        return f"I have statistics for only {_evidence(member)} of his play"
    if not member.is_placed:
        return "I have seen too few Premier League starts to know where he plays"
    return "I know too few others in his position"


def _identity(member: Member) -> dict[str, object]:
    minutes = round(member.profile.detailed_minutes)
    return {"name": member.player.full_name, "club": member.club, "minutes": minutes}


def _evidence(member: Member) -> str:
    return f"about {max(round(member.profile.detailed_minutes, -1), 10):.0f} minutes"


def _map_button(member: Member) -> Choice:
    return Choice(f"Map of {NOUNS[member.position]}s", f"roles {member.position} {member.club}")


def _with_article(noun: str) -> str:
    return f"{_article(noun)} {noun}"


def _article(noun: str) -> str:
    return "an" if noun[0] in "aeiou" else "a"
