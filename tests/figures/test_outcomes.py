import numpy as np
import pandas as pd
import pytest

from grn_dash.data.model import Clinical
from grn_dash.figures import theme
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.outcomes.hazards import forest
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.patients import clinical_values
from tests.figures.checked import checked

SAMPLES = list("abcdefghi")
CLINICAL = Clinical(
    pd.DataFrame(
        {
            "patient": SAMPLES,
            "arm": ["<b>x"] * 4 + ["y"] * 4 + ["!unused"],
            "os_days": [1.0, 2, 3, 4, 2, 3, 5, 6, np.nan],
            "os_event": [1.0, 0, 1, 0, 0, 1, 1, 0, np.nan],
        },
        index=SAMPLES,
    )
)
RESULT = compare_survival(
    clinical_values(CLINICAL, "arm", SAMPLES), CLINICAL, "arm", time_unit="days"
)


def traces(mode):
    return [trace for trace in checked(kaplan_meier(RESULT)).data if trace.mode == mode]


def test_curves_marks_and_counts_are_those_worked_by_hand():
    line, marks, counts = traces("lines")[0], traces("markers")[0], traces("text")[0]
    assert (list(line.x), list(line.y)) == ([0, 1, 3, 4], pytest.approx([1, 0.75, 0.375, 0.375]))
    assert (list(marks.x), list(marks.y)) == ([2, 4], pytest.approx([0.75, 0.375]))
    assert "".join(counts.text) == "4432100" + "4443221"


def test_the_band_steps_with_its_curve():
    band, curve = traces("none")[0], RESULT.tables["curves"].query("events > 0")[:2]
    assert list(band.x) == [1, 3, 3, 4, 4, 3, 3, 1]
    assert list(band.y) == [*curve["upper"].repeat(2), *curve["lower"].repeat(2)[::-1]]


def test_a_group_keeps_its_colour_when_another_is_absent():
    assert [line.line.color for line in traces("lines")] == list(theme.GROUP_COLOURS[1:3])


def test_names_stay_text():
    for drawing in (kaplan_meier(RESULT), forest(RESULT)):
        layout = checked(drawing).layout
        shown = [*(layout.yaxis.ticktext or ()), *layout.yaxis2.ticktext]
        assert "&lt;b&gt;x" in "".join(shown)
        assert "<b>" not in "".join(shown + [trace.name or "" for trace in checked(drawing).data])


@pytest.mark.parametrize(("values", "tied"), [(range(8), False), ([0] * 6 + [1, 2], True)])
def test_a_caption_says_why_a_median_split_is_uneven(values, tied):
    result = compare_survival(pd.Series(values, SAMPLES[:8], float), CLINICAL, "X", split="median")
    assert ("tied values" in kaplan_meier(result).caption) == tied
