from grn_dash.workspace.store import Workspace
from tests.real_data import SAMPLE_DATA
from tests.small_study import analyse
from tests.workspace.studies import load


def test_deleting_runs_never_lowers_the_count_and_remaking_one_never_raises_it(workspace):
    names = ("expression.tsv", "clinical.tsv", "gene_sets.gmt")
    dataset = load(workspace, *(SAMPLE_DATA / name for name in names))
    scores = analyse(workspace, dataset.id, "regulators")

    def clustering(clusters, without=()):
        settings = {"clusters": clusters, "bootstraps": 10, "method": "hierarchical"}
        return analyse(workspace, dataset.id, "cluster", {"run": [scores.id]}, without, **settings)

    def tested():
        restarted = Workspace(workspace.root)
        reopened = restarted.dataset(dataset.id)
        return reopened.tested_clusterings(restarted.runs(reopened))

    two, three = clustering(2).id, clustering(3).id
    clustering(4, without=["clinical"])
    workspace.delete_run(dataset, two)
    assert tested() == {two, three}
    clustering(2)
    assert tested() == {two, three}
    five = clustering(5).id
    workspace.delete_run(dataset, scores.id)
    assert workspace.runs(dataset) == []
    assert tested() == {two, three, five}
