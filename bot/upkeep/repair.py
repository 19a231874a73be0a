"""Mends a damaged pointer, present or bundle, so that a restart needs nobody's help."""

import logging
from collections.abc import Sequence

from bot.services import Services
from bot.upkeep.errands import Errand
from bot.upkeep.health import record_failure, record_success
from bot.upkeep.runner import Runner
from inference.errors import BundleError

log = logging.getLogger(__name__)

AREA = "model files"


def repair_if_damaged(services: Services) -> None:
    """Files from a newer Touchline are not damage: they are refused, and left as they are."""
    try:
        services.predictor()
    except BundleError:
        note_repairs(services, services.shared(Runner).run(Errand.REPAIR, queue=True).repairs)


def note_repairs(services: Services, repairs: Sequence[str]) -> None:
    for damage in repairs:
        log.warning("Repaired: %s", damage)
        record_failure(services, AREA, damage)
    record_success(services, AREA)
