"""The keys of the view that a network reads."""

from dataclasses import dataclass
from functools import cached_property

from grn_dash.figures.diagrams.diagram import MOST_NODES, Diagram
from grn_dash.figures.diagrams.exploring import OPENING_NODES, Exploration
from grn_dash.figures.diagrams.layouts import ARRANGEMENTS
from grn_dash.ui.components.controls import Select
from grn_dash.ui.view import Changes, View
from grn_dash.workspace.files import digest

SELECTIONS = ("link", "gene", "edge")
_SIZES = (15, OPENING_NODES, 60, 150, 400, MOST_NODES)


def asked_for(view: View, layout: str, *verbs: str) -> tuple[str, ...]:
    """What the selection and the steps name with these verbs. No filter should keep it out."""
    steps = [step.partition(":") for step in view.many(f"{layout}.steps")]
    names = [*map(view.get, set(verbs) & set(SELECTIONS)), *(s[2] for s in steps if s[0] in verbs)]
    return tuple(sorted(set(filter(None, names))))


@dataclass
class Explorer:
    """What the view shows of a whole network. Cards with one `layout` share all of it.

    A selection that was made elsewhere brings its neighbourhood into view, unless it is there
    already. With `close_up` it does so regardless, until the user has begun to explore.
    """

    view: View
    whole: Diagram
    layout: str
    close_up: bool

    @property
    def arrangement(self) -> Select:
        return Select(self.view, f"{self.layout}.layout", "Layout", ARRANGEMENTS)

    @property
    def size(self) -> Select:
        sizes = {str(size): f"{size:,}" for size in _SIZES}
        help = "About how many nodes to start from. Expanding adds more."
        return Select(
            self.view, f"{self.layout}.size", "Nodes", sizes, str(OPENING_NODES), help=help
        )

    @cached_property
    def selection(self) -> str:
        """As a step, such as "gene:TP53"."""
        chosen = [f"{key}:{value}" for key in SELECTIONS if (value := self.view.get(key))]
        return next(iter(chosen), "")

    @cached_property
    def steps(self) -> list[str]:
        """Those in the URL, and the one that the selection implies."""
        steps = self.view.many(self._key)
        return [*steps, self.selection] if self._would_follow(steps) else steps

    @cached_property
    def exploration(self) -> Exploration:
        return self._after(self.steps)

    @property
    def layout_key(self) -> str:
        """Nodes stay put for as long as this is the same."""
        chosen = [self.exploration.start, self.arrangement.value, self.size.value]
        return digest([self.view.dataset.id, self.layout, self.whole.scope, *chosen])

    @property
    def held(self) -> Changes:
        """What goes with a click in the network, so that the new selection does not move it."""
        return {self._key: self.steps or (["top:"] if self.close_up else None)}

    def step(self, step: str) -> Changes:
        return self._moved_to([*self.steps, step])

    def select(self, name: str) -> Changes:
        """Add a node and inspect it."""
        return {self._key: [*self.steps, f"add:{name}"], "gene": name}

    def undo(self) -> Changes | None:
        if self.steps in ([], ["top:"]):
            return None
        return self._moved_to(self.steps[:-1])

    def reset(self) -> Changes | None:
        return self.undo() and {self._key: None, **dict.fromkeys(SELECTIONS)}

    @property
    def _key(self) -> str:
        return f"{self.layout}.steps"

    def _moved_to(self, steps: list[str]) -> Changes:
        """The selection is let go where it would pull the view straight back."""
        released = dict.fromkeys(SELECTIONS) if self._would_follow(steps) else {}
        return {self._key: steps or None, **released}

    def _after(self, steps: list[str]) -> Exploration:
        return Exploration(self.whole, steps, int(self.size.value))

    def _would_follow(self, steps: list[str]) -> bool:
        if not self.selection:
            return False
        exploration = self._after(steps)
        ends = exploration.nodes_of(self.selection)
        is_shown = exploration.names.keys() >= set(ends)
        return bool(ends) and (not is_shown or (self.close_up and not steps))
