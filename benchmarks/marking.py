"""Times the marking page in a real browser. The marking tests start both in the same way."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, Playwright, sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
LAPTOP = 1366, 768

# From the key's own time stamp until the frame with the next answer and its plot is painted.
_STOPWATCH = """() => addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const answer = document.getElementById("answer"), before = answer.dataset.group;
  const ready = () => ![before, ""].includes(answer.dataset.group)
    && [...answer.querySelectorAll("img")].every((image) => image.complete);
  window.waited = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No next answer appeared.")), 30000);
    const painted = () => resolve(performance.now() - event.timeStamp);
    const look = () => ready() ? setTimeout(painted) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}, true)"""


def find_chromium(playwright: Playwright) -> str | None:
    found = (shutil.which(name) for name in (*_BROWSERS, playwright.chromium.executable_path))
    return next(filter(None, found), None)


@contextmanager
def serving(
    command: Sequence[str | Path], cwd: Path
) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Run `ridgeline mark` or `serve`, and give the address that it prints."""
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address = next((line for line in server.stdout if line.startswith("http://")), None)
            if address is None:
                raise RuntimeError(f"{' '.join(map(str, command))} printed no address")
            yield address.strip(), server
        finally:
            server.terminate()
            server.wait()


def _marked(page: Page) -> int:
    return int(page.inner_text("#progress").split()[0])


def time_marking(ridgeline: Path, course: Path, name: str, answers: int = 100) -> dict[str, str]:
    """Mark a graded set by keyboard, four answers a second. Gives each figure by its label."""
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        page = browser.new_page(viewport={"width": LAPTOP[0], "height": LAPTOP[1]})
        began = time.perf_counter()
        with serving([ridgeline, "mark", name], course) as (address, _):
            page.goto(address)
            page.wait_for_selector("#answer .answer")
            first = time.perf_counter() - began
            page.evaluate(_STOPWATCH)
            waits, before = [], _marked(page)
            left = int(page.inner_text("#progress").split()[2]) - before
            answers = min(answers, left - 1)  # the last has no next one to wait for
            for _answer in range(answers):
                page.wait_for_timeout(250)
                page.keyboard.press("1")
                page.keyboard.press("Enter")
                waits.append(page.evaluate("window.waited"))
            page.wait_for_selector("#saved:has-text('Saved')")
            marked = _marked(page) - before
    if marked != answers:
        raise SystemExit(f"The page counts {marked} new marks, where {answers} were given.")
    middle, slow = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    return {
        "mark, until the first answer": f"{first:.1f} s",
        "mark, the next answer": f"{middle:.0f} ms, 95% in {slow:.0f}, at worst {max(waits):.0f}",
    }
