"""Refits the classifier that ships in the package."""

from pathlib import Path

from inference.commentary.classifier import SHIPPED
from inference.storage import write_whole
from training.commentary.corpus import read_corpus
from training.commentary.hierarchy import fit_classifier
from training.fetch import Fetcher


def refit(fetcher: Fetcher, path: Path = SHIPPED) -> None:
    """Fits on the training splits alone, so that the test figures describe what ships."""
    write_whole(path, fit_classifier(read_corpus(fetcher).training).to_bytes())
