"""Bodies, queries and callbacks. Figures come from formulas, or from the movers of scenarios."""

import numpy as np
import pytest
from pytest import approx

import feelbench as fb
from unity_projects import (
    Flow,
    Scene,
    asset,
    behaviour,
    body_2d,
    level,
    needs_dotnet,
    part,
    played,
    saved,
    script,
    write_project,
)

pytestmark = needs_dotnet

DRIVER = """
    public float speed = 4, impulse = 6;
    public bool leads, translates;
    string heard = "";
    Vector3 normal;
    float down;
    bool overlaps;
    Rigidbody2D flat;
    Rigidbody deep;
    CharacterController controller;
    Vector3 fall;
    void Start() {
        flat = GetComponent<Rigidbody2D>();
        deep = GetComponent<Rigidbody>();
        controller = GetComponent<CharacterController>();
    }
    void FixedUpdate() {
        float push = Input.GetAxisRaw("Horizontal") * speed;
        if (flat && leads) flat.MovePosition(flat.position + Vector2.right * push * Time.deltaTime);
        else if (flat && push != 0) flat.velocity = new Vector2(push, flat.velocity.y);
        if (deep && push != 0) deep.velocity = new Vector3(push, deep.velocity.y, 0);
    }
    void Update() {
        if (Input.GetButtonDown("Jump") && flat)
            flat.AddForce(Vector2.up * impulse, ForceMode2D.Impulse);
        if (flat) {
            down = Physics2D.Raycast(transform.position, Vector2.down, 10, 1 << 3).distance;
            overlaps = Physics2D.OverlapCircle(transform.position + Vector3.down / 2, 0.1f, 1 << 3);
        }
        if (!controller) return;
        fall.y = (controller.isGrounded ? 0 : fall.y) - 20 * Time.deltaTime;
        if (translates) transform.position += Vector3.forward;
        float push = Input.GetAxisRaw("Horizontal") * speed;
        controller.Move(new Vector3(push, fall.y, 0) * Time.deltaTime);
        Physics.SphereCast(transform.position, 0.25f, Vector3.down, out RaycastHit hit, 10);
        down = hit.distance;
    }
    void OnControllerColliderHit(ControllerColliderHit hit) {
        if (hit.gameObject.name == "Wall") normal = hit.normal;
    }
    void OnCollisionEnter2D(Collision2D met) {
        heard += $"enter:{met.gameObject.name} ";
        normal = met.GetContact(0).normal;
    }
    void OnCollisionExit2D(Collision2D met) { heard += $"exit:{met.gameObject.name} "; }
    void OnTriggerEnter2D(Collider2D other) { heard += $"in:{other.name} "; }
    void OnTriggerExit2D(Collider2D other) { heard += $"out:{other.name} "; }
"""
LIFT = "void FixedUpdate() { GetComponent<Rigidbody2D>().velocity = Vector2.up; }"
RIGHT = [{"frame": 0, "Horizontal": 1}]
JUMP = [{"frame": 6, "Jump": True}]
BOX = part("BoxCollider2D", m_Size=(1, 1))
CONTROLLER = part("CharacterController", m_Height=2, m_Radius=0.5, m_SkinWidth=0.08)


def tiles(*cells):
    """A tilemap whose tiles fill their cells."""
    entries = [{"first": (x, y, 0), "second": {"m_AllTileFlags": 2 << 30}} for x, y in cells]
    return [part("Tilemap", m_Tiles=entries, m_TileAnchor=(0.5, 0.5, 0)), part("TilemapCollider2D")]


def scenes():
    driver = script("Driver")
    made = {"flat": level(BOX, body_2d(), driver, m_Layer=3)}
    made["flat"].add("Coin", part("CircleCollider2D", m_IsTrigger=1), at=(2, 0.5, 0))
    made["flat"].add("Wall", BOX, at=(6, 2, 0), scale=(2, 4, 1))
    made["flat"].add("Ghost", BOX, at=(-3, 0.5, 0), m_Layer=4)
    made["dragged"] = level(BOX, body_2d(m_LinearDrag=2, m_GravityScale=3), driver, at=(0, 50, 0))
    icy = part(
        "BoxCollider2D", m_Size=(1, 1), m_Material=asset("Assets/Ice.physicsMaterial2D", 6200000)
    )
    made["icy"] = level(icy, body_2d(), driver)
    made["smooth"] = level(icy, body_2d(m_Interpolate=1), driver)
    made["shelf"] = level(BOX, body_2d(), driver)
    shelf = part("BoxCollider2D", m_Size=(4, 0.2), m_UsedByEffector=1)
    made["shelf"].add("Shelf", shelf, part("PlatformEffector2D"), at=(0, 1.4, 0))
    made["lift"] = level(BOX, body_2d(), driver, at=(0, 1.515, 0))
    made["lift"].add("Lift", BOX, body_2d(m_BodyType=1), script("Lift"), at=(0, 0.5, 0))
    made["crate"] = level(BOX, body_2d(), driver)
    made["crate"].add("Crate", BOX, body_2d(), at=(2, 0.515, 0))
    made["ball"] = level(part("CircleCollider2D"), body_2d(m_Constraints=0), driver)
    made["tiles"] = level(part("CircleCollider2D"), body_2d(), driver, at=(0.5, 9, 0))
    grid = made["tiles"].add("Grid", part("Grid", m_CellSize=(2, 2, 0)))
    made["tiles"].add("Tiles", *tiles((0, 1), (1, 1), (2, 1), (2, 2)), parent=grid)
    outline = {"m_Paths": [[(-3, 2), (3, 2), (3, 1), (-3, 1)]]}
    made["composite"] = level(BOX, body_2d(), driver, at=(0, 4, 0))
    made["composite"].add("Ledge", part("CompositeCollider2D", m_CompositePaths=outline))

    made["steps"] = level(CONTROLLER, driver, dims=3, at=(0, 1.08, 0))
    made["steps"].add("Step", part("BoxCollider", m_Size=(4, 0.5, 4)), at=(4, 0, 0))
    made["steps"].add("Wall", part("BoxCollider", m_Size=(1, 8, 4)), at=(6, 0, 0))
    made["cube"] = level(part("BoxCollider"), part("Rigidbody", m_Constraints=112), driver, dims=3)
    made["plane"] = Scene()
    plane = Flow(fileID=10209, guid="0000000000000000e000000000000000", type=0)
    made["plane"].add("Plane", part("MeshCollider", m_Mesh=plane), at=(0, 2, 0))
    made["plane"].add("Player", CONTROLLER, driver, at=(0, 5, 0))
    made["model"] = level(CONTROLLER, driver, dims=3, at=(0, 1.08, 0))
    made["model"].add("Hill", part("MeshCollider", m_Mesh=asset("Assets/Hill.fbx", 4300000)))
    return made


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    # Layers 0 and 4 pass through each other.
    matrix = "efffffff" + "ffffffff" * 3 + "feffffff" + "ffffffff" * 27
    files = {f"Assets/{name}.unity": scene for name, scene in scenes().items()}
    files |= {
        "Assets/Driver.cs": behaviour("Driver", DRIVER + "    Lift unused;"),
        "Assets/Lift.cs": behaviour("Lift", LIFT),
        "Assets/Hill.fbx": b"\0",
        "Assets/Ice.physicsMaterial2D": saved("PhysicsMaterial2D", 6200000, friction=0),
        "ProjectSettings/Physics2DSettings.asset": saved(
            "Physics2DSettings", m_Gravity=(0, -10), m_LayerCollisionMatrix=matrix
        ),
        "ProjectSettings/DynamicsManager.asset": saved("PhysicsManager", m_AutoSyncTransforms=0),
    }
    project = write_project(tmp_path_factory.mktemp("physics"), files)

    def run(name, timeline=(), **keywords):
        keywords.setdefault("clock", {"hz": 50})
        return played(project, timeline, scene=f"Assets/{name}.unity", **keywords)

    return run


def test_a_2d_body_falls_by_box2ds_rule_for_gravity_and_drag(play):
    speed, expected = 0, []
    for _ in range(50):
        expected.append(speed := (speed - 30 * 0.02) / (1 + 2 * 0.02))
    assert play("dragged")["hero.vel.y"][1:] == approx(expected, rel=1e-5)


def test_an_impulse_gives_the_arc_of_velocity_first_integration(play):
    height = play("flat", JUMP)["hero.pos.y"]
    assert height.max() - height[0] == approx(
        sum((6 - 0.2 * k) * 0.02 for k in range(1, 31)), abs=1e-3
    )


def test_friction_is_the_mean_of_the_two_materials(play):
    shove = [*RIGHT, {"frame": 5, "Horizontal": 0}]
    assert np.diff(play("flat", shove)["hero.vel.x"][10:20]) == approx(-0.4 * 10 * 0.02, rel=1e-3)
    assert play("icy", shove)["hero.vel.x"][-1] == 4


def test_collisions_and_triggers_are_told_in_order(play):
    trace = play(
        "flat", [*RIGHT, {"at": 1.5, "Horizontal": 0}, {"at": 1.6, "Jump": True}], seconds=1.7
    )
    assert trace["hero.heard"][-1].split()[:4] == [
        "enter:Floor",
        "in:Coin",
        "out:Coin",
        "enter:Wall",
    ]
    assert "exit:Floor" in trace["hero.heard"][-1]
    assert trace["hero.normal"][-1] == approx([-1, 0, 0])
    assert trace["hero.pos.x"][-1] == approx(4.5, abs=0.02)


def test_the_layer_matrix_lets_a_body_through(play):
    assert play("flat", [{"frame": 0, "Horizontal": -1}], seconds=2)["hero.pos.x"][-1] < -7


def test_queries_see_only_their_layers(play):
    trace = play("flat", JUMP)
    assert trace["hero.down"][1:] == approx(trace["hero.pos.y"][1:] + 0.5, abs=1e-5)
    assert list(trace["hero.overlaps"][1:]) == list(trace["hero.pos.y"][1:] < 0.11)


def test_a_target_moves_a_body_and_leaves_it_no_velocity(play):
    trace = play("icy", [*RIGHT, {"frame": 10, "Horizontal": 0}], params={"leads": True})
    assert trace["hero.pos.x"][[10, 50]] == approx([0.8, 0.8], abs=1e-5)


def test_an_interpolated_body_is_drawn_one_step_behind(play):
    trace = play("smooth", RIGHT, clock={"hz": 60})
    assert trace["hero.pos.x"][3:] == approx(4 * (trace["time"][3:] - 0.02), abs=1e-4)


def test_a_one_way_platform_lets_a_jump_through_and_then_holds(play):
    assert play("shelf", JUMP, seconds=2)["hero.pos.y"][-1] == approx(1.5, abs=0.02)


def test_a_kinematic_body_carries_what_stands_on_it(play):
    assert play("lift", seconds=2)["hero.pos.y"][-1] == approx(3, abs=0.03)


def test_tilemaps_and_their_saved_outlines_are_the_level(play):
    assert play("tiles", [{"at": 1.5, "Horizontal": 1}], seconds=3)["hero.pos"][-1] == approx(
        [3.5, 4], abs=0.02
    )
    assert play("composite")["hero.pos.y"][-1] == approx(2, abs=0.02)


def test_a_character_controller_moves_as_the_unity_mover_does(play):
    boxes = [
        ((-200, -2, -200), (200, 0, 200)),
        ((2, -0.25, -2), (6, 0.25, 2)),
        ((5.5, -4, -2), (6.5, 4, 2)),
    ]
    update = ["vel.y = (0 if grounded else vel.y) - 20 * dt", "vel.x = 4"]
    hero = {"position": [0, 0.08, 0], "mover": {"model": "unity"}, "machine": {"update": update}}
    world = {"solids": [{"box": {"min": list(low), "max": list(high)}} for low, high in boxes]}
    native = fb.load({"clock": {"hz": 50, "seconds": 2}, "world": world, "actors": {"hero": hero}})
    trace = play("steps", RIGHT, seconds=2)
    assert trace["hero.pos"] == approx(native.run().trace["hero.pos"], abs=1e-4)
    assert trace["hero.pos"][-1] == approx([5.5 - 0.58, 0.33, 0], abs=1e-4)
    assert trace["hero.normal"][-1] == approx([-1, 0, 0])
    assert trace["hero.down"][-1] == approx(1.08 - 0.25, abs=1e-4)


def test_a_controller_undoes_a_move_of_its_transform_that_is_not_synced(play):
    assert play("steps", params={"translates": True})["hero.pos.z"][-1] == 0


def test_a_3d_box_slides_to_rest_with_two_anchors_of_friction(play):
    trace = play("cube", [*RIGHT, {"frame": 5, "Horizontal": 0}])
    assert np.diff(trace["hero.vel.x"][7:14]) == approx(-2 * 0.6 * 9.81 * 0.02, rel=0.02)


def test_unitys_own_meshes_collide(play):
    assert play("plane")["hero.pos.y"][-1] == approx(2.08, abs=1e-4)


def test_a_level_whose_mesh_is_in_a_model_takes_no_input(play):
    with pytest.raises(
        fb.Error, match=r"model\.unity:\d+: the shape of Hill's MeshCollider.*Hill\.fbx"
    ):
        play("model", RIGHT)
    assert play("model")["hero.grounded"][-1] == 1


def test_a_ball_that_would_roll_is_refused(play):
    with pytest.raises(fb.Error, match=r"ball\.unity:\d+: Player's Rigidbody2D would roll"):
        play("ball", RIGHT)


def test_pushing_another_body_is_refused_unless_the_player_is_alone(play):
    with pytest.raises(fb.Error, match="meets Crate, and one rigid body pushing another"):
        play("crate", RIGHT)
    assert play("crate", RIGHT, game={"alone": True})["hero.pos.x"][-1] > 3.5
