from playwright.sync_api import expect

from grn_dash.api.sample import EXPERIMENT_ID, read_sample
from grn_dash.core.context import Context


def test_the_dashboard_opens_on_the_planted_findings_which_export_as_a_report(tab):
    tab.open("", dataset="sample")
    expect(tab.page).to_have_title("Findings · GRN Dash")
    headlines = tab.page.locator(".headline").all_inner_texts()
    more, less = next(text for text in headlines if "Basal against LumA" in text).split(";")
    assert "FOXM1" in more and "FOXA1" in less
    assert any("survival differs" in text for text in headlines)
    assert tab.page.get_by_role("button", name="Analyse").count() == 0
    report = tab.download(tab.page.get_by_role("button", name="Report")).read_text("utf-8")
    assert [text for text in headlines if text not in report] == []
    assert "simulated data" in report and "grn-dash paradigm" in report


def test_analyse_asks_of_an_experiment_what_its_form_would(tab, server):
    read_sample(server.workspace, Context(), dataset_id=EXPERIMENT_ID)
    try:
        tab.open("data", dataset=EXPERIMENT_ID).click("Analyse").finish_jobs()
        expect(tab.page.locator(".headline").first).to_contain_text("more active")
        tab.click("See the evidence, or compare other groups").open_form("regulators")
        tab.page.click("[data-form='regulators'] button.primary")
        expect(tab.page.locator(".toast")).to_have_text("Showing the stored, identical run.")
    finally:
        tab.reset()
        server.workspace.delete_dataset(EXPERIMENT_ID)
