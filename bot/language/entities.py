"""Finds the entities in a message: names, figures, dates, and the cues that stand beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from bot.core.errors import UsageError
from bot.core.request import Request, TypedText
from bot.language import dates
from bot.language.index import (
    CODE_LENGTH,
    LOOSE_SLIP,
    Entity,
    EntityIndex,
    EntityKind,
    derbies,
    index_of,
    key_of,
    usual_club,
)
from inference.football.formations import OUTFIELD_PLAYERS
from inference.football.names import MIN_PREFIX, clubs_matching, fold
from inference.intents.model import CLITIC

__all__ = ["Entity", "EntityKind"]  # The index defines them; its readers need only this module.

MAX_LENGTH = 2000  # Characters; two XIs in full take a third of that.
MAX_WORDS = 200
LONGEST_NAME = 8  # Words.
LONGEST_CLUB = 3  # Words, when they are not spelled right.

DASH = r"\-‐‑–—−"
DEFENDERS = "three|four|five|[345]"
BACK_LINE = (
    rf"(?:flat\s+)?back[ {DASH}]?(?:{DEFENDERS})"
    rf"|(?:{DEFENDERS})(?:[ {DASH}](?:at|in)[ {DASH}]the[ {DASH}]back|[ {DASH}]man\s+defen[cs]e)"
)
DIAMOND = "(?:(?:midfield|narrow) )?diamond(?: midfield)?"
FIGURES = rf"\d(?:[{DASH}./]\d){{2,5}}|1?[2-6][1-6]{{2,4}}|[345](?: [1-6]){{2,4}}(?!\.)"
NUMBERS = {"nil": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d)"
LINE = rf"{NUMBER}(?:[.,]5)?"
PATTERNS = {
    EntityKind.DAY: dates.DAY,
    EntityKind.MONTH: dates.MONTH,
    EntityKind.FORMATION: rf"(?:{DIAMOND} |flat )?(?:{FIGURES})"
    rf"(?: (?:with a )?{DIAMOND}| ?\({DIAMOND}\))?|{BACK_LINE}|{DIAMOND}",
    EntityKind.TOTAL: rf"(?:over|under|above|below|(?:more|fewer|less) than|at least) ?{LINE}"
    rf"(?![{DASH}])|[ou] ?\d[.,]5|{NUMBER}(?:\+| plus| or (?:more|fewer|less))(?= goals)",
    EntityKind.SCORE: rf"(?!\d\d?:\d\d)\d\d? ?[{DASH}:] ?\d\d?(?![{DASH}]\d)|goall?ess"
    rf"|(?<!top )(?<!\d ){NUMBER}[ {DASH}](?:{NUMBER}|all)(?![.)]? \d|[.)] ?\w)",
    EntityKind.ROUND: r"(?:gw|mw|md|(?:game|match) ?(?:week|day)|week|round) ?\d\d?"
    r"|(?:(?:this|next|the) )?(?:weekend|wke?nd)(?:['’]?s)?|(?:this|next) week(?:['’]?s)?|midweek"
    r"|(?:(?:this|next|the) )(?:next )?(?:round|gw|(?:game|match) ?week)",
}
LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
PIECES = re.compile(
    r"(?P<noise>https?://\S+|www\.\S+|\]\([^)\s]*\)|<a?:\w+:\d+>|<[@#][!&]?\d+>|(?<!\w):\w\w+:)"
    rf"|(?<!{LETTER})(?:{'|'.join(f'(?P<{kind}>{each})' for kind, each in PATTERNS.items())})"
    rf"(?!{LETTER})"
    r"|(?P<home>\(h\))|(?P<away>\(a\))|(?P<visiting>(?<!\w)@(?!everyone|here))"
    rf"|(?P<word>{LETTER}+(?:['’]{LETTER}+)*)",
    re.IGNORECASE,
)
BREAK = re.compile(rf"[,;:\n|•·+&()\[\]!?©]|\s[{DASH}/]|/\s|  |[^\x00-\u2fff]|[\u2190-\u2bff]")
STRETCHED = re.compile(r"([a-z])\1{2,}")
WORDS = (EntityKind.WORD, EntityKind.UNKNOWN)
TIMES = (EntityKind.DAY, EntityKind.MONTH, EntityKind.ROUND)
SOFT_JOINERS = (EntityKind.MEETS, EntityKind.HOSTING, EntityKind.VISITING)
RESULTS = (EntityKind.WIN, EntityKind.LOSE, EntityKind.DRAW)


def find_entities(text: str, request: Request) -> list[Entity]:
    """Every word of the text is in one, but for links, emoji and hashtags that name nothing."""
    if len(text) > MAX_LENGTH:
        raise UsageError(f"That is too long: I read up to {MAX_LENGTH:,} characters.")
    index, whole = index_of(request), TypedText(text)
    pieces = _pieces(whole, request.now)
    if len(pieces) > MAX_WORDS:
        raise UsageError(f"That is too long: I read up to {MAX_WORDS} words.")
    entities = _with_tagged_match(list(_phrases(pieces, whole, index)), index)
    entities = list(_long_names(entities, whole, index))
    entities = _clubs_where_due(_read_out(entities), whole, index)
    entities = [_by_its_neighbours(entities, place) for place in range(len(entities))]
    kept = [each for each in entities if not (each.kind in WORDS and each.before.endswith("#"))]
    return [_settled(each, kept, request) for each in kept]


def is_break(gap: str) -> bool:
    """Whether this punctuation ends a name, or an item of a list."""
    return bool(BREAK.search(gap))


def joined(run: Sequence[Entity], text: TypedText, kind: EntityKind, **changes: Any) -> Entity:
    first, last = run[0], run[-1]
    return replace(
        last,
        kind=kind,
        typed=text.part(first.typed.start, last.typed.start + len(last.typed)),
        words=" ".join(each.words for each in run),
        before=first.before,
        **changes,
    )


def run_from(entities: Sequence[Entity], start: int, most: int, step: int = 1) -> list[Entity]:
    """The plain words from here on, or back, up to the first break."""
    run: list[Entity] = []
    for place in range(start, start + step * most, step):
        if not 0 <= place < len(entities) or entities[place].kind not in WORDS:
            break
        if run and is_break(entities[place].before if step > 0 else entities[place].after):
            break
        run.append(entities[place])
    return run[::step]


def _pieces(text: TypedText, now: datetime) -> list[Entity]:
    """Single words, and whatever a pattern finds."""
    found = [each for each in PIECES.finditer(text) if not each["noise"]]
    ends = [0, *(each.end() for each in found)]
    starts = [*(each.start() for each in found), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    pieces = []
    for each, before, after in zip(found, gaps, gaps[1:], strict=False):
        kind, typed = EntityKind(each.lastgroup or ""), text.part(*each.span())
        clitic = CLITIC.search(typed) if kind is EntityKind.WORD else None
        typed = typed.part(0, clitic.start()) if clitic else typed
        values = _values(kind, typed, now)
        if kind is EntityKind.FORMATION and not values:
            kind = EntityKind.WORD
        is_possessive = bool(clitic) or after[:1] in ("'", "’")
        words = fold(typed) or "at" * (typed == "@") or "_"
        pieces.append(Entity(kind, typed, words, values, before, after, is_possessive))
    return pieces


def _values(kind: EntityKind, typed: str, now: datetime) -> tuple[Any, ...]:
    if kind is EntityKind.WORD:
        return ()
    text = typed.lower()
    figures = [
        int(NUMBERS.get(each, each)) for each in re.findall(rf"\d+|{'|'.join(NUMBERS)}", text)
    ]
    match kind:
        case EntityKind.DAY:
            return dates.days_meant(typed, now)
        case EntityKind.MONTH:
            return (dates.month_meant(typed, now),)
        case EntityKind.ROUND:
            return (figures[0] if figures else "next",)
        case EntityKind.SCORE:
            return (tuple((2 * figures or [0, 0])[:2]),)
        case EntityKind.TOTAL:
            is_under = bool(re.search(r"^u|below|fewer|less", text))
            is_inclusive = bool(re.search(r"least|\+|plus| or ", text))
            is_below = len(figures) == 1 and is_under != is_inclusive
            return (("under" if is_under else "over", f"{max(figures[0] - is_below, 0)}.5"),)
        case EntityKind.FORMATION:
            is_figure = text.isdecimal() and abs(sum(map(int, text)) - OUTFIELD_PLAYERS) > 1
            return () if is_figure else (typed,)
    return ()


def _phrases(pieces: Sequence[Entity], text: TypedText, index: EntityIndex) -> Iterator[Entity]:
    """At each step, the longest run of words that the index knows."""
    place = 0
    while place < len(pieces):
        run = run_from(pieces, place, LONGEST_NAME)
        for length in range(len(run), 0, -1):
            words = [each.words for each in run[:length]]
            spelled = [each.words + "s" * each.is_possessive for each in run[:length]]
            is_longer = length > 1 and spelled != words  # As in “King's Lynn”.
            if meaning := index.meaning(words) or (index.meaning(spelled) if is_longer else None):
                yield joined(run[:length], text, meaning[0], values=meaning[1])
                break
            words[-1] = words[-1].removesuffix("s")  # As in “chelseas form”.
            meaning = None if run[length - 1].words in index.everyday else index.meaning(words)
            if meaning and meaning[0] in (EntityKind.CLUB, EntityKind.PLAYER):
                yield joined(run[:length], text, meaning[0], values=meaning[1], is_possessive=True)
                break
        else:
            length = 1
            yield _loose_word(pieces[place], index) if run else pieces[place]
        place += length


def _by_its_neighbours(entities: Sequence[Entity], place: int) -> Entity:
    """“Sunday's derby” is no club, and “Wednesday vs Leeds” no day."""
    entity, previous = entities[place], entities[place - 1] if place else None
    is_dated = previous and previous.kind in TIMES and previous.words.endswith("s")
    if entity.words == "derby" and is_dated:
        return replace(entity, kind=EntityKind.DERBY, values=())
    if entity.words == "wednesday":
        beside = [previous] if previous else entities[1:2]
        if any(each.kind is EntityKind.VERSUS for each in beside):
            return replace(entity, kind=EntityKind.CLUB, values=("Sheffield Wednesday",))
    return entity


def _with_tagged_match(entities: list[Entity], index: EntityIndex) -> list[Entity]:
    """“#ARSCHE” is Arsenal at home to Chelsea, unless the words name a match of their own."""
    if sum(each.kind in (EntityKind.CLUB, EntityKind.US) for each in entities) > 1:
        return entities
    for place, tag in enumerate(entities):
        word, typed = fold(tag.typed), tag.typed
        codes = word[:CODE_LENGTH], word[CODE_LENGTH:].removeprefix("v")
        home, away = map(index.codes.get, codes)
        if home and away and tag.kind is EntityKind.UNKNOWN:
            first, last = typed.part(0, CODE_LENGTH), typed.part(len(typed) - CODE_LENGTH)
            match = [
                Entity(EntityKind.CLUB, first, codes[0], (home,), tag.before),
                Entity(EntityKind.HOSTING, TypedText("v", typed.start + CODE_LENGTH), "v"),
                Entity(EntityKind.CLUB, last, codes[1], (away,), after=tag.after),
            ]
            return [*entities[:place], *match, *entities[place + 1 :]]
    return entities


def _loose_word(piece: Entity, index: EntityIndex) -> Entity:
    word = piece.words
    if word in index.everyday or word.isdecimal():
        return piece
    for plain in (STRETCHED.sub(kept, word) for kept in (r"\1", r"\1\1")):  # As in “whoooo”.
        if plain != word and (meaning := index.meaning([plain])):
            return replace(piece, kind=meaning[0], values=meaning[1], words=plain)
        if plain in index.everyday:
            return replace(piece, words=plain)
    if clubs := index.misspelt_clubs(word):
        return replace(piece, kind=EntityKind.CLUB, values=tuple(clubs))
    mended = index.misspelt_word(word)
    if mended and len(word) >= LOOSE_SLIP and (meaning := index.meaning([mended])):
        return replace(piece, kind=meaning[0], values=meaning[1], words=mended)
    return replace(piece, kind=EntityKind.UNKNOWN, words=mended or word)


def _long_names(
    entities: Sequence[Entity], text: TypedText, index: EntityIndex
) -> Iterator[Entity]:
    """Joins a first name or initial to its surname, over any middle names that we do not hold."""
    place = 0
    while place < len(entities):
        length, players = _long_name(entities[place : place + LONGEST_NAME], index)
        first = entities[place]
        if not players and first.kind is EntityKind.PLAYER and _is_full_name(first):
            players = first.values
        length += _further_surnames(entities[place + length :]) if players else 0
        run = entities[place : place + length]
        yield joined(run, text, EntityKind.PLAYER, values=players) if players else first
        place += length


def _is_full_name(player: Entity) -> bool:
    return " " in player.words and fold(player.values[0].full_name) == player.words


def _further_surnames(following: Sequence[Entity]) -> int:
    """How many strange words end the item, as the last of “David Raya Martín” does."""
    for length, entity in enumerate(following[:LONGEST_CLUB], 1):
        if entity.kind is not EntityKind.UNKNOWN or entity.before != " ":
            break
        if length == len(following) or is_break(entity.after):
            return length
    return 0


def _long_name(run: Sequence[Entity], index: EntityIndex) -> tuple[int, tuple[Any, ...]]:
    first, passed = key_of(run[0].typed.split()[0]), set[str | None]()
    is_short = len(first) < MIN_PREFIX or first in index.everyday
    is_initial = run[0].is_initial
    if run[0].kind not in (*WORDS, EntityKind.PLAYER, EntityKind.NATION):
        return 1, ()
    for length, entity in enumerate(run[1:], 2):
        if is_break(entity.before) or entity.kind not in (*WORDS, EntityKind.PLAYER):
            break
        if is_initial and len(entity.words) == 1:  # As in “P.M.Sarr”.
            continue
        named = entity.values or index.players_named(entity.words)
        fitting = tuple(
            player
            for player in named
            for given in fold(player.full_name).split()[:1]
            if given == first or (given.startswith(first) and (is_initial or not is_short))
            if index.club_of.get(player.code, "") not in passed
        )
        is_two_men = run[0].kind is EntityKind.PLAYER and " " in run[0].words
        if fitting and not (is_two_men and set(fitting).isdisjoint(run[0].values)):
            return length, fitting
        if is_short or entity.kind is EntityKind.WORD:
            break
        if run[0].kind is EntityKind.PLAYER:  # As in “Gabriel, Rice, Martinelli” with no commas.
            passed.update(index.club_of.get(player.code) for player in entity.values)
    return 1, ()


def _read_out(entities: list[Entity]) -> list[Entity]:
    """Makes one score of the figures in “Everton 2 Arsenal 1”."""
    for place in range(1, len(entities) - 2):
        first, scored, second, conceded = entities[place - 1 : place + 3]
        figures = [NUMBERS.get(each.words, each.words) for each in (scored, conceded)]
        are_sides = {first.kind, second.kind} <= {EntityKind.CLUB, EntityKind.NATION}
        if are_sides and all(re.fullmatch(r"\d\d?", str(each)) for each in figures):
            score = replace(scored, kind=EntityKind.SCORE, values=(tuple(map(int, figures)),))
            rest = _read_out(entities[place + 3 :])
            return [*entities[:place], score, replace(second, after=conceded.after), *rest]
    return entities


def _clubs_where_due(entities: list[Entity], text: TypedText, index: EntityIndex) -> list[Entity]:
    """Beside a “vs” or a score, or alone, a word may be a club by its start, a slip or its code."""
    place = 0
    while place < len(entities):
        run = run_from(entities, place, LONGEST_CLUB)
        for length in range(len(run), 0, -1):
            if club := _club_if_due(entities, place, place + length, text, index):
                entities[place : place + length] = [club]
                break
        place += 1
    return entities


def _club_if_due(
    entities: Sequence[Entity], start: int, end: int, text: TypedText, index: EntityIndex
) -> Entity | None:
    run = entities[start:end]
    earlier = [each.kind for each in entities[max(start - 3, 0) : start] if each.words != "the"]
    later = [each.kind for each in entities[end : end + 1]]
    name = joined(run, text, EntityKind.CLUB)
    near = earlier[-1:] * (not is_break(name.before)) + later * (not is_break(name.after))
    is_alone = not earlier and not later
    is_code = name.typed.isupper() and name.words in index.codes and not text.isupper()
    follows_club = earlier[-2:-1] in ([EntityKind.CLUB], [EntityKind.US])
    is_joined = follows_club and earlier[-1] in (*SOFT_JOINERS, *RESULTS)
    is_versus = is_alone or EntityKind.VERSUS in near
    if not (is_versus or is_code or is_joined or EntityKind.SCORE in near):
        return None
    if (is_versus or is_code) and (clubs := index.clubs_named(key_of(name.typed))):
        is_remark = is_alone and run[0].kind is EntityKind.WORD  # As “nice” is.
        return replace(name, values=tuple(clubs), is_guess=is_remark)
    if run[0].kind is not EntityKind.UNKNOWN and run[-1].kind is not EntityKind.UNKNOWN:
        return None
    if any(each.kind is EntityKind.WORD and each.words != "man" for each in run):
        return None
    clubs = clubs_matching(name.typed, index.league)
    if not clubs or (not is_versus and clubs[0] not in index.league):
        return None
    return replace(name, values=tuple(clubs), is_guess=True)


def own_club(request: Request) -> str:
    """The asker's, by its canonical name: the host may have written the default any way."""
    name = request.chosen_club or request.default_club
    return next(iter(clubs_matching(name, request.predictor.clubs)), name)


def next_opponent(club: str, request: Request) -> str | None:
    fixture = request.predictor.next_fixture(request.now, club)
    return fixture.opponent_of(club) if fixture else None


def _settled(entity: Entity, entities: Sequence[Entity], request: Request) -> Entity:
    """Context chooses among clubs that share a name, and says which is “the derby”."""
    is_shared = entity.kind is EntityKind.CLUB and len(entity.values) > 1
    if not is_shared and (entity.kind is not EntityKind.DERBY or entity.values):
        return entity
    sides = [each for each in entities if each.kind is EntityKind.CLUB and each is not entity]
    named = [each.values[0] for each in sides if len(each.values) == 1]
    named += filter(None, (usual_club(each.words) for each in sides))
    own = own_club(request)
    if not is_shared:
        club = next(iter(named), own)
        pairs = [pair for pair in derbies() if club in pair]
        coming = [pair for pair in pairs if next_opponent(club, request) in pair]
        return replace(entity, values=tuple((coming or pairs)[:1]))
    earlier = [each for each in entities if each.typed.start < entity.typed.start]
    is_opponent = any(each.kind in (EntityKind.US, EntityKind.VERSUS) for each in earlier)
    others = named or [own] * is_opponent
    clubs = [club for club in entity.values if club not in others] or entity.values
    likely = [
        *request.earlier_clubs,
        request.chosen_club,
        usual_club(entity.words),
        *(club for club in clubs if "Manchester" in club and "Manchester" in " ".join(named)),
        *(next_opponent(club, request) for club in others or [own]),
    ]
    chosen = next((club for club in likely if club in clubs), None)
    return replace(entity, values=(chosen,) if chosen else tuple(clubs))
