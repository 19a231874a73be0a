"""`!forget`: erases all that is stored about the member who asks."""

from bot.matchday import wording
from bot.matchday.subscriptions import Subscriptions
from bot.messages.command import Command, Section
from bot.messages.errors import UsageError
from bot.messages.markup import listed
from bot.messages.reply import Reply
from bot.messages.request import Request

CONSENT = ("", "me", "my data", "everything")


def forget(request: Request) -> Reply:
    if request.text.lower().strip(".!") not in CONSENT:
        raise UsageError("This erases your own data, all of it, and nobody else’s.")
    member, preferences = request.origin.member, request.services.preferences
    club = preferences.member_club(member)
    following = Subscriptions(request.services.store).of_member(member)
    preferences.forget_member(member)
    erased = [f"your club ({club})"] if club else []
    if following:
        names = ", ".join(wording.followed(each) for each in following)
        erased.append(f"your own subscriptions ({names})")
    news = f"I have erased {listed(erased)}. " if erased else ""
    return Reply(
        f"{news}I hold nothing about you.", data={"club": club, "subscriptions": len(following)}
    )


COMMAND = Command(
    "forget",
    forget,
    Section.SETUP,
    "Erase all that I hold about you.",
    usage="[me]",
    examples=["forget me"],
    details=(
        "That is your club, your DM subscriptions and the list of posts sent to you. A server’s "
        "settings and subscriptions name no member, and are erased when it removes me."
    ),
    aliases=["forgetme"],
    private=True,
)
