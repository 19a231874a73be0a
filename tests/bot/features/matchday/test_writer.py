"""What a post is written from."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.app import App
from bot.features.matchday.ledger import PostKind
from bot.features.matchday.rules import DuePost
from bot.features.matchday.writer import MatchView
from bot.settings import load_settings
from inference.data_folder import models_folder
from inference.football.events import PlayFigures
from inference.football.records import Fixture
from inference.simulator.parameters import SHIPPED

KICKOFF, HOUR = datetime(2026, 8, 29, 14, tzinfo=UTC), timedelta(hours=1)


def test_full_time_reads_no_model_from_another_data_folder(tmp_path):
    elsewhere = models_folder(load_settings().home)
    elsewhere.mkdir(parents=True)
    (elsewhere / SHIPPED.name).write_text("damaged")
    coming = Fixture(2026, "Tottenham", "Everton", KICKOFF)
    played = replace(coming, score=(2, 1), figures=PlayFigures(55, shots=(14, 9)))
    with closing(App(load_settings().model_copy(update={"home": tmp_path / "own"}))) as app:
        predictor = app.models.predictor()
        app.writer.freeze(MatchView(predictor, coming, KICKOFF - HOUR))
        view = MatchView(predictor, played, KICKOFF + 2 * HOUR)
        reply = app.writer.write(view, DuePost(PostKind.FULL_TIME, KICKOFF, None)).reply
    (shots,) = (line for line in reply.fields[0].value.splitlines() if line.startswith("Shots"))
    _, real, forecast = shots.split()
    assert real == "14–9" and all(5 <= int(each) <= 25 for each in forecast.split("–"))
