"""What commands and duties share for as long as the process runs."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from bot.core.serving import ServingModel
from bot.settings import Clock, Settings
from bot.store.database import Store
from bot.store.preferences import Preferences

if TYPE_CHECKING:
    from inference.predictor import Predictor

Shared = TypeVar("Shared")


class Services:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.clock = clock or settings.clock()
        self.store = Store(settings.home)
        self.preferences = Preferences(self.store)
        self.models = ServingModel(settings.home)
        self._shared: dict[object, object] = {}
        self._lock = threading.RLock()

    def shared(self, build: Callable[["Services"], Shared]) -> Shared:
        """The one result of `build(services)`, such as a cache, made when first needed."""
        if build not in self._shared:
            with self._lock:
                if build not in self._shared:
                    self._shared[build] = build(self)
        return cast(Shared, self._shared[build])

    def predictor(self) -> "Predictor":
        """The data folder's current model and state; it may read files, so call it in a thread."""
        return self.models.predictor()

    def close(self) -> None:
        self.store.close()
