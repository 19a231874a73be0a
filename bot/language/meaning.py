"""Makes a typed call of an intent and the entities that came with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.core.errors import RefusalError, UsageError
from bot.core.reply import Call, Value
from bot.core.request import Request
from bot.language.entities import RESULTS, WORDS, Entity, EntityKind, next_opponent, own_club
from bot.language.index import index_of
from bot.language.match_options import MatchReader
from bot.language.match_words import SIDES, VENUES, name_of, read_sides, result_in
from bot.language.message import HOME_OR_AWAY, Message, Options, codes_of
from bot.language.options import club_called
from inference.intents.model import Intent

# The command that answers each intent, and the options that the intent alone gives it.
CALLS: dict[Intent, tuple[str, Options]] = {
    Intent.FORECAST: ("predict", {}),
    Intent.ROUND: ("predict", {"round": "next"}),
    Intent.BOTH_SCORE: ("predict", {"question": "both_score"}),
    Intent.OVER: ("predict", {"question": "over"}),
    Intent.UNDER: ("predict", {"question": "under"}),
    Intent.CLEAN_SHEET: ("predict", {"question": "clean_sheet"}),
    Intent.SCORER: ("predict", {"question": "scorers"}),
    Intent.FIRST_SCORER: ("predict", {"question": "first_scorer"}),
    Intent.WHY: ("predict", {"question": "why"}),
    Intent.MORE: ("predict", {"question": "more"}),
    Intent.LINEUP: ("lineup", {}),
    Intent.LAST_LINEUP: ("lineup", {"last": 1}),
    Intent.INJURIES: ("injuries", {}),
    Intent.PLAYER: ("player", {}),
    Intent.TOP_SCORERS: ("scorers", {}),
    Intent.MEETINGS: ("h2h", {}),
    Intent.FIXTURES: ("fixtures", {}),
    Intent.NEXT_FIXTURE: ("fixtures", {"limit": 1}),
    Intent.SCORES: ("scores", {}),
    Intent.TABLE: ("table", {}),
    Intent.TITLE: ("table", {"race": "title"}),
    Intent.TOP_FOUR: ("table", {"race": "top_four"}),
    Intent.RELEGATION: ("table", {"race": "relegation"}),
    Intent.SCOUT: ("scout", {}),
    Intent.FORM: ("scout", {"form": 1}),
    Intent.TACTICS: ("tactics", {}),
    Intent.SIMULATE: ("simulate", {}),
    Intent.WORLD_CUP: ("worldcup", {}),
    Intent.PICK: ("pick", {}),
    Intent.PICKS: ("picks", {}),
    Intent.NAME_XI: ("namexi", {}),
    Intent.LEADERBOARD: ("leaderboard", {}),
    Intent.CLUB: ("club", {}),
    Intent.HELP: ("help", {}),
    Intent.ACCURACY: ("accuracy", {}),
    Intent.SUBSCRIPTIONS: ("subscriptions", {}),
}
RESULT_OPTIONS = {EntityKind.WIN: "win", EntityKind.DRAW: "draw", EntityKind.LOSE: "loss"}
OTHER_RACES = {
    "promotion": r"\bpromot|\b(go(es|ing)?|com(es?|ing)) (straight )?(back )?up\b",
    "play-offs": r"\bplay ?off",
}
PENALTIES = {"penalty", "penalties", "pen", "pens", "pk", "pks"}
COUNTING = {"most", "many", "scored", "missed", "without", "excluding", "non"}
PERIODS = {EntityKind.MONTH: "month", EntityKind.ROUND: "round"}


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: Intent
    message: Message

    @property
    def _request(self) -> Request:
        return self.message.request

    @property
    def command(self) -> str:
        return CALLS[self.intent][0]

    def call(self) -> Call:
        """It may raise a question about a name."""
        if self.intent is Intent.PICK:
            return self._pick()
        options = CALLS[self.intent][1] | self._options()
        given = {name: value for name, value in options.items() if value not in (None, "", ())}
        return Call(self.command, options={name: _plain(value) for name, value in given.items()})

    def _options(self) -> Options:
        reader = MatchReader(self.intent, self.message)
        match self.command:
            case "predict" | "tactics" | "simulate":
                return reader.whole_round() or {"round": None, **reader.options()}
            case "lineup" if self.intent is Intent.LAST_LINEUP:
                return {"club": self._club()}
            case "lineup":
                return reader.options()
            case "injuries":
                players = self.message.players()
                return {"player": codes_of(players)} if players else {"club": self._clubs()}
            case "player":
                return self._player()
            case "scorers":
                return self._scorers()
            case "scout":
                is_next = any(each.words == "next" for each in self.message.entities)
                return {"club": self._club() or (self.message.them() if is_next else None)}
            case "namexi":
                return {"club": self._club(or_earlier=False)}
            case "club":
                return {"club": self._last_named()}
            case "h2h":
                return self._pair(self._request.earlier_clubs)
            case "fixtures" | "scores":
                return self._listing()
            case "table":
                return self._table()
            case "worldcup":
                years = [
                    each.words for each in self.message.of_kind(*WORDS) if each.words.isdecimal()
                ]
                return {
                    "year": next(iter(years), None),
                    "team": self.message.first(EntityKind.NATION),
                }
            case "leaderboard":
                periods = (PERIODS[each.kind] for each in self.message.of_kind(*PERIODS))
                return {"period": next(periods, None)}
        return {}

    def _club(self, *, or_earlier: bool = True) -> str | None:
        """For a question about one club: a named one comes before “we”."""
        request = self._request
        if named := self.message.of_kind(EntityKind.CLUB, EntityKind.NATION):
            words = read_sides(self.message.entities, request)
            name = name_of(named[0], request)
            is_ours = words.opponent == name and self.message.of_kind(EntityKind.US)
            if is_ours and self.command in ("lineup", "injuries", "scorers"):
                return own_club(request)  # As in “who are we missing for Spurs”.
            return club_called(name, request)
        if self.message.of_kind(EntityKind.THEM):
            return self.message.them()
        if self.message.of_kind(EntityKind.US):
            return own_club(request)
        for entity in self.message.of_kind(EntityKind.PLAYER)[:1]:
            return index_of(request).club_of[self.message.player(entity).code]
        return next(iter(self._request.earlier_clubs), None) if or_earlier else None

    def _clubs(self) -> Value | None:
        """Both in “us and Spurs”, but only ours in “who are we missing for Spurs”."""
        request = self._request
        names: list[str] = [
            name_of(each, request) for each in self.message.of_kind(EntityKind.CLUB)
        ]
        for first, second in pairwise(self.message.entities):
            is_joined = second.words == "and" or second.kind is EntityKind.VERSUS
            if first.kind is EntityKind.US and first.words == "us" and is_joined:
                names.insert(0, own_club(request))
        for derby in self.message.of_kind(EntityKind.DERBY):
            if derby.values and not self.message.of_kind(*SIDES):
                names += derby.values[0]
        clubs = tuple(dict.fromkeys(club_called(name, request) for name in names))
        return clubs if len(clubs) > 1 else self._club()

    def _scorers(self) -> Options:
        words = {each.words for each in self.message.entities}
        if PENALTIES.isdisjoint(words):
            return {"club": self._club(or_earlier=False), **self._competition()}
        if words & COUNTING:
            raise RefusalError("I don’t count penalties, but I can say who takes a club’s.")
        return {"club": self._club(), "penalties": 1}

    def _last_named(self) -> str:
        if not (named := self.message.of_kind(EntityKind.CLUB)):
            raise UsageError("Which club?")
        return club_called(name_of(named[-1], self._request), self._request)

    def _competition(self) -> Options:
        return {"competition": self.message.first(EntityKind.COMPETITION)}

    def _pair(self, otherwise: Sequence[str] = ()) -> Options:
        words, own = read_sides(self.message.entities, self._request), own_club(self._request)
        named = [club_called(name, self._request) for name in (words.club, words.opponent) if name]
        is_both = not named and len(otherwise) > 1 and self.command == "h2h"
        if self.message.of_kind(EntityKind.THEM) and named in ([], [own]) and not is_both:
            named.append(self.message.them())
        if words.opponent and not words.club and named != [own]:
            named.insert(0, own)
        for ground in self.message.of_kind(EntityKind.GROUND):
            if ground.values[0] and set(ground.values).isdisjoint(named):
                named.append(ground.values[0])
        if self.command == "h2h" and len(named) == 1 and named != [own]:
            named.insert(0, own)
        return dict(zip(("club", "opponent"), named or otherwise, strict=False))

    def _listing(self) -> Options:
        is_past = self.command == "scores"
        options = self._competition()
        for day in self.message.of_kind(EntityKind.DAY)[:1]:
            if not day.values:
                raise UsageError(f"There is no such day as “{day.typed}”.")
            options["day"] = day.values[-is_past].isoformat()
        if not is_past:
            options["round"] = self.message.round()
            for month in self.message.of_kind(EntityKind.MONTH)[:1]:
                options["month"] = f"{month.value:%Y-%m}"
        is_open = not any(options.values())
        options |= self._pair(self._request.earlier_clubs if is_open else ())
        if "club" not in options and self.message.of_kind(EntityKind.PLAYER):
            options["club"] = self._club()
        if not is_past and not is_open and self.message.entities[-1].words == "all":
            options.setdefault("club", "all")
        if not (is_past or "opponent" in options or self.message.asks_where):
            venues = {VENUES[each.kind] for each in self.message.of_kind(*HOME_OR_AWAY)}
            options["venue"] = venues.pop() if len(venues) == 1 else None
        if self.intent is Intent.NEXT_FIXTURE:
            if is_open and "club" not in options:
                options["club"] = own_club(self._request)
            if "opponent" in options or options.get("day") or options.get("round"):
                options["limit"] = None
        return options

    def _table(self) -> Options:
        entities, request = self.message.entities, self._request
        competition = self.message.first(EntityKind.COMPETITION)
        is_prize = self.intent is Intent.TOP_FOUR and competition == "champions-league"
        options: Options = {"competition": None if is_prize else competition}
        said = " ".join(each.words for each in entities)
        for race, pattern in OTHER_RACES.items():
            if re.search(pattern, said):
                options["race"] = race
        supposed = [at for at, each in enumerate(entities) if each.kind is EntityKind.IF]
        clause = _first_result(entities[supposed[0] :]) if supposed else []
        words = read_sides(clause, request)
        if not (result := result_in(clause, words, request)):
            return options | {"club": self._club(or_earlier=False)}
        options |= replace(self, message=Message(clause, request))._pair(
            self._request.earlier_clubs
        )
        club = str(options.setdefault("club", own_club(request)))
        options.setdefault("opponent", next_opponent(club, request))
        return options | {"result": RESULT_OPTIONS[result]}

    def _player(self) -> Options:
        index, named = index_of(self._request), self.message.of_kind(EntityKind.PLAYER)
        is_known = all(each.values and each.values[0].code in index.club_of for each in named)
        if len(named) == 1 and not is_known:
            return {"name": named[0].typed}
        clubs = {club for each in self.message.of_kind(EntityKind.CLUB) for club in each.values}
        theirs = {index.club_of.get(player.code) for each in named for player in each.values}
        if len(self.message.entities) == 2 and clubs and clubs.isdisjoint(theirs):
            return {"name": self._request.text}
        if players := self.message.players()[:2]:
            return {"player": codes_of(players)}
        if not self._request.command:
            raise UsageError("Which player?")
        return {"name": self._request.text}

    def _pick(self) -> Call:
        options = MatchReader(Intent.FORECAST, self.message).options()
        if not isinstance(score := options.get("score"), tuple):
            raise UsageError("What score?")
        sides = options["club"], "{}-{}".format(*score), options.get("opponent", "")
        return Call("pick", " ".join(map(str, sides)).strip())


def _first_result(entities: Sequence[Entity]) -> Sequence[Entity]:
    """Up to the end of “if we beat Spurs”, in “if we beat Spurs do we win the league”."""
    results = [at for at, each in enumerate(entities) if each.kind in RESULTS]
    return entities[: results[1]] if len(results) > 1 else entities


def _plain(value: Value) -> Value:
    """As a button's token would give it back."""
    if isinstance(value, tuple):
        return tuple(each if isinstance(each, int) else str(each) for each in value)
    return value if isinstance(value, int) else str(value)
