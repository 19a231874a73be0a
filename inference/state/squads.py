"""Who plays for whom, from squad lists and team sheets, and who should start, from prices."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np

from inference.football.records import CupTie, Listing, Player, PlayerStatus, Side, SquadList
from inference.football.scores import MATCH_MINUTES, Floats
from inference.roles.profiles import Profiles
from inference.state.career import Career, PlayerFitness
from inference.state.placement import SLOT_SIDES, SLOT_SPOTS, SPOTS, affinities, spot_hint

UNLISTED_FOR = timedelta(days=300)  # With no squad list, a player unseen this long has left.
REMEMBERED_FOR = timedelta(days=800)
DOUBTFUL_CHANCE = 0.5
PLACED = 3.0  # Starts on record, after which a hint adds nothing.
LAST_MINUTES = 2  # A starter who misses no more than these played the whole match.

# The price prior is all that there is for a new signing or a promoted club. Squad lists start in
# 2025, too late to fit on, so its constants are set by hand.
DEPARTMENT_PLACES = {  # The starters that a typical side has in each department.
    "GK": 1.0,
    "CB": 2.3,
    "RB RWB": 1.0,
    "LB LWB": 1.0,
    "DM CM": 2.2,
    "AM RM LM RW LW": 2.4,
    "ST": 1.1,
}
DEPARTMENTS = np.array([[spot in names.split() for spot in SPOTS] for names in DEPARTMENT_PLACES])
PRICE_WEIGHT = 7.0  # Per unit of log price.
OWNERSHIP_WEIGHT = 0.3  # Per unit of log ownership.
LEAST_OWNERSHIP = 0.1  # Per cent.
COVER = 0.12  # How much of a rival a player from another department of the same line is.
RANK_STEEPNESS = 2.0  # Log odds of being ahead of a rival, for each unit of weighted price.
SURPLUS_STEEPNESS = 4.0  # Log odds against starting, for each rival too many in a one-man place.
LOWEST_PRIOR, HIGHEST_PRIOR = 0.03, 0.92


@dataclass
class Squads:
    careers: dict[int, Career] = field(default_factory=dict)
    members: dict[str, list[int]] = field(default_factory=dict)
    listed_at: datetime | None = None  # When the latest list was last confirmed.

    def of(self, club: str) -> list[Career]:
        return [self.careers[player] for player in self.members.get(club, ())]

    def career(self, player: int) -> Career:
        return self.careers.get(player) or Career(Player(player, "Debutant", "Debutant"))

    def meet(self, codes: Iterable[int], players: Mapping[int, Player], now: datetime) -> None:
        """Learn the names on a team sheet, which says nothing yet of any squad."""
        for code in codes:
            if code in players and code not in self.careers:
                self.careers[code] = Career(players[code], last_seen=now)

    def sign(self, player: Player, club: str, now: datetime) -> Career:
        """Note that a player is with a club, moving him if he was with another."""
        career = self.careers.get(player.code) or Career(player)
        self.careers[player.code] = career
        if career.club != club:
            self._release(career)
            career.join(club)
            self.members.setdefault(club, []).append(player.code)
        career.last_seen = now
        return career

    def observe_list(self, squads: SquadList, profiles: Profiles) -> None:
        listed = {listing.player.code for listing in squads.listings}
        clubs = {listing.club for listing in squads.listings}
        for player, career in self.careers.items():
            if player not in listed and career.club in clubs:
                self._release(career)
        for listing in squads.listings:
            career = self.sign(listing.player, listing.club, squads.known_at)
            career.player = listing.player
            career.fitness = _fitness(listing)
            career.penalty_order = listing.penalty_order
            career.hint = ()
            if career.spots.sum() < PLACED:
                profile = profiles.of(listing.player.code)
                career.hint = tuple(spot_hint(listing, squads.season, profile).tolist())
        priors = price_priors(squads.listings, self.careers)
        for player in listed:
            self.careers[player].observe_price_prior(priors.get(player))
        self.listed_at = squads.confirmed_at or squads.known_at

    def observe_cup(self, tie: CupTie) -> None:
        for career in self.of(tie.club):
            career.midweek = min(tie.minutes.get(career.player.code, 0) / MATCH_MINUTES, 1)

    def sign_side(self, side: Side, players: Mapping[int, Player], kickoff: datetime) -> None:
        for appearance in side.appearances:
            player = players.get(appearance.player) or self.career(appearance.player).player
            career = self.sign(player, side.club, kickoff)
            if appearance.minutes:
                career.fitness = PlayerFitness()

    def observe(self, side: Side, formations: Floats) -> None:
        """Take in a side whose players are signed, and whose formation had these chances."""
        self._observe_places(side, int(formations.argmax()))
        appearances = {appearance.player: appearance for appearance in side.appearances}
        for career in self.of(side.club):
            career.observe(appearances.get(career.player.code), formations)
        for player in _sent_off(side):
            self.careers[player].is_banned = True

    def forget(self, now: datetime, league: Collection[str]) -> None:
        """The league's listed squads stand, however old, until a new list replaces them."""
        for player, career in list(self.careers.items()):
            unseen = now - (career.last_seen or now)
            if unseen > UNLISTED_FOR and not (self.listed_at and career.club in league):
                self._release(career)
            if unseen > REMEMBERED_FOR and career.club is None:
                del self.careers[player]

    def _observe_places(self, side: Side, formation: int) -> None:
        for entry in side.appearances:
            if entry.slot is not None:
                place = SLOT_SPOTS[formation, entry.slot], float(SLOT_SIDES[formation, entry.slot])
                self.careers[entry.player].observe_place(*place)

    def _release(self, career: Career) -> None:
        if career.club is not None:
            self.members[career.club].remove(career.player.code)
            career.club = None


def versatility(careers: Sequence[Career]) -> tuple[Floats, Floats]:
    """How well each spot suits each player, and the side of the pitch that he prefers."""
    starts = np.array([career.spot_starts for career in careers])
    keepers = np.array([career.is_keeper for career in careers])
    return affinities(starts, keepers), np.array([career.side for career in careers])


def _sent_off(side: Side) -> list[int]:
    """Starters who left when no substitute came on, if they are as many as the red cards."""
    if not side.red_cards:
        return []
    entrances = [MATCH_MINUTES - entry.minutes for entry in side.appearances if not entry.started]
    unreplaced = [
        entry.player
        for entry in side.appearances
        if entry.started
        and entry.minutes < MATCH_MINUTES - LAST_MINUTES
        and all(abs(entry.minutes - minute) > 1 for minute in entrances)
    ]
    return unreplaced if len(unreplaced) <= side.red_cards else []


def _fitness(listing: Listing) -> PlayerFitness:
    chances = {
        PlayerStatus.AVAILABLE: 1.0,
        PlayerStatus.DOUBTFUL: listing.chance or DOUBTFUL_CHANCE,
    }
    return PlayerFitness(
        listing.status, chances.get(listing.status, 0.0), listing.news, listing.back_on
    )


def price_priors(listings: Iterable[Listing], careers: Mapping[int, Career]) -> dict[int, float]:
    """Each priced player's chance of starting if fit, from his rank among his fit rivals."""
    clubs: dict[str, list[Listing]] = defaultdict(list)
    for listing in listings:
        if listing.price:
            clubs[listing.club].append(listing)
    found: dict[int, float] = {}
    for squad in clubs.values():
        codes = [listing.player.code for listing in squad]
        chances = _squad_price_priors(squad, [careers[code] for code in codes])
        found.update(zip(codes, chances.tolist(), strict=True))
    return found


def _squad_price_priors(squad: list[Listing], careers: list[Career]) -> Floats:
    prices = np.log([listing.price or 1 for listing in squad])
    ownerships = np.log([(listing.ownership or 0) + LEAST_OWNERSHIP for listing in squad])
    appeal = PRICE_WEIGHT * prices + OWNERSHIP_WEIGHT * ownerships
    departments = (np.array([career.spot_starts for career in careers]) @ DEPARTMENTS.T).argmax(1)
    lines = np.array([str(listing.player.line) for listing in squad])
    fit = np.array([career.fitness.chance for career in careers])
    outranked = (
        fit
        / (1 + np.exp(RANK_STEEPNESS * (appeal[:, None] - appeal)))
        * ~np.eye(len(squad), dtype=bool)
    )
    rivalry = np.where(departments[:, None] == departments, 1, COVER * (lines[:, None] == lines))
    places = np.array(list(DEPARTMENT_PLACES.values()))[departments]
    rank = (outranked * rivalry).sum(axis=1) + 0.5  # The middle of his place in the queue.
    surplus = (rank - places) * SURPLUS_STEEPNESS / np.sqrt(places)
    chances: Floats = LOWEST_PRIOR + (HIGHEST_PRIOR - LOWEST_PRIOR) / (1 + np.exp(surplus))
    return chances
