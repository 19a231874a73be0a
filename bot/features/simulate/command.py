"""`!simulate`: one match, played out and told minute by minute."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import replace

from bot.core.command import Command, Cooldown, Kind, Option, Section, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import counted
from bot.core.reply import Reply
from bot.core.request import Request
from bot.core.serving import staleness_warning
from bot.features.simulate.reply import SimulationRequest
from bot.language.grammar import MatchWords, parse_match
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, read_matchup
from inference.commentary.classifier import Classifier
from inference.commentary.transcript import read_transcript
from inference.football.names import club_index, clubs_matching, fold
from inference.forecast import Venue
from inference.nations.ratings import Nations
from inference.simulator.adaptation.templates import adapt
from inference.simulator.contest import Contest, club_contest, international
from inference.simulator.match import SimulatedMatch
from inference.simulator.parameters import load_parameters
from inference.simulator.story import StoryLine, tell

FRESH_SEEDS = 1_000_000
LONGEST_SEED = 15  # Digits; JSON readers keep no more.
SEED = re.compile(
    r"(?i)(?:\bwith\s+)?(?:--)?\bseed(?![^\W\d])\s*[:=#]?\s*(?P<value>(?:[^\s,;]|,(?=\d{3}))*)"
)
NAME_GAP = re.compile(r"[\s/–—-]+")
PACE = re.compile(
    r"(?i)(?:--)?\b(?:(?P<at_once>at\s+once|instant(?:ly)?|now|quick(?:ly)?|fast)|live)\b"
)


def simulate(request: Request) -> Reply:
    from bot.features.simulate.reply import match_reply
    from inference.simulator.match import Simulator
    from inference.simulator.parameters import load_parameters

    simulation = read_simulation(request)
    match = Simulator(simulation.contest, load_parameters()).play(simulation.seed)
    story, notes = tell_for(request, match, simulation.seed)
    return match_reply(simulation, match, story, [*simulation.notes, *notes], request.prefix)


def complete_team(request: Request, options: Mapping[str, str]) -> list[str]:
    from inference.nations.ratings import Nations

    return [*complete_club(request, options), *Nations.load().names.suggest(request.text)]


def read_simulation(request: Request) -> SimulationRequest:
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
        return SimulationRequest(contest, seed, is_live, again, notes)
    predictor = request.predictor
    matchup = read_matchup(request, predictor, text)
    contest = club_contest(matchup.forecast(predictor, request.now))
    notes += (*matchup.notes, *filter(None, [staleness_warning(predictor, request.now)]))
    return SimulationRequest(contest, seed, is_live, matchup.words(), notes)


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


def tell_for(
    request: Request, match: SimulatedMatch, seed: int
) -> tuple[list[StoryLine], list[str]]:
    """The story, and any note on where its words came from."""
    if request.attachment is None:
        return tell(match, seed), []
    lines = [line.text for line in read_transcript(request.attachment.text)]
    if not lines:
        raise RefusalError(f"“{request.attachment.name}” has no commentary in it.")
    story = tell(match, seed, adapt(lines, Classifier.load()))
    if adapted := sum(line.is_adapted for line in story):
        return story, [f"I adapted {counted(adapted, 'line')} from your commentary."]
    return story, ["Nothing in your commentary fitted this match, so the words are mine."]


SIMULATE = Command(
    "simulate",
    simulate,
    Section.SIMULATIONS,
    "Plays a match between clubs or nations, and tells it minute by minute.",
    usage=f"{MATCH_USAGE} [seed <number>] [at once]",
    examples=[
        "simulate vs Everton",
        "simulate Arsenal vs Chelsea without Saka seed 7 at once",
        "simulate Spain vs Brazil",
    ],
    details=(
        "Clubs take the same words as `!predict`, and the match starts from that forecast. "
        "Nations play without named players, on neutral ground unless you say `home` or `away`.\n"
        "The story unfolds over a minute, unless you say `at once`. A seed replays a match.\n"
        "Attach real commentary (up to 1 MB) and I retell the match in its words where they fit."
    ),
    aliases=["sim"],
    options=[
        *(
            replace(option, complete=complete_team) if option.complete is complete_club else option
            for option in MATCH_OPTIONS
        ),
        Option("seed", "A number that replays the same match", "seed {}", kind=Kind.INTEGER),
        Option("pace", "Live takes about a minute", choices=["live", "at once"]),
        Option("commentary", "Real commentary to borrow phrases from", kind=Kind.FILE),
    ],
    cooldown=Cooldown(uses=3, seconds=60),
)
