"""An invented match's commentary, oldest line first."""

from inference.commentary.actions import Action

MATCH = [
    ("1", "We are under way at Marsh Lane.", Action.KICK_OFF),
    ("12", "Okoro curls one from the edge of the box, but it is tipped over the bar.", Action.SHOT),
    ("23", "GOAL! Lindqvist heads home from six yards, and Harbour lead!", Action.GOAL),
    ("31", "Muñoz is booked for a late tackle on Søren.", Action.YELLOW_CARD),
    ("45+2", "Half-time: Harbour 1-0 Fenwick.", Action.GAME_BREAK),
    ("58", "Penalty to Fenwick! Okoro trips André in the box.", Action.PENALTY_AWARDED),
    ("59", "André sends the keeper the wrong way from the spot.", Action.PENALTY_GOAL),
    ("77", "Muñoz is sent off for a second yellow card.", Action.RED_CARD),
    ("90+4", "The final whistle goes; it’s all over.", Action.GAME_BREAK),
]


def written(layout="{minute}' {text}", between="\n", match=MATCH):
    return between.join(layout.format(minute=minute, text=text) for minute, text, _ in match)
