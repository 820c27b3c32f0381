"""AnnData of samples and of single cells, and a run as AnnData."""

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData, read_h5ad
from scipy import sparse

import grn_dash
from grn_dash.core.errors import InputError
from grn_dash.data.readers import h5ad
from tests.data.files import load, matrix, said, write

GENES = [f"ZNF{n}" for n in range(100, 180)]


def cells(seed=0):
    """Four donors, of whom two were treated, with two cell types of unequal numbers."""
    rng = np.random.default_rng(seed)
    obs = pd.DataFrame(
        {
            "donor": rng.choice(["d1", "d2", "d3", "d4"], 480),
            "cell_type": rng.choice(["B", "T"], 480, p=[0.3, 0.7]),
            "score": rng.random(480),
        },
        [f"c{n}" for n in range(480)],
    )
    obs["treatment"] = np.where(obs["donor"] > "d2", "drug", "control")
    counts = rng.poisson(rng.lognormal(-1, 1, len(GENES)), (480, len(GENES))).astype(np.float32)
    return AnnData(counts, obs, pd.DataFrame(index=GENES))


def summed_by_hand(data, *columns):
    """As a table of counts, which the ordinary reader then normalises."""
    names = data.obs[list(columns)].astype(str).agg(", ".join, axis=1)
    sums = data.to_df().astype(float).groupby(names).sum().T
    return load(sums, "expression", units="counts").parts["expression"]


def saved(data, folder):
    data.write_h5ad(folder / "data.h5ad")
    return folder / "data.h5ad"


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_cells_are_summed_by_sample_and_type_however_they_are_stored(tmp_path, monkeypatch, store):
    monkeypatch.setattr(h5ad, "BLOCK_VALUES", 10_000)
    data = cells()
    wanted = summed_by_hand(data, "donor", "cell_type")
    data = data[np.random.default_rng(1).permutation(len(data))].copy()
    data.X = store(data.X)
    for content in (data, saved(data, tmp_path)):
        parts = load(content).parts
        pd.testing.assert_frame_equal(parts["expression"], wanted)
    clinical = parts["clinical"].table
    assert list(clinical.loc["d3, T", ["patient", "cell_type", "treatment"]]) == ["d3", "T", "drug"]
    assert clinical["cells"].sum() == 480 and "score" not in clinical


@pytest.mark.parametrize("place", ["layer", "raw"])
def test_counts_are_found_beside_scaled_values(tmp_path, place):
    data = cells()
    wanted = summed_by_hand(data, "donor", "cell_type")
    if place == "raw":
        data.raw = data.copy()
    else:
        data.layers["counts"] = data.X.copy()
    data.layers["unspliced"] = data.X // 2
    data.X = data.X - data.X.mean(axis=0)
    path = saved(data, tmp_path)
    pd.testing.assert_frame_equal(load(path).parts["expression"], wanted)
    with pytest.raises(InputError, match="scaled, and cannot be summed"):
        load(path, matrix="X")


def test_logs_are_undone_before_summing():
    data = cells()
    wanted = summed_by_hand(data, "donor", "cell_type")
    data.X = np.log1p(data.X)
    np.testing.assert_allclose(load(data).parts["expression"], wanted, atol=1e-4)


def test_a_donors_conditions_stay_apart_and_one_type_can_be_chosen():
    data = cells()
    data.obs["treatment"] = np.tile(["drug", "control"], 240)
    parts = load(data, cell_type="T").parts
    wanted = summed_by_hand(data[data.obs["cell_type"] == "T"], "donor", "treatment", "cell_type")
    pd.testing.assert_frame_equal(parts["expression"], wanted)
    assert parts["clinical"].table["patient"].value_counts().tolist() == [2] * 4


def test_small_groups_and_unlabelled_cells_are_left_out_and_listed():
    data = cells()
    data.obs.loc[data.obs.index[:3], "cell_type"] = ["NK", "NK", None]
    data.obs["cell_type"] = data.obs["cell_type"].astype("category")
    study = load(data)
    assert study.parts["clinical"].table["cells"].sum() == 477
    assert said(study, "1 cell without") and said(study, "of under 10 cells")


def test_an_unnamed_sample_column_is_asked_for_even_in_a_folder(tmp_path):
    data = cells()
    data.obs = data.obs.rename(columns={"donor": "tube"})
    saved(data, tmp_path)
    with pytest.raises(InputError, match=r"expression\.cells_by_sample=.*tube \(4 samples\)"):
        load(tmp_path)
    study = load(tmp_path, **{"expression.cells_by_sample": "tube"})
    assert study.parts["expression"].shape == (80, 8)


def test_rows_that_may_be_cells_are_never_taken_for_samples_unasked():
    data = cells()
    data.obs = data.obs[[]]
    data.X[data.X < 2] = 0
    with pytest.raises(InputError, match="single cells, to be summed"):
        load(data)


def test_samples_are_read_as_the_same_matrix_and_clinical_table_would_be(tmp_path):
    values = matrix()
    obs = pd.DataFrame(
        {"os_days": [100, 900, 1500, 2000], "os_event": [1, 0, 1, 0], "arm": list("aabb")},
        values.columns,
    )
    var = pd.DataFrame({"feature_name": values.index}, [f"id{n}" for n in range(len(values))])
    path = saved(AnnData(values.to_numpy().T, obs, var), tmp_path)
    clinical = load(obs, "clinical").parts["clinical"].table
    for role in (None, "expression"):
        parts = load(path, role).parts
        pd.testing.assert_frame_equal(parts["expression"], values)
        pd.testing.assert_frame_equal(parts["clinical"].table, clinical)
    assert list(load(path, "clinical").parts) == ["clinical"]


def test_other_and_damaged_hdf5_files_are_refused_with_the_cause(tmp_path):
    path = saved(cells(), tmp_path)
    with pytest.raises(InputError, match="damaged or was cut short"):
        load(write(tmp_path / "half.h5ad", path.read_bytes()[:9000]))
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["matrix"] = np.ones((2, 2))
    with pytest.raises(InputError, match="no AnnData"):
        load(tmp_path / "other.h5")
    with h5py.File(path, "a") as file:
        file["layers/more"] = h5py.ExternalLink("other.h5", "matrix")
    with pytest.raises(InputError, match="links to other files"):
        load(path)


def test_a_run_on_cells_counts_each_donor_once_and_converts_to_anndata(tmp_path):
    regulons = pd.DataFrame({"source": ["TP53", "MYC"] * 20, "target": GENES[:40], "mor": 1})
    run = grn_dash.run_regulators(
        expression=cells(), regulons=regulons, column="treatment", groups=["drug", "control"]
    )
    assert len(run.tables["samples"]) == 4
    data = read_h5ad(saved(grn_dash.to_anndata(run), tmp_path))
    activity = run.tables["activity"].set_index("regulator")
    np.testing.assert_array_equal(data.to_df().T.loc[activity.index, activity.columns], activity)
    z = run.tables["regulators"].set_index("regulator")["z"]
    np.testing.assert_array_equal(data.var["z"][z.index], z)
    assert set(data.obs["group"].dropna()) == {"drug", "control"}
    assert data.uns["grn_dash"]["id"] == run.id
    with pytest.raises(InputError, match="tables by sample are: activity"):
        grn_dash.to_anndata(run, "genes")
