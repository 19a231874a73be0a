"""The words of each post: the preview, the team news, notices and corrections."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from bot.core.markup import percents, timestamp
from bot.core.reply import Field, Reply
from bot.core.scorelines import scoreline
from bot.features.buttons import pick_buttons
from bot.features.forecast import wording
from bot.features.forecast.reply import AskedForecast, forecast_reply
from bot.features.forecast.wording import names
from bot.features.matchday.frozen import FrozenForecast, FrozenSide
from bot.features.matchday.ledger import Claim, Delivery, PostKind
from bot.features.matchday.rules import DuePost
from inference.football.records import Fixture, Player, TeamSheet
from inference.football.seasons import season_name
from inference.forecast import Forecast, SideForecast
from inference.predictor import Predictor

ABANDONED = "was abandoned, and has no result. I will pick it up again if it gets a new date."


def preview_post(title: str, forecast: Forecast, predictor: Predictor, now: datetime) -> Reply:
    reply = _forecast_post(forecast, now)
    form = " · ".join(filter(None, (_form(side.club, predictor) for side in forecast.sides)))
    text = f"{reply.text}\nForm, latest last: {form}" if form else reply.text
    return replace(reply, title=title, text=text, data={**reply.data, "post": "preview"})


def team_news_post(
    title: str, forecast: Forecast, fixture: Fixture, earlier: FrozenForecast | None, now: datetime
) -> Reply:
    """`earlier` is what we said without the team sheets, if we said anything."""
    reply = _forecast_post(forecast, now)
    sides = zip(
        forecast.sides,
        (fixture.home_sheet, fixture.away_sheet),
        (earlier.home, earlier.away) if earlier else (None, None),
        strict=True,
    )
    lines = [_swing(forecast, earlier), wording.chances(forecast), wording.occasion(forecast)]
    return replace(
        reply,
        title=title,
        text="\n".join(lines),
        fields=[_team(side, sheet, said) for side, sheet, said in sides if side.has_squad],
        menus=(),
        data={
            **reply.data,
            "post": "team news",
            "earlier_outcome": earlier.outcome._asdict() if earlier else None,
        },
    )


def _forecast_post(forecast: Forecast, now: datetime) -> Reply:
    reply = forecast_reply(AskedForecast.plain(forecast))
    return replace(reply, buttons=[*pick_buttons(forecast.fixture, now), *reply.buttons])


def _form(club: str, predictor: Predictor) -> str:
    club_form = predictor.state.scouting.dossiers.get(club)
    if club_form is None or not club_form.form:
        return ""
    form, latest = f"{club} **{club_form.form[-wording.FORM_SHOWN :]}**", club_form.campaigns[-1]
    if latest.season == predictor.season:
        return form
    league = "" if latest.league.has_squads else f", in {latest.league.in_a_sentence}"
    return f"{form} ({season_name(latest.season)}{league})"


def _swing(forecast: Forecast, earlier: FrozenForecast | None) -> str:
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


def _team(side: SideForecast, sheet: TeamSheet | None, expected: FrozenSide | None) -> Field:
    formation = side.lineup.formation
    if sheet is None or sheet.formation is None:
        shape = f"probably **{formation}**"
    elif expected is None:
        shape = f"**{formation}**"
    elif expected.formation is formation:
        shape = f"**{formation}**, as I expected"
    else:
        shape = f"**{formation}**, where I expected {expected.formation}"
    lines = [f"Formation: {shape}", f"XI: {wording.eleven(side)}"]
    if expected:
        lines.append(_surprises(side, expected))
    return Field(side.club, "\n".join(lines))


def _surprises(side: SideForecast, expected: FrozenSide) -> str:
    named = {pick.player.code: pick.player for pick in side.lineup.picks}
    foreseen = {player.code: player for player in expected.starters}
    came_in = [player for code, player in named.items() if code not in foreseen]
    left_out = [player for code, player in foreseen.items() if code not in named]
    if not came_in:
        return "Just the XI that I expected."
    return f"Changes from my XI: **{names(came_in)}** in; {names(left_out)} out."


def outcome_names(fixture: Fixture) -> tuple[str, str, str]:
    return f"{fixture.home} win", "Draw", f"{fixture.away} win"


def outcome_parts(fixture: Fixture, said: FrozenForecast) -> list[str]:
    return [f"{name} {each}" for name, each in zip(outcome_names(fixture), said.shown, strict=True)]


def notice_post(fixture: Fixture, due: DuePost) -> Reply:
    """`due.expires` is None if it is to replace a notice that was wrong."""
    title, when = due.kind.headline(fixture), timestamp(due.kickoff)
    if due.kind is PostKind.POSTPONED:
        text = f"The match on {when} is off. I will pick it up again once it has a new date."
    elif due.kind is PostKind.ABANDONED:
        text = f"The match on {when} {ABANDONED}"
    elif fixture.has_begun:
        title, text = _correction_title(fixture), f"The match on {when} went ahead after all."
    elif due.expires is None:
        text = f"It kicks off on **{when}**." if fixture.kickoff else "It awaits a date."
    elif due.kickoff == due.follows[-1].kickoff:
        text = f"It is back on, for **{when}**."
    else:
        text = f"It now kicks off on **{when}**, not {timestamp(due.follows[-1].kickoff)}."
    data = {"post": due.kind.value, **match_data(fixture), "kickoff": fixture.kickoff}
    reply = Reply(text, title=title, data=data)
    return corrected(reply, "") if due.replaces else reply


def corrected(reply: Reply, note: str) -> Reply:
    """An edit notifies nobody and leaves no trace, so the post must own up to it."""
    text = f"✏️ **Corrected.** {note}".strip() + f"\n\n{reply.text}"
    return replace(reply, text=text, data={**reply.data, "corrected": True})


def correction_note(wrong: Delivery, claim: Claim, predictor: Predictor) -> str:
    """What the post had said, where `claim` differs."""
    was, notes = wrong.claim, []
    if was.home != claim.home:
        notes.append(f"I had {was.home} at home, but {claim.home} are the hosts.")
    if was.score and was.score != claim.score:
        notes.append(f"I gave the result as {scoreline(was.clubs, was.score)}.")
    elif was.is_abandoned and not claim.is_abandoned:
        notes.append("I said that it was abandoned.")
    elif claim.score and not was.score:
        notes.append("I had no final score.")
    elif lost := Counter(was.scorers) - Counter(claim.scorers):
        notes.append(f"I gave a goal to {names(_players(lost, predictor))}.")
    if came_in := claim.starters - was.starters:
        starting, dropped = (
            names(_players(sorted(codes), predictor))
            for codes in (came_in, was.starters - claim.starters)
        )
        notes.append(f"The XIs have **{starting}**, where I had {dropped}.")
    return " ".join(notes)


def short_correction(
    fixture: Fixture,
    wrong: Delivery,
    claim: Claim,
    note: str,
    said: FrozenForecast | None,
    predictor: Predictor,
) -> Reply:
    """Just the facts, for a post that cannot be written afresh or cannot be edited."""
    title, fields = _correction_title(fixture, claim.score), []
    if claim.score:
        text = f"It finished **{scoreline(claim.clubs, claim.score)}**."
    elif claim.is_abandoned:
        title, text = f"Abandoned: {claim.home} vs {claim.away}", f"The match {ABANDONED}"
    elif wrong.kind is PostKind.FULL_TIME:
        text = "My sources have withdrawn that result. I will give the right one when they have it."
    else:
        text = f"The match is **{claim.home} vs {claim.away}**, on {timestamp(wrong.kickoff)}."
        sheets = (fixture.home, fixture.home_sheet), (fixture.away, fixture.away_sheet)
        fields = [
            Field(club, f"XI: {names(_players(sheet.starters, predictor))}")
            for club, sheet in sheets
            if sheet and claim.starters
        ]
        if said:
            fields.append(
                Field("What I said at the time", " · ".join(outcome_parts(fixture, said)))
            )
    data = {"post": "correction", **match_data(fixture), "score": claim.score}
    return corrected(Reply(text, title=title, fields=fields, data=data), note)


def _correction_title(fixture: Fixture, score: tuple[int, int] | None = None) -> str:
    """It gives a score only if the post claims one, and so will follow any change to it."""
    return f"Correction: {scoreline(fixture.clubs, score)}"


def _players(codes: Iterable[int], predictor: Predictor) -> list[Player]:
    return [predictor.state.squads.career(code).player for code in codes]


def match_data(fixture: Fixture) -> dict[str, object]:
    keys = ("home", "away", "competition", "status")
    return {key: getattr(fixture, key) for key in keys}
