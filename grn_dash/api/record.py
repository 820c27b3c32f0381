"""What a figure or a report was made from. All the texts that travel with it come from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import changed_roles, lineage, methods_of, parts_read
from grn_dash.api.script import script_for
from grn_dash.core.result import Run
from grn_dash.core.text import in_prose
from grn_dash.data.roles import ROLES
from grn_dash.workspace.datasets import Dataset


@dataclass(frozen=True)
class Record:
    """`runs` are those on show. `settings` are the view's own, by their labels.

    If the figure computed a result of its own from the runs, that has `own_methods` and
    `own_warnings`, and the runs were only its inputs.
    """

    runs: Sequence[Run]
    dataset: Dataset | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    own_methods: str = ""
    own_warnings: Sequence[str] = ()

    @property
    def simulated(self) -> bool:
        is_of_simulated = self.dataset is not None and self.dataset.study.simulated
        return is_of_simulated or any(run.simulated for run in self.runs)

    @property
    def methods(self) -> list[str]:
        shown = () if self.own_methods else self.runs
        paragraphs = [methods_of(run, as_input=run not in shown) for run in lineage(self.runs)]
        settings = "; ".join(f"{label}: {value}" for label, value in self.settings.items())
        shown_with = settings and f"Shown with {settings}."
        return list(filter(None, [*paragraphs, self._curation, self.own_methods, shown_with]))

    @property
    def inputs(self) -> list[str]:
        """Which files were read, and how."""
        return list(dict.fromkeys(note for run in lineage(self.runs) for note in run.notes))

    @property
    def warnings(self) -> list[str]:
        runs = lineage(self.runs)
        named = [
            (f"{ANALYSES[run.analysis].title}: " if len(runs) > 1 or self.own_methods else "")
            + text
            for run in reversed(runs)
            for text in run.warnings
        ]
        stale = [f"The dataset's {role} has changed since the analysis." for role in self._changed]
        return list(dict.fromkeys([*self.own_warnings, *stale, *named]))

    @property
    def caveats(self) -> list[str]:
        """Brief enough to be printed on the figure itself."""
        stated = [caveat for run in lineage(self.runs) for caveat in run.caveats]
        return list(
            dict.fromkeys(stated + ["From an earlier version of the data"] * bool(self._changed))
        )

    @property
    def commands(self) -> list[str]:
        return script_for(self.runs, self.dataset)

    @property
    def _curation(self) -> str:
        """The files of curated knowledge behind the runs, which a paper has to name."""
        if self.dataset is None:
            return ""
        read = {pair for run in lineage(self.runs) for pair in parts_read(run).items()}
        sources = [
            f"{ROLES[role].label.lower()} from {in_prose(files)}"
            for role, files in self.dataset.study.sources.items()
            if ROLES[role].genes == "curated" and (role, self.dataset.hashes.get(role)) in read
        ]
        return f"Curated inputs: {'; '.join(sources)}." if sources else ""

    @property
    def _changed(self) -> list[str]:
        roles = (r for run in self.runs if self.dataset for r in changed_roles(run, self.dataset))
        return [ROLES[role].label.lower() for role in dict.fromkeys(roles)]
