"""Flaws in an exported figure: text that is cut off, overlaps or is tiny."""

_FLAWS = """() => {
  const sheet = document.querySelector("svg").getBoundingClientRect();
  const isSeen = (e) => e.textContent.trim() && e.checkVisibility({ opacityProperty: true });
  const lines = [...document.querySelectorAll("text:not(:has(.line)), tspan.line")].filter(isSeen);
  const texts = lines.map((line) => {
    const { x, y, width, height } = line.getBBox();
    // A line's box is taller than its ink.
    const [top, bottom] = [y + 0.2 * height, y + 0.8 * height];
    const matrix = line.getScreenCTM();
    const [left, right] = [x + 0.5, x + width - 0.5];
    const corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
      .map((corner) => new DOMPoint(...corner).matrixTransform(matrix));
    const px = parseFloat(getComputedStyle(line).fontSize) * Math.hypot(matrix.a, matrix.b);
    return { text: line.textContent, corners, points: px * 0.75 };
  });
  const hasGap = (a, b) => a.some((from, i) => {
    const to = a[(i + 1) % 4];
    return b.every((p) => (to.x - from.x) * (p.y - from.y) < (to.y - from.y) * (p.x - from.x));
  });
  const isOutside = ({ x, y }) =>
    x < sheet.left || x > sheet.right || y < sheet.top || y > sheet.bottom;
  return texts.flatMap(({ text, corners, points }, i) => [
    ...(points < 4.99 ? [`${points.toFixed(1)} pt: ${text}`] : []),
    ...(corners.some(isOutside) ? [`cut off: ${text}`] : []),
    ...texts.slice(0, i)
      .filter((other) => !hasGap(corners, other.corners) && !hasGap(other.corners, corners))
      .map((other) => `overlap: ${text} | ${other.text}`),
  ]);
}"""


def flaws(page, svg):
    """`page` is a blank browser page to measure in."""
    page.set_content(svg)
    return page.evaluate(_FLAWS)


def exports(tab, region="main"):
    """The name and the SVG at 89 mm of each figure in a region, over all of its tabs."""
    seen = set()
    tabs = tab.page.locator(f"{region} .tabs:not(.section)").first.locator("button")
    for number in range(tabs.count() or 1):
        if tabs.count():
            tabs.nth(number).click()
        for button in tab.settle().page.locator(f"{region} [data-export]").all():
            if (name := button.get_attribute("data-export")) not in seen:
                seen.add(name)
                yield name, tab.export(button, format="svg").read_text(encoding="utf-8")
