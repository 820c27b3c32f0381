"""What the user hands over, opened into single tables that each have a role."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.file_record import Question, Reading, require_known_choices
from grn_dash.data.files import files_in, is_archive, unpack
from grn_dash.data.genes import looks_like_gene
from grn_dash.data.limits import TooLarge
from grn_dash.data.model import (
    Clinical,
    GeneList,
    GeneSets,
    Network,
    Part,
    Pathway,
    Study,
    TimeSeries,
)
from grn_dash.data.readers.measurements import layer_by_values, layers_named
from grn_dash.data.readers.packing import Damaged, damage_reported
from grn_dash.data.readers.pathway import is_paradigm_format
from grn_dash.data.readers.registry import object_table, open_tables
from grn_dash.data.readers.segments import is_segments
from grn_dash.data.readers.table import FrameTable, Table
from grn_dash.data.recognition import (
    cbioportal_roles,
    is_about_data,
    recognise,
    why_unusable,
)
from grn_dash.data.roles import LAYERS, ROLES, SKIP
from grn_dash.data.samples import match_samples

_READY_ROLES = {
    Clinical: "clinical",
    TimeSeries: "series",
    Pathway: "pathway",
    Network: "gold",
    GeneSets: "gene_sets",
    GeneList: "genes",
}
# Roles that one file can serve alike, when a folder is given for one of them.
_KINDRED = ({"pathway", "gold"}, {"series", "expression"}, {"clinical", "samples"})


@dataclass(frozen=True, eq=False)
class Source:
    """A file, folder or archive; or a DataFrame, a list of genes, a ready part or a Study.

    A `role` of None is worked out. `choices` are the user's corrections, under `key` or
    `role.key`. For one file of a folder they are under `name:key`, where the key may be "role".
    """

    content: Path | pd.DataFrame | Sequence[str] | Part | Study
    role: str | None = None
    choices: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Item:
    """One table, or one ready part. Without a role it is skipped, and its notes say why."""

    reading: Reading
    source: int
    table: Table | None = None
    ready: Any = None
    path: Path | None = None
    role_is_given: bool = False
    error: InputError | None = None

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else 1

    @property
    def is_simulated(self) -> bool:
        opening = self.table.preamble[:1] if self.table else []
        return any(cells[0].startswith("# Simulated") for cells in opening)

    def skip(self, reason: str) -> None:
        self.reading.role = None
        self.reading.note(f"Skipped: {reason}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this item's name on an error, and keep the error to show beside the item."""
        try:
            with damage_reported():
                yield
        except InputError as error:
            self.error = error
            raise InputError(f"{self.reading.name}: {error}") from error


@contextmanager
def opened(sources: Sequence[Source]) -> Iterator[list[Item]]:
    """Archives stay unpacked for as long as the block lasts."""
    with tempfile.TemporaryDirectory(prefix="grn-dash-") as scratch:
        items = []
        for index, source in enumerate(sources):
            corrected = (v for k, v in source.choices.items() if k.endswith(":role") and v != SKIP)
            for role in {source.role, *corrected} - {None, *ROLES}:
                raise InputError(f"There is no role “{role}”; use {', '.join(ROLES)}.")
            require_known_choices(source.choices)
            whole = Item(Reading(_name_of(source), source.role, source.choices), index)
            try:
                with whole.blamed():
                    items += _items(source, whole, Path(scratch))
            except InputError:
                items.append(whole)
        _find_sample_tables(items)
        yield items


def _find_sample_tables(items: Sequence[Item]) -> None:
    """Whatever its headings, a narrow table whose rows are a matrix's samples describes them."""
    layers = [item.table for item in items if item.table and item.reading.role in LAYERS]
    samples = {name for table in layers for name in table.header[1:]}
    for item in items:
        table, reading = item.table, item.reading
        if not table or item.role_is_given or reading.role not in (None, "expression"):
            continue
        names = table.column(0)
        has_genes = any(map(looks_like_gene, [*table.header[:100], *names]))
        is_narrow = len(table.header) > 1 and (reading.role is None or len(table.header) < 30)
        if not is_narrow or has_genes or why_unusable(table):
            continue
        if 2 * len(match_samples(names, samples)) > len(names):
            reading.role, reading.notes, item.error = "clinical", [], None


def _name_of(source: Source) -> str:
    if isinstance(source.content, str | Path):
        return Path(source.content).name or str(source.content)
    return ROLES[source.role].label if source.role else "Table"


def _items(source: Source, whole: Item, scratch: Path) -> list[Item]:
    content: Any = source.content
    if isinstance(content, str | Path):
        return _path_items(Path(content).expanduser(), source, whole.source, scratch)
    if isinstance(content, Study):
        parts = content.parts.items()
        return [Item(Reading(ROLES[r].label, r), whole.source, ready=part) for r, part in parts]
    reading, whole.role_is_given = whole.reading, True
    if isinstance(content, pd.DataFrame):
        whole.table = FrameTable(content)
        reading.role = source.role or recognise(whole.table)
    elif type(content) in _READY_ROLES and source.role in (None, _READY_ROLES[type(content)]):
        whole.ready, reading.role = content, _READY_ROLES[type(content)]
    elif source.role == "genes" and pd.api.types.is_list_like(content):
        whole.table = FrameTable(pd.DataFrame({"gene": [str(name) for name in content]}))
    elif table := object_table(content, reading):
        whole.table = table
    else:
        raise InputError(f"A path, a DataFrame or AnnData is needed, not {type(content).__name__}.")
    if reading.role is None:
        raise InputError("Its role could not be worked out; name it.")
    return [whole, *_with_its_samples(whole, source)]


def _path_items(path: Path, source: Source, index: int, scratch: Path) -> list[Item]:
    if not path.is_dir() and not path.is_file():
        raise InputError(f"There is no file or folder at {path}.")
    found = list(_files(path, "", scratch, depth=0))
    is_alone = found == [(path.name, path)]
    described = cache(cbioportal_roles)
    items = []
    for name, file in found:
        given = _choices_for(name, source)
        role = given.pop("role", source.role if is_alone else None)
        item = Item(Reading(name, role, given), index, path=file, role_is_given=role is not None)
        items.append(item)
        if role == SKIP:
            item.skip("as chosen.")
        elif file is None or (role is None and not is_alone and is_about_data(file)):
            item.skip("it describes the data.")
        else:
            sheets = _open(item, file, described(file.parent), must=is_alone or role is not None)
            if not source.role:
                items += _other_sheets(item, sheets, source)
            items += _with_its_samples(item, source)
            items += _in_second_role(item, source) if is_alone or not source.role else []
    if source.role and not is_alone:
        _keep_role(items, source.role)
    return items


def _choices_for(name: str, source: Source) -> dict[str, str]:
    return {k: v for k, v in source.choices.items() if ":" not in k} | {
        key.removeprefix(f"{name}:"): value
        for key, value in source.choices.items()
        if key.startswith(f"{name}:")
    }


def _other_sheets(first: Item, sheets: Mapping[str, Table], source: Source) -> Iterator[Item]:
    """A workbook may hold a whole study: one sheet is taken for each further role."""
    wanted = {*LAYERS, "clinical"} - {first.reading.role}
    for sheet, table in sheets.items():
        if table is not first.table and (role := recognise(table)) in wanted:
            wanted.remove(role)
            yield _further_item(first, sheet, role, table, source)


def _with_its_samples(first: Item, source: Source) -> list[Item]:
    table = first.table and first.table.samples
    return [_further_item(first, "samples", "clinical", table, source)] if table else []


def _further_item(first: Item, label: str, role: str | None, table: Table, source: Source) -> Item:
    """Another item from the same file, with choices of its own."""
    name = f"{first.reading.name} ({label})"
    given = _choices_for(name, source)
    item = Item(Reading(name, given.pop("role", role), given), first.source, table, path=first.path)
    if item.reading.role == SKIP:
        item.skip("as chosen.")
    return item


def _in_second_role(first: Item, source: Source) -> list[Item]:
    """A list of links may be both the pathway and the known network."""
    other = {"pathway": "gold", "gold": "pathway"}.get(first.reading.role or "")
    if not other or not first.table or is_paradigm_format(first.table):
        return []
    if first.reading.choose("serves", ("one", "both"), "one") == "one":
        return []
    item = _further_item(first, f"as {ROLES[other].label.lower()}", other, first.table, source)
    item.role_is_given = True
    return [item]


def _files(path: Path, prefix: str, scratch: Path, depth: int) -> Iterator[tuple[str, Path | None]]:
    """Names and paths; a folder that was passed over has no path."""
    if path.is_file():
        # Archives within archives are opened once, as a download of downloads needs.
        if depth > 1 or not is_archive(path):
            yield prefix or path.name, path
            return
        folder = Path(tempfile.mkdtemp(dir=scratch))
        unpack(path, folder)
        path, depth = folder, depth + 1
    files, passed = files_in(path)
    if not files and not prefix:
        raise InputError("It holds no files.")
    if files:
        # Folders that wrap every file are no part of its name.
        path = Path(os.path.commonpath([file.parent for file in files]))
    prefix = f"{prefix}/" if prefix else ""
    for file in files:
        yield from _files(file, prefix + file.relative_to(path).as_posix(), scratch, depth)
    yield from ((prefix + name, None) for name in passed)


def _open(
    item: Item, path: Path, described: Mapping[str, str | None], must: bool
) -> dict[str, Table]:
    """The file's sheets. In a folder, what is no table is skipped; other faults are kept."""
    reading = item.reading
    if not must and described.get(path.name, "") is None:
        item.skip("no analysis reads this kind of data.")
        return {}
    try:
        with damage_reported():
            tables = open_tables(path, reading)
            for sheet, table in tables.items():
                table.name = sheet if layers_named(sheet) else reading.name
            roles = {sheet: recognise(table) for sheet, table in tables.items()}
            wanted = reading.role or described.get(path.name)
            fitting = sorted(roles, key=lambda n: (roles[n] != wanted or not wanted, not roles[n]))
            sheet = fitting[0]
            reading.role = wanted or roles[sheet]
            if len(tables) > 1:
                sheet = reading.choose("sheet", tables, sheet)
                reading.note(f"Of {len(tables)} sheets, this is “{sheet}”.")
                reading.role = wanted or roles[sheet]
            item.table = tables[sheet]
            _note_doubt(roles[sheet], reading)
            if not wanted and reading.role in LAYERS:
                _weigh_name(item.table, reading)
        if reading.role is None:
            raise InputError(
                why_unusable(item.table)
                or "It is not a matrix, clinical table, time series, pathway, network or gene list "
                f"that could be recognised; it begins {examples(item.table.header, 4)[:120]}."
            )
    except InputError as error:
        if must or isinstance(error, Damaged | TooLarge | Question):
            item.error = error
        else:
            item.skip(f"{str(error)[0].lower()}{str(error)[1:]}")
        return {}
    return tables


def _weigh_name(table: Table, reading: Reading) -> None:
    """Ask if the values do not fit the layer that a name says, and tell if they fit others too."""
    role, named = str(reading.role), layers_named(Path(table.name).name)
    if named and role not in named:
        said, seen = (ROLES[layer].label.lower() for layer in (named[0], role))
        doubt = f"Its name says {said}, but its values look like {seen}. Which is it?"
        reading.role = reading.choose("layer", (named[0], role), None, doubt)
    elif named and role != layer_by_values(table) and not is_segments(table):
        layer = ROLES[role].label.lower()
        reading.note(f"It was read as {layer} by its name, since its values fit several layers.")


def _note_doubt(recognised: str | None, reading: Reading) -> None:
    groups = [*_KINDRED, {*LAYERS, "series"}, {"aliases", "probe_map", "gene_coordinates"}]
    pair = {recognised, reading.role}
    if recognised and reading.role and len(pair) > 1 and not any(pair <= group for group in groups):
        given, found = (ROLES[role].label.lower() for role in (reading.role, recognised))
        reading.note(f"It was read as {given}, although it looks like {found}.")


def _keep_role(items: list[Item], role: str) -> None:
    """From a folder given for one role, take the files of that role and their companions."""
    roles = {item.reading.role for item in items}
    alike = next((group for group in _KINDRED if role in group), set())
    if role in LAYERS and len(roles & set(LAYERS)) == 1:
        alike = alike | {"expression"}
    accepted = {role} if role in roles and role != "pathway" else {role, *alike}
    if not accepted & roles and not any(item.error for item in items):
        raise InputError(f"It holds no file that could be read as {ROLES[role].label.lower()}.")
    for item in items:
        if item.reading.role in accepted:
            item.reading.role, item.role_is_given = role, True
        elif item.reading.role and item.reading.role not in ROLES[role].companions:
            item.skip(f"only {ROLES[role].label.lower()} was asked for.")
