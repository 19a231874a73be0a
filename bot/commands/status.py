"""`!status`: which model is serving, how fresh its data is, and what has gone wrong."""

from bot.messages.command import Command, Section
from bot.messages.reply import Reply
from bot.messages.request import Request


def status(request: Request) -> Reply:
    from bot.forecasts.freshness import staleness_warning
    from bot.matchday.freshness import silence_warning
    from bot.upkeep import status as parts
    from training.receipt import WAREHOUSE, read_receipt
    from training.sync import source_statuses
    from training.warehouse.store import WarehouseError

    home, predictor = request.services.settings.home, request.predictor
    receipt, troubles = read_receipt(home), parts.recent_troubles(request)
    silence = silence_warning(request.services)
    warnings = [staleness_warning(predictor, request.now), silence]
    warnings += [f"⚠️ {warning}" for warning in (receipt.warnings if receipt else ())]
    try:
        statuses = source_statuses(home / WAREHOUSE)
    except WarehouseError:
        statuses = []
        warnings.append("⚠️ **My store of football data cannot be read**; see `touchline doctor`.")
    warnings.append(parts.formations_warning(request, statuses))
    failing = [trouble.area for trouble in troubles if not trouble.is_over]
    failing += [source.name for source in statuses if source.failures]
    verdict = "Something is failing; see below." if failing else "All is well."
    return Reply(
        "\n".join(filter(None, warnings)) or verdict,
        title="Status",
        fields=[
            parts.model_field(request, predictor),
            parts.data_field(request, predictor, receipt),
            parts.sources_field(request, statuses),
            parts.posts_field(request, is_silenced=bool(silence)),
            parts.failures_field(request, troubles),
        ],
        data={
            "model": predictor.bundle and predictor.bundle.name,
            "as_of": predictor.as_of,
            "fixtures_confirmed_at": receipt and receipt.fixtures_confirmed_at,
            "sources": {source.name: source.last_success for source in statuses},
            "failing": failing,
        },
    )


COMMAND = Command(
    "status",
    status,
    Section.UPKEEP,
    "The serving model, each source’s age, the next posts and recent failures.",
    examples=["status"],
    details="Only the bot’s owner sees the text of a failure.",
    private=True,
)
