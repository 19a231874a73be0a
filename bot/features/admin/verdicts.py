"""Words a retrain's verdict."""

from collections.abc import Sequence

from bot.core.markup import plain
from bot.core.reply import Field, Reply
from training.release.verdict import GateScore, RetrainVerdict


def verdict_reply(verdict: RetrainVerdict, problems: Sequence[str]) -> Reply:
    fields = []
    if verdict.scores:
        title = f"On the latest {verdict.unseen} matches, when fitted without them"
        fields.append(Field(title, "\n".join(map(_line, verdict.scores))))
    if problems:
        fields.append(Field("Trained on what was stored", plain("\n".join(problems))))
    data = {"verdict": verdict}
    if verdict.promoted is None:
        reasons = "; ".join(verdict.objections)
        text = f"I refused the new model: {reasons}. The old one is still serving."
        return Reply(text, title="Model unchanged", fields=fields, data=data)
    text = (
        f"**Model {verdict.promoted} is now serving.** It passed the checks, and is fitted on all "
        f"{verdict.matches:,} matches."
    )
    return Reply(text, title="Retrained", fields=fields, data=data)


def _line(score: GateScore) -> str:
    change = score.error / score.baseline_error - 1
    gap = f"{abs(change):.0%} {'more' if change > 0 else 'less'}"
    return f"{score.measure.capitalize()}: {gap} error than {score.baseline}"
