"""`!scorers`: who has the most league goals and assists this season."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError
from bot.core.markup import counted, listed, plain
from bot.core.reply import Menu, Reply, choice
from bot.core.request import Request
from bot.core.scorelines import versus
from bot.features.buttons import player_choice
from bot.features.players.injuries import absences_of, fitness_words
from bot.language.entities import own_club
from bot.language.options import read_club, read_competition
from inference.analysis.season_totals import SeasonTotals, last_season_totals, this_season_totals
from inference.football.clubs import club_named
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import Player
from inference.football.seasons import long_date, season_name
from inference.predictor import Predictor
from inference.state.totals import Totals

SCORERS, CREATORS = 10, 3
MATCHES_NAMED = 2
UNSYNCED = "Until my first sync I may lack the latest scorers. "
GENEROUS = "Assists can be more generous than the official count."


class ScorerRow(NamedTuple):
    player: Player
    clubs: list[str]
    totals: Totals


def _scorers(request: Request) -> Reply:
    predictor, club = request.predictor, read_club(request)
    if request.options.get("penalties"):
        return _penalty_takers(club or own_club(request), request)
    if read_competition(request) not in (None, PREMIER_LEAGUE):
        offer = choice("Premier League scorers", "scorers")
        raise RefusalError("I count goals and assists only in the Premier League.", [offer])
    if club:
        predictor.require_squad(club)
    this = this_season_totals(predictor.state, request.live.apply(predictor.fixtures))
    rows, season, lines = _rows(this, club, predictor), this.season, []
    gaps = missing_figures(this, [club] if club else ()) if predictor.fixtures else UNSYNCED
    if not any(row.totals.goals for row in rows):
        last = last_season_totals(predictor.state)
        rows = _rows(last, club, predictor)
        season = last.season if rows else season
        lines.append(f"{_no_scorer(this, club)}{', so these are last season’s' * bool(rows)}.")
    coverage = f"League matches to {long_date(predictor.as_of)}. " * (season == this.season)
    scorers = [row for row in rows if row.totals.goals][:SCORERS]
    goals = [row.totals.goals for row in scorers]
    for row in scorers:
        place = goals.index(row.totals.goals) + 1
        at = "" if club else f" ({', '.join(club_named(each).label for each in row.clubs)})"
        assists = f", {counted(row.totals.assists, 'assist')}" * bool(row.totals.assists)
        name, scored = plain(row.player.name), counted(row.totals.goals, "goal")
        lines.append(f"`{place:>2}` **{name}**{at}: {scored}{assists}")
    if level := sum(row.totals.goals in goals[-1:] for row in rows[len(scorers) :]):
        lines.append(f"…and {level} more with {counted(goals[-1], 'goal')}.")
    by_assists = sorted(rows, key=lambda row: -row.totals.assists)[:CREATORS]
    if creators := [row for row in by_assists if row.totals.assists]:
        names = (f"{plain(row.player.name)} {row.totals.assists}" for row in creators)
        lines.append(f"**Most assists:** {', '.join(names)}")
    current = [row for row in scorers if predictor.club_of(row.player.code) in predictor.clubs]
    choices = [player_choice(row.player.full_name, row.player) for row in current]
    return Reply(
        "\n".join(lines),
        title=f"{club or PREMIER_LEAGUE.name} top scorers, {season_name(season)}",
        footer=(coverage + gaps + GENEROUS * bool(creators)).strip(),
        menus=[Menu("Look at a player", choices)] if choices else [],
        data={
            "club": club,
            "season": season_name(season),
            "scorers": [*map(_data, scorers)],
            "assists": [*map(_data, creators)],
        },
        rests_on_results=True,
    )


def _penalty_takers(club: str, request: Request) -> Reply:
    predictor = request.predictor
    predictor.require_squad(club)
    career_of = predictor.state.squads.career
    orders = {each: career_of(each.code).penalty_order or 0 for each in predictor.squad(club)}
    takers = sorted(filter(orders.__getitem__, orders), key=orders.__getitem__)
    if not takers:
        raise RefusalError(f"I do not know who takes penalties for {club}.")
    first, *others = (plain(each.name) for each in takers)
    lines = [f"**{first}** takes penalties for {club}{''.join(f', then {n}' for n in others)}."]
    lines += [
        f"{plain(player.name)} is {fitness_words(absence, request.now)}."
        for player, absence in absences_of(takers, predictor, request).items()
        if absence
    ]
    return Reply(
        "\n".join([*lines, "-# The fantasy game’s order."]),
        data={"club": club, "penalty_takers": [each.full_name for each in takers]},
        subject={"club": club},
    )


def _no_scorer(totals: SeasonTotals, club: str | None) -> str:
    """A result can reach us before its scorers do."""
    unnamed = sum(
        goals
        for each in totals.uncounted
        for side, goals in zip(each.clubs, each.score or (), strict=True)
        if club in (None, side)
    )
    whose = f" for {club}" if club else ""
    if unnamed:
        return f"I do not know yet who has scored{whose} this season"
    return f"I have no league goal{whose} yet this season"


def _rows(totals: SeasonTotals, club: str | None, predictor: Predictor) -> list[ScorerRow]:
    """Those with a goal or an assist, by goals, then assists, then the fewest minutes."""
    counted_clubs = {name: each for name, each in totals.clubs.items() if club in (None, name)}
    spells: dict[int, dict[str, Totals]] = {}
    for name, players in counted_clubs.items():
        for code, spell in players.items():
            spells.setdefault(code, {})[name] = spell
    rows = [
        ScorerRow(predictor.state.squads.career(code).player, list(own), _sum(own))
        for code, own in spells.items()
        if any(spell.goals or spell.assists for spell in own.values())
    ]
    return sorted(
        rows, key=lambda row: (-row.totals.goals, -row.totals.assists, row.totals.minutes)
    )


def _sum(spells: Mapping[str, Totals]) -> Totals:
    first, *others = spells.values()
    return sum(others, first)


def missing_figures(totals: SeasonTotals, clubs: Collection[str]) -> str:
    """Sentences on the matches of these clubs, or of any, that the totals leave out."""
    sentences = ""
    lacks = {"no players’ figures": totals.uncounted, "only the goals": totals.goals_only}
    for lack, fixtures in lacks.items():
        own = [each for each in fixtures if not clubs or each.home in clubs or each.away in clubs]
        pairs = [versus(each) for each in own]
        which = listed(pairs) if len(own) <= MATCHES_NAMED else f"{len(own)} matches"
        sentences += f"So far I have {lack} for {which}. " * bool(own)
    return sentences


def _data(row: ScorerRow) -> dict[str, object]:
    totals = row.totals
    return {
        "name": row.player.full_name,
        "code": row.player.code,
        "clubs": row.clubs,
        "goals": totals.goals,
        "assists": totals.assists,
        "minutes": totals.minutes,
    }


TOP_SCORERS = Command(
    "scorers",
    _scorers,
    Section.TACTICS,
    "The season’s top scorers, with their assists.",
    usage="[club] [penalties]",
    examples=["scorers", "scorers Arsenal", "scorers Arsenal penalties"],
    details="Premier League goals only, for the whole league or one club. Until a season has a "
    "goal, you get the last one’s. A goal counts from full time; assists and minutes can come "
    "some hours later. Assists are my source’s, and can be more generous than the official count. "
    "With `penalties`, it says who takes a club’s, in the fantasy game’s order.",
    aliases=["topscorers", "topscorer", "assists", "goldenboot"],
    options=[Option("club", "One club’s; the league’s by default", complete=complete_club)],
)
