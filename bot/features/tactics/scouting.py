"""`!scout`: how a club lines up, makes and allows chances, who matters, and its form."""

from collections.abc import Sequence

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError
from bot.core.markup import percent, plain
from bot.core.reply import Field, Reply, choice
from bot.core.request import Request
from bot.features.tactics.scout_picture import draw_report
from bot.features.tactics.wording import VERBS, promotion_story, record, shots_name, standing
from bot.language.entities import own_club
from bot.language.options import read_club
from inference.analysis.scouting import (
    KeyPlayer,
    Merit,
    RecentForm,
    ScoutingReport,
    recent_form,
    scouting_report,
)
from inference.analysis.team_news import next_match
from inference.analysis.traits import Phase, Trait
from inference.football.seasons import long_date, season_name
from inference.football.shots import ShotKind
from inference.state.form import FormTally

HEADINGS = {Phase.ATTACK: "Going forward", Phase.DEFENCE: "At the back"}
RESULT_WORDS = {"W": "beat", "D": "drew with", "L": "lost to"}
RUN = 2  # Matches in one formation.
MANY_GOALS = 5


def scout(request: Request) -> Reply:
    predictor, club = request.predictor, read_club(request) or own_club(request)
    if request.options.get("form") or not predictor.has_squad(club):
        return _form_reply(request, club)
    report = scouting_report(predictor, next_match(predictor, club, request.now).club)
    sections = {HEADINGS[phase]: _trait_lines(report.traits[phase]) for phase in Phase}
    sections["Key players"] = [key_player_line(key) for key in report.key_players]
    lines = [_account(report), shape_account(report), form_line(report.form, report.season)]
    return Reply(
        "\n".join(filter(None, lines)),
        title=f"Scouting report: {club}",
        fields=[Field(name, "\n".join(lines)) for name, lines in sections.items() if lines],
        footer=f"League matches up to {long_date(predictor.as_of)}. Shots leave out penalties.",
        picture=draw_report(report, _period(report)),
        data=_data(report),
        buttons=[choice("Likely XI", "lineup", club=club), choice("Table", "table", club=club)],
        rests_on_results=True,
    )


def _form_reply(request: Request, club: str) -> Reply:
    predictor = request.predictor
    form, has_squad = recent_form(predictor, club), predictor.has_squad(club)
    limit = "I follow squads and shots only in the Premier League"
    if not form.letters:
        raise RefusalError(f"I have no recent league results for {club}, and {limit}.")
    lines = [f"**{club}.** {form_line(form, predictor.season)}", _last_match(form, club)]
    if not request.options.get("form"):
        lines.append(f"{limit}, so I can’t say how they play.")
    return Reply(
        "\n".join(filter(None, lines)),
        data={
            "club": club,
            "rank": None,
            "form": form.letters,
            "lately": None,
            "splits": {},
            "key_players": [],
        },
        buttons=[choice("Scouting report", "scout", club=club)] if has_squad else [],
        rests_on_results=has_squad,
    )


def form_line(form: RecentForm, season: int) -> str:
    if not form.league:
        return ""
    earlier, latest = form.letters[: -form.in_season], form.letters[-form.in_season :]
    letters = " | ".join(" ".join(part) for part in (earlier, latest) if part)
    where = "Form" if form.league.has_squads else f"{form.league.name} form"
    if form.season < season:
        where += f" in {season_name(form.season)}"
    return f"{where}, latest last: **{letters}**{' (the bar is the summer)' * bool(earlier)}"


def _last_match(form: RecentForm, club: str) -> str:
    last = form.last
    if not (last and last.score and last.kickoff):
        return ""
    opponent, where = (last.away, "at home") if last.home == club else (last.home, "away")
    score = f"{max(last.score)}–{min(last.score)}"
    result = RESULT_WORDS[form.letters[-1]]
    return f"They {result} {opponent} {score} {where} on {long_date(last.kickoff)}."


def _period(report: ScoutingReport) -> str:
    match [each.season for each in report.span]:
        case [first, _]:
            return f"Since the start of {season_name(first)}"
        case [only]:
            return "This season" if only == report.season else f"In {season_name(only)}"
    return ""


def _account(report: ScoutingReport) -> str:
    club, tally = report.side.club, report.overall
    lines = [f"I rate **{club}** number {report.rank} in the league."]
    if report.is_thin:
        seen = f"only {tally.played:.0f}" if tally.played else "no"
        matches = "match" if tally.played == 1 else "matches"
        lines = [
            f"**I know little about {club}:** I have {seen} recent Premier League {matches} to go "
            f"on, and rate them number {report.rank} from earlier results and odds."
        ]
        if report.promotion.played:
            lines.append(promotion_story(report.promotion))
    else:
        ball = tally.possession.value
        lines.append(
            f"{_period(report)}: {record(tally)}, scoring {tally.scored.value:.1f} a match and "
            f"conceding {tally.conceded.value:.1f}"
            + (f", with {ball:.0f}% of the ball." if ball else ".")
        )
    return " ".join(lines)


def shape_account(report: ScoutingReport) -> str:
    """The expected formation, and how it stands to those on record."""
    expected, shapes = report.side.lineup.formation, report.shapes
    if shapes is None:
        return f"I have no formation of theirs on record; my best guess is a **{expected}**."
    is_current = shapes.season == report.season
    when = "this season" if is_current else f"in {season_name(shapes.season)}"
    counts = shapes.overall.formations
    usual = max(counts, key=lambda each: (counts[each], each is expected))
    often = f"{counts[usual]:.0f} of {sum(counts.values()):.0f} matches {when}"
    if usual is expected:
        history = f", as in {often}"
    elif shapes.last_formation is expected:
        run = f"{shapes.formation_run} matches" if shapes.formation_run >= RUN else "match"
        history = f", as in their last {run} {when}; before that, most often a {usual}"
    else:
        history = f", though their commonest was a {usual}, in {often}"
    is_missing = not is_current and report.form.season == report.season
    gap = " I have no formation on record for this season." * is_missing
    return f"I expect a **{expected}**{history}.{gap}"


def _trait_lines(traits: Sequence[Trait]) -> list[str]:
    return [*map(_trait_line, traits), *["No kind of shot stands out"] * (len(traits) == 1)]


def _trait_line(trait: Trait) -> str:
    if trait.kind is ShotKind.ANY:
        opening = f"They {VERBS[trait.phase]} {trait.rate:.1f} shots a match"
    else:
        opening = f"{trait.rate:.1f} {shots_name(trait.kind, trait.phase)}"
    is_costly = trait.kind is not ShotKind.ANY and trait.ratio > 1 and trait.goals >= MANY_GOALS
    goals = f"; {trait.goals} goals in all" * is_costly
    return f"{opening}{standing(trait)} (average {trait.league_rate:.1f}){goals}"


def key_player_line(key: KeyPlayer) -> str:
    pick = key.pick
    details = {
        Merit.GOALS: f", {percent(pick.goal_share)} of their expected goals",
        Merit.CHANCES: f", {percent(pick.assist_share)} of their expected assists",
        Merit.NEWCOMER: f", {percent(pick.chance)} likely to start",
    }
    merit = f"{key.merit.lower()}{details.get(key.merit, '')}"
    job = key.role.name if key.role else pick.slot.spot
    return f"**{plain(pick.player.name)}** ({job}): {merit}"


def _data(report: ScoutingReport) -> dict[str, object]:
    splits = (*report.venues, *report.levels)
    return {
        "club": report.side.club,
        "rank": report.rank,
        "form": report.form.letters if report.span else "",
        "lately": _tally_data(report.lately),
        "splits": {split.name: _tally_data(split.tally) for split in splits},
        "key_players": [
            {"name": key.pick.player.name, "role": key.role and key.role.name, "merit": key.merit}
            for key in report.key_players
        ],
        "traits": [
            {"phase": each.phase, "kind": each.kind, "rate": each.rate, "average": each.league_rate}
            for traits in report.traits.values()
            for each in traits
        ],
    }


def _tally_data(tally: FormTally) -> dict[str, object]:
    return {
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "scored": tally.scored.value,
        "conceded": tally.conceded.value,
        "possession": tally.possession.value,
        "formations": {each.value: share for each, share in tally.formation_shares.items()},
    }


SCOUT = Command(
    "scout",
    scout,
    Section.TACTICS,
    "How a club lines up, makes and allows chances, its key players and its form.",
    usage="[club|next]",
    examples=["scout Everton", "scout next"],
    details=(
        "I cover this Premier League season and, until a club has played 15 matches of it, the "
        "last one too. `!form` gives just the latest results, for clubs in other leagues as well."
    ),
    options=[
        Option("club", "Which club; yours by default", complete=complete_club),
        Option("form", "Just the latest results", choices=["yes"]),
    ],
)
