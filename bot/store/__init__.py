"""What users gave us: precious, and so migrated, never rebuilt."""

import sys
import threading
from importlib import import_module

# sqlite-utils imports pandas if it can, just to learn one column type. Serving has no other use
# for pandas, so hide it for that moment and save its start-up time and memory. Hiding is
# process-wide, and would fail another thread's own import of pandas, so only a lone thread does it.
if "pandas" not in sys.modules and threading.active_count() == 1:
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]
