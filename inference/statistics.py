"""The names of player statistics, which are all totals, and what each is called in a reply.

FBref's seasons and FPL-Core's matches both supply `COMMON`, though look-alikes differ in scale.
A statistic that a source did not record is absent, never zero.
"""

OUTFIELD = {
    "goals": "goals",
    "assists": "assists",
    "shots": "shots",
    "shots_on_target": "shots on target",
    "xg": "expected goals",
    "xa": "expected assists",
    "chances_created": "chances created",
    "touches": "touches",
    "box_touches": "touches in the box",
    "passes": "completed passes",
    "final_third_passes": "passes into the final third",
    "long_balls": "accurate long balls",
    "crosses": "accurate crosses",
    "dribbles": "successful dribbles",
    "dispossessed": "times dispossessed",
    "tackles_won": "tackles won",
    "interceptions": "interceptions",
    "recoveries": "ball recoveries",
    "blocks": "blocked shots",
    "clearances": "clearances",
    "dribbled_past": "times dribbled past",
    "aerials_won": "aerial duels won",
    "fouls": "fouls",
    "fouled": "fouls won",
}
KEEPING = {
    "saves": "saves",
    "goals_conceded": "goals conceded",
    "xg_faced": "expected goals on target faced",
    "sweeper_actions": "sweeper actions",
    "high_claims": "crosses claimed",
    "keeper_long_balls": "accurate long kicks",
}
LABELS = OUTFIELD | KEEPING
COMMON = tuple(LABELS)

# All that an appearance carries before 2024-25, when it comes from Understat.
BASIC = ("goals", "assists", "shots", "xg", "xa", "chances_created")
