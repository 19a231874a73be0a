"""Puts the parts of a forecast into words."""

from collections.abc import Sequence
from itertools import groupby

from bot.core.markup import listed, percent, percents, plain, timestamp
from bot.language.what_ifs import WhatIf
from inference.football.records import Player, PlayerStatus
from inference.forecast import Cause, Driver, Forecast, SideForecast, Venue

# By how much more likely the favourites are to win than to lose.
STANDINGS = ((0.45, "strong favourites"), (0.2, "favourites"), (0.07, "slight favourites"))
EVEN_STYLE = 0.6  # Below this chance, a style is only a leaning.
MIN_ALTERNATIVE = 0.02
ALTERNATIVES = 2
ABSENTEES = 4
NAMED_STARTERS = 4  # Any more are counted, not listed.
REASONS = 3
SCORES = 4


def verdict(forecast: Forecast) -> str:
    outcome = forecast.outcome
    favourites = forecast.club if outcome.win > outcome.loss else forecast.opponent
    for lead, standing in STANDINGS:
        if abs(outcome.win - outcome.loss) >= lead:
            return f"{favourites.club} are {standing}."
    return "This one is too close to call."


def chances(forecast: Forecast) -> str:
    win, draw, loss = percents(forecast.outcome)
    club, opponent = forecast.club.club, forecast.opponent.club
    return f"{club} win **{win}** · Draw **{draw}** · {opponent} win **{loss}**"


def occasion(forecast: Forecast) -> str:
    host = forecast.club if forecast.venue is Venue.HOME else forecast.opponent
    fixture = forecast.fixture
    if fixture is None or fixture.kickoff is None:
        return ""
    if not fixture.time_is_set:
        return f"At {host.club}, around {timestamp(fixture.kickoff, 'D')}; the time is not yet set."
    return f"At {host.club}, {timestamp(fixture.kickoff)} ({timestamp(fixture.kickoff, 'R')})."


def set_up(side: SideForecast, what_if: WhatIf) -> str:
    """Formation, style, XI and absentees, a line each."""
    rows = groupby(side.lineup.picks, key=lambda pick: pick.slot.row)
    eleven = "; ".join(", ".join(plain(pick.player.name) for pick in row) for _, row in rows)
    shape = formation_line(side, is_asked=bool(what_if.formation))
    lines = [shape, _style(side), f"XI: {eleven}", _absentees(side)]
    return "\n".join(filter(None, lines))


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


def _absentees(side: SideForecast) -> str:
    starters = {pick.player for pick in side.lineup.picks}
    out, doubtful = [], []
    for absentee in side.absentees[:ABSENTEES]:
        if absentee.status is PlayerStatus.DOUBTFUL:
            doubtful.append(absentee.player)
        elif absentee.player not in starters:
            out.append(absentee.player)
    groups = (("Out", out), ("Doubtful", doubtful))
    return ". ".join(f"{heading}: {_names(players)}" for heading, players in groups if players)


def likely_scores(forecast: Forecast) -> str:
    scores = " · ".join(
        f"**{score.scored}–{score.conceded}** {percent(score.chance)}"
        for score in forecast.grid.likeliest(SCORES)
    )
    return "{}\nExpected goals: {:.1f}–{:.1f}".format(scores, *forecast.grid.expected_goals)


def score_chance(forecast: Forecast, score: tuple[int, int]) -> str:
    chance = forecast.grid.chance_of(*score)
    result = f"{forecast.club.club} {score[0]}–{score[1]} {forecast.opponent.club}"
    if chance < 0.001:
        return f"**{result}: less than a 0.1% chance.**"
    return f"**{result}: {chance:.1%}**, or about 1 in {1 / chance:.0f}."


def reasons(forecast: Forecast) -> str:
    telling = [driver for driver in forecast.drivers if round(100 * driver.effect)]
    lines = [
        f"• {_reason(driver, forecast)} ({_signed(round(100 * driver.effect))})"
        for driver in telling[:REASONS]
    ]
    return "\n".join(lines) or "Nothing much separates them."


def _reason(driver: Driver, forecast: Forecast) -> str:
    club, opponent = forecast.club.club, forecast.opponent.club
    helps = driver.effect > 0
    match driver.cause:
        case Cause.ATTACK:
            return f"{club if helps else opponent} carry more threat in attack"
        case Cause.DEFENCE:
            return f"{club if helps else opponent} give less away at the back"
        case Cause.VENUE:
            return f"{club if forecast.venue is Venue.HOME else opponent} have home advantage"
        case Cause.STAKES:
            return f"{club if helps else opponent} have more to play for"
    side = club if driver.cause is Cause.LINEUP else opponent
    if helps == (driver.cause is Cause.LINEUP):
        return f"{side} field a stronger XI than usual"
    if driver.players:
        return f"{side} are weaker without {_names(driver.players)}"
    return f"{side} field a weaker XI than usual"


def describe_what_if(club: str, what_if: WhatIf) -> str:
    """As in “Arsenal without Saka, in a 4-4-2”."""
    is_many = len(what_if.starters) > NAMED_STARTERS
    clauses = {
        "with": f"your {len(what_if.starters)} starters" if is_many else _names(what_if.starters),
        "without": _names(what_if.absent),
        "in a": what_if.formation,
    }
    return f"{club} " + ", ".join(f"{word} {rest}" for word, rest in clauses.items() if rest)


def change(forecast: Forecast, baseline: Forecast) -> str:
    """How a what-if moved the club's chances, in percentage points."""
    club, before, after = forecast.club.club, baseline.outcome, forecast.outcome
    moves = [100 * (now - then) for now, then in zip(after, before, strict=True)]
    if max(map(abs, moves)) < 0.05:
        return "That makes no difference to my forecast."
    win, draw, loss = (_signed(round(move, 1)) for move in moves)
    return (
        f"{club}’s chance of winning goes from {before.win:.1%} to **{after.win:.1%}** "
        f"(win {win}, draw {draw}, loss {loss})."
    )


def _signed(points: float) -> str:
    return f"{points:+}".replace("-", "−") if points else "±0"


def _names(players: Sequence[Player]) -> str:
    return listed([plain(player.name) for player in players])


def little_known(side: SideForecast) -> list[str]:
    if not side.is_little_known:
        return []
    return [
        f"I have seen little of {side.club} in the Premier League lately, so I lean on fantasy "
        "prices and listed positions for their XI. Treat it as a rough guess."
    ]
