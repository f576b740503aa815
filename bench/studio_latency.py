"""Times the studio from a slider's move to the next picture, in Chromium.

Wall time suffers from other work on the machine, so processor time is given too (on Linux).

Usage: python bench/studio_latency.py SCENARIO...
"""

import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import CDPSession, Page, sync_playwright

MOVES = 20
MOVE = """async (index) => {
  const slider = document.querySelector(".parameter input[type=range]");
  const replay = document.querySelector(".replay");
  const start = performance.now();
  const shown = new Promise((done) => replay.addEventListener("replayframe", done, {once: true}));
  slider.stepUp(index % 2 ? -2 : 3);
  slider.dispatchEvent(new Event("input"));
  await shown;
  await new Promise(requestAnimationFrame);
  const taken = performance.now() - start;
  await new Promise((done) => setTimeout(done, 100));
  return taken;
}"""


def processor_seconds(server: int, browser: CDPSession) -> tuple[float, float]:
    """Used so far by the server, and by the page's main thread."""
    user, system = Path(f"/proc/{server}/stat").read_text().split()[13:15]
    metrics = browser.send("Performance.getMetrics")["metrics"]
    page = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), page


def measure(page: Page, server: int) -> str:
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.wait_for_selector(".findings:not(.stale)", state="attached")
    page.evaluate(MOVE, 0)
    before = processor_seconds(server, browser)
    wall = statistics.median(page.evaluate(MOVE, index + 1) for index in range(MOVES))
    used = zip(processor_seconds(server, browser), before, strict=True)
    in_server, in_page = (1000 * (now - then) / MOVES for now, then in used)
    return f"server {in_server:.0f} ms, page {in_page:.0f} ms, wall {wall:.0f} ms"


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for scenario in sys.argv[1:]:
            command = [sys.executable, "-m", "feelbench", "studio", scenario, "--no-browser"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
                try:
                    page = browser.new_page()
                    page.set_default_timeout(120_000)
                    page.goto(studio.stdout.readline())
                    print(f"{scenario}: {measure(page, studio.pid)}", flush=True)
                    page.close()
                finally:
                    studio.terminate()


if __name__ == "__main__":
    main()
