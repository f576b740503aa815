"""A project's values: where each takes effect, and writing it there."""

import shutil

import pytest
from pytest import approx

import feelbench as fb
from unity_projects import (
    SCENE,
    Scene,
    asset,
    behaviour,
    load,
    needs_dotnet,
    played,
    ref,
    saved,
    script,
    scriptable,
    write_project,
)

pytestmark = needs_dotnet

WALKER = """
    public float inPrefab = 100, inVariant = 100, inScene = 100;
    [SerializeField, UnityEngine.Serialization.FormerlySerializedAs("old")] float renamed = 100;
    public float neverSaved = 0.5f; // très vite
    public float noInitializer;
    [field: SerializeField] public float Backed { get; private set; }
    float hidden = 2, assigned = 100;
    const float Constant = 0.25f;
    const float Doubled = Constant * 2;
    const int Slots = 2;
    public int count = 1;
    public bool boosts;
    public Vector2 pair;
    public int[] packed;
    public Stats stats;
    public Nested nested;
    public float derived = 100;
    [Serializable] public class Nested { public float inner = 100; }
    float total, atStart;
    void Awake() { atStart = inPrefab; derived = inPrefab * 2; assigned = 3f; }
    void Update() {
        switch (count) { case Slots: break; }
        total = inPrefab + inVariant + inScene + renamed + neverSaved + noInitializer + Backed +
            hidden + assigned + Doubled + count + (boosts ? 10 : 0) + pair.y + packed[1] +
            stats.twice + nested.inner;
        float push = Input.GetAxisRaw("Horizontal");
        transform.position += Vector3.right * (push * total * Time.deltaTime);
    }
"""
STATS = """using UnityEngine;
public class Stats : ScriptableObject {
    public float once;
    [HideInInspector] public float twice;
    void OnValidate() { twice = 2 * once; }
}
"""
TOTAL = 1 + 2 + 3 + 4 + 0.5 + 0 + 5 + 2 + 3 + 0.5 + 1 + 0 + 7 + 258 + 12 + 8
PREFAB, VARIANT = "Assets/Walker.prefab", "Assets/Variant.prefab"


def files():
    values = {"inPrefab": 1, "inVariant": 1, "inScene": 1, "old": 4, "<Backed>k__BackingField": 5}
    values |= {"count": 1, "boosts": 0, "pair": (6, 7), "packed": "0100000002010000", "gone": 9}
    values |= {"stats": asset("Assets/Stats.asset"), "nested": {"inner": 1}, "derived": 5}
    prefab, variant, scene = Scene(), Scene(), Scene()
    walker = prefab.add("Läufer 走者", script("Walker", **values), script("Spoiler"))
    own = walker.parts[0]
    changes = (own, "inVariant", 2), (own, "inScene", 2), (own, "nested.inner", 8)
    inner = variant.instance(PREFAB, *changes, removed=[walker.parts[1]])
    scene.instance(VARIANT, (inner ^ own, "inScene", 3), (inner ^ walker.id, "m_Name", "Player"))
    return {
        SCENE: scene,
        PREFAB: prefab,
        VARIANT: variant,
        "Assets/Walker.cs": behaviour("Walker", WALKER),
        "Assets/Spoiler.cs": behaviour(
            "Spoiler", "void Awake() { GetComponent<Walker>().count = 50; }"
        ),
        "Assets/Stats.cs": STATS,
        "Assets/Stats.asset": scriptable("Stats", m_Name="Stats", once=6, twice=12),
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("values"), files())


def total(project, **params):
    return played(project, params=params)["hero.total"][-1]


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_prefabs_variants_and_overrides_are_laid_over_each_other(project):
    assert total(project) == TOTAL


SITES = [
    ("inPrefab", 1, PREFAB, "  inPrefab: 1\n", "  inPrefab: 1.5\n"),
    ("inVariant", 2, VARIANT, "inVariant\n      value: 2\n", "inVariant\n      value: 2.5\n"),
    ("inScene", 3, SCENE, "value: 3\n", "value: 3.5\n"),
    ("inner", 8, VARIANT, "value: 8\n", "value: 8.5\n"),
    ("renamed", 4, PREFAB, "old: 4\n", "old: 4.5\n"),
    ("Backed", 5, PREFAB, "BackingField: 5\n", "BackingField: 5.5\n"),
    ("pair.y", 7, PREFAB, "y: 7}", "y: 7.5}"),
    ("noInitializer", 0, PREFAB, "  derived: 5\n", "  derived: 5\n  noInitializer: 0.5\n"),
    ("neverSaved", 0.5, "Assets/Walker.cs", "neverSaved = 0.5f;", "neverSaved = 1f;"),
    ("hidden", 2, "Assets/Walker.cs", "hidden = 2,", "hidden = 2.5f,"),
    ("assigned", 3, "Assets/Walker.cs", "assigned = 3f;", "assigned = 3.5f;"),
]


@pytest.mark.parametrize(("name", "value", "file", "before", "after"), SITES)
def test_a_value_acts_and_is_written_where_it_takes_effect(
    project, name, value, file, before, after
):
    assert total(project, **{name: value + 0.5}) == TOTAL + 0.5
    scenario = load(project)
    assert scenario.params[name].value == value
    changed = scenario._game._core.files_with({name: value + 0.5})
    assert changed == {file: (project / file).read_bytes().replace(before.encode(), after.encode())}


def test_a_value_is_in_place_before_awake(project):
    assert played(project, params={"inPrefab": 7})["hero.atStart"][0] == 7


def test_constants_flags_and_whole_numbers_can_be_set(project):
    assert total(project, Constant=1, boosts=True, count=3) == TOTAL + 1.5 + 10 + 2


def test_on_validate_derives_values_as_the_editor_does(project):
    assert total(project, once=7) == TOTAL + 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("derived", r"Walker\.cs:21 overwrites it"),
        ("twice", r"Stats\.cs:5 overwrites it"),
        ("Slots", "needs this constant when it compiles"),
    ],
)
def test_a_value_that_would_change_nothing_is_refused(project, name, cause):
    with pytest.raises(fb.Error, match=cause):
        total(project, **{name: 3})


@pytest.mark.parametrize("free", ["inScene", "hidden"])
def test_tune_writes_one_value_and_no_other_byte(project, tmp_path, cli, free):
    copy = shutil.copytree(project, tmp_path / "my game")
    for path in (copy / "Assets").glob("*.[cup]*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    before = contents(copy)
    target = f"hero.profile.top_speed={TOTAL + 4}"
    done = cli("tune", copy, "--target", target, "--free", free, "--write")
    assert done.returncode == 0, done.stderr
    file, old, new = (
        (SCENE, b"value: 3\r", b"value: 7\r")
        if free == "inScene"
        else ("Assets/Walker.cs", b"hidden = 2,", b"hidden = 6,")
    )
    assert contents(copy) == before | {file: before[file].replace(old, new)}


def test_the_engines_own_values_can_be_set(tmp_path):
    scene = Scene()
    scene.add("Player", ("Rigidbody2D", {"m_GravityScale": 2}))
    gravity = saved("Physics2DSettings", m_Gravity=(0, -10))
    write_project(tmp_path, {SCENE: scene, "ProjectSettings/Physics2DSettings.asset": gravity})
    for params, speed in (({}, 20), ({"gravityScale": 3}, 30), ({"gravity.y": -5}, 10)):
        assert played(tmp_path, params=params)["hero.vel.y"][-1] == approx(-speed, rel=1e-4)


def test_objects_are_added_to_an_instance_and_refer_into_it(tmp_path):
    prefab, scene = Scene(), Scene()
    root = prefab.add("Player")
    eye = prefab.add("Eye", at=(0, 2, 0), parent=root)
    instance = scene.instance(PREFAB, (root.transform, "m_LocalPosition.x", 5))
    owner = scene.stripped("GameObject", instance, PREFAB, root.id)
    seen = scene.stripped("Transform", instance, PREFAB, eye.transform)
    scene.documents.append(
        ("MonoBehaviour", 9, {"m_GameObject": ref(owner), **script("Added", eye=ref(seen))[1]})
    )
    added = "public Transform eye; Vector3 at; void Start() { at = eye.position; }"
    write_project(
        tmp_path, {SCENE: scene, PREFAB: prefab, "Assets/Added.cs": behaviour("Added", added)}
    )
    assert list(played(tmp_path)["hero.at"][0]) == [5, 2, 0]
