import pandas as pd
import pytest

import grn_dash
from grn_dash.data.simulate import biology, planted
from tests.real_data import SAMPLE_DATA
from tests.validation.cohorts import among, planted_pairs

LAYERS = {
    name: SAMPLE_DATA / f"{name}.tsv" for name in ("expression", "copy_number", "methylation")
}
REMOVED = [pair for pair in planted_pairs("active") if pair[0] in ("FOXO3", biology.NRF2)][::2]


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    lines = (SAMPLE_DATA / "pathway.tab").read_text().splitlines(keepends=True)
    path = tmp_path_factory.mktemp("extension") / "pathway.tab"
    path.write_text("".join(x for x in lines if tuple(x.split("\t")[:2]) not in REMOVED))
    cca = grn_dash.run_cca(**LAYERS, regulators=["FOXO3", "NFE2L2", "TP53"], resamples=2000)
    return grn_dash.run_extend(cca, **LAYERS, pathway=path)


def test_removed_links_come_back_and_those_of_subtype_alone_do_not(extension):
    table = extension.tables["candidates"]
    new = table[table["verdict"] == "new link"]
    assert extension.summary["way"] == "halves" and extension.summary["samples"] == 150
    assert among(new, REMOVED).sum() >= 0.7 * len(REMOVED)
    # Both follow p53 through subtype. FOXM1 also shares a target with it, and still passes.
    assert table.set_index(["regulator", "child"])["verdict"]["TP53", "CCNG2"] == "indirect"
    assert set(new["child"]) - set(new.merge(planted.true_network())["child"]) <= {"FOXM1"}


def test_the_saved_pathway_is_read_back_with_its_new_links(extension, tmp_path):
    (saved := tmp_path / "extended.tab").write_text(grn_dash.pathway_text(extension))
    samples = extension.tables["samples"]["sample"][:5]
    run = grn_dash.run_paradigm(
        pathway=saved, expression=LAYERS["expression"], only_samples=samples
    )
    pd.testing.assert_frame_equal(run.tables["entities"], extension.tables["entities"])
    new = extension.tables["candidates"].query("verdict == 'new link'")
    assert set(new["link"]) <= set(run.tables["links"]["link"]) and run.simulated
