"""The post after a match: the result beside what we said."""

from bot.matchday.frozen import Settled, Tip
from bot.matchday.kinds import PostKind
from bot.matchday.rules import PLAYERS
from bot.messages.markup import percent
from bot.messages.reply import Choice, Field, Reply
from inference.records import Fixture

UPSET = 0.2  # A win that we thought less likely than this.


def report(fixture: Fixture, tip: Tip | None, blind_tip: Tip | None) -> Reply:
    assert fixture.score
    title = PostKind.FULL_TIME.headline(fixture)
    data = {"post": "full time", "home": fixture.home, "away": fixture.away, "score": fixture.score}
    if tip is None:
        return Reply("I made no forecast before this one kicked off.", title=title, data=data)
    match = Settled(fixture, fixture.score, tip, blind_tip)
    when = "once the XIs were in" if tip.knows_lineups else "before kick-off"
    fields = [Field(f"What I said {when}", _chances(match)), Field("The score", _score(match))]
    if lineups := _lineups(match):
        fields.append(Field("The line-ups", lineups))
    return Reply(
        _verdict(match),
        title=title,
        fields=fields,
        data={**data, "outcome": tip.outcome._asdict(), "right": match.is_right},
        buttons=[Choice("My record so far", "record")],
    )


def outcome_names(fixture: Fixture) -> tuple[str, str, str]:
    return f"{fixture.home} win", "Draw", f"{fixture.away} win"


def _verdict(match: Settled) -> str:
    fixture, tip = match.fixture, match.tip
    events = f"{fixture.home} to win", "a draw", f"{fixture.away} to win"
    chance = tip.shown[match.result]
    if match.is_right:
        return f"✅ **Called it.** My pick was {events[match.result]}, at {chance}."
    is_upset = tip.outcome[match.result] < UPSET and match.score[0] != match.score[1]
    return (
        f"❌ **{'An upset.' if is_upset else 'Not my pick.'}** I had {events[match.result]} "
        f"at {chance}, and {events[tip.pick]} at {tip.shown[tip.pick]}."
    )


def _chances(match: Settled) -> str:
    """What happened is in bold."""
    names = outcome_names(match.fixture)
    parts = [f"{name} {each}" for name, each in zip(names, match.tip.shown, strict=True)]
    parts[match.result] = f"**{parts[match.result]}**"
    return " · ".join(parts)


def _score(match: Settled) -> str:
    scores, final = match.tip.scores, "{}–{}".format(*match.score)
    chances = {(score.scored, score.conceded): score.chance for score in scores}
    best = scores[0]
    if match.score == (best.scored, best.conceded):
        return f"**{final}** was my likeliest score, at {percent(best.chance)}."
    likeliest = f"My likeliest was {best.scored}–{best.conceded}, at {percent(best.chance)}."
    if match.score in chances:
        return f"I gave **{final}** {percent(chances[match.score])}. {likeliest}"
    return f"**{final}** was outside my top {len(scores)}. {likeliest}"


def _lineups(match: Settled) -> str:
    fixture, tip = match.fixture, match.blind_tip
    if not (tip and fixture.home_sheet and fixture.away_sheet):
        return ""
    home, away = tip.home.named_in(fixture.home_sheet), tip.away.named_in(fixture.away_sheet)
    return (
        f"Before they were announced, I named {home} of the {PLAYERS} starters for "
        f"{fixture.home} and {away} for {fixture.away}."
    )
