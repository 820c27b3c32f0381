"""Every figure of the TCGA breast cohort, at 89 mm and on a board, with any flaw in its text.

python -m benchmarks.figures WORKSPACE PICTURES
"""

import argparse
from pathlib import Path

from benchmarks.cohort import DATASET, analysed_workspace
from tests.ui.dashboard import Tab, browsing, serving
from tests.ui.legibility import exports, flaws, panel_exports

SIZES = ("column", "board")
PAGES = (
    "findings",
    "data",
    "regulators",
    "inference",
    "evaluation",
    "links",
    "fit",
    "landscape",
    "subtypes",
    "patients",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help="a scratch folder; its runs are reused")
    parser.add_argument("pictures", type=Path, help="the folder for a PNG of each figure")
    parser.add_argument("--pages", nargs="*", default=PAGES)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    arguments = parser.parse_args()
    workspace = analysed_workspace(arguments.workspace)
    runs = workspace.runs(workspace.dataset(DATASET))
    links = next(run for run in runs if run.analysis == "paradigm").tables["links"]
    testable = links.dropna(subset="support_z")
    longest = testable.loc[(testable["parent"] + testable["child"]).str.len().idxmax()]
    views = [(page, "main", {}) for page in arguments.pages]
    views += [
        ("runs", "aside", {"link": longest["link"]}),
        ("runs", "aside", {"gene": longest["parent"]}),
        ("links", "main", {"link": longest["link"]}),
    ]
    with serving(workspace.root) as server, browsing() as browser:
        tab, blank = Tab(browser, server.address), browser.new_page(device_scale_factor=1.5)
        for page, region, keys in views:
            for size in arguments.sizes:
                tab.open(page, dataset=DATASET, **keys)
                is_alone = size == "column"
                made = exports(tab, region) if is_alone else panel_exports(tab, workspace, region)
                for name, svg in made:
                    name = "-".join([name, *keys, size])
                    print(name, *flaws(blank, svg), sep="\n    ", flush=True)
                    blank.locator("svg").first.screenshot(path=arguments.pictures / f"{name}.png")


if __name__ == "__main__":
    main()
