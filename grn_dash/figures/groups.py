"""The names, colours and order of groups of samples, which a user may set for all figures."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from grn_dash.figures import theme
from grn_dash.outcomes.declarations import CLUSTER, SCORE_CLUSTER

CLUSTERS = "cluster"


class Style(NamedTuple):
    """What a user has set for one grouping. Each part is by level, and may leave levels out."""

    names: Mapping[str, str] = {}
    colours: Mapping[str, str] = {}
    order: Collection[str] = ()


class Grouping:
    """A clinical column, a clustering or a split number, as figures show it.

    Pass every level of the column, not only those drawn, so that each keeps its colour. `taken`
    are the colours of other columns in the figure. `palette` gives levels a meaningful colour.
    `drawn` may add groups that are no level, such as "not Basal", which are grey.
    """

    def __init__(
        self,
        column: object,
        levels: Iterable[str],
        *,
        taken: Collection[str] = (),
        palette: Mapping[str, str] | None = None,
        drawn: Iterable[str] = (),
    ) -> None:
        self.column = CLUSTERS if column in (CLUSTER, SCORE_CLUSTER) else str(column)
        self._usual = (
            {level: palette[level] for level in levels}
            if palette
            else theme.group_colours(levels, taken)
        )
        self._usual |= {group: theme.NEUTRAL for group in drawn if group not in self._usual}
        self._style = style_of(self) if (style_of := _STYLES.get()) else Style()

    @property
    def levels(self) -> list[str]:
        return list(self._usual)

    @property
    def is_ordered(self) -> bool:
        """By the user."""
        return bool(self._style.order)

    @property
    def colours(self) -> dict[str, str]:
        """Of every level, in order."""
        return {level: self.colour(level) for level in self.ordered(self.levels)}

    def colour(self, level: str) -> str:
        return self._style.colours.get(self.key(level), self.usual_colour(level))

    def usual_colour(self, level: str) -> str:
        return self._usual.get(level, theme.NEUTRAL)

    def name(self, level: str, usual: str = "") -> str:
        """Plain text: the user's, or else `usual`, or else the level."""
        return self._style.names.get(self.key(level)) or usual or level

    def ordered(self, levels: Iterable[str]) -> list[str]:
        """In the user's order, and otherwise as given."""
        places = {key: place for place, key in enumerate(self._style.order)}
        return sorted(levels, key=lambda level: places.get(self.key(level), len(places)))

    def key(self, level: str) -> str:
        """Some figures call a cluster "2" and others "Cluster 2"."""
        return level.removeprefix("Cluster ") if self.column == CLUSTERS else level


def renamed(column: str, level: str) -> str:
    """A level's name, for a figure that shows neither its colour nor its place."""
    return Grouping(column, ()).name(level)


_STYLES: ContextVar[Callable[[Grouping], Style] | None] = ContextVar("styles", default=None)


@contextmanager
def styled(style_of: Callable[[Grouping], Style]) -> Iterator[None]:
    """Within this, each grouping that a figure shows takes the style that `style_of` gives it."""
    token = _STYLES.set(style_of)
    try:
        yield
    finally:
        _STYLES.reset(token)
