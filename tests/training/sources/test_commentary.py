import pytest

from inference.commentary.actions import Action
from training.fetch import Fetcher, SourceError
from training.sources.commentary import corpus, espn
from training.sources.commentary.examples import ESPN_LABELS, UNISOCCER_LABELS

PLAYS = """eventId,playId,typeId,text,period,clockValue,clockDisplayValue,participant
7,1,66,Okoro (Harbour) draws a foul.,1,60,1',Okoro
7,1,66,Okoro (Harbour) draws a foul.,1,60,1',André
7,2,104,Okoro (Harbour) Penalty - Scored at 120',5,7200,120',Okoro
"""


def serve(folder, url, text):
    path = folder / url.removeprefix("https://")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def test_no_validation_phrase_trains():
    training = {line.wording for line in corpus.read_phrases().training}
    validation = corpus.read_validation_phrases()
    assert {line.action for line in validation} == set(Action)
    assert not training & {line.wording for line in validation}


def test_a_play_is_read_once_however_often_it_is_listed(tmp_path):
    for competition in espn.COMPETITIONS:
        serve(tmp_path, f"{espn.ROOT}/plays_data/plays_2024_{competition}.csv", PLAYS)
    with Fetcher(str(tmp_path), False) as fetcher:
        plays = espn.read_plays(fetcher)
    assert [(play.action, play.is_stub) for play in plays] == [
        (Action.FOUL, False),
        (Action.PENALTY_GOAL, True),
    ]


@pytest.mark.parametrize(
    ("read", "url"),
    [
        (espn.read_plays, f"{espn.ROOT}/plays_data/plays_2024_{espn.COMPETITIONS[0]}.csv"),
        (corpus.read_reporters, corpus.GOAL_COM),
        (corpus.read_unisoccer, f"{corpus.UNISOCCER_ROOT}/classification_valid.json"),
    ],
)
def test_a_changed_layout_is_named(tmp_path, read, url):
    serve(tmp_path, url, PLAYS.replace("typeId", "kind"))
    with Fetcher(str(tmp_path), False) as fetcher, pytest.raises(SourceError, match="laid out"):
        read(fetcher)


@pytest.mark.parametrize(
    ("label", "text", "action"),
    [
        (ESPN_LABELS[66], "Okoro wins a free kick.", Action.FREE_KICK),
        (ESPN_LABELS[66], "Penalty for a trip.", Action.PENALTY_AWARDED),
        (UNISOCCER_LABELS["goal"], "Okoro rolls in the penalty.", Action.PENALTY_GOAL),
        (UNISOCCER_LABELS["goal"], "Okoro nets from inside the penalty area.", Action.GOAL),
        (UNISOCCER_LABELS["clearance"], "Okoro's shot meets a block.", Action.SHOT),
    ],
)
def test_a_broad_label_is_split_by_its_wording(label, text, action):
    assert label.action(text) is action
