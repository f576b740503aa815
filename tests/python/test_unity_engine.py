"""The stand-in's scripting, against what Unity's manual says."""

import math

import numpy as np
import pytest
from pytest import approx

from unity_projects import (
    SCENE,
    Scene,
    behaviour,
    guid_of,
    needs_dotnet,
    part,
    played,
    ref,
    script,
    write_project,
)

pytestmark = needs_dotnet

DIARY = """
    public static string Lines = "";
    public string lines;
    public Helper prefab;
    int fixedSteps, fired, repeats, waited, awaited;
    float fixedDelta, seenTime;
    void Awake() { Lines += "awake "; }
    void OnEnable() { Lines += "enable "; }
    IEnumerator Start() {
        Lines += "start ";
        Invoke(nameof(Fire), 0.25f);
        InvokeRepeating("Repeat", 0.1f, 0.2f);
        Await();
        yield return new WaitForFixedUpdate();
        Lines += "after-step ";
        yield return StartCoroutine(Wait());
        waited = Time.frameCount;
        Destroy(Instantiate(prefab).gameObject, 0.05f);
    }
    IEnumerator Wait() { yield return new WaitForSeconds(0.5f); }
    async void Await() { await System.Threading.Tasks.Task.Delay(400); awaited = Time.frameCount; }
    void Fire() { fired = Time.frameCount; }
    void Repeat() { repeats++; }
    void FixedUpdate() { fixedSteps++; fixedDelta = Time.deltaTime; Say("fixed "); }
    void Update() {
        seenTime = Time.time; Say("update "); if (Input.GetKeyDown("t")) Time.timeScale = 0.5f; }
    void LateUpdate() { Say("late "); lines = Lines; }
    public static void Say(string word) { if (Time.frameCount == 2) Lines += word; }
"""
HELPER = """
    void Awake() { Diary.Lines += "made "; }
    void Start() { Diary.Lines += "started "; }
    void OnDisable() { Diary.Lines += "disabled "; }
    void OnDestroy() { Diary.Lines += "destroyed "; }
"""
SUMS = """
    public AnimationCurve curve;
    public Transform child;
    Vector3 turned, angles, looked, halfway, childAt, childScale, reparented, onScreen;
    float hermite, damped, wrapped, signed, roll, drawn;
    bool goneIsNull;
    static int runs;
    static readonly System.Collections.Generic.List<int> kept =
        new System.Collections.Generic.List<int> { 7 };
    int run, keptCount, preference;
    float speed;
    void Start() {
        turned = Quaternion.Euler(90, 90, 0) * new Vector3(0, 1, 0);
        angles = Quaternion.Euler(30, -60, 10).eulerAngles;
        looked = Quaternion.LookRotation(new Vector3(1, -1, 0)).eulerAngles;
        halfway = Quaternion.Slerp(Quaternion.identity, Quaternion.Euler(0, 120, 0), 0.25f)
            .eulerAngles;
        childAt = child.position;
        childScale = child.lossyScale;
        child.SetParent(null);
        reparented = child.localPosition;
        onScreen = Camera.main.WorldToViewportPoint(new Vector3(0, 5, 0));
        hermite = curve.Evaluate(0.5f);
        wrapped = Mathf.DeltaAngle(1080, 90) + Mathf.PingPong(7, 5) + Mathf.Sign(0) +
            Mathf.Round(2.5f);
        signed = Vector2.SignedAngle(Vector2.right, Vector2.down);
        roll = UnityEngine.Random.value;
        drawn = (float)new System.Random().NextDouble();
        var gone = new GameObject();
        DestroyImmediate(gone);
        goneIsNull = gone == null && !gone && !ReferenceEquals(gone, null);
        kept.Add(1);
        (run, keptCount, preference) = (++runs, kept.Count, PlayerPrefs.GetInt("seen"));
        PlayerPrefs.SetInt("seen", 1);
    }
    void Update() { damped = Mathf.SmoothDamp(damped, 1, ref speed, 0.25f); }
"""


@pytest.fixture(scope="module")
def diary(tmp_path_factory):
    helper = Scene()
    (helpers_script,) = helper.add("Helper", script("Helper")).parts
    scene = Scene()
    scene.add("Last", script("Last"))
    scene.add("Player", script("Diary", prefab=ref(helpers_script, "Assets/Helper.prefab")))
    scene.add("First", script("First"))
    early = behaviour("First", 'void Update() { Diary.Say("first "); }')
    files = {
        SCENE: scene,
        "Assets/Helper.prefab": helper,
        "Assets/Diary.cs": behaviour("Diary", DIARY),
        "Assets/Helper.cs": behaviour("Helper", HELPER),
        "Assets/First.cs": early.replace("public class", "[DefaultExecutionOrder(-5)] class"),
        "Assets/Last.cs": behaviour("Last", 'void Update() { Diary.Say("last "); }'),
        "Assets/Last.cs.meta": f"guid: {guid_of('Assets/Last.cs')}\n"
        "MonoImporter:\n  executionOrder: 100\n",
    }
    return write_project(tmp_path_factory.mktemp("diary"), files)


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    keys = [{"time": 0, "value": 0, "outSlope": 2}, {"time": 1, "value": 1, "inSlope": 0}]
    scene = Scene()
    hand = ref(0)
    player = scene.add("Player", script("Sums", curve={"m_Curve": keys}, child=hand))
    quarter = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
    arm = scene.add("Arm", at=(1, 0, 0), turn=quarter, scale=(2, 2, 2), parent=player)
    hand["fileID"] = scene.add("Hand", at=(0, 0, 3), scale=(1, 3, 1), parent=arm).transform
    lens = part("Camera", **{"field of view": 90})
    scene.add("Camera", lens, at=(0, 0, -10), m_TagString="MainCamera")
    files = {SCENE: scene, "Assets/Sums.cs": behaviour("Sums", SUMS)}
    return write_project(tmp_path_factory.mktemp("sums"), files)


def test_messages_come_in_unitys_order_of_execution(diary):
    assert played(diary)["hero.lines"][-1].split() == [
        *("awake", "enable", "start"),
        *("fixed", "after-step", "first", "update", "last", "late"),
        *("made", "started", "disabled", "destroyed"),
    ]


def test_fixed_steps_keep_their_own_rate(diary):
    trace = played(diary, clock={"hz": 144})
    assert list(trace["hero.fixedSteps"]) == [frame * 50 // 144 for frame in range(145)]
    assert trace["hero.fixedDelta"][-1] == approx(0.02)
    assert trace["hero.seenTime"] == approx(trace["time"])


def test_invokes_coroutines_and_tasks_end_on_their_frames(diary):
    trace = played(diary)
    assert trace["hero.fired"][-1] == 15
    assert trace["hero.repeats"][-1] == 5
    # The wait begins after the first fixed step, at 0.02 s.
    assert trace["hero.waited"][-1] == math.ceil(0.52 * 60)
    assert trace["hero.awaited"][-1] == 24


def test_the_time_scale_slows_time_and_fixed_steps(diary):
    trace = played(diary, [{"frame": 11, "T": True}])
    assert trace["hero.seenTime"][-1] == approx(0.2 + 0.8 / 2)
    assert trace["hero.fixedSteps"][-1] == 30


def test_rotations_go_about_z_then_x_then_y(sums):
    trace = played(sums)
    assert trace["hero.turned"][0] == approx([1, 0, 0], abs=1e-6)
    assert trace["hero.angles"][0] == approx([30, 300, 10], abs=1e-3)
    assert trace["hero.looked"][0] == approx([45, 90, 0], abs=1e-3)
    assert trace["hero.halfway"][0] == approx([0, 30, 0], abs=1e-3)


def test_a_child_takes_its_parents_place_turn_and_scale(sums):
    trace = played(sums)
    assert trace["hero.childAt"][0] == approx([7, 0, 0], abs=1e-5)
    assert trace["hero.childScale"][0] == approx([2, 6, 2], abs=1e-5)
    assert trace["hero.reparented"][0] == approx([7, 0, 0], abs=1e-5)


def test_curves_angles_and_projection_follow_their_formulas(sums):
    trace = played(sums)
    assert trace["hero.hermite"][0] == approx(0.5 + 2 / 8)
    assert trace["hero.wrapped"][0] == 90 + 3 + 1 + 2
    assert trace["hero.signed"][0] == approx(-90)
    assert trace["hero.onScreen"][0] == approx([0.5, 0.75, 10])
    assert trace["hero.goneIsNull"][0] == 1


def test_smooth_damp_is_a_critically_damped_spring(sums):
    trace = played(sums)
    phase = 2 / 0.25 * trace["time"]
    assert trace["hero.damped"] == approx(1 - (1 + phase) * np.exp(-phase), abs=2e-3)


def test_each_run_is_a_fresh_start_with_its_own_seed(sums):
    traces = [
        played(sums, seconds=seconds, seed=seed) for seconds, seed in ((1, 1), (2, 1), (1, 2))
    ]
    for trace in traces:
        assert [trace[f"hero.{name}"][0] for name in ("run", "keptCount", "preference")] == [
            1,
            2,
            0,
        ]
    for name in ("hero.roll", "hero.drawn"):
        assert traces[0][name][0] == traces[1][name][0] != traces[2][name][0]
