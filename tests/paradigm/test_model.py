import numpy as np
import pytest
from numpy.testing import assert_allclose

from grn_dash.core.context import Context
from grn_dash.paradigm.activities import integrated_level
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.graph import MOST_PARENTS, build_graph
from grn_dash.paradigm.learning import keeps_meaning, learn, maximise
from grn_dash.paradigm.states import DOWN, EXPRESSION, MISSING, NORMAL, UP, measured
from grn_dash.paradigm.tables import AGREEMENT, shared_table, starting_parameters, vote
from tests.paradigm.small_models import pathway_of, settled_beliefs


def test_the_vote():
    table = vote(np.array([[1, 1, -1]]))[0]
    assert table[UP, NORMAL, NORMAL].tolist() == [0.0005, 0.0005, 0.999]
    assert table[NORMAL, NORMAL, NORMAL].argmax() == NORMAL
    assert table[NORMAL, NORMAL, UP].argmax() == DOWN
    assert table[UP, DOWN, NORMAL].argmax() == DOWN
    assert table[UP, DOWN, DOWN].argmax() == UP


def test_the_independent_start_by_hand():
    graph = build_graph(pathway_of("A -t> C, B -t| C"))
    table = starting_parameters(graph)[graph.regulations[0].cells()[0]]
    assert_allclose(table[UP, DOWN], np.array([0.01, 0.01, 0.64]) / 0.66)
    assert_allclose(table[UP, UP], np.array([0.08, 0.01, 0.08]) / 0.17)
    assert_allclose(starting_parameters(graph, start="flat")[graph.regulations[0].cells()], 1 / 3)


def test_each_edge_enters_the_step_that_it_controls():
    graph = build_graph(pathway_of("A -t> B, A -r| B, A -a> B, A -t> c1, B component> c1"))
    nodes = {graph.variables[graph.factors[f].child] for g in graph.regulations for f in g.factors}
    assert nodes == {
        ("B", "transcription regulation"),
        ("B", "translation regulation"),
        ("B", "activation regulation"),
        ("c1", "activation regulation"),
    }


def test_many_regulators_are_grouped_and_none_is_lost():
    edges = [f"R{n} -t> T" for n in range(31)] + ["R31 -t| T", "T -t> T"]
    graph = build_graph(pathway_of(",".join(edges)))
    links = np.concatenate([group.links.ravel() for group in graph.regulations])
    assert sorted(links[links >= 0]) == list(range(33))
    for factor in graph.factors:
        assert len({*factor.parents, factor.child}) == len(factor.parents) + 1 <= MOST_PARENTS + 1


def test_a_complex_follows_its_lowest_part_and_a_family_its_highest():
    graph = build_graph(pathway_of("A component> c1, B component> c1, A member> f1, B member> f1"))
    states = np.array([[[UP], [DOWN]]] * 3, np.int8)
    beliefs, _ = settled_beliefs(graph, starting_parameters(graph), states, graph.active)
    assert beliefs[..., 0].argmax(axis=1).tolist() == [UP, DOWN, DOWN, UP]


def test_the_ipl_by_hand():
    posterior = np.array([[0.1, 0.1, 0.8], [0.5, 0.3, 0.2], [0.2, 0.6, 0.2], [1e-30, 1e-30, 1]])
    prior = np.full((4, 3, 1), 1 / 3, np.float32)
    levels = integrated_level(posterior[..., None].astype(np.float32), prior)[:, 0]
    assert_allclose(levels, [np.log10(8), -np.log10(2), 0, 30], atol=1e-5)
    assert (integrated_level(prior, prior) == 0).all()


def planted(rng, samples=400):
    """T follows R, U opposes it and V ignores it, though all three are curated as activated."""
    graph = build_graph(pathway_of("R -t> T, R -t> U, R -t> V"))
    states = np.full((3, 4, samples), MISSING, np.int8)
    regulator, noise = rng.integers(0, 3, samples), rng.integers(0, 3, (4, samples))
    is_noise = rng.random((4, samples)) < [[0.1], [0.1], [0.1], [1]]
    states[EXPRESSION] = np.where(is_noise, noise, [regulator, regulator, 2 - regulator, regulator])
    return Engine(graph, graph.genes, measured(states)), states


@pytest.mark.parametrize("model", ["independent", "codependent"])
def test_learning_from_a_flat_start_finds_each_sign(model):
    engine, states = planted(np.random.default_rng(0))
    options = ParadigmOptions(model=model, start="flat", rounds=40)
    start = starting_parameters(engine.graph, model, "flat", "graded")
    tables = learn(engine, states, start, options, Context()).parameters
    expected_child = tables[engine.graph.regulations[0].cells()] @ [-1, 0, 1]
    follows, opposes, ignores = expected_child[:, UP] - expected_child[:, DOWN]
    assert follows > 1 and opposes < -1 and abs(ignores) < 0.4


def test_exact_em_raises_the_likelihood_every_round():
    engine, states = planted(np.random.default_rng(1))
    options = ParadigmOptions(model="codependent", pseudo_count=0.01)
    start = starting_parameters(engine.graph, "codependent", chain="graded")
    rounds = learn(engine, states, start, options, Context()).rounds
    assert (np.diff([found.log_likelihood.mean() for found in rounds]) > 0).all()


def test_the_original_model_learns_only_the_shared_tables():
    engine, states = planted(np.random.default_rng(2))
    start = starting_parameters(engine.graph, "original")
    tables = learn(engine, states, start, ParadigmOptions(model="original"), Context()).parameters
    cells = engine.graph.regulations[0].cells()
    assert (tables[cells] == start[cells]).all()
    assert not np.allclose(shared_table(tables, "expression"), AGREEMENT, atol=0.01)


def test_states_cannot_swap_their_meaning():
    assert keeps_meaning(np.stack([AGREEMENT, AGREEMENT[::-1], AGREEMENT[[1, 0, 2]]])).tolist() == [
        True,
        False,
        False,
    ]
    engine, _ = planted(np.random.default_rng(0), samples=4)
    start = starting_parameters(engine.graph)
    counts = np.zeros(len(start))
    shared_table(counts, "expression")[:] = 1000 * AGREEMENT[::-1]
    tables = maximise(engine, counts, start, start, ParadigmOptions())
    assert_allclose(shared_table(tables, "expression"), AGREEMENT)
