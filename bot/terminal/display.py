"""Shows replies in a terminal, as text or as JSON, and saves their pictures."""

import sys
import time
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import msgspec

from bot.core.errors import finish
from bot.core.markup import printable, without_markup
from bot.core.reply import Reply
from bot.settings import Clock
from inference.errors import TouchlineError

MENU_GLIMPSE = 2  # Choices.
ALL_CHOICES = "?"


def as_text(reply: Reply, now: datetime) -> str:
    """All that a reply says, but for its picture and choices."""
    blocks = ["\n".join(filter(None, [reply.title, without_markup(reply.text, now)]))]
    blocks += [
        without_markup(f"{field.name}\n{field.value}", now).strip() for field in reply.fields
    ]
    return printable("\n\n".join(filter(None, [*blocks, reply.footer])))


def numbered_choices(reply: Reply, *, is_whole: bool = False) -> str:
    """The buttons, and the first few of each menu. Each keeps its number among all the choices."""
    groups = [
        ("Choose", reply.buttons, len(reply.buttons)),
        *((menu.placeholder, menu.choices, MENU_GLIMPSE) for menu in reply.menus),
    ]
    lines, first = [], 1
    for heading, choices, most in groups:
        labels = [f"[{number}] {choice.label}" for number, choice in enumerate(choices, first)]
        first += len(labels)
        if len(labels) > most + 1 and not is_whole:
            labels[most:] = [f"({len(labels) - most} more: type {ALL_CHOICES})"]
        if labels:
            lines.append(f"{heading}: {'  '.join(labels)}")
    return printable("\n".join(lines))


@dataclass(frozen=True, slots=True)
class Display:
    clock: Clock
    folder: Path
    as_json: bool
    takes_choices: bool  # Whether a number can be typed in answer.

    def play(self, reply: Reply) -> Reply:
        """Shows a reply from start to finish, and returns how it ended."""
        if reply.frames and sys.stdout.isatty() and not self.as_json:
            self._animate(reply)
        if reply.job:
            self._report(reply)
            reply = replace(finish(reply.job, self._report), command=reply.command)
        self.show(reply)
        return reply

    def show(self, reply: Reply) -> None:
        text, picture = as_text(reply, self.clock()), self._save_picture(reply)
        if self.as_json:
            command = reply.command or None
            record: dict[str, object] = {
                "ok": reply.ok,
                "command": command,
                "text": text,
                "data": reply.data,
            }
            choices = [{"label": each.label, "message": each.message} for each in reply.choices]
            record |= {"picture": picture and str(picture), "choices": choices}
            print(msgspec.json.encode(record).decode(), flush=True)
            return
        blocks = [text, f"Picture: {picture}" if picture else "", self._choices(reply)]
        print("\n\n".join(filter(None, blocks)), flush=True)

    def _choices(self, reply: Reply) -> str:
        if self.takes_choices and reply.form:
            labels = ", ".join(box.label for box in reply.form.boxes)
            commas = ", with commas between" if len(reply.form.boxes) > 1 else ""
            return printable(f"Type your answer{commas}: {labels}")
        if self.takes_choices:
            return numbered_choices(reply)
        messages = (f"[{number}] !{each.message}" for number, each in enumerate(reply.buttons, 1))
        return printable("\n".join(messages))

    def _report(self, progress: Reply) -> None:
        print(as_text(progress, self.clock()), file=sys.stderr, flush=True)

    def _animate(self, reply: Reply) -> None:
        from rich.live import Live
        from rich.text import Text

        with Live(transient=True, auto_refresh=False) as live:
            for frame in reply.frames:
                live.update(Text(as_text(frame.reply, self.clock())), refresh=True)
                time.sleep(frame.seconds)

    def _save_picture(self, reply: Reply) -> Path | None:
        if reply.picture is None:
            return None
        path = self.folder / Path(reply.picture.filename).name
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(reply.picture.data)
        except OSError as error:
            raise TouchlineError(f"Could not save {path}: {error.strerror}.") from error
        return path
