"""Flaws in an exported figure: text that is cut off, overlaps or is tiny."""

from grn_dash.core.resources import ASSETS


def flaws(page, svg):
    """`page` is a blank browser page to measure in."""
    page.set_content(svg)
    page.add_script_tag(path=ASSETS / "03-legibility.js")
    return page.evaluate("grn.flaws(document.querySelector('svg'))")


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
