"""Every download: from the source or its mirror, patiently, politely and within limits."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Self
from urllib.parse import unquote, urlsplit

import tenacity

from inference.errors import TouchlineError

if TYPE_CHECKING:  # It is slow to load, and most commands only need the sources' names.
    import httpx

USER_AGENT = "Touchline/0.2 (a football forecasting bot for Discord)"
MEGABYTE = 1_000_000
DEFAULT_MAX_BYTES = 32 * MEGABYTE
IN_MEMORY_BYTES = 4 * MEGABYTE  # A larger download waits in a temporary file.
SLOWEST_BYTES_PER_SECOND = 100_000  # A large download earns extra time at this rate.
LONGEST_PAUSE_SECONDS = 60
# The Premier League's feed allows 300 requests a minute; this keeps a sync to 200, and ten
# matches in play take 80 more.
LEAST_GAP_SECONDS = {"sdp-prem-prod.premier-league-prod.pulselive.com": 0.3}
# football-data.co.uk answers a request for a missing file with a list of similar names.
MISSING = {HTTPStatus.MULTIPLE_CHOICES, HTTPStatus.NOT_FOUND, HTTPStatus.GONE}
PASSING = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}
CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

# What httpx and ssl quote in an error is part of the mirror's address or the proxy's.
QUOTED = re.compile(r"""['"].*['"]""", re.DOTALL)


class SourceError(TouchlineError):
    """A source that could not be reached, or sent something unusable.

    Its message may be shown in Discord, so it names the source, and never the mirror or the proxy.
    """


class NotFoundError(SourceError):
    """An address at which nothing is published."""


class UnreachableError(SourceError):
    """A failure of the connection or the server, which may pass."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """How long to wait for a source, in seconds, and how often to ask."""

    silence: float = 20
    deadline: float = 60  # For one attempt, however steadily it trickles.
    attempts: int = 3
    first_pause: float = 1


@dataclass(frozen=True, slots=True)
class Download:
    """A complete file, which the receiver closes, and the tag that asks whether it has changed."""

    file: IO[bytes]
    tag: str | None


class Fetcher:
    """Downloads addresses; a mirror, as a folder or a base URL, replaces every host."""

    def __init__(
        self,
        mirror: str | None,
        offline: bool,
        *,
        patience: RetryPolicy | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.mirror = str(mirror) if mirror else None
        is_address = str(mirror).lower().startswith(("http://", "https://"))
        self.folder = Path(mirror).expanduser() if mirror and not is_address else None
        self.offline = offline
        self.patience = patience or RetryPolicy()
        self.sleep = sleep
        self.requests = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    def check(self) -> None:
        """Raises if nothing at all can be fetched."""
        if self.folder and not self.folder.is_dir():
            raise SourceError("TOUCHLINE_MIRROR names a place which is not a folder.")
        if self.offline and not self.folder:
            raise SourceError("Touchline is offline: unset TOUCHLINE_OFFLINE to download data.")

    def get(self, url: str, max_bytes: int = DEFAULT_MAX_BYTES) -> bytes:
        with self.open(url, max_bytes) as file:
            return file.read()

    def open(self, url: str, max_bytes: int = DEFAULT_MAX_BYTES) -> IO[bytes]:
        """The whole download as a file to read and close, without holding it in memory."""
        download = self.download(url, None, max_bytes)
        if download is None:
            raise SourceError(f"{short_address(url)} came back empty.")
        return download.file

    def download(
        self, url: str, tag: str | None, max_bytes: int = DEFAULT_MAX_BYTES
    ) -> Download | None:
        """The file, or None if it is still the one that came with `tag`."""
        self.check()
        if self.folder:
            download = self._from_folder(self.folder, url, tag, max_bytes)
        else:
            download = self._retrying(self._from_server, url, tag, max_bytes)
        if download and _is_web_page(download.file):
            download.file.close()
            raise SourceError(f"{short_address(url)} is a web page, not data.")
        return download

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        return httpx.Client(
            headers={"User-Agent": USER_AGENT},
            timeout=self.patience.silence,
            follow_redirects=True,
        )

    @cached_property
    def _retrying(self) -> tenacity.Retrying:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(UnreachableError),
            stop=tenacity.stop_after_attempt(self.patience.attempts),
            wait=self._pause,
            sleep=self.sleep,
            reraise=True,
        )

    def _pause(self, state: tenacity.RetryCallState) -> float:
        backoff = tenacity.wait_exponential(self.patience.first_pause)(state)
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after if isinstance(error, UnreachableError) else 0
        return min(max(backoff, asked), LONGEST_PAUSE_SECONDS)

    def _from_folder(
        self, folder: Path, url: str, tag: str | None, max_bytes: int
    ) -> Download | None:
        self.requests += 1
        address = urlsplit(url)
        parts = unquote(address.path).replace("\\", "/").split("/")
        path = folder.joinpath(address.netloc, *parts)
        if ".." in parts or not path.is_file():
            raise NotFoundError(f"{short_address(url)} was not found.")
        try:
            stat = path.stat()
            _check_size(url, stat.st_size, max_bytes)
            current = f"File: {stat.st_size} {stat.st_mtime_ns}"
            return None if current == tag else Download(path.open("rb"), current)
        except OSError as error:
            fault = f"could not be read from the mirror: {error.strerror}"
            raise SourceError(f"{short_address(url)} {fault}.") from error

    def _from_server(self, url: str, tag: str | None, max_bytes: int) -> Download | None:
        import httpx

        self.requests += 1
        self._pace(urlsplit(url).netloc)
        address = f"{self.mirror.rstrip('/')}/{url.partition('://')[2]}" if self.mirror else url
        kind, _, value = (tag or "").partition(": ")
        headers = {CONDITIONS[kind]: value} if kind in CONDITIONS else {}
        try:
            with self._client.stream("GET", address, headers=headers) as response:
                if response.status_code == HTTPStatus.NOT_MODIFIED:
                    response.read()  # It has no body, but an unread answer costs the connection.
                    return None
                _check_status(url, response)
                return Download(self._receive(url, response, max_bytes), _tag_of(response))
        except httpx.TimeoutException as error:
            raise UnreachableError(f"{short_address(url)} timed out.") from error
        except (httpx.RemoteProtocolError, httpx.ReadError, httpx.DecodingError) as error:
            raise UnreachableError(f"{short_address(url)} was cut short.") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = QUOTED.sub("…", str(error))
            raise UnreachableError(f"{short_address(url)} could not be reached: {cause}") from error

    def _pace(self, host: str) -> None:
        if host in LEAST_GAP_SECONDS:
            self.sleep(LEAST_GAP_SECONDS[host])

    def _receive(self, url: str, response: "httpx.Response", max_bytes: int) -> IO[bytes]:
        _check_size(url, int(response.headers.get("Content-Length", 0)), max_bytes)
        deadline = time.monotonic() + self.patience.deadline
        file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 - the receiver closes it.
        try:
            for chunk in response.iter_bytes():
                file.write(chunk)
                _check_size(url, file.tell(), max_bytes)
                if time.monotonic() > deadline + file.tell() / SLOWEST_BYTES_PER_SECOND:
                    raise UnreachableError(f"{short_address(url)} timed out.")
        except BaseException:
            file.close()
            raise
        file.seek(0)
        return file


def short_address(url: str) -> str:
    """An address as messages show it."""
    address = urlsplit(url)
    return address.netloc + unquote(address.path)


def _check_status(url: str, response: "httpx.Response") -> None:
    status = response.status_code
    if status in MISSING:
        raise NotFoundError(f"{short_address(url)} was not found.")
    message = f"{short_address(url)} answered {status} {response.reason_phrase}."
    if status in PASSING or response.is_server_error:
        asked = response.headers.get("Retry-After", "")
        raise UnreachableError(message, float(asked) if asked.isdecimal() else 0)
    if status != HTTPStatus.OK:
        raise SourceError(message)


def _check_size(url: str, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise SourceError(f"{short_address(url)} is over its limit of {max_bytes / MEGABYTE:g} MB.")


def _tag_of(response: "httpx.Response") -> str | None:
    for kind in CONDITIONS:
        if kind in response.headers:
            return f"{kind}: {response.headers[kind]}"
    return None


def _is_web_page(file: IO[bytes]) -> bool:
    opening = file.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    file.seek(0)
    return opening.startswith((b"<!doctype", b"<html", b"<head", b"<?xml"))
