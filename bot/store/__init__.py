"""What users gave us: precious, and so migrated, never rebuilt."""

import threading
from importlib import import_module

from bot.slimming import without_pandas

if threading.active_count() == 1:
    with without_pandas():
        import_module("sqlite_utils")
