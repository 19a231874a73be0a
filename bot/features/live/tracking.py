"""Follows a match from one answer to the next, telling a stale answer from a withdrawn goal.

The feed may serve any answer of the last two minutes. So an answer with an earlier clock is old,
and one with a later clock is new; where the clocks agree, only time can tell.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from inference.football.events import (
    SIDES,
    EventKind,
    MatchEvent,
    Minute,
    count_by_side,
    goals_in,
    red_cards_in,
)
from inference.football.live import LiveMatch, Period, TalliedEvent
from inference.football.records import Fixture, MatchStatus
from inference.football.scores import MATCH_MINUTES
from training.sources.premier_league_live import LiveAnswer

OLDEST_ANSWER = timedelta(seconds=140)  # Two minutes, and the time that a request may take.
SECOND_LOOK = timedelta(seconds=20)  # More than one poll, so no single answer rules a goal out.
CLOCK_PUT_BACK = timedelta(minutes=10)  # If it stays behind for so long, it was we who were wrong.
SAME_MOMENT = 2  # Minutes by which the feed may revise an event's time.


def advanced(match: LiveMatch, answer: LiveAnswer, now: datetime) -> LiveMatch:
    """The match after this answer; the very same one if the answer is old."""
    if _is_old(match, answer, now):
        return match
    has_ended = answer.period.order >= Period.FULL_TIME.order
    moved = replace(
        match,
        seen_at=now,
        period=answer.period,
        ended_at=(match.ended_at or now) if has_ended else None,
        is_stale=False,
    )
    if moved.status.is_off or answer.period is Period.BEFORE:
        return moved
    listed = [each for each in answer.events or () if each.kind is EventKind.YELLOW_CARD]
    return replace(
        moved,
        minute=answer.minute,
        tallied=_Tally(match, answer, now).revised(),
        yellow_cards=max(tuple(listed), match.yellow_cards, key=len),
        figures=answer.figures or match.figures,
        had_extra_time=match.had_extra_time or answer.had_extra_time,
        had_shoot_out=match.had_shoot_out or answer.had_shoot_out,
    )


def as_recorded(match: LiveMatch, fixture: Fixture, now: datetime) -> LiveMatch:
    """The match record has the last word, as when the feed failed before the final whistle."""
    if fixture.is_off:
        is_abandoned = fixture.status is MatchStatus.ABANDONED
        return replace(match, period=Period.ABANDONED if is_abandoned else Period.POSTPONED)
    if fixture.score is None or (match.period, match.score) == (Period.FULL_TIME, fixture.score):
        return match
    is_timed = all(each.minute for each in fixture.events)
    events = fixture.events if is_timed and goals_in(fixture.events) else None
    reds = count_by_side(red_cards_in(match.events))
    minute = max(match.minute, Minute(MATCH_MINUTES))
    answer = LiveAnswer(Period.FULL_TIME, minute, fixture.score, reds, events)
    later = max(now, match.seen_at + CLOCK_PUT_BACK)  # It is no stale answer, and needs no wait.
    return advanced(replace(match, had_shoot_out=False), answer, later)


def _is_old(match: LiveMatch, answer: LiveAnswer, now: datetime) -> bool:
    patience = OLDEST_ANSWER if match.status.is_off else CLOCK_PUT_BACK  # Play may resume.
    held_since = match.ended_at if match.ended_at and match.status.is_off else match.seen_at
    is_behind = (answer.period.order, answer.minute) < match.progress
    return is_behind and timedelta() <= now - held_since < patience


class _Tally:
    """The score says how many goals stand, and the list of events says whose they are."""

    def __init__(self, match: LiveMatch, answer: LiveAnswer, now: datetime) -> None:
        self._match = match
        self._answer = answer
        self._now = now
        self._progress = answer.period.order, answer.minute
        self._tallied = {each.number: each for each in match.tallied}

    def revised(self) -> tuple[TalliedEvent, ...]:
        answer, held = self._answer, self._match
        goals, reds = goals_in(answer.events or ()), red_cards_in(answer.events or ())
        for side in SIDES:
            listed = [each for each in goals if each.side == side]
            scored = answer.score[side]
            if answer.had_shoot_out and scored not in (held.score[side], len(listed)):
                scored = max(held.score[side], len(listed))  # It may be counting the kicks.
            self._follow(MatchEvent(EventKind.GOAL, side), listed, scored)
            # We do not know that the feed's count of red cards takes in second yellows.
            listed = [each for each in reds if each.side == side]
            known = count_by_side(red_cards_in(held.events))[side] if answer.events is None else 0
            sent_off = max(answer.red_cards[side], len(listed), known)
            self._follow(MatchEvent(EventKind.RED_CARD, side), listed, sent_off)
        return tuple(sorted(self._tallied.values(), key=lambda each: each.minute))

    def _follow(self, blank: MatchEvent, listed: Sequence[MatchEvent], count: int) -> None:
        """Brings one side's goals, or its red cards, to that count."""
        ours = [
            each
            for each in self._tallied.values()
            if (each.event.side, each.event.kind.is_goal) == (blank.side, blank.kind.is_goal)
        ]
        standing = [each for each in ours if not each.is_withdrawn]
        withdrawn = [each for each in ours if each.is_withdrawn]
        returned = {
            event: each for each in withdrawn for event in listed if _is_same(each.event, event)
        }
        pairs, spare = _paired(standing, listed, returned, is_whole=len(listed) == count)
        standing.sort(key=lambda each: each.number not in pairs)  # The doubtful ones go last.
        for each in standing[:count]:
            self._bear_out(each, pairs.get(each.number))
        for each in standing[count:]:
            is_unlisted = self._answer.events is not None and each.number not in pairs
            if self._is_disproved(each, is_unlisted):
                self._judge(replace(each, is_withdrawn=True))
        if not any(map(self._may_predate, withdrawn)):
            spare.sort(key=returned.__contains__)
            for _ in range(count - len(standing)):
                event = spare.pop(0) if spare else replace(blank, minute=self._minute_now())
                self._add(event, returned.get(event))

    def _bear_out(self, tallied: TalliedEvent, event: MatchEvent | None) -> None:
        was = tallied.event
        is_recent = tallied.amended_at and self._now - tallied.amended_at <= OLDEST_ANSWER
        if event is None or (is_recent and tallied.former and _is_same(tallied.former, event)):
            self._judge(tallied)
        elif was.player and event.player and was.player != event.player:
            self._judge(replace(tallied, event=event, former=was, amended_at=self._now))
        else:
            self._judge(replace(tallied, event=_fuller(was, event)))

    def _is_disproved(self, tallied: TalliedEvent, is_unlisted: bool) -> bool:
        unseen_for = self._now - tallied.judged_at
        if unseen_for > OLDEST_ANSWER:
            return True
        if not tallied.event.kind.is_goal or self._progress <= tallied.judged_in:
            return False
        has_whistle_gone = self._progress[0] > tallied.judged_in[0]
        return has_whistle_gone or (is_unlisted and unseen_for > SECOND_LOOK)

    def _may_predate(self, withdrawn: TalliedEvent) -> bool:
        """Whether this answer could be from before the withdrawal."""
        is_recent = self._now - withdrawn.judged_at <= OLDEST_ANSWER
        return is_recent and self._progress <= withdrawn.judged_in

    def _minute_now(self) -> Minute | None:
        """After a gap, we cannot say when in it something happened."""
        match = self._match
        is_watching = match.period is not Period.BEFORE and match.period is self._answer.period
        is_prompt = self._now - match.seen_at <= OLDEST_ANSWER
        return self._answer.minute if is_watching and is_prompt else None

    def _add(self, event: MatchEvent, withdrawn: TalliedEvent | None) -> None:
        if withdrawn:
            self._judge(replace(withdrawn, event=event, is_withdrawn=False))
        else:
            number, now = len(self._tallied) + 1, self._now
            self._judge(TalliedEvent(number, event, now, self._answer.minute, now, self._progress))

    def _judge(self, tallied: TalliedEvent) -> None:
        self._tallied[tallied.number] = replace(
            tallied, judged_at=self._now, judged_in=self._progress
        )


def _paired(
    standing: Sequence[TalliedEvent],
    listed: Sequence[MatchEvent],
    returned: dict[MatchEvent, TalliedEvent],
    is_whole: bool,
) -> tuple[dict[int, MatchEvent], list[MatchEvent]]:
    """The feed's events have no ids. Gives the one for each number, and those left over."""
    likenesses: list[Callable[[MatchEvent, MatchEvent], bool]] = [
        lambda ours, theirs: (ours.player, ours.minute) == (theirs.player, theirs.minute),
        lambda ours, theirs: theirs not in returned and _is_same(ours, theirs),
        lambda ours, theirs: theirs not in returned and _is_near(ours, theirs),
        lambda ours, theirs: theirs not in returned and (is_whole or not ours.player),
    ]
    pairs: dict[int, MatchEvent] = {}
    spare = list(listed)
    for is_like in likenesses:
        for each in standing:
            found = next((event for event in spare if is_like(each.event, event)), None)
            if found and each.number not in pairs:
                pairs[each.number] = spare.pop(spare.index(found))
    return pairs, spare


def _is_same(ours: MatchEvent, theirs: MatchEvent) -> bool:
    return ours.player in (theirs.player, None) and _is_near(ours, theirs)


def _is_near(ours: MatchEvent, theirs: MatchEvent) -> bool:
    if not (ours.minute and theirs.minute):
        return False
    return abs(sum(ours.minute) - sum(theirs.minute)) <= SAME_MOMENT


def _fuller(was: MatchEvent, event: MatchEvent) -> MatchEvent:
    """A stale list may lack a name or an assist that a newer one had."""
    if was.player and not event.player:
        return was
    return replace(event, name=event.name or was.name, assist=event.assist or was.assist)
