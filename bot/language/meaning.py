"""Makes a typed call of an intent and the entities that came with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.core.errors import RefusalError, UsageError
from bot.core.reply import Call, Value
from bot.core.request import Request, TypedText
from bot.language import dates
from bot.language.clauses import read_clauses
from bot.language.entities import WORDS, Entity, EntityKind, next_opponent, own_club
from bot.language.index import index_of
from bot.language.match_words import (
    SIDES,
    Clause,
    ClauseKind,
    MatchWords,
    name_of,
    read_score,
    read_sides,
    read_venue,
    result_in,
    them,
    word_before,
)
from bot.language.matchup import FORMATION_OPTIONS, coded_clauses, with_what_ifs
from bot.language.options import choose_player, club_called
from inference.football.records import Line, Player
from inference.forecast import Strength, Venue
from inference.intents.model import Intent

Options = dict[str, Value | None]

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
}
ABOUT_A_PLAYER = (Intent.SCORER, Intent.FIRST_SCORER, Intent.CLEAN_SHEET, Intent.LINEUP)
RESULTS = {EntityKind.WIN: "win", EntityKind.DRAW: "draw", EntityKind.LOSE: "loss"}
ASKING = {"will", "is", "does", "would", "can", "should", "who", "chance", "chances", "think"}
PRONOUNS = {"he", "hes", "him", "his"}
PERIODS = {EntityKind.MONTH: "month", EntityKind.ROUND: "round"}


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: Intent
    entities: Sequence[Entity]
    request: Request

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
        match self.command:
            case "predict" | "tactics" | "simulate":
                return self._round() or self._match()
            case "lineup":
                return (
                    {"club": self._club()} if self.intent is Intent.LAST_LINEUP else self._match()
                )
            case "injuries":
                players = self._players(self.entities)
                return {"player": players[0].code} if len(players) == 1 else self._injured(players)
            case "player":
                return self._player()
            case "scorers":
                return {"club": self._club(or_earlier=False), **self._other_competition()}
            case "scout":
                is_next = any(each.words == "next" for each in self.entities)
                return {"club": self._club() or (self._them() if is_next else None)}
            case "namexi":
                return {"club": self._club(or_earlier=False)}
            case "club":
                return {"club": self._last_named()}
            case "h2h":
                return self._pair(self._earlier_pair())
            case "fixtures" | "scores":
                return self._listing()
            case "table":
                return self._table()
            case "worldcup":
                years = [each.words for each in self._all(*WORDS) if each.words.isdecimal()]
                return {"year": next(iter(years), None), "team": self._first(EntityKind.NATION)}
            case "leaderboard":
                return {"period": next((PERIODS[each.kind] for each in self._all(*PERIODS)), None)}
        return {}

    def _injured(self, players: Sequence[Player]) -> Options:
        """One club's list covers several of its players."""
        clubs = {self.request.predictor.club_of(player.code) for player in players}
        return {"player": players[0].code} if len(clubs) > 1 else {"club": self._club()}

    def _all(self, *kinds: EntityKind) -> list[Entity]:
        return [entity for entity in self.entities if entity.kind in kinds]

    def _first(self, kind: EntityKind) -> Value | None:
        return next((entity.value for entity in self._all(kind)), None)

    @property
    def _earlier(self) -> Mapping[str, Value]:
        return self.request.earlier.options if self.request.earlier else {}

    def _earlier_pair(self) -> list[str]:
        return [str(self._earlier[side]) for side in ("club", "opponent") if side in self._earlier]

    def _resolved(self, name: str) -> str:
        """A nation is left as typed, for `!simulate`."""
        is_nation = any(each.typed == name for each in self._all(EntityKind.NATION))
        return name if is_nation else club_called(name, self.request)

    def _club(self, *, or_earlier: bool = True) -> str | None:
        """For a question about one club: a named one comes before “we”."""
        request = self.request
        if named := self._all(EntityKind.CLUB, EntityKind.NATION):
            words = read_sides(self.entities, request)
            is_ours = words.opponent == name_of(named[0], request) and self._all(EntityKind.US)
            if is_ours and self.command in ("lineup", "injuries", "scorers"):
                return own_club(request)  # As in “who are we missing for Spurs”.
            return club_called(name_of(named[0], request), request)
        if self._all(EntityKind.THEM):
            return self._them()
        if self._all(EntityKind.US):
            return own_club(request)
        for entity in self._all(EntityKind.PLAYER)[:1]:
            return index_of(request.predictor).club_of[self._choose(entity).code]
        return next(iter(self._earlier_pair()), None) if or_earlier else None

    def _last_named(self) -> str:
        if not (named := self._all(EntityKind.CLUB)):
            raise UsageError("Which club?")
        return club_called(name_of(named[-1], self.request), self.request)

    def _them(self) -> str:
        if club := them(self.request):
            return club
        raise RefusalError(f"I have no coming fixture for {own_club(self.request)}. Name a club.")

    def _other_competition(self) -> Options:
        return {"competition": self._first(EntityKind.COMPETITION)}

    def _pair(self, otherwise: Sequence[str] = ()) -> Options:
        words, own = read_sides(self.entities, self.request), own_club(self.request)
        named = [club_called(name, self.request) for name in (words.club, words.opponent) if name]
        if self._all(EntityKind.THEM) and named in ([], [own]):
            named.append(self._them())
        if words.opponent and not words.club and named != [own]:
            named.insert(0, own)
        for ground in self._all(EntityKind.GROUND):
            if ground.values[0] and set(ground.values).isdisjoint(named):
                named.append(ground.values[0])
        if self.command == "h2h" and len(named) == 1 and named != [own]:
            named.insert(0, own)
        return dict(zip(("club", "opponent"), named or otherwise, strict=False))

    def _listing(self) -> Options:
        is_past = self.command == "scores"
        options = self._other_competition()
        for day in self._all(EntityKind.DAY)[:1]:
            if not day.values:
                raise UsageError(f"There is no such day as “{day.typed}”.")
            options["day"] = day.values[-is_past].isoformat()
        if not is_past:
            options["round"] = self._first(EntityKind.ROUND)
            for month in self._all(EntityKind.MONTH)[:1]:
                options["month"] = f"{month.value:%Y-%m}"
        is_open = not any(options.values())
        options |= self._pair(self._earlier_pair() if is_open else ())
        if "club" not in options and self._all(EntityKind.PLAYER):
            options["club"] = self._club()
        if self.intent is Intent.NEXT_FIXTURE:
            if is_open and "club" not in options:
                options["club"] = own_club(self.request)
            if "opponent" in options or options.get("day") or options.get("round"):
                options["limit"] = None
        return options

    def _table(self) -> Options:
        entities, request = self.entities, self.request
        competition = self._first(EntityKind.COMPETITION)
        is_prize = self.intent is Intent.TOP_FOUR and competition == "champions-league"
        options: Options = {"competition": None if is_prize else competition}
        supposed = [at for at, each in enumerate(entities) if each.kind is EntityKind.IF]
        clause = _first_result(entities[supposed[0] :]) if supposed else []
        words = read_sides(clause, request)
        if not (result := result_in(clause, words, request)):
            return options | {"club": self._club(or_earlier=False)}
        options |= replace(self, entities=clause)._pair(self._earlier_pair())
        club = str(options.setdefault("club", own_club(request)))
        options.setdefault("opponent", next_opponent(club, request))
        return options | {"result": RESULTS[result]}

    def _player(self) -> Options:
        index, named = index_of(self.request.predictor), self._all(EntityKind.PLAYER)
        is_known = all(each.values and each.values[0].code in index.club_of for each in named)
        if len(named) == 1 and not is_known:
            return {"name": named[0].typed}
        clubs = {club for each in self._all(EntityKind.CLUB) for club in each.values}
        theirs = {index.club_of.get(player.code) for each in named for player in each.values}
        if len(self.entities) == 2 and clubs and clubs.isdisjoint(theirs):
            return {"name": self.request.text}
        codes = tuple(player.code for player in self._players(self.entities)[:2])
        if codes:
            return {"player": codes if len(codes) > 1 else codes[0]}
        if not self.request.command:
            raise UsageError("Which player?")
        return {"name": self.request.text}

    def _players(self, entities: Sequence[Entity]) -> list[Player]:
        """Those named; else, for “he”, whoever was being talked about."""
        named = [self._choose(each) for each in entities if each.kind is EntityKind.PLAYER]
        code = self._earlier.get("player")
        is_him = any(each.words in PRONOUNS for each in self.entities)
        if not named and is_him and isinstance(code, int):
            return [self.request.predictor.state.squads.career(code).player]
        return list(dict.fromkeys(named))

    def _choose(self, entity: Entity) -> Player:
        clubs = [club for each in self._all(EntityKind.CLUB) for club in each.values]
        others = [each for each in self._all(EntityKind.PLAYER) if len(each.values) == 1]
        is_outfield = self.intent in (Intent.SCORER, Intent.FIRST_SCORER) or any(
            each.value.line is not Line.KEEPER for each in others
        )
        return choose_player(
            entity.typed, entity.values, clubs, self.request, is_outfield=is_outfield
        )

    def _round(self) -> Options:
        """The whole round, if no match is singled out."""
        kinds = (*SIDES, EntityKind.DERBY, EntityKind.PLAYER, EntityKind.GROUND, EntityKind.SCORE)
        if self.intent not in (Intent.FORECAST, Intent.ROUND) or self._all(*kinds):
            return {}
        request, days = self.request, self._all(EntityKind.DAY)
        fixture = request.predictor.next_fixture(request.now, own_club(request))
        is_ours = fixture and fixture.kickoff and dates.today(fixture.kickoff)
        is_others_day = any(is_ours not in day.values for day in days) and not self._earlier
        number = self._first(EntityKind.ROUND)
        if number or is_others_day or self.intent is Intent.ROUND:
            return {"round": number or "next"}
        return {}

    def _match(self) -> Options:
        request = self.request
        player, entities = self._subject()
        words = read_sides(entities, request)
        is_same_match = self._complete_sides(words, player)
        read_venue(entities, words, request)
        if self.command != "lineup":
            read_score(entities, words, request)
        read_clauses(entities, request.text, words, request)
        if is_same_match:
            self._carry_over(words)
        if words.has_versus and not words.opponent:
            raise UsageError("Against whom?")
        options = with_what_ifs(words, self._clubs(words), words.venue, request).options()
        if not words.opponent and not options.keys() & {"with", "without", "placed"}:
            options.pop("opponent", None)
        return {"round": None, **options, **self._question(player)}

    def _subject(self) -> tuple[Player | None, Sequence[Entity]]:
        """The player whom the question is about, and the other entities."""
        entities = self.entities
        named = [at for at, each in enumerate(entities) if each.kind is EntityKind.PLAYER]
        if self.intent not in ABOUT_A_PLAYER:
            return None, entities
        if not named:
            return next(iter(self._players(())), None), entities
        if self._is_supposed(named):
            return None, entities
        first, is_lineup = entities[named[0]], self.intent is Intent.LINEUP
        unwanted = (EntityKind.PLAYER, EntityKind.OUT) if is_lineup else ()
        rest = [each for each in entities if each is not first and each.kind not in unwanted]
        return self._choose(first), rest

    def _is_supposed(self, named: Sequence[int]) -> bool:
        """Whether the first player is part of a what-if, as in “the XI without Saka”."""
        entities, place = self.entities, named[0]
        previous = word_before(entities, place)
        if previous and previous.kind in (EntityKind.IF, EntityKind.WITHOUT, EntityKind.NOT):
            return True
        if previous and previous.words in ("with", "w", "instead of", "in for"):
            return True
        if self.intent is not Intent.LINEUP:
            return False
        is_question = any(each.words in ASKING for each in entities[:place])
        following = {each.kind for each in entities[place + 1 : place + 3]}
        is_fixed = bool(named[1:] or following & {EntityKind.OUT, EntityKind.SPOT})
        return len(named) > 2 or (is_fixed and not is_question)

    def _complete_sides(self, words: MatchWords, player: Player | None) -> bool:
        """Fills in the sides that context gives; true if it is the match that was talked about."""
        request, pair = self.request, self._earlier_pair()
        index = index_of(request.predictor)
        named = {name for name in (words.club, words.opponent) if name}
        club = player and index.club_of.get(player.code)
        is_same = bool(pair) and named | set(filter(None, [club])) <= set(pair)
        if is_same and self.command == "lineup" and self._all(EntityKind.THEM):
            club = self._them()
        if is_same:
            is_by_side = self.command == "lineup" or self.intent is Intent.CLEAN_SHEET
            first = (club or words.club) if is_by_side else None
            pair.sort(key=lambda side: side != first)
            sides = [TypedText(name, -1) for name in (*pair, "")]
            starts = {name: name for name in named}
            words.club, words.opponent = (starts.get(side, side) for side in sides[:2])
        elif club and club not in named and len(named) < 2:
            words.club, words.opponent = TypedText(club, -1), next(iter(named), TypedText())
        elif club and (club == words.opponent and (not words.club or self.command == "lineup")):
            words.club, words.opponent = words.opponent, words.club
        elif not named and self._all(EntityKind.THEM) and self._is_about_them():
            words.club = TypedText(self._them(), -1)
        elif words.club and not words.opponent and isinstance(self._first(EntityKind.ROUND), int):
            self._find_in_round(words)
        is_hanging = words.has_versus and not named and not is_same
        words.has_versus = (
            bool(words.opponent)
            or is_hanging
            or (words.has_versus and self.entities[-1].kind is EntityKind.VERSUS)
        )
        return is_same

    def _is_about_them(self) -> bool:
        is_by_side = self.command == "lineup" or self.intent is Intent.CLEAN_SHEET
        previous = word_before(self.entities, self.entities.index(self._all(EntityKind.THEM)[0]))
        return is_by_side and not (previous and previous.kind is EntityKind.VERSUS)

    def _find_in_round(self, words: MatchWords) -> None:
        club, number = self._resolved(words.club), self._first(EntityKind.ROUND)
        for fixture in self.request.predictor.upcoming(self.request.now, club):
            if fixture.gameweek == number:
                is_home = fixture.home == club
                words.opponent = TypedText(fixture.away if is_home else fixture.home, -1)
                words.venue = Venue.HOME if is_home else Venue.AWAY

    def _carry_over(self, words: MatchWords) -> None:
        """Keeps what the earlier message fixed, unless this one changes it."""
        earlier = self._earlier
        is_turned = words.club != earlier.get("club")
        if "venue" in earlier and not words.venue:
            venue = Venue(str(earlier["venue"]))
            words.venue = venue.opposite if is_turned else venue
        if "strength" in earlier and not words.strength:
            words.strength, words.strength_side = Strength(str(earlier["strength"])), is_turned
        named = {player for clause in words.clauses for player in clause.players}
        kept = coded_clauses(earlier, self.request.predictor)
        clauses = [clause for clause in kept if named.isdisjoint(clause.players)]
        if not self._all(EntityKind.FORMATION):
            clauses += (
                Clause(ClauseKind.IN, TypedText(str(earlier[name])), side=side ^ is_turned)
                for side, name in enumerate(FORMATION_OPTIONS)
                if name in earlier
            )
        words.clauses[:0] = clauses

    def _clubs(self, words: MatchWords) -> list[str]:
        """Those whose players may be named. If none is named, the players say which."""
        request = self.request
        club = self._resolved(words.club) if words.club else own_club(request)
        if words.opponent:
            return [club, self._resolved(words.opponent)]
        opponent, club_of = next_opponent(club, request), index_of(request.predictor).club_of
        theirs = [{club_of.get(each.code) for each in clause.players} for clause in words.clauses]
        theirs = [clubs for clubs in theirs if len(clubs) == 1]
        if not words.club and len(other := set().union(*theirs)) == 1:
            is_elsewhere = other.isdisjoint([club, None] + [opponent] * (self.command != "lineup"))
            club = str(other.pop()) if is_elsewhere else club
            opponent = next_opponent(club, request)
        is_needed = any(
            clause.kind is ClauseKind.FACING or clause.side == 1 or not clause.players
            for clause in words.clauses
        )
        is_needed = is_needed or words.strength_side > 0 or any(club not in each for each in theirs)
        is_fixed = words.venue in (None, Venue.NEUTRAL)
        return [club, opponent] if opponent and is_needed and is_fixed else [club]

    def _question(self, player: Player | None) -> Options:
        for total in self._all(EntityKind.TOTAL):
            if self.command == "predict":
                return dict(zip(("question", "goals"), total.value, strict=True))
        if player is None or self.intent is Intent.CLEAN_SHEET:
            return {}
        is_scorer = self.intent is Intent.SCORER
        return {"player": player.code} | ({"question": "scorer"} if is_scorer else {})

    def _pick(self) -> Call:
        options = replace(self, intent=Intent.FORECAST)._match()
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
