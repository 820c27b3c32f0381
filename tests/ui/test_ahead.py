from grn_dash.ui.ahead import DrawnAhead


def test_a_panel_that_was_drawn_ahead_is_used_once_and_only_for_its_own_view():
    drawn = []
    ahead = DrawnAhead(lambda *key: (drawn.append(key), len(drawn))[1])
    ahead.prepare(["table", "plot"], "link=a")
    assert [ahead.take("plot", query) for query in ("link=b", "link=a", "link=a")] == [3, 2, 4]
    ahead.prepare(["plot"], "link=c")
    assert ahead.take("table", "link=a") == 6


def test_a_hover_asks_for_what_its_click_will(tab):
    row = tab.open("links", dataset="sample").panel("links-table").locator("tbody tr").first
    with tab.page.expect_request("**/ahead") as hovered:
        row.hover()
    with tab.page.expect_request(
        lambda request: '"inspector"' in (request.post_data or "")
    ) as asked:
        row.click()
    expected = hovered.value.post_data_json
    assert "inspector" in expected["panels"] and expected["query"] in asked.value.post_data
