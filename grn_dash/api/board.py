"""The figure board: pinned views, kept whole so that they outlive the runs that they show."""

import secrets
from dataclasses import asdict, dataclass, field
from typing import Any

from grn_dash.core.errors import InputError
from grn_dash.figures.export.sheet import COLUMNS, MOST_PANELS
from grn_dash.workspace.store import Workspace


@dataclass(frozen=True)
class Snapshot:
    """A figure as it was on screen. `data` is TSV.

    `name`, `view`, `screen` and `extra` are what it was drawn from, and `runs` the runs it shows.
    `recipe` draws it for another size, and `groupings` are those whose looks can be edited.
    """

    title: str
    figure: dict[str, Any]
    aspect: float
    data: str
    caption: str
    methods: list[str]
    commands: list[str]
    simulated: bool
    runs: list[str]
    name: str
    view: str
    screen: dict[str, Any]
    extra: dict[str, Any]
    warnings: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    recipe: dict[str, Any] | None = None
    groupings: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Pin:
    """`labels` holds the user's edits, as `figures.export.editing` names them."""

    id: str
    span: int = COLUMNS // 2
    labels: dict[str, str] = field(default_factory=dict)
    figure: int = 1


class Board:
    """Change `pins`, which are those of the open `figure`, or `settings`; then `save`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        stored = workspace.document("board", "board")
        self.figure: int = stored.get("figure", 1)
        # One tab may have saved its list just as another removed a pin from it.
        pins = [
            Pin(**p) for p in stored.get("pins", []) if workspace.has_document("board", p["id"])
        ]
        self.pins = [pin for pin in pins if pin.figure == self.figure]
        self._others = [pin for pin in pins if pin.figure != self.figure]
        self.settings: dict[str, Any] = stored.get("settings", {"width": 183})

    @property
    def every_pin(self) -> list[Pin]:
        return self._others + self.pins

    @property
    def figures(self) -> list[int]:
        return sorted({self.figure, *(pin.figure for pin in self._others)})

    def snapshot(self, pin: Pin) -> Snapshot:
        return Snapshot(**self._workspace.document("board", pin.id))

    def add(self, snapshot: Snapshot) -> None:
        if len(self.pins) == MOST_PANELS:
            raise InputError(f"A figure holds {MOST_PANELS} panels at most. Remove one first.")
        self.pins.append(Pin(secrets.token_hex(4), figure=self.figure))
        self.keep(self.pins[-1], snapshot)
        self.save()

    def keep(self, pin: Pin, snapshot: Snapshot) -> None:
        self._workspace.save_document("board", pin.id, vars(snapshot))

    def remove(self, pin_id: str) -> None:
        self.pins = [pin for pin in self.pins if pin.id != pin_id]
        self.save()
        self._workspace.delete_document("board", pin_id)

    def save(self) -> None:
        pins = [asdict(pin) for pin in self.every_pin]
        content = {"pins": pins, "settings": self.settings, "figure": self.figure}
        self._workspace.save_document("board", "board", content)
