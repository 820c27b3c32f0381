import io
import zipfile

import numpy as np
import pandas as pd

from grn_dash.figures.tables import to_tsv, to_xlsx

NAMES = ["=1+1", "{=A1}", "@SUM(A1)", "-2+3", "+cmd", "SEPT2", "1-Mar", "007", "-t>", 'a"b\tc']
TABLE = pd.DataFrame({"name": NAMES, "=value": [-1.5, np.nan, *np.arange(8) / 3]})


def test_tsv_defuses_formulas_and_changes_nothing_else():
    read = pd.read_csv(io.BytesIO(to_tsv(TABLE)), sep="\t", float_precision="round_trip")
    assert list(read["name"]) == ["'=1+1", "{=A1}", "'@SUM(A1)", "'-2+3", "'+cmd", *NAMES[5:]]
    np.testing.assert_array_equal(read["'=value"], TABLE["=value"])


def test_xlsx_keeps_names_as_text():
    content = to_xlsx(TABLE)
    pd.testing.assert_frame_equal(pd.read_excel(io.BytesIO(content), engine="calamine"), TABLE)
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
