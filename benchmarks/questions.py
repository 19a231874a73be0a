"""What fans might ask: seeded random clubs, players and line-ups, for every command."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, permutations
from random import Random

from bot.core.command import CommandTable
from bot.core.request import Attachment
from bot.language.matchup import Matchup
from bot.language.what_ifs import WhatIf
from inference.football.formations import Formation
from inference.football.records import Line
from inference.nations.ratings import Nations
from inference.predictor import Predictor

LIKELY_OUTFIELD = 15  # Line-ups are drawn from a club's likeliest players.
COMMENTARY_LINES = 200
POSITIONS = ("goalkeeper", "centre-back", "winger", "striker")
INCIDENTS = (
    "{} curls it just past the far post.",
    "Goal! {} heads in from the corner.",
    "{} is booked for a late challenge.",
    "The keeper gets down well to deny {}.",
    "The flag goes up against {}.",
)
NARROW_QUESTIONS = ("btts", "over 2.5", "clean sheet", "who scores")
ABROAD = ("Real Madrid", "Barcelona", "Bayern Munich", "Juventus", "Napoli", "Marseille", "Porto")
ROUNDS = range(3, 39)  # Those that are still to come, on the stage's day and a week later.
NEED_FIXTURES = {  # The starter has no list.
    *("fixtures", "fixtures, a round", "predict, a round", "table, another league"),
    *("namexi", "pick", "pick, a round", "picks"),
}
MODEL_CHANGES = {"retrain", "rollback"}  # Timed under load instead.


def titled(label: str) -> str:
    return "`!{}`{}{}".format(*label.partition(","))


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    attachment: Attachment | None = None


class Fan:
    def __init__(self, predictor: Predictor, seed: int) -> None:
        # Not the predictor itself, which must be free to go when a new model is swapped in.
        self._squads = {club: predictor.squad(club) for club in predictor.clubs}
        self._random = Random(seed)
        self._pairs = self._shuffled(list(permutations(predictor.clubs, 2)))
        self._subscribing = self._shuffled(list(predictor.clubs))
        self._subscribed: list[str] = []

    def match(self) -> Matchup:
        """No match comes again until all 380 have."""
        return Matchup(*next(self._pairs))

    def what_if(self) -> Matchup:
        """Both XIs and both formations."""
        club, opponent = next(self._pairs)
        return Matchup(club, opponent, None, self._eleven(club), self._eleven(opponent))

    def abroad(self) -> list[str]:
        """Two clubs whose squads we do not know."""
        return self._random.sample(ABROAD, 2)

    def commentary(self, lines: int) -> list[str]:
        return [self._random.choice(INCIDENTS).format(self._player()) for _ in range(lines)]

    def repertoire(self, commands: CommandTable) -> dict[str, Callable[[], Question]]:
        """Ways to ask, by label. A command with nothing to vary is asked its last example."""
        own = self._own_questions()
        named = {label.partition(",")[0] for label in own} | MODEL_CHANGES
        examples = {
            command.name: lambda text=command.examples[-1]: Question(text)
            for command in commands
            if command.name not in named
        }
        return dict(sorted((own | examples).items()))

    def _own_questions(self) -> dict[str, Callable[[], Question]]:
        def asking(template: str, *parts: Callable[[], object]) -> Callable[[], Question]:
            return lambda: Question(template.format(*(part() for part in parts)))

        def small() -> str:
            return self.match().words()

        def large() -> str:
            return self.what_if().words()

        club, file = self._club, self._commentary_file
        return {
            "predict": asking("predict {}", small),
            "predict, two XIs": asking("predict {}", large),
            "predict, in words": asking(
                "predict can {0.club} beat {0.opponent}, mate?", self.match
            ),
            "predict, one question": asking("predict {} {}", self._narrow_question, small),
            "predict, a round": asking("predict gw{}", lambda: self._random.choice(ROUNDS)),
            "predict, abroad": asking("predict {0[0]} vs {0[1]}", self.abroad),
            "predict, across leagues": asking("predict {} vs {[0]}", club, self.abroad),
            "tactics": asking("tactics {}", small),
            "tactics, two XIs": asking("tactics {}", large),
            "lineup": asking("lineup {}", club),
            "lineup, an XI": asking("lineup {}", self._side),
            "simulate": asking("simulate {} seed {} at once", small, self._seed),
            "simulate, nations": asking("simulate {} seed {} at once", self._nations, self._seed),
            "simulate, two XIs and a commentary": lambda: Question(
                f"simulate {large()} seed {self._seed()} at once", file()
            ),
            "classify": asking("classify {}", lambda: self.commentary(1)[0]),
            f"classify, {COMMENTARY_LINES} lines": lambda: Question("classify", file()),
            "player": asking("player {}", self._player),
            "player, two": asking("player {} vs {}", self._player, self._player),
            "h2h": asking("h2h {}", small),
            "table, a result": asking("table if {0.club} beat {0.opponent}", self.match),
            "table, another league": asking("table Championship"),
            "fixtures, a round": asking("fixtures gw{}", lambda: self._random.choice(ROUNDS)),
            "scorers, the league": asking("scorers"),
            "injuries, a player": asking("injuries {}", self._player),
            "roles": asking("roles {} {}", lambda: self._random.choice(POSITIONS), club),
            "worldcup": asking("worldcup {}", self._world_cup),
            "worldcup, of 48": asking("worldcup 2026"),
            "pick": asking("pick 2-1 to {}", club),
            "pick, a round": asking("pick {}", self._round_of_picks),
            "scores": asking("scores"),
            "scores, a club": asking("scores {}", club),
            "picks": asking("picks"),
            "namexi": asking("namexi {}", club),
            "leaderboard": asking("leaderboard"),
            "subscribe": asking("subscribe {}", self._follow),
            "unsubscribe": asking("unsubscribe {}", self._subscribed.pop),
            **{
                name: asking(f"{name} {{}}", club)
                for name in ("club", "fixtures", "preview", "record", "scout", "table")
            },
            **{name: asking(f"{name} {{}}", club) for name in ("injuries", "scorers")},
        }

    def _shuffled(self, things: list) -> Iterator:
        return cycle(self._random.sample(things, len(things)))

    def _club(self) -> str:
        return self._random.choice(list(self._squads))

    def _round_of_picks(self) -> str:
        return "\n".join(f"{club} 2-1" for club in self._random.sample(list(self._squads), 10))

    def _narrow_question(self) -> str:
        return self._random.choice(NARROW_QUESTIONS)

    def _follow(self) -> str:
        self._subscribed.append(next(self._subscribing))
        return self._subscribed[-1]

    def _player(self) -> str:
        return self._random.choice(self._squads[self._club()][:LIKELY_OUTFIELD]).full_name

    def _seed(self) -> int:
        return self._random.randrange(10**6)

    def _eleven(self, club: str) -> WhatIf:
        squad = self._squads[club]
        keeper = next(player for player in squad if player.line is Line.KEEPER)
        outfield = [player for player in squad if player.line is not Line.KEEPER]
        starters = keeper, *self._random.sample(outfield[:LIKELY_OUTFIELD], 10)
        return WhatIf(starters, formation=self._random.choice(list(Formation)))

    def _side(self) -> str:
        club = self._club()
        what_if = self._eleven(club)
        names = ", ".join(player.full_name for player in what_if.starters)
        return f"{club} with {names} in {what_if.formation}"

    def _nations(self) -> str:
        entrants = Nations.load().world_cups[2026]
        return " vs ".join(entrant.team for entrant in self._random.sample(entrants, 2))

    def _world_cup(self) -> str:
        year, entrants = self._random.choice(list(Nations.load().world_cups.items()))
        return f"{year} {self._random.choice(entrants).team}"

    def _commentary_file(self) -> Attachment:
        lines = enumerate(self.commentary(COMMENTARY_LINES))
        text = "\n".join(f"{1 + 90 * place // COMMENTARY_LINES}' {line}" for place, line in lines)
        return Attachment("commentary.txt", text.encode())
