"""The full-time post: the score and scorers, our forecast beside them, and what it means."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from bot.core.markup import percent, timestamp
from bot.core.reply import Field, Reply, choice
from bot.core.scorelines import (
    card_line,
    describe_ending,
    describe_occasion,
    goal_data,
    score_text,
    scorer_lines,
)
from bot.features.matchday.frozen import FrozenForecast, FrozenSide, SettledMatch
from bot.features.matchday.ledger import PostKind
from bot.features.matchday.posts import match_data, outcome_parts
from bot.features.matchday.races import RaceMove
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.events import PlayFigures, red_cards_in
from inference.football.formations import PLAYERS
from inference.football.records import Fixture, TeamSheet
from inference.simulator.engine import chain_of
from inference.simulator.parameters import MatchParameters

UPSET = 0.2  # A win that we thought less likely than this.


def full_time_post(
    fixture: Fixture,
    said: FrozenForecast | None,
    blind: FrozenForecast | None,
    moves: Sequence[RaceMove],
    parameters: MatchParameters,
) -> Reply:
    """`blind` is the last forecast that was made without the team sheets."""
    assert fixture.score and fixture.kickoff
    clubs = fixture.home, fixture.away
    lines = [describe_ending(fixture), *scorer_lines(clubs, fixture.score, fixture.events)]
    lines.append(card_line("🟥", clubs, red_cards_in(fixture.events)))
    if fixture.is_reported_late:
        lines.append(
            f"Played on {timestamp(fixture.kickoff, 'D')}; its result has just reached me."
        )
    data = {"post": "full time", **match_data(fixture), "score": fixture.score}
    data["goals"] = goal_data(clubs, fixture.events)
    table = _figures(fixture.figures, _expected(said, parameters))
    verdict, fields = "I made no forecast before this one kicked off.", [Field("The play", table)]
    if said and (score := fixture.score_after_90):
        match = SettledMatch(fixture, score, said, blind)
        when = "once the XIs were in" if said.knows_lineups else "before kick-off"
        has_run_on = fixture.ending and (
            fixture.ending.had_extra_time or fixture.ending.had_shoot_out
        )
        verdict = _verdict(match) + " That is after 90 minutes." * bool(has_run_on)
        said_then = f"{_chances(match)}\n{_score(match)}\n{table}".strip()
        fields = [Field(f"What I said {when}", said_then)]
        data |= {"outcome": said.outcome._asdict(), "right": match.is_right}
    elif said:
        verdict = "I cannot tell the score after 90 minutes, which is what I forecast."
    fields.append(Field("The XIs that I named", _lineups(fixture, blind)))
    is_provisional = any(move.is_provisional for move in moves)
    fields.append(Field(f"The season{', as it stands' * is_provisional}", _races(moves)))
    return Reply(
        "\n".join(filter(None, lines)) + f"\n\n{verdict}" if any(lines) else verdict,
        title=PostKind.FULL_TIME.headline(fixture),
        fields=[field for field in fields if field.value],
        footer=describe_occasion(fixture),
        data=data,
        buttons=[choice("My record so far", "record")]
        if said and fixture.competition == PREMIER_LEAGUE.key
        else [],
    )


def _verdict(match: SettledMatch) -> str:
    """The chances follow it, and “pick” and “called it” are left to the prediction league."""
    if match.is_right:
        return "✅ **The result that I expected.**"
    is_upset = match.said.outcome[match.result] < UPSET and match.score[0] != match.score[1]
    return f"❌ **{'An upset' if is_upset else 'Not the result that I expected'}.**"


def _chances(match: SettledMatch) -> str:
    """What happened is in bold."""
    parts = outcome_parts(match.fixture, match.said)
    parts[match.result] = f"**{parts[match.result]}**"
    return " · ".join(parts)


def _score(match: SettledMatch) -> str:
    scores, final = match.said.scores, score_text(match.score)
    chances = {(score.scored, score.conceded): score.chance for score in scores}
    best = scores[0]
    if match.score == (best.scored, best.conceded):
        return f"**{final}** was my likeliest score, at {percent(best.chance)}."
    likeliest = f"My likeliest was {best.scored}–{best.conceded}, at {percent(best.chance)}."
    if match.score in chances:
        return f"I gave **{final}** {percent(chances[match.score])}. {likeliest}"
    return f"**{final}** was outside my top {len(scores)}. {likeliest}"


def _figures(real: PlayFigures | None, expected: PlayFigures | None) -> str:
    """A table, with our forecast beside the match's own figures; home side first."""
    if real is None:
        return ""
    rows = [("", "Match", "Forecast")] if expected else []
    theirs = _cells(expected) if expected else {}
    rows += [(name, cell, theirs.get(name, "")) for name, cell in _cells(real).items()]
    return "```\n{}\n```".format("\n".join(f"{a:<11}{b:^9}{c:^10}".rstrip() for a, b, c in rows))


def _expected(said: FrozenForecast | None, parameters: MatchParameters) -> PlayFigures | None:
    """The shots are those that go with our expected goals, as in a simulation."""
    if said is None or said.expected_goals is None or said.possession is None:
        return None
    home, away = chain_of(parameters.play).shots_for(np.array(said.expected_goals)).tolist()
    return PlayFigures(said.possession, (round(home), round(away)), said.expected_goals)


def _cells(figures: PlayFigures) -> dict[str, str]:
    possession = round(figures.possession)
    cells = {"Possession": f"{possession}–{100 - possession}"}
    if figures.shots:
        cells["Shots"] = "{}–{}".format(*figures.shots)
    if figures.xg:
        cells["xG"] = "{:.1f}–{:.1f}".format(*figures.xg)
    return cells


def _lineups(fixture: Fixture, said: FrozenForecast | None) -> str:
    if said is None:
        return ""
    sides = (
        (fixture.home, said.home, fixture.home_sheet),
        (fixture.away, said.away, fixture.away_sheet),
    )
    return "\n".join(
        f"{club}: {named.named_in(sheet)} of {PLAYERS}{_shape(named, sheet)}"
        for club, named, sheet in sides
        if sheet and named.starters
    )


def _shape(named: FrozenSide, sheet: TeamSheet) -> str:
    if sheet.formation is None:
        return ""
    if sheet.formation is named.formation:
        return f", and the {sheet.formation}"
    return f", but {named.formation} for their {sheet.formation}"


def _races(moves: Sequence[RaceMove]) -> str:
    return "\n".join(
        f"{race.capitalize()}: "
        + ", ".join(
            f"{each.club} {percent(each.before)} → **{percent(each.after)}**" for each in same
        )
        for race, same in groupby(moves, lambda move: move.race)
    )
