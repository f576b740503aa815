"""Times the studio from a slider's move to the next picture, in Chromium.

Usage: python bench/studio_latency.py SCENARIO...
"""

import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import sync_playwright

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


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for scenario in sys.argv[1:]:
            command = [sys.executable, "-m", "feelbench", "studio", scenario, "--no-browser"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
                try:
                    page = browser.new_page()
                    page.goto(studio.stdout.readline())
                    page.wait_for_selector(".plots")
                    times = [page.evaluate(MOVE, index) for index in range(30)]
                    page.close()
                finally:
                    studio.terminate()
            print(f"{scenario}: median {statistics.median(times):.0f} ms, least {min(times):.0f}")


if __name__ == "__main__":
    main()
