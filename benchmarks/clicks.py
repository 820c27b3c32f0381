"""From click to painted result in Chromium, on every page, for the TCGA breast cohort.

    python -m benchmarks.clicks WORKSPACE

On each page and each of its tabs it presses the buttons that change the view, table rows, plotted
points and network nodes, one at a time, and goes Back after each.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

from benchmarks.cohort import DATASET, analysed_workspace
from tests.ui.dashboard import Tab, browsing, serving
from tests.ui.network import Canvas

# Of alike controls, such as the rows of one table, this many are pressed.
OF_EACH_KIND = 3

# A result is painted with the frame after the last change to the document or to a network.
WATCH = """() => {
  const note = () => (window.lastPaint = performance.now());
  const painted = () => requestAnimationFrame(() => setTimeout(note));
  const changed = () => { window.lastChange = performance.now(); painted(); };
  const matters = (record) => !(record.target.closest?.("#tip, #toasts, #jobs, .hoverlayer"));
  new MutationObserver((records) => records.some(matters) && changed())
    .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  addEventListener("pointerup", () => { window.clicked = performance.now(); changed(); }, true);
}"""
QUIET = """() =>
  !document.querySelector("body[data-busy], [aria-busy=true]")
  && performance.now() - Math.max(window.lastChange, window.lastPaint) > 300"""
SCROLL = """(graph) => {
  window.clicked = window.lastChange = performance.now();
  graph.scrollIntoView({ block: "nearest" });
  return graph.dataset.name;
}"""
TARGETS = """([scope, most]) => {
  const seen = {};
  const kindOf = (e) => `${e.closest("[data-panel]").dataset.panel}: ${
    e.dataset.set ? Object.keys(JSON.parse(e.dataset.set)).join() : "point"}`;
  return [...document.querySelectorAll(scope)].flatMap((element, index) => {
    const idle = element.disabled || element.ariaPressed === "true" || !element.checkVisibility();
    if (idle || element.closest(".tabs") || /"(page|dataset)"/.test(element.dataset.set)) return [];
    const kind = kindOf(element);
    return (seen[kind] = (seen[kind] || 0) + 1) <= most ? [[index, kind]] : [];
  });
}"""
NODES = """() => {
  const container = [...document.querySelectorAll("main div")].find((e) => e._cyreg);
  container?.scrollIntoView({ block: "center" });
  const box = container?.getBoundingClientRect();
  return (container?._cyreg.cy.nodes().toArray() || []).slice(0, 3)
    .map((node) => [box.x + node.renderedPosition().x, box.y + node.renderedPosition().y]);
}"""
CROWD_POINTS = """() => {
  const crowd = document.querySelector("main [data-selects] .crowd polyline");
  crowd?.closest(".graph").scrollIntoView({ block: "center" });
  return [...(crowd?.points ?? [])].slice(0, 3)
    .map((point) => point.matrixTransform(crowd.getScreenCTM())).map(({ x, y }) => [x, y]);
}"""


class Clicker:
    def __init__(self, tab: Tab) -> None:
        self.page = tab.page
        self.rows: list[tuple[str, str, float]] = []
        self.largest_response = 0
        self.page.on("requestfinished", self._note_size)
        self.page.evaluate(WATCH)

    def rest(self) -> None:
        self.page.evaluate("window.lastChange = performance.now()")
        self.page.wait_for_function(QUIET, polling=100)

    def scroll_through(self) -> None:
        """Figures are drawn as they come into sight, so that wait is measured too."""
        for graph in self.page.locator("main .graph").all():
            if graph.get_attribute("data-outdated") is not None:
                name = graph.evaluate(SCROLL)
                self.page.wait_for_function(QUIET, polling=100)
                self.rows.append(("scroll", name, self.page.evaluate("lastPaint - clicked")))
        self.page.locator("main").evaluate("main => main.scrollTo(0, 0)")
        self.rest()

    def measure(self, group: str, what: str, click) -> bool:
        """Returns whether the view changed."""
        before = self.page.url
        click()
        self.page.wait_for_function(QUIET, polling=100)
        if self.page.url != before:
            self.rows.append((group, what, self.page.evaluate("window.lastPaint - window.clicked")))
            print(*self.rows[-1], file=sys.stderr)
        return self.page.url != before

    def there_and_back(self, what: str, click) -> None:
        if self.measure("click", what, click):
            self.page.evaluate("history.back()")
            self.rest()

    def press_everything(self, region: str) -> None:
        self.scroll_through()
        scope = f"{region} :is([data-set], .scatterlayer .point)"
        for index, kind in self.page.evaluate(TARGETS, [scope, OF_EACH_KIND]):
            target = self.page.locator(scope).nth(index)
            target.scroll_into_view_if_needed()
            self.rest()
            self.there_and_back(kind, lambda target=target: self._press(target))
        for kind, finder in {"network node": NODES, "point in a crowd": CROWD_POINTS}.items():
            for point in self.page.evaluate(finder) if region == "main" else []:
                self.rest()
                self.there_and_back(kind, lambda point=point: self._press_at(*point))

    def press_every_tab(self, region: str, group: str) -> None:
        self.press_everything(region)
        tabs = self.page.locator(f"{region} .tabs:not(.section)").first.locator("button")
        for tab in tabs.all()[1:]:
            self.measure(group, f"tab {tab.inner_text()}", tab.click)
            self.press_everything(region)

    def export_everything(self) -> None:
        for button in self.page.locator("main [data-export]").all():
            button.click()
            self.page.wait_for_selector("#export [name=save]:enabled")
            opened = self.page.evaluate("performance.now() - window.clicked")
            with self.page.expect_download():
                self.page.click("#export [name=save]")
            saved = self.page.evaluate("performance.now() - window.clicked")
            self.rows.append(("export", button.get_attribute("data-export"), opened + saved))
            self.page.keyboard.press("Escape")

    def _press(self, target) -> None:
        box = target.bounding_box()
        self._press_at(box["x"] + min(box["width"] / 2, 40), box["y"] + box["height"] / 2)

    def _press_at(self, x: float, y: float) -> None:
        self.page.mouse.move(x, y)
        # Plotly looks for the point under the mouse every 50 ms.
        self.page.wait_for_timeout(80)
        self.page.mouse.click(x, y)

    def _note_size(self, request) -> None:
        if request.method == "POST" and "/export/" not in request.url:
            size = int(request.response().headers.get("content-length", 0))
            self.largest_response = max(self.largest_response, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help="a scratch folder; its runs are reused")
    parser.add_argument("--pages", nargs="+")
    arguments = parser.parse_args()
    workspace = analysed_workspace(arguments.workspace)
    with serving(workspace.root) as server, browsing() as browser:
        tab = Tab(browser, server.address).open("runs", dataset=DATASET)
        sections = [a.get_attribute("data-section") for a in tab.page.locator("nav a").all()]
        pages = " ".join(sections).split()
        pages = arguments.pages or pages
        # Time to read the first page, in which the server and its worker get ready.
        tab.page.wait_for_timeout(8000)
        clicker = Clicker(tab)
        for group in ("first visit", "page"):
            for name in pages:
                clicker.measure(group, name, tab.page.locator(f"[data-page={name}]").last.click)
        for name in pages:
            tab.go(name)
            clicker.scroll_through()
            clicker.export_everything()
            clicker.press_every_tab("main", "page")
        tab.go("links").panel("links-table").locator("tbody tr").first.click()
        tab.settle()
        clicker.press_every_tab("aside", "click")
        clicker.press_everything("main")
        tab.open("links", dataset=DATASET).page.evaluate(WATCH)
        tab.page.click("[data-key='links-network.size'] .dash-dropdown")
        largest = tab.page.locator(".dash-dropdown-content").get_by_text("1,000")
        clicker.measure("1,000 nodes", "links", largest.click)
        print("Nodes in the largest view:", len(Canvas(tab).places()))
    times = pd.DataFrame(clicker.rows, columns=["group", "what", "ms"])
    times.to_csv(arguments.workspace / "clicks.tsv", sep="\t", index=False)
    slowest = times.groupby(["group", "what"])["ms"].max().sort_values(ascending=False)
    print(
        slowest.groupby("group")
        .head(25)
        .round()
        .sort_index(level=0, sort_remaining=False)
        .to_string()
    )
    print(times.groupby("group")["ms"].describe(percentiles=[0.5, 0.95]).round().to_string())
    clicks = times.loc[times["group"].isin(["click", "scroll"]), "ms"]
    print(f"Clicks and scrolls under 200 ms: {(clicks < 200).mean():.1%}")
    print(f"Their 95th percentile: {clicks.quantile(0.95):.0f} ms")
    print(f"Largest response: {clicker.largest_response / 1e6:.2f} MB; problems: {tab.problems}")


if __name__ == "__main__":
    main()
