"""The sample study, analysed once for all the tests that read it."""

import functools

import pandas as pd

import grn_dash
from tests.real_data import SAMPLE_DATA


def sample_table(name):
    return pd.read_csv(SAMPLE_DATA / name, sep="\t", comment="#")


@functools.cache
def paradigm_run():
    return grn_dash.run_paradigm(
        pathway=SAMPLE_DATA / "pathway.tab",
        expression=SAMPLE_DATA / "expression.tsv",
        copy_number=SAMPLE_DATA / "copy_number.tsv",
    )


@functools.cache
def comparison(*groups):
    clinical = SAMPLE_DATA / "clinical.tsv"
    return grn_dash.run_compare(
        run=paradigm_run(), clinical=clinical, column="subtype", groups=groups, permutations=1000
    )


@functools.cache
def landscape():
    return grn_dash.run_landscape(run=paradigm_run())


def with_truth(links):
    truth = sample_table("truth/links.tsv").drop(columns="sign")
    return links.merge(truth, on=["parent", "child", "interaction"], how="left")
