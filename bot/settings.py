"""What the host has set, in the environment or in `.env`."""

import io
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from bot.decoding import decode
from inference.data_folder import default_home
from inference.errors import TouchlineError

Clock = Callable[[], datetime]

ENV_FILE = Path(".env")
PREFIX = "touchline_"
OURS = re.compile(r"(?<![A-Z_])TOUCHLINE|\WDISCORD_TOKEN|DISCORD_TOKEN\W")
ESCAPED = re.compile(r"\S[\a\b\f\n\r\t\v]")  # What double quotes make of a Windows path.


class SettingsError(TouchlineError):
    """A setting that cannot be used."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, extra="ignore", frozen=True
    )

    token: SecretStr | None = Field(default=None, validation_alias="discord_token")
    home: Path = Field(default_factory=default_home)
    club: str = "Tottenham"
    mirror: str | None = None
    offline: bool = False
    now: datetime | None = None
    owner: int | None = None  # By default, whoever owns the Discord application.
    retrain_servers: Annotated[frozenset[int], NoDecode] = frozenset()  # Empty: the owner's.
    premier_league_feed: bool = True

    @field_validator("home")
    @classmethod
    def _expand_home(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("now")
    @classmethod
    def _in_utc(cls, now: datetime | None) -> datetime | None:
        return now and now.replace(tzinfo=now.tzinfo or UTC).astimezone(UTC)

    @field_validator("retrain_servers", mode="before")
    @classmethod
    def _split_ids(cls, ids: object) -> object:
        return re.findall(r"[^\s,;\[\]]+", ids) if isinstance(ids, str) else ids

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, _EnvFile(settings_cls)

    def clock(self) -> Clock:
        """The time in UTC: the real one, or one that starts at `now` and runs on from there."""
        start, started = self.now, time.monotonic()
        if start is None:
            return lambda: datetime.now(UTC)
        return lambda: start + timedelta(seconds=int(time.monotonic() - started))


class _EnvFile(PydanticBaseSettingsSource):
    """`.env` in whichever encoding it was saved; pydantic's own source reads just one."""

    def get_field_value(self, field: object, field_name: str) -> tuple[None, str, bool]:
        return None, field_name, False

    def __call__(self) -> dict[str, str]:
        if not ENV_FILE.is_file():
            return {}
        text = decode(ENV_FILE.read_bytes(), str(ENV_FILE))
        _check_lines(text)
        values, known = dotenv_values(stream=io.StringIO(text, newline=None)), variable_names()
        return {
            name.lower().removeprefix(PREFIX): value.strip()
            for name, value in values.items()
            if value and name.upper() in known
        }


def _check_lines(text: str) -> None:
    """A line that was passed over could leave a guard off. No value is shown: it may be secret."""
    known = variable_names()
    for line in parse_stream(io.StringIO(text, newline=None)):
        written, name = line.original.string, (line.key or "").upper()
        blank_lines = written[: len(written) - len(written.lstrip())].count("\n")
        place = f"Line {line.original.line + blank_lines} of {ENV_FILE}"
        if line.error or (name and line.value is None):
            meant = next((each for each in known if each in written.upper()), "NAME")
            raise SettingsError(f"{place} cannot be read. Write it as {meant}=value.")
        if name not in known and OURS.search(name):
            raise SettingsError(f"{place} sets {line.key}, but the choices are {', '.join(known)}.")
        if name in known and ESCAPED.search(line.value or ""):
            raise SettingsError(f"{place}: put {name} in single quotes, not double.")


def variable_names() -> list[str]:
    fields = Settings.model_fields.items()
    return [str(field.validation_alias or PREFIX + name).upper() for name, field in fields]


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"{PREFIX}{fault['loc'][0]}".upper()
        raise SettingsError(f"{name} cannot be “{fault['input']}”. {fault['msg']}.") from None
