"""Discord's limits, and the one place where a reply is cut to fit them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.markup import clip, plain
from bot.core.reply import Checklist, Choice, Field, Form, Menu, Reply

CONTENT = 2000
TITLE = 256
DESCRIPTION = 4096
FIELDS = 25
FIELD_VALUE = 1024
FOOTER = 2048
EMBED = 6000
UPLOAD_BYTES = 10 * 2**20
ROWS = 5
BUTTONS_PER_ROW = 5
BUTTON_LABEL = 80
CHOICES = 25  # In a menu, or offered for a slash option.
CHOICE = 100  # A choice's label or value, a `custom_id`, or a slash description.
NONCE = 25
FORM_BOXES = 5
FORM_LABEL = 45  # A form's title, or the label of one of its boxes.

FENCE = "```"
BLANK = "\u200b"  # Discord refuses an empty field name or value.


def fitted(reply: Reply) -> Reply:
    """The reply within every limit; a long field runs on into more before anything is cut."""
    title, footer = fitted_title(reply.title), clip(reply.footer, FOOTER)
    room = EMBED - len(title) - len(footer)
    text = fitted_text(reply.text, min(DESCRIPTION, room))
    rows = ROWS - bool(reply.checklist)
    menus = [
        Menu(clip(menu.placeholder, CHOICE), _choices(menu.choices, CHOICES, CHOICE))
        for menu in reply.menus[:rows]
        if menu.choices
    ]
    picture = reply.picture
    return replace(
        reply,
        title=title,
        text=text,
        footer=footer,
        fields=_fields(reply.fields, room - len(text)),
        picture=picture if picture and len(picture.data) <= UPLOAD_BYTES else None,
        menus=menus,
        buttons=_choices(reply.buttons, (rows - len(menus)) * BUTTONS_PER_ROW, BUTTON_LABEL),
        checklist=reply.checklist and _checklist(reply.checklist),
        form=reply.form and _form(reply.form),
    )


def fitted_title(title: str) -> str:
    return clip(plain(title), TITLE)


def fitted_text(text: str, length: int) -> str:
    """Cuts Markdown short without leaving a code block open."""
    if len(text) <= length:
        return text
    cut = clip(text, length - len(FENCE))
    return cut + FENCE if cut.count(FENCE) % 2 else cut


def _choices(choices: Sequence[Choice], count: int, room: int) -> list[Choice]:
    distinct = list({choice.call: choice for choice in choices}.values())
    return [
        each if len(each.label) <= room else replace(each, label=clip(each.label, room))
        for each in distinct[:count]
    ]


def _checklist(checklist: Checklist) -> Checklist:
    items = [
        replace(item, label=clip(item.label, CHOICE), note=clip(item.note, CHOICE))
        for item in checklist.items[:CHOICES]
    ]
    return replace(checklist, placeholder=clip(checklist.placeholder, CHOICE), items=items)


def _form(form: Form) -> Form:
    boxes = [
        replace(box, label=clip(box.label, FORM_LABEL), hint=clip(box.hint, CHOICE))
        for box in form.boxes[:FORM_BOXES]
    ]
    return replace(form, title=clip(form.title, FORM_LABEL), boxes=boxes)


def _fields(fields: Sequence[Field], room: int) -> list[Field]:
    kept: list[Field] = []
    for field in (part for whole in fields for part in _run_on(whole)):
        room -= len(field.name)
        if len(kept) == FIELDS or room <= 2 * len(FENCE):
            break
        kept.append(replace(field, value=fitted_text(field.value, room)))
        room -= len(kept[-1].value)
    return kept


def _run_on(field: Field) -> Iterator[Field]:
    name, rest = clip(field.name, TITLE) or BLANK, field.value.strip() or BLANK
    reach = FIELD_VALUE - len(FENCE)
    while len(rest) > FIELD_VALUE:
        end = next((at for gap in "\n " if (at := rest.rfind(gap, reach // 2, reach)) > 0), reach)
        value, rest = rest[:end], rest[end:].removeprefix("\n")
        if value.count(FENCE) % 2:
            value, rest = value + FENCE, f"{FENCE}\n{rest}"
        yield Field(name, value, field.inline)
        name = BLANK
    yield Field(name, rest, field.inline)
