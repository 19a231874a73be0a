"""Tells when a post has become wrong, by setting what it claims beside the match's record."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.core.live import is_same_occasion
from bot.features.matchday.ledger import CALLED_OFF, Claim, Delivery, PostKind
from inference.football.events import SIDES, goals_in
from inference.football.records import SAME_OCCASION, Fixture, MatchStatus


def announced_starters(fixture: Fixture) -> frozenset[int]:
    """Of both sides; none unless both XIs are whole."""
    home, away = map(fixture.starters, SIDES)
    return frozenset(home + away if home and away else ())


def result_claim(fixture: Fixture) -> Claim:
    is_abandoned = fixture.status is MatchStatus.ABANDONED
    claim = Claim(fixture.home, fixture.away, score=fixture.score, is_abandoned=is_abandoned)
    if fixture.score is None:
        return claim
    scorers = sorted(goal.player for goal in goals_in(fixture.events) if goal.player)
    has_figures, winner = fixture.figures is not None, fixture.tie_winner
    return replace(claim, scorers=tuple(scorers), has_figures=has_figures, winner=winner)


def rightful_claim(delivery: Delivery, fixture: Fixture) -> Claim:
    """What a post ought to say now. Silence in the record contradicts nothing."""
    claim, is_current = delivery.claim, is_same_occasion(fixture, delivery.kickoff)
    if delivery.kind is PostKind.FULL_TIME:
        # Once its score is withdrawn it speaks of its own day, and a replay gets its own posts.
        is_open = claim.score or is_current or fixture.status is MatchStatus.ABANDONED
        return _fuller(delivery, result_claim(fixture)) if is_open else claim
    if not (is_current and delivery.kind in (PostKind.PREVIEW, PostKind.TEAM_NEWS)):
        return claim
    starters = claim.starters and (announced_starters(fixture) or claim.starters)
    return Claim(fixture.home, fixture.away, starters)


def _fuller(delivery: Delivery, new: Claim) -> Claim:
    """Scorers and the like are worth an edit, but neither a post of their own nor their loss."""
    old = delivery.claim
    is_same_result = (old.home, old.score, old.is_abandoned) == (
        new.home,
        new.score,
        new.is_abandoned,
    )
    is_poorer = len(new.scorers) < len(old.scorers) or new.has_figures < old.has_figures
    return old if is_same_result and (is_poorer or delivery.message is None) else new


def is_wrong(delivery: Delivery, fixture: Fixture) -> bool:
    if delivery.is_changing:
        return True
    if delivery.kind in CALLED_OFF:
        return fixture.has_begun and is_same_occasion(fixture, delivery.kickoff)
    if delivery.kind is PostKind.MOVED:
        is_put_off = fixture.kickoff and delivery.kickoff >= fixture.kickoff + SAME_OCCASION
        return fixture.has_begun and bool(is_put_off)
    return delivery.claim != rightful_claim(delivery, fixture)


def reversals(
    deliveries: Iterable[Delivery], fixtures: Sequence[Fixture]
) -> Iterator[tuple[Delivery, Fixture]]:
    """Posts that had the wrong side at home, each with the match that they were really about.

    A match's id holds its host, so the record shows this as two matches that have swapped dates.
    """
    by_id = {each.id: each for each in fixtures}
    mirrored = {replace(each, home=each.away, away=each.home).id: each for each in fixtures}
    for delivery in deliveries:
        own, other = by_id.get(delivery.match), mirrored.get(delivery.match)
        has_left = own is None or not is_same_occasion(own, delivery.kickoff)
        if has_left and other and is_same_occasion(other, delivery.kickoff):
            yield delivery, other
