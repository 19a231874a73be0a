"""Puts a scouting report into words."""

from bot.messages.markup import listed, percent, plain
from inference.league.scouting import Tally
from inference.tactics.report import KeyPlayer, Merit, Report, Split

# By the least possession, in per cent, that earns the description.
STYLES = (
    (58, "dominate the ball"),
    (52, "have more of the ball"),
    (48, "share the ball"),
    (42, "have less of the ball"),
    (0, "let the other side have the ball"),
)
SETTLED = 0.7  # The share of recent line-ups that makes one formation a habit.
ALSO_USED = 0.15


def opening(report: Report) -> str:
    side, lately = report.side, report.lately
    rank = f"I rate them number {report.rank} in the league"
    habits = " and ".join(filter(None, [_shape(lately), _style(lately)]))
    if report.is_thin or not habits:
        seen = f"only {report.played}" if report.played else "none"
        summary = (
            f"**I know little about {side.club}:** I have seen {seen} of their Premier League "
            f"matches this season and last. {rank}, mostly from earlier results and odds. "
            f"My best guess at their shape is a {side.lineup.formation}."
        )
    else:
        summary = f"**Lately {side.club} {habits}.** {rank}.\n{_goals(lately)}"
    if report.promotion.played:
        summary += f"\nThey came up from the Championship with {_record(report.promotion)}."
    form = f"\nForm, latest last: **{' '.join(report.form)}**" if report.form else ""
    return summary + form


def split_line(split: Split) -> str:
    tally = split.tally
    parts = [_record(tally)]
    if usual := next(iter(tally.formation_shares.items()), None):
        parts.append(f"{usual[0]} ({percent(usual[1])})")
    if tally.possession.value is not None:
        parts.append(f"{tally.possession.value:.0f}% of the ball")
    return f"**{split.name}:** {' · '.join(parts)}"


def key_player_line(key: KeyPlayer) -> str:
    pick = key.pick
    details = {
        Merit.GOALS: f", with {percent(pick.goal_share)} of the XI’s expected goals",
        Merit.CHANCES: f", with {percent(pick.assist_share)} of the XI’s expected assists",
        Merit.NEWCOMER: f", and {percent(pick.chance)} likely to start",
    }
    merit = f"{key.merit.lower()}{details.get(key.merit, '')}"
    job = f"{pick.slot.spot}, {key.role.name}" if key.role else pick.slot.spot
    return f"**{plain(pick.player.name)}** ({job}): {merit}"


def _record(tally: Tally) -> str:
    return f"W{tally.wins:.0f} D{tally.draws:.0f} L{tally.losses:.0f}"


def _shape(tally: Tally) -> str:
    shares = tally.formation_shares
    if not shares:
        return ""
    usual, *others = shares
    if shares[usual] >= SETTLED:
        return f"play a {usual}"
    also = [f"a {other}" for other in others[:2] if shares[other] >= ALSO_USED]
    return f"switch between {listed([f'a {usual}', *also])}," if also else f"mostly play a {usual}"


def _style(tally: Tally) -> str:
    if (possession := tally.possession.value) is None:
        return ""
    words = next(words for least, words in STYLES if round(possession) >= least)
    return f"{words} ({possession:.0f}%)"


def _goals(tally: Tally) -> str:
    scored, conceded = tally.scored.value, tally.conceded.value
    return f"They have been scoring {scored:.1f} and conceding {conceded:.1f} a match."
