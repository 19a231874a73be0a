"""Brings the pointer and the snapshot that 0.1.0 wrote into today's format.

Its weights read other inputs, so the starter's serve in their place. Its snapshot answers until the
first sync rebuilds one from the starter's checkpoint.
"""

from inference.storage import Json

RENAMED_IN_CAREER = {"shapes": "formation_starts", "billing": "price_prior"}


def upgrade_pointer(pointer: Json) -> Json:
    """One that names no bundle points to the starter."""
    return {"present": pointer["present"]}


def upgrade_snapshot(snapshot: Json) -> Json:
    for career in snapshot["state"]["squads"]["careers"].values():
        for old, new in RENAMED_IN_CAREER.items():
            career[new] = career.pop(old)
    return snapshot
