"""Brings the pointer and the snapshot that 0.1.0 wrote into today's format.

Its weights read other inputs, so the starter's serve in their place. Its snapshot answers until the
first sync rebuilds one from the starter's checkpoint.
"""

from inference.storage import Json


def upgrade_pointer(pointer: Json) -> Json:
    """One that names no bundle points to the starter."""
    return {"present": pointer["present"]}


def upgrade_snapshot(snapshot: Json) -> Json:
    for career in snapshot["state"]["squads"]["careers"].values():
        career["formation_starts"] = career.pop("shapes")
    snapshot["state"]["squads"]["has_fitness_news"] = True
    return snapshot
