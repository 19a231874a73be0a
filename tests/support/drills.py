"""Commands and a job that exist only in tests, to work each part of the command layer."""

import threading

import pytest

from bot.app import App
from bot.core.command import Command, CommandTable, Cooldown, Kind, Option, Section
from bot.core.errors import RefusalError
from bot.core.markup import plain
from bot.core.reply import Call, Choice, Field, Frame, Menu, Picture, Reply
from bot.core.request import Rank
from bot.jobs.scheduler import Job


class Drills:
    def __init__(self):
        self.gate = threading.Event()
        self.events = []
        self.requests = []
        self.threads = set()
        self.due = []

    def echo(self, request):
        self.requests.append(request)
        self.threads.add(threading.current_thread())
        if request.text == "refuse":
            raise RefusalError("No.")
        if request.text == "crash":
            raise KeyError("a secret")
        text = request.attachment.text if request.attachment else request.text_of("text")
        return Reply(plain(text) or "-")

    def offer(self, request):
        choice = Choice("Again", Call("echo", request.text))
        return Reply("Pick", buttons=[choice], menus=[Menu("Menu", [choice])])

    def huge(self, request):
        choices = [Choice("c" * 200, Call("echo", str(number))) for number in range(40)]
        return Reply(
            "d" * 5000,
            title="t" * 300,
            fields=[Field("n" * 300, "v" * 2000)] * 30,
            footer="f",
            picture=Picture(bytes(11 * 2**20), "big.png", "alt"),
            buttons=choices,
            menus=[Menu("p" * 200, choices)],
        )

    def card(self, request):
        return Reply("Body", title="Card", picture=Picture(b"png", "card.png", "A card"))

    def film(self, request):
        frames = [Frame(Reply(f"minute {minute}"), 3) for minute in (1, 2)]
        return Reply("full time", picture=Picture(b"png", "end.png", "The end"), frames=frames)

    def job(self, request):
        def work(progress):
            progress(Reply("halfway"))
            assert self.gate.wait(30)
            if request.text:
                raise RefusalError("It failed.")
            return Reply("done")

        return Reply("starting", job=work)

    def hold(self, request):
        assert self.gate.wait(30)
        return Reply("released")

    def commands(self):
        def drill(name, run, **declared):
            return Command(name, run, Section.UPKEEP, "A drill.", **declared)

        options = [
            Option("text", "Text", complete=lambda *_: [f"{n}" * n for n in range(60)]),
            Option("role", "Role", kind=Kind.ROLE),
            Option("count", "Count", kind=Kind.INTEGER),
            Option("file", "File", kind=Kind.FILE),
        ]
        plain_drills = (self.offer, self.huge, self.card, self.film, self.job, self.hold)
        return [
            drill("echo", self.echo, options=options, aliases=["parrot"]),
            drill("heavy", self.echo, cooldown=Cooldown(2, 30)),
            *(drill(f"only{rank.name.lower()}", self.echo, rank=rank) for rank in Rank),
            *(drill(run.__name__, run) for run in plain_drills),
        ]


class Recorder(Job):
    def __init__(self, drills, outlet):
        self.drills, self.outlet = drills, outlet

    async def run(self):
        self.drills.events.append("run")
        while self.drills.due:
            await self.outlet.send(*self.drills.due.pop())

    async def stop(self):
        self.drills.events.append("stop")


@pytest.fixture
def drills(monkeypatch):
    """Ask for this before `guild`."""
    kit = Drills()

    def with_drills():
        commands = CommandTable()
        commands.add(*kit.commands())
        return commands

    monkeypatch.setattr("bot.app.CommandTable", with_drills)
    monkeypatch.setattr(App, "matchday_jobs", lambda _, outlet: [Recorder(kit, outlet)])
    yield kit
    kit.gate.set()
