"""Decides what a message means: a call to make, a question to ask back, or that we cannot help."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.core.command import CommandTable
from bot.core.errors import RefusalError
from bot.core.reply import Call, Choice, choice
from bot.core.request import Request
from bot.core.router import Understood
from bot.language import dates
from bot.language.entities import MAX_LENGTH, Entity, EntityKind, find_entities, own_club
from bot.language.intents import IntentReader
from bot.language.match_words import SIDES, name_of, with_unknown_sides
from bot.language.meaning import CALLS, Meaning
from bot.language.message import HOME_OR_AWAY, Message
from inference.errors import TouchlineError
from inference.football.competitions import COMPETITIONS
from inference.football.names import fold
from inference.intents.model import Intent, IntentGuess, IntentModel

LINE_UP = 7  # So many players are a pasted XI, whatever is written around them.
BRIEF = 3  # Words.
OPENS_A_QUESTION = {
    *("who", "whos", "what", "whats", "when", "whens", "where", "why", "how", "hows", "which"),
    *("is", "are", "will", "can", "do", "does", "did", "any", "and", "but", "if", "with"),
    *("without", "show", "give", "tell", "now", "try"),
}
FIRST_PERSON = {"i", "im", "ive", "me", "my", "here", "remember"}  # As in “Leeds fan here”.
THIS_MATCH = ("", "it", "this", "that", "this one", "the game", "the match")
AN_XI = re.compile(
    r"(?:(?:the|my|an?|own|starting) )*(?:xi|eleven|line-? ?up)\b(?: game)?", re.IGNORECASE
)
UNDER_WAY = {"winning", "losing", "drawing"}
GROUNDS = (*HOME_OR_AWAY, EntityKind.NEUTRAL, EntityKind.GROUND)
AROUND_A_GROUND = {
    *("and", "but", "ok", "now", "try", "what", "how", "about", "if", "it", "its", "was", "were"),
    *("is", "at", "on", "in", "a", "the", "ground", "venue", "instead", "then"),
}
OFFERED = 2  # Intents, when we are unsure.

# The commands whose words we read, and what each means unless they say otherwise.
PLAIN_INTENTS = {
    "predict": Intent.FORECAST,
    "lineup": Intent.LINEUP,
    "tactics": Intent.TACTICS,
    "injuries": Intent.INJURIES,
    "player": Intent.PLAYER,
    "scorers": Intent.TOP_SCORERS,
    "h2h": Intent.MEETINGS,
    "fixtures": Intent.FIXTURES,
    "scores": Intent.SCORES,
    "table": Intent.TABLE,
    "scout": Intent.SCOUT,
}
ABOUT_A_MATCH = ("predict", "lineup", "tactics", "h2h", "simulate")
# The other commands that the words after one may turn out to be for.
NEIGHBOURS = {
    "predict": {*PLAIN_INTENTS, "simulate", "worldcup"},
    "lineup": {"injuries"},
    "player": {"injuries", "lineup", "scorers", "predict"},
    "scorers": {"predict"},
    "fixtures": {"scores", "h2h"},
    "table": {"scorers"},
    "scout": {"injuries", "lineup", "h2h"},
}
LABELS = {
    "predict": "Forecast",
    "lineup": "Likely XI",
    "injuries": "Injuries",
    "player": "Player",
    "scorers": "Top scorers",
    "h2h": "Head to head",
    "fixtures": "Fixtures",
    "scores": "Scores",
    "table": "Table",
    "scout": "Scouting report",
    "tactics": "Tactics",
    "simulate": "Simulate it",
}
# One honest line, and the nearest things that we can do.
CANNOT = {
    Intent.GREETING: ("Hello! Ask me who wins, who starts or who is injured.", [Intent.FORECAST]),
    Intent.THANKS: ("Any time.", []),
    Intent.FANTASY: (
        "I give no fantasy advice, but I can say who is likely to start and to score.",
        [Intent.LINEUP, Intent.SCORER],
    ),
    Intent.BETTING: ("I give forecasts, never tips.", [Intent.ROUND]),
    Intent.NEWS: (
        "I don’t follow transfers, managers or gossip: only matches and team news.",
        [Intent.INJURIES],
    ),
    Intent.WATCHING: (
        "I know nothing of TV, tickets or grounds, but I do have the kick-off.",
        [Intent.NEXT_FIXTURE],
    ),
    Intent.HISTORY: ("I keep no history beyond recent seasons’ results.", [Intent.TABLE]),
    Intent.UNMODELLED: (
        "I can’t forecast that. I do results, goals and scorers, for any XI or formation.",
        [Intent.FORECAST],
    ),
    Intent.OTHER: ("That’s beyond me: I do forecasts, team news, fixtures and tables.", []),
}
OFFERS = {Intent.SCORER: "Likely scorers", Intent.ROUND: "Forecast the round"}


@dataclass(frozen=True, slots=True)
class AsTyped:
    """A call that needs no reading."""

    typed: Call

    @property
    def command(self) -> str:
        return self.typed.command

    def call(self) -> Call:
        return self.typed


def understand(commands: CommandTable, request: Request) -> Understood:
    """It raises a RefusalError if no command answers the message."""
    if request.command in ("pick", "picks") and (asked := AN_XI.match(request.text)):
        return AsTyped(Call("namexi", request.text[asked.end() :].strip()))
    if request.options or (request.command and not _is_ours_to_read(request)):
        return AsTyped(_with_match_replied_to(request))
    reader, text = IntentReader(IntentModel.load(request.models.folder), request), request.text
    entities = find_entities(text, request)
    if sum(each.kind is EntityKind.PLAYER for each in entities) >= LINE_UP:
        is_for_match = request.command in ABOUT_A_MATCH
        intent = PLAIN_INTENTS[request.command] if is_for_match else Intent.FORECAST
        return Meaning(intent, Message(entities, request))
    if any(each.kind is EntityKind.UNCOVERED for each in entities):
        raise RefusalError("I follow only football, and only men’s first teams.")
    entities = reader.with_names_where_due(entities)
    is_club_due = request.command not in ("", "player")
    entities = with_unknown_sides(entities, text, is_due=is_club_due)
    if request.command:
        intent = _after_command(reader.guess(entities), entities, request)
        return _meaning(intent, entities, request)
    if request.earlier and request.earlier.command in ABOUT_A_MATCH and _is_just_a_ground(entities):
        intent = PLAIN_INTENTS.get(request.earlier.command, Intent.SIMULATE)
        return _meaning(intent, entities, request)
    if (message := Message(entities, request)).asks_where:
        return Meaning(Intent.NEXT_FIXTURE, message)
    return _remark(*reader.read(entities), commands, request)


def _is_just_a_ground(entities: Sequence[Entity]) -> bool:
    """As in “what about at their place?”."""
    rest = [each for each in entities if each.kind not in GROUNDS]
    return len(rest) < len(entities) and all(each.words in AROUND_A_GROUND for each in rest)


def _remark(
    guess: IntentGuess, entities: Sequence[Entity], commands: CommandTable, request: Request
) -> Understood:
    """A message with no prefix, though it may open with a command's word."""
    if not guess.is_sure and _is_one_command(guess):
        return _meaning(guess.intent, entities, request)
    is_answerable = guess.is_sure and guess.intent in CALLS
    named = commands.read(request.text)
    is_remark = guess.is_sure and (
        CALLS[guess.intent][0] in (*PLAIN_INTENTS, "namexi")
        if is_answerable
        else guess.intent in CANNOT
    )
    is_bare = all(each.values or each.words in commands for each in entities[1:])
    if named and (is_bare or not is_remark or guess.intent is Intent.OTHER):
        return understand(commands, replace(request, command=named.command, text=named.text))
    if not is_answerable and guess.intent is not Intent.NAMES:
        raise _declined(guess, entities, commands, request)
    if guess.intent is Intent.NAMES and not guess.is_sure:
        raise _cannot(Intent.OTHER, entities, request)
    intent = _for_names(entities, request) if guess.intent is Intent.NAMES else guess.intent
    return _meaning(intent, entities, request)


def _is_one_command(guess: IntentGuess) -> bool:
    """A doubt does not matter if much the same answer comes either way."""
    commands = {CALLS.get(intent, ("",))[0] for intent in guess.possible}
    return len(guess.possible) > 1 and commands in ({"fixtures"}, {"table"}, {"scout"})


def _is_ours_to_read(request: Request) -> bool:
    has_context = request.earlier and request.command in ABOUT_A_MATCH
    return request.command in PLAIN_INTENTS and bool(request.text or has_context)


def _with_match_replied_to(request: Request) -> Call:
    """For a command that reads its own words."""
    command, earlier = request.command, request.earlier_options
    if "club" in earlier and "opponent" in earlier and not request.options:
        sides = {side: earlier[side] for side in ("club", "opponent")}
        if command == "pick":
            return Call(command, request.text, sides)
        if command == "simulate" and request.text.lower().strip(".!?") in THIS_MATCH:
            return Call(command, options=earlier)
    return Call(command, request.text, request.options)


def may_ask_something(text: str) -> bool:
    """Whether a message that was not plainly for us could be more than a remark to other fans."""
    words = fold(text[:MAX_LENGTH]).split()
    return bool(words) and ("?" in text or len(words) <= BRIEF or words[0] in OPENS_A_QUESTION)


def _after_command(guess: IntentGuess, entities: Sequence[Entity], request: Request) -> Intent:
    """The command that was typed stands, unless its words surely ask for something else."""
    command, plain = request.command, PLAIN_INTENTS[request.command]
    others = [each for each in entities if each.kind not in (*SIDES, EntityKind.VERSUS)]
    if command in ABOUT_A_MATCH and len(others) == 1 and _is_cup(others[0]):
        return plain  # As in “!predict Arsenal League Cup”.
    is_particular = guess.is_sure and guess.intent in CALLS and guess.intent is not Intent.FORECAST
    kinds = [each.kind for each in entities if each.kind in (*SIDES, EntityKind.PLAYER)]
    is_what_if = EntityKind.PLAYER in kinds[1:] and kinds[0] in SIDES and command == "predict"
    is_particular = is_particular and not (is_what_if and CALLS[guess.intent][0] != command)
    if is_particular and CALLS[guess.intent][0] in NEIGHBOURS.get(command, ()):
        return guess.intent
    if guess.is_sure and command == "predict":
        has_sides = any(each.kind in (*SIDES, EntityKind.DERBY) for each in entities)
        is_elsewhere = guess.intent in (Intent.FANTASY, Intent.NEWS) and not has_sides
        if guess.intent is Intent.UNMODELLED or is_elsewhere:
            raise _cannot(guess.intent, entities, request)
    own = (each for each in guess.possible if each in CALLS and CALLS[each][0] == command)
    best = next(own, plain)
    return best if best is guess.intent else plain


def _is_cup(entity: Entity) -> bool:
    return entity.kind is EntityKind.COMPETITION and not COMPETITIONS[entity.value].tier


def _for_names(entities: Sequence[Entity], request: Request) -> Intent:
    """What is meant by names alone: the last question again, if they suit it."""
    kinds = {each.kind for each in entities if not each.is_guess}
    earlier = request.earlier or Call("")
    again = [
        intent
        for intent, (command, options) in CALLS.items()
        if command == earlier.command and command in PLAIN_INTENTS
        if all(earlier.options.get(name) == value for name, value in options.items())
    ]
    if earlier.options.get("question") == "scorer":
        again.append(Intent.SCORER)
    if EntityKind.PLAYER in kinds:
        is_suited = again and "player" in earlier.options
        return again[-1] if is_suited else Intent.PLAYER
    if kinds & {*SIDES, EntityKind.DERBY}:
        is_suited = again and again[-1] not in (Intent.PLAYER, Intent.ROUND)
        return again[-1] if is_suited else Intent.FORECAST
    if kinds & {EntityKind.COMPETITION, EntityKind.DAY, EntityKind.MONTH, EntityKind.ROUND}:
        if earlier.command in ("fixtures", "scores"):
            return PLAIN_INTENTS[earlier.command]
        return Intent.TABLE if EntityKind.COMPETITION in kinds else Intent.FIXTURES
    raise _cannot(Intent.OTHER, entities, request)


def _meaning(intent: Intent, entities: Sequence[Entity], request: Request) -> Meaning:
    """Entities overrule an intent that they make impossible."""
    kinds, today = {each.kind for each in entities}, dates.day_of(request.now)
    days = [day for each in entities if each.kind is EntityKind.DAY for day in each.values]
    has_sides = bool(kinds & {*SIDES, EntityKind.DERBY})
    if days and max(days) < today:
        if intent is Intent.LINEUP:
            intent = Intent.LAST_LINEUP
        elif intent in (Intent.FORECAST, Intent.FIXTURES, Intent.NEXT_FIXTURE, Intent.SCORER):
            intent = Intent.SCORES
    elif days and min(days) > today and intent is Intent.SCORES and not request.command:
        intent = Intent.FORECAST
    if intent is Intent.SCORES and not request.command and _is_yet_to_start(entities, request):
        intent = Intent.FORECAST
    is_own_wish = EntityKind.US in kinds or any(each.words in FIRST_PERSON for each in entities)
    if intent is Intent.CLUB and not is_own_wish:
        raise _cannot(Intent.OTHER, entities, request)
    if intent is Intent.ROUND and has_sides:
        intent = Intent.FORECAST
    if intent is Intent.FORECAST and kinds.intersection(SIDES) == {EntityKind.NATION}:
        offers = _offers([Intent.SIMULATE], entities, request)
        raise RefusalError("I forecast only clubs, but I can play out two nations’ match.", offers)
    return Meaning(intent, Message(entities, request))


def _is_yet_to_start(entities: Sequence[Entity], request: Request) -> bool:
    """“Are we winning?” asks for the score once the match is on, and before that for a forecast."""
    side = next((each for each in entities if each.kind in (EntityKind.US, EntityKind.CLUB)), None)
    if side is None or UNDER_WAY.isdisjoint(each.words for each in entities):
        return False
    fixture = request.predictor.next_fixture(request.now, name_of(side, request))
    return bool(fixture and fixture.kickoff and fixture.kickoff > request.now)


def _declined(
    guess: IntentGuess, entities: Sequence[Entity], commands: CommandTable, request: Request
) -> RefusalError:
    if guess.is_sure and guess.intent in (Intent.SUBSCRIBE, Intent.UNSUBSCRIBE):
        return _about_posts(guess.intent, entities, request)
    if guess.is_sure and guess.intent is Intent.FORGET:
        erase = replace(choice("Erase my data", "forget"), private=True)
        return RefusalError("Erase all that I hold about you? It cannot be undone.", [erase])
    is_puzzling = guess.intent is Intent.OTHER or not guess.is_sure
    if is_puzzling and (meant := commands.meant(request.text, request.prefix)):
        return RefusalError("Did you mean this?", [meant])
    if guess.intent not in CALLS:
        is_clear = guess.is_sure and guess.intent in CANNOT
        return _cannot(guess.intent if is_clear else Intent.OTHER, entities, request)
    if offers := _offers(guess.possible, entities, request)[:OFFERED]:
        return RefusalError("I’m not sure what you’re after. Is it this?", offers)
    return _cannot(Intent.OTHER, entities, request)


def _about_posts(intent: Intent, entities: Sequence[Entity], request: Request) -> RefusalError:
    """A remark is never enough to start or stop a channel's posts."""
    if intent is Intent.UNSUBSCRIBE:
        return RefusalError("Stop my posts here?", [choice("Unsubscribe", "unsubscribe")])
    clubs = (each.values[0] for each in entities if each.kind is EntityKind.CLUB and each.values)
    club = next(clubs, own_club(request))
    offer = choice(f"Subscribe to {club}", "subscribe", club=club)
    return RefusalError("I can post each match’s preview, team news and result here.", [offer])


def _cannot(intent: Intent, entities: Sequence[Entity], request: Request) -> RefusalError:
    line, nearest = CANNOT[intent]
    names = [each for each in entities if each.values and each.kind in (*SIDES, EntityKind.PLAYER)]
    has_player = any(each.kind is EntityKind.PLAYER for each in names)
    if intent is Intent.OTHER and names:
        nearest = [Intent.PLAYER if has_player else Intent.FORECAST]
    sides = [
        each for each in entities if each.kind in (*SIDES, EntityKind.DERBY, EntityKind.VERSUS)
    ]
    offers = _offers(nearest, sides if Intent.FORECAST in nearest else names, request)
    if intent in (Intent.OTHER, Intent.GREETING) or (nearest and not offers):
        offers.append(choice("What can you do?", "help"))
    return RefusalError(line, offers)


def _offers(
    intents: Sequence[Intent], entities: Sequence[Entity], request: Request
) -> list[Choice]:
    offers: dict[str, Choice] = {}
    for intent in intents:
        if intent in CALLS and (label := OFFERS.get(intent, LABELS.get(CALLS[intent][0]))):
            with suppress(TouchlineError):
                offers.setdefault(
                    label, Choice(label, Meaning(intent, Message(entities, request)).call())
                )
    return list(offers.values())
