"""A forecast as a reply: a few lines and a picture, with the rest behind a button."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bot.core.markup import duration, percent, plain
from bot.core.reply import Call, Choice, Field, Menu, Reply
from bot.features.forecast import wording
from bot.features.forecast.picture import draw_forecast
from bot.features.forecast.reasons import all_reasons, main_reasons
from bot.language.matchup import Matchup
from inference.football.live import LiveMatch
from inference.football.records import MatchStatus
from inference.football.seasons import long_date
from inference.forecast import Forecast, SideForecast, Venue
from inference.forecast.scorers import scorer_chances

SCORERS = 6
GOALS_LINE = 2.5
FORMATIONS_OFFERED = 6


@dataclass(frozen=True, slots=True)
class AskedForecast:
    """A forecast with what was asked for. In play, its grid is of the chances now."""

    forecast: Forecast
    matchup: Matchup
    baseline: Forecast | None = None  # For a what-if, the plain forecast.
    in_play: LiveMatch | None = None
    state_of_play: str = ""  # The score of these clubs' match, if it is on or just over.
    status: MatchStatus | None = None  # Of the fixture, with what is known live.
    has_begun: bool = False

    @classmethod
    def plain(cls, forecast: Forecast) -> "AskedForecast":
        matchup = Matchup(forecast.club.club, forecast.opponent.club, forecast.venue)
        return cls(forecast, matchup, status=forecast.fixture.status if forecast.fixture else None)

    @property
    def settled(self) -> Matchup:
        """The matchup with its venue fixed, so that a button asks about this same match."""
        return replace(self.matchup, venue=self.forecast.venue)

    def button(self, label: str, question: str) -> Choice:
        call = Call("predict", options={**self.settled.options(), "question": question})
        return Choice(label, call, f"{self.settled.words()} {question}", private=True)


def forecast_reply(asked: AskedForecast) -> Reply:
    forecast, in_play = asked.forecast, asked.in_play
    is_past_90 = bool(in_play and in_play.is_past_normal_time)
    is_open = not is_past_90 and asked.status is not MatchStatus.FINISHED
    return Reply(
        "\n".join(filter(None, [" ".join(leading_lines(asked)), *_brief_lines(asked)])),
        title=wording.pairing(forecast),
        picture=None if is_past_90 else draw_forecast(forecast, in_play),
        data=forecast_data(asked),
        buttons=[asked.button("More", "more")],
        menus=_menus(forecast, asked.settled) if is_open else (),
        subject=asked.settled.options(),
        rests_on_results=forecast.club.has_squad or forecast.opponent.has_squad,
    )


def _brief_lines(asked: AskedForecast) -> list[str]:
    forecast, in_play = asked.forecast, asked.in_play
    if in_play and in_play.is_past_normal_time:
        return ["I forecast only the 90 minutes, and they are over."]
    chances, score = wording.chances(forecast), wording.likeliest_score(forecast)
    if asked.status is MatchStatus.FINISHED:
        return [chances, score]
    summary = f"{wording.verdict(forecast)} {score}"
    sides = [wording.side_line(side, forecast.fixture) for side in forecast.sides]
    if in_play:
        return [chances, summary, *sides]
    why = main_reasons(forecast)
    return [chances, f"{summary} {wording.occasion(forecast)}", *sides, why and f"Why: {why}."]


def leading_lines(asked: AskedForecast) -> list[str]:
    """What must be read first: the score, and the what-if as we understood it."""
    forecast, matchup = asked.forecast, asked.matchup
    lines = [asked.state_of_play] if asked.state_of_play else []
    if lines and not asked.in_play:
        lines.append("Before kick-off:" if asked.has_begun else "When they next meet:")
    if asked.baseline:
        strengths = {matchup.club: matchup.strength, matchup.opponent: None}
        fixed = {
            club: wording.describe_what_if(club, matchup.what_if_for(club), strength)
            for club, strength in strengths.items()
            if strength or matchup.what_if_for(club)
        }
        described = "; ".join(fixed.values())
        change = wording.change(forecast, asked.baseline, next(iter(fixed)))
        lines += [f"**What if:** {described}.", change, *_unfit_starters(asked)]
    return lines


def _unfit_starters(asked: AskedForecast) -> list[str]:
    named = {*asked.matchup.what_if.starters, *asked.matchup.opponent_what_if.starters}
    return [
        f"⚠️ {plain(each.player.name)} is {each.absence.status}."
        for side in asked.forecast.sides
        for each in side.squad
        if each.absence and each.player in named
    ]


def details_reply(asked: AskedForecast, now: datetime) -> Reply:
    """All that the brief reply leaves out."""
    forecast, grid = asked.forecast, asked.forecast.grid
    sections = {
        side.club: wording.set_up(side, asked.matchup.what_if_for(side.club))
        for side in forecast.sides
    }
    sections["Likely scores"] = (
        f"{wording.likely_scores(forecast)} · Both to score {percent(grid.both_score)} · "
        f"Over {GOALS_LINE} {percent(grid.over(GOALS_LINE))}"
    )
    sections["Likely scorers"] = " · ".join(
        f"{plain(each.player.name)} {percent(each.anytime)}"
        for each in ([] if asked.in_play else scorer_chances(forecast)[:SCORERS])
    )
    reasons = all_reasons(forecast)
    heading = "Why, before kick-off" if asked.in_play else "Why"
    sections[heading] = "\n".join(f"• {each}" for each in reasons) or "Nothing separates them."
    age = f" ({duration(now - forecast.as_of)} ago)" if now > forecast.as_of else ""
    return Reply(
        "\n".join([*leading_lines(asked), wording.chances(forecast)]),
        title=wording.pairing(forecast),
        fields=[Field(name, text) for name, text in sections.items() if text],
        footer=f"Results up to {long_date(forecast.as_of)}{age}. A forecast, not a tip.",
        data=forecast_data(asked),
        subject=asked.settled.options(),
    )


def _menus(forecast: Forecast, matchup: Matchup) -> list[Menu]:
    def choice(label: str, changed: Matchup) -> Choice:
        return changed.choice(label, "predict")

    hosts = {Venue.HOME: matchup.club, Venue.AWAY: matchup.opponent}
    set_ups = [
        choice(f"Play it at {host}", replace(matchup, venue=venue))
        for venue, host in hosts.items()
        if venue is not forecast.venue
    ]
    drops = []
    for side in (each for each in (forecast.club, forecast.opponent) if each.has_squad):
        what_if, varied = matchup.what_if_for(side.club), partial(matchup.with_what_if, side.club)
        others = [each for each in side.formations if each is not side.lineup.formation]
        set_ups += [
            choice(f"{side.club} in a {formation}", varied(replace(what_if, formation=formation)))
            for formation in others[:FORMATIONS_OFFERED]
        ]
        drops += [
            choice(f"{pick.player.name} ({side.club})", varied(what_if.dropping(pick.player)))
            for pick in side.lineup.picks
        ]
    return [Menu("Swap the venue or a formation", set_ups), Menu("Drop a player", drops)]


def forecast_data(asked: AskedForecast) -> dict[str, object]:
    """From the side of the club that was asked about."""
    forecast, fixture, grid = asked.forecast, asked.forecast.fixture, asked.forecast.grid
    data: dict[str, object] = {
        "club": forecast.club.club,
        "opponent": forecast.opponent.club,
        "venue": forecast.venue.value,
        "kickoff": fixture and fixture.kickoff,
        "competition": fixture and fixture.competition,
        **_tie_data(forecast),
        "status": asked.status,
        "outcome": forecast.outcome._asdict(),
        **_side_data(forecast.club),
        **{f"opponent_{key}": value for key, value in _side_data(forecast.opponent).items()},
        "expected_goals": grid.expected_goals,
        "scores": [score._asdict() for score in grid.likeliest(wording.SCORES)],
        "both_score": grid.both_score,
        "over_2_5": grid.over(GOALS_LINE),
        "scorers": [
            {"name": each.player.name, "club": each.club, "chance": each.anytime}
            for each in ([] if asked.in_play else scorer_chances(forecast)[:SCORERS])
        ],
        "as_of": forecast.as_of,
    }
    if asked.matchup.score:
        data["score_chance"] = grid.chance_of(*asked.matchup.score)
    if asked.baseline:
        data["plain_outcome"] = asked.baseline.outcome._asdict()
    return data


def _tie_data(forecast: Forecast) -> dict[str, object]:
    fixture = forecast.fixture
    if fixture is None or fixture.tie is None:
        return {}
    order = 1 if fixture.home == forecast.club.club else -1
    return {
        "stage": fixture.tie.stage,
        "leg": fixture.tie.leg,
        "first_leg": fixture.tie.first_leg and fixture.tie.first_leg[::order],
        "going_through": forecast.going_through,
    }


def _side_data(side: SideForecast) -> dict[str, object]:
    if not side.has_squad:
        return {"formation": None, "style": None, "possession": None, "lineup": []}
    return {
        "formation": {each.value: float(chance) for each, chance in side.formations.items()},
        "style": {"offensive": float(side.offensive), "defensive": float(1 - side.offensive)},
        "possession": float(side.possession),
        "lineup": [
            {
                "name": pick.player.name,
                "full_name": pick.player.full_name,
                "code": pick.player.code,
                "position": pick.slot.spot.position.value,
                "spot": pick.slot.spot.value,
                "role": pick.role.name,
                "chance": float(pick.chance),
            }
            for pick in side.lineup.picks
        ],
    }
