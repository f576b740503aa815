"""What is not modelled is left inert, or refused with its line. It never gives a figure."""

import json
import os
import time

import pytest
from pytest import approx

import feelbench as fb
from unity_projects import (
    HEADER,
    SCENE,
    Flow,
    Scene,
    asset,
    behaviour,
    body_2d,
    document,
    level,
    load,
    needs_dotnet,
    part,
    played,
    ref,
    script,
    write_project,
)

pytestmark = needs_dotnet

# Each key sets off one thing, on its own line.
WALKER = """
    [Vendor.Foldout("Feel"), SerializeField] float speed = 3;
    [SerializeField] CinemachineVirtualCamera lens;
    [SerializeField] Vendor.Tween<float>[] tweens;
    Transform nothing;
    string saves;
    void Update() {
        float push = Input.GetAxisRaw("Horizontal");
        if (Input.GetKey("p")) push *= Rewired.ReInput.players.GetPlayer(0).GetAxis("Run");
        if (Input.GetKey("m")) transform.DOMoveX(5, 1).SetEase(Ease.Linear);
        if (Input.GetKey("n")) push += nothing.position.x;
        if (Input.GetKey("h")) while (speed > 0) { push++; }
        if (Input.GetKey("l")) UnityEngine.SceneManagement.SceneManager.LoadScene(0);
        if (Input.GetKey("d")) Destroy(gameObject);
        if (Input.GetKey("j")) gameObject.AddComponent<SpringJoint2D>();
        if (Input.GetKey("t")) GetComponent<Animator>().SetTrigger("Hit");
        if (GetComponent<Animator>().GetCurrentAnimatorStateInfo(0).IsName("Attack")) push = 0;
        if (Input.GetKey("s")) Save();
        GetComponent<Rigidbody2D>().velocity = Vector2.right * push * speed;
        transform.DOPunchScale(Vector3.one, 0.1f);
        var zoom = lens.m_Lens.FieldOfView * 2 + 1;
        lens.m_Lens.FieldOfView = Mathf.Lerp(zoom, 60, 0.5f);
        switch (lens.Mode) { case LensMode.Wide: Debug.Log($"{lens.Name}"); break; }
    }
    void Save() {
        string[] paths = { Application.persistentDataPath + "/a.txt",
            Application.dataPath + "/tips.txt", "b.txt" };
        foreach (string path in paths) {
            saves += System.IO.File.Exists(path) ? System.IO.File.ReadAllText(path) : "-";
            System.IO.File.WriteAllText(path, "changed");
        }
    }
"""
ELSEWHERE = """using UnityEngine; using UnityEditor; using Photon.Pun;
public class Elsewhere : MonoBehaviourPun, IPunObservable {
    Transform missing;
    public override void OnJoinedRoom() { PhotonNetwork.Instantiate("a", transform.position); }
    void IPunObservable.OnPhotonSerializeView(PhotonStream s) { foreach (var x in s) print(x); }
    int Count() => PhotonNetwork.CountOfPlayers;
    void Update() { if (Count() > 1) print("many"); print(missing.name); }
}
"""
BOX = part("BoxCollider2D", m_Size=(1, 1))
RIGHT = {"frame": 0, "Horizontal": 1}


def controller():
    """Idle leads to Attack on the trigger Hit."""
    hit = {"m_ConditionMode": 1, "m_ConditionEvent": "Hit"}
    return HEADER + "".join(
        [
            document("AnimatorStateMachine", 1, {"m_DefaultState": ref(2)}),
            document("AnimatorState", 2, {"m_Name": "Idle", "m_Transitions": [ref(4)]}),
            document("AnimatorState", 3, {"m_Name": "Attack", "m_Motion": asset("Assets/Run.fbx")}),
            document("AnimatorStateTransition", 4, {"m_Conditions": [hit], "m_DstState": ref(3)}),
        ]
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    def player(*more, **animator):
        moves = part("Animator", m_Controller=asset("Assets/Moves.controller"), **animator)
        scene = level(BOX, body_2d(m_GravityScale=0), moves, script("Walker"), *more, at=(0, 2, 0))
        scene.add("Network", script("Elsewhere"))
        return scene

    package = ("MonoBehaviour", {"m_Script": Flow(fileID=11500000, guid="a" * 32, type=3)})
    usings = "using Cinemachine; using DG.Tweening;"
    files = {
        SCENE: player(),
        "Assets/Jointed.unity": player(part("HingeJoint2D")),
        "Assets/Rooted.unity": player(m_ApplyRootMotion=1),
        "Assets/Agent.unity": player(part("NavMeshAgent")),
        "Assets/Packaged.unity": level(BOX, package),
        "Assets/Mistyped.unity": level(BOX, script("Mistyped")),
        "Assets/Binary.unity": b"\0\0\x12\x34\0\0\0\x11" * 9,
        "Assets/Merged.unity": str(player()).replace("  m_Name: Player\n", "<<<<<<< HEAD\n"),
        "Assets/Torn.unity": str(player()).replace("m_Name: Player", "m_Name: [Player"),
        "Assets/Moves.controller": controller(),
        "Assets/Walker.cs": behaviour("Walker", WALKER, usings),
        "Assets/Elsewhere.cs": ELSEWHERE,
        "Assets/Mistyped.cs": behaviour("Mistyped", "float speed = 3\nvoid Update() {}"),
        "Assets/Editor/Tool.cs": "this is never read",
        "Assets/tips.txt": "tip",
    }
    return write_project(tmp_path_factory.mktemp("refusals"), files)


def test_missing_packages_that_move_nothing_are_left_inert(project, cli):
    done = cli("profile", project, "--scene", SCENE, "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["profile"]["top_speed"] == approx(3)
    inert = "\n".join(report["inert"])
    assert "Animator" in inert and "PhotonNetwork.CountOfPlayers" in inert
    assert f"Transform.DOPunchScale ({project}/Assets/Walker.cs:21)" in inert
    assert "Elsewhere.cs:7: NullReferenceException" in done.stderr


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("P", r"Walker\.cs:10: the player's motion depends on Rewired"),
        ("M", r"Walker\.cs:11: the player's motion depends on Transform\.DOMoveX"),
        ("N", r"Walker\.cs:12: NullReferenceException"),
        ("L", r"Walker\.cs:14: the game changes its scene at 0\.52 s"),
        ("D", r"Walker\.cs:15: the game destroys the player"),
        ("J", "moved by a SpringJoint2D"),
        ("T", r"Walker\.cs:18: the player's motion depends on the state of an Animator"),
    ],
)
def test_a_run_that_comes_to_something_unmodelled_is_refused_there(project, key, message):
    with pytest.raises(fb.Error, match=message):
        played(project, [RIGHT, {"frame": 30, key: True}])
    assert played(project, [RIGHT])["hero.pos.x"][-1] == approx(3, abs=0.01)


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ("Jointed", r"Jointed\.unity:\d+: Player is moved by a HingeJoint2D"),
        ("Agent", r"Agent\.unity:\d+: Player is moved by a NavMeshAgent"),
        ("Rooted", r"Rooted\.unity:\d+: Player's Animator has root motion"),
        ("Packaged", r"Packaged\.unity:\d+: no script of the project moves Player"),
        ("Mistyped", r"Mistyped\.cs:3: this does not compile: ; expected"),
        ("Binary", r"Binary\.unity: .*Asset Serialization to Force Text"),
        ("Merged", r"Merged\.unity:\d+: a merge conflict"),
        ("Torn", r"Torn\.unity:\d+: this is not YAML"),
        ("Absent", r"there is no scene or prefab 'Assets/Absent\.unity'; it has .*Main\.unity"),
    ],
)
def test_a_scene_that_cannot_be_played_is_refused_with_its_place(project, scene, message):
    with pytest.raises(fb.Error, match=message):
        played(project, scene=f"Assets/{scene}.unity")


def test_a_hang_names_its_loop(project):
    with pytest.raises(fb.Error, match=r"Walker\.cs:13: a frame takes too long"):
        played(project, [{"frame": 5, "H": True}], game={"timeout": 1})
    assert played(project, [RIGHT], game={"timeout": 1})["hero.pos.x"][-1] > 2


def test_an_unknown_player_is_refused_with_the_likely_ones(project):
    with pytest.raises(fb.Error, match="there is no object 'Hero'; it has Player"):
        load(project, actor={"node": "Hero"}).run()


def test_what_a_game_saves_reaches_neither_the_project_nor_the_next_run(project, monkeypatch):
    monkeypatch.chdir(project)
    before = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    for frame in (3, 4):
        tap = [{"frame": frame, "S": True}, {"frame": frame + 1, "S": False}]
        assert played(project, tap)["hero.saves"][-1] == "-tip-"
    assert {path: path.read_bytes() for path in project.rglob("*") if path.is_file()} == before


def test_a_command_leaves_no_process_and_sends_no_telemetry(tmp_path, cli):
    body = """
        int id; string optOut;
        void Start() {
            id = Environment.ProcessId;
            optOut = Environment.GetEnvironmentVariable("DOTNET_CLI_TELEMETRY_OPTOUT");
        }
    """
    scene = Scene()
    scene.add("Player", script("Teller"))
    write_project(tmp_path, {SCENE: scene, "Assets/Teller.cs": behaviour("Teller", body)})
    assert cli("run", tmp_path, "--node", "Player", "--out", tmp_path / "t.csv").returncode == 0
    trace = fb.read_trace(tmp_path / "t.csv")
    assert int(trace["hero.optOut"][0]) == 1
    with pytest.raises(ProcessLookupError):
        for _ in range(100):
            os.kill(int(trace["hero.id"][0]), 0)
            time.sleep(0.05)


def test_a_missing_sdk_says_what_to_install(project, cli):
    done = cli("run", project, env=os.environ | {"DOTNET": str(project / "none")})
    assert done.returncode == 2
    assert "install the .NET SDK" in done.stderr


def test_a_prefab_that_needs_a_manager_is_played_in_a_scene_that_has_one(tmp_path, cli):
    manager = "public static Manager It; public float pace = 1; void Awake() { It = this; }"
    obeys = """void Update() {
        float push = Input.GetAxisRaw("Horizontal");
        if (Manager.It != null) transform.Translate(push * Manager.It.pace * Time.deltaTime, 0, 0);
    }"""
    prefab, scene = Scene(), Scene()
    prefab.add("Player", BOX, script("Obeys"))
    scene.add("Manager", script("Manager", pace=7))
    files = {
        "Assets/Manager.cs": behaviour("Manager", manager),
        "Assets/Obeys.cs": behaviour("Obeys", obeys),
    }
    write_project(tmp_path, {SCENE: scene, "Assets/Player.prefab": prefab, **files})
    done = cli("profile", tmp_path, "--scene", "Assets/Player.prefab", "--json")
    assert json.loads(done.stdout)["profile"]["top_speed"] == approx(7, rel=1e-4)
    assert "so it is played in Assets/Main.unity" in done.stderr
