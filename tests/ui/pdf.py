"""What a journal asks of the tutorial's four-panel figure."""

import pytest
from pypdf import PdfReader

MM_PER_POINT = 25.4 / 72


def resources_of(page, kind):
    """Those of a PDF page and of the forms nested in it."""
    resources = page.get("/Resources", {})
    found = [item.get_object() for item in resources.get(kind, {}).values()]
    for form in resources.get("/XObject", {}).values():
        found += resources_of(form.get_object(), kind)
    return found


def check_four_panels(pdf):
    [page] = PdfReader(pdf).pages
    size = [float(side) * MM_PER_POINT for side in page.mediabox.upper_right]
    assert size == pytest.approx([183, 160], abs=0.1)
    fonts = [font["/DescendantFonts"][0].get_object() for font in resources_of(page, "/Font")]
    assert fonts and all("/FontFile2" in font["/FontDescriptor"] for font in fonts)
    assert {item["/Subtype"] for item in resources_of(page, "/XObject")} <= {"/Form"}
    text = " ".join(page.extract_text().split())
    labels = ["FOXM1", "Activates", "Parent state", "Link rank in LumA", "At risk", "Log-rank"]
    assert [label for label in labels if label not in text] == []
