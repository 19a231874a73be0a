"""Where the data folder is, and which copy of a packaged model to read."""

import os
from pathlib import Path

from platformdirs import user_data_path


def default_home() -> Path:
    return Path(os.environ.get("TOUCHLINE_HOME") or user_data_path("touchline", appauthor=False))


def models_folder(home: Path) -> Path:
    """Where `touchline learn` writes."""
    return home / "models"


def model_file(packaged: Path, folder: Path | None) -> Path:
    """Its refitted namesake in `folder` (by default the data folder's), or else itself."""
    refitted = (folder or models_folder(default_home())) / packaged.name
    try:
        refitted.stat()
    except FileNotFoundError:
        return packaged
    except OSError:
        pass  # Reading it will say what is wrong with the folder.
    return refitted
