from dataclasses import replace

import pytest

from inference.commentary.actions import Action
from inference.simulator.contest import international
from inference.simulator.highlights import Highlight
from inference.simulator.incidents import Clock, Incident
from inference.simulator.parameters import load_parameters
from inference.simulator.story import PhraseFiller
from tests.support.contests import contest

CLUBS = contest()
NATIONS = international("United States", "Spain", CLUBS.grid, load_parameters())


def incident(match, action):
    ours, theirs = (team.starters for team in match.teams)
    cast = ours[10], ours[8], theirs[2], theirs[0]
    return Incident(Clock(0, 5), action, 0, (0, 0), frozenset(), *cast)


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{mate} finds {player}.", "The USA playmaker finds the centre-forward."),
        ("{player} beats {keeper}.", "The USA centre-forward beats the keeper."),
        ("{rival} stops {player}.", "The Spain captain stops the USA centre-forward."),
        ("{keeper} denies {player}.", "The Spain keeper denies the USA centre-forward."),
        ("{team} break, and {player} shoots.", "The USA break, and the centre-forward shoots."),
    ],
)
def test_a_nameless_player_is_never_left_on_the_wrong_side(template, text):
    assert (
        PhraseFiller(NATIONS, Highlight(incident(NATIONS, Action.SHOT), 0)).fill(template) == text
    )


@pytest.mark.parametrize(
    ("count", "text"),
    [
        (1, "A new striker on for the USA."),
        (3, "Three substitutes on for the USA."),
    ],
)
def test_nameless_substitutes_are_introduced(count, text):
    team = NATIONS.teams[0]
    changes = list(zip(team.bench[:count], team.starters[-count:], strict=True))
    highlight = Highlight(incident(NATIONS, Action.SUBSTITUTE), 0, changes)
    assert PhraseFiller(NATIONS, highlight).fill("{player} on for {team}.") == text


def test_a_card_always_names_the_club():
    booking = incident(CLUBS, Action.YELLOW_CARD)
    card, foul = (
        PhraseFiller(CLUBS, Highlight(each, 0))
        for each in (booking, replace(booking, action=Action.FOUL))
    )
    assert card.fill("{player} trips {rival}.") == "Hqkx (Harbour) trips Mqcx."
    assert card.fill("{player} of {team} is booked.") == "Hqkx of Harbour is booked."
    assert foul.fill("{player} trips {rival}.") == "Hqkx trips Mqcx."
