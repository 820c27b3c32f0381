"""Record what each analysis gives on the small study: python -m tests.api.reference.make

An output that has changed is recorded only under a higher `version` of its analysis. If it changed
because the simulated study did, delete outputs.json first.
"""

import json
from pathlib import Path

import numpy as np

from tests.small_study import analysed

FILE = Path(__file__).with_name("outputs.json")
# Processors differ in the last bits of float32, and iterating magnifies that.
TOLERANCE = {"rtol": 0.01, "atol": 1e-4}


def outputs_of(run):
    """Each table's rows, and the mean size of its numbers by column, or of all in a wide one."""
    found = {}
    for name, table in run.tables.items():
        numbers = table.select_dtypes(["number", "bool"]).astype(float)
        sizes = numbers.abs().replace(np.inf, np.nan).mean().fillna(0)
        sizes = {"values": sizes.mean()} if len(sizes) > 60 else sizes
        found |= {name: len(table)} | {f"{name}.{c}": float(f"{v:.5g}") for c, v in sizes.items()}
    return found


def changed(outputs, recorded):
    return [
        name
        for name in outputs | recorded
        if not np.isclose(
            outputs.get(name, np.nan), recorded.get(name, np.nan), **tolerance(name, recorded)
        )
    ]


def tolerance(name, recorded):
    """A permutation p is a count, which those last bits can move by one."""
    table, _, column = name.partition(".")
    permutations = recorded.get(f"{table}.permutations") if column.endswith("_p") else None
    return {"atol": 1.01 / (permutations + 1)} if permutations else TOLERANCE


def versions_of(run, runs):
    """Of its own algorithm and those behind it."""
    behind = [made for made in runs.values() if made.id in run.input_runs]
    return [run.algorithm_version, *(v for made in behind for v in versions_of(made, runs))]


if __name__ == "__main__":
    records, runs = json.loads(FILE.read_text()) if FILE.exists() else {}, analysed()[2]
    for name, run in runs.items():
        record = {"versions": versions_of(run, runs), "outputs": outputs_of(run)}
        if records.get(name, {}).get("versions") != record["versions"]:
            records[name] = record
        elif differing := changed(record["outputs"], records[name]["outputs"]):
            raise SystemExit(f"Raise the version of {run.analysis}: {differing} have changed.")
    lines = [f"{json.dumps(name)}: {json.dumps(records[name])}" for name in runs]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
