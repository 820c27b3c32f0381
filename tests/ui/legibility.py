"""Flaws in an exported figure: text that is cut off, overlaps or is tiny."""

from grn_dash.api.board import Board
from grn_dash.core.resources import ASSETS


def flaws(page, svg):
    """`page` is a blank browser page to measure in."""
    page.set_content(svg)
    page.add_script_tag(path=ASSETS / "03-legibility.js")
    return page.evaluate("grn.flaws(document.querySelector('svg'))")


def figure_buttons(tab, region, kind):
    """The name and the "export" or "pin" button of each figure in a region, over all its tabs."""
    seen = set()
    tabs = tab.page.locator(f"{region} .tabs:not(.section)").first.locator("button")
    for number in range(tabs.count() or 1):
        if tabs.count():
            tabs.nth(number).click()
        for button in tab.settle().page.locator(f"{region} [data-{kind}]").all():
            if (name := button.get_attribute(f"data-{kind}")) not in seen:
                seen.add(name)
                yield name, button


def exports(tab, region="main"):
    """The name and the SVG at 89 mm of each figure in a region."""
    for name, button in figure_buttons(tab, region, "export"):
        yield name, tab.export(button, format="svg").read_text(encoding="utf-8")


def pinned(tab, workspace, button):
    """Pin a figure, and take its snapshot off the board."""
    tab.act(button)
    board = Board(workspace)
    snapshot = board.snapshot(board.pins[-1])
    board.remove(board.pins[-1].id)
    return snapshot


def on_a_board(tab, workspace, snapshots):
    """For each snapshot, the SVG of a board that has it at a third, a half and the full width."""
    tab.open("runs")
    for snapshot in snapshots:
        board = Board(workspace)
        for span in (2, 3, 6):
            board.add(snapshot)
            board.pins[-1].span = span
        board.save()
        try:
            yield tab.page.evaluate("async () => (await grn.sheet({ query: grn.query() })).svg")
        finally:
            for pin in board.pins[-3:]:
                board.remove(pin.id)


def panel_exports(tab, workspace, region="main"):
    """The name of each figure in a region, and the SVG of its three widths on a board."""
    buttons = figure_buttons(tab, region, "pin")
    snapshots = {name: pinned(tab, workspace, button) for name, button in buttons}
    return list(zip(snapshots, on_a_board(tab, workspace, snapshots.values()), strict=True))
