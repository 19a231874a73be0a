"""`touchline chat`."""

from bot.terminal.opening import AsJson, Folder, open_conversation


def chat(as_json: AsJson = False, folder: Folder = None) -> None:
    """Answer messages a line at a time, and print subscribed posts when they are due."""
    from bot.terminal.session import converse

    with open_conversation(as_json, folder, takes_choices=True) as conversation:
        converse(conversation)
