"""The posts before kick-off: the preview, and the team news."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import TYPE_CHECKING

from bot.forecasts.reply import ASSUMPTIONS, forecast_reply
from bot.matchday.frozen import Tip, TippedSide
from bot.messages.markup import listed, percents, plain
from bot.messages.reply import Field, Reply
from inference.forecast import Forecast, SideForecast
from inference.records import Fixture, Player, TeamSheet
from inference.seasons import season_name

if TYPE_CHECKING:
    from inference.predictor import Predictor

FORM_SHOWN = 5


def preview(title: str, forecast: Forecast, predictor: "Predictor", now: datetime) -> Reply:
    reply = forecast_reply(forecast, now)
    form = "\n".join(_form(side.club, predictor) for side in (forecast.club, forecast.opponent))
    fields = [Field("Form (latest last)", form), *reply.fields]
    return replace(reply, title=title, fields=fields, data={**reply.data, "post": "preview"})


def team_news(
    title: str, forecast: Forecast, fixture: Fixture, earlier: Tip | None, now: datetime
) -> Reply:
    """`earlier` is what we said without the team sheets, if we said anything."""
    reply = forecast_reply(forecast, now)
    sides = [
        _team(forecast.club, fixture.home_sheet, earlier.home if earlier else None),
        _team(forecast.opponent, fixture.away_sheet, earlier.away if earlier else None),
    ]
    replaced = (fixture.home, fixture.away, ASSUMPTIONS)
    return replace(
        reply,
        title=title,
        text=f"{reply.text}\n\n{_swing(forecast, earlier)}",
        fields=[*sides, *(field for field in reply.fields if field.name not in replaced)],
        menus=(),
        data={
            **reply.data,
            "post": "team news",
            "earlier_outcome": earlier.outcome._asdict() if earlier else None,
        },
    )


def _form(club: str, predictor: "Predictor") -> str:
    dossier = predictor.state.scouting.dossiers.get(club)
    if dossier is None or not dossier.form:
        return f"{club}: no recent league match that I know of"
    form = f"{club}: **{' '.join(dossier.form[-FORM_SHOWN:])}**"
    campaign = dossier.campaigns[-1]
    if campaign.season < predictor.season:
        league = "" if campaign.division == 1 else ", in the Championship"
        return f"{form} ({season_name(campaign.season)}{league})"
    for last in reversed(predictor.fixtures):
        if last.score and club in (last.home, last.away):
            scored, conceded = last.score if last.home == club else last.score[::-1]
            opponent = f"vs {last.away}" if last.home == club else f"at {last.home}"
            return f"{form} (last time, {scored}–{conceded} {opponent})"
    return form


def _swing(forecast: Forecast, earlier: Tip | None) -> str:
    if earlier is None:
        return "The XIs are in, and this forecast uses them."
    clubs = forecast.club.club, forecast.opponent.club
    before, after = earlier.shown[::2], percents(forecast.outcome)[::2]  # Leaving out the draw.
    moves = [
        f"{club} {then} → **{now}**"
        for club, then, now in zip(clubs, before, after, strict=True)
        if then != now
    ]
    if not moves:
        return "The XIs are in, and they leave the chances where they were."
    return f"The XIs are in, and the chances of winning have moved: {', '.join(moves)}."


def _team(side: SideForecast, sheet: TeamSheet | None, expected: TippedSide | None) -> Field:
    formation = side.lineup.formation
    if sheet is None or sheet.formation is None:
        shape = f"probably **{formation}**"
    elif expected is None:
        shape = f"**{formation}**"
    elif expected.formation is formation:
        shape = f"**{formation}**, as I expected"
    else:
        shape = f"**{formation}**, where I expected {expected.formation}"
    lines = [f"Formation: {shape}", f"XI: {_eleven(side)}"]
    if expected:
        lines.append(_surprises(side, expected))
    return Field(side.club, "\n".join(lines))


def _eleven(side: SideForecast) -> str:
    rows = groupby(side.lineup.picks, key=lambda pick: pick.slot.row)
    return "; ".join(", ".join(plain(pick.player.name) for pick in row) for _, row in rows)


def _surprises(side: SideForecast, expected: TippedSide) -> str:
    named = {pick.player.code: pick.player for pick in side.lineup.picks}
    tipped = {player.code: player for player in expected.starters}
    came_in = [player for code, player in named.items() if code not in tipped]
    left_out = [player for code, player in tipped.items() if code not in named]
    if not came_in:
        return "Just the XI that I expected."
    return f"Changes from my XI: **{_names(came_in)}** in; {_names(left_out)} out."


def _names(players: Iterable[Player]) -> str:
    return listed([plain(player.name) for player in players])
