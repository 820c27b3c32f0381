"""Tables as files that a spreadsheet opens without changing or running anything."""

import io

import pandas as pd

from grn_dash.core.errors import InputError

XLSX_ROWS, XLSX_COLUMNS = 1_048_575, 16_384
# A spreadsheet runs text that starts with = + - or @. PARADIGM's own "-t>" and the like are left
# alone: they are a public format, and too short to be a formula.
_FORMULA = r"^(?!-[a-z]{1,2}[>|]$|-?\d[\d.]*$|[-+]$)(?=[=+\-@\t\r])"


def to_tsv(table: pd.DataFrame) -> bytes:
    """Text that would start a formula gets an apostrophe before it."""
    safe = table.copy(deep=False)
    for name in table.select_dtypes(["object", "string", "category"]):
        safe[name] = _defused(table[name])
    safe.columns = pd.Index(_defused(pd.Series(table.columns)))
    return safe.to_csv(sep="\t", index=False, lineterminator="\n").encode()


def to_xlsx(table: pd.DataFrame) -> bytes:
    """Text is stored as text, so SEPT2 stays a gene and =A1 a name."""
    if len(table) > XLSX_ROWS or table.shape[1] > XLSX_COLUMNS:
        raise InputError("This table is larger than a spreadsheet can hold. Download it as TSV.")
    file = io.BytesIO()
    as_text = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs=as_text) as writer:
        sheet = writer.book.add_worksheet("Table")
        # XlsxWriter takes "{=...}" for a formula whatever its options say.
        sheet.add_write_handler(
            str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None
        )
        table.to_excel(writer, sheet_name="Table", index=False, freeze_panes=(1, 0))
    return file.getvalue()


def _defused(column: pd.Series) -> pd.Series:
    return column.astype("string").str.replace(_FORMULA, "'", regex=True)
