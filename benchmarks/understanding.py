"""Scores the reading of messages: `python -m benchmarks.understanding [--held-out]`.

The held-out messages are for scoring only: their faults are never shown, so that nothing is tuned
to them.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.app import App
from bot.core.errors import RefusalError
from bot.core.reply import Call
from bot.core.request import TERMINAL
from bot.settings import Settings
from inference.bundles.bundle import Snapshot
from inference.bundles.registry import ModelRegistry
from inference.errors import AmbiguousNameError, TouchlineError
from inference.football.clubs import CLUBS
from inference.football.records import Fixture
from inference.predictor import Predictor

MESSAGES = Path(__file__).with_name("messages.txt")
HELD_OUT = Path(__file__).with_name("held_out_messages.txt")
NOW = datetime(2026, 11, 21, 12, tzinfo=UTC)
OWN_CLUB = "Arsenal"
REPLIED_TO = Call("predict", options={"club": "Liverpool", "opponent": "Chelsea"})
ROUND = [
    *("Tottenham v Arsenal", "Liverpool v Chelsea", "Manchester City v Leeds"),
    *("Aston Villa v Fulham", "Everton v Crystal Palace", "Brighton v Brentford"),
    *("Hull v Coventry", "Sunderland v Newcastle", "Ipswich v Bournemouth"),
    "Manchester United v Nottingham Forest",
]
ABOUT_A_MATCH = ("predict", "lineup", "tactics", "simulate", "h2h")
BY_BUTTON = ("subscribe", "unsubscribe", "forget")  # Words only ever offer these.
QUESTION, DECLINED = "?", "-"
RIGHT, UNANSWERED, WRONG = "as wanted", "declined or asked back", "confidently wrong"


def labelled(is_held_out):
    lines = (HELD_OUT if is_held_out else MESSAGES).read_text("utf-8").splitlines()
    for message, wanted in (line.split(" => ") for line in lines if line[:2].strip("# ")):
        yield message.replace("\\n", "\n"), wanted.split(" / ")


class Marker:
    def __init__(self, home):
        starter = Predictor.load(home)
        pairs = [pair.split(" v ") for pair in ROUND]
        kickoff = NOW + timedelta(days=1)
        fixtures = tuple(Fixture(starter.season, *pair, kickoff, gameweek=12) for pair in pairs)
        ModelRegistry(home).publish(starter.bundle, Snapshot(starter.state, fixtures))
        self.app = App(Settings(home=home, offline=True), lambda: NOW)
        self.app.preferences.set_member_club(TERMINAL.member, OWN_CLUB)
        self.opponents = dict(pairs + [pair[::-1] for pair in pairs])
        by_fame = sorted(CLUBS.values(), key=lambda club: (club.name in starter.clubs, -club.rank))
        self.clubs = {club.code: club.name for club in by_fame}
        self.players = {
            name.replace(" ", "_"): player.code
            for club in sorted(starter.clubs, reverse=True)
            for player in starter.squad(club)
            for name in (player.name, player.full_name)
        }

    def close(self):
        self.app.close()

    def read(self, message):
        """The call, or whether it was a question back or a refusal."""
        app, text = self.app, message.removeprefix("> ")
        call = app.commands.read_addressed(text, "!")
        earlier = REPLIED_TO if text != message else None
        request = replace(app.router.request(call, TERMINAL), earlier=earlier)
        try:
            call = app.router.understand(request).call()
        except AmbiguousNameError:
            return QUESTION
        except RefusalError as error:
            offered = [each.call.command for each in error.choices]
            if offered and offered[0] in BY_BUTTON:
                return Call(offered[0])
            return QUESTION if "Is it this?" in str(error) else DECLINED
        except TouchlineError:
            return DECLINED
        return DECLINED if "name" in call.options else call

    def mark(self, got, wanted):
        if isinstance(got, str):
            return RIGHT if got in wanted else UNANSWERED
        calls = (self._call(each) for each in wanted if each not in (QUESTION, DECLINED))
        return RIGHT if any(self._is_same(got, each) for each in calls) else WRONG

    def _call(self, label):
        command, *words = label.split()
        codes = [self.clubs[word] for word in words if "=" not in word]
        options = dict(zip(("club", "opponent"), codes, strict=False))
        for name, value in (word.split("=") for word in words if "=" in word):
            options[name] = [self.players.get(each, each) for each in value.split(",")]
        return Call(command, options=options)

    def _is_same(self, got, wanted):
        if got.command != wanted.command:
            return False
        is_unlabelled = not wanted.options and got.command in ("pick", "worldcup", "help")
        return is_unlabelled or self._spelled_out(got) == self._spelled_out(wanted)

    def _spelled_out(self, call):
        """With the defaults filled in, and a forecast seen from one agreed side."""
        options = {
            name: [*map(str, value if isinstance(value, list | tuple) else [value])]
            for name, value in call.options.items()
        }
        needs_club = call.command in ("injuries", "scout") and "player" not in options
        is_match = call.command in ABOUT_A_MATCH and not options.keys() & {"round", "last"}
        if needs_club or is_match or "last" in options:
            options.setdefault("club", [OWN_CLUB])
        if is_match:
            options.setdefault("opponent", [self.opponents.get(options["club"][0])])
        if options.get("competition") == ["premier-league"]:
            del options["competition"]
        for name in options.keys() & {"with", "without"}:
            options[name].sort()
        is_even = call.command in ("predict", "fixtures", "scores", "h2h") and "opponent" in options
        is_sided = options.keys() & {"formation", "strength"}
        is_sided = is_sided or options.get("question") == ["clean_sheet"]
        if is_even and not is_sided and str(options["club"]) > str(options["opponent"]):
            options["club"], options["opponent"] = options["opponent"], options["club"]
            options.get("score", []).reverse()
            if venue := options.get("venue"):
                venue[0] = {"home": "away", "away": "home"}.get(venue[0], venue[0])
        return options


def score(home, is_held_out):
    """The count of each mark, the faults, and each message's seconds once the index is built."""
    marks, faults, seconds = Counter(), [], []
    with closing(Marker(home)) as marker:
        for message, wanted in labelled(is_held_out):
            got = marker.read(message)
            start = time.process_time()
            marker.read(message)
            seconds.append(time.process_time() - start)
            marks[mark := marker.mark(got, wanted)] += 1
            if mark != RIGHT and not is_held_out:
                faults.append(f"{mark}: {message!r} gave {got}, not {' / '.join(wanted)}")
    return marks, faults, seconds


def main():
    with tempfile.TemporaryDirectory() as home:
        marks, faults, seconds = score(Path(home), "--held-out" in sys.argv)
    print(*faults, sep="\n")
    for mark in (RIGHT, UNANSWERED, WRONG):
        print(f"{mark}: {marks[mark]} of {marks.total()} ({marks[mark] / marks.total():.1%})")
    print(f"median {1000 * statistics.median(seconds):.2f} ms, worst {1000 * max(seconds):.2f} ms")


if __name__ == "__main__":
    main()
