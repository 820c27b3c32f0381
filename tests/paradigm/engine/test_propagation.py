import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.paradigm_reference import change_in_one_full_sweep, plain_beliefs, plain_block
from grn_dash.core.context import Context
from grn_dash.paradigm.activities import infer_activities
from grn_dash.paradigm.engine import schedule
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.engine.plan import CURATED, curated_wiring
from grn_dash.paradigm.graph import TABLE, build_graph
from grn_dash.paradigm.states import DOWN, EXPRESSION, MISSING, UP, measured
from grn_dash.paradigm.tables import shared_table, starting_parameters
from tests.paradigm.small_models import (
    eliminated,
    enumerated,
    marginal,
    pathway_of,
    random_parameters,
    random_pathway,
    random_states,
    settled_beliefs,
)

TREES = [
    "A -t> B",
    "A -t| B, p1 -r> B, B -a> p2",
    "A component> c1, p1 component> c1, c1 -t> B",
    "A member> f1, p1 member> f1, p2 -a| f1, f1 -a> p3",
    "p1 -t> A, p2 -t| A, p3 -t> A, p4 -t> A, p5 -t| A",
    "p1 -t> A, p2 -t| A, p3 -t> A, p4 -t> A, p5 -t| A, p6 -t> A",
]


@pytest.mark.parametrize("tree", TREES)
def test_beliefs_counts_and_likelihood_equal_enumeration(tree):
    rng = np.random.default_rng(0)
    graph = build_graph(pathway_of(tree))
    parameters = random_parameters(rng, graph)
    states = rng.integers(0, 4, (3, len(graph.genes), 2)).astype(np.int8)
    states[:, :, 0] %= 3
    beliefs, found = settled_beliefs(graph, parameters, states, graph.active)

    nothing = enumerated(graph, parameters, np.full(states.shape[:2], MISSING)).sum()
    counts = np.zeros(len(parameters))
    for sample in range(2):
        joint = enumerated(graph, parameters, states[:, :, sample])
        assert_allclose(beliefs[..., sample], [marginal(joint, v) for v in graph.active], atol=1e-5)
        assert found.log_likelihood[sample] == pytest.approx(
            np.log(joint.sum() / nothing), abs=1e-4
        )
        for factor in graph.factors:
            if factor.kind == TABLE:
                table = marginal(joint, *factor.parents, factor.child).ravel()
                counts[factor.table : factor.table + len(table)] += table
        for (layer, gene), state in np.ndenumerate(states[:, :, sample]):
            if state != MISSING:
                belief = marginal(joint, graph.observed[layer, gene])
                name = ["copy_number", "expression", "protein"][layer]
                shared_table(counts, name)[:, state] += belief
                shared_table(counts, "genome")[:] += belief * (layer == 0)
    assert_allclose(found.counts, counts, atol=1e-5)


@pytest.mark.parametrize("tree", TREES[:5])
def test_joint_beliefs_equal_enumeration(tree):
    rng = np.random.default_rng(1)
    graph = build_graph(pathway_of(tree))
    parameters = random_parameters(rng, graph)
    states = rng.integers(0, 3, (3, len(graph.genes), 1)).astype(np.int8)
    engine = Engine(graph, graph.genes, measured(states))
    links = np.arange(len(graph.links))
    joints = infer_activities(engine, parameters, states, links, Context()).joints

    joint = enumerated(graph, parameters, states[:, :, 0])
    for group in graph.regulations:
        for (member, slot), link in np.ndenumerate(group.links):
            factor = graph.factors[group.factors[member]]
            ends = factor.parents[slot], factor.child
            assert_allclose(joints[link, ..., 0], marginal(joint, *ends), atol=2e-5)


@pytest.mark.parametrize(
    "tree",
    [
        *TREES[:5],
        "A -t| B, p1 -t> B, p2 -t> B",
        "A -t> B, p1 -t| B, p2 -t> B, p2 -t| B",
    ],
)
def test_the_tests_messages_equal_enumeration_under_the_curated_tables(tree):
    graph = build_graph(pathway_of(tree))
    states = np.random.default_rng(1).integers(0, 3, (3, len(graph.genes), 1)).astype(np.int8)
    engine = Engine(graph, graph.genes, measured(states))
    messages = engine.link_messages(states, np.arange(len(graph.links)), Context())[..., 0]
    for group in graph.regulations:
        for (member, slot), link in np.ndenumerate(group.links):
            if engine.informed_links[link]:
                # A message into a factor is the belief that remains when the factor is flat.
                without = starting_parameters(graph)
                without[group.cells()[member]] = 1 / 3
                cut = enumerated(graph, without, states[:, :, 0])
                factor = graph.factors[group.factors[member]]
                ends = factor.parents[slot], factor.child
                leanings = [marginal(cut, end) @ [-1, 0, 1] for end in ends]
                assert_allclose(messages[:, link], leanings, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_counting_parents_gives_the_beliefs_of_the_dense_curated_tables(seed):
    rng = np.random.default_rng(seed)
    edges = [
        f"R{regulator} {rng.choice(['-t>', '-t|'])} T{size}"
        for size in range(1, 13)
        for regulator in rng.permutation(12)[:size]
    ]
    graph = build_graph(pathway_of(",".join([*edges, "R0 -t> T4", "R0 -t| T4"])))
    states = random_states(rng, graph, 16)
    block = plain_block(graph, states)
    dense = plain_beliefs(block, starting_parameters(graph), states, 3)
    block.wiring = curated_wiring(block.plan, graph)
    assert set(np.diff(block.wiring.first_edge)[block.wiring.kind == CURATED] - 1) == {3, 4, 5}
    assert_allclose(plain_beliefs(block, starting_parameters(graph), states, 3), dense, atol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_random_trees_equal_variable_elimination(seed):
    rng = np.random.default_rng(seed)
    graph = build_graph(random_pathway(rng, genes=7))
    model = ["independent", "original"][seed % 2]
    parameters = starting_parameters(graph, model) if seed < 4 else random_parameters(rng, graph)
    states = random_states(rng, graph, 1)
    beliefs, _ = settled_beliefs(graph, parameters, states, graph.active)
    exact = [eliminated(graph, parameters, states[:, :, 0], v) for v in graph.active]
    assert_allclose(beliefs[..., 0], exact, atol=1e-4)


@pytest.mark.parametrize("whole", ["c1", "f1"])
def test_a_large_complex_or_family_is_exact(whole):
    edge = {"c1": "component>", "f1": "member>"}[whole]
    graph = build_graph(
        pathway_of(",".join(f"G{n} {edge} {whole}" for n in range(9)) + f",{whole} -t> T")
    )
    parameters = starting_parameters(graph)
    states = random_states(np.random.default_rng(0), graph, 1)
    beliefs, _ = settled_beliefs(graph, parameters, states, graph.active)
    exact = [eliminated(graph, parameters, states[:, :, 0], v) for v in graph.active]
    assert_allclose(beliefs[..., 0], exact, atol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_with_loops_the_fast_schedule_reaches_the_fixed_point_of_the_plain_one(seed):
    rng = np.random.default_rng(seed)
    graph = build_graph(random_pathway(rng, extra_edges=10))
    parameters, states = random_parameters(rng, graph), random_states(rng, graph, 5)
    beliefs, found = settled_beliefs(graph, parameters, states, graph.active)
    plain = plain_beliefs(plain_block(graph, states), parameters, states, 300)
    assert (found.largest_change <= schedule.TOLERANCE).all()
    assert_allclose(beliefs, plain[graph.active], atol=0.01)


def loopy_engine(samples):
    rng = np.random.default_rng(3)
    graph = build_graph(random_pathway(rng, genes=30, extra_edges=60))
    states = random_states(rng, graph, samples)
    return Engine(graph, graph.genes, measured(states)), starting_parameters(graph), states


def test_a_sample_does_not_depend_on_its_neighbours_or_the_threads():
    engine, parameters, states = loopy_engine(40)
    graph, order = engine.graph, np.random.default_rng(0).permutation(40)
    together, found = settled_beliefs(graph, parameters, states, graph.active)
    mixed, _ = settled_beliefs(graph, parameters, states[:, :, order], graph.active)
    _, threaded = settled_beliefs(graph, parameters, states, graph.active, threads=3)
    assert len(set(found.sweeps)) > 3
    assert_array_equal(mixed, together[..., order])
    assert_array_equal(threaded.counts, found.counts)


def test_converged_samples_survive_a_sweep_of_every_message():
    engine, parameters, states = loopy_engine(16)
    changes = []
    found = engine.expect(
        parameters,
        states,
        Context(),
        lambda block, _: changes.extend(change_in_one_full_sweep(block)),
        whole=True,
    )
    assert (found.largest_change <= schedule.TOLERANCE).all()
    assert max(changes) <= schedule.TOLERANCE


def test_a_sample_that_is_cut_short_says_so():
    engine, parameters, states = loopy_engine(16)
    loops = engine._schedule.loops._replace(attempts=(schedule.Attempt(1, 0.0, 1e-3),))
    engine._schedule = engine._schedule._replace(loops=loops)
    found = engine.expect(parameters, states, Context(), whole=True)
    assert (found.largest_change > schedule.TOLERANCE).all()


def test_a_hub_of_many_targets_does_not_underflow():
    graph = build_graph(pathway_of(",".join(f"HUB -t> T{n}" for n in range(1000))))
    states = np.full((3, len(graph.genes), 2), MISSING, np.int8)
    states[EXPRESSION] = [UP, DOWN]
    beliefs, found = settled_beliefs(graph, starting_parameters(graph), states, graph.active)
    assert np.isfinite(beliefs).all() and np.isfinite(found.log_likelihood).all()
    assert beliefs[0, UP, 0] > 0.999 and beliefs[0, DOWN, 1] > 0.999
