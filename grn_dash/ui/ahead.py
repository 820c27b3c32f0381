"""Panels drawn while the pointer rests on a control, so that its click need not wait for them."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

_KEPT_SECONDS = 5


class DrawnAhead:
    """Holds only what the latest hover asked for, and hands each panel out once."""

    def __init__(self, draw: Callable[[str, str], Any]) -> None:
        self._draw = draw
        self._drawn: dict[tuple[str, str], tuple[float, Any]] = {}
        # Side by side, panels would share one processor and all be late.
        self._one_at_a_time = threading.Lock()

    def prepare(self, panels: Sequence[str], query: str) -> None:
        self._drawn = drawn = dict.fromkeys(((panel, query) for panel in panels), (0.0, None))
        for key in list(drawn):
            with self._one_at_a_time:
                if self._drawn is drawn and key in drawn:
                    drawn[key] = time.monotonic(), self._draw(*key)

    def take(self, panel: str, query: str) -> Any:
        if (panel, query) in (drawn := self._drawn):
            with self._one_at_a_time:
                when, content = drawn.pop((panel, query), (0.0, None))
                is_fresh = content is not None and time.monotonic() - when < _KEPT_SECONDS
                return content if is_fresh else self._draw(panel, query)
        return self._draw(panel, query)
