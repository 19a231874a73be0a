"""`!pick`: takes scores, typed or from a form, and says back just what was saved."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError, error_markdown
from bot.core.limits import FORM_BOXES
from bot.core.markup import counted, percent, timestamp
from bot.core.reply import Call, Choice, Form, FormBox, Reply
from bot.core.request import Request
from bot.core.scorelines import score_text, scoreline, versus
from bot.features.buttons import PICK, ROUND_BUTTON, pick_buttons
from bot.features.picks import wording
from bot.features.picks.calendar import Calendar, Round
from bot.features.picks.cards import Game
from bot.features.picks.league import (
    REMOVED,
    PredictionLeague,
    asked_at,
    is_in_private,
    require_on,
)
from bot.features.picks.reading import FAULTS, TypedPick, read_picks, read_score
from inference.errors import TouchlineError
from inference.football.records import Fixture
from inference.football.scores import result_of
from inference.football.ties import Score
from inference.forecast import Forecast
from inference.predictor import Predictor

BOX = "for "  # A form's box is named for its match: this, then the match's id.
FROM_FORM = Call(PICK, options={"form": 1})
ROUND_WORDS = ("", "round", "all", "next")
MOST_FAULTS = 10
MY_PICKS = Choice("My picks", Call("picks"), private=True)
NO_FIXTURES = "I know of no coming match to pick."


def pick(league: PredictionLeague, request: Request) -> Reply:
    require_on(request)
    predictor = request.predictor
    calendar = league.calendar(predictor)
    if not calendar.by_id:
        raise RefusalError("I have no fixture list yet. `touchline sync` fetches it.")
    if "round" in request.options or (not request.options and request.text.lower() in ROUND_WORDS):
        return _round_form(league, request, calendar)
    read = list(_read(request, calendar))
    if len(read) == 1 and isinstance(only := read[0], TypedPick) and only.score is None:
        if not only.fixture.is_to_come(asked_at(request)):
            raise _too_late(only.fixture, request, calendar)
        title = versus(only.fixture)
        return _form(
            league, request, title, [only.fixture], pick_buttons(only.fixture, request.now)
        )
    picks, faults = _sorted_out(league, read, request, calendar)
    if not picks:
        if len(faults) == 1:
            raise faults[0]
        return Reply("\n".join(["Nothing was saved.", *_warnings(faults)]), ok=False)
    scores = {each.fixture: each.score for each in picks if each.score}
    entrant = league.cards.add(request.origin, Game.SCORE, scores, asked_at(request))
    reply = _receipt(league, request, predictor, scores)
    missing = missing_picks(league, request, calendar, calendar.open_round(request.now))
    buttons = [*_turned_round(picks, request), *more_button(missing, None), MY_PICKS]
    lines = [reply.text, *_warnings(faults), *[REMOVED] * entrant.is_removed]
    data = {**reply.data, "refused": [str(each) for each in faults], "missing": len(missing)}
    return replace(reply, text="\n".join(lines), buttons=buttons, data=data)


def missing_picks(
    league: PredictionLeague, request: Request, calendar: Calendar, round_: Round | None
) -> list[Fixture]:
    fixtures = calendar.to_pick(request.now, round_)
    own = league.cards.own(request.origin.member, Game.SCORE, fixtures)
    return [each for each in fixtures if each.id not in own]


def more_button(missing: Sequence[Fixture], round_: Round | None) -> list[Choice]:
    """It opens the form for the next few, of this round or else the one that is open."""
    if not missing:
        return []
    label = f"Pick the {len(missing)} missing"
    if len(missing) > FORM_BOXES:
        label = f"Pick {FORM_BOXES} of the {len(missing)} missing"
    elif len(missing) == 1:
        label = f"Pick {versus(missing[0])}"
    if round_ is None:
        return [replace(ROUND_BUTTON, label=label)]
    call = Call(PICK, options={"round": round_.number})
    return [Choice(label, call, versus(missing[0]), private=True)]


def _read(request: Request, calendar: Calendar) -> Iterator[TypedPick | TouchlineError]:
    options = request.options
    typed = {name.removeprefix(BOX): value for name, value in options.items() if BOX in name}
    if "match" in options:
        typed = {str(options["match"]): options.get("score", "")}
    elif not typed:
        yield from _read_words(request, calendar)
    for match, text in typed.items():
        fixture = calendar.by_id.get(match)
        try:
            if fixture is None:
                raise RefusalError("That match is no longer on my fixture list.")
            yield read_score(str(text), fixture, request) if text else TypedPick(fixture, None)
        except FAULTS as error:
            yield error


def _read_words(request: Request, calendar: Calendar) -> Iterable[TypedPick | TouchlineError]:
    options = request.options
    score = options.get("score", request.text)
    text = "-".join(map(str, score)) if isinstance(score, tuple) else str(score)
    home, away = options.get("home", ""), options.get("away", "")
    if not (text or home or away):
        raise RefusalError("The form was empty, so nothing was saved.")
    if text and not (home or away) and (fixture := _replied_to(request, calendar)):
        with suppress(RefusalError):  # It is about another match.
            return [read_score(text, fixture, request)]
    if text and away and not home:  # Their goals are the second figure, whoever wins.
        named = next(read_picks(str(away), request, calendar))
        if isinstance(named, TypedPick):
            return [read_score(text, named.fixture, request)]
    return read_picks(f"{home} {text or 'vs' * bool(home and away)} {away}", request, calendar)


def _replied_to(request: Request, calendar: Calendar) -> Fixture | None:
    """The match of the message of ours to which this one replies."""
    club, opponent = (request.options.get(side) for side in ("club", "opponent"))
    if not (club and opponent):
        return None
    return calendar.match_meant(asked_at(request), [str(club)], [str(opponent)])


def _sorted_out(
    league: PredictionLeague,
    read: Sequence[TypedPick | TouchlineError],
    request: Request,
    calendar: Calendar,
) -> tuple[list[TypedPick], list[TouchlineError]]:
    """Those that can be saved, and why the others cannot."""
    picks, faults = [], []
    for each in read:
        if not isinstance(each, TypedPick):
            faults.append(each)
        elif not league.is_in_time(each.fixture, request):
            faults.append(_too_late(each.fixture, request, calendar))
        elif each.score is None:
            faults.append(RefusalError(f"I see no score for {versus(each.fixture)}."))
        else:
            picks.append(each)
    return picks, faults


def _too_late(fixture: Fixture, request: Request, calendar: Calendar) -> RefusalError:
    coming = (calendar.next_match(club, request.now) for club in (fixture.home, fixture.away))
    buttons = [
        replace(button, label=f"Pick {versus(match)}")
        for match in filter(None, coming)
        for button in pick_buttons(match, request.now)
    ]
    return RefusalError(f"Too late for {versus(fixture)}: it has kicked off.", buttons)


def _warnings(faults: Sequence[TouchlineError]) -> list[str]:
    lines = [f"⚠️ {error_markdown(str(each))}" for each in faults[:MOST_FAULTS]]
    return lines + [f"⚠️ And {len(faults) - MOST_FAULTS} more."] * (len(faults) > MOST_FAULTS)


def _receipt(
    league: PredictionLeague, request: Request, predictor: Predictor, scores: dict[Fixture, Score]
) -> Reply:
    lines, records = [], []
    for fixture, score in scores.items():
        forecast = league.opponent.play(predictor, fixture, request.now)
        ours = league.opponent.score(fixture)
        chance = forecast.grid.chance_of(*score) if forecast else None
        saved = f"✅ **{scoreline(fixture.clubs, score)}**"
        if len(scores) == 1:
            lines += [f"{saved}: {wording.result_in_words(fixture, score)}."]
            lines += [_our_view(forecast, score, ours), _until(fixture)]
        else:
            notes = [] if chance is None else [_slim(chance)]
            notes += [f"me {score_text(ours)}"] if ours else []
            lines.append(" · ".join([saved, *notes]))
        records.append(
            {"home": fixture.home, "away": fixture.away, "kickoff": fixture.kickoff}
            | {"score": score, "chance": chance, "bot_score": ours}
        )
    if len(scores) > 1:
        lines.insert(0, f"{counted(len(scores), 'pick')} saved, each with my chance of that score:")
    subject = {"club": fixture.home, "opponent": fixture.away} if len(scores) == 1 else {}
    return Reply("\n".join(filter(None, lines)), data={"picks": records}, subject=subject)


def _our_view(forecast: Forecast | None, score: Score, ours: Score | None) -> str:
    if forecast is None:
        return ""
    chance, result = forecast.grid.chance_of(*score), forecast.outcome[result_of(*score)]
    view = f"I give that score {_slim(chance)}, and the result {percent(result)}."
    if ours is None:
        return view
    mine = "It is my pick too" if ours == score else f"I am going {score_text(ours)}"
    return f"{view} {mine}."


def _slim(chance: float) -> str:
    """A score beyond the grid is unlikely, not impossible."""
    return percent(chance) if chance else "<1%"


def _until(fixture: Fixture) -> str:
    if fixture.kickoff is None:
        return "-# The match has no date yet. Your pick will follow it."
    return f"-# You can change it until kick-off, {timestamp(fixture.kickoff, 'R')}."


def _turned_round(picks: Sequence[TypedPick], request: Request) -> list[Choice]:
    only = picks[0]
    if len(picks) > 1 or not (only.is_doubtful and only.score):
        return []
    other = only.score[::-1]
    label = f"No, {scoreline(only.fixture.clubs, other)}"
    return [replace(each, label=label) for each in pick_buttons(only.fixture, request.now, other)]


def _round_form(league: PredictionLeague, request: Request, calendar: Calendar) -> Reply:
    numbers = request.numbers("round")
    round_ = calendar.round_numbered(numbers[0]) if numbers else calendar.open_round(request.now)
    if not calendar.to_pick(request.now, round_):
        raise RefusalError("That round has kicked off." if numbers else NO_FIXTURES, [MY_PICKS])
    missing = missing_picks(league, request, calendar, round_)
    title = f"Round {round_.number}" if round_ else "The coming matches"
    if not missing:
        return Reply(f"{title}: all your picks are in.", buttons=[MY_PICKS], data={"missing": 0})
    return _form(league, request, title, missing[:FORM_BOXES], more_button(missing, round_))


def _form(
    league: PredictionLeague,
    request: Request,
    title: str,
    fixtures: Sequence[Fixture],
    buttons: Sequence[Choice],
) -> Reply:
    """The words and the button are for where no form can open, as after a typed message."""
    own = league.cards.own(request.origin.member, Game.SCORE, fixtures)
    shown = own if is_in_private(request) else {}
    boxes = [
        FormBox(
            BOX + each.id,
            versus(each),
            f"Such as 2-1, with {each.home}’s goals first",
            "-".join(map(str, shown.get(each.id, ()))),
        )
        for each in fixtures
    ]
    example = f"{request.prefix}{PICK} {fixtures[0].home} 2-1 {fixtures[0].away}"
    question = f"what will the score{'s' * (len(fixtures) > 1)} be?"
    return Reply(
        f"**{title}**: {question} {wording.RULES}.\nYou can also type `{example}`.",
        buttons=buttons,
        form=Form(f"Your picks: {title}" if fixtures[1:] else "Your pick", FROM_FORM, boxes),
        data={"picks": [], "asking": [each.id for each in fixtures]},
    )


def pick_command(league: PredictionLeague) -> Command:
    return Command(
        PICK,
        partial(pick, league),
        Section.PICKS,
        "Pick a score, and try to beat me.",
        usage="[club] <score> [club]",
        examples=["pick 2-1", "pick Arsenal 2-1 Chelsea", "pick 2-1 to Leeds"],
        details=(
            f"{wording.RULES}, after 90 minutes; a match whose 90-minute score I cannot tell is "
            "void. Either club may come first, and a score alone is for your club’s next match, "
            "with their goals first. Paste a list to pick a whole round.\n"
            "You can change a pick until kick-off. It follows a postponed match, and counts in "
            "every server in which you play. By button or slash command it stays private until "
            "kick-off. I play too, with the score that can expect the most points."
        ),
        aliases=["guess"],
        options=[
            Option("score", "Such as 2-1, or “2-1 to Leeds”; leave it out for a form"),
            Option("home", "The club whose goals come first", complete=complete_club),
            Option("away", "The other club", complete=complete_club),
        ],
        private=True,
        is_urgent=True,
        is_offered=lambda request: request.has_picks,
    )
