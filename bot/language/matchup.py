"""Resolves a typed match, or a call's options, into clubs, a venue and a plan for each side."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.core.command import Option, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.reply import Call, Choice, Value
from bot.core.request import Request, TypedText
from bot.language.clauses import listed_players, read_clauses
from bot.language.entities import find_entities, own_club
from bot.language.index import index_of
from bot.language.match_words import (
    Clause,
    ClauseKind,
    MatchWords,
    read_score,
    read_sides,
    read_venue,
    with_unknown_sides,
)
from bot.language.options import match_club
from bot.language.what_ifs import WhatIf, read_what_ifs
from inference.errors import ImpossibleMatchError
from inference.football.formations import Formation, Spot
from inference.football.names import clubs_matching
from inference.football.records import Player
from inference.forecast import Forecast, Plan, Strength, Venue
from inference.predictor import Predictor

MATCH_USAGE = (
    "[club] vs <opponent> [home|away] [with <players>] [without <players>] [in <formation>]"
)
FORMATIONS = [formation.value for formation in Formation]
PLAYER_OPTIONS = {"with": ClauseKind.WITH, "without": ClauseKind.WITHOUT}
FORMATION_OPTIONS = {"formation": ClauseKind.IN, "opponent_formation": ClauseKind.FACING}
STRENGTH_WORDS = {Strength.FULL: "full strength", Strength.ROTATED: "rotated"}


@dataclass(frozen=True, slots=True)
class Matchup:
    club: str
    opponent: str
    venue: Venue | None = None  # None leaves it to the fixture list.
    what_if: WhatIf = field(default_factory=WhatIf)
    opponent_what_if: WhatIf = field(default_factory=WhatIf)
    score: tuple[int, int] | None = None
    strength: Strength | None = None  # The first club's.

    @property
    def plan(self) -> Plan:
        return replace(self.what_if.plan, strength=self.strength)

    @property
    def opponent_plan(self) -> Plan:
        return self.opponent_what_if.plan

    @property
    def placed(self) -> tuple[tuple[Player, Spot], ...]:
        return self.what_if.placed + self.opponent_what_if.placed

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
        ours, theirs, spots = self.what_if, self.opponent_what_if, dict(self.placed)
        score = self.score and "{}-{}".format(*self.score)
        starters = (
            f"{player.full_name} at {spots[player]}" if player in spots else player.full_name
            for player in ours.starters + theirs.starters
        )
        clauses = {
            "with": ", ".join(starters),
            "without": ", ".join(player.full_name for player in ours.absent + theirs.absent),
            "in": ours.formation,
            "against": theirs.formation,
        }
        strength = self.strength and STRENGTH_WORDS[self.strength]
        parts = [self.club, "vs", self.opponent, score, self.venue, strength]
        parts += [f"{word} {subject}" for word, subject in clauses.items() if subject]
        return " ".join(filter(None, parts))

    def settled(self, forecast: Forecast) -> "Matchup":
        """The match as it was forecast: at that ground, and with no score asked about."""
        return replace(self, venue=forecast.venue, score=None)

    def options(self) -> dict[str, Value]:
        ours, theirs, spots = self.what_if, self.opponent_what_if, dict(self.placed)
        starters = [player for player in ours.starters + theirs.starters if player not in spots]
        options: dict[str, Value | None] = {
            "club": self.club,
            "opponent": self.opponent,
            "venue": self.venue,
            "with": tuple(player.code for player in starters),
            "without": tuple(player.code for player in ours.absent + theirs.absent),
            "formation": ours.formation,
            "opponent_formation": theirs.formation,
            "score": self.score,
            "placed": tuple(each for player, spot in self.placed for each in (player.code, spot)),
            "strength": self.strength,
        }
        return {name: value for name, value in options.items() if value}

    def choice(self, label: str, command: str) -> Choice:
        """A button that asks a command about this match."""
        return Choice(label, Call(command, options=self.options()), self.words())


def read_matchup(
    request: Request, predictor: Predictor, words: MatchWords | None = None
) -> Matchup:
    """The match in the request, or in `words` if the command has read them already."""
    words = words or match_words(request, request.text)
    club = match_club(words.club, request)
    opponent, venue = _opponent(words, club, request, predictor)
    if club == opponent:
        advice = "Name both clubs, as in `Arsenal vs Chelsea`."
        raise ImpossibleMatchError(f"{club} cannot play against themselves. {advice}")
    return with_what_ifs(words, [club, opponent], venue, request)


def with_what_ifs(
    words: MatchWords, clubs: Sequence[str], venue: Venue | None, request: Request
) -> Matchup:
    """With one club, the opponent is left empty."""
    index = index_of(request) if words.clauses else None
    what_ifs = read_what_ifs(words.clauses, clubs, index, request.chosen_club) if index else []
    (club, opponent, *_), (ours, theirs, *_) = (*clubs, ""), (*what_ifs, WhatIf(), WhatIf())
    if words.strength and words.strength_side and opponent:
        score = words.score and (words.score[1], words.score[0])
        venue = venue and venue.opposite
        return Matchup(opponent, club, venue, theirs, ours, score, strength=words.strength)
    return Matchup(club, opponent, venue, ours, theirs, words.score, strength=words.strength)


def read_side(request: Request) -> tuple[str, Plan] | None:
    """One club, and what is fixed for it; or None, if the request is for a certain match."""
    words = match_words(request, request.text)
    if words.has_versus or words.venue:
        return None
    club = match_club(words.club, request)
    return club, with_what_ifs(words, [club], None, request).plan


def parse_match(text: str, request: Request) -> MatchWords:
    if not text.strip():
        return MatchWords()
    entities = with_unknown_sides(find_entities(text, request), text, is_due=True)
    words = read_sides(entities, request)
    read_venue(entities, words, request)
    read_score(entities, words, request)
    read_clauses(entities, text, words, request)
    return words


def match_words(request: Request, text: str) -> MatchWords:
    """The parts of a match: from the request's options if it has any, else from this text."""
    if not request.options:
        return parse_match(text, request)
    given = {name: value for name, value in request.options.items() if isinstance(value, str)}
    club, opponent = TypedText(given.get("club", "")), TypedText(given.get("opponent", ""))
    if opponent or not club or clubs_matching(club, request.predictor.clubs):
        words = MatchWords(club, opponent, has_versus=bool(opponent))
    else:  # People also type a whole match into the first box.
        words = parse_match(club, request)
    for name, kind in FORMATION_OPTIONS.items():
        if name in given:
            words.clauses.insert(0, Clause(kind, TypedText(given[name]), side=0))
    for name, kind in PLAYER_OPTIONS.items():
        if name in given:
            words.clauses += listed_players(given[name], kind, words, request)
    words.clauses += coded_clauses(request.options, request.predictor)
    words.venue = Venue(given["venue"]) if "venue" in given else words.venue
    words.strength = Strength(given["strength"]) if "strength" in given else words.strength
    words.score = _score(request) or words.score
    return words


def coded_clauses(options: Mapping[str, Value], predictor: Predictor) -> Iterator[Clause]:
    """For the players whom options give by their codes."""

    def clause(kind: ClauseKind, code: str | int, spot: Spot | None = None) -> Clause:
        player = predictor.state.squads.career(int(code)).player
        return Clause(kind, TypedText(player.full_name), (player,), spot=spot)

    for name, kind in PLAYER_OPTIONS.items():
        if not isinstance(codes := options.get(name, ()), str):
            yield from (
                clause(kind, code) for code in ([codes] if isinstance(codes, int) else codes)
            )
    if isinstance(placed := options.get("placed"), tuple):
        for code, spot in zip(placed[::2], placed[1::2], strict=True):
            yield clause(ClauseKind.WITH, code, Spot[str(spot)])


def _score(request: Request) -> tuple[int, int] | None:
    if "score" not in request.options:
        return None
    typed = re.findall(r"\d+", request.text_of("score"))
    match request.numbers("score") or [int(goals) for goals in typed if len(goals) <= 2]:
        case [scored, conceded]:
            return scored, conceded
    raise UsageError(f"“{request.text_of('score')}” is not a score, such as `2-1`.")


def _opponent(
    words: MatchWords, club: str, request: Request, predictor: Predictor
) -> tuple[str, Venue | None]:
    if words.opponent:
        return match_club(words.opponent, request), words.venue
    if words.has_versus and words.score is None:
        raise UsageError("Against whom?")
    is_neutral = words.venue is Venue.NEUTRAL
    fixture = predictor.next_fixture(request.now, club, venue=None if is_neutral else words.venue)
    own = own_club(request)
    is_own = own == club
    if fixture is None:
        raise _no_fixture(club, None if is_own else own, words, request)
    opponent = fixture.opponent_of(club)
    if is_neutral or fixture.is_neutral:
        return opponent, Venue.NEUTRAL
    if words.venue and not is_own:  # To a fan, “Everton away” is his own club's trip there.
        choices = [
            _naming_both(f"{' vs '.join(pair)}, {words.venue}", pair, request, words)
            for pair in ((own, club), (club, opponent))
        ]
        raise RefusalError("Which match do you mean?", choices)
    return opponent, Venue.HOME if fixture.home == club else Venue.AWAY


def _no_fixture(club: str, own: str | None, words: MatchWords, request: Request) -> RefusalError:
    predictor = request.predictor
    pair = (own, club) if own else (club, _some_opponent(club, predictor))
    lack = f"coming fixture for {club}" if predictor.all_fixtures else "fixture list yet"
    league = predictor.league_of(club)
    if predictor.all_fixtures and league and league.has_table and not league.has_squads:
        lack += f" ({league.name} fixtures reach me only days ahead)"
    example = " vs ".join(pair)
    return RefusalError(
        f"I have no {lack}, so tell me who is playing, "
        f"as in `{request.prefix}{request.command} {example}`.",
        [_naming_both(example, pair, request, words)],
    )


def _some_opponent(club: str, predictor: Predictor) -> str:
    """For an example: outside the Premier League, the best of the club's own league."""
    league, domestic = predictor.league_of(club), predictor.state.europe.domestic
    if league and not league.has_squads and league.key in domestic.divisions:
        others = [each for each in domestic.members(league.key) if each != club]
        return max(others, key=predictor.state.strength, default="Everton")
    return "Fulham" if club == "Everton" else "Everton"


def _naming_both(label: str, pair: tuple[str, str], request: Request, words: MatchWords) -> Choice:
    """The request again, with both clubs named."""
    club, opponent = pair
    if rest := request.text.replace(words.club, "", 1).strip():
        return Choice(label, Call(request.command, f"{club} vs {opponent} {rest}"))
    options = {**request.options, "club": club, "opponent": opponent}
    typed = " ".join(filter(None, [club, "vs", opponent, words.venue]))
    return Choice(label, Call(request.command, options=options), typed)


def complete_players(request: Request, options: Mapping[str, str]) -> list[str]:
    """Completes the last name of a list, from the clubs named so far."""
    clubs = [match_club(options.get("club", ""), request)]
    if options.get("opponent"):
        clubs.append(match_club(options["opponent"], request))
    squads = index_of(request).players(clubs)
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
