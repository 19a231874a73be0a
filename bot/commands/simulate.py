"""`!simulate`: one match, played out and told minute by minute."""

from collections.abc import Mapping
from dataclasses import replace

from bot.forecasts.matchup import MATCH_USAGE
from bot.forecasts.options import MATCH_OPTIONS
from bot.messages.command import Command, Cooldown, Kind, Option, Section
from bot.messages.completion import complete_club
from bot.messages.reply import Reply
from bot.messages.request import Request


def simulate(request: Request) -> Reply:
    from bot.simulations.showing import match_reply
    from bot.simulations.staging import read_staging
    from bot.simulations.telling import tell_for
    from inference.simulator.match import Simulator
    from inference.simulator.parameters import load_parameters

    staging = read_staging(request)
    match = Simulator(staging.contest, load_parameters()).play(staging.seed)
    story, notes = tell_for(request, match, staging.seed)
    return match_reply(staging, match, story, [*staging.notes, *notes], request.prefix)


def complete_team(request: Request, options: Mapping[str, str]) -> list[str]:
    from inference.nations.ratings import Nations

    return [*complete_club(request, options), *Nations.load().names.suggest(request.text)]


COMMAND = Command(
    "simulate",
    simulate,
    Section.SIMULATIONS,
    "Plays a match between clubs or nations, and tells it minute by minute.",
    usage=f"{MATCH_USAGE} [seed <number>] [at once]",
    examples=[
        "simulate vs Everton",
        "simulate Arsenal vs Chelsea without Saka seed 7 at once",
        "simulate Spain vs Brazil",
    ],
    details=(
        "Clubs take the same words as `!predict`, and the match starts from that forecast. "
        "Nations play without named players, on neutral ground unless you say `home` or `away`.\n"
        "The story unfolds over a minute, unless you say `at once`. A seed replays a match.\n"
        "Attach real commentary (up to 1 MB) and I retell the match in its words where they fit."
    ),
    aliases=["sim"],
    options=[
        *(
            replace(option, complete=complete_team) if option.complete is complete_club else option
            for option in MATCH_OPTIONS
        ),
        Option("seed", "A number that replays the same match", "seed {}", kind=Kind.INTEGER),
        Option("pace", "Live takes about a minute", choices=["live", "at once"]),
        Option("commentary", "Real commentary to borrow phrases from", kind=Kind.FILE),
    ],
    cooldown=Cooldown(uses=3, seconds=60),
)
