"""Why a forecast is as it is: each reason, and the few that matter most as one sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.features.forecast.wording import FORM_SHOWN, names
from inference.forecast import Cause, Driver, Forecast, SideForecast

TELLING = 0.01  # The least change in a chance of winning that makes a reason.
# By what the gap in class does to a chance of winning.
CLASS_GAPS = ((0.2, "far stronger"), (0.07, "stronger"), (0, "slightly stronger"))
RUN = 4  # Of a club's last five results, the number that makes a run.
FORM_GAP = 5  # In points from those five.
POINTS = {"W": 3, "D": 1, "L": 0}
SHORT_REST, REST_GAP = 4, 2  # Days.
BRIEF_REASONS = 2


@dataclass(frozen=True, slots=True)
class Reason:
    club: str
    verb: str
    rest: str
    is_good: bool = True  # For that club.
    effect: float = 0  # On the chance of winning of the side that it helps, if that is measured.
    is_particular: bool = True  # As the gap in class and the ground are not.

    def helps(self, club: str) -> bool:
        return self.is_good == (self.club == club)


def all_reasons(forecast: Forecast) -> list[str]:
    """Each with what it is worth, where the model measures that."""
    lines = []
    for reason in _reasons(forecast):
        helped = next(side.club for side in forecast.sides if reason.helps(side.club))
        effect = f" (+{reason.effect:.0%} for {helped})" if reason.effect else ""
        lines.append(f"{reason.club} {reason.verb} {reason.rest}{effect}")
    return lines


def main_reasons(forecast: Forecast) -> str:
    """As in “Arsenal are far stronger and at home, but without Saka”; nothing if there is none.

    What most favours the favourites is always given, and first, so that it explains the verdict.
    """
    outcome, reasons = forecast.outcome, _reasons(forecast)
    favourites = (forecast.club if outcome.win > outcome.loss else forecast.opponent).club
    measured = (each for each in reasons if each.effect and each.helps(favourites))
    decisive = sorted(measured, key=lambda each: -each.effect)[:1]
    others = [each for each in reasons if each not in decisive][:BRIEF_REASONS]
    chosen = [*decisive, *others]
    if len(chosen) > BRIEF_REASONS and not chosen[-1].is_particular:
        chosen.pop()
    ordered = sorted(chosen, key=lambda each: (not each.helps(favourites), not each.is_good))
    return _sentence(ordered, favourites)


def _sentence(reasons: Sequence[Reason], favourites: str) -> str:
    """A club's name is not repeated, nor its verb unless the sense needs it."""
    text = ""
    for before, reason in zip([None, *reasons], reasons, strict=False):
        words = [reason.club, reason.verb, reason.rest]
        if before is None:
            text = " ".join(words)
            continue
        is_turn = before.helps(favourites) != reason.helps(favourites)
        is_same_club = before.club == reason.club
        comma = "," * (is_turn or not is_same_club or " and " in text)
        shares_verb = before.verb == reason.verb and (before.is_good or not is_turn)
        said = is_same_club + (is_same_club and shares_verb)
        text += f"{comma} {'but' if is_turn else 'and'} {' '.join(words[said:])}"
    return text


def _reasons(forecast: Forecast) -> list[Reason]:
    """What is particular to this match comes first, then the gap in class and the ground."""
    measured = [_of_driver(e, forecast) for e in forecast.drivers if abs(e.effect) >= TELLING]
    runs = [run for side in forecast.sides if (run := _run(side))]
    facts = [*(runs or _form_gap(forecast)), *_changes_of_shape(forecast), *_rest(forecast)]
    return sorted([*measured, *facts], key=lambda each: not each.is_particular)


def _of_driver(driver: Driver, forecast: Forecast) -> Reason:
    club, opponent, effect = forecast.club.club, forecast.opponent.club, abs(driver.effect)
    helped = club if driver.effect > 0 else opponent
    match driver.cause:
        case Cause.STRENGTH:
            gap = next(words for least, words in CLASS_GAPS if effect >= least)
            return Reason(helped, "are", gap, effect=effect, is_particular=False)
        case Cause.VENUE:
            return Reason(helped, "are", "at home", effect=effect, is_particular=False)
        case Cause.STAKES:
            return Reason(helped, "have", "more to play for", effect=effect)
    side = club if driver.cause is Cause.LINEUP else opponent
    if side != helped and driver.players:
        return Reason(side, "are", f"without {names(driver.players)}", False, effect)
    eleven = f"a {'stronger' if side == helped else 'weaker'} XI than usual"
    return Reason(side, "field", eleven, side == helped, effect, is_particular=False)


def _run(side: SideForecast) -> Reason | None:
    latest = side.form[-FORM_SHOWN:]
    if len(latest) < FORM_SHOWN:
        return None
    for letter, verb in (("W", "won"), ("L", "lost")):
        if (count := latest.count(letter)) >= RUN:
            share = "their" if count == FORM_SHOWN else f"{count} of their"
            return Reason(side.club, "have", f"{verb} {share} last {FORM_SHOWN}", letter == "W")
    if "W" not in latest:
        return Reason(side.club, "are", f"winless in {FORM_SHOWN}", is_good=False)
    return None if "L" in latest else Reason(side.club, "are", f"unbeaten in {FORM_SHOWN}")


def _form_gap(forecast: Forecast) -> Iterator[Reason]:
    tallies = [
        (sum(POINTS[result] for result in side.form[-FORM_SHOWN:]), side.club)
        for side in forecast.sides
        if len(side.form) >= FORM_SHOWN
    ]
    match sorted(tallies):
        case [(few, worse), (many, better)] if many - few >= FORM_GAP:
            points = f"{many} points from their last {FORM_SHOWN} to {worse}’s {few}"
            yield Reason(better, "have taken", points)


def _changes_of_shape(forecast: Forecast) -> Iterator[Reason]:
    """Neither good nor bad, so each is worded as bearing out the verdict, and takes no “but”."""
    is_club_ahead = forecast.outcome.win > forecast.outcome.loss
    for side in forecast.sides:
        if side.has_squad and side.last_formation not in (None, side.lineup.formation):
            is_ahead = is_club_ahead == (side is forecast.club)
            yield Reason(side.club, "switch", f"from last match’s {side.last_formation}", is_ahead)


def _rest(forecast: Forecast) -> Iterator[Reason]:
    known = [(side.rest_days, side.club) for side in forecast.sides if side.rest_days is not None]
    match sorted(known) if forecast.fixture else []:
        case [(short, tired), (long, fresh)] if short <= SHORT_REST and long - short >= REST_GAP:
            yield Reason(tired, "have", f"had {short} days’ rest to {fresh}’s {long}", False)
