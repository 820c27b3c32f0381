"""Belief propagation against libDAI: the same beliefs, and the time per sample on one core.

python -m benchmarks.paradigm_libdai PATH/TO/libDAI/tests/testdai
"""

import argparse
import re
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common import timed
from benchmarks.paradigm_cohorts import graph_and_states
from benchmarks.paradigm_reference import plain_beliefs, plain_block
from grn_dash.core.context import Context
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.engine.lanes import LANES
from grn_dash.paradigm.engine.schedule import TOLERANCE
from grn_dash.paradigm.export import fg_text
from grn_dash.paradigm.states import measured
from grn_dash.paradigm.tables import starting_parameters

MOST_SWEEPS = 100


class Answer(NamedTuple):
    labels: np.ndarray
    beliefs: np.ndarray
    sweeps: int
    cpu: float


def ask_libdai(testdai: Path, file: Path, most_sweeps: int) -> Answer:
    method = f"BP[updates=SEQFIX,tol={TOLERANCE},maxiter={most_sweeps},logdomain=0]"
    command = [testdai, "--filename", file, "--methods", method, "--marginals", "VAR"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    rows = np.array(re.findall(r"\{x(\d+)\}, \((\S+), (\S+), (\S+)\)\)", text), float)
    sweeps = int(text[text.index(method) :].split()[2])
    return Answer(rows[:, 0].astype(int), rows[:, 1:], sweeps, cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("testdai", type=Path)
    parser.add_argument("--samples", type=int, default=8, help="how many to give libDAI")
    arguments = parser.parse_args()
    graph, states = graph_and_states("tcga_brca")
    parameters = starting_parameters(graph)
    engine = Engine(graph, graph.genes, measured(states))
    plain = plain_block(graph, states)
    print(f"{len(graph.variables):,} variables, {len(graph.factors):,} factors")

    def settle(some: np.ndarray, read=lambda block, samples: None) -> None:
        engine.propagate(parameters, some, Context(threads=1), read)

    fast = []
    settle(
        states[:, :, : arguments.samples], lambda block, _: fast.append(block.beliefs(graph.active))
    )
    fast_beliefs, ours_per_turn = np.concatenate(fast, axis=2), 2 * LANES

    # The two take turns, so that both meet the same load.
    theirs, ours = [], []
    print("sample  sweeps  libDAI s  ours ms  same order within 0.01  fast within 0.01")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "sample.fg"
        for sample in range(arguments.samples):
            file.write_text(fg_text(graph, parameters, states[:, :, sample]))
            reading = ask_libdai(arguments.testdai, file, 0).cpu
            answer = ask_libdai(arguments.testdai, file, MOST_SWEEPS)
            some = states[:, :, sample * ours_per_turn : (sample + 1) * ours_per_turn]
            ours.append(timed(lambda some=some: settle(some)).cpu / ours_per_turn)
            theirs.append(answer.cpu - reading)
            same = plain_beliefs(plain, parameters, states[:, :, [sample]], answer.sweeps)[..., 0]
            is_active = answer.labels < len(graph.active)
            quick = fast_beliefs[answer.labels[is_active], :, sample]
            print(
                f"{sample:6} {answer.sweeps:7} {theirs[-1]:9.1f} {1000 * ours[-1]:8.2f}"
                f"{_share_close(same[answer.labels], answer.beliefs):24.3%}"
                f"{_share_close(quick, answer.beliefs[is_active]):18.1%}"
                + "  (libDAI did not converge)"
                * (answer.sweeps == MOST_SWEEPS),
                flush=True,
            )
    print(
        f"CPU per sample: libDAI {np.mean(theirs):.1f} s, ours {1000 * np.mean(ours):.2f} ms: "
        f"{np.mean(theirs) / np.mean(ours):,.0f} times faster"
    )


def _share_close(ours: np.ndarray, theirs: np.ndarray) -> float:
    return np.mean(np.abs(ours - theirs).max(axis=1) <= 0.01)


if __name__ == "__main__":
    main()
