"""Resolves a typed match into clubs, a venue and a plan for each side."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from math import prod

from bot.core.command import Option, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.reply import Call, Choice, Value, choice
from bot.core.request import Request, TypedText
from bot.language.grammar import (
    LIST_BREAK,
    Clause,
    ClauseKind,
    MatchWords,
    parse_match,
    parse_players,
)
from bot.language.what_ifs import PRONOUNS, WhatIf, read_what_ifs, squad_players
from inference.errors import ImpossibleMatchError
from inference.football.formations import Formation
from inference.football.names import clubs_called, clubs_matching, find_club
from inference.forecast import Forecast, Plan, Venue
from inference.predictor import Predictor

MATCH_USAGE = (
    "[club] vs <opponent> [home|away] [with <players>] [without <players>] [in <formation>]"
)
MAX_PAIR_WORDS = 8
PAIR_GAP = re.compile(r"\s+(?:(?:and|or|&)\s+)?|[-/]")
FORMATIONS = [formation.value for formation in Formation]
PLAYER_OPTIONS = {"with": ClauseKind.WITH, "without": ClauseKind.WITHOUT}
FORMATION_OPTIONS = {"formation": ClauseKind.IN, "opponent_formation": ClauseKind.FACING}


@dataclass(frozen=True, slots=True)
class Matchup:
    club: str
    opponent: str
    venue: Venue | None = None  # None leaves it to the fixture list.
    what_if: WhatIf = field(default_factory=WhatIf)
    opponent_what_if: WhatIf = field(default_factory=WhatIf)
    score: tuple[int, int] | None = None
    notes: tuple[str, ...] = field(default=(), compare=False)  # What was assumed, in Markdown.

    @property
    def plan(self) -> Plan:
        return self.what_if.plan

    @property
    def opponent_plan(self) -> Plan:
        return self.opponent_what_if.plan

    def what_if_for(self, club: str) -> WhatIf:
        return self.what_if if club == self.club else self.opponent_what_if

    def with_what_if(self, club: str, what_if: WhatIf) -> "Matchup":
        if club == self.club:
            return replace(self, what_if=what_if)
        return replace(self, opponent_what_if=what_if)

    def forecast(self, predictor: Predictor, now: datetime) -> Forecast:
        return predictor.predict(
            self.club,
            self.opponent,
            self.venue,
            plan=self.plan,
            opponent_plan=self.opponent_plan,
            now=now,
        )

    def words(self) -> str:
        """How anyone could type this match."""
        ours, theirs = self.what_if, self.opponent_what_if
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

    def choice(self, label: str, command: str) -> Choice:
        """A button that asks a command about this match."""
        ours, theirs = self.what_if, self.opponent_what_if
        options: dict[str, Value | None] = {
            "club": self.club,
            "opponent": self.opponent,
            "venue": self.venue,
            "with": tuple(player.code for player in ours.starters + theirs.starters),
            "without": tuple(player.code for player in ours.absent + theirs.absent),
            "formation": ours.formation,
            "opponent_formation": theirs.formation,
            "score": self.score,
        }
        return replace(choice(label, command, **options), words=self.words())


def read_matchup(request: Request, predictor: Predictor, text: str | None = None) -> Matchup:
    """The match in the request, or in `text` if the command has blanked words of its own."""
    words = _read_words(request, request.text if text is None else text, predictor)
    club = _club(words.club, request, predictor)
    opponent, venue = _opponent(words, club, request, predictor)
    if club == opponent:
        advice = "" if words.club else " Name both clubs, as in `Arsenal vs Chelsea`."
        raise ImpossibleMatchError(f"{club} cannot play against themselves.{advice}")
    ours, theirs = read_what_ifs(words.clauses, [club, opponent], predictor, _codes(request))
    notes = () if words.club else (_whose_club(request, club),)
    return Matchup(club, opponent, venue, ours, theirs, words.score, notes)


def read_side(request: Request, predictor: Predictor) -> tuple[str, Plan] | None:
    """One club, and what is fixed for it; or None, if the request is for a certain match."""
    words = _read_words(request, request.text, predictor)
    if words.has_versus or words.opponent or words.venue:
        return None
    club = _club(words.club, request, predictor)
    (what_if,) = read_what_ifs(words.clauses, [club], predictor, _codes(request))
    return club, what_if.plan


def match_words(request: Request, text: str) -> MatchWords:
    """The parts of a match: from the request's options if it has any, else from this text."""
    if not request.options:
        return parse_match(text)
    given = {name: value for name, value in request.options.items() if isinstance(value, str)}
    club, opponent = TypedText(given.get("club", "")), TypedText(given.get("opponent", ""))
    if opponent or not club or clubs_matching(club, ()):
        words = MatchWords(club, opponent, has_versus=bool(opponent))
    else:  # People also type a whole match into the first box.
        words = parse_match(club)
    for name, kind in FORMATION_OPTIONS.items():
        if name in given:
            words.clauses.insert(0, Clause(kind, TypedText(given[name]), not words.has_versus))
    for name in PLAYER_OPTIONS:
        if name in given:
            words.clauses += parse_players(given[name], name, has_opponent=words.has_versus)
    words.venue = Venue(given["venue"]) if "venue" in given else words.venue
    words.score = _score(request) or words.score
    return words


def _score(request: Request) -> tuple[int, int] | None:
    if "score" not in request.options:
        return None
    typed = re.findall(r"\d+", request.text_of("score"))
    match request.numbers("score") or [int(goals) for goals in typed if len(goals) <= 2]:
        case [scored, conceded]:
            return scored, conceded
    raise UsageError(f"“{request.text_of('score')}” is not a score, such as `2-1`.")


def _codes(request: Request) -> list[tuple[int, ClauseKind]]:
    return [(code, kind) for name, kind in PLAYER_OPTIONS.items() for code in request.numbers(name)]


def _club(typed: TypedText, request: Request, predictor: Predictor) -> str:
    is_own = not typed or typed.lower() in PRONOUNS[0]
    return request.club() if is_own else find_club(typed, predictor.clubs)


def _read_words(request: Request, text: str, predictor: Predictor) -> MatchWords:
    """The parts of the text, with the breaks that only a knowledge of names can find."""
    words = match_words(request, text)
    gaps = (
        []
        if request.options
        else [_gap_after(typed, words, predictor) for typed in (words.club, words.opponent)]
    )
    for gap in filter(None, gaps):
        text = f"{text[:gap]},{text[gap + 1 :]}"
        words = parse_match(text)
    _find_unmarked_opponent(words, predictor)
    return words


def _gap_after(typed: TypedText, words: MatchWords, predictor: Predictor) -> int | None:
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


def _find_unmarked_opponent(words: MatchWords, predictor: Predictor) -> None:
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
    words: MatchWords, club: str, request: Request, predictor: Predictor
) -> tuple[str, Venue | None]:
    if words.opponent:
        implied = Venue.HOME if words.is_scoreline else None
        return find_club(words.opponent, predictor.clubs), words.venue or implied
    if words.has_versus and words.score is None:
        raise UsageError("Against whom?")
    fixture = predictor.next_fixture(request.now, club, venue=words.venue)
    own = request.chosen_club or request.default_club
    is_own = not words.club or clubs_matching(own, predictor.clubs) == [club]
    if fixture is None:
        raise _no_fixture(club, None if is_own else own, words, request)
    opponent = fixture.away if fixture.home == club else fixture.home
    if words.venue and not is_own:  # To a fan, “Everton away” is his own club's trip there.
        choices = [
            _naming_both(f"{' vs '.join(pair)}, {words.venue}", pair, request, words)
            for pair in ((own, club), (club, opponent))
        ]
        raise RefusalError("Which match do you mean?", choices)
    return opponent, Venue.HOME if fixture.home == club else Venue.AWAY


def _no_fixture(club: str, own: str | None, words: MatchWords, request: Request) -> RefusalError:
    pair = (own, club) if own else (club, "Fulham" if club == "Everton" else "Everton")
    lack = f"coming fixture for {club}" if request.predictor.fixtures else "fixture list yet"
    example = " vs ".join(pair)
    return RefusalError(
        f"I have no {lack}, so tell me who is playing, "
        f"as in `{request.prefix}{request.command} {example}`.",
        [_naming_both(example, pair, request, words)],
    )


def _naming_both(label: str, pair: tuple[str, str], request: Request, words: MatchWords) -> Choice:
    """The request again, with both clubs named."""
    club, opponent = pair
    if rest := request.text.replace(words.club, "", 1).strip():
        return Choice(label, Call(request.command, f"{club} vs {opponent} {rest}"))
    options = {**request.options, "club": club, "opponent": opponent}
    return Choice(label, Call(request.command, options=options), f"{club} vs {opponent}")


def _whose_club(request: Request, club: str) -> str:
    if request.preferences.member_club(request.origin.member):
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
    Option("opponent", "By default, the club’s next one", complete=complete_club),
    Option("venue", "By default, that of the next such match", choices=[*map(str, Venue)]),
    Option("with", "Starters for either side, with commas", complete=complete_players),
    Option("without", "Players to leave out", complete=complete_players),
    Option("formation", "The club’s formation", choices=FORMATIONS),
    Option("opponent_formation", "The opponent’s formation", choices=FORMATIONS),
)
