import pytest

from grn_dash.core.context import Context


def test_nested_stages_report_their_share_of_the_whole():
    seen = []
    inner = Context(lambda *report: seen.append(report)).part(0.5, 1, "Half").part(0, 0.4)
    assert inner.map(lambda n: n * n, [1, 2]) == [1, 4]
    assert {stage for stage, _ in seen} == {"Half"}
    assert [fraction for _, fraction in seen] == pytest.approx([0.5, 0.5, 0.6, 0.7])
