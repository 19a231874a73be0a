"""`!lineup`: a club's likely XI, its close calls and its absentees."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.command import Command, Option, Section, complete_club, complete_player
from bot.core.errors import RefusalError
from bot.core.markup import percent, plain
from bot.core.reply import Call, Choice, Picture, Reply, choice
from bot.core.request import Request
from bot.core.scorelines import scoreline
from bot.drawing import theme
from bot.drawing.canvas import Canvas
from bot.drawing.pitch import draw_half, half_height
from bot.features.forecast.following import about_his_club, after_undecided, state_of_play
from bot.features.forecast.wording import absentees, changes, eleven, formation_line, little_known
from bot.language.entities import own_club
from bot.language.matchup import MATCH_OPTIONS, Matchup, read_matchup, read_side
from bot.language.options import read_club, read_players
from inference.analysis.team_news import CloseCall, close_calls, last_lineup, next_match
from inference.football.records import Player, PlayerStatus
from inference.football.seasons import long_date
from inference.forecast import Forecast, PickedPlayer, Plan, SideForecast, Venue
from inference.forecast.announced import is_announced
from inference.predictor import Predictor

CLOSE_CALLS = 4
ABSENTEES = 6
SLASH_OPTIONS = ("opponent", "with", "without", "formation")

PLACES = {Venue.HOME: "at home to", Venue.AWAY: "away to", Venue.NEUTRAL: "against"}

NEWS_LINE = 40
LABEL_WIDTH = 130
NAMED = 4


def lineup(request: Request) -> Reply:
    predictor = request.predictor
    players = read_players(request, "player")
    request = about_his_club(request, next(iter(players), None))
    if request.options.get("last"):
        return _last_lineup(read_club(request, "club") or own_club(request), predictor, request)
    forecast, plan, opponent = _read(request, predictor)
    if not forecast.club.has_squad:
        predictor.require_squad(forecast.club.club)
    side, occasion = _with_starters_fit(forecast.club), _occasion(opponent, forecast.venue)
    club, calls = side.club, close_calls(predictor.state, side)[:CLOSE_CALLS]
    fixture = forecast.fixture
    is_out = fixture is not None and is_announced(fixture, request.now) and plan == Plan()
    state = state_of_play(request, (club, opponent or ""))
    subject = Matchup(club, opponent, forecast.venue).options() if opponent else {"club": club}
    if players:
        text = "\n".join(
            _will_he_start(each, forecast, occasion, is_out=is_out) for each in players
        )
        whole = Choice("The whole XI", Call("lineup", options=subject), club)
        data = _data(side, opponent, calls)
        return Reply(
            f"{state}\n{text}".strip(),
            data=data,
            buttons=[whole],
            subject=subject,
            rests_on_results=True,
        )
    listed_at = predictor.state.squads.listed_at or predictor.as_of
    shape = formation_line(side, is_asked=bool(plan.formation))
    lines = [
        state,
        f"{'; '.join(filter(None, [fixture.billing, changes(side)]))}."
        if fixture and fixture.tie
        else "",
        f"Formation: **{side.lineup.formation}**" if is_out else shape,
        eleven(side),
        f"**Close calls:** {' · '.join(map(_close_call, calls))}" if calls else "",
        "" if is_out else absentees(side, ABSENTEES),
        "" if opponent else f"I have no coming fixture for {club}.",
        *([] if is_out else little_known(side)),
    ]
    heading = f"Announced XI {occasion}" if is_out else f"Chances of starting {occasion}"
    reply = Reply(
        "\n".join(filter(None, lines)),
        title=f"{club}: {'announced' if is_out else 'likely'} XI {occasion}",
        footer="" if is_out else f"Team news as of {long_date(listed_at)}",
        picture=draw_team_sheet(side, heading, calls, is_certain=is_out),
        data=_data(side, opponent, calls),
        buttons=[
            choice(f"Scout {each}", "scout", club=each)
            for each in (club, opponent)
            if each in predictor.clubs
        ],
        subject=subject,
        rests_on_results=True,
    )
    return after_undecided(reply, forecast, request)


def _read(request: Request, predictor: Predictor) -> tuple[Forecast, Plan, str | None]:
    """The forecast, what was fixed for the club, and its opponent unless that is a stand-in."""
    side = read_side(request)
    if side is None:
        matchup = read_matchup(request, predictor)
        return matchup.forecast(predictor, request.now), matchup.plan, matchup.opponent
    club, plan = side
    forecast = next_match(predictor, club, request.now, plan)
    return forecast, plan, forecast.opponent.club if forecast.fixture else None


def _will_he_start(player: Player, forecast: Forecast, occasion: str, *, is_out: bool) -> str:
    name, squads = plain(player.name), (*forecast.club.squad, *forecast.opponent.squad)
    his = next((each for each in squads if each.player == player), None)
    if his is None:
        raise RefusalError(f"{player.full_name} is not in {forecast.club.club}’s squad.")
    match = occasion if his in forecast.club.squad else f"against {forecast.club.club}"
    if is_out:
        return f"**{name} {'starts' if his.start == 1 else 'does not start'}** {match}."
    news = f" {plain(his.absence.news or his.absence.status)}." if his.absence else ""
    return f"**{name}: {percent(his.start)} to start** {match}.{news}"


def _last_lineup(club: str, predictor: Predictor, request: Request) -> Reply:
    predictor.require_squad(club)
    played = [
        each
        for each in request.live.apply(predictor.all_fixtures)
        if each.score and club in (each.home, each.away)
    ]
    fixture, side = last_lineup(predictor, club, played, request.now)
    occasion = "their last league match"
    if fixture and fixture.score:
        occasion = scoreline(fixture.clubs, fixture.score)
    guess = "" if side.formations else " (my reading of the shape)"
    return Reply(
        f"**{side.lineup.formation}**{guess}: {eleven(side)}",
        title=f"{club}’s XI in {occasion}",
        picture=draw_team_sheet(side, f"Started in {occasion}", (), is_certain=True),
        data=_data(side, fixture.opponent_of(club) if fixture else None, ()),
        buttons=[choice("Likely XI next time", "lineup", club=club)],
        rests_on_results=True,
    )


def _with_starters_fit(side: SideForecast) -> SideForecast:
    """Whoever is in the XI is not also out, though he may be doubtful."""
    starters = {pick.player for pick in side.lineup.picks}
    absentees = tuple(
        absentee
        for absentee in side.absentees
        if absentee.player not in starters or absentee.status is PlayerStatus.DOUBTFUL
    )
    return replace(side, absentees=absentees)


def _occasion(opponent: str | None, venue: Venue) -> str:
    if opponent is None:
        return "against a mid-table side"
    return f"{PLACES[venue]} {opponent}"


def _chance(pick: PickedPlayer) -> str:
    return f"{plain(pick.player.name)} {percent(pick.chance)}"


def _close_call(call: CloseCall) -> str:
    return f"{_chance(call.starter)} or {_chance(call.rival)}"


def _data(
    side: SideForecast, opponent: str | None, calls: Sequence[CloseCall]
) -> dict[str, object]:
    return {
        "club": side.club,
        "opponent": opponent,
        "formation": side.lineup.formation.value,
        "lineup": [
            {
                "name": pick.player.name,
                "code": pick.player.code,
                "spot": pick.slot.spot.value,
                "role": pick.role.name,
                "chance": pick.chance,
            }
            for pick in side.lineup.picks
        ],
        "close_calls": [[call.starter.player.name, call.rival.player.name] for call in calls],
        "absentees": [
            {"name": absentee.player.name, "status": absentee.status, "news": absentee.news}
            for absentee in side.absentees
        ],
    }


def draw_team_sheet(
    side: SideForecast, heading: str, calls: Sequence[CloseCall], *, is_certain: bool = False
) -> Picture:
    lineup, news = side.lineup, {} if is_certain else _news(side, calls)
    canvas = Canvas(theme.HEADING + NEWS_LINE * len(news) + half_height(lineup))
    canvas.heading(f"{side.club} · {lineup.formation}", heading)
    room = theme.WIDTH - 2 * theme.MARGIN - LABEL_WIDTH
    for number, (label, names) in enumerate(news.items()):
        middle = theme.HEADING + 12 + number * NEWS_LINE
        canvas.text((theme.MARGIN, middle), label, theme.SMALL, theme.MUTED)
        canvas.text((theme.MARGIN + LABEL_WIDTH, middle), names, width=room)
    chances = ["" if is_certain else percent(pick.chance) for pick in lineup.picks]
    draw_half(canvas, lineup, chances, names_roles=True)
    players = "; ".join(
        f"{pick.slot.spot} {pick.player.name}, {pick.role.name} {chance}".strip()
        for pick, chance in zip(lineup.picks, chances, strict=True)
    )
    alt = f"{side.club} in a {lineup.formation}. {heading}: {players}."
    alt += "".join(f" {label}: {names}." for label, names in news.items())
    return canvas.finish("lineup", alt)


def _news(side: SideForecast, calls: Sequence[CloseCall]) -> dict[str, str]:
    doubts = [each for each in side.absentees if each.status is PlayerStatus.DOUBTFUL]
    groups = {
        "Pushing": [f"{call.rival.player.name} {percent(call.rival.chance)}" for call in calls],
        "Doubtful": [absentee.player.name for absentee in doubts],
        "Out": [absentee.player.name for absentee in side.absentees if absentee not in doubts],
    }
    return {label: _some(names) for label, names in groups.items() if names}


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + more


LINEUP = Command(
    "lineup",
    lineup,
    Section.TACTICS,
    "A club’s likely XI, with close calls and absentees.",
    usage="[club] [vs <opponent>] [with <players>] [without <players>] [in <formation>]",
    examples=[
        "lineup",
        "lineup Arsenal",
        "lineup will Saka start",
        "lineup last game",
        "lineup Liverpool without Van Dijk in 352",
    ],
    details=(
        "The XI is for the club’s next match, unless you name an opponent. Each chance of starting "
        "comes from recent selection, team news and the player’s rivals for his place. Once the "
        "XIs are out, you get the real one."
    ),
    aliases=["xi", "line-up", "lineups"],
    options=[
        Option("club", "Which club; yours by default", complete=complete_club),
        *(option for option in MATCH_OPTIONS if option.name in SLASH_OPTIONS),
        Option("player", "Just his chance of starting", complete=complete_player),
        Option("last", "The XI that really played last time", choices=["last match"]),
    ],
)
