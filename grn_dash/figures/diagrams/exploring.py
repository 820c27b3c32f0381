"""Which part of a network is shown: a replay of the steps that the user took.

A step is text, so that a URL can hold it: a verb, a colon and what it applies to.

    top:                             start again from the diagram's opening
    gene:NAME, link:ID, edge:ID      start again from this and its neighbours
    set:NAME                         start again from a named set
    up:NAME, down:NAME               add the next regulators or targets
    open:NAME, join:NAME             add the next members, or complexes and families that hold it
    around:NAME                      add a few of each
    add:NAME, hide:NAME              add or remove one node
    pin:NAME, unpin:NAME             a pinned node outlasts starting again
    path:NAME<tab>NAME               add the shortest paths, in either direction
    drag:ID                          a node was moved; the browser knows which, and where
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from grn_dash.core.text import counted, shortened
from grn_dash.figures.diagrams.diagram import MOST_NODES, Diagram
from grn_dash.figures.link_names import entity_name

OPENING_NODES = 30
STEP_NODES = 12
MOST_PATHS = 5
DIRECTIONS = ("up", "down", "open", "join")

_AROUND_GENE = {"up": 6, "down": 10, "open": 5, "join": 3}
_AROUND_PARENT = {"up": 3, "down": 6, "open": 4}
_AROUND_CHILD = {"up": 5, "down": 3}


class Exploration:
    """A step that names something absent does nothing, since the network may have changed.

    `start` is the step that the view grew from, `outcome` a sentence on the last step, and
    `paths` those that it found.
    """

    def __init__(
        self, whole: Diagram, steps: Sequence[str] = (), size: int = OPENING_NODES
    ) -> None:
        self.whole, self.size, self._wiring = whole, size, whole.wiring
        self.start, self.subject, self.outcome = "top:", "", ""
        self.paths: list[list[str]] = []
        self.names: dict[str, None] = {}
        self.pinned: dict[str, None] = {}
        starts = [index for index, step in enumerate(steps) if self.can_start(step)]
        latest = max(starts, default=0)
        for step in steps[:latest]:
            if step.startswith(("pin:", "unpin:", "hide:")):
                self._take(step)
        self._begin(steps[latest] if starts else "top:")
        for step in steps[latest:]:
            self._take(step)

    @property
    def shown(self) -> Diagram:
        return self.showing(list(self.names))

    def showing(self, names: Sequence[str]) -> Diagram:
        diagram = self.whole.among(names)
        title = f"{diagram.title}: {self.subject}" if self.subject else diagram.title
        counts = f"{counted(len(names), 'node')} and {len(diagram.edges):,}"
        drawn = f"Shown are {counts} of {counted(len(self.whole.edges), 'edge')}."
        return replace(diagram, title=title, caption=f"{diagram.caption} {drawn}")

    def can_start(self, step: str) -> bool:
        verb, _, name = step.partition(":")
        return (
            verb == "top"
            or (verb == "set" and name in self.whole.sets)
            or bool(self.nodes_of(step))
        )

    def nodes_of(self, selection: str) -> list[str]:
        """The node of a "gene:" step, or the two ends of a "link:" or an "edge:"."""
        key, _, value = selection.partition(":")
        if key in ("link", "edge"):
            return self._wiring.ends_of(self._wiring.first_row(key, value))
        return [value] if key == "gene" and self.whole.has(value) else []

    def unseen(self, direction: str, name: str) -> list[str]:
        """The neighbours in one of `DIRECTIONS` that are not shown, the most important first."""
        inward, parts = direction in ("up", "open"), direction in ("open", "join")
        found = self._wiring.neighbours(name, inward=inward, parts=parts)
        return [other for other in found if other not in self.names]

    def _begin(self, step: str) -> None:
        verb, _, name = step.partition(":")
        self.start, self.names = step, dict(self.pinned)
        if verb == "top":
            self._add(self._opening())
        elif verb == "set":
            self.subject = shortened(name, 60)
            self._add(self._connected_first(self.whole.sets[name])[: self.size])
        else:
            ends = self.nodes_of(step)
            self.subject = "around " + " and ".join(map(_short, dict.fromkeys(ends)))
            self._add(ends)
            quotas = [_AROUND_GENE] if verb == "gene" else [_AROUND_PARENT, _AROUND_CHILD]
            for end, quota in zip(ends, quotas, strict=True):
                self._surround(end, quota, self.size / OPENING_NODES)

    def _opening(self) -> list[str]:
        listed = self.whole.ends if self.whole.opening is None else self.whole.opening
        names = list(listed[: self.size])
        # The cut may have parted the last node from its only neighbour.
        if len(listed) > self.size and names[-1] not in self._connected(names):
            names.pop()
        return names

    def _connected(self, names: Sequence[str]) -> list[str]:
        return self._wiring.ends_of(self._wiring.rows_among(names))

    def _connected_first(self, names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*self._connected(names), *filter(self.whole.has, names)]))

    def _take(self, step: str) -> None:
        verb, _, rest = step.partition(":")
        name, _, other = rest.partition("\t")
        if verb != "drag":
            self.outcome, self.paths = "", []
        if verb in ("hide", "unpin"):
            self.pinned.pop(name, None)
        if verb == "hide":
            self.names.pop(name, None)
        elif verb in ("add", "pin", "around", "path", *DIRECTIONS) and self.whole.has(name):
            self._add([name])
            if verb == "pin":
                self.pinned[name] = None
            elif verb == "around":
                self._surround(name, _AROUND_GENE, 0.6)
            elif verb == "path" and self.whole.has(other):
                self._connect(name, other)
            elif verb in DIRECTIONS:
                self._add(self.unseen(verb, name)[:STEP_NODES])

    def _surround(self, name: str, quota: dict[str, int], times: float) -> None:
        for direction, most in quota.items():
            self._add(self.unseen(direction, name)[: round(most * times)])

    def _connect(self, one: str, other: str) -> None:
        self._add([other])
        sentences = []
        for start, end in ((one, other), (other, one)):
            paths, total = self._wiring.shortest_paths(start, end, MOST_PATHS)
            self._add(name for path in paths for name in path)
            way = f"from {_short(start)} to {_short(end)}"
            if not paths:
                sentences.append(f"No path leads {way}.")
                continue
            some = f"{len(paths)} of " if total > len(paths) else ""
            length = counted(len(paths[0]) - 1, "step")
            first = " › ".join(map(_short, paths[0]))
            sentences.append(
                f"{some}{counted(total, 'shortest path')} {way}, in {length}: {first}."
            )
            self.paths += paths
        self.outcome = " ".join([self.outcome, *sentences]).strip()

    def _add(self, names: Iterable[str]) -> None:
        for name in names:
            if len(self.names) >= MOST_NODES and name not in self.names:
                self.outcome = f"No more than {MOST_NODES:,} nodes are drawn."
                return
            self.names[name] = None


def _short(name: str) -> str:
    return shortened(entity_name(name), 24)
