"""Each club's colours, and a pair of kits that every reader can tell apart."""

from typing import NamedTuple

import numpy as np

from bot.drawing.theme import Colour

# Near enough to the real cloth, but light enough to show on turf and on our dark ground.
WHITE, BLACK = (245, 249, 253), (33, 37, 45)
RED, CLARET = (225, 41, 49), (145, 33, 73)
BLUE, NAVY, SKY = (37, 93, 221), (33, 53, 117), (125, 193, 241)
YELLOW, GOLD, ORANGE = (253, 221, 49), (253, 177, 25), (249, 125, 33)
GREEN, PURPLE = (41, 177, 97), (125, 69, 189)
CLOTHS = (WHITE, BLACK, RED, CLARET, BLUE, NAVY, SKY, YELLOW, GOLD, ORANGE, GREEN, PURPLE)

# Linear RGB as it looks with no deficiency, protanopia and deuteranopia (Viénot et al., 1999).
VISIONS = np.array(
    [
        np.eye(3),
        [[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]],
        [[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]],
    ]
)
GAMMA = 2.2
CLEARLY_APART = 0.6  # The distance between two shirts; from black to white is 1.73.


class Kit(NamedTuple):
    shirt: Colour
    trim: Colour


WEARERS = {
    Kit(RED, WHITE): "Arsenal, Barnsley, Benfica, Ajax, Atlético Madrid, Bayern Munich, Brentford, "
    "Bristol City, Charlton, Middlesbrough, Monaco, Nottingham Forest, Olympiacos, PSV, "
    "Sheffield United, Southampton, Stoke, Sunderland, Wrexham",
    Kit(RED, GOLD): "Liverpool, Galatasaray, Roma",
    Kit(RED, BLACK): "Manchester United, Bournemouth, AC Milan, Bayer Leverkusen",
    Kit(CLARET, SKY): "Aston Villa, Burnley, West Ham",
    Kit(CLARET, BLUE): "Barcelona",
    Kit(BLUE, WHITE): "Birmingham, Blackburn, Brighton, Cardiff, Chelsea, Everton, Huddersfield, "
    "Ipswich, Leicester, Portsmouth, Porto, QPR, Rangers, Reading, Sheffield Wednesday, Wigan",
    Kit(BLUE, RED): "Crystal Palace",
    Kit(BLUE, BLACK): "Inter Milan, Atalanta, Club Brugge",
    Kit(NAVY, WHITE): "Millwall, West Brom",
    Kit(NAVY, RED): "Paris Saint-Germain",
    Kit(SKY, WHITE): "Manchester City, Coventry, Lazio, Napoli",
    Kit(WHITE, NAVY): "Tottenham, Bolton, Preston",
    Kit(WHITE, BLACK): "Fulham, Derby, Swansea, Juventus, Valencia",
    Kit(WHITE, GOLD): "Leeds, Real Madrid",
    Kit(WHITE, RED): "RB Leipzig, Sevilla, Stuttgart, Lyon",
    Kit(WHITE, SKY): "Marseille",
    Kit(BLACK, WHITE): "Newcastle",
    Kit(GOLD, BLACK): "Wolves, Hull",
    Kit(ORANGE, NAVY): "Luton, Blackpool",
    Kit(YELLOW, GREEN): "Norwich",
    Kit(YELLOW, BLACK): "Watford, Borussia Dortmund, Oxford, Villarreal",
    Kit(GREEN, WHITE): "Celtic, Plymouth, Real Betis, Sporting Lisbon, Wolfsburg",
    Kit(PURPLE, WHITE): "Fiorentina, Anderlecht",
}
KITS = {club: kit for kit, clubs in WEARERS.items() for club in clubs.split(", ")}
CHANGE_SHIRTS = (WHITE, YELLOW, BLACK, BLUE)
PLAIN = Kit(WHITE, BLACK)  # For a club whose colours we do not know.


def kits_for(home: str, away: str) -> tuple[Kit, Kit]:
    """On a clash the visitors change, and keep their own colour as the trim."""
    hosts, own = KITS.get(home, PLAIN), KITS.get(away, PLAIN)
    changes = (Kit(shirt, own.shirt) for shirt in (own.trim, *CHANGE_SHIRTS) if shirt != own.shirt)
    options = [own, *changes]
    return hosts, next(kit for kit in options if _apart(hosts.shirt, kit.shirt) >= CLEARLY_APART)


def _apart(first: Colour, second: Colour) -> float:
    """As seen by whichever reader finds them most alike."""
    linear = (np.array([first, second]) / 255) ** GAMMA
    seen = np.clip(linear @ VISIONS.transpose(0, 2, 1), 0, 1) ** (1 / GAMMA)
    return float(np.linalg.norm(seen[:, 0] - seen[:, 1], axis=1).min())
