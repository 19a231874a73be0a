"""Says whether the fixture list can be trusted enough to post from."""

from datetime import timedelta

from bot.messages.markup import counted, duration
from bot.services import Services
from bot.upkeep.health import fixtures_age

TRUSTED_FOR = timedelta(hours=24)
RESULT_OVERDUE = timedelta(days=7)
OVERDUE_TOLERATED = 3  # So few may be postponements that the source has not marked.


def fixture_list_fault(services: Services) -> str:
    """A clause such as “my fixture list is stale, …”; nothing if it is sound."""
    age = fixtures_age(services)
    if age is None:
        return "I have no fixture list yet"
    if age > TRUSTED_FOR:
        return f"my fixture list is stale (last confirmed {duration(age)} ago)"
    # A source that has stopped being updated still answers, so a sync alone proves too little.
    predictor, cutoff = services.predictor(), services.clock() - RESULT_OVERDUE
    overdue = sum(
        each.score is None and each.kickoff is not None and predictor.as_of < each.kickoff < cutoff
        for each in predictor.fixtures
    )
    if overdue > OVERDUE_TOLERATED:
        return f"my fixture list is stale (it lacks {counted(overdue, 'result')})"
    return "" if predictor.fixtures else "I have no fixture list yet"


def silence_warning(services: Services) -> str:
    """What to tell a subscriber while nothing can be posted; else nothing."""
    fault = fixture_list_fault(services)
    return fault and (
        f"⚠️ **Nothing will be posted for now**, because {fault}. Posts start by themselves "
        "once a sync brings a fresh one; whoever runs me can try `touchline sync`."
    )
