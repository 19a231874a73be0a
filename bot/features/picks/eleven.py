"""`!namexi`: Name the XI, in which a member picks a club's starters before they are announced."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.limits import CHOICES
from bot.core.markup import listed, plain, timestamp
from bot.core.reply import Call, Checklist, ChecklistItem, Choice, Reply
from bot.core.request import TERMINAL_ID, Request
from bot.core.scorelines import versus
from bot.features.picks.calendar import Calendar, kickoff_of
from bot.features.picks.cards import Game
from bot.features.picks.league import (
    REMOVED,
    PredictionLeague,
    asked_at,
    is_in_private,
    require_on,
)
from bot.language.entities import EntityKind, find_entities
from inference.football.formations import PLAYERS
from inference.football.names import player_index
from inference.football.records import Fixture, Line, Player, PlayerStatus
from inference.predictor import Predictor
from inference.state.career import LAST_MATCH, STARTED

NAME = "namexi"
NAME_THE_XI = Choice("Name the XI", Call(NAME), private=True)
TABLE = Choice("The XI table", Call("leaderboard", options={"game": "xi"}))
NEXT_NAME = re.compile(r"[,;\n/|•·&]|\band\b", re.IGNORECASE)
SWAP = re.compile(r"\s+(?:in\s+)?(?:for|instead of)\s+", re.IGNORECASE)
KEEP = ("same", "unchanged", "keep")
LINES = [*Line, None]
MOST_DIFFERENCES = 4  # Any more are counted, not listed.


@dataclass(frozen=True, slots=True)
class Selection:
    """One club in one match, with the players to choose from, the likeliest first."""

    fixture: Fixture
    club: str
    squad: tuple[Player, ...]

    @property
    def side(self) -> int:
        return int(self.club == self.fixture.away)

    @property
    def opponent(self) -> str:
        return self.fixture.home if self.side else self.fixture.away

    def call(self, **options: tuple[int, ...]) -> Call:
        return Call(NAME, options={"match": self.fixture.id, "side": self.side, **options})


def name_eleven(league: PredictionLeague, request: Request) -> Reply:
    require_on(request)
    if not league.has_sheets:
        raise RefusalError("I cannot mark an XI while my line-up feed is switched off.")
    predictor, member = request.predictor, request.origin.member
    selection, typed = _selection(request, predictor, league.calendar(predictor))
    fixture = selection.fixture
    if len(selection.squad) < PLAYERS:
        raise RefusalError(f"I do not know {selection.club}’s squad, so I cannot mark an XI.")
    side, *codes = league.cards.own(member, Game.ELEVEN, [fixture]).get(fixture.id, [None])
    own = _players(codes, predictor) if side == selection.side else []
    if _is_locked(selection, request):
        return _locked(league, request, selection, own)
    last = _last_eleven(selection, predictor, request)
    is_swap = bool(SWAP.search(typed))
    if ticked := request.numbers("starters"):
        named = _players(ticked, predictor)
    elif typed:
        named = last if typed.lower() in KEEP else _read_players(typed, selection, own or last)
    else:
        is_shown = own and is_in_private(request)
        return _invitation(request, predictor, selection, own if is_shown else [], last)
    if len({player.code for player in named}) != PLAYERS:
        raise RefusalError(f"That makes {len(set(named))} players, and an XI needs {PLAYERS}.")
    answer = [selection.side, *(player.code for player in named)]
    entrant = league.cards.add(request.origin, Game.ELEVEN, {fixture: answer}, asked_at(request))
    league.opponent.play(predictor, fixture, request.now)
    lines = [f"✅ **Your {selection.club} XI** against {selection.opponent} is saved."]
    is_secret = is_swap and own and not is_in_private(request)
    if not is_secret:
        ours = league.opponent.eleven(fixture, selection.side)
        lines += [_in_lines(named), _differences(named, ours)]
    lines += [_until(fixture), REMOVED * entrant.is_removed]
    return Reply(
        "\n".join(filter(None, lines)),
        buttons=[Choice("Change it", selection.call(), selection.club, private=True), TABLE],
        data=_data(selection, [] if is_secret else named),
    )


def _selection(request: Request, predictor: Predictor, calendar: Calendar) -> tuple[Selection, str]:
    """With whatever was typed about players."""
    options, typed = request.options, request.text_of("players")
    if "match" in options:
        fixture = calendar.by_id.get(str(options["match"]))
        if fixture is None:
            raise RefusalError("That match is no longer on my fixture list.")
        club = fixture.away if options.get("side") else fixture.home
        return Selection(fixture, club, predictor.squad(club)), typed
    named = str(options.get("club", ""))
    first = next(iter(find_entities(typed, request)), None)
    if first and first.kind is EntityKind.CLUB:
        named, typed = first.value, typed[first.typed.start + len(first.typed) :].lstrip(" :,\n")
    club = request.club(named)
    fixture = calendar.match_meant(asked_at(request), [club])
    if fixture is None:
        raise RefusalError(f"I know of no coming match for {club}.")
    return Selection(fixture, club, predictor.squad(club)), typed


def _is_locked(selection: Selection, request: Request) -> bool:
    fixture, moment = selection.fixture, asked_at(request)
    is_announced = bool(fixture.home_sheet or fixture.away_sheet)
    return is_announced or not fixture.is_to_come(moment) or moment >= Game.ELEVEN.deadline(fixture)


def _players(codes: Sequence[int | None], predictor: Predictor) -> list[Player]:
    """A player whom we have since forgotten is left out."""
    careers = predictor.state.squads.careers
    return [careers[code].player for code in codes if code in careers]


def _last_eleven(selection: Selection, predictor: Predictor, request: Request) -> list[Player]:
    """In the league, as cup sides are rotated. The likeliest stand in for any who have left."""
    club, now = selection.club, request.now
    begun = (each for each in predictor.fixtures if each.is_league and kickoff_of(each) <= now)
    own = [each for each in begun if club in (each.home, each.away)]
    announced = own[-1].starters(int(club == own[-1].away)) if own else ()

    def has_started(player: Player) -> bool:
        if announced:
            return player.code in announced
        return bool(predictor.state.squads.career(player.code).traces[STARTED, LAST_MATCH] > 0.5)

    ranked = sorted(selection.squad, key=lambda player: not has_started(player))
    keepers = [player for player in ranked if player.line is Line.KEEPER]
    return [*keepers[:1], *(player for player in ranked if player not in keepers)][:PLAYERS]


def _read_players(typed: str, selection: Selection, start: Sequence[Player]) -> list[Player]:
    """Eleven names, or changes to `start` such as “Saka for Madueke”."""
    index = player_index(selection.squad)
    items = [item.strip() for item in NEXT_NAME.split(typed) if item.strip()]
    if not SWAP.search(typed):
        names = items if len(items) > 1 or index.matches(typed) else typed.split()
        return list(dict.fromkeys(map(index.find, names)))
    eleven = list(start)
    for item in items:
        if len(pair := SWAP.split(item)) != 2:
            raise UsageError(f"Write each change like `Saka for Madueke`, not “{item}”.")
        coming, going = (index.matches(name) for name in pair)
        benched = [each for each in coming if each not in eleven]
        starting = [each for each in going if each in eleven]
        new, old = index.only(pair[0], benched or coming), index.only(pair[1], starting or going)
        if new in eleven or old not in eleven:
            wrong = f"{new.name} is already" if new in eleven else f"{old.name} is not"
            raise RefusalError(f"{wrong} in that XI.")
        eleven[eleven.index(old)] = new
    return eleven


def _invitation(
    request: Request,
    predictor: Predictor,
    selection: Selection,
    own: Sequence[Player],
    last: Sequence[Player],
) -> Reply:
    start, fixture = own or last, selection.fixture
    others = [player for player in selection.squad if player not in start]
    others.sort(key=lambda player: bool(_fitness(player, predictor)))
    offered = sorted([*start, *others][:CHOICES], key=lambda player: LINES.index(player.line))
    items = [
        ChecklistItem(each.name, each.code, each in start, _note(each, predictor))
        for each in offered
    ]
    lines = [
        f"Who starts for **{selection.club}** against {selection.opponent}? "
        "You get a point for each starter that you name, and I play too.",
        f"**{'Your XI' if own else 'Their last league XI'}:** {_in_lines(start)}",
    ]
    if request.origin.member == TERMINAL_ID:  # It has no menus.
        lines.append(f"**The rest:** {_in_lines([each for each in offered if each in others])}")
    new = next((each for each in others if each.line is start[-1].line), start[0])
    example = f"{request.prefix}{NAME} {selection.club} {new.name} for {start[-1].name}"
    keep = selection.call(starters=tuple(player.code for player in last))
    return Reply(
        "\n".join([*lines, f"You can also type changes: `{example}`.", _until(fixture)]),
        title="Name the XI",
        checklist=Checklist("Choose eleven", selection.call(), "starters", items, PLAYERS),
        buttons=[Choice("Go with their last XI", keep, f"{selection.club} same", True), TABLE],
        data=_data(selection, own) | {"last": [player.name for player in last]},
    )


def _locked(
    league: PredictionLeague, request: Request, selection: Selection, own: Sequence[Player]
) -> Reply:
    fixture = selection.fixture
    lines = [f"Name the XI is locked for {versus(fixture)}."]
    data = _data(selection, [])
    if own and (starters := fixture.starters(selection.side)):
        ours = league.opponent.eleven(fixture, selection.side)
        named, mine = (sum(each.code in starters for each in xi) for xi in (own, ours))
        against = f", and I named {mine}" if ours else ""
        lines.append(f"You named **{named}** of {selection.club}’s {PLAYERS}{against}.")
        data = _data(selection, own) | {"named": named}
    buttons = [TABLE]
    coming = league.calendar(request.predictor).next_match(selection.club, kickoff_of(fixture))
    if coming:
        following = replace(selection, fixture=coming)
        label = f"Name it against {following.opponent}"
        buttons.insert(0, Choice(label, following.call(), selection.club, private=True))
    is_attempt = bool(request.numbers("starters") or "named" not in data)
    return Reply("\n".join(lines), buttons=buttons, data=data, ok=not is_attempt)


def _fitness(player: Player, predictor: Predictor) -> str:
    status = predictor.state.squads.career(player.code).fitness.status
    return "" if status is PlayerStatus.AVAILABLE else status.value


def _note(player: Player, predictor: Predictor) -> str:
    return " · ".join(filter(None, [player.line, _fitness(player, predictor)])).capitalize()


def _in_lines(players: Sequence[Player]) -> str:
    lines = ([plain(each.name) for each in players if each.line is line] for line in LINES)
    return "; ".join(", ".join(names) for names in lines if names)


def _differences(named: Sequence[Player], ours: Sequence[Player]) -> str:
    if not ours:
        return ""
    mine, theirs = (
        [plain(each.name) for each in one if each.code not in {p.code for p in other}]
        for one, other in ((ours, named), (named, ours))
    )
    if len(mine) > MOST_DIFFERENCES:
        return f"My XI has {PLAYERS - len(mine) or 'none'} of those."
    return (
        f"I have {listed(mine)} where you have {listed(theirs)}." if mine else "That is my XI too."
    )


def _until(fixture: Fixture) -> str:
    when = timestamp(Game.ELEVEN.deadline(fixture), "R")
    return f"-# It locks {when}, or sooner if the XIs are announced." if fixture.kickoff else ""


def _data(selection: Selection, named: Sequence[Player]) -> dict[str, object]:
    fixture = selection.fixture
    starters = [{"name": player.name, "code": player.code} for player in named]
    return {"home": fixture.home, "away": fixture.away, "club": selection.club, "xi": starters}


def name_eleven_command(league: PredictionLeague) -> Command:
    return Command(
        NAME,
        partial(name_eleven, league),
        Section.PICKS,
        "Name your club’s XI before it is announced, and try to beat mine.",
        usage="[club] [<player> for <player>, … | eleven names | same]",
        examples=["namexi", "namexi Arsenal same"],
        details=(
            "The menu starts from the club’s last league XI. You get a point for each starter "
            "that you name, for one side of each match. It locks when the XIs are announced, or 75 "
            "minutes before kick-off if that is sooner. `!leaderboard xi` is its table."
        ),
        aliases=["myxi", "pickxi"],
        options=[
            Option("club", "Yours by default", complete=complete_club),
            Option("players", "Eleven names, or changes such as “Saka for Madueke”"),
        ],
        private=True,
        is_offered=lambda request: request.has_picks,
    )
