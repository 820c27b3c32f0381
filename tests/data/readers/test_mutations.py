import numpy as np
import pandas as pd
import pytest

import grn_dash
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data import cohorts
from grn_dash.data.mutations import mutated_genes, oncoprint_cells
from grn_dash.data.readers.variant_effects import effect_of
from grn_dash.data.study import Source, load_study
from tests.real_data import REAL_DATA, needs_real_data

SAMPLES = [f"TCGA-AB-{n:04d}-01" for n in range(12)]
GENES = ["TP53", "PIK3CA", "GATA3", "CDH1"]
HEADER = ["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification"]
SO_TERMS = {
    "Missense_Mutation": "missense_variant;splice_region_variant",
    "Frame_Shift_Del": "frameshift_variant",
    "Silent": "synonymous_variant",
    "Intron": "intron_variant",
}


def planted(seed=0):
    """Sequenced samples × genes, whether mutant; and a MAF of that. Two samples are absent."""
    random = np.random.default_rng(seed)
    truth = pd.DataFrame({gene: random.permutation(10) < 4 for gene in GENES}, SAMPLES[:10])
    rows = [
        (gene, sample, effect)
        for (sample, gene), is_mutant in truth.stack().items()
        for effect in random.choice(list(SO_TERMS)[:2] if is_mutant else list(SO_TERMS)[2:], 2)
    ]
    rows += [
        (gene, sample, "Missense_Mutation") for gene in ("TTN", "MUC16") for sample in truth.index
    ]
    return truth, pd.DataFrame(rows, columns=HEADER).sample(frac=1, random_state=seed)


def study_in(folder, choices=None, **tables):
    random = np.random.default_rng(0)
    expression = pd.DataFrame(random.normal(8, 1, (4, 12)), pd.Index(GENES, name="gene"), SAMPLES)
    expression.to_csv(folder / "expression.tsv", sep="\t")
    for name, table in tables.items():
        text = table if isinstance(table, str) else table.to_csv(sep="\t", index=False)
        (folder / f"{name}.txt").write_text(text)
    return load_study([Source(folder, None, choices or {})], Context())


def status(study, genes=GENES):
    table = study.parts["clinical"].for_samples(SAMPLES)[[f"{gene} mutation" for gene in genes]]
    return table.map({"mutant": 1.0, "wild type": 0.0}.get).astype(float).set_axis(genes, axis=1)


def assert_status(study, truth, absent=np.nan):
    expected = truth.astype(float).reindex(SAMPLES, fill_value=absent)
    np.testing.assert_array_equal(status(study, list(truth)), expected)


FORMS = {
    "maf": lambda truth, maf: maf,
    "aliquots": lambda truth, maf: maf.assign(
        Tumor_Sample_Barcode=maf[HEADER[1]] + "A-11D-A41F-09"
    ),
    "patients": lambda truth, maf: maf.assign(Tumor_Sample_Barcode=maf[HEADER[1]].str[:12]),
    "xena": lambda truth, maf: maf.replace(SO_TERMS).set_axis(
        ["gene", "Sample_ID", "effect"], axis=1
    ),
    "mutation type": lambda truth, maf: (
        maf.set_axis(["Gene", "Sample ID", "Mutation Type"], axis=1)
        .assign(**{"Variant Type": "SNP"})
        .iloc[:, ::-1]
    ),
    "genes in rows": lambda truth, maf: truth.T.astype(int).reset_index(names="sample"),
    "genes in columns": lambda truth, maf: truth.astype(int).reset_index(names="sample"),
}


@pytest.mark.parametrize(("seed", "form"), list(enumerate(FORMS)))
def test_every_form_gives_the_planted_status_whatever_the_file_is_called(tmp_path, seed, form):
    truth, maf = planted(seed)
    assert_status(study_in(tmp_path, table=FORMS[form](truth, maf)), truth)


def test_effects_in_three_vocabularies():
    words = {
        "truncating": "Nonsense_Mutation|Splice_Site|stop_gained&NMD_transcript_variant|stopgain",
        "in-frame": "In_Frame_Ins|inframe_deletion|nonframeshift deletion",
        "missense": "Missense_Mutation|nonsynonymous SNV|intron_variant,missense_variant",
        "harmless": "3'UTR|5'Flank|Splice_Region|RNA|synonymous SNV|De_novo_Start_InFrame",
        None: "|SNP|pathogenic",
    }
    assert {w: effect_of(w) for kind in words for w in words[kind].split("|")} == {
        w: kind for kind in words for w in words[kind].split("|")
    }


@pytest.mark.parametrize("way", ["heading", "case list", "clinical column", "choice"])
def test_samples_without_a_row_are_wild_type_only_where_something_says_so(tmp_path, way):
    (truth, maf), listed = planted(), " ".join(SAMPLES)
    tables, choices = {"data_mutations": maf}, {}
    if way == "heading":
        tables["data_mutations"] = f"#Sequenced_Samples: {listed}\n" + maf.to_csv(
            sep="\t", index=False
        )
    elif way == "case list":
        (tmp_path / "case_lists").mkdir()
        (tmp_path / "case_lists" / "cases_sequenced.txt").write_text(f"case_list_ids: {listed}")
    elif way == "clinical column":
        tables["clinical"] = pd.DataFrame({"sample": SAMPLES, "sequenced": "yes", "sex": "F"})
    else:
        choices = {"mutations.absent": "wild type"}
    assert_status(study_in(tmp_path, choices, **tables), truth, absent=0)


def test_doubtful_tables_are_asked_about(tmp_path):
    truth, maf = planted()
    of_tp53 = maf[(maf[HEADER[0]] == "TP53") & maf[HEADER[1]].map(truth["TP53"])]
    with pytest.raises(
        InputError, match=r"8 samples of 12 have no row.*wild type \(12 sequenced\)"
    ):
        study_in(tmp_path, table=of_tp53)
    strange = maf.replace("Silent", "Likely benign")
    with pytest.raises(InputError, match=r"is Likely benign\. Do they count"):
        study_in(tmp_path, table=strange)
    assert_status(study_in(tmp_path, {"other_effects": "drop"}, table=strange), truth)
    extra = pd.DataFrame(
        [("TP53", name, "Nonsense_Mutation") for name in truth.index], None, HEADER
    )
    filtered = pd.concat([maf.assign(FILTER="PASS"), extra.assign(FILTER="germline")])
    with pytest.raises(InputError, match="marks 10 variants as germline"):
        study_in(tmp_path, table=filtered)
    assert_status(study_in(tmp_path, {"filtered": "drop"}, table=filtered), truth)
    uncalled = pd.concat([maf, extra.assign(Mutation_Status="UNCALLED")])
    assert_status(study_in(tmp_path, table=uncalled), truth)


def test_a_file_for_each_sample_and_symbols_that_became_dates(tmp_path):
    truth, maf = planted()
    maf["Entrez_Gene_Id"] = maf[HEADER[0]].map({"TP53": "7157"}).fillna("0")
    files = dict(list(maf.replace("TP53", "2-Sep").groupby(HEADER[1])))
    assert_status(study_in(tmp_path, **files), truth)


def test_a_gap_in_a_matrix_is_unknown_and_stays_so_in_a_filtered_or_combined_study(tmp_path):
    truth = planted()[0].astype(float)
    truth.iloc[np.flatnonzero(truth["TP53"] == 0)[0], 0] = np.nan
    study = study_in(tmp_path, mutations=truth.T.reset_index(names="gene"))
    assert_status(study, truth)
    some = cohorts.filter_samples(study, SAMPLES[:6], "a rule")
    assert list(some.parts["mutations"].sequenced["sample"]) == SAMPLES[:6]
    both = load_study(
        [Source(cohorts.combine({"a": study, "b": some}, same_platform=True))], Context()
    )
    names = [f"a {name}" for name in SAMPLES]
    cells = oncoprint_cells(both.parts["mutations"], both.parts["clinical"], GENES, names)
    expected = truth.reindex(SAMPLES).map({1: "mutant", 0: "wild type"}.get).fillna("not sequenced")
    np.testing.assert_array_equal(cells, expected)


def test_other_tables_are_not_taken_for_mutations_and_bad_ones_are_named(tmp_path):
    truth, maf = planted()
    calls = truth.T.astype(int).reset_index(names="gene")
    assert "mutations" not in study_in(tmp_path, cna=calls).parts
    calls.replace(1, -1).to_csv(path := tmp_path / "odd.csv", index=False)
    with pytest.raises(InputError, match=r"is -1\. A matrix of mutations holds"):
        load_study([Source(path, "mutations")], Context())
    path.write_text(maf.to_csv(index=False) + "TP53,TCGA-AB")
    with pytest.raises(InputError, match="Line 102 lacks"):
        grn_dash.inspect(path)
    strangers = Source(maf.replace("TCGA-AB", "TCGA-ZZ", regex=True), "mutations")
    with pytest.raises(InputError, match="no sample in common"):
        load_study([Source(tmp_path / "expression.tsv"), strangers], Context())


@needs_real_data
def test_tp53_is_mutated_in_229_of_693_sequenced_breast_tumours():
    files = [REAL_DATA / "cohorts/tcga_brca/clinical.tsv", REAL_DATA / "truth/tcga_brca.maf.gz"]
    clinical = load_study([Source(file) for file in files], Context()).parts["clinical"]
    tumours = pd.read_csv(files[0], sep="\t")["sample"]
    labels = clinical.labels("TP53 mutation", tumours)
    assert ((labels == "mutant").sum(), labels.count(), labels.isna().sum()) == (229, 693, 67)
    assert set(mutated_genes(clinical).index[:2]) == {"TP53", "PIK3CA"}
