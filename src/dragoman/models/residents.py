"""The models that are in memory, under a budget for the whole process."""

import gc
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

import psutil

Loaded = TypeVar("Loaded")
MB = 2**20


class Residents:
    """To make room for a model, those used longest ago are unloaded. One that is in use never is."""

    def __init__(self, budget_mb: float | None = None) -> None:
        self.budget_mb = budget_mb or psutil.virtual_memory().total // MB // 2
        self._loaded: OrderedDict[Hashable, Any] = OrderedDict()
        self._versions: dict[Hashable, object] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self._table = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._loaded

    def get(self, key: Hashable, folder: Path, load: Callable[[], Loaded], version: object = None) -> Loaded:
        """Callers keep the result only while they use it. The size of `folder` is taken for the room it needs.

        A model that was loaded as another `version` is loaded again.
        """
        with self._locks.setdefault(key, threading.Lock()):
            with self._table:
                if self._versions.get(key) != version:
                    self._loaded.pop(key, None)
                self._versions[key] = version
                if key in self._loaded:
                    self._loaded.move_to_end(key)
                    known: Loaded = self._loaded[key]
                    return known
                self._make_room(sum(path.stat().st_size for path in folder.glob("*") if path.is_file()))
            loaded = load()
            with self._table:
                self._loaded[key] = loaded
            return loaded

    def _make_room(self, needed_bytes: int) -> None:
        for key in list(self._loaded):
            if psutil.Process().memory_info().rss + needed_bytes <= self.budget_mb * MB:
                return
            model = weakref.ref(self._loaded.pop(key))
            if model() is not None:
                gc.collect()
            if (in_use := model()) is not None:
                self._loaded[key] = in_use
