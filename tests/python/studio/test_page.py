"""The studio as a user meets it: started as a command, and used in Chromium."""

import http.client
import json
import shutil
import signal
import subprocess
import sys
from itertools import combinations
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import feelbench as fb

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """One server for all tests, since it is slow to start. Gives its address and its file."""
    file = tmp_path_factory.mktemp("a game") / "game.json"
    file.write_text('{"clock": {"frames": 1}, "actors": {"hero": {}}}')
    command = [sys.executable, "-m", "feelbench", "studio", file, "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            yield run.stdout.readline().strip(), file
        finally:
            run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.stderr.read()


@pytest.fixture(scope="module")
def browser_page(studio):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 850})
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        site = studio[0].partition("?")[0]
        page.on("request", lambda sent: sent.url.startswith(site) or faults.append(sent.url))
        page.goto(studio[0])
        yield page
        assert faults == []


@pytest.fixture
def file(studio):
    return studio[1]


@pytest.fixture
def page(browser_page, file, hop):
    """The page, once it has noticed that its file holds a fresh scenario."""
    file.write_text(hop.read_text().replace('"flight"', f'"{hop.parent.parent.name}"'))
    browser_page.get_by_role("tab", name="Tune").click()
    expect(browser_page.locator(f"[data-measure={hop.parent.parent.name}]")).to_be_visible()
    return browser_page


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")


def save(page):
    expect(page.locator(".status")).to_contain_text("Unsaved")
    click(page, "Save")
    expect(page.locator(".status")).to_have_text("Saved")


def test_a_slider_changes_a_measure_and_undo_takes_it_back(page):
    height = page.locator("[data-measure='hero.jump_height'] .value")
    expect(page).to_have_title("feelbench")
    expect(page.get_by_text("<b>Pull</b>")).to_be_visible()
    page.get_by_role("slider", name="gravity").fill("40")
    # 20^2 / (2 * 40) - 20 / 120, and the same for 50.
    expect(height).to_have_text("4.833")
    expect(page.locator("[data-measure='hero.jump_height'] .change")).to_have_text("3.833 →")
    page.keyboard.press("Control+z")
    expect(height).to_have_text("3.833")
    expect(page.get_by_role("slider", name="gravity")).to_have_value("50")


def test_a_target_moves_a_slider_and_a_finding_leads_to_its_frame(page, file):
    page.get_by_label("Target for hero.jump_height").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".tuner")).to_contain_text("Met. Moved gravity.")
    save(page)
    assert fb.load(file).run().measures["hero.jump_height"] == pytest.approx(3, rel=0.002)
    [finding] = [each for each in fb.audit(file) if each.kind == "frame_rate"]
    page.locator(".findings:not(.stale) .finding", has_text="frame_rate").click()
    expect(page.get_by_role("slider", name="Frame")).to_have_value(str(finding.frame))


def test_a_state_and_a_transition_made_in_the_graph_run_on_the_command_line(page, file, cli):
    page.get_by_role("tab", name="Machine").click()
    click(page, "Add state")
    enter(page, "Name", "<i>rest")
    page.locator("[data-state=idle] header").hover()
    page.locator("[data-state=idle] .handle").drag_to(page.locator("[data-state='<i>rest']"))
    enter(page, "On", "")
    enter(page, "If", "tim > 1.5")
    expect(page.locator(".inspector .field.wrong")).to_contain_text("did you mean 'time'")
    expect(page.get_by_text("Showing the last run that worked.")).to_be_visible()
    enter(page, "If", "time > 1.5")
    expect(page.get_by_text("Showing the last run that worked.")).to_be_hidden()
    page.get_by_role("slider", name="Frame").fill("120")
    expect(page.locator(".card.active b")).to_have_text("<i>rest")
    save(page)
    assert "// The launch." in file.read_text()
    assert cli("run", file, "--out", file.with_suffix(".csv")).returncode == 0
    assert fb.read_trace(file.with_suffix(".csv"))["hero.state"][-1] == "<i>rest"


def test_what_is_played_is_saved_and_replays_as_it_was_seen(page, file):
    page.evaluate("""async () => {
        const {prototype} = (await import("/web/player.js")).Player, {extend} = prototype;
        prototype.extend = function (...rows) {
            extend.call(this, ...rows);
            window.seen = this.drawing.actors[0].geoms.map(({position}) => position);
        };
    }""")
    click(page, "Drive hero")
    expect(page.locator(".pad")).to_be_focused()
    page.keyboard.down("a")
    expect(page.locator(".play-actions b")).not_to_contain_text("0.0 s")
    page.keyboard.press("Space")
    page.wait_for_function("seen.at(-1)[1] > 1")
    page.get_by_role("slider", name="speed").fill("3")
    expect(page.get_by_role("button", name="Keep input and sliders")).to_be_visible()
    page.keyboard.up("a")
    click(page, "Keep as input")
    save(page)
    seen, trace = page.evaluate("seen"), fb.load(file).run().trace
    assert trace["hero.pos"].round(4).tolist() == [point[:2] for point in seen]
    assert seen[-1][0] < 0
    assert "air" in trace["hero.state"]


def test_a_slider_that_is_moved_in_play_is_saved(page, file):
    click(page, "Drive hero")
    expect(page.locator(".pad")).to_be_focused()
    page.get_by_role("slider", name="speed").fill("3")
    save(page)
    assert fb.load(file).params["speed"].value == 3
    click(page, "Stop")


def test_a_change_on_disk_under_edits_is_asked_about(page, file):
    page.get_by_role("slider", name="speed").fill("3")
    expect(page.locator(".status")).to_contain_text("Unsaved")
    file.write_text(file.read_text().replace("6.0", "7"))
    click(page, "Reload from disk")
    expect(page.get_by_role("slider", name="speed")).to_have_value("7")


def type_at_end(page, text):
    page.locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def test_undo_in_the_source_stays_within_its_file(page, file):
    base = file.with_name("base.json")
    base.write_text(before := file.read_text())
    file.write_text('{"extends": "base.json"}')
    page.get_by_role("tab", name="Source").click()
    editor = page.locator(".cm-content")
    expect(editor).to_have_text(file.read_text())
    type_at_end(page, "//one")
    click(page, "base.json")
    expect(editor).to_contain_text("A hop")
    editor.press("ArrowRight")
    click(page, "game.json")
    expect(editor).to_contain_text("//one")
    editor.press("Control+z")
    expect(editor).to_have_text(file.read_text())
    type_at_end(page, "//two")
    save(page)
    assert (file.read_text(), base.read_text()) == ('{"extends": "base.json"}//two', before)


def test_keys_that_cross_a_change_on_disk_are_all_kept(page, file):
    page.get_by_role("tab", name="Source").click()
    editor = page.locator(".cm-content")
    expect(editor).to_contain_text("A hop")
    # The page hears nothing until it has typed, as on a busy machine.
    page.evaluate("""() => {
        const {onevent} = socket, held = [];
        socket.onevent = (packet) => held.push(packet);
        window.heard = () => JSON.stringify(held);
        window.release = () => {
            socket.onevent = onevent;
            for (const packet of held) socket.onevent(packet);
        };
    }""")
    changed = file.read_text().replace("A hop", "A 🐇 hop").replace("6.0", "7.25")
    file.write_text(changed, encoding="utf-8")
    page.wait_for_function("heard().includes('7.25')")
    type_at_end(page, "// early")
    page.evaluate("release()")
    expect(editor).to_contain_text("7.25")
    page.keyboard.type(" and late")
    save(page)
    assert file.read_text(encoding="utf-8") == changed + "// early and late"
    assert editor.locator(".cm-line").last.inner_text() == "// early and late"


def test_two_pages_type_into_one_file_at_once(page, file, studio):
    before = file.read_text()
    other = page.context.browser.new_page()
    other.goto(studio[0])
    for each, key in ((page, "Control+End"), (other, "Control+Home")):
        each.get_by_role("tab", name="Source").click()
        expect(each.locator(".cm-content")).to_contain_text("A hop")
        each.locator(".cm-content").press(key)
    for first, last in zip("//abcdefgh", "//12345678", strict=True):
        other.keyboard.type(first)
        page.keyboard.type(last)
    expect(page.locator(".cm-line").first).to_contain_text("//abcdefgh// A hop")
    expect(other.locator(".cm-line").last).to_have_text("//12345678")
    other.close()
    save(page)
    assert file.read_text() == f"//abcdefgh{before}//12345678"


def test_the_fighter_is_laid_out_without_overlaps_and_folds(page, file):
    actors = {"fox": {"machine": "fighter"}}
    file.write_text(json.dumps({"dims": 2, "clock": {"frames": 1}, "actors": actors}))
    page.get_by_role("tab", name="Machine").click()
    expect(page.locator("[data-state=short_hop]")).to_be_visible()
    rectangles = "cards => cards.map(card => card.getBoundingClientRect().toJSON())"
    for a, b in combinations(page.locator(".card").evaluate_all(rectangles), 2):
        apart = [a[low] > b[high] or b[low] > a[high] for low, high in SIDES]
        assert any(apart)
    click(page, "Fold in_air")
    expect(page.locator("[data-state=short_hop]")).to_have_count(0)


SIDES = (("left", "right"), ("top", "bottom"))
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


@pytest.mark.parametrize(
    ("headers", "admitted"),
    [
        ({}, True),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, True),
        ({"Host": "game.example:{port}", "Origin": "http://game.example:{port}"}, False),
        ({"Origin": "http://game.example"}, False),
        ({"Origin": "http://127.0.0.1:1"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, False),
    ],
)
def test_only_its_own_page_is_answered(studio, headers, admitted):
    address = urlsplit(studio[0])
    headers = {name: value.format(port=address.port) for name, value in headers.items()}
    cookie = {"Cookie": f"feelbench-{address.port}={address.query.removeprefix('token=')}"}
    expected = [200, 101] if admitted else [403, 403]
    assert statuses(address, headers | cookie) == expected


def statuses(address, headers, query=""):
    """Of a request for a static file, and of one for a socket."""
    socket = f"/_nicegui_ws/socket.io/?EIO=4&transport=websocket&{query}"
    found = []
    for path, more in ((f"/studio/studio.css?{query}", {}), (socket, SOCKET)):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", path, headers=headers | more)
        found.append(connection.getresponse().status)
        connection.close()
    return found


def test_nothing_is_answered_without_the_launchs_token(studio):
    address = urlsplit(studio[0])
    assert statuses(address, {}, address.query) == [200, 101]
    for query in ("", "token=", "token=%C3%A9", address.query[:-1]):
        assert statuses(address, {}, query) == [403, 403]
    assert statuses(address, {"Cookie": f"feelbench-{address.port}=guess"}) == [403, 403]
    connection = http.client.HTTPConnection(address.netloc)
    connection.request("GET", "/")
    refusal = connection.getresponse()
    assert (refusal.status, refusal.getheader("Set-Cookie")) == (403, None)
    connection.close()


def test_a_bad_scenario_is_refused_with_its_place(cli, hop):
    hop.write_text(hop.read_text().replace('"dims"', '"dim"'))
    refused = cli("studio", hop, "--no-browser")
    assert refused.returncode == 2
    assert "hop.json:" in refused.stderr
