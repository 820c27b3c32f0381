from playwright.sync_api import expect


def test_a_verdict_follows_an_edge_to_its_table_network_and_inspector(tab):
    tab.open("validation", dataset="sample").click("DBN network").run("validate")
    expect(tab.panel("validation-headline")).to_contain_text("In the second half")
    tab.panel("validation-hits").locator("tbody tr").first.click()
    expect(tab.settle().panel("inspector")).to_contain_text("replicated in the second half")
    tab.go("inference").click("DBN on time series")
    expect(tab.panel("inference-edges").locator(".badge.holds").first).to_be_visible()
    expect(tab.panel("inference-network").locator(".network-legend")).to_contain_text("replicated")
    grounds = tab.go("findings").page.locator(".card", has_text="The time series suggests").last
    expect(grounds).to_contain_text("Not shown again: ")
