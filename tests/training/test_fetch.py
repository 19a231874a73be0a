import pytest

from tests.support import server as faults
from tests.support.server import MirrorServer
from training.fetch import Fetcher, NotFoundError, RetryPolicy, SourceError
from training.sources import premier_league

URL = "https://example.test/some%20folder/file.csv"
CONTENT = b"a,b\n" + b"1,2\n" * 100


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "example.test" / "some folder" / "file.csv"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def server(tmp_path, file):
    with MirrorServer(tmp_path) as server:
        yield server


@pytest.fixture
def pauses():
    return []


@pytest.fixture
def fetcher(server, pauses):
    with Fetcher(server.url, offline=False, sleep=pauses.append) as fetcher:
        yield fetcher


@pytest.mark.parametrize("over_http", [True, False])
def test_a_file_comes_again_only_when_it_has_changed(tmp_path, file, fetcher, over_http):
    fetcher = fetcher if over_http else Fetcher(str(tmp_path), offline=True)
    first = fetcher.download(URL, None)
    with first.file:
        assert first.file.read() == CONTENT
    assert fetcher.download(URL, first.tag) is None
    file.write_bytes(b"a,b\n")
    with fetcher.download(URL, first.tag).file as changed:
        assert changed.read() == b"a,b\n"
    with pytest.raises(NotFoundError, match=r"example\.test/other\.csv"):
        fetcher.get("https://example.test/other.csv")


def test_files_that_have_not_changed_share_one_connection(server, fetcher):
    first = fetcher.download(URL, None)
    first.file.close()
    assert [fetcher.download(URL, first.tag) for _ in range(3)] == 3 * [None]
    assert server.connections == 1


def test_the_date_is_the_condition_where_there_is_no_etag(server, fetcher):
    date = "Sat, 02 Jan 2027 09:00:00 GMT"
    server.fail(
        "file", lambda handler, content: handler.answer(200, content, {"Last-Modified": date})
    )
    fetcher.download(URL, fetcher.download(URL, None).tag)
    assert server.requests[-1].headers["If-Modified-Since"] == date
    assert server.requests[-1].headers["User-Agent"].startswith("Touchline")


def test_offline_opens_no_connection(server):
    with pytest.raises(SourceError, match="TOUCHLINE_OFFLINE"):
        Fetcher(server.url, offline=True).get(URL)
    assert server.requests == []


def test_a_mistyped_mirror_is_named(tmp_path):
    with pytest.raises(SourceError, match=r"TOUCHLINE_MIRROR.*not a folder"):
        Fetcher(str(tmp_path / "nowhere"), offline=True).get(URL)


@pytest.mark.parametrize(
    ("mirror", "proxy"),
    [
        ("secret/nowhere", ""),
        ("ftp://me:secret@127.0.0.1/files", ""),
        ("http://me:secret/1@127.0.0.1", ""),  # The slash makes a port of the password.
        (None, "http://me:secret/1@127.0.0.1"),
    ],
)
def test_no_error_quotes_the_mirror_or_the_proxy(server, monkeypatch, mirror, proxy):
    monkeypatch.setenv("http_proxy", proxy)
    fetcher = Fetcher(mirror or server.url, offline=False, sleep=lambda _: None)
    with pytest.raises(SourceError) as caught:
        fetcher.get(URL)
    assert "secret" not in str(caught.value)


def test_an_address_cannot_leave_the_mirror(tmp_path, file):
    (tmp_path / "inner" / "host").mkdir(parents=True)
    with pytest.raises(NotFoundError):
        Fetcher(str(tmp_path / "inner"), True).get(
            "https://host/../../example.test/some folder/file.csv"
        )


def test_passing_failures_are_retried_with_longer_pauses(server, fetcher, pauses):
    server.fail("file", faults.status(503), times=2)
    assert fetcher.get(URL) == CONTENT
    assert pauses == [1, 2]


def test_a_server_that_asks_for_a_pause_gets_it(server, fetcher, pauses):
    server.fail("file", faults.status(429, {"Retry-After": 7}), times=1)
    assert fetcher.get(URL) == CONTENT
    assert pauses == [7]


@pytest.mark.parametrize(("code", "error"), [(403, SourceError), (300, NotFoundError)])
def test_a_refusal_is_not_retried(server, fetcher, code, error):
    server.fail("file", faults.status(code))
    with pytest.raises(error):
        fetcher.get(URL)
    assert len(server.requests) == 1


def test_a_trickle_meets_the_deadline(server):
    server.fail("file", faults.trickle)
    fetcher = Fetcher(server.url, offline=False, patience=RetryPolicy(deadline=0.1, attempts=1))
    with fetcher, pytest.raises(SourceError, match="timed out"):
        fetcher.get(URL)


def test_a_file_over_the_limit_is_refused(tmp_path, fetcher):
    for each in (fetcher, Fetcher(str(tmp_path), offline=True)):
        with pytest.raises(SourceError, match="over its limit"):
            each.get(URL, max_bytes=len(CONTENT) - 1)


def test_the_feed_is_asked_under_300_times_a_minute(fetcher, pauses):
    for _ in range(3):
        with pytest.raises(NotFoundError):
            fetcher.get(premier_league.list_address(2026))
    assert sum(pauses) > 3 * 60 / 300
