from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from grn_dash.core.result import Run
from grn_dash.data.model import Clinical


@pytest.fixture(scope="session")
def reference():
    """A table that references/make.R wrote."""
    return lambda name: pd.read_csv(Path(__file__).parent / "references" / f"{name}.tsv", sep="\t")


@pytest.fixture
def patients(reference):
    table = reference("patients").set_index("sample")
    return Clinical(table.assign(patient=table.index).astype({"os_days": float, "os_event": float}))


@pytest.fixture(scope="session")
def planted():
    """A simulated stand-in for a PARADIGM run, and its clinical table.

    Three groups of 60, 40 and 20 samples each raise ten genes. G00 shortens survival.
    """
    random = np.random.default_rng(3)
    samples = [f"S{i:03}" for i in range(120)]
    group = random.permutation(np.repeat([0, 1, 2], [60, 40, 20]))
    genes = [f"G{i:02}" for i in range(60)]
    ipl = random.normal(size=(60, 120)) + 2.5 * (np.arange(60)[:, None] // 10 - 1 == group)
    links = pd.DataFrame({"parent": genes[:20], "interaction": "-t>", "child": genes[20:40]})
    links = links.assign(link=[f"id{i}" for i in range(20)], per_sample=np.arange(20) != 1)
    links = links.assign(g=np.arange(20.0), specificity_p=np.linspace(0.001, 1, 20))
    members = [*zip(genes, genes, strict=True), ("G00/G59", "G00"), ("G00/G59", "G59")]
    tables = {
        "samples": pd.DataFrame({"sample": samples}),
        "entities": pd.DataFrame({"name": [*genes, "G00/G59", "constant"]}),
        "edges": links[["parent", "child", "interaction"]],
        "links": links,
        "entity_genes": pd.DataFrame(members, columns=["entity", "gene"]),
        "gene_pairs": pd.DataFrame({"parent": genes[40:50], "child": genes[50:]}),
    }
    arrays = {
        "ipl": np.vstack([ipl, ipl[0], np.zeros(120)]).astype(np.float32),
        "link_scores": random.normal(size=(19, 120)).astype(np.float32),
    }
    run = Run(
        tables=tables,
        arrays=arrays,
        id="planted",
        analysis="paradigm",
        parameters={},
        summary={"model": "independent", "start": "curated"},
        inputs={},
        created="",
        seconds=0,
        package_version="",
        simulated=True,
    )
    death, lost = random.exponential(1000 / np.exp(ipl[0])), random.uniform(0, 4000, 120)
    table = pd.DataFrame(
        {
            "patient": samples,
            "subtype": np.array(["A", "B", "C"])[group],
            "site": random.choice(["left", "right"], 120),
            "age": random.normal(60, 10, 120).round(),
            "os_days": np.minimum(death, lost).round(),
            "os_event": (death <= lost).astype(float),
        },
        index=samples,
    )
    return run, Clinical(table)
