"""The names of genes: recognising them, tidying them and matching them between files."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from grn_dash.data.gene_names import current_symbols
from grn_dash.data.samples import match_names

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mrz|mär|okt|dez)"
# A date saved as its serial number lies between 37,000 and 48,999. The only human Entrez ids there
# are those of KLK14 and KLK12, which are days that no symbol turns into.
_DATE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}\.?([-./ ]\d+)?|{_MONTH}[-./ ]\d\d(\d\d)?"
    r"|\d{4}-\d\d-\d\d([ T][\d:]+)?|\d\d?[./]\d\d?[./]\d\d(\d\d)?|(?!4384[79])(3[7-9]|4[0-8])\d{3}",
    re.I,
)
_ENSEMBL = re.compile(r"(ENS[A-Z]*G\d{11})(\.\d+)?(?:[|_: ](?!PAR_Y)(.+))?")
_IDENTIFIER = re.compile(
    r"ENS[A-Z]*[GT]\d{11}.*|cg\d{8}|\d+(_[a-z])?_at|ILMN_\d+|A_\d\d_P\d+|MIMAT\d+|hsa-.*"
    r"|[^|]+\|\d+|\S+ \(\d+\)|[NX][MR]_\d+.*|gene[-_ ]?\d+",
    re.I,
)
# Large families and much-studied genes: enough to tell a list of genes from a list of samples.
_FAMILIAR = re.compile(
    r"(ZNF|SLC\d+A|TMEM|CCDC|FAM|KIAA|LINC|LOC|C\d+ORF|RP[LS]|MRP[LS]|KRT|COL\d+A|CXC[LR]|CC[LR]"
    r"|CCN[A-Z]|CDKN?|CDC|FOX[A-Z]|HOX[A-D]|SOX|GATA|E2F|MAP\dK|MAPK|MMP|IL|CD|WNT|FGFR?|ERBB|AKT"
    r"|STAT|SMAD|CASP|BCL|BRCA|TP|ESR|MDM|MCM|ABC[A-G]|ADAM|CYP|ATP|PIK3[CR]|TGFB|IGF|NOTCH|KIF)"
    r"\d+[A-Z]{0,3}\d*|MYC|EGFR|PTEN|KRAS|BRAF|RB1|ATM|JUN|FOS|PGR|VEGFA|HIF1A|GAPDH|ACTB|BAX"
    r"|MKI67|PIK3CA|A1BG|A2M|APC|MET|AR|TNF|VIM|CDH1|PCNA",
    re.I,
)


@dataclass(frozen=True)
class Aliases:
    """Approved symbols by upper-case identifier (Ensembl, Entrez, ...) and by earlier symbol."""

    identifiers: Mapping[str, str] = field(default_factory=dict)
    symbols: Mapping[str, str] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return name.upper() in self.symbols or name.upper() in self.identifiers

    def key(self, name: str) -> str:
        upper = name.upper()
        return (self.symbols.get(upper) or self.identifiers.get(upper) or upper).upper()


def is_date(name: str) -> bool:
    """Whether a spreadsheet has turned a name such as SEPT2 or MARCH1 into a date."""
    return bool(_DATE.fullmatch(name))


def transcript_of(name: str) -> str | None:
    """An Ensembl transcript's identifier without its version, if the name begins with one."""
    match = re.match(r"ENS[A-Z]*T\d{11}", name)
    return match[0] if match else None


def looks_like_gene(name: str) -> bool:
    return bool(_FAMILIAR.fullmatch(name) or _IDENTIFIER.fullmatch(name))


def plain_symbol(name: str) -> str:
    """TP53 for TP53|7157 and ENSG00000141510.16|TP53; an identifier loses only its version."""
    if name.isalnum():
        return name
    if match := _ENSEMBL.fullmatch(name):
        return match[3] or match[1]
    if match := re.fullmatch(r"MSTRG\.\d+\|(.+)|(.+)_ENSG\d{11}(?:\.\d+)?", name):
        return match[1] or match[2]
    if match := re.fullmatch(r"([^|]*)\|(\d+(?:_calculated)?|ENSG[\d.]+)|(\S+) \((\d+)\)", name):
        symbol, identifier = match[1] or match[3], match[2] or match[4]
        return symbol if symbol and symbol != "?" else identifier
    return name


def match_genes(wanted: Iterable[str], offered: Iterable[str], aliases: Aliases) -> dict[str, str]:
    """Pair genes as written, regardless of case, by the user's aliases, then by the built-in."""
    left, right = set(wanted), set(offered)
    matches = match_names(left, right, _respelled, aliases.key)
    if len(matches) in (len(left), len(right)):
        return matches
    current = current_symbols(left) | current_symbols(right)

    def key(name: str) -> str:
        return aliases.key(name) if aliases.has(name) else current.get(name, name).upper()

    return matches | match_names(left - matches.keys(), right - set(matches.values()), key)


def _respelled(name: str) -> str:
    """R writes HLA-A as HLA.A in a header."""
    return name.upper().replace(".", "-")
