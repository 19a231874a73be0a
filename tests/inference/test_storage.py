"""Stored files: their compression, damage, and a system that refuses one that is in use."""

import gzip
import json
from pathlib import Path

import pytest

from inference.errors import BundleError
from inference.storage import read_json, write_json


@pytest.mark.parametrize("step", ["replace", "read_bytes"])
def test_a_file_that_is_briefly_held_is_waited_for(tmp_path, monkeypatch, step):
    path, real = tmp_path / "current.json", getattr(Path, step)
    write_json(path, ["old"], 1)
    refusals = [PermissionError(13, "Access is denied")] * 3

    def held(*arguments):
        if refusals:
            raise refusals.pop()
        return real(*arguments)

    monkeypatch.setattr(Path, step, held)
    write_json(path, ["new"], 1)
    assert read_json(path, list[str], 1) == ["new"]
    assert not refusals


def test_a_compressed_file_is_plain_gzip_and_any_damage_to_it_is_named(tmp_path):
    path, squares = tmp_path / "squares.json.gz", [number**2 for number in range(50)]
    write_json(path, squares, 1)
    sound, header_length = path.read_bytes(), 10
    assert json.loads(gzip.decompress(sound)) == {"format_version": 1, "content": squares}
    for at in range(header_length, len(sound)):
        for damaged in (sound[:at], sound[:at] + bytes([sound[at] ^ 0xFF]) + sound[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(BundleError, match="is missing or damaged"):
                read_json(path, list[int], 1)
