"""FBref's match logs, from two archives: possession and a coarse formation up to 2024-25."""

from collections.abc import Iterator

from inference.football.clubs import canonical
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.formations import FORMATIONS, Formation
from training.sources.collector import Collector
from training.sources.reading import SourceFile
from training.sources.tables import MatchLogRow

NAME = "FBref match logs"
ADDRESSES = (
    "https://raw.githubusercontent.com/harryliu2006/Football-Match-Predictor-Model/"
    "d9a27e335f150092b45ac1731381c24e27b8dadf/matches_full.csv",
    "https://raw.githubusercontent.com/VinayakTanwar/football-match-prediction/"
    "a312bc310fdcf6f03922e2abecd5f330ef388714/data/final_matches.csv",
)
REQUIRED = ("season", "comp", "team", "opponent", "venue", "poss", "formation")
LABELS = FORMATIONS | {"4-4-2◆": Formation.F41212, "4-1-2-1-2◆": Formation.F41212}


def collect(collector: Collector) -> None:
    for url in ADDRESSES:
        collector.pull_pinned(url, read_logs)


def read_logs(file: SourceFile) -> Iterator[MatchLogRow]:
    for record in file.csv(REQUIRED):
        if record.text("comp") != PREMIER_LEAGUE.source_names[NAME]:
            continue
        season = record.whole("season") - 1  # FBref names a season by its last year.
        club, opponent = canonical(record.name("team")), canonical(record.name("opponent"))
        is_home = record.choice("venue", {"home": True, "away": False})
        home, away = (club, opponent) if is_home else (opponent, club)
        formation = LABELS.get(record.text("formation"))
        yield MatchLogRow(season, home, away, is_home, record.number("poss", 100), formation)
