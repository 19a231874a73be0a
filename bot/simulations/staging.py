"""Reads which match is to be simulated, and how it is to be shown."""

import re
import secrets
from dataclasses import dataclass, replace

from bot.forecasts.freshness import staleness_warning
from bot.forecasts.grammar import MatchWords, parse_match
from bot.forecasts.matchup import read_matchup
from bot.messages.errors import RefusalError, UsageError
from bot.messages.request import Request
from inference.forecast import Venue
from inference.names import club_index, clubs_matching, fold
from inference.nations.ratings import Nations
from inference.simulator.contest import Contest, club_contest, international
from inference.simulator.parameters import load_parameters

FRESH_SEEDS = 1_000_000
LONGEST_SEED = 15  # Digits; JSON readers keep no more.
SEED = re.compile(
    r"(?i)(?:\bwith\s+)?(?:--)?\bseed(?![^\W\d])\s*[:=#]?\s*(?P<value>(?:[^\s,;]|,(?=\d{3}))*)"
)
NAME_GAP = re.compile(r"[\s/–—-]+")
PACE = re.compile(
    r"(?i)(?:--)?\b(?:(?P<at_once>at\s+once|instant(?:ly)?|now|quick(?:ly)?|fast)|live)\b"
)


@dataclass(frozen=True, slots=True)
class Staging:
    contest: Contest
    seed: int
    is_live: bool
    words: str  # That ask for the same match again.
    notes: tuple[str, ...]  # What was assumed, in Markdown.


def read_staging(request: Request) -> Staging:
    seed = _seed(request.text)
    is_live = not any(found["at_once"] for found in PACE.finditer(request.text))
    # Blanking our own words keeps the rest where it was typed, for the buttons of a question.
    text = request.text
    for pattern in (SEED, PACE):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    words = _parted(parse_match(text))
    notes: tuple[str, ...] = ("A simulation finds its own score.",) if words.score else ()
    if _is_nation(words.club, request) or _is_nation(words.opponent, request):
        contest = _nations(words, request)
        home, away = (team.name for team in contest.teams)
        again = f"{home} vs {away}{'' if contest.is_neutral else ' home'}"
        ground = "Neutral ground" if contest.is_neutral else f"{home} at home"
        notes += (f"{ground}, over 90 minutes, from Elo ratings. I know no national squads.",)
        return Staging(contest, seed, is_live, again, notes)
    predictor = request.predictor
    matchup = read_matchup(request, predictor, text)
    contest = club_contest(matchup.forecast(predictor, request.now))
    notes += (*matchup.notes, *filter(None, [staleness_warning(predictor, request.now)]))
    return Staging(contest, seed, is_live, matchup.words(), notes)


def _seed(text: str) -> int:
    typed = {found["value"].rstrip(".!?)").replace(",", "") for found in SEED.finditer(text)}
    if not typed:
        return secrets.randbelow(FRESH_SEEDS)
    value, *others = typed
    if others or not value.isdecimal() or len(value) > LONGEST_SEED:
        raise UsageError(f"Give one seed, a whole number of up to {LONGEST_SEED} digits: `seed 7`.")
    return int(value)


def _parted(words: MatchWords) -> MatchWords:
    """Finds the two nations in “Spain Brazil” or “ENG-SCO”, which have no “vs”."""
    names, typed = Nations.load().names, words.club
    if not words.opponent and not names.named(typed):
        for gap in NAME_GAP.finditer(typed):
            first, second = typed.part(0, gap.start()), typed.part(gap.end())
            if names.named(first) and names.named(second):
                return replace(words, club=first, opponent=second)
    return words


def _is_nation(typed: str, request: Request) -> bool:
    """A nation's name or code yields only to a club's own; a guess at one yields to any club."""
    names, name = Nations.load().names, fold(typed).removeprefix("the ")
    if names.named(name):
        return not club_index(request.predictor.clubs).named(name)
    return bool(names.matches(name)) and not clubs_matching(typed, request.predictor.clubs)


def _nations(words: MatchWords, request: Request) -> Contest:
    sides = (words.club, words.opponent)
    is_club = (not _is_nation(side, request) and clubs_matching(side, ()) for side in sides)
    if not all(sides) or any(is_club):
        example = f"`{request.prefix}simulate Spain vs Brazil`"
        raise RefusalError(f"Nations only play each other. Name two, as in {example}.")
    if words.clauses:
        raise RefusalError(
            "Nations play at their latest ratings, without named players or formations. "
            "Give just the two teams."
        )
    nations = Nations.load()
    first, second = map(nations.find, sides)
    if words.venue is Venue.AWAY:
        first, second = second, first
    is_neutral = words.venue is None
    grid = nations.grid(first, second, at_home=not is_neutral)
    return international(first, second, grid, load_parameters(), is_neutral=is_neutral)
