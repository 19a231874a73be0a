from bot.features.admin.verdicts import verdict_reply
from training.release.verdict import GateScore, RetrainVerdict

SCORES = (
    GateScore("possession", 6.0, "the last ten matches", 8.0),
    GateScore("starters", 3.0, "the last XI", 2.0),
)


def test_a_refusal_gives_its_reasons_and_the_scores():
    objections = "it falls short on formation, starters", "it treats a result as certain"
    reply = verdict_reply(RetrainVerdict(150, SCORES, objections), [])
    assert reply.text == (
        "I refused the new model: it falls short on formation, starters; it treats a result as "
        "certain. The old one is still serving."
    )
    (field,) = reply.fields
    assert "latest 150 matches" in field.name
    assert field.value.splitlines() == [
        "Possession: 25% less error than the last ten matches",
        "Starters: 50% more error than the last XI",
    ]


def test_a_promotion_names_the_model_and_any_source_that_failed():
    verdict = RetrainVerdict(150, SCORES, promoted="0002", matches=2251)
    reply = verdict_reply(verdict, ["Understat: offline"])
    assert "Model 0002 is now serving" in reply.text
    assert "2,251 matches" in reply.text
    assert reply.fields[-1].value == "Understat: offline"
