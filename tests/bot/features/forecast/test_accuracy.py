def test_accuracy_quotes_the_bundles_own_backtest(talk):
    backtest = talk.app.models.predictor().bundle.provenance.backtest
    reply = talk("accuracy")
    text = talk.read(reply)
    assert backtest.matches == 1140
    for name in ("rps", "formation", "style", "possession", "starters"):
        row = backtest.comparisons[name]
        assert row.show(row.ours) in text
        assert row.show(row.baseline) in text
    assert reply.picture.data.startswith(b"\x89PNG")
