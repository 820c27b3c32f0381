"""Matching the names of samples between files."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

_BARCODE = re.compile(
    r"(TCGA|TARGET)[-._]([A-Z0-9]{2})[-._]([A-Z0-9]{4}|[A-Z0-9]{6})"
    r"(?:[-._](\d\d)([A-Z]?(?:[-._].*)?))?",
    re.I,
)
# What a column's name may say beside its sample, as in s1_count or LFQ intensity s1, best first.
INTENSITIES = ("(max)?lfq[._ ]intensity", "reporter[._ ]intensity[._ ]corrected", "intensity")
MEASURES = (*INTENSITIES, "(raw|read|expected)?[._ ]?counts?", "tpm", "[fr]pkm", "cpm")
_MEASURE = "|".join(MEASURES)
_ADDED_BY_TOOLS = re.compile(
    rf"^({_MEASURE})[._ ]|(([._ /-]|^)({_MEASURE}|sort(ed)?(bycoord)?|out|(de|mark)dup|htseq|quant"
    r"|accepted_hits|[bs]am|cel|gz|avg_(signal|beta))|[._/-]?(aligned|readspergene))+$",
    re.I,
)


class Barcode(NamedTuple):
    """A TCGA or TARGET name. Tissues 10 to 19 are normal; a patient's own barcode has none."""

    patient: str
    tissue: str
    rest: str

    @property
    def is_normal(self) -> bool:
        return self.tissue.startswith("1")


def barcode(name: str) -> Barcode | None:
    match = _BARCODE.fullmatch(name)
    if match is None:
        return None
    patient = "-".join(match.group(1, 2, 3)).upper()
    return Barcode(patient, match[4] or "", re.sub(r"[._]", "-", match[5] or "").upper())


def is_normal(name: str) -> bool:
    """By a TCGA or TARGET barcode, or as one of GTEx's donors without cancer."""
    code = barcode(name)
    return code.is_normal if code else bool(re.match(r"GTEX[-._]", name, re.I))


def patient_of(name: str) -> str:
    code = barcode(name)
    return code.patient if code else name


def match_samples(
    wanted: Iterable[str], offered: Iterable[str], *, share_patients: bool = False
) -> dict[str, str]:
    """For each wanted sample, the offered name that stands for it, if any does.

    Names match as written, then as R and spreadsheets respell them, then without what tools add,
    then as TCGA barcodes cut to the same length. A patient's barcode stands for their primary
    tumour, or with `share_patients` for all their tumours, and never for normal tissue.
    """
    wanted, offered = sorted(set(wanted)), sorted(set(offered))
    matches = match_names(wanted, offered, _respelled, _bare)
    taken = set() if share_patients else set(matches.values())
    by_patient = defaultdict(list)
    for name in offered:
        if code := barcode(name):
            by_patient[code.patient].append((name, code))
    pairs = [
        (distance, code.tissue, other.tissue, name, candidate)
        for name in wanted
        if name not in matches and (code := barcode(name))
        for candidate, other in by_patient[code.patient]
        if (distance := _distance(code, other)) is not None
    ]
    for *_, name, candidate in sorted(pairs):
        if name not in matches and candidate not in taken:
            matches[name] = candidate
            if not share_patients:
                taken.add(candidate)
    return matches


def match_names(
    wanted: Iterable[str], offered: Iterable[str], *keys: Callable[[str], str]
) -> dict[str, str]:
    """Pair equal names, then those left over that alone share a key, for each key in turn."""
    left, right = set(wanted), set(offered)
    matches = {name: name for name in left & right}
    for key in keys:
        left, right = left - matches.keys(), right - set(matches.values())
        if not left or not right:
            break
        ours, theirs = _by_key(left, key), _by_key(right, key)
        for shared in ours.keys() & theirs.keys():
            if len(ours[shared]) == len(theirs[shared]) == 1:
                matches[ours[shared][0]] = theirs[shared][0]
    return matches


def _by_key(names: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return groups


def _respelled(name: str) -> str:
    """R turns punctuation into dots and puts an X before a leading digit."""
    return re.sub(r"[\W_]", ".", re.sub(r"^X(?=\d)", "", name)).casefold()


def _bare(name: str) -> str:
    """s1 for bams/s1.sorted.bam, as featureCounts names it, and GSM1 for GEO's GSM1_liver."""
    if accession := re.match(r"GSM\d+(?=[._-])", name):
        return _respelled(accession[0])
    path = name.replace("\\", "/")
    is_file = path.lower().endswith((".bam", ".sam"))
    bare = _ADDED_BY_TOOLS.sub("", path)
    return _respelled((bare.rpartition("/")[2] if is_file else bare) or name)


def _distance(one: Barcode, other: Barcode) -> int | None:
    if one.tissue and other.tissue:
        if one.tissue != other.tissue:
            return None
        same_vial = one.rest[:1] == other.rest[:1]
        return 0 if same_vial else 1
    return None if one.is_normal or other.is_normal else 2
