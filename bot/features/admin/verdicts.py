"""Words a retrain's verdict."""

from collections.abc import Sequence

from bot.core.markup import listed, plain
from bot.core.reply import Field, Reply
from training.release.verdict import LEAST_UNSEEN, ModelComparison, RetrainVerdict


def verdict_reply(verdict: RetrainVerdict, problems: Sequence[str]) -> Reply:
    fields = [_comparison(verdict)]
    if problems:
        fields.append(Field("Trained on what was stored", plain("\n".join(problems))))
    data = {"verdict": verdict}
    if verdict.promoted is None:
        text = (
            f"I refused the new model: {listed(verdict.objections)}. The old one is still serving."
        )
        return Reply(text, title="Model unchanged", fields=fields, data=data)
    text = (
        f"**Model {verdict.promoted} is now serving.** It passed the checks, and is fitted on all "
        f"{verdict.matches:,} matches."
    )
    return Reply(text, title="Retrained", fields=fields, data=data)


def _comparison(verdict: RetrainVerdict) -> Field:
    if verdict.unseen < LEAST_UNSEEN:
        return Field(
            "Too few matches to tell which is better",
            f"A fair comparison needs {LEAST_UNSEEN} that the old model has not seen, and there "
            f"{'is' if verdict.unseen == 1 else 'are'} {verdict.unseen or 'none'}. "
            "So only the sanity checks applied.",
        )
    lines = [_line(contest) for contest in verdict.contests] or [
        "The candidate could not forecast."
    ]
    return Field(f"Old → candidate, on {verdict.unseen} matches neither had seen", "\n".join(lines))


def _line(contest: ModelComparison) -> str:
    digits, (low, high) = contest.digits, contest.interval
    reading = "no clear difference"
    if low > 0 or high < 0:
        is_better = (low > 0) == contest.higher_is_better
        reading = "better" if is_better else "slightly worse"
    if contest.is_clearly_worse:
        reading = "**clearly worse**"
    figures = f"{contest.serving:.{digits}f} → {contest.candidate:.{digits}f}"
    return f"{contest.measure}: {figures}, {reading} ({low:+z.{digits}f} to {high:+z.{digits}f})"
