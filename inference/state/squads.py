"""Who plays for whom, and where, from squad lists, friendlies and team sheets."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from inference.football.records import CupTie, Listing, Player, PlayerStatus, Side, SquadList
from inference.football.scores import MATCH_MINUTES, Floats
from inference.roles.profiles import Profiles
from inference.state.career import Career, PlayerFitness, observe_squad, spot_starts
from inference.state.crowd import crowds
from inference.state.hints import spot_hints
from inference.state.placement import SLOT_SIDES, spots_filled
from inference.state.preseason import friendly_starts, warm_ups

UNLISTED_FOR = timedelta(days=300)  # With no squad list, a player unseen this long has left.
REMEMBERED_FOR = timedelta(days=800)
DOUBTFUL_CHANCE = 0.5
HINT_PLACES = 2  # Of decimals.
LAST_MINUTES = 2  # A starter who misses no more than these played the whole match.


@dataclass
class Squads:
    careers: dict[int, Career] = field(default_factory=dict)
    members: dict[str, list[int]] = field(default_factory=dict)
    listed_at: datetime | None = None  # When the latest list was last confirmed.
    has_fitness_news: bool = False  # Lists from before 2025-26 have none.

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
        crowd, warm_up = crowds(squads.listings), warm_ups(squads.friendlies)
        hints = spot_hints(squads.listings, profiles).round(HINT_PLACES).tolist()
        for listing, hint in zip(squads.listings, hints, strict=True):
            code = listing.player.code
            career = self.sign(listing.player, listing.club, squads.known_at)
            career.player = listing.player
            career.fitness = _fitness(listing)
            career.penalty_order = listing.penalty_order
            career.hint = tuple(hint)
            career.warm_up = warm_up.get(code, 0.0)
            career.observe_crowd(crowd.get(code))
        for friendly in squads.friendlies:
            for career, start in friendly_starts(friendly, self.careers):
                career.hint = tuple((career.hint + start).round(HINT_PLACES).tolist())
        statuses = {listing.status for listing in squads.listings}
        self.has_fitness_news = statuses != {PlayerStatus.AVAILABLE}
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
        observe_squad(self.of(side.club), side.appearances, formations)
        self._observe_places(side, int(formations.argmax()))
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
        placed = {entry.slot: entry.player for entry in side.appearances if entry.slot is not None}
        careers = [self.careers[player] for player in placed.values()]
        if careers:
            starts = spots_filled(formation, list(placed), spot_starts(careers))
            for career, slot, start in zip(careers, placed, starts, strict=True):
                career.observe_place(start, SLOT_SIDES.item(formation, slot))

    def _release(self, career: Career) -> None:
        if career.club is not None:
            self.members[career.club].remove(career.player.code)
            career.club = None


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
    status, chance = listing.status, 1.0
    if status is not PlayerStatus.AVAILABLE:
        chance = (listing.chance or DOUBTFUL_CHANCE) if status is PlayerStatus.DOUBTFUL else 0.0
    return PlayerFitness(status, chance, listing.news, listing.back_on)
