"""A small invented league: real clubs' names, with invented players, matches and odds.

`League().write(folder, until=moment)` lays it out as a mirror. Each season takes the layouts that
the real sources had then, so the default, 2022-23 to 2026-27, has every one of them.
"""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import numpy as np

from inference.football.formations import Formation, Position
from inference.football.records import KEEPING_LABELS, OUTFIELD_LABELS
from tests.support.layouts import write_mirror

CLUBS = [
    *("Tottenham", "Everton", "Arsenal", "Manchester City", "Manchester United", "Liverpool"),
    *("Nottingham Forest", "Wolves", "Chelsea", "Newcastle", "Brighton", "Aston Villa"),
    *("Fulham", "Brentford", "Crystal Palace", "Bournemouth", "Leeds", "West Ham"),
    *("Sunderland", "Burnley", "Hull", "Coventry", "Ipswich", "Leicester"),
]
SECOND_DIVISION_SIZE = 4
SHAPES = [Formation.F4231, Formation.F433, Formation.F3421, Formation.F442, Formation.F352]
DEPTH = {"GK": 2, "CB": 4, "WB": 3, "DMF": 3, "CMF": 3, "AMF": 3, "Wing": 3, "FW": 3}
FIRST_NAMES = ["Ade", "Bram", "Ciro", "Dov", "Émile", "Finn", "Gus", "Hugo", "Ivo", "Jonás"]
STEMS = ["Ash", "Brack", "Cold", "Dun", "Elder", "Fen", "Grim", "Hazel", "Ink", "Jør", "Kest"]
STEMS += ["Lark", "Marl", "Nether", "Oak", "Pen", "Quill", "Rush", "Stan", "Thorn", "Ull", "Vell"]
STEMS += ["Wick", "Yar"]
ENDINGS = ["by", "combe", "croft", "dale", "ford", "garth", "holm", "hurst", "ington", "leigh"]
ENDINGS += ["mere", "more", "ness", "over", "ridge", "shaw", "stead", "stow", "thwaite", "vik"]
ENDINGS += ["wade", "well", "wood", "worth"]
FORWARDNESS = {"GK": -3, "CB": -1, "WB": -0.3, "DMF": -0.5, "CMF": 0, "AMF": 0.6, "Wing": 0.7}
DEFENSIVE = {"tackles_won", "interceptions", "recoveries", "blocks", "clearances", "aerials_won"}
NEUTRAL = {"touches", "passes", "long_balls", "fouls", "dribbled_past"}
USUAL_TOTALS = {"touches": 55, "passes": 35, "recoveries": 5, "xg": 0.1, "xa": 0.08, "saves": 3}
FULL_TIME = timedelta(hours=2)


@dataclass(frozen=True)
class Footballer:
    code: int
    first_name: str
    surname: str
    position: Position
    quality: float
    boldness: float  # Above zero he attacks more than others in his position.


@dataclass
class Club:
    name: str
    code: int
    strength: float
    shapes: tuple[Formation, Formation]  # The usual one and the other.
    squad: list[Footballer]


@dataclass
class Outing:
    player: Footballer
    start: int
    minutes: int
    statistics: dict[str, float]


@dataclass
class Showing:
    club: Club
    formation: Formation
    outings: list[Outing]  # The XI in the order of its slots, then the substitutes.
    rate: float  # Of goals, as the bookmakers know it.
    goals: int = 0
    possession: int = 50
    red_cards: int = 0

    def total(self, name):
        return round(sum(outing.statistics.get(name, 0) for outing in self.outings), 2)


@dataclass
class Game:
    id: int
    season: int
    division: int
    gameweek: int
    kickoff: datetime
    home: Showing
    away: Showing
    injured: set[int] = field(default_factory=set)

    @property
    def sides(self):
        return self.home, self.away

    def is_over(self, moment):
        return self.kickoff + FULL_TIME <= moment

    def chances(self):
        """Home win, draw, away win, and over 2.5 goals."""
        home, away = (
            [math.exp(-side.rate) * side.rate**n / math.factorial(n) for n in range(12)]
            for side in self.sides
        )
        grid = np.outer(home, away)
        under = sum(grid[h, a] for h in range(3) for a in range(3 - h))
        return np.tril(grid, -1).sum(), np.trace(grid), np.triu(grid, 1).sum(), 1 - under

    def early_chances(self):
        """The same before the market has settled, when it leans two points to the visitors."""
        home, draw, away, over = self.chances()
        return home - 0.02, draw, away + 0.02, over - 0.02


class League:
    """`size` clubs (an even number, at most 20), of which one is replaced each summer."""

    def __init__(self, seed=0, seasons=range(2022, 2027), size=8, names=CLUBS):
        self.random = np.random.default_rng(seed)
        self.seasons = list(seasons)
        self.games = []
        count = size + SECOND_DIVISION_SIZE
        self.clubs = [self._club(number, names[number], number < size) for number in range(count)]
        top, second = self.clubs[:size], self.clubs[size:]
        self.members = {}
        for season in self.seasons:
            self.members[season] = top
            self._play_season(season, 1, top)
            self._play_season(season, 2, second)
            top, second = [*top[:-1], second[0]], [*second[1:], top[-1]]

    def write(self, folder, until=None, feed=True):
        """Writes what had been published by `until`; unchanged files are left alone."""
        write_mirror(self, folder, until or datetime.max.replace(tzinfo=UTC), feed)
        return folder

    def top_flight(self, season):
        return [game for game in self.games if (game.season, game.division) == (season, 1)]

    def _club(self, number, name, is_top):
        positions = [Position(name) for name, depth in DEPTH.items() for _ in range(depth)]
        squad = [
            Footballer(
                100_000 + 100 * number + place,
                str(self.random.choice(FIRST_NAMES)),
                STEMS[(number + place) % len(STEMS)] + ENDINGS[place],
                position,
                self.random.normal(),
                self.random.choice([-0.5, 0.5]),
            )
            for place, position in enumerate(positions)
        ]
        shapes = SHAPES[number % len(SHAPES)], SHAPES[(number + 1) % len(SHAPES)]
        return Club(name, number + 1, self.random.normal(0 if is_top else -0.3, 0.2), shapes, squad)

    def _play_season(self, season, division, clubs):
        first = datetime(season, 8, 16, 14, tzinfo=UTC)
        first += timedelta(days=(5 - first.weekday()) % 7)
        rounds = 2 * (len(clubs) - 1)
        for gameweek in range(rounds):
            turn = gameweek % (len(clubs) - 1)
            ring = [clubs[0], *clubs[1 + turn :], *clubs[1 : 1 + turn]]
            for place in range(len(clubs) // 2):
                pair = [ring[place], ring[-1 - place]]
                home, away = pair if (turn % 2 == 0) == (gameweek < rounds / 2) else pair[::-1]
                weeks = gameweek * (38 // rounds)
                kickoff = first + timedelta(weeks=weeks, days=place % 2, hours=2 * (place // 2 % 3))
                self.games.append(self._play(season, division, gameweek + 1, kickoff, home, away))

    def _play(self, season, division, gameweek, kickoff, *clubs):
        injured = {club.squad[self.random.integers(len(club.squad))].code for club in clubs}
        home, away = (self._pick(club, injured) for club in clubs)
        edge = _strength(home) - _strength(away)
        home.rate, away.rate = 1.5 * math.exp(edge), 1.2 * math.exp(-edge)
        home.possession = int(np.clip(self.random.normal(51 + 30 * edge, 5), 20, 80))
        away.possession = 100 - home.possession
        home.goals, away.goals = (int(self.random.poisson(side.rate)) for side in (home, away))
        away.red_cards = int(len(self.games) % 9 == 8)
        self._count(home, away.goals)
        self._count(away, home.goals)
        return Game(len(self.games) + 1, season, division, gameweek, kickoff, home, away, injured)

    def _pick(self, club, injured):
        formation = club.shapes[int(self.random.random() < 0.2)]
        fit = [player for player in club.squad if player.code not in injured]
        fit.sort(key=lambda player: -player.quality - self.random.normal(0, 0.5))
        outings = []
        for slot in formation.slots:
            fit_for_slot = [player for player in fit if player.position is slot.spot.position]
            outfield = [player for player in fit if player.position is not Position.GK]
            player = (fit_for_slot or outfield[::-1])[0]
            fit.remove(player)
            outings.append(Outing(player, 0, 90, {}))
        bench = [player for player in fit if player.position is not Position.GK]
        for replaced, substitute in zip(outings[-2:], bench, strict=False):
            replaced.minutes = 70
            outings.append(Outing(substitute, 70, 20, {}))
        return Showing(club, formation, outings, 0)

    def _count(self, side, conceded):
        for outing in side.outings:
            names = [
                *OUTFIELD_LABELS,
                *(KEEPING_LABELS if outing.player.position is Position.GK else ()),
            ]
            means = [_mean(name, outing, side.rate) for name in names]
            totals = dict(zip(names, map(float, self.random.poisson(means)), strict=True))
            expected = {name: round(_mean(name, outing, side.rate), 2) for name in ("xg", "xa")}
            outing.statistics = totals | expected | {"goals": 0.0, "assists": 0.0}
        side.outings[0].statistics["goals_conceded"] = float(conceded)
        for scorer, provider in self.random.integers(5, 11, (side.goals, 2)):
            side.outings[scorer].statistics["goals"] += 1
            side.outings[provider].statistics["assists"] += float(provider != scorer)


def _strength(side):
    return side.club.strength + 0.02 * sum(outing.player.quality for outing in side.outings[:11])


def _mean(name, outing, rate):
    player = outing.player
    forwardness = FORWARDNESS.get(player.position, 1) + player.boldness
    if name in NEUTRAL or name in KEEPING_LABELS:
        factor = math.exp(player.boldness / 2)
    else:
        factor = math.exp(-abs(forwardness + 1) / 2 if name in DEFENSIVE else forwardness) * rate
    return USUAL_TOTALS.get(name, 0.8) * factor * outing.minutes / 90
