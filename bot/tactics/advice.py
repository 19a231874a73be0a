"""Puts the search for a better set-up into words."""

from collections.abc import Sequence

from bot.forecasts.wording import style_name
from bot.messages.markup import counted, listed, percents, plain
from inference.forecast import Pick
from inference.tactics.search import NEGLIGIBLE, Advice, SetUp


def headline(advice: Advice) -> str:
    best = advice.best
    if not advice.options:
        return "I found no other set-up that these players can fill."
    if best.is_clearly_better:
        return f"A {set_up_name(best, advice)} looks better than the expected set-up."
    if best is not advice.expected:
        return "The best option gains a little, but less than my margin of error."
    if advice.options[0].gain < -NEGLIGIBLE:
        return "The expected set-up is the best that I found."
    return "There is nothing between the best options and the expected set-up."


def set_up_name(set_up: SetUp, advice: Advice) -> str:
    formation, changes = set_up.lineup.formation, len(set_up.incoming)
    if set_up is advice.expected:
        return f"{formation}, as expected"
    return f"{formation} with {counted(changes, 'change') if changes else 'the same XI'}"


def points_gain(set_up: SetUp, advice: Advice) -> str:
    """Between the points as they are shown, so that a reader's subtraction comes out right."""
    gain = round(round(set_up.points, 2) - round(advice.expected.points, 2), 2)
    return f"{gain:+.2f}".replace("-", "−") if gain else "0.00"


def describe(set_up: SetUp, advice: Advice) -> str:
    """Its worth, its style, and how it differs from the expected set-up."""
    margin = max(set_up.margin, 0.01)
    gain = "" if set_up is advice.expected else f" ({points_gain(set_up, advice)} ± {margin:.2f})"
    style = style_name(set_up.offensive).capitalize()
    lines = [
        f"**{set_up.points:.2f} points**{gain}, winning {percents(set_up.outcome)[0]}",
        f"{style}, with about {set_up.possession:.0f}% possession",
    ]
    changes = [f"{plain(pick.player.name)} moves to {pick.slot.spot}" for pick in set_up.moved]
    if set_up.incoming:
        arrivals = [_arrival(pick, advice) for pick in set_up.incoming]
        changes.insert(0, f"{listed(arrivals)} in for {_names(set_up.outgoing)}")
    return "\n".join(filter(None, [*lines, "; ".join(changes)]))


def _arrival(pick: Pick, advice: Advice) -> str:
    is_in_doubt = any(each.player == pick.player for each in advice.forecast.club.absentees)
    return f"{plain(pick.player.name)} ({pick.slot.spot}{', if fit' if is_in_doubt else ''})"


def _names(picks: Sequence[Pick]) -> str:
    return listed([plain(pick.player.name) for pick in picks])
