"""`paradigm` and `compare` on `tcga_brca`, by the command, in turns with another checkout.

    python -m benchmarks.side_by_side OTHER_CHECKOUT [REPEATS]

Both use this environment. A first round on the sample study compiles each one's kernels.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import PROJECT, REAL_DATA, timed
from benchmarks.paradigm_cohorts import files_of
from grn_dash.api.command import flag

_MAIN = "import sys, grn_dash.cli; sys.exit(grn_dash.cli.main())"


def seconds(checkout: Path, files: dict, clinical: Path, column: str) -> dict[str, float]:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}

    def command(*words) -> float:
        line = [sys.executable, "-c", _MAIN, *words]
        return timed(
            lambda: subprocess.run(
                line, cwd=checkout, env=environment, check=True, capture_output=True
            )
        ).wall

    with tempfile.TemporaryDirectory() as folder:
        inputs = [word for role, file in files.items() for word in (flag(role), file)]
        groups = ["--clinical", clinical, "--column", column, "--groups", "Basal", "LumA"]
        return {
            "paradigm": command("paradigm", *inputs, "--out", f"{folder}/links"),
            "compare": command("compare", f"{folder}/links", *groups, "--out", f"{folder}/groups"),
        }


if __name__ == "__main__":
    checkouts = {"this": PROJECT, "other": Path(sys.argv[1])}
    sample, rows = PROJECT / "sample_data", []
    for checkout in checkouts.values():
        seconds(checkout, {"study": sample}, sample / "clinical.tsv", "subtype")
    for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 3):
        for name, checkout in checkouts.items():
            clinical = REAL_DATA / "cohorts/tcga_brca/clinical.tsv"
            rows.append(
                {"checkout": name, **seconds(checkout, files_of("tcga_brca"), clinical, "pam50")}
            )
            print(rows[-1], flush=True)
    medians = pd.DataFrame(rows).groupby("checkout").median().T
    print(medians.assign(ratio=medians["this"] / medians["other"]).round(2))
