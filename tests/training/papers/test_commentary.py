from rich.console import Console

from bot.papers.plots import draw_learning
from inference.commentary.actions import Action
from training.papers.commentary.baseline import CurvePoint
from training.papers.commentary.findings import (
    MODELS,
    SOURCES,
    Component,
    EuroMap,
    Findings,
    commentary_tables,
)
from training.papers.commentary.scoring import ActionScore, ClassifierScores, GoalCount

CURVE = [CurvePoint(1000, 0.01, 0.05, 0.4), CurvePoint(2000, 0.02, 0.04, 0.35)]


def test_the_tables_show_every_finding():
    scores = ClassifierScores(
        (ActionScore(Action.SHOT, 40, 0.5, 0.75, 0.6),), 0.75, {Action.SHOT: 40}
    )
    findings = Findings(
        scores={source: dict.fromkeys(MODELS, scores) for source in SOURCES},
        goals={"By eye": GoalCount(counted=17, scored=19, exact_matches=5, matches=6)},
        validation_goals=GoalCount(counted=8, scored=9, exact_matches=3, matches=4),
        curve=CURVE,
        euro=EuroMap((), (Component(0.31, (Action.FOUL,)),), p_value=0.2),
    )
    console = Console(width=120)
    with console.capture() as shown:
        console.print(*commentary_tables(findings))
    for figure in ("0.600", "0.50 0.75   40", "17", "3 of 4", "35.0%", "31%"):
        assert figure in shown.get()


def test_the_learning_curves_draw():
    assert draw_learning(CURVE).data.startswith(b"\x89PNG")
