"""The built-in table of human identifiers, earlier symbols and mouse orthologs.

`scripts/build_gene_names.py` makes it, and docs/inputs.md credits its sources.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import compress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as parquet

# The share of a list of numbers that the table must know. It has only some of the mouse's genes.
_LEAST_KNOWN = {"entrez": 0.9, "mouse_entrez": 0.6}


def identifier_symbols(names: Collection[str]) -> tuple[dict[str, str], bool]:
    """The human symbols of the Ensembl and Entrez ids among names, and whether they are mouse."""
    human = _look_up("ensembl", [name for name in names if name.startswith("ENSG")])
    mouse = _look_up("mouse_ensembl", [name for name in names if name.startswith("ENSMUSG")])
    numbers = {name for name in names if name.isdecimal() and len(name) < 12}
    # Rows and probes are numbered too, but densely, and many such numbers are no gene's.
    if 2 * len(numbers) > len(names) and max(map(int, numbers)) > 10 * len(numbers):
        for found, (kind, least) in zip((human, mouse), _LEAST_KNOWN.items(), strict=True):
            if len(known := _look_up(kind, numbers)) >= least * len(numbers):
                found |= known
    return {name: symbol for name, symbol in (human | mouse).items() if symbol}, len(mouse) > len(
        human
    )


def symbols_by(kind: str, identifiers: Collection[str]) -> dict[str, str]:
    """Human symbols by "entrez" or "ensembl" id, or by "mouse_entrez" or "mouse_ensembl" id."""
    return {name: symbol for name, symbol in _look_up(kind, identifiers).items() if symbol}


def current_symbols(names: Collection[str]) -> dict[str, str]:
    """The approved human symbol of each name that is an identifier, an alias or a mouse gene."""
    earlier = _look_up("symbol", [name.upper() for name in names])
    found = {name: earlier[name.upper()] for name in names if name.upper() in earlier}
    found |= _look_up("mouse_symbol", names) | identifier_symbols(names)[0]
    return {name: symbol for name, symbol in found.items() if symbol}


def known_genes(names: Collection[str]) -> set[str]:
    """Those of the names that are a gene's symbol or identifier."""
    upper = pa.array([name.upper() for name in names], pa.string())
    is_approved = pc.is_in(upper, pc.utf8_upper(_names("entrez")["symbol"])).to_pylist()
    return {*compress(names, is_approved), *current_symbols(names)}


@lru_cache(maxsize=64)
def synonyms(word: str) -> frozenset[str]:
    """The other symbols of the gene that a word names, in upper case: ERBB2 and CD340 for HER2."""
    upper, names = word.upper(), pa.concat_tables([_names("symbol"), _names("search_only")])
    named = names.filter(pc.equal(names["name"], upper))["symbol"].to_pylist()
    symbol = named[0] if named else upper
    others = names.filter(pc.equal(names["symbol"], symbol))["name"].to_pylist()
    return frozenset({symbol.upper(), *others} - {upper})


def search_pattern(word: str) -> str:
    """A pattern for text that holds the word, or another symbol of its gene; it ignores case."""
    others = "|".join(map(re.escape, sorted(synonyms(word))))
    return "(?i)" + re.escape(word) + (rf"|\b(?:{others})\b" if others else "")


def _look_up(kind: str, names: Collection[str]) -> dict[str, str]:
    if not names:
        return {}
    table = _names(kind)
    found = table.filter(pc.is_in(table["name"], pa.array(list(names), pa.string())))
    return dict(zip(found["name"].to_pylist(), found["symbol"].to_pylist(), strict=True))


@cache
def _names(kind: str) -> pa.Table:
    table = _table()
    return table.filter(pc.equal(table["kind"], kind))


@cache
def _table() -> pa.Table:
    with parquet.ParquetFile(Path(__file__).with_suffix(".parquet")) as file:
        return file.read(use_threads=False)
