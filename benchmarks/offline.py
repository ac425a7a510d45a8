"""Measure the figures of docs/outputs.md: how quickly the offline dictionary opens and answers in Chromium.

Usage: python benchmarks/offline.py [DICTIONARY.html]

Without a file, it infers English-French from the bundled dictionaries. A missed target fails.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measure import table_row, tiad
from playwright.sync_api import CDPSession, sync_playwright

TARGET_MS = 100
TYPED = ["soleil", "jouer", "dogs", "went", "chevaux", "l'eau", "pommes de terre", "consideration", "a"]
# Reading the page's height makes the browser lay the result out.
TYPE = """(text) => {
    const box = document.querySelector("input");
    box.value = text;
    box.dispatchEvent(new Event("input"));
    return document.body.offsetHeight;
}"""


def busy_ms(session: CDPSession) -> float:
    """Return the CPU time that the page's own thread has used so far."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def main(path: Path) -> bool:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        page.goto(path.resolve().as_uri())
        opening, times = busy_ms(session), []
        for text in TYPED:
            for length in range(1, len(text) + 1):
                before = busy_ms(session)
                page.evaluate(TYPE, text[:length])
                times.append(busy_ms(session) - before)
    table_row("MB", "CPU ms to open", "Keys", "Median CPU ms", "Slowest CPU ms")
    median, slowest = round(statistics.median(times)), round(max(times))
    table_row(f"{path.stat().st_size / 1e6:.1f}", round(opening), len(times), median, slowest)
    return slowest < TARGET_MS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "en-fr.html")
        if not sys.argv[1:]:
            tiad("infer", "--from", "en", "--to", "fr", "-o", file)
        sys.exit(0 if main(file) else "The target was missed.")
