"""The store loads without pandas, and never keeps pandas from anyone else."""

import subprocess
import sys

import pytest

SCRIPT = """
import pathlib, sys, threading
pathlib.Path("pandas.py").write_text("Timestamp = object")
if {is_threaded}:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
import bot.store, sqlite_utils
print("pandas" in sys.modules)
import pandas
"""


@pytest.mark.parametrize("is_threaded", [False, True])
def test_pandas_is_hidden_only_from_a_lone_thread_and_only_for_a_moment(tmp_path, is_threaded):
    command = [sys.executable, "-c", SCRIPT.format(is_threaded=is_threaded)]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.strip() == str(is_threaded)
