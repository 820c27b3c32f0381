import numpy as np
import pandas as pd
import pytest

from grn_dash.core.errors import InputError
from grn_dash.figures.groups import Grouping
from grn_dash.figures.paradigm.maps import group_maps, link_map, wall
from grn_dash.figures.paradigm.samples import activity_boxes, measure_scatter
from grn_dash.figures.paradigm.wording import finding
from grn_dash.paradigm.compare.stored import group_wpmi
from grn_dash.paradigm.stored import view_of
from tests.figures.checked import checked
from tests.sample_runs import comparison, paradigm_run, sample_table


def grouped(labels):
    return labels, Grouping(labels.name, labels.dropna())


@pytest.fixture
def stored():
    return view_of(paradigm_run())


def test_a_map_sums_to_the_links_g(stored):
    link = stored.links.iloc[5]
    total = link_map(stored.run, link["link"]).data["wpmi"].sum()
    assert 2 * len(stored.samples) * total == pytest.approx(link["g"], rel=1e-4)


def test_maps_per_group_equal_those_of_a_comparison(stored):
    link, compared = stored.links.index[5], comparison("Basal", "LumA")
    labels = sample_table("clinical.tsv").set_index("sample")["subtype"].reindex(stored.samples)
    drawn = group_maps(
        stored.run, link, *grouped(labels.where(labels.isin(["Basal", "LumA"])))
    ).data
    expected = group_wpmi(compared, compared.tables["links"].query("link == @link"))
    assert drawn["wpmi"].to_numpy() == pytest.approx(expected.ravel(), abs=1e-5)


def test_tiny_groups_get_no_map(stored):
    labels = pd.Series("large", stored.samples, name="batch")
    labels.iloc[:3] = "tiny"
    drawing = group_maps(stored.run, stored.links.index[0], *grouped(labels))
    assert set(drawing.data["map"]) == {"large n = 297"}
    assert "under 10 samples: tiny" in drawing.caption
    with pytest.raises(InputError, match="No group of sample has 10 samples"):
        group_maps(stored.run, stored.links.index[0], *grouped(stored.samples.to_series()))


def test_the_wall_has_each_link_in_the_order_given(stored):
    drawing = wall(stored.run, stored.links.iloc[[7, 2]], "selected", 8)
    assert drawing.data["wpmi"].tolist() == stored.wpmi[[7, 2]].ravel().tolist()


@pytest.mark.parametrize(
    ("verdict", "sign", "direction", "said"),
    [
        ("specific", 1, "as curated", "B tends to be higher where A is more active, as curated"),
        ("specific", -1, "as curated", "lower where A is more active, as curated"),
        ("associated", 1, "opposite", "lower where A is more active, the opposite of"),
        ("associated", -1, "opposite", "higher where A is more active, the opposite of"),
        ("no evidence", 1, "", "nothing shows that B follows A"),
        ("untestable", 1, "", "cannot test"),
    ],
)
def test_the_sentence_says_what_the_tests_found(stored, verdict, sign, direction, said):
    link = {"parent": "A (complex)", "child": "B", "support_q": 0.01, "specificity_q": 0.2}
    link |= {"verdict": verdict, "sign": sign, "direction": direction}
    link["support_z"] = -3 * sign if direction == "opposite" else 3 * sign
    sentence = finding(stored.run, pd.Series(stored.links.iloc[0].to_dict() | link))
    assert said in sentence
    assert ("more than random genes" in sentence) == (verdict == "specific")


def test_samples_without_a_group_or_a_value_are_counted_honestly():
    x = pd.Series([1, 2, 3, np.nan], list("abcd"), name="X")
    labels = pd.Series(["g", "g", None, "g"], list("abcd"), name="kind")
    grouping = Grouping("kind", ["g", "unused"])
    scatter = measure_scatter(x, -x.rename("Y"), labels, grouping, "")
    assert [(trace.name, len(trace.x)) for trace in checked(scatter).data] == [
        ("g", 2),
        ("No group", 1),
    ]
    assert "3 samples; Spearman’s ρ = −1.00" in scatter.caption
    assert checked(activity_boxes(x, labels, grouping, {})).layout.yaxis.ticktext == ("g (2)",)
