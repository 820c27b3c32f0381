"""One simulated matrix, spoiled in many ways: each gives the clean result or a question."""

import time

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from tests.data.files import answered, load, said, tsv, write

SEEDS = pytest.mark.parametrize("seed", range(12))


def log_values(rng, sd=0.7):
    genes, samples = int(rng.integers(100, 300)), int(rng.integers(6, 30))
    values = rng.normal(9, 2, (genes, 1)).clip(4) + rng.normal(0, sd, (genes, samples))
    names = pd.Index([f"ZNF{n}" for n in range(100, 100 + genes)], name="gene")
    return pd.DataFrame(values.round(3), names, [f"s{n:02}" for n in range(samples)])


def level_error(found, clean):
    """How far the samples' levels are from the clean ones, apart from a common shift."""
    assert list(found.columns) == list(clean.columns)
    return (found - clean).mean().std()


@SEEDS
def test_unequal_depth_or_level_is_removed_unasked(tmp_path, seed):
    rng = np.random.default_rng(seed)
    clean = log_values(rng)
    uneven = clean + rng.permutation(np.linspace(-2, 2, clean.shape[1]))
    table = [uneven, 2**uneven, (2**uneven).round(), 1e3 * 2**uneven][seed % 4]
    name = rng.choice(["gene_counts.tsv", "quants.txt", "tpm.tsv", "normalized.tsv"])
    assert level_error(load(write(tmp_path / name, table)).parts["expression"], clean) < 0.15


@SEEDS
def test_a_clean_matrix_and_a_panel_that_responds_are_left_alone(read, seed):
    rng = np.random.default_rng(seed)
    clean = log_values(rng, 0.2)
    assert_frame_equal(read(expression=clean).parts["expression"], clean)
    induced = clean + np.outer(rng.uniform(0, 3, len(clean)), np.arange(clean.shape[1]) % 2)
    for table in (induced, 2**induced - 1):
        assert_frame_equal(read(expression=table).parts["expression"], induced)


@pytest.mark.parametrize("seed", range(20))
def test_samples_on_another_scale_are_asked_about(read, seed):
    rng = np.random.default_rng(seed)
    clean = log_values(rng)
    odd = rng.choice(clean.columns, rng.integers(1, clean.shape[1] // 2), replace=False)
    usual, other = [
        (clean, 2**clean),
        (2**clean - 1, clean),
        (clean, clean * np.log10(2)),
        (clean, clean.sub(clean.mean(axis=1), axis=0) / 0.7),
        (clean, clean.apply(rng.permutation)),
    ][seed % 5]
    table = usual.assign(**other[odd])
    study, asked = answered(read, {"odd_columns": "drop"}, expression=table)
    assert asked == ["odd_columns"]
    assert level_error(study.parts["expression"], clean.drop(columns=odd)) < 0.15
    assert read({"odd_columns": "keep"}, expression=table).parts["expression"].shape == clean.shape


@SEEDS
def test_empty_samples_are_left_out(read, seed):
    rng = np.random.default_rng(seed)
    clean = log_values(rng)
    table = (2**clean - 1 if seed % 2 else clean).copy()
    for name in (f"e{n}" for n in range(rng.integers(2, 9))):
        table[name] = rng.choice([0, 1, np.nan])
        table.loc[table.index[: rng.integers(3)], name] = 5
    study = read(expression=table)
    assert level_error(study.parts["expression"], clean) < 0.15
    assert said(study, "empty samples: e0, e1")


@SEEDS
def test_columns_that_are_no_samples_are_left_out(read, seed):
    rng = np.random.default_rng(seed)
    clean = log_values(rng)
    form = rng.choice(["{}_pval", "{}.Detection", "p {}", "{}_x"])
    extra = [
        (clean * 0 + rng.random(clean.shape)).rename(columns=form.format),
        (clean - 3 + rng.normal(0, 0.3, clean.shape)).rename(columns=form.format),
        pd.DataFrame({"quality": rng.uniform(5, 13, len(clean))}, clean.index),
    ][seed % 3]
    study, asked = answered(read, {"odd_columns": "drop"}, expression=clean.join(extra))
    assert_frame_equal(study.parts["expression"], clean)
    assert bool(asked) == bool(seed % 3)


@SEEDS
def test_zero_intensities_are_missing(read, seed):
    rng = np.random.default_rng(seed)
    clean = log_values(rng) + rng.choice([4, 14])
    is_absent = rng.random(clean.shape) < 0.08
    table = [clean, 2**clean, (2**clean).round()][seed % 3].mask(is_absent, 0)
    role = ["protein", "expression"][seed % 2]
    found = answered(read, {"zeros": "missing"}, **{role: table})[0].parts[role]
    clean = clean.mask(is_absent).loc[found.index]
    assert_frame_equal(found.isna(), clean.isna())
    assert level_error(found, clean) < 0.15


def test_zero_counts_are_measurements(read):
    rng = np.random.default_rng(0)
    counts = (2 ** (log_values(rng) - 4)).apply(rng.poisson)
    for role in ("expression", "protein"):
        assert (
            (read(**{role: counts}).parts[role] == 0).sum().sum() == (counts == 0).sum().sum() > 0
        )


@pytest.mark.parametrize("kinds", [["Intensity", "LFQ intensity"], ["Intensity"]])
def test_maxquants_best_intensities_are_read(read, kinds):
    clean = log_values(np.random.default_rng(0)) + 14
    columns = [
        (clean * 0 + 3).add_prefix("Peptides "),
        clean.map(lambda _: "By MS/MS").add_prefix("Type "),
    ]
    columns += [
        (2 ** (clean + 1 + n - len(kinds))).add_prefix(f"{k} ") for n, k in enumerate(kinds)
    ]
    table = pd.concat(columns, axis=1).assign(Score=50).rename_axis("Gene names")
    parts = read(protein=table, clinical=tsv("sample | arm", "s00 | a", "s01 | b")).parts
    np.testing.assert_allclose(parts["protein"], clean, atol=0.15)
    assert parts["clinical"].labels("arm")[f"{kinds[-1]} s01"] == "b"


@pytest.mark.parametrize("seed", range(18))
def test_normal_tissue_is_set_aside(read, seed):
    rng = np.random.default_rng(seed)
    values = log_values(rng)
    is_normal = rng.permutation(np.arange(values.shape[1]) % 3 == 0)
    forms, column = [
        (("TCGA-AA-{:04}-01", "GTEX-Z{:03}-0526-SM-5GZXD"), None),
        (("P{:02}_T", "P{:02}_N"), None),
        (("case{:02}", "Normal_{:02}"), None),
        (("s{:02}", "s{:02}"), "sample_type"),
        (("s{:02}", "s{:02}"), "Tissue"),
        (("s{:02}", "s{:02}"), "group"),
    ][seed % 6]
    values.columns = [forms[int(normal)].format(n) for n, normal in enumerate(is_normal)]
    labels = rng.choice(
        [
            ("Primary Tumor", "Solid Tissue Normal"),
            ("HCC cancer", "non-tumor"),
            ("tumour", "adjacent"),
        ]
    )
    clinical = pd.DataFrame({"os_days": 9, "os_event": 1}, values.columns.rename("sample"))
    if column:
        clinical[column] = labels[is_normal.astype(int)]
    study, asked = answered(read, {"normals": "drop"}, expression=values, clinical=clinical)
    assert_frame_equal(study.parts["expression"], values.loc[:, ~is_normal])
    kept = read({"normals": "keep"}, expression=values, clinical=clinical).parts
    assert kept["expression"].shape == values.shape
    assert bool(asked) == (seed % 6 in (1, 2, 5))
    assert asked or kept["clinical"].table["os_days"].count() == (~is_normal).sum()


def test_normals_are_found_by_the_column_that_names_the_samples(read):
    values = log_values(np.random.default_rng(0)).iloc[:, :3].set_axis(["a1", "a2", "a3"], axis=1)
    rows = ["a1 | a3 | Tumour", "a2 | a1 | Tumour", "a3 | a2 | Normal"]
    study = read(expression=values, clinical=tsv("sample | block | tissue", *rows))
    assert list(study.parts["expression"]) == ["a1", "a2"]


def test_the_normal_subtype_of_breast_cancer_is_a_tumour(read):
    values = log_values(np.random.default_rng(0)).iloc[:, :3]
    rows = ["s00 | Normal | Normal-like", "s01 | LumA | Luminal tumour", "s02 | Basal | Basal"]
    study = read(expression=values, clinical=tsv("sample | pam50 | tissue class", *rows))
    assert_frame_equal(study.parts["expression"], values)


def test_percentages_among_beta_values_are_asked_about(read):
    betas = log_values(np.random.default_rng(0)) / 20
    with pytest.raises(InputError, match="1 column on another scale: s01"):
        read(methylation=betas.assign(s01=betas["s01"] * 100))


def test_depmaps_names_are_genes(tmp_path):
    clean = log_values(np.random.default_rng(0))
    turned = clean.rename(lambda gene: f"{gene} (7157)").T
    assert_frame_equal(
        load(write(tmp_path / "table.csv", turned.to_csv())).parts["expression"], clean
    )


def test_a_large_file_of_zero_bytes_is_refused_at_once(tmp_path):
    with (tmp_path / "expression.tsv").open("wb") as file:
        file.truncate(500_000_000)
    start = time.process_time()
    with pytest.raises(InputError, match="not a text file"):
        load(tmp_path / "expression.tsv")
    assert time.process_time() - start < 3
