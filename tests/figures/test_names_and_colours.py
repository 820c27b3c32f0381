import pandas as pd

from grn_dash.core.text import uncapitalised
from grn_dash.figures.export.editing import edited, fields_of
from grn_dash.figures.link_names import entity_name, link_names
from grn_dash.figures.theme import group_colours


def test_forty_groups_and_two_columns_share_no_colour():
    assert len(set(group_colours(f"Stage {n}" for n in range(40)).values())) == 40
    subtypes = set(group_colours(["Basal", "Her2"]).values())
    assert not subtypes & set(group_colours(["Negative", "Positive"], subtypes).values())


def test_names_are_short_and_still_tell_things_apart():
    assert entity_name("Estrogen/Estrogen/ESR1/ESR1/SP1 (complex)") == "Estrogen×2/ESR1×2/SP1"
    links = pd.DataFrame(
        {"parent": "A", "sign": 1, "child": list("BBC"), "interaction": ["-t>", "-a>", "-t>"]}
    )
    assert link_names(links) == ["A → B (mRNA)", "A → B (activity)", "A → C"]
    assert [*map(uncapitalised, ("MCMC sweeps", "Most genes"))] == ["MCMC sweeps", "most genes"]


def test_an_edit_changes_whole_labels_as_text_and_offers_no_number():
    def figure(name, colour):
        ticks = [f'{name} <span style="color:{colour}">■</span>', "Basal cells", "12"]
        trace = {"name": name, "line": {"color": colour}, "y": [1, 2]}
        return {"data": [trace], "layout": {"yaxis": {"ticktext": ticks}}}

    before = figure("Basal", "#e69f00")
    assert [*fields_of("", before)] == ["title", "text:Basal", "text:Basal cells", "colour:#e69f00"]
    after = edited(before, {"text:Basal": "<b>TN", "colour:#e69f00": "#000000"})
    assert after == figure("&lt;b&gt;TN", "#000000")
    assert edited(before, {"colour:#e69f00": '"><a>'}) == before
