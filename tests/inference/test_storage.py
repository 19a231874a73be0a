"""Stored files, on a system that refuses a file while another process has it."""

from pathlib import Path

import pytest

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
