import numpy as np
import pandas as pd

from grn_dash.data.simulate.study import write_study
from tests.real_data import SAMPLE_DATA


def data_files(folder):
    paths = [
        path for path in folder.rglob("*.*") if path.suffix in (".tsv", ".tab", ".gmt", ".maf")
    ]
    return {path.relative_to(folder): path.read_text(encoding="utf-8") for path in paths}


def table(name, **options):
    return pd.read_csv(SAMPLE_DATA / name, sep="\t", comment="#", **options)


def test_the_generator_reproduces_the_committed_files(tmp_path):
    write_study(tmp_path)
    written, committed = data_files(tmp_path), data_files(SAMPLE_DATA)
    assert written.keys() == committed.keys()
    assert [name for name in written if written[name] != committed[name]] == []


def test_every_file_says_that_it_is_simulated_and_the_study_is_small():
    texts = data_files(SAMPLE_DATA).values()
    assert {text[:11] for text in texts} == {"# Simulated"}
    assert sum(map(len, texts)) < 5e6


def test_the_recorded_truth_holds_in_the_expression_of_each_subtype():
    expression = table("expression.tsv", index_col=0)
    subtypes = table("clinical.tsv", index_col=0)["subtype"]
    links = table("truth/links.tsv", keep_default_na=False)
    edges = [line.split("\t") for line in (SAMPLE_DATA / "pathway.tab").read_text().splitlines()]
    components = pd.DataFrame([edge for edge in edges if edge[-1] == "component>"])
    regulators = set(table("truth/network.tsv")["regulator"])
    gene_of = components[components[0].isin(regulators)].set_index(1)[0]

    at_work, idle, links = [], [], links[links["truth"] != "cell mixture"]
    for link in links[links["interaction"].str.startswith("-t")].itertuples():
        pair = expression.loc[[gene_of.get(link.parent, link.parent), link.child]]
        for subtype, values in pair.T.groupby(subtypes):
            r = values.corr().iloc[0, 1]
            if subtype in link.subtypes.split(","):
                at_work.append(r * link.sign)
            else:
                idle.append(r)
    assert np.quantile(at_work, 0.05) > 0.2
    assert abs(np.mean(idle)) < 0.05
    assert np.abs(idle).max() < 0.45
