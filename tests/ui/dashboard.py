"""A real server and a real browser tab, as the tests and the click benchmark drive them."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlencode, urlparse

from playwright.sync_api import expect, sync_playwright

from tests.real_data import PROJECT

FIREFOX = os.environ.get("GRN_DASH_FIREFOX")
_PASTE = """(field, text) => {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}"""
_AWAIT_REPLY = """() => {
  const { replied } = grn;
  window.hasReplied = false;
  grn.replied = (reply) => ((grn.replied = replied)(reply), (window.hasReplied = true));
}"""

expect.set_options(timeout=30_000)


@contextmanager
def serving(workspace, *arguments):
    """Yields the process and the address of a dashboard on a free port."""
    command = [sys.executable, str(PROJECT / "app.py"), "--no-browser", "--port", "0"]
    command += ["--workspace", str(workspace), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.address = re.search(r"http://[^/]+", process.stdout.readline())[0]
            yield process
        finally:
            process.terminate()


@contextmanager
def browsing():
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        if FIREFOX:
            # This channel drives Firefox as users have it, and not Playwright's own build.
            browser = playwright.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, downloads_path=folder
            )
            browser.downloads = Path(folder)
        else:
            names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
            installed = next(filter(None, map(shutil.which, names)), None)
            browser = playwright.chromium.launch(executable_path=installed)
        yield browser
        browser.close()


def fill(field, text):
    """In Firefox, Playwright sets a field's value in a way that React does not see."""
    if FIREFOX:
        field.focus()
        field.evaluate(_PASTE, text)
    else:
        field.fill(text)


class Tab:
    """`problems` collects console errors and any request that leaves the server."""

    def __init__(self, browser, address, width=1440, height=900):
        self.address = address
        self.window = {"width": width, "height": height}
        self.page = browser.new_page(viewport=self.window)
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.problems.append(m.text))
        self.page.on("request", self._note_outside_request)

    def _note_outside_request(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.problems.append(request.url)

    def reset(self):
        """Leave the dashboard and forget its state, but keep its scripts compiled."""
        self.page.goto(f"{self.address}/_dash-layout")
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.page.emulate_media(color_scheme="light")
        self.page.set_viewport_size(self.window)
        self.page.mouse.move(0, 0)

    def open(self, page, **keys):
        self.page.goto(f"{self.address}/{page}?{urlencode(keys, doseq=True)}")
        self.page.wait_for_selector("main [data-panel] > *")
        return self.settle()

    def go(self, page):
        entry = self.page.locator(f"nav [data-section~='{page}']")
        entry.click()
        if entry.get_attribute("data-page") != page:
            self.settle().page.click(f"main [data-page='{page}']")
        return self.settle()

    def settle(self):
        """Wait until every panel shows the current view, and check that none met a fault."""
        self.page.wait_for_timeout(80)
        self.page.wait_for_function(
            "() => !document.querySelector('body[data-busy], [aria-busy=true]')"
        )
        assert self.page.locator(".fault").all_inner_texts() == []
        return self

    def finish_jobs(self, seconds=240):
        """Wait for the jobs that this tab can see, and check that none failed."""
        self.page.wait_for_timeout(300)
        self.page.wait_for_function(
            """() => !document.querySelector(".job.running, .job.queued")
                && Object.keys(JSON.parse(sessionStorage.followed || "{}")).length === 0""",
            timeout=seconds * 1000,
        )
        assert self.page.locator(".job.failed, .toast.problem").all_inner_texts() == []
        return self.settle()

    def view(self, key):
        return parse_qs(urlparse(self.page.url).query).get(key, [])

    def panel(self, name):
        return self.page.locator(f"[data-panel='{name}']")

    def figure(self, name):
        """A figure is drawn once it is in sight."""
        graph = self.panel(name).locator(".graph")
        graph.scroll_into_view_if_needed()
        self.settle()
        return graph

    def click(self, text, within=None):
        scope = self.panel(within) if within else self.page
        scope.get_by_role("button", name=text, exact=True).first.click()
        return self.settle()

    def choose(self, key, label):
        """Pick an option of the dropdown that is bound to a key."""
        self.page.click(f"[data-key={json.dumps(key)}] .dash-dropdown")
        self.page.locator(".dash-dropdown-content").get_by_text(label).first.click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, key, text):
        fill(self.page.locator(f"[data-key={json.dumps(key)}] :is(input, textarea)"), text)
        return self.settle()

    def run(self, form):
        """Press the button of an analysis's form, opening the form first if need be."""
        self.open_form(form)
        return self.act(self.page.locator(f"[data-form='{form}'] button.primary")).finish_jobs()

    def act(self, button):
        """Press a button that has the server do something, and wait for its reply."""
        self.page.evaluate(_AWAIT_REPLY)
        button.click()
        self.page.wait_for_function("() => window.hasReplied")
        return self

    def open_form(self, form):
        if not self.page.locator(f"[data-form='{form}']").count():
            self.click("New run…", within=f"{form}-form")
        return self

    def export(self, button, save="save", **settings):
        """Go through the export dialog, and return the path of the file."""
        button.click()
        ready = self.page.locator(f"#export [name={save}]:enabled")
        ready.wait_for()
        for name, value in settings.items():
            field = self.page.locator(f"#export [name={name}]")
            if field.input_value() != value:
                field.select_option(value) if name in ("format", "preset") else fill(field, value)
        path = self.download(ready)
        self.page.keyboard.press("Escape")
        return path

    def download(self, locator):
        """Click, and return the path of the file that arrives."""
        if FIREFOX:
            return self._unannounced_download(locator)
        with self.page.expect_download() as arrived:
            locator.click()
        return arrived.value.path()

    def _unannounced_download(self, locator):
        """Playwright does not hear of Firefox's downloads, so their folder is watched."""
        folder = self.page.context.browser.downloads
        before = set(folder.iterdir())
        locator.click()
        for _ in range(150):
            self.page.wait_for_timeout(200)
            arrived = set(folder.iterdir()) - before
            if (
                len(arrived) == 1
                and (file := arrived.pop()).suffix != ".part"
                and file.stat().st_size
            ):
                return file
        raise AssertionError("No file was downloaded")
