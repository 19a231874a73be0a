"""Turns an announced XI into the plan that a forecast starts from."""

from dataclasses import replace
from datetime import datetime, timedelta

from inference.football.events import SIDES
from inference.football.formations import PLAYERS
from inference.football.records import Fixture, TeamSheet
from inference.forecast import Plan
from inference.state.career import versatility
from inference.state.squads import Squads

SHEETS_BELIEVED = timedelta(hours=2)  # Any earlier, they are left from a date that was called off.


def is_announced(fixture: Fixture, now: datetime) -> bool:
    """Whether both XIs are known."""
    is_near = fixture.kickoff is not None and fixture.kickoff - now <= SHEETS_BELIEVED
    return is_near and all(map(fixture.starters, SIDES))


def announced_plan(sheet: TeamSheet, asked: Plan, squads: Squads) -> Plan:
    """The XI with the asker's changes: each newcomer replaces the starter who is most like him."""
    if asked.strength:
        return asked
    if asked == Plan():
        order = sheet.starters if sheet.formation else ()
        return Plan(frozenset(sheet.starters), formation=sheet.formation, order=order)
    kept = [code for code in sheet.starters if code not in asked.absent | asked.named]
    for newcomer in sorted(asked.named.difference(sheet.starters)):
        careers = [squads.career(code) for code in (newcomer, *kept)]
        has_two_keepers = careers[0].is_keeper and any(each.is_keeper for each in careers[1:])
        if kept and (has_two_keepers or len(kept) + len(asked.named) > PLAYERS):
            affinity, _ = versatility(careers)
            del kept[int((affinity[1:] @ affinity[0] / affinity[1:].sum(axis=1)).argmax())]
    formation = asked.formation or (None if asked.placed else sheet.formation)
    return replace(asked, starters=asked.starters.union(kept), formation=formation)
