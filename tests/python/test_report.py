import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

import feelbench as fb
from feelbench.commands import main
from feelbench.pictures.colours import THEME
from feelbench.pictures.web import WEB_FOLDER, inline_module

MARKUP = '</script><img src=x onerror="document.title=1"><!-- $title'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """An offline page. It fails the test if a script does, or if it asks for another file."""
    page = browser.new_context(offline=True).new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


def start_replay(page, drawing):
    page.set_content("<div></div>")
    start = f"""window.read = (text) => new Drawing(JSON.parse(text));
      const theme = {json.dumps(THEME)};
      window.replay = new Player(document.body.firstChild, new Drawing({drawing}), theme);"""
    modules = (WEB_FOLDER / "drawing.js").read_text() + inline_module("player.js")
    page.add_script_tag(content=modules + start, type="module")
    page.wait_for_function("window.replay")


def pixels(page):
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def test_a_report_compares_two_runs_offline_and_keeps_text_as_text(page, hopper, tmp_path):
    hopper["description"] = hopper["params"]["speed"]["unit"] = MARKUP
    hopper["world"] = {"markers": {MARKUP: [1, 1]}}
    file, out = tmp_path / "<i>.json", tmp_path / "report.html"
    file.write_text(json.dumps(hopper))

    assert main(["report", str(file), "--after", "speed=5", "--out", str(out)]) == 0
    page.goto(out.as_uri())

    assert page.title().startswith("<i>.json → <i>.json (speed = 5)")
    assert page.get_by_text(MARKUP).count() == 3
    assert page.get_by_role("row", name="far 8 10 +2 (+25.0%)").is_visible()
    assert page.get_by_role("row", name="after: far is 10 pass fail").is_visible()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    at_start = pixels(page)
    page.get_by_label("Frame").fill("35")
    assert page.locator("output").inner_text() == "0.700 s · frame 35"
    assert pixels(page) != at_start


def test_a_replay_plays_to_the_end_and_tells_each_state(page, hopper):
    start_replay(page, fb.load(hopper).run().draw())
    page.evaluate(
        """() => {
          window.seen = new Set();
          replay.element.addEventListener("replayframe", (e) => seen.add(e.detail.states.hero));
          replay.seek("frame", 30);
          replay.speed = 4;
        }"""
    )

    page.get_by_role("button", name="Play").click()
    page.wait_for_function("replay.frame === 100 && !replay.playing")

    assert page.evaluate("[...seen]") == ["air", "ground"]


def test_rows_added_live_equal_a_whole_runs(page, scenarios):
    scenario = fb.load(scenarios / "presets" / "fighter.json")
    whole, sim = scenario.run().draw(rounded=True), fb.Simulation(scenario)
    start_replay(page, sim.draw())

    while not sim.finished:
        page.evaluate("text => replay.extend(JSON.parse(text))", sim.draw(60, level=False))

    same = "text => JSON.stringify(replay.drawing) === JSON.stringify(read(text))"
    assert page.evaluate(same, whole)


@pytest.mark.parametrize(
    ("file", "layer"),
    [
        ("presets/fighter.json", "hitboxes"),
        ("cameras/third_person.json", "cameras"),
        ("remote_player.json", "replicas"),
        ("grid/errand.json", "trail"),
    ],
)
def test_each_layer_and_view_changes_what_is_drawn(page, scenarios, file, layer):
    start_replay(page, fb.load(scenarios / file).run().draw(rounded=True))
    page.evaluate("""() => {
      const hit = replay.drawing.rows.find(({geoms}) => geoms.some(({role}) => role === "hitbox"));
      replay.seek("frame", hit?.frame ?? 100);
    }""")
    seen = []

    for view in page.evaluate("[...replay.drawing.views.keys()]"):
        for shown in (True, False):
            page.evaluate(f"replay.setView('{view}'), replay.setLayer('{layer}', {shown:d})")
            seen.append(pixels(page))

    assert len(set(seen)) == len(seen) >= 2
