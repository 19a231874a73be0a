"""Resolves a typed match into clubs, a venue and a plan for each side."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from math import prod
from typing import TYPE_CHECKING

from bot.core.command import Option, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.reply import Choice
from bot.core.request import Request
from bot.language.grammar import LIST_BREAK, MatchWords, TypedText, parse_match
from bot.language.what_ifs import PRONOUNS, WhatIf, read_what_ifs, squad_players
from inference.errors import AmbiguousNameError, ImpossibleMatchError
from inference.football.formations import Formation
from inference.football.names import clubs_called, clubs_matching, find_club
from inference.forecast import Forecast, Plan, Venue

if TYPE_CHECKING:
    from inference.predictor import Predictor


MATCH_USAGE = (
    "[club] vs <opponent> [home|away] [with <players>] [without <players>] [in <formation>]"
)
MAX_PAIR_WORDS = 8
PAIR_GAP = re.compile(r"\s+(?:(?:and|or|&)\s+)?|[-/]")


FORMATIONS = [formation.value for formation in Formation]


@dataclass(frozen=True, slots=True)
class Matchup:
    club: str
    opponent: str
    venue: Venue | None = None  # None leaves it to the fixture list.
    wishes: WhatIf = field(default_factory=WhatIf)
    opponent_what_if: WhatIf = field(default_factory=WhatIf)
    score: tuple[int, int] | None = None
    notes: tuple[str, ...] = field(default=(), compare=False)  # What was assumed, in Markdown.

    @property
    def plan(self) -> Plan:
        return self.wishes.plan

    @property
    def opponent_plan(self) -> Plan:
        return self.opponent_what_if.plan

    def what_if_for(self, club: str) -> WhatIf:
        return self.wishes if club == self.club else self.opponent_what_if

    def with_what_if(self, club: str, wishes: WhatIf) -> "Matchup":
        if club == self.club:
            return replace(self, wishes=wishes)
        return replace(self, opponent_what_if=wishes)

    def forecast(self, predictor: "Predictor", now: datetime) -> Forecast:
        return predictor.predict(
            self.club,
            self.opponent,
            self.venue,
            plan=self.plan,
            opponent_plan=self.opponent_plan,
            now=now,
        )

    def words(self) -> str:
        """Text that reads back as this match, whoever asks it."""
        ours, theirs = self.wishes, self.opponent_what_if
        score = self.score and "{}-{}".format(*self.score)
        clauses = {
            "with": ", ".join(player.full_name for player in ours.starters + theirs.starters),
            "without": ", ".join(player.full_name for player in ours.absent + theirs.absent),
            "in": ours.formation,
            "against": theirs.formation,
        }
        parts = [self.club, "vs", self.opponent, score, self.venue]
        parts += [f"{word} {subject}" for word, subject in clauses.items() if subject]
        return " ".join(filter(None, parts))


def read_matchup(request: Request, predictor: "Predictor", text: str | None = None) -> Matchup:
    """The match in the request, or in `text` if the command has taken out words of its own."""
    text = request.text if text is None else text
    with _asking_which(request, text):
        words = _read_words(text, predictor)
        club = _club(words.club, request, predictor)
        opponent, venue = _opponent(words, club, request, predictor)
        if club == opponent:
            advice = "" if words.club else " Name both clubs, as in `Arsenal vs Chelsea`."
            raise ImpossibleMatchError(f"{club} cannot play against themselves.{advice}")
        wishes, opponent_what_if = read_what_ifs(words.clauses, [club, opponent], predictor)
    notes = () if words.club else (_whose_club(request, club),)
    return Matchup(club, opponent, venue, wishes, opponent_what_if, words.score, notes)


def read_side(request: Request, predictor: "Predictor") -> tuple[str, Plan] | None:
    """One club, and what is wished for it; or None, if the request is for a certain match."""
    with _asking_which(request, request.text):
        words = _read_words(request.text, predictor)
        if words.has_versus or words.opponent or words.venue:
            return None
        club = _club(words.club, request, predictor)
        (wishes,) = read_what_ifs(words.clauses, [club], predictor)
    return club, wishes.plan


@contextmanager
def _asking_which(request: Request, text: str) -> Iterator[None]:
    """Offers a button for each candidate, changing just the words that were in doubt."""
    try:
        yield
    except AmbiguousNameError as error:
        doubt, offset = error.typed, request.text.find(text)
        if not isinstance(doubt, TypedText) or offset < 0:
            raise
        start = offset + doubt.start
        before, after = request.text[:start], request.text[start + len(doubt) :]
        choices = [
            Choice(name, f"{request.command} {before}{name}{after}") for name in error.candidates
        ]
        raise RefusalError(str(error), choices) from None


def _club(typed: TypedText, request: Request, predictor: "Predictor") -> str:
    is_own = not typed or typed.lower() in PRONOUNS[0]
    return request.club() if is_own else find_club(typed, predictor.clubs)


def _read_words(text: str, predictor: "Predictor") -> MatchWords:
    """The parts of the text, with the breaks that only a knowledge of names can find."""
    words = parse_match(text)
    gaps = [_gap_after(typed, words, predictor) for typed in (words.club, words.opponent)]
    for gap in filter(None, gaps):
        text = f"{text[:gap]},{text[gap + 1 :]}"
        words = parse_match(text)
    _find_unmarked_opponent(words, predictor)
    return words


def _gap_after(typed: TypedText, words: MatchWords, predictor: "Predictor") -> int | None:
    """Where a comma is lacking in “vs Chelsea Saka out” or “vs Chelsea Arsenal XI:”."""
    league = predictor.clubs
    if not typed or clubs_matching(typed, league):
        return None
    lacks_player = any(not clause.subject for clause in words.clauses)
    for gap in reversed(list(islice(re.finditer(r"\s+", typed), MAX_PAIR_WORDS))):
        following = next(typed.part(gap.end()).pieces(LIST_BREAK))
        is_heading = typed is words.opponent and len(clubs_called(following, league)) == 1
        if clubs_matching(typed[: gap.start()], league) and (
            lacks_player or is_heading or squad_players(predictor, league).named(following)
        ):
            return typed.start + gap.start()
    return None


def _find_unmarked_opponent(words: MatchWords, predictor: "Predictor") -> None:
    """Reads “Arsenal Chelsea”, “Arsenal, Chelsea” and two headed line-ups as two clubs."""
    typed, league = words.club, predictor.clubs
    if words.has_versus or not typed:
        return
    if clubs_matching(typed, league):
        for clause in [*words.clauses[:1], *(each for each in words.clauses if each.is_heading)]:
            if clubs_called(clause.subject, league) not in ([], clubs_matching(typed, league)):
                words.opponent = clause.subject
                if not clause.is_heading:
                    words.clauses.remove(clause)
                break
    else:
        gaps = islice(PAIR_GAP.finditer(typed), MAX_PAIR_WORDS)
        splits = [(typed.part(0, gap.start()), typed.part(gap.end())) for gap in gaps]
        readings = {
            pair: prod(len(clubs_matching(name, league)) for name in pair) for pair in splits
        }
        if possible := [pair for pair in splits if readings[pair]]:
            words.club, words.opponent = min(possible, key=readings.__getitem__)
    if words.opponent:
        words.clauses = [replace(clause, is_early=False) for clause in words.clauses]


def _opponent(
    words: MatchWords, club: str, request: Request, predictor: "Predictor"
) -> tuple[str, Venue | None]:
    if words.opponent:
        implied = Venue.HOME if words.is_scoreline else None
        return find_club(words.opponent, predictor.clubs), words.venue or implied
    if words.has_versus and words.score is None:
        raise UsageError("Against whom?")
    fixture = predictor.next_fixture(request.now, club, venue=words.venue)
    own = request.chosen_club or request.services.settings.club
    is_own = not words.club or clubs_matching(own, predictor.clubs) == [club]
    if fixture is None:
        raise _no_fixture(club, None if is_own else own, words, request)
    opponent = fixture.away if fixture.home == club else fixture.home
    if words.venue and not is_own:  # To a fan, “Everton away” is his own club's trip there.
        pairs = (f"{own} vs {club}", f"{club} vs {opponent}")
        choices = [Choice(f"{pair}, {words.venue}", _ask(request, pair, words)) for pair in pairs]
        raise RefusalError("Which match do you mean?", choices)
    return opponent, Venue.HOME if fixture.home == club else Venue.AWAY


def _no_fixture(club: str, own: str | None, words: MatchWords, request: Request) -> RefusalError:
    pair = (
        f"{own} vs {club}" if own else f"{club} vs {'Fulham' if club == 'Everton' else 'Everton'}"
    )
    lack = f"coming fixture for {club}" if request.predictor.fixtures else "fixture list yet"
    return RefusalError(
        f"I have no {lack}, so tell me who is playing, "
        f"as in `{request.prefix}{request.command} {pair}`.",
        [Choice(pair, _ask(request, pair, words))],
    )


def _ask(request: Request, pair: str, words: MatchWords) -> str:
    """The request again, with both clubs named."""
    return f"{request.command} {pair} {request.text.replace(words.club, '', 1).strip()}".strip()


def _whose_club(request: Request, club: str) -> str:
    if request.services.preferences.member_club(request.origin.member):
        return f"{club} is your club; `{request.prefix}club` changes it."
    whose = "this server’s club" if request.chosen_club else "the default club"
    return f"{club} is {whose}; `{request.prefix}club <name>` sets your own."


def complete_players(request: Request, options: Mapping[str, str]) -> list[str]:
    """Completes the last name of a list, from the clubs named so far."""
    predictor = request.predictor
    clubs = [request.club(options.get("club", ""))]
    if options.get("opponent"):
        clubs.append(find_club(options["opponent"], predictor.clubs))
    squads = squad_players(predictor, clubs)
    *done, typing = (name.strip() for name in re.split(r"[,;]", request.text))
    taken = {player for name in done for player in squads.named(name)}
    names = (
        player.name if squads.named(player.name) == [player] else player.full_name
        for player in squads.suggest(typing)
        if player not in taken
    )
    return [", ".join([*done, name]) for name in names]


MATCH_OPTIONS = (
    Option("club", "The club whose side to take; yours by default", complete=complete_club),
    Option("opponent", "By default, the club’s next one", "vs {}", complete=complete_club),
    Option("venue", "By default, that of the next such match", choices=[*map(str, Venue)]),
    Option("with", "Starters for either side, with commas", "with {}", complete=complete_players),
    Option("without", "Players to leave out", "without {}", complete=complete_players),
    Option("formation", "The club’s formation", "in {}", choices=FORMATIONS),
    Option("opponent_formation", "The opponent’s formation", "against {}", choices=FORMATIONS),
)
