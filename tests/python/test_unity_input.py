"""The Input Manager and the Input System, against what their manuals say."""

import json
import math

import numpy as np
import pytest
from pytest import approx

import feelbench as fb
from unity_projects import (
    SCENE,
    Flow,
    Scene,
    behaviour,
    needs_dotnet,
    played,
    ref,
    saved,
    script,
    write_project,
)

pytestmark = needs_dotnet

READER = """
    float smooth, raw, lean, look;
    int inUpdate, inFixedUpdate, releases;
    bool space;
    Vector3 pointer;
    void Update() {
        smooth = Input.GetAxis("Horizontal");
        raw = Input.GetAxisRaw("Horizontal");
        lean = Input.GetAxis("Lean Over");
        look = Input.GetAxis("Mouse X");
        pointer = Input.mousePosition;
        space = Input.GetKey(KeyCode.Space);
        if (Input.GetButtonDown("Jump")) inUpdate++;
        if (Input.GetButtonUp("Jump")) releases++;
    }
    void FixedUpdate() { if (Input.GetButtonDown("Jump")) inFixedUpdate++; }
"""
LISTENER = """
    public InputActionReference referred;
    public InputAction inline;
    Vector2 moved, polled, seenInStep;
    string heard = "", messages = "";
    bool shift;
    float turn;
    void OnEnable() {
        inline.Enable();
        var map = referred.action.actionMap;
        foreach (var action in new[] { map["Jump"], map["Charge"] }) {
            action.started += context => heard += $"started@{Time.frameCount} ";
            action.performed += context => heard += $"performed@{Time.frameCount} ";
            action.canceled += context => heard += $"canceled@{Time.frameCount} ";
        }
    }
    void OnMove(InputValue value) { moved = value.Get<Vector2>(); }
    void OnJump(InputValue value) { messages += value.isPressed ? "down " : "up "; }
    void Update() {
        polled = referred.action.ReadValue<Vector2>();
        shift = Keyboard.current.leftShiftKey.isPressed;
        turn = inline.ReadValue<float>();
    }
    void FixedUpdate() { seenInStep = referred.action.ReadValue<Vector2>(); }
"""
# The id of Move in Unity's default actions, and the one by which scenes refer to it.
MOVE_GUID, MOVE_ID = "351f2ccd-1f9f-44bf-9bec-d62ac5c5f408", -1680190386980627800


def axis(name, positive, negative="", **fields):
    usual = {"gravity": 1000, "dead": 0.001, "sensitivity": 1000, "snap": 0, "type": 0, "axis": 0}
    return {
        "m_Name": name,
        "negativeButton": negative,
        "positiveButton": positive,
        **usual,
        **fields,
    }


@pytest.fixture(scope="module")
def manager(tmp_path_factory):
    scene = Scene()
    scene.add("Player", script("Reader"))
    axes = [
        axis("Horizontal", "right", "left", sensitivity=3, gravity=6, snap=1),
        axis("Lean Over", "e", "q", sensitivity=2, gravity=2),
        axis("Jump", "space"),
        axis("Mouse X", "", sensitivity=0.1, type=1),
    ]
    files = {
        SCENE: scene,
        "Assets/Reader.cs": behaviour("Reader", READER),
        "ProjectSettings/InputManager.asset": saved("InputManager", m_Axes=axes),
    }
    return write_project(tmp_path_factory.mktemp("manager"), files)


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    def binding(action, path, name="", **flags):
        return {"action": action, "path": path, "name": name, **flags}

    keys = {"up": "w", "down": "s", "left": "a", "right": "d"}
    actions = [
        {"name": "Move", "id": MOVE_GUID, "type": "Value"},
        {"name": "Jump", "type": "Button"},
    ]
    actions.append({"name": "Charge", "type": "Button", "interactions": "Hold(duration=0.25)"})
    bindings = [
        binding("Move", "2DVector", isComposite=True),
        *(
            binding("Move", f"<Keyboard>/{key}", way, isPartOfComposite=True)
            for way, key in keys.items()
        ),
        binding("Move", "<Gamepad>/leftStick"),
        binding("Jump", "<Keyboard>/space"),
        binding("Charge", "<Mouse>/leftButton"),
    ]
    turning = [
        {"m_Path": "1DAxis", "m_Processors": "Scale(factor=2),Invert", "m_Flags": 4},
        {"m_Name": "negative", "m_Path": "<Keyboard>/q", "m_Flags": 8},
        {"m_Name": "positive", "m_Path": "<Keyboard>/e", "m_Flags": 8},
    ]
    path = "Assets/Controls.inputactions"
    player_input = {
        "m_Script": Flow(fileID=11500000, guid="62899f850307741f2a39c98a8b639597", type=3)
    }
    player_input |= {
        "m_Actions": ref(1, path),
        "m_NotificationBehavior": 0,
        "m_DefaultActionMap": "Player",
    }
    inline = {"m_Name": "Turn", "m_Type": 0, "m_SingletonActionBindings": turning}
    scene = Scene()
    listener = script("Listener", referred=ref(MOVE_ID, path), inline=inline)
    scene.add("Player", ("MonoBehaviour", player_input), listener)
    files = {
        SCENE: scene,
        path: json.dumps({"maps": [{"name": "Player", "actions": actions, "bindings": bindings}]}),
        "Assets/Listener.cs": behaviour("Listener", LISTENER, "using UnityEngine.InputSystem;"),
    }
    return write_project(tmp_path_factory.mktemp("system"), files)


def test_an_axis_eases_in_and_out_at_its_own_rates(manager):
    trace = played(manager, [{"frame": 0, "Horizontal": 1}, {"frame": 30, "Horizontal": 0}])
    rows = np.arange(61)
    eased = np.clip(np.minimum(rows * 3 / 60, 1 - (rows - 30) * 6 / 60), 0, 1)
    assert trace["hero.smooth"] == approx(eased, abs=1e-5)
    assert list(trace["hero.raw"]) == [0] + [1] * 30 + [0] * 30


def test_only_an_axis_that_snaps_turns_round_at_once(manager):
    timeline = [
        {"frame": 0, "Horizontal": 1, "Lean Over": 1},
        {"frame": 40, "Horizontal": -1, "Lean Over": -1},
    ]
    trace = played(manager, timeline)
    assert trace["hero.smooth"][41] == approx(-3 / 60)
    assert trace["hero.lean"][41] == approx(1 - 2 / 60)


def test_a_part_tilt_is_a_sticks_and_is_not_eased(manager):
    assert played(manager, [{"frame": 0, "Horizontal": 0.4}])["hero.smooth"][1] == approx(0.4)


def test_fixed_update_misses_a_press_in_a_frame_with_no_step(manager):
    presses = range(0, 42, 7)
    timeline = [{"frame": frame + late, "Jump": not late} for frame in presses for late in (0, 1)]
    trace = played(manager, timeline)
    with_step = sum((frame + 1) * 50 // 60 > frame * 50 // 60 for frame in presses)
    assert (trace["hero.inUpdate"][-1], trace["hero.releases"][-1]) == (6, 6)
    assert trace["hero.inFixedUpdate"][-1] == with_step == 5


def test_a_button_and_its_key_are_one(manager):
    assert played(manager, [{"frame": 0, "Jump": True}])["hero.space"][1] == 1
    for spelling in ("Space", "space"):
        assert played(manager, [{"frame": 0, spelling: True}])["hero.inUpdate"][1] == 1


def test_the_mouse_has_a_place_and_a_motion(manager):
    trace = played(manager, [{"frame": 0, "mouse": [0.5, -1], "mouse_motion": [30, 0]}])
    assert trace["hero.pointer"][1] == approx([1440, 0, 0])
    assert trace["hero.look"][1] == approx(3)


def test_an_unknown_input_is_refused_with_those_that_the_game_has(manager):
    with pytest.raises(fb.Error, match=r"no input 'Horizontl'.*Horizontal"):
        played(manager, [{"frame": 0, "Horizontl": 1}])


def test_keys_give_an_action_a_normalised_vector(system):
    trace = played(
        system,
        [{"frame": 0, "Move": [1, 1]}, {"frame": 9, "Move": [0, 0]}, {"frame": 19, "A": True}],
    )
    for name in ("hero.moved", "hero.polled"):
        assert trace[name][[1, 10, 20]] == approx(np.array([[math.sqrt(0.5)] * 2, [0, 0], [-1, 0]]))


def test_actions_are_updated_after_a_frames_fixed_steps(system):
    trace = played(system, [{"frame": 1, "Move": [0.5, 0]}])
    assert (trace["hero.polled.x"][2], trace["hero.seenInStep.x"][2]) == (0.5, 0)
    assert trace["hero.seenInStep.x"][3] == 0.5


def test_a_button_has_three_phases_but_messages_tell_only_of_its_press(system):
    trace = played(system, [{"frame": 4, "Jump": True}, {"frame": 9, "Jump": False}])
    assert trace["hero.heard"][-1].split() == ["started@5", "performed@5", "canceled@10"]
    assert trace["hero.messages"][-1].split() == ["down"]


def test_a_hold_is_performed_after_its_duration(system):
    def heard(frames):
        timeline = [{"frame": 4, "Charge": True}, {"frame": 4 + frames, "Charge": False}]
        return played(system, timeline)["hero.heard"][-1].split()

    assert heard(10) == ["started@5", "canceled@15"]
    assert heard(30) == ["started@5", "performed@20", "canceled@35"]


def test_an_action_in_a_script_and_the_keyboard_itself_can_be_read(system):
    trace = played(system, [{"frame": 0, "Turn": 1, "LeftShift": True}])
    assert (trace["hero.turn"][1], trace["hero.shift"][1]) == (-2, 1)
