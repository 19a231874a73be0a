"""Serves a mirror folder on the loopback interface, with ETags and faults on demand.

with MirrorServer(folder) as server:
    server.fail("E0.csv", cut_short)      # Any path that contains the text.
    Fetcher(server.url, offline=False)
"""

import threading
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit


class Request(NamedTuple):
    path: str
    query: str
    headers: dict[str, str]


class MirrorServer(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = Path(folder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.bodies_sent = 0
        self.connections = 0
        self.faults = {}
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def fail(self, fragment, fault, times=None):
        """Answers with `fault(handler, content)`, that many times or until `mend`."""
        self.faults[fragment] = [fault, times]

    def mend(self):
        self.faults.clear()

    def fault_for(self, path):
        for fragment, entry in list(self.faults.items()):
            fault, times = entry
            if fragment in path and times != 0:
                entry[1] = times and times - 1
                return fault
        return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        address = urlsplit(self.path)
        path = unquote(address.path)
        self.server.requests.append(Request(path, address.query, dict(self.headers)))
        file = self.server.folder / path.lstrip("/")
        content = file.read_bytes() if ".." not in file.parts and file.is_file() else None
        if fault := self.server.fault_for(path):
            fault(self, content or b"")
        elif content is None:
            self.answer(404)
        elif self.headers["If-None-Match"] == (tag := f'"{zlib.crc32(content):x}"'):
            self.answer(304)
        else:
            self.server.bodies_sent += 1
            self.answer(200, content, {"ETag": tag})

    def answer(self, code, content=b"", headers=None):
        self.send_response(code)
        for name, value in ({"Content-Length": len(content)} | (headers or {})).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def status(code, headers=None):
    return lambda handler, content: handler.answer(code, b"", headers)


def hang(handler, content):
    handler.server.closing.wait()
    handler.close_connection = True


def trickle(handler, content):
    handler.answer(200, b"", {"Content-Length": 100_000})
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b",")
    handler.close_connection = True


def cut_short(handler, content):
    handler.answer(200, content[: len(content) // 2], {"Content-Length": len(content)})
    handler.close_connection = True


def web_page(handler, content):
    handler.answer(200, b"\n<!DOCTYPE html><html><body>Back soon</body></html>")


def flood(handler, content):
    """Never stops sending, and never says how much is coming."""
    handler.answer(200, content, {"Content-Length": None, "Connection": "close"})
    while not handler.server.closing.is_set():
        handler.wfile.write(b"0," * 500_000)
