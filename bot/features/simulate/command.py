"""`!simulate`: one match, played out and told minute by minute."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.core.command import Command, Cooldown, Kind, Option, Section, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import counted
from bot.core.reply import Reply
from bot.core.request import Request
from bot.features.forecast.following import state_of_play
from bot.features.forecast.wording import side_line
from bot.features.simulate.reply import AT_ONCE, SimulationRequest, match_reply
from bot.features.simulate.tie import with_winner
from bot.language.match_words import MatchWords
from bot.language.matchup import MATCH_OPTIONS, MATCH_USAGE, Matchup, match_words, read_matchup
from inference.commentary.classifier import Classifier
from inference.commentary.transcript import read_transcript
from inference.football.names import club_index, clubs_matching, fold
from inference.forecast import Forecast, Venue
from inference.nations.ratings import Nations
from inference.simulator.adaptation.templates import adapt
from inference.simulator.contest import Contest, club_contest, international
from inference.simulator.match import SimulatedMatch, Simulator
from inference.simulator.parameters import MatchParameters, load_parameters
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


def simulate(learned: Path, request: Request) -> Reply:
    parameters = load_parameters(learned)
    simulation, forecast = read_simulation(request, Nations.load(learned), parameters)
    match = Simulator(simulation.contest, parameters).play(simulation.seed)
    story, notes = _tell(request, match, simulation.seed, learned)
    reply = match_reply(simulation, match, story, [*simulation.notes, *notes], request.prefix)
    if forecast is None:
        return reply
    reply = replace(reply, subject=simulation.matchup.settled(forecast).options())
    return with_winner(reply, forecast, match.score, simulation.seed)


def _complete_team(learned: Path, request: Request, options: Mapping[str, str]) -> list[str]:
    return [*complete_club(request, options), *Nations.load(learned).names.suggest(request.text)]


def read_simulation(
    request: Request, nations: Nations, parameters: MatchParameters
) -> tuple[SimulationRequest, Forecast | None]:
    """Nations have no forecast."""
    seed, is_live = _seed(request), _is_live(request)
    # Blanking our own words keeps the rest where it was typed, for the buttons of a question.
    text = request.text
    for pattern in (SEED, PACE):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    typed = match_words(request, text)
    words = _parted(typed, nations)
    notes: tuple[str, ...] = ("A simulation finds its own score.",) if words.score else ()
    if any(_is_nation(side, request, nations) for side in (words.club, words.opponent)):
        contest = _international(words, request, nations, parameters)
        home, away = (team.name for team in contest.teams)
        matchup = Matchup(home, away, None if contest.is_neutral else Venue.HOME)
        ground = "Neutral ground" if contest.is_neutral else f"{home} at home"
        notes += (f"{ground}, over 90 minutes, from Elo ratings. I know no national squads.",)
        return SimulationRequest(contest, seed, is_live, matchup, notes), None
    predictor = request.predictor
    matchup = read_matchup(request, predictor, typed)
    forecast = matchup.forecast(predictor, request.now)
    notes += tuple(side_line(side) for side in forecast.sides if not side.has_squad)
    state = state_of_play(request, (matchup.club, matchup.opponent))
    contest = club_contest(forecast, parameters)
    has_squad = any(side.has_squad for side in forecast.sides)
    return SimulationRequest(contest, seed, is_live, matchup, notes, has_squad, state), forecast


def _is_live(request: Request) -> bool:
    is_typed = any(found["at_once"] for found in PACE.finditer(request.text))
    return not is_typed and request.options.get("pace") != AT_ONCE


def _seed(request: Request) -> int:
    typed = {each["value"].rstrip(".!?)").replace(",", "") for each in SEED.finditer(request.text)}
    seeds = [*request.numbers("seed"), *(int(each) if each.isdecimal() else -1 for each in typed)]
    if not seeds:
        return secrets.randbelow(FRESH_SEEDS)
    if len(seeds) > 1 or not 0 <= seeds[0] < 10**LONGEST_SEED:
        raise UsageError(f"Give one seed, a whole number of up to {LONGEST_SEED} digits: `seed 7`.")
    return seeds[0]


def _parted(words: MatchWords, nations: Nations) -> MatchWords:
    """Finds the two nations in “Spain Brazil” or “ENG-SCO”, which have no “vs”."""
    names, typed = nations.names, words.club
    if not words.opponent and not names.named(typed):
        for gap in NAME_GAP.finditer(typed):
            first, second = typed.part(0, gap.start()), typed.part(gap.end())
            if names.named(first) and names.named(second):
                return replace(words, club=first, opponent=second)
    return words


def _is_nation(typed: str, request: Request, nations: Nations) -> bool:
    """A nation's name or code yields only to a club's own; a guess at one yields to any club."""
    names, name = nations.names, fold(typed).removeprefix("the ")
    if names.named(name):
        return not club_index(request.predictor.clubs).named(name)
    return bool(names.matches(name)) and not clubs_matching(typed, request.predictor.clubs)


def _international(
    words: MatchWords, request: Request, nations: Nations, parameters: MatchParameters
) -> Contest:
    sides = (words.club, words.opponent)
    is_club = (
        not _is_nation(side, request, nations) and clubs_matching(side, ()) for side in sides
    )
    if not all(sides) or any(is_club):
        example = f"`{request.prefix}simulate Spain vs Brazil`"
        raise RefusalError(f"Nations only play each other. Name two, as in {example}.")
    if words.clauses:
        raise RefusalError(
            "Nations play at their latest ratings, without named players or formations. "
            "Give just the two teams."
        )
    first, second = map(nations.find, sides)
    if words.venue is Venue.AWAY:
        first, second = second, first
    is_neutral = words.venue in (None, Venue.NEUTRAL)
    grid = nations.grid(first, second, at_home=not is_neutral)
    return international(first, second, grid, parameters, is_neutral=is_neutral)


def _tell(
    request: Request, match: SimulatedMatch, seed: int, learned: Path
) -> tuple[list[StoryLine], list[str]]:
    """The story, and any note on where its words came from."""
    if request.attachment is None:
        return tell(match, seed), []
    lines = [line.text for line in read_transcript(request.attachment.text)]
    if not lines:
        raise RefusalError(f"“{request.attachment.name}” has no commentary in it.")
    story = tell(match, seed, adapt(lines, Classifier.load(learned)))
    if adapted := sum(line.is_adapted for line in story):
        return story, [f"I adapted {counted(adapted, 'line')} from your commentary."]
    return story, ["Nothing in your commentary fitted this match, so the words are mine."]


def simulate_command(learned: Path) -> Command:
    return Command(
        "simulate",
        partial(simulate, learned),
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
            "Nations play without named players, on neutral ground unless you say `home` or "
            "`away`.\n"
            "The story unfolds over a minute, unless you say `at once`. A seed replays a match.\n"
            "Attach real commentary (up to 1 MB) and I retell the match in its words where they "
            "fit."
        ),
        aliases=["sim"],
        options=[
            *(
                replace(option, complete=partial(_complete_team, learned))
                if option.complete is complete_club
                else option
                for option in MATCH_OPTIONS
            ),
            Option("seed", "A number that replays the same match", kind=Kind.INTEGER),
            Option("pace", "Live takes about a minute", choices=["live", AT_ONCE]),
            Option("commentary", "Real commentary to borrow phrases from", kind=Kind.FILE),
        ],
        cooldown=Cooldown(uses=3, seconds=60),
    )
