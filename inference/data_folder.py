"""Where the data folder is, and which copy of a packaged model to read."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path


def default_home() -> Path:
    return Path(os.environ.get("TOUCHLINE_HOME") or user_data_path("touchline", appauthor=False))


def models_folder(home: Path) -> Path:
    """Where `touchline learn` writes."""
    return home / "models"


def without_paths(message: str, home: Path) -> str:
    """Fit to show in Discord: it no longer says where the host keeps the data or the program."""
    names = {home: "the data folder", Path(__file__).parents[1]: "the program’s folder"}
    for folder in sorted(names, key=lambda folder: -len(folder.parts)):  # One may hold the other.
        for written in (str(folder), repr(str(folder))[1:-1]):  # As an OSError quotes it.
            message = re.sub(rf"(?<!\w){re.escape(written)}(?!\w)", names[folder], message)
    return message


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
