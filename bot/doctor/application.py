"""Checks the token and the intent with Discord, and makes the invite link."""

import base64
from collections.abc import Iterator

import discord

from bot.doctor.finding import Finding, Mark
from bot.gateway.launch import PORTAL, LaunchError, explaining_failure
from bot.settings import Settings

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


async def check_application(settings: Settings) -> list[Finding]:
    if settings.token is None:
        fix = f"Put DISCORD_TOKEN in .env; get one from {PORTAL}."
        return [Finding("Token", Mark.FAILED, "There is none.", fix), *_unchecked("a token")]
    token = settings.token.get_secret_value().strip()
    if settings.offline:
        return list(_check_offline(token))
    try:
        with explaining_failure():
            async with discord.Client(intents=discord.Intents.none()) as client:
                await client.login(token)
                application = client.application or await client.application_info()
    except LaunchError as error:
        return [Finding("Token", Mark.FAILED, str(error)), *_unchecked("a working token")]
    return [
        Finding("Token", Mark.OK, f"Discord knows it as {application.name}."),
        _check_intent(application.flags),
        _invite(application.id),
    ]


def _check_offline(token: str) -> Iterator[Finding]:
    """A token opens with its bot's id, in Base64."""
    try:
        bot = int(base64.urlsafe_b64decode(token.partition(".")[0] + "=="))
    except ValueError:
        fix = f"Reset the token on {PORTAL}; it is not the client secret or the public key."
        yield Finding("Token", Mark.FAILED, "DISCORD_TOKEN is not a bot’s token.", fix)
        yield from _unchecked("a working token")
        return
    for subject in ("Token", "Intent"):
        yield Finding(subject, Mark.SKIPPED, "TOUCHLINE_OFFLINE is set, so Discord was not asked.")
    yield _invite(bot)


def _check_intent(flags: discord.ApplicationFlags) -> Finding:
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        return Finding("Intent", Mark.OK, "Message Content Intent is on.")
    return Finding(
        "Intent", Mark.FAILED, "Message Content Intent is off.", f"Switch it on, on {PORTAL}."
    )


def _invite(application: int) -> Finding:
    return Finding(
        "Invite link", Mark.OK, discord.utils.oauth_url(application, permissions=PERMISSIONS)
    )


def _unchecked(need: str) -> list[Finding]:
    return [Finding(each, Mark.SKIPPED, f"It needs {need}.") for each in ("Intent", "Invite link")]
