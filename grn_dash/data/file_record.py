"""The record of how one file was understood: its role, every choice made, and the notes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.known import Known

EVENT, CENSORED, UNKNOWN, IGNORE = "event", "censored", "unknown", "ignore"
CHOICES = {
    "file": "File",
    "sheet": "Sheet",
    "layer": "Layer",
    "matrix": "Matrix",
    "rows": "Rows are",
    "cells_by_sample": "Cells' samples",
    "cells_by_type": "Cells' types",
    "cell_type": "Cell type to use",
    "decimal": "Decimal mark",
    "orientation": "Genes are in",
    "units": "Values are",
    "zeros": "Zeros are",
    "levels": "Samples' overall levels",
    "odd_columns": "Columns unlike the rest",
    "normals": "Normal tissue",
    "sample_column": "Sample names",
    "time_column": "Time column",
    "start_column": "Follow-up starts at",
    "date_order": "Dates begin with the",
    "time_unit": "Time is in",
    "long_times": "Doubtful times",
    "event_column": "Event column",
    "event_value": "An event is",
    "non_numbers": "Text among numbers",
    "series_column": "Series column",
    "links": "Links act on",
    "serves": "Serves as",
    "absent": "Samples without a row are",
    "filtered": "Variants that failed a filter",
    "other_effects": "Variants of unknown effect",
    "traits": "Genes that become columns",
    "shared_columns": "Columns that another table has",
}
# These are made for each survival endpoint, as in pfs_event_value.
_OF_ENDPOINT = re.compile(r"(\w+)_(event_value|time_unit|long_times)")


@dataclass(frozen=True)
class Choice:
    """`value` is None while the user has yet to answer.

    `outcomes` says what an option would give, such as "146 events". If the options are statuses
    to be sorted one by one, `meanings` has those that are settled. `column` is the one concerned.
    """

    key: str
    value: str | None
    options: tuple[str, ...]
    outcomes: Mapping[str, str] = field(default_factory=dict)
    meanings: Mapping[str, str] | None = None
    column: str = ""

    @property
    def kind(self) -> str:
        """The key without its endpoint."""
        match = _OF_ENDPOINT.fullmatch(self.key)
        return match[2] if match else self.key

    @property
    def label(self) -> str:
        label = CHOICES[self.kind]
        return f"“{self.column}”: {label.lower()}" if self.column else label


@dataclass(eq=False)
class Reading:
    """`given` holds the user's corrections, under `key` or `role.key`.

    `stated` has the choices that the file's format settles, which outrank what is inferred.
    `known` is shared by the files of a study, and `context` takes this file's progress.
    """

    name: str
    role: str | None = None
    given: Mapping[str, str] = field(default_factory=dict)
    choices: dict[str, Choice] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    stated: dict[str, str] = field(default_factory=dict)
    known: Known = field(default_factory=Known)
    context: Context = field(default_factory=Context)

    def answer(self, key: str) -> str | None:
        answer = self.given.get(f"{self.role}.{key}", self.given.get(key))
        return None if answer is None else str(answer)

    def choose(
        self,
        key: str,
        options: Iterable[str],
        inferred: str | None,
        doubt: str = "",
        outcomes: Mapping[str, str] | None = None,
        column: str = "",
    ) -> str:
        """The user's answer, else the inferred one; with neither, ask the question in `doubt`."""
        options = tuple(options)
        choice = self.choices[key] = Choice(key, None, options, outcomes or {}, column=column)
        answer = self.answer(key)
        value = self.stated.get(key, inferred) if answer is None else answer
        if value is not None and value in options:
            self.choices[key] = replace(choice, value=value)
            return value
        if answer is not None:
            raise InputError(f"{key} cannot be “{answer}”; choose from {examples(options, 12)}.")
        raise Question(doubt, self.role or "ROLE", choice)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def count(self, names: Iterable[object], noun: str, what: str) -> None:
        """Note what happened to some named things, if there are any: "Left out 2 genes: A, B"."""
        listed = sorted(map(str, names))
        if listed:
            self.note(f"{what.format(counted(len(listed), noun))}: {examples(listed, 8)}.")


@dataclass(frozen=True)
class FileReport:
    """One file as it was read. `source` is the position of the source that holds it.

    `problem` says why the file is not used; `needs` is the role of a file that would settle it.
    """

    name: str
    source: int
    role: str | None
    counts: Mapping[str, int]
    choices: Sequence[Choice]
    notes: Sequence[str]
    preview: Sequence[Sequence[str]]
    problem: str = ""
    needs: str = ""


class Question(InputError):
    """A file can be read in several ways, and only the user knows which is right."""

    def __init__(self, doubt: str, role: str, choice: Choice) -> None:
        listed = (
            f"{option} ({choice.outcomes[option]})" if option in choice.outcomes else option
            for option in choice.options
        )
        form = (
            "one of"
            if choice.meanings is None
            else "EVENT,EVENT/CENSORED,CENSORED, and any status not named is unknown"
        )
        super().__init__(
            f"{doubt} Answer with --choose {role}.{choice.key}=VALUE (in Python, choices="
            f'{{"{role}": {{"{choice.key}": VALUE}}}}), where VALUE is {form}: '
            f"{examples(listed, 12)}."
        )
        self.doubt = doubt


class NeedsCompanion(InputError):
    """A file can be read only together with one in another `role`."""

    def __init__(self, need: str, role: str) -> None:
        super().__init__(
            f"{need} Give one with --{role.replace('_', '-')} (in Python, {role}=); "
            "`grn-dash download` lists public ones."
        )
        self.need = need
        self.role = role


def require_known_choices(given: Mapping[str, str]) -> None:
    for key in given:
        if Choice(re.split("[.:]", key)[-1], None, ()).kind not in CHOICES and key[-5:] != ":role":
            raise InputError(f"There is no choice “{key}”; the choices are {', '.join(CHOICES)}.")


def remaining(kept: int, total: int, noun: str) -> dict[str, str]:
    """The outcomes of a choice between leaving some things out and keeping them."""
    return {"drop": f"leaves {counted(kept, noun)}", "keep": f"all {total:,}"}
