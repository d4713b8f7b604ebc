"""Real JupyterLab, started as a learner starts it, in real Chromium, or in Firefox if asked."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

BROWSERS = (os.environ.get("COURSE_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
FIREFOX = os.environ.get("COURSE_FIREFOX")  # Such as firefox-esr. It then takes Chromium's place.
OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PANEL = "window.jupyterapp?.shell.currentWidget"
IDLE = f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"


class Lab:
    def __init__(self, page, folder, server):
        self.page, self.folder, self.server = page, folder, server
        self.scratch = f"scratch{len(list(folder.glob('scratch*')))}.ipynb"

    def open(self, name):
        """Open a notebook of the working copy, and wait for its kernel."""
        self.page.goto(f"{self.server['url']}lab/tree/{name}?reset&token={self.server['token']}")
        self.page.wait_for_function(f"{PANEL}?.context?.path === {json.dumps(name)}")
        self.page.wait_for_function(IDLE)

    def command(self, name, wait=True):
        done = ".then(() => 0)" if wait else " && 0"
        self.page.evaluate(f"name => window.jupyterapp.commands.execute(name){done}", name)

    def run(self, code, wait=True):
        """Run this code as a notebook of one cell, and give the page. Page and kernel are reused."""
        if self.page.evaluate(f"{PANEL}?.context?.path") != self.scratch:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata=kernel)
            nbformat.write(notebook, self.folder / self.scratch)
            self.open(self.scratch)
        self.page.evaluate(f"code => {PANEL}.model.cells.get(0).sharedModel.setSource(code)", code)
        self.command("notebook:clear-all-cell-outputs")
        self.command("notebook:run-all-cells", wait)
        return self.page

    def show(self, code):
        """Run code that ends in a widget, and give its frame, scrolled to the top of the window."""
        frame = self.run(code).locator(".course-frame").first
        frame.locator("> *").last.wait_for(state="attached")
        self.page.wait_for_timeout(300)  # For the frame's script to load.
        frame.evaluate("frame => frame.scrollIntoView()")
        return frame

    def press(self, *keys):
        """Press each key, and wait for the kernel's answer to it."""
        for key in keys:
            self.page.keyboard.press(key)
            self.page.wait_for_function("!document.querySelector('.course-frame[aria-busy]')")

    def restart(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        self.page.wait_for_function(IDLE)

    def save_and_reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.page.wait_for_function(IDLE)


@contextlib.contextmanager
def serve(home: Path, course=(sys.executable, "-m", "course_tools")):
    """Run `course lab` with all its files under `home`, and give what the server says of itself."""
    places = {f"JUPYTER{name}_DIR": str(home / name) for name in ("_RUNTIME", "_CONFIG", "_DATA")}
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"} | places
    options = ["--no-browser", "--port=0", "--LabApp.expose_app_in_browser=True"]
    command = [*course, "lab", "--dir", str(home / "lessons"), *options]
    log = home / "lab.log"
    with open(log, "wb") as output:
        process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text("utf-8"):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.2)
        time.sleep(0.5)
        yield json.loads(next((home / "_RUNTIME").glob("jpserver-*.json")).read_bytes())
    finally:
        process.terminate()
        process.wait(60)


@contextlib.contextmanager
def open_lab(home: Path, width=1024, height=768):
    with serve(home) as server, sync_playwright() as playwright:
        if FIREFOX:
            # This channel drives an ordinary Firefox, where the default needs Playwright's own build.
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=shutil.which(FIREFOX))
        else:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        page.on("dialog", lambda dialog: dialog.accept())
        yield Lab(page, home / "lessons", server)
        browser.close()
