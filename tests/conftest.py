"""The last lines of a run say how many browser tests were skipped, and how to get them."""

import pytest

NO_BROWSER = "no Chromium"


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    result = yield
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(NO_BROWSER in report.longrepr[2] for report in skipped):
        terminalreporter.write_line(
            f"{count} browser tests were skipped. To run them, install Chromium: "
            "uv run playwright install --with-deps chromium"
        )
    return result
