"""Finds the names in a sentence of real commentary, and the part that each plays in it.

A name whose part is not plain from the words around it costs the whole sentence.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from inference.commentary.actions import Action
from inference.football.clubs import CLUBS
from inference.football.names import fold
from inference.nations.ratings import SHIPPED, Nations
from inference.simulator.adaptation.claims import ATTEMPTS

WORD = r"[^\W\d_]+(?:[-’](?!s\b)[^\W\d_]+)*"
WORDS = re.compile(WORD)
AFFILIATION = re.compile(rf"(?<![\w’-])(?P<player>{WORD}) \((?P<team>[^()]{{2,40}})\)")
PARTICLES = frozenset(
    WORDS.findall("al bin da das de del della den der di dos du el la le van von")
)
# Words that commentary writes with a capital, and that are nobody's name.
ORDINARY = frozenset(
    WORDS.findall(
        """
        a absolutely after again almost an and another as assisted at attempt big blocked booked
        booking both brave brilliant but careless chance change clever close clumsy conceded
        corner cynical dangerous decent delay denied down end excellent fantastic fine first
        following for foul fourth free from goal good great half hand handball hard he here his
        how however huge in instead it just kick lovely meanwhile missed moments more much nice no
        not now off offside oh on own penalty plenty poor really red save saved second shot so
        some space straight substitution such superb terrible that the then there they this to
        unlucky unmarked up well what when while wide with wonderful wow yellow
        """
    )
)
NOT_PEOPLE = re.compile(r"(?i)\b(?:the|an?|at|in|of the|referee|ref|manager|boss|coach|mr) $")
ACTS = re.compile(
    r"’s | (?:\w+ly |then |now )?(?!(?:is|was|gets) (?:fouled|brought|tripped))"
    r"(?:\w*[^s\W]s|\w+sses|\w+ed|can’?t|cannot|should|will|did|with an?"
    r"|header|(?:right|left) foot\w+)\b"
)
ANNOUNCES_TEAM = re.compile(
    r"(?i)(?:^(?:corner|offside|substitution|penalty),?|"
    r"\b(?:chance|goal|corner|change|substitution|penalty|throw-in) (?:for|to)) $"
)

_SERVICE = (
    r"(?:cross|pass|ball|corner|free.kick|delivery|cut.?back|lay.?off|flick.on|through.?ball)"
)
_SHOT_CUES = (
    ("mate", rf"(?:(?:assisted|set up|found|fed|picked out) by|{_SERVICE} (?:from|by)) $", ""),
    ("mate", "", rf"’s (?:\w+ )?{_SERVICE}"),
    ("mate", "", r" (?:crosses|feeds|picks out|tees up|sets up|squares|lays it off|passes to)\b"),
    ("keeper", r"(?:(?:saved|held|parried|gathered) by|(?:save|stop) (?:from|by)|keeper) $", ""),
    ("keeper", r"\b(?:past|beyond|straight at|beats) $", r"(?:[.!,]| (?:and )?into\b| from\b)"),
    ("keeper", "", r"(?: \w+){0,3} (?:saves?|parries|parry|tips|palms|gathers|catches)\b"),
    ("keeper", "", r" (?:makes|pulls off|produces|comes up with)(?: [\w-]+){0,4} (?:save|stop)\b"),
    ("keeper", "", r" (?:denies|thwarts|stops|holds|smothers|pushes|keeps it out)\b"),
    ("rival", "blocked by $", ""),
    ("rival", "", r"(?: [\w-]+){0,3} (?:blocks?|clears?)\b"),
    ("player", r"(?:shot|header|effort|strike|finish|goal|chance|volley) (?:from|by|for) $", ""),
)
_FOUL_CUES = (
    ("rival", r"(?:(?:foul|challenge|tackle|lunge|trip) on|foul(?:s|ing)|trip(?:s|ping)) $", ""),
    ("rival", r"(?:bring|haul|pull|chop|hack|tak)(?:e?s|ing) (?:down|back) $", ""),
    ("rival", "", r" (?:is|was|gets) (?:fouled|brought down|tripped)| (?:wins|draws|earns) a"),
    (
        "player",
        r"(?:(?:foul|fouled|down|tripped|play|ball) by|(?:card|booking|yellow) (?:to|for)) $",
        "",
    ),
)
_PENALTY_CUES = (
    ("rival", r"(?:conceded|fouled|down|tripped|foul) by $", ""),
    ("rival", "", r" (?:fouls|trips|brings down|concedes|gives away)"),
    ("player", r"(?:foul on|fouls|trips|brings down) $", ""),
    ("player", "", r" (?:is|was) (?:fouled|brought down|tripped)| (?:wins|draws) a"),
)
_CHANGE_CUES = (
    ("player", r"(?:replaced by|way for|off for|on comes|(?:brings?|sends?) on) $", ""),
    ("player", "", r" (?:replaces|replacing|(?:(?:comes|coming|is|steps) )?(?:on|in)\b)"),
    ("mate", r"(?:replaces|replacing|(?:on|in) for|to replace|place of|off (?:goes|comes)) $", ""),
    ("mate", "", r" (?:is replaced|makes way|(?:comes|goes|is taken) off)"),
)


def _restart_cues(restart: str) -> Iterable[tuple[str, str, str]]:
    taking = r"(?:takes|will take|swings|whips|curls|delivers|floats|sends|launches|stands over)"
    return (
        ("player", f"{restart}(?: kick)? (?:from|by) $", ""),
        ("player", "", rf"(?:’s| {taking} (?:in |over )?(?:an?|the|his))(?: \w+)? {restart}"),
    )


# For each action: a slot, and what stands before and after a name that belongs in it.
CUES: Mapping[Action, Iterable[tuple[str, str, str]]] = {
    **dict.fromkeys(ATTEMPTS, _SHOT_CUES),
    **dict.fromkeys((Action.FOUL, Action.YELLOW_CARD, Action.RED_CARD), _FOUL_CUES),
    Action.PENALTY_AWARDED: _PENALTY_CUES,
    Action.SUBSTITUTE: _CHANGE_CUES,
    Action.OWN_GOAL: (("rival", "own goal by $", ""), ("rival", "", r" .*\bhis own\b")),
    Action.INJURY: (("player", r"injury(?: to)? $", ""),),
    Action.OFFSIDE: (
        ("player", "", r" (?:is|was|gets|strays|has|had)\b[^,]*\b(?:offside|flagged)"),
    ),
    Action.CORNER_KICK: _restart_cues("corner"),
    Action.FREE_KICK: _restart_cues("free.kick"),
    Action.GOAL_KICK: _restart_cues("goal.kick"),
    Action.THROW_IN: _restart_cues("throw"),
    Action.PASS: (("player", "", r" (?:tries|attempts|plays|sends|overhits)\b[^,]*\bpass"),),
    Action.CLEARANCE: (
        ("player", r"(?:cleared|clearance|away|clear) (?:by|from) $", ""),
        (
            "player",
            "",
            r"(?: [a-z]+){0,3} (?:clears|intercepts|(?:heads|nods|hooks) (?:it )?clear)",
        ),
    ),
}
# Actions whose doer is simply the subject of the sentence; any other needs a cue.
DONE_BY_SUBJECT = ATTEMPTS | {Action.FOUL, Action.YELLOW_CARD, Action.RED_CARD, Action.INJURY}


@dataclass(frozen=True, slots=True)
class Glossary:
    """What a whole commentary shows about its words, all of them folded."""

    teams: frozenset[str]
    team_of: Mapping[str, str]  # By surname.
    common: frozenset[str]  # Written without a capital, and with one only to open a sentence.
    names: frozenset[str]  # Written with a capital in mid-sentence, and hardly ever without.

    @staticmethod
    def of(lines: Sequence[str]) -> "Glossary":
        text = "\n".join(lines)
        bracketed = "\n".join(line for line in lines if "(" in line)
        pairs = sorted(set(AFFILIATION.findall(bracketed)))
        surnames = {_surname(player) for player, _ in pairs}
        team_of = {
            _surname(player): fold(team)
            for player, team in pairs
            if _surname(team) not in surnames or fold(team) in _known_teams()
        }
        lower = Counter(re.findall(r"\b[a-z]+\b", text))
        upper = Counter(word.lower() for word in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b", text))
        names = {word for word, times in upper.items() if times >= lower[word]} - ORDINARY
        teams = _known_teams().union(team_of.values())
        return Glossary(teams, team_of, frozenset(lower - upper) - names, frozenset(names))


@cache
def _known_teams() -> frozenset[str]:
    clubs = (
        name for club in CLUBS.values() for name in (club.name, *club.spellings, *club.nicknames)
    )
    return frozenset(map(fold, (*clubs, *Nations.read(SHIPPED).ratings)))


@cache
def _cues(action: Action) -> list[tuple[str, re.Pattern[str], re.Pattern[str]]]:
    return [
        (slot, re.compile(precedes, re.IGNORECASE), re.compile(follows))
        for slot, precedes, follows in CUES.get(action, ())
    ]


def _surname(name: str) -> str:
    return fold(name).rpartition(" ")[2]


class Naming:
    """Swaps the names in one line for slots, a sentence at a time."""

    def __init__(self, action: Action, glossary: Glossary) -> None:
        self._action = action
        self._glossary = glossary
        self._slots: dict[str, str] = {}  # By surname, or by a team's whole name.

    def template(self, sentence: str) -> str | None:
        pieces, position, slots = [], 0, dict(self._slots)
        for start, end in _name_spans(sentence):
            name, before, after = fold(sentence[start:end]), sentence[:start], sentence[end:]
            is_team = name in self._glossary.teams or ANNOUNCES_TEAM.match(before)
            key = name if is_team else _surname(name)
            slot = slots.get(key) or (
                self._team_slot(name, before, slots) if is_team else self._part(before, after)
            )
            is_taken = key not in slots and slot in slots.values()
            if slot is None or is_taken or (name in self._glossary.common and not before):
                return None
            slots[key] = slot
            pieces += [sentence[position:start], f"{{{slot}}}"]
            position = end
        pieces.append(sentence[position:])
        if self._glossary.names.intersection(WORDS.findall(" ".join(pieces[::2]))) - PARTICLES:
            return None  # A name that was typed without its capital.
        self._slots = slots
        return "".join(pieces)

    def _team_slot(self, name: str, before: str, slots: Mapping[str, str]) -> str | None:
        if NOT_PEOPLE.search(before) or before.endswith(" by ") or self._action is Action.OWN_GOAL:
            return None
        for surname, slot in slots.items():
            if slot == "player" and surname in self._glossary.team_of:
                return "team" if self._glossary.team_of[surname] == name else "opponents"
        is_offence = CUES.get(self._action) is _FOUL_CUES
        return "team" if ANNOUNCES_TEAM.search(before) and not is_offence else None

    def _part(self, before: str, after: str) -> str | None:
        for slot, precedes, follows in _cues(self._action):
            if follows.match(after) and precedes.search(before):
                return None if NOT_PEOPLE.search(before) and not precedes.pattern else slot
        is_subject = ACTS.match(after) and not NOT_PEOPLE.search(before)
        return "player" if is_subject and self._action in DONE_BY_SUBJECT else None


def _name_spans(sentence: str) -> list[tuple[int, int]]:
    """Runs of words with a capital, and any “van” or “de” that leads into one."""
    ends: dict[int, int] = {}
    start = end = None
    for word in WORDS.finditer(sentence):
        text = word[0]
        is_name = not text.islower() and text.lower().partition("-")[0] not in ORDINARY
        if not is_name and text not in PARTICLES:
            start = None
            continue
        if start is None or sentence[end : word.start()] != " ":
            start = word.start()
        end = word.end()
        if is_name:
            ends[start] = end
    return list(ends.items())
