"""A sheet of SVG panels as one SVG, PDF, PNG or TIFF file."""

import io
import re
import unicodedata
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from grn_dash.core.errors import InputError
from grn_dash.figures.export.sheet import LINE_PX, POINTS_PER_MM, Box, PrintOptions, Sheet
from grn_dash.figures.theme import FONT, FONT_PX, INK, NEUTRAL

# A full page at 1,200 dpi has 108 million.
MOST_PIXELS = 150_000_000
_EXPONENT = re.compile("(⁻[⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
_SVG = "http://www.w3.org/2000/svg"

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def export(sheet: Sheet, panels: Sequence[str], options: PrintOptions) -> bytes:
    root = _composed(sheet, panels)
    if options.format == "svg":
        root.attrib |= {"width": f"{sheet.width_mm:g}mm", "height": f"{sheet.height_mm:g}mm"}
        return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)

    import vl_convert

    # The converter reads a bare number as points.
    root.set("width", str(sheet.width_mm * POINTS_PER_MM))
    root.set("height", str(sheet.height_mm * POINTS_PER_MM))
    svg = ElementTree.tostring(root, encoding="unicode")
    if options.format == "pdf":
        return vl_convert.svg_to_pdf(svg)
    if sheet.width_mm * sheet.height_mm * (options.dpi / 25.4) ** 2 > MOST_PIXELS:
        raise InputError("This picture would have over 150 million pixels. Use PDF or fewer dpi.")
    png = vl_convert.svg_to_png(svg, ppi=options.dpi)
    return png if options.format == "png" else _as_tiff(png, options.dpi)


def _composed(sheet: Sheet, panels: Sequence[str]) -> Element:
    size = {"width": f"{sheet.width:.3f}", "height": f"{sheet.height:.3f}"}
    root = Element(f"{{{_SVG}}}svg", viewBox="0 0 {width} {height}".format(**size))
    SubElement(root, f"{{{_SVG}}}rect", size, fill="#fff")
    for box, panel in zip(sheet.boxes, panels, strict=True):
        root.append(_placed(panel, box))
        baseline = box.top + FONT_PX + 1
        if box.letter:
            _write(
                root, box.letter, box.x + 2, baseline, {"font-weight": "bold", "font-size": "14"}
            )
        for number, line in enumerate(box.title):
            _write(root, line, box.title_x, baseline + number * LINE_PX, {})
    for number, line in enumerate(reversed(sheet.footer)):
        style = {"text-anchor": "end", "fill": NEUTRAL}
        _write(root, line, sheet.width - 3, sheet.height - 4 - number * LINE_PX, style)
    return root


def _placed(svg: str, box: Box) -> Element:
    transform = f"translate({box.x:.2f} {box.y:.2f}) scale({box.scale:.5f})"
    group = Element(f"{{{_SVG}}}g", {"class": "panel"}, transform=transform)
    group.extend(ElementTree.fromstring(svg))
    for element in group.iter():
        # The converter would embed any local file that an image names.
        for name, value in list(element.attrib.items()):
            if name.endswith("href") and not value.startswith(("#", "data:image/png")):
                del element.attrib[name]
    for element in list(group.iter()):
        _raise_exponents(element)
    return group


def _raise_exponents(element: Element) -> None:
    """Arial has no superscript minus, and one missing glyph changes the font of a whole label."""
    before, *pieces = _EXPONENT.split(element.text or "")
    element.text = before or None
    for place, (exponent, after) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        raised = Element(f"{{{_SVG}}}tspan", {"baseline-shift": "super", "font-size": "75%"})
        raised.text, raised.tail = unicodedata.normalize("NFKC", exponent), after
        element.insert(place, raised)


def _write(root: Element, text: str, x: float, y: float, style: dict[str, str]) -> None:
    plain = {"font-family": FONT, "font-size": str(FONT_PX), "fill": INK}
    element = SubElement(root, f"{{{_SVG}}}text", plain | style, x=f"{x:.2f}", y=f"{y:.2f}")
    element.text = "".join(filter(str.isprintable, text))
    _raise_exponents(element)


def _as_tiff(png: bytes, dpi: int) -> bytes:
    from PIL import Image, PngImagePlugin

    # Opened directly, since `Image.open` warns about any picture as large as a page.
    image: Image.Image = PngImagePlugin.PngImageFile(io.BytesIO(png))
    file = io.BytesIO()
    image.convert("RGB").save(file, "TIFF", dpi=(dpi, dpi), compression="tiff_lzw")
    return file.getvalue()
