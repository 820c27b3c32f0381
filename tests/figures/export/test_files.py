import io
import itertools

import pytest
from PIL import Image
from pypdf import PdfReader

from grn_dash.core.errors import InputError
from grn_dash.figures.export.files import export
from grn_dash.figures.export.sheet import PrintOptions, Slot, in_proportion, lay_out

PANEL = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


def exported(content="", title="β <b> & 10⁻⁴", **settings):
    options = PrintOptions(width=89, height=60, **settings)
    sheet = lay_out([Slot(title, in_proportion(0.7))], options, simulated=True)
    return export(sheet, [PANEL.format(content)], options)


def test_a_pdf_has_its_size_and_keeps_names_as_text():
    page = PdfReader(io.BytesIO(exported())).pages[0]
    size = [float(side) * 25.4 / 72 for side in page.mediabox[2:]]
    assert size == pytest.approx([89, 60], abs=0.01)
    assert "β <b> & 10−4" in page.extract_text() and "Simulated data" in page.extract_text()


@pytest.mark.parametrize(("kind", "dpi"), [("png", 300), ("tiff", 1200)])
def test_a_bitmap_has_its_resolution_and_a_white_ground(kind, dpi):
    image = Image.open(io.BytesIO(exported(format=kind, dpi=dpi)))
    assert image.format.lower() == kind
    assert image.size == pytest.approx((89 / 25.4 * dpi, 60 / 25.4 * dpi), abs=1)
    assert [float(value) for value in image.info["dpi"]] == pytest.approx([dpi, dpi], abs=0.1)
    assert image.convert("RGBA").getpixel((5, image.height // 2)) == (255, 255, 255, 255)


def test_a_local_file_is_never_embedded(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "private.png")
    pdf = exported(f'<image href="{tmp_path / "private.png"}" width="40" height="40"/>')
    assert len(PdfReader(io.BytesIO(pdf)).pages[0].images) == 0


def test_panels_are_lettered_inside_the_sheet_and_do_not_overlap():
    slots = [Slot("A long title " * 6, in_proportion(0.6), span=span) for span in (3, 3, 2, 4, 6)]
    sheet = lay_out(slots, PrintOptions(width=183), simulated=False)
    assert [box.letter for box in sheet.boxes] == list("abcde") and sheet.height_mm == 170
    for box in sheet.boxes:
        assert box.x + box.width <= sheet.width and box.y + box.height <= sheet.height
    for a, b in itertools.combinations(sheet.boxes, 2):
        assert a.x + a.width <= b.x or a.y + a.height <= b.top


def test_rows_of_text_keep_their_height_and_a_narrow_panel_gets_smaller_text():
    rows = Slot("", in_proportion(1, has_rows=True), narrowest=400, span=2)
    sheet = lay_out([rows] * 12, PrintOptions(width=183), simulated=False)
    assert sheet.height_mm > 170
    assert all(box.width >= 400 and box.height >= 425 for box in sheet.boxes)
    assert [box.scale * 7 for box in sheet.boxes] == pytest.approx([5] * 12)


def test_a_size_without_room_for_the_text_is_refused():
    with pytest.raises(InputError, match="no room"):
        lay_out(
            [Slot("", in_proportion(0.7))], PrintOptions(width=30, font_size=24), simulated=False
        )
