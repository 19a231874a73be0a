"""Where a player probably plays, when few team sheets or none have placed him."""

from collections.abc import Mapping, Sequence

import numpy as np

from inference.football.formations import Spot
from inference.football.records import STATISTICS, Foot, Line, Listing
from inference.football.scores import Floats
from inference.roles.profiles import Profiles
from inference.state.placement import SPOTS

HINT_WEIGHT = 2.0  # A hint counts for this many starts, and a fresh team sheet for seven.
LINE_WEIGHT = 0.15  # The same, of his line alone.

# Log odds, fitted on the seasons up to 2022-23: a constant, and a weight for each log index.
FULL_BACK_ODDS = 0.8, {"crosses": 1.8, "dribbles": 1.6, "aerials_won": -2.0}
ATTACKER_ODDS = -1.5, {"box_touches": 2.6, "chances_created": 2.7, "passes": -4.6}
WINGER_ODDS = -0.4, {"dribbles": 1.2, "final_third_passes": -3.2}
WINGER_BASE = 1.0  # Most attacking midfielders play wide.
ATTACKER_PRICE, ODDS_PER_LOG_PRICE = 5.5, 6.0  # Millions, above which a midfielder mostly attacks.
LEAST_INDEX = 0.3
TRUSTED_MINUTES = 300  # After so long, his statistics count for half.
LINE_DOUBT = 0.25  # The share of a hint that is spread over his whole line.

# The chance of playing on the left, set beforehand: wingers mostly cut inside, full-backs do not.
LEFT_BACK = {Foot.LEFT: 0.95, Foot.RIGHT: 0.15, None: 0.5}
LEFT_WINGER = {Foot.LEFT: 0.3, Foot.RIGHT: 0.6, None: 0.5}


def _at(*spots: Spot) -> Floats:
    return np.array([(spot in spots) / len(spots) for spot in SPOTS])


CENTRAL = _at(Spot.DM, Spot.CM)
BY_LINE = {
    Line.KEEPER: _at(Spot.GK),
    Line.DEFENCE: 0.5 * _at(Spot.CB) + 0.5 * _at(Spot.RB, Spot.LB),
    Line.MIDFIELD: 0.5 * CENTRAL + 0.35 * _at(Spot.RW, Spot.LW) + 0.15 * _at(Spot.AM),
    Line.ATTACK: 0.8 * _at(Spot.ST) + 0.15 * _at(Spot.RW, Spot.LW) + 0.05 * _at(Spot.AM),
    None: _at(*(spot for spot in SPOTS if spot is not Spot.GK)),
}
LINE_HINTS = {line: LINE_WEIGHT * shares for line, shares in BY_LINE.items()}


def spot_hints(listings: Sequence[Listing], profiles: Profiles) -> Floats:
    """Starts by spot, in a row for each player, from his line, statistics, price and foot."""
    indices, minutes = profiles.table([each.player.code for each in listings]).swapaxes(0, 1)
    logs = np.log(np.maximum(indices, 0) + LEAST_INDEX)
    seen = minutes[:, STATISTICS.index("crosses")]
    trust = seen / (seen + TRUSTED_MINUTES)

    def log_odds(constant: float, weights: Mapping[str, float]) -> Floats:
        columns = [STATISTICS.index(name) for name in weights]
        return np.asarray(trust * (constant + logs[:, columns] @ list(weights.values())))

    def flanks(right: Spot, left: Spot, by_foot: Mapping[Foot | None, float]) -> Floats:
        on_left = np.array([by_foot[each.foot] for each in listings])
        return _blend(_at(right), _at(left), np.log(on_left / (1 - on_left)))

    dearness = np.log([(each.price or ATTACKER_PRICE) / ATTACKER_PRICE for each in listings])
    attacking = log_odds(*ATTACKER_ODDS) + (1 - trust) * ODDS_PER_LOG_PRICE * dearness
    wingers = flanks(Spot.RW, Spot.LW, LEFT_WINGER)
    attackers = _blend(_at(Spot.AM), wingers, WINGER_BASE + log_odds(*WINGER_ODDS))
    full_backs = flanks(Spot.RB, Spot.LB, LEFT_BACK)
    guesses = {
        Line.DEFENCE: _blend(_at(Spot.CB), full_backs, log_odds(*FULL_BACK_ODDS)),
        Line.MIDFIELD: _blend(CENTRAL, attackers, attacking),
    }
    hints = np.array([BY_LINE[each.player.line] for each in listings])
    for line, guess in guesses.items():
        rows = [each.player.line is line for each in listings]
        hints[rows] += (1 - LINE_DOUBT) * (guess[rows] - hints[rows])
    return HINT_WEIGHT * hints


def _blend(first: Floats, second: Floats, log_odds: Floats) -> Floats:
    return np.asarray(first + (second - first) / (1 + np.exp(-log_odds))[:, None])
