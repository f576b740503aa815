import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

import feelbench as fb
from feelbench.commands import main
from feelbench.pictures.replay import replay_data, replay_script, replay_steps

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


def start_replay(page, data):
    page.set_content("<div></div>")
    page.add_script_tag(content=replay_script())
    script = "data => (window.replay = new FeelbenchReplay(document.body.firstChild)).show(data)"
    page.evaluate(script, data)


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
    start_replay(page, replay_data(fb.load(hopper).run()))
    page.evaluate(
        """() => {
          window.seen = new Set();
          replay.element.addEventListener("replayframe", (e) => seen.add(e.detail.states.hero));
          replay.seek(30);
          replay.speed = 4;
        }"""
    )

    page.get_by_role("button", name="Play").click()
    page.wait_for_function("replay.frame === 100 && !replay.playing")

    assert page.evaluate("[...seen]") == ["air", "ground"]


def test_rows_added_live_equal_a_whole_runs(page, scenarios):
    scenario = fb.load(scenarios / "presets" / "fighter.json")
    whole, sim = replay_data(scenario.run()), fb.Simulation(scenario)
    start_replay(page, replay_data(sim))

    while not sim.finished:
        page.evaluate("rows => replay.extend(rows)", replay_steps(sim, 60))

    assert page.evaluate("replay.data.take") == whole["take"]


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
    data = replay_data(fb.load(scenarios / file).run())
    hitboxes = data["take"]["things"][0]["rows"].get("hitboxes", [])
    start_replay(page, data)
    page.evaluate(f"replay.seek({next((i for i, row in enumerate(hitboxes) if row), 100)})")
    seen = []

    for view in data["views"]:
        for shown in (True, False):
            page.evaluate(f"replay.setView('{view}'), replay.setLayer('{layer}', {shown:d})")
            seen.append(pixels(page))

    assert len(set(seen)) == len(seen) >= 2
