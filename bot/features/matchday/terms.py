"""Reads what follows `!subscribe`: clubs, a lead time, a role, and the posts and matches wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.core.errors import RefusalError, UsageError
from bot.core.markup import listed
from bot.core.request import NamedRole, Origin, Request
from bot.features.matchday.ledger import CHOOSABLE, PostKind
from bot.features.matchday.subscriptions import EVERY_CLUB, PICKS, PICKS_KINDS, Subscription
from inference.errors import AmbiguousNameError
from inference.football.competitions import TABLE_LEAGUES
from inference.football.names import clubs_matching, find_club
from inference.predictor import Predictor

SHORTEST_LEAD, LONGEST_LEAD = timedelta(minutes=10), timedelta(days=7)
MAX_LENGTH = 400
ROLES_ONLY = "I can ping only one of a server’s roles: not a member, everyone or those here."
ONE_LEAD = "Give one lead time, such as `3h`, `90 minutes` or `2 days`."
UNITS = {
    "w": timedelta(weeks=1),
    "d": timedelta(days=1),
    "h": timedelta(hours=1),
    "m": timedelta(minutes=1),
}
POST_CHOICES = {  # Of the slash form.
    "all posts": CHOOSABLE,
    "preview": (PostKind.PREVIEW,),
    "team news": (PostKind.TEAM_NEWS,),
    "results": (PostKind.FULL_TIME,),
    "preview and team news": (PostKind.PREVIEW, PostKind.TEAM_NEWS),
    "preview and results": (PostKind.PREVIEW, PostKind.FULL_TIME),
    "team news and results": (PostKind.TEAM_NEWS, PostKind.FULL_TIME),
}
LIVE_HERE = "in this channel"
LIVE_CHOICES = {  # Of the slash form: whether it is live, and whether in a thread.
    LIVE_HERE: (True, False),
    "in a thread": (True, True),
    "off": (False, False),
}
MATCH_CHOICES = {"league and cups": False, "league only": True}
REFUSED = r"\b(?P<no>(no|not|without|except)[ -]+)?"
LIVE = re.compile(
    rf"{REFUSED}(?P<only>(only|just) )?\blive([ -](scores?|updates?|posts?|goals?|coverage))?"
    r"(?P<alone> only| (?P<off>off))?\b",
    re.IGNORECASE,
)
THREAD = re.compile(rf"{REFUSED}(in )?(an? |one |(its|their) own )?\bthreads?\b", re.IGNORECASE)
IN_CHANNEL = re.compile(r"\bin (the|this) channel\b", re.IGNORECASE)
LEAGUE_ONLY = re.compile(
    r"\b((premier )?league|prem|e?pl)( matches| games)?[ -]only\b|\b(only|just) (the )?league\b"
    r"|\b(no|not|without|except) (the )?cups?( ties| matches| games)?\b",
    re.IGNORECASE,
)
WITH_CUPS = re.compile(
    r"\b(league and |with |and |including )(the )?cups?( ties| matches| games)?\b"
    r"|\b(all|every) (competitions?|comps)\b",
    re.IGNORECASE,
)
UNIT = r"w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?"
IN_A_NAME = rf"(?:0\d|1[89]\d\d)(?!\s*(?:{UNIT})\b)\b"  # Mainz 05, Como 1907.
SPAN = re.compile(
    rf"(?P<number>(?<![\w.:])(?!{IN_A_NAME})-?\d+(?:[.,]\d+)?|(?<=[dh])\d+)[\s-]*"
    rf"(?:(?P<unit>{UNIT})(?![a-z])|(?![\w:]))"
    r"|\b(?P<article>half an?|an?|one|the) (?P<word>week|day|hour)\b",
    re.IGNORECASE,
)
KIND_WORDS = {
    PostKind.PREVIEW: r"previews?",
    PostKind.TEAM_NEWS: r"team[ -]?news|line[ -]?ups?|news",
    PostKind.FULL_TIME: r"full[ -]?time|results?|scores?|ft",
}
ANY_KIND = re.compile(rf"\b({'|'.join(KIND_WORDS.values())})\b", re.IGNORECASE)
EVERY_KIND = re.compile(r"\b(all|every) (three posts|three|posts?)\b|(?<=\w) everything\b", re.I)
TIME_OF_DAY = re.compile(r"\d\s*[ap]m\b|\d:\d\d", re.IGNORECASE)
NO_PING = re.compile(r"\b(no|without( an?)?)[ -]?(ping|role)s?\b", re.IGNORECASE)
NEGATION = re.compile(r"\b(?:no|not|without|except)\b", re.IGNORECASE)
PADDING = re.compile(
    r"\b(to|from|for|with|only|just|me|us|here|please|ping(ing)?|role|lead( time)?|posts?|but"
    r"|no|not|without|except|or|before|ahead|early|in advance|(of )?kick[ -]?off|matches|games)\b",
    re.IGNORECASE,
)
SEPARATOR = re.compile(r"[,;+/&\n]|\band\b", re.IGNORECASE)
EVERY_CLUB_WORDS = re.compile(
    r"(all|every)( (clubs?|teams?|match|game))?|everything", re.IGNORECASE
)
PICKS_WORDS = re.compile(
    r"(the )?(picks?|predictions?|(picks?|prediction) (league|game)|leaderboard)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class SubscriptionTerms:
    """What was left unsaid keeps its earlier value, or the default."""

    clubs: tuple[str, ...]
    lead: timedelta | None
    kinds: tuple[PostKind, ...] | None
    role: NamedRole | None
    drops_role: bool
    is_live: bool | None = None
    in_thread: bool | None = None
    league_only: bool | None = None

    def applied_to(self, subscription: Subscription, now: datetime) -> Subscription:
        if subscription.club != PICKS:
            subscription = self._with_coverage(subscription, now)
        kept_role = None if self.drops_role else subscription.role
        kinds = self.kinds or subscription.kinds
        return replace(
            subscription,
            kinds=PICKS_KINDS if subscription.club == PICKS else kinds,
            lead=self.lead or subscription.lead,
            role=self.role.id if self.role else kept_role,
        )

    def _with_coverage(self, old: Subscription, now: datetime) -> Subscription:
        is_live = _said(self.is_live, bool(old.live_since))
        return replace(
            old,
            live_since=(old.live_since or now) if is_live else None,
            in_thread=is_live and _said(self.in_thread, old.in_thread),
            league_only=_said(self.league_only, old.league_only),
        )


def _said(new: bool | None, old: bool) -> bool:
    return old if new is None else new


def read_terms(request: Request) -> SubscriptionTerms:
    """A slash option overrides whatever is said beside the club's name."""
    text, lead = request.text_of("club"), str(request.options.get("lead", ""))
    if len(text) + len(lead) > MAX_LENGTH:
        raise UsageError("That is more than I can read as a subscription.")
    if request.numbers("role") and not request.origin.roles:
        raise UsageError(ROLES_ONLY)
    terms = _read_words(text, request.origin, request.predictor)
    typed = terms.is_live, terms.in_thread
    is_live, in_thread = LIVE_CHOICES.get(str(request.options.get("live")), typed)
    return replace(
        terms,
        is_live=is_live,
        in_thread=in_thread,
        league_only=MATCH_CHOICES.get(str(request.options.get("matches")), terms.league_only),
        lead=_read_lead(lead) if lead else terms.lead,
        kinds=POST_CHOICES.get(str(request.options.get("posts")), terms.kinds),
    )


def _read_words(text: str, origin: Origin, predictor: Predictor) -> SubscriptionTerms:
    text, role = _take_role(text, origin)
    if "#" in text:
        raise RefusalError("I post where I am asked, so subscribe in that channel itself.")
    text, refusals = NO_PING.subn(" ", text)
    text, league_only = _take_matches(text)
    text, is_live, in_thread = _take_live(text)
    text, lead = _take_lead(text)
    text, kinds = _take_kinds(text)
    clubs = read_clubs(text, predictor)
    return SubscriptionTerms(
        clubs, lead, kinds, role, bool(refusals), is_live, in_thread, league_only
    )


def _take_matches(text: str) -> tuple[str, bool | None]:
    text, league_only = LEAGUE_ONLY.subn(" ", text)
    text, with_cups = WITH_CUPS.subn(" ", text)
    if league_only and with_cups:
        raise UsageError("Say either `league only` or `with cups`.")
    return text, bool(league_only) if league_only or with_cups else None


def _take_live(text: str) -> tuple[str, bool | None, bool | None]:
    """Whether it is to be live, and in a thread. “Live only” keeps the result, which ends it."""
    live, thread = LIVE.search(text), THREAD.search(text)
    in_thread = not thread["no"] if thread else False if IN_CHANNEL.search(text) else None
    is_live: bool | None = in_thread or None
    is_alone = False
    if live:
        # As in “without previews or live”, but not “no previews, live”.
        is_listed = NEGATION.search(text[: live.start()]) and text[: live.start()].endswith(" or ")
        is_live = not (live["no"] or live["off"] or is_listed)
        is_alone = is_live and bool(live["only"] or live["alone"])
    for words in (LIVE, THREAD, IN_CHANNEL):
        text = words.sub(" ", text)
    return f"results {text}" if is_alone else text, is_live, in_thread


def read_clubs(text: str, predictor: Predictor, followed: Sequence[str] = ()) -> tuple[str, ...]:
    """Canonical names, EVERY_CLUB or PICKS; “Brighton and Hove Albion” is one club.

    A club that is followed already can be named even if it no longer could be.
    """
    league = sorted({*predictor.clubs, *followed})
    clubs: list[str] = []
    for part in SEPARATOR.split(PADDING.sub(" ", text)):
        name = " ".join(part.split()).strip(".!?:")
        if EVERY_CLUB_WORDS.fullmatch(name):
            clubs.append(EVERY_CLUB)
        elif PICKS_WORDS.fullmatch(name):
            clubs.append(PICKS)
        elif name:
            clubs += _side_by_side(name, league) or [_followable(name, league, predictor)]
    return tuple(dict.fromkeys(clubs))


def can_follow(club: str, predictor: Predictor) -> bool:
    league = predictor.league_of(club)
    return league is not None and league.has_table


def _followable(name: str, league: Sequence[str], predictor: Predictor) -> str:
    """The league's own clubs win ties of spelling."""
    found = clubs_matching(name, league)
    if not found or found[0] in league:
        return find_club(name, league)
    match [club for club in found if can_follow(club, predictor)]:
        case [club]:
            return club
        case []:
            leagues = listed([each.name for each in TABLE_LEAGUES])
            raise RefusalError(
                f"I have no fixtures for “{name}”. I follow these leagues: {leagues}."
            )
        case clubs:
            raise AmbiguousNameError(name, clubs)


def _side_by_side(name: str, league: Sequence[str]) -> list[str]:
    """Reads “Arsenal Chelsea” as two clubs."""
    words = name.split()
    if clubs_matching(name, league):
        return []
    for cut in range(1, len(words)):
        halves = [clubs_matching(" ".join(half), league) for half in (words[:cut], words[cut:])]
        if all(len(found) == 1 and found[0] in league for found in halves):
            return [found[0] for found in halves]
    return []


def _take_role(text: str, origin: Origin) -> tuple[str, NamedRole | None]:
    if len(origin.roles) > 1:
        raise UsageError("I can ping one role for each subscription.")
    role = origin.roles[0] if origin.roles else None
    text = text.replace(role.written, " ") if role else text
    if "@" in text:
        raise UsageError(ROLES_ONLY)
    return text, role


def _read_lead(text: str) -> timedelta:
    rest, lead = _take_lead(text)
    if lead is None or re.search(r"\w", PADDING.sub("", SEPARATOR.sub(" ", rest))):
        raise UsageError(ONE_LEAD)
    return lead


def _take_lead(text: str) -> tuple[str, timedelta | None]:
    if TIME_OF_DAY.search(text):
        raise UsageError("Say how long before kick-off, such as `3h`, not a time of day.")
    spans = list(SPAN.finditer(text))
    if not spans:
        return text, None
    # A bare number is in hours, but for the minutes of “1h30”.
    units = [(span["unit"] or span["word"] or "mh"[span is spans[0]])[0].lower() for span in spans]
    if len(set(units)) < len(units):
        raise UsageError(ONE_LEAD)
    seconds = sum(
        _amount(span) * UNITS[unit].total_seconds() for span, unit in zip(spans, units, strict=True)
    )
    if not SHORTEST_LEAD.total_seconds() <= seconds <= LONGEST_LEAD.total_seconds():
        raise UsageError("A preview can come from 10 minutes to 7 days before kick-off.")
    return SPAN.sub(" ", text), timedelta(minutes=round(seconds / 60))


def _amount(span: re.Match[str]) -> float:
    if span["number"]:
        return float(span["number"].replace(",", "."))
    return 0.5 if span["article"].lower().startswith("half") else 1.0


def _take_kinds(text: str) -> tuple[str, tuple[PostKind, ...] | None]:
    text, asks_for_all = EVERY_KIND.subn(" ", text)
    wanted, *unwanted = NEGATION.split(text, maxsplit=1)
    named, refused = _kinds_in(wanted), _kinds_in("".join(unwanted))
    if re.search(r"\w", PADDING.sub("", SEPARATOR.sub(" ", ANY_KIND.sub("", "".join(unwanted))))):
        raise UsageError("I can leave out a kind of post, but I cannot leave a club out.")
    if not (named or refused or asks_for_all):
        return text, None
    kinds = tuple(kind for kind in named or CHOOSABLE if kind not in refused)
    if not kinds:
        raise UsageError("That leaves nothing to post.")
    return ANY_KIND.sub(" ", text), kinds


def _kinds_in(text: str) -> list[PostKind]:
    return [kind for kind, words in KIND_WORDS.items() if re.search(rf"\b({words})\b", text, re.I)]
