"""A season of picking, whose tables must match a count that is kept apart from the bot."""

from tests.support.faults import needs_fork
from tests.support.picks import Replay


@needs_fork
def test_every_table_matches_an_independent_count():
    """Four clubs keep it quick; `make bench` replays a season of twenty."""
    replay = Replay(clubs=4, members=200)
    replay.play()
    tables = list(replay.tables())
    replay.talk.app.close()
    assert len(tables) == 2 * (1 + 6 + 3)
    for given, counted in tables:
        assert len(given) >= 10
        assert given == counted
    assert min(replay.events[each] for each in ("postponements", "corrections", "kills")) >= 2
