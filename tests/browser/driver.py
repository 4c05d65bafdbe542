"""Starts the dashboard and works it as a visitor would. Tests and benchmarks share it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_MS = 0

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--enable-unsafe-swiftshader",
]


def wait_up_to(seconds):
    """Set how long any one step may take."""
    global PATIENCE_MS
    PATIENCE_MS = 1000 * seconds
    expect.set_options(timeout=PATIENCE_MS)


wait_up_to(int(os.environ.get("RARELAB_PATIENCE", 120)))


class Address(str):
    """A server's URL, with its process id."""

    pid: int


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def server(*command, cwd=ROOT):
    """Run a command that serves the dashboard on a free port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    process = subprocess.Popen(
        command or [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")],
        cwd=cwd,
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _listening(port):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        address = Address(f"http://127.0.0.1:{port}")
        address.pid = process.pid
        yield address
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Visitor:
    """One browser tab. Each action returns once the page has finished answering it."""

    def __init__(self, browser, address, path="", theme="light", size=(1440, 900)):
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(viewport=viewport, color_scheme=theme)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.main = self.page.get_by_test_id("stMain")
        self.page.goto(f"{address}/{path}")
        self.main.get_by_test_id("stElementContainer").first.wait_for(state="attached")
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def settle(self):
        """Wait until no script has run, and no chart has been missing, for a moment."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """() => {
                const app = document.querySelector('[data-testid=stApp]');
                const charts = [...document.querySelectorAll('[data-testid=stPlotlyChart]')];
                const busy = app.dataset.testScriptState !== 'notRunning'
                    || document.querySelector('[data-testid=stSkeleton]')
                    || charts.some(c => c.offsetParent && !c.querySelector('.main-svg'));
                if (busy) window.busyAt = performance.now();
                return performance.now() - window.busyAt > 500;
            }""",
            polling=50,
        )
        assert not self.page.get_by_test_id("stException").count(), "the page raised an exception"

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        self.settle()

    def upload(self, path, nth=0):
        self.send(path, nth)
        self.settle()

    def send(self, path, nth=0):
        """The first file box is the sidebar's, for the table."""
        with self.page.expect_response(
            lambda r: "upload_file" in r.url and r.request.method == "PUT"
        ):
            self.page.locator("input[type=file]").nth(nth).set_input_files(path)

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.click()
        box.fill(option)
        self.page.get_by_role("option").filter(has_text=option).first.click()
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def click_text(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def slider(self, label):
        return self.page.get_by_role("slider", name=re.compile(f"^{re.escape(label)}"))

    def nudge(self, label, steps):
        """Move a slider by whole steps."""
        self.slider(label).focus()
        for _ in range(abs(steps)):
            self.page.keyboard.press("ArrowRight" if steps > 0 else "ArrowLeft")
        self.page.wait_for_timeout(250)
        self.settle()

    def enter(self, label, value):
        box = self.page.get_by_label(label, exact=True)
        box.fill(str(value))
        box.press("Enter")
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path()).read_bytes()

    def chart(self, key):
        return self.page.locator(f"[class*='st-key-{key}'] .js-plotly-plot").first

    def traces(self, key):
        """The name and points of each trace that a chart has drawn."""
        return self.chart(key).evaluate(
            "p => p._fullData.map(t => ({name: t.name, x: [...t.x ?? []], y: [...t.y ?? []]}))"
        )

    def screenshot(self, path, height=None):
        """With a height, the window is first made that tall, to show a long page whole."""
        size = self.page.viewport_size
        if height:
            self.page.set_viewport_size(size | {"height": height})
        self.page.mouse.move(0, 0)
        self.settle()
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
