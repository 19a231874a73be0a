"""Writes a match, its score, its occasion and who scored, the same way in every reply."""

from collections.abc import Iterable, Sequence

from bot.core.markup import plain
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.events import EventKind, MatchEvent, goals_in
from inference.football.records import Fixture
from inference.football.ties import TieEnding

MARKS = {EventKind.PENALTY: "(pen)", EventKind.OWN_GOAL: "(og)"}
NO_SCORE_YET = "under way, no score yet"


def score_text(score: Sequence[int]) -> str:
    return "{}–{}".format(*score)


def scoreline(clubs: Sequence[str], score: Sequence[int] | None) -> str:
    """As in “Arsenal 2–1 Leeds” or, with no score, “Arsenal vs Leeds”."""
    return f"{clubs[0]} {score_text(score) if score else 'vs'} {clubs[1]}"


def versus(fixture: Fixture) -> str:
    return scoreline(fixture.clubs, None)


def describe_occasion(fixture: Fixture) -> str:
    """Nothing for a Premier League match, which goes without saying."""
    if fixture.competition == PREMIER_LEAGUE.key:
        return ""
    parts = [fixture.billing + ", on neutral ground" * fixture.is_neutral]
    if fixture.tie and (first := fixture.tie.first_leg):
        parts.append(f"First leg: {scoreline(fixture.clubs[::-1], first[::-1])}")
    return ". ".join(parts)


def describe_ending(fixture: Fixture) -> str:
    """What a finished tie's score leaves unsaid. It gives no figure that it would have to guess."""
    ending, winner, sentences = fixture.ending or TieEnding(), fixture.tie_winner, []
    if ending.had_extra_time:
        sentences.append("After extra time.")
    if aggregate := fixture.aggregate:
        sentences.append(f"{score_text(aggregate)} on aggregate.")
    if winner and fixture.tie:
        kicks = ending.shoot_out and sorted(ending.shoot_out, reverse=True)
        how = f", {score_text(kicks)} on penalties" if kicks else ""
        sentences.append(f"**{winner} {fixture.tie.prize}**{how}.")
    elif ending.had_shoot_out:
        sentences.append("It went to penalties, and I do not know who won them.")
    return " ".join(sentences)


def scorers(events: Iterable[MatchEvent], side: int, scored: int) -> str:
    """As in “Saka 23', 55' (pen), Rice 70'”; nothing if none of the side's goals is known."""
    goals = [goal for goal in goals_in(events) if goal.side == side and (goal.name or goal.minute)]
    by_player: dict[tuple[int | None, str], list[MatchEvent]] = {}
    for goal in goals:
        by_player.setdefault((goal.player, goal.name), []).append(goal)
    written = ", ".join(map(_players_goals, by_player.values()))
    return f"{written} and {scored - len(goals)} more" if 0 < len(goals) < scored else written


def scorer_lines(
    clubs: Sequence[str], score: tuple[int, int], events: Sequence[MatchEvent]
) -> list[str]:
    """A line for each side that has a known scorer, home side first."""
    return [
        f"⚽ {club}: {names}"
        for side, club in enumerate(clubs)
        if (names := scorers(events, side, score[side]))
    ]


def card_line(icon: str, clubs: Sequence[str], cards: Sequence[MatchEvent]) -> str:
    """As in “🟥 Chelsea: Caicedo 40'”; nothing if there are none."""
    sides = [
        f"{club}: {', '.join(names)}"
        for side, club in enumerate(clubs)
        if (names := [_booking(each) for each in cards if each.side == side])
    ]
    return f"{icon} {' · '.join(sides)}" if sides else ""


def _booking(card: MatchEvent) -> str:
    return f"{plain(card.name)} {card.minute or ''}".strip() or "a player"


def _players_goals(goals: Sequence[MatchEvent]) -> str:
    name = plain(goals[0].name)
    if not all(goal.minute for goal in goals):
        return f"{name} ×{len(goals)}" if len(goals) > 1 else name
    times = (f"{goal.minute} {MARKS.get(goal.kind, '')}".strip() for goal in goals)
    return f"{name} {', '.join(times)}".strip()


def goal_data(clubs: Sequence[str], events: Iterable[MatchEvent]) -> list[dict[str, object]]:
    """For `--json`."""
    return [
        {
            "team": clubs[goal.side],
            "scorer": goal.name or None,
            "code": goal.player,
            "minute": goal.minute and goal.minute.regular,
            "added": goal.minute and goal.minute.added,
            "kind": goal.kind,
        }
        for goal in goals_in(events)
    ]
