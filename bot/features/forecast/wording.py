"""Puts the parts of a forecast into words, always with the home side first."""

from collections.abc import Sequence
from itertools import groupby

from bot.core.markup import listed, percent, percents, plain, timestamp
from bot.core.scorelines import scoreline
from bot.language.what_ifs import WhatIf
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import Fixture, Player, PlayerStatus
from inference.football.scores import LOSS, WIN
from inference.football.ties import Decider
from inference.forecast import Forecast, SideForecast, Strength, Venue

# By how much more likely the favourites are to win than to lose.
STANDINGS = ((0.45, "strong favourites"), (0.2, "favourites"), (0.07, "slight favourites"))
EVEN_STYLE = 0.6  # Below this chance, a style is only a leaning.
MIN_ALTERNATIVE = 0.02
ALTERNATIVES = 2
MAIN_ABSENTEES = 3
NAMED_STARTERS = 4  # Any more are counted, not listed.
SCORES = 4
FORM_SHOWN = 5
MANY_CHANGES = 4
LEAST_MOVE = 0.01  # Any less, and rounding could show a chance going the wrong way.
STRENGTHS = {Strength.FULL: "at full strength", Strength.ROTATED: "with a rotated side"}


def pairing(forecast: Forecast) -> str:
    return " vs ".join(side.club for side in forecast.sides)


def verdict(forecast: Forecast) -> str:
    outcome = forecast.outcome
    if outcome.draw == max(outcome):
        return "A draw looks most likely."
    favourites = forecast.club if outcome.win > outcome.loss else forecast.opponent
    for lead, standing in STANDINGS:
        if abs(outcome.win - outcome.loss) >= lead:
            return f"{favourites.club} are {standing}."
    return "This one is too close to call."


def chances(forecast: Forecast) -> str:
    (home, away), (win, draw, loss) = forecast.sides, percents(forecast.home_grid.outcome)
    line = f"{home.club} win **{win}** · Draw **{draw}** · {away.club} win **{loss}**"
    line += " in 90 minutes" * can_run_on(forecast.fixture)
    return "\n".join(filter(None, [line, going_through(forecast)]))


def can_run_on(fixture: Fixture | None) -> bool:
    """Whether 90 minutes, which is what we forecast, may not be the end of it."""
    tie = fixture.tie if fixture else None
    return tie is not None and tie.decider is not Decider.NOTHING and tie.leg != 1


def going_through(forecast: Forecast) -> str:
    """Each side's chance of winning the tie, and the score that a second leg starts from."""
    fixture, chance = forecast.fixture, forecast.going_through
    if fixture is None or fixture.tie is None:
        return ""
    if chance is None:
        is_blind = fixture.tie.leg == 2 and fixture.tie.first_leg is None
        return "I do not have the first leg’s score, so cannot say who goes through." * is_blind
    home, away = forecast.sides
    first, second = percents([chance, 1 - chance][:: 1 if forecast.is_club_first else -1])
    line = f"To {fixture.tie.prize}: {home.club} **{first}** · {away.club} **{second}**"
    if score := fixture.tie.first_leg:
        line += f" (first leg: {scoreline(fixture.clubs[::-1], score[::-1])})"
    return line


def changes(side: SideForecast) -> str:
    """For a cup side that is far from the league's."""
    count = side.changes or 0
    return f"{count} changes from the last league XI" if count >= MANY_CHANGES else ""


def likeliest_score(forecast: Forecast) -> str:
    best = forecast.home_grid.likeliest(1)[0]
    return f"Likeliest score **{best.scored}–{best.conceded}** ({percent(best.chance)})."


def occasion(forecast: Forecast) -> str:
    fixture = forecast.fixture
    ground = "on neutral ground" if forecast.venue is Venue.NEUTRAL else ""
    if fixture is None or fixture.kickoff is None:
        where = ground or f"with {forecast.sides[0].club} at home"
        return f"That is if they met today, {where}."
    when = timestamp(fixture.kickoff)
    if not fixture.time_is_set:
        when = f"Around {timestamp(fixture.kickoff, 'D')}, time to be set"
    name = "" if fixture.competition == PREMIER_LEAGUE.key else fixture.billing
    proviso = "if that is the tie" if fixture.candidates else ""
    return ", ".join(filter(None, [name, when, ground, proviso])) + "."


def side_line(side: SideForecast, fixture: Fixture | None = None) -> str:
    """The formation, the style and the main absences."""
    if not side.has_squad:
        doubt = ", and rated only as a typical club of their level" * (not side.is_rated)
        return f"**{side.club}**: XI unknown{doubt}."
    note = " (a rough guess)" * side.is_little_known
    if fixture and _is_as_announced(side, fixture):
        note = " (XI announced)"
    opening = f"**{side.club}**: {side.lineup.formation}{note}, {style_name(side.offensive)}"
    opening = ", ".join(filter(None, [opening, changes(side)])) + "."
    return f"{opening} {absentees(side, MAIN_ABSENTEES)}".strip()


def _is_as_announced(side: SideForecast, fixture: Fixture) -> bool:
    sheet = fixture.home_sheet if side.club == fixture.home else fixture.away_sheet
    starters = {pick.player.code for pick in side.lineup.picks}
    return sheet is not None and _is_settled(side) and starters == set(sheet.starters)


def _is_settled(side: SideForecast) -> bool:
    return all(pick.chance == 1 for pick in side.lineup.picks)


def set_up(side: SideForecast, what_if: WhatIf) -> str:
    """Formation, style, XI and absentees, a line each."""
    if not side.has_squad:
        return "I do not know their squad."
    shape = formation_line(side, is_asked=bool(what_if.formation))
    lines = [shape, _style(side), f"XI: {eleven(side)}", absentees(side, len(side.absentees))]
    return "\n".join(filter(None, [*lines, *little_known(side)]))


def eleven(side: SideForecast) -> str:
    rows = groupby(side.lineup.picks, key=lambda pick: pick.slot.row)
    return "; ".join(", ".join(plain(pick.player.name) for pick in row) for _, row in rows)


def formation_line(side: SideForecast, *, is_asked: bool) -> str:
    chosen = side.lineup.formation
    if is_asked:
        return f"Formation: **{chosen}**, as you asked"
    others = [
        f"{formation} ({percent(chance)})"
        for formation, chance in side.formations.items()
        if formation is not chosen and chance >= MIN_ALTERNATIVE
    ]
    otherwise = f", else {listed(others[:ALTERNATIVES], 'or')}" if others else ""
    return f"Formation: **{chosen}** ({percent(side.formations[chosen])}){otherwise}"


def style_name(offensive: float) -> str:
    """From the chance of having at least half of the ball."""
    style = "offensive" if offensive >= 0.5 else "defensive"
    return f"leaning {style}" if max(offensive, 1 - offensive) < EVEN_STYLE else style


def _style(side: SideForecast) -> str:
    chance = max(side.offensive, 1 - side.offensive)
    ball = f"about {side.possession:.0f}% possession"
    return f"Style: **{style_name(side.offensive)}** ({percent(chance)}), with {ball}"


def absentees(side: SideForecast, most: int) -> str:
    """Once the XI is settled, nobody is in doubt."""
    starters = {pick.player for pick in side.lineup.picks}
    missing = side.absentees
    if _is_settled(side):
        missing = tuple(each for each in missing if each.status is not PlayerStatus.DOUBTFUL)
    out, doubtful = [], []
    for absentee in missing[:most]:
        if absentee.status is PlayerStatus.DOUBTFUL:
            doubtful.append(absentee.player)
        elif absentee.player not in starters:
            out.append(absentee.player)
    groups = (("Out", out), ("Doubtful", doubtful))
    return " ".join(f"{heading}: {names(players)}." for heading, players in groups if players)


def little_known(side: SideForecast) -> list[str]:
    if not side.is_little_known:
        return []
    return [
        f"I have seen little of {side.club} in the Premier League lately, so I lean on fantasy "
        "prices and listed positions for their XI. Treat it as a rough guess."
    ]


def likely_scores(forecast: Forecast) -> str:
    grid = forecast.home_grid
    scores = " · ".join(
        f"**{score.scored}–{score.conceded}** {percent(score.chance)}"
        for score in grid.likeliest(SCORES)
    )
    return "{}\nExpected goals: {:.1f}–{:.1f}".format(scores, *grid.expected_goals)


def describe_what_if(club: str, what_if: WhatIf, strength: Strength | None) -> str:
    """As in “Arsenal without Saka, in a 4-4-2”."""
    spots = dict(what_if.placed)
    starters = [
        plain(player.name) + (f" at {spots[player]}" if player in spots else "")
        for player in what_if.starters
    ]
    is_many = len(starters) > NAMED_STARTERS
    clauses = {
        "with": f"your {len(starters)} starters" if is_many else listed(starters),
        "without": names(what_if.absent),
        "in a": what_if.formation,
    }
    parts = [f"{word} {rest}" for word, rest in clauses.items() if rest]
    return f"{club} {', '.join([STRENGTHS[strength], *parts] if strength else parts)}"


def change(forecast: Forecast, baseline: Forecast, club: str) -> str:
    """How a what-if moved a club's chance of winning, in the figures that `chances` shows."""
    result = WIN if club == forecast.sides[0].club else LOSS
    outcomes = baseline.home_grid.outcome, forecast.home_grid.outcome
    before, after = (percents(outcome)[result] for outcome in outcomes)
    moved = outcomes[1][result] - outcomes[0][result]
    if not round(moved, 3):
        return "That makes no difference."
    if abs(moved) < LEAST_MOVE or before == after:
        verb = "raises" if moved > 0 else "lowers"
        return f"That {verb} {club}’s chance of winning, but only by {abs(moved):.1%}."
    return f"{club}’s chance of winning goes from {before} to **{after}**."


def names(players: Sequence[Player]) -> str:
    return listed([plain(player.name) for player in players])
