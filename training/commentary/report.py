"""Sets out the commentary findings as the tables of `touchline paper`."""

from collections.abc import Iterable, Sequence

from rich.table import Column, Table

from inference.commentary.actions import Action
from training.commentary.euro import CHAMPIONS
from training.commentary.findings import MODELS, SHIPPED, SOURCES, Findings
from training.commentary.scoring import MIN_LINES


def report(findings: Findings) -> list[Table]:
    return [table(findings) for table in (_sources, _actions, _goals, _curve, _euro)]


def _sources(findings: Findings) -> Table:
    rows = []
    for source, scores in findings.scores.items():
        shipped = scores[SHIPPED]
        macro = [scores[model].macro_f1 for model in MODELS]
        figures = ["–" if f1 is None else f"{f1:.3f}" for f1 in macro]
        sizes = [f"{shipped.lines:,}", str(len(shipped.common))]
        rows.append([source, *sizes, *figures, f"{shipped.accuracy:.1%}"])
    return _table(
        f"Commentary: macro-F1 over actions with {MIN_LINES} or more unseen lines",
        ["Test set", "Lines", "Actions", *MODELS, "Accuracy"],
        rows,
        f"Wider: actions that had {MIN_LINES} lines before repeats were dropped. "
        "Accuracy is Touchline’s, on all lines. goal.com and Fans are model-labelled.",
    )


def _actions(findings: Findings) -> Table:
    cells = {
        (source, score.action): f"{score.precision:.2f} {score.recall:.2f} {score.lines:>4}"
        for source in SOURCES
        for score in findings.scores[source][SHIPPED].actions
    }
    rows = [[action, *(cells.get((source, action), "") for source in SOURCES)] for action in Action]
    return _table("Commentary: precision, recall and lines", ["Action", *SOURCES], rows)


def _goals(findings: Findings) -> Table:
    truth = next(iter(findings.goals.values()))
    return _table(
        f"Goals in {truth.matches} Premier League commentaries ({truth.scored} were scored)",
        ["Method", "Counted", "Matches exactly right"],
        [
            [method, str(count.counted), str(count.exact_matches)]
            for method, count in findings.goals.items()
        ],
    )


def _curve(findings: Findings) -> Table:
    rows = []
    for point in findings.curve:
        errors = (point.training_error, point.random_error, point.match_error)
        rows.append([f"{point.lines:,}", *(f"{error:.1%}" for error in errors)])
    return _table(
        "The paper’s classifier: error in 4-fold validation",
        ["Balanced lines", "Training", "Random folds", "Folds by match"],
        rows,
    )


def _euro(findings: Findings) -> Table:
    euro = findings.euro
    return _table(
        f"Euro 2024: principal components of {len(euro.matches)} matches",
        ["Component", "Variance", "Grows with"],
        [
            [str(number), f"{component.variance:.0%}", ", ".join(component.leading_actions)]
            for number, component in enumerate(euro.components, 1)
        ],
        f"Random matches lie as far out as {CHAMPIONS}’s {euro.p_value:.0%} of the time.",
    )


def _table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], caption: str | None = None
) -> Table:
    figures = (Column(heading, justify="right") for heading in headings[1:])
    table = Table(headings[0], *figures, title=title, caption=caption)
    for row in rows:
        table.add_row(*row)
    return table
