"""`touchline run`."""


def run() -> None:
    """Run the Discord bot."""
    from bot.gateway.launch import launch
    from bot.settings import load_settings

    launch(load_settings())
