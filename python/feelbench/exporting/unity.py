"""A controller as a `MonoBehaviour`, for a `CharacterController`, `Rigidbody2D` or `Rigidbody`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from feelbench.exporting.engine import Engine, Shape, Subject, identifiers_in
from feelbench.exporting.program import Program
from feelbench.exporting.syntax import CSharp, Lines, quoted
from feelbench.exporting.terms import PRODUCT, Term
from feelbench.exporting.unity_parts import PARTS

# C#'s words, and what a MonoBehaviour has, uses or is sent.
TAKEN = """abstract as base bool break byte case catch char checked class const continue decimal
default delegate do double else enum event explicit extern false finally fixed float for foreach
goto if implicit in int interface internal is lock long namespace new null object operator out
override params private protected public readonly ref return sbyte sealed short sizeof stackalloc
static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using
virtual void volatile while await name tag enabled transform gameObject hideFlags
isActiveAndEnabled useGUILayout runInEditMode destroyCancellationToken didAwake didStart print
rigidbody rigidbody2D camera light animation constantForce renderer audio networkView collider
collider2D hingeJoint particleSystem Awake Start Update FixedUpdate LateUpdate Reset Invoke
InvokeRepeating CancelInvoke IsInvoking StartCoroutine StopCoroutine StopAllCoroutines GetComponent
GetComponents TryGetComponent CompareTag SendMessage SendMessageUpwards BroadcastMessage Destroy
DestroyImmediate DontDestroyOnLoad Instantiate Equals ToString GetType GetHashCode GetInstanceID
Finalize MemberwiseClone Main OnEnable OnDisable OnDestroy OnValidate OnGUI OnTriggerEnter
OnTriggerExit OnTriggerStay OnCollisionEnter OnCollisionExit OnCollisionStay OnAnimatorMove
OnMouseDown OnMouseUp State Event Clip Transition Time Input Mathf Camera Physics Physics2D
Quaternion Vector2 Vector3 Action Array List KeyCode Object System UnityEngine MonoBehaviour Range
Tooltip Random Transform GameObject Facing IsGrounded CurrentState CurrentClip ClipFrame"""
_SECTIONS = ("constant", "tunable", "public", "field", "signal", "enum", "property")
# In metres: the gap that a body which is not Unity's own keeps from solids.
_SKIN = 0.02
_WIDTH = 120
# Each with its type and its field.
_PROPERTIES = [("Facing", "float", "facing"), ("IsGrounded", "bool", "grounded")]
_PROPERTIES += [
    ("CurrentState", "State", "state"),
    ("CurrentClip", "Clip", "clip"),
    ("ClipFrame", "float", "clip frame"),
]


def new_program() -> Program:
    methods = {each for each in identifiers_in(PARTS) if each[0].isupper()}
    return Program(CSharp(), False, {*TAKEN.split(), *methods})


def _folded(line: str) -> Lines:
    """Breaks a long line after the outermost operator or comma that fits."""
    if len(line) <= _WIDTH or line.lstrip().startswith(("//", "[")):
        return [line]
    masked = re.sub(r'"(?:\\.|[^"\\])*"', lambda found: "x" * len(found[0]), line)
    breaks = []
    for found in re.finditer(r"(\|\||&&|,|\?|:|[-+*/]) ", masked[:_WIDTH]):
        before = masked[: found.start()]
        depth = before.count("(") - before.count(")")
        if found.start() > _WIDTH / 2:
            breaks.append((-depth, found[1] not in "-+*/", found.end()))
    if not breaks:
        return [line]
    at, margin = max(breaks)[2], line[: len(line) - len(line.lstrip())]
    return [line[:at].rstrip(), *_folded(f"{margin}    {line[at:]}")]


def _with_unread_fields_shown(body: str) -> str:
    """The compiler warns of a private field that is only assigned, or never is."""

    def shown(found: re.Match[str]) -> str:
        code = re.sub("//.*", "", body.replace(found[0], "", 1))
        is_assigned = found[3] or re.search(
            rf"ref {found[2]}\b|\b{found[2]}(\.[xyz])? [-+*]?= ", code
        )
        if is_assigned and re.search(rf"\b{found[2]}\b(?! = )", code):
            return found[0]
        return (
            f"public {found[1]} {found[2]} "
            f"{{ get; private set; }}{found[3] + ';' if found[3] else ''}"
        )

    return re.sub(r"^private (\w+) (\w+)( = .*)?;$", shown, body, flags=re.MULTILINE)


class Unity(Engine):
    parts = PARTS
    title = "Unity"

    def __init__(self, program: Program, subject: Subject) -> None:
        super().__init__(program, subject)
        # By an input's name: the key or the axes that it reads.
        self.controls: dict[str, list[str]] = {}
        self.axes: list[str] = []
        self._reading: Lines = []
        self._edges: dict[str, Lines] = {}
        self._awake: Lines = []
        self.is_rigid = subject.mover == "rigid"
        self.is_fixed = (
            self.is_rigid
            or subject.source["has_fixed_rate"]
            or subject.counts_frames
            or bool(subject.dt)
        )
        flat = self._flat = "2D" if subject.dims == 2 else ""
        is_round = subject.shape.is_round
        self.collider_type = f"{'Capsule' if is_round else 'Box'}Collider{flat}"
        if subject.dims == 3 and not self.is_rigid and subject.mover not in ("pixel", "grid"):
            self.collider_type = "CharacterController"
        steepest = subject.steepest_floor
        least_rise = 2 if subject.is_floating else round(math.cos(math.radians(steepest)) - 1e-3, 4)
        snap = subject.setting("floor_snap_length") or subject.setting("max_step_height")
        self.words |= {
            "flat": lambda: flat,
            "collider": lambda: self._component("shape", self.collider_type),
            "body": lambda: self._component("body", f"Rigidbody{flat}"),
            "Cast": lambda: "CapsuleCast" if is_round else "BoxCast",
            # Box2D keeps its contact offset between two polygons.
            "shrink": lambda: self.fill(
                "$skin" if is_round else "($skin + Physics2D.defaultContactOffset)"
            ),
            "upright": lambda: "CapsuleDirection2D.Vertical, " * is_round,
            "extents": lambda: self.fill("$collider.bounds.extents"),
            "hits": lambda: program.own_list("hits", "RaycastHit2D").text,
            "solids": self._solids,
            "drops": lambda: (
                f"{program.own_flag('ignores one_way').text} || "
                if program.has("own ignores one_way")
                else ""
            ),
            "skin": lambda: (
                program.constant(
                    "skin",
                    _SKIN,
                    "Casts use a shape that is this much smaller, and stop this far short.",
                ).text
            ),
            "floor": lambda: (
                program.constant(
                    "least floor rise",
                    least_rise,
                    "A surface is a floor if its normal's y is this or more.",
                ).text
            ),
            "snap": lambda: (
                program.constant(
                    "floor snap",
                    max(snap * subject.scale, 1e-3),
                    "It keeps to a floor that drops by up to this much in a step.",
                ).text
            ),
            "inset": lambda: self.syntax.number(2 * self.shape.lift),
            "lateness": lambda: program.own("lateness").text,
            "delayed": lambda: program.own_list("delayed", "DelayedEvent").text,
        }

    def _component(self, text: str, kind: str) -> str:
        is_new = not self.program.has(f"own {text}")
        name = self.program.declare(
            "field", "field", f"own {text}", text, kind, lambda name: [f"private {kind} {name};"]
        ).text
        self._awake += [f"{name} = GetComponent<{kind}>();"] * is_new
        return name

    def _setting(self, text: str, kind: str, value: str) -> str:
        def lines(name: str) -> Lines:
            return [f"[SerializeField] private {kind} {name} = {value};", ""]

        return self.program.declare("tunable", "public", f"own {text}", text, kind, lines).text

    def _solids(self) -> str:
        return self._setting(
            "solid layers", "LayerMask", f"Physics{self._flat}.DefaultRaycastLayers"
        )

    @property
    def _skin(self) -> float:
        """A character controller's, in the scenario's units."""
        return self.subject.setting("skin_width") or _SKIN / self.subject.scale

    @property
    def shape(self) -> Shape:
        shape, subject = self.subject.shape, self.subject
        if self.collider_type != "CharacterController":
            return shape.inset(-subject.setting("skin_width"))
        shape = Shape(True, (shape.size[0], max(shape.size[:2]), shape.size[0]), shape.lift)
        return shape if subject.mover in ("unity", "translate") else shape.inset(self._skin)

    def has_mover(self) -> bool:
        return self.subject.mover in ("translate", "rigid", *["unity"] * (self.subject.dims == 3))

    def part(self, name: str) -> str:
        needs = {"is blocked": ["sweep"], "slide": ["note contact", "clear contacts"]}.get(
            name.partition(",")[0], []
        )
        for each in needs:
            self.part(each)
        sized = f"{name}, {self.subject.dims}"
        return super().part(sized if sized in self.parts else name)

    def axis(self, name: str, size: int) -> Term:
        is_new = not self.program.has(f"input {name}")
        kept = self.program.field(f"input {name}", f"{name} input", self.a.literal([0] * size))
        if is_new:
            axes = (
                [name]
                if size == 1
                else ["Horizontal", "Vertical"]
                if name == "move"
                else [f"{name} X", f"{name} Y"]
            )
            self.controls[name] = axes
            self.axes += axes
            read = [Term(f"Input.GetAxisRaw({quoted(each)})") for each in axes]
            self._reading += self.program.set(kept, self.a.vector(read) if size == 2 else read[0])
            if name != "move":
                self.program.notes.append(
                    f"add {' and '.join(map(quoted, axes))} to the Input Manager's axes"
                )
        return kept

    def button(self, name: str, question: str) -> Term:
        letter = self.key_for(name)
        code = {"Shift": "LeftShift"}.get(letter, f"Alpha{letter}" if letter.isdigit() else letter)
        self.controls[name] = [code]
        key = self._setting(f"{name} key", "KeyCode", f"KeyCode.{code}")
        if question == "held":
            return Term(f"Input.GetKey({key})", "flag")
        if not self.is_fixed:
            return Term(f"Input.GetKey{'Down' if question == 'pressed' else 'Up'}({key})", "flag")
        # GetKeyDown lasts for a frame, which may have no fixed step, or several.
        was, now = self.program.own_flag(f"was {name} held"), self.button(name, "held")
        edge = self.program.own_flag(f"is {name} {question}")
        turned = [now, self.a.invert(was)] if question == "pressed" else [self.a.invert(now), was]
        lines = self._edges.setdefault(name, self.program.set(was, now))
        lines[:0] = [
            each for each in self.program.set(edge, self.a.join("and", turned)) if each not in lines
        ]
        return edge

    def read_input(self) -> Lines:
        return self._reading + [line for lines in self._edges.values() for line in lines]

    def read_position(self) -> Lines:
        cast = "(Vector2)" * (self.subject.dims == 2)
        return self.lines(f"$pos = {cast}transform.position$from_engine;")

    def write_position(self) -> Lines:
        if self.subject.dims == 2:
            return self.lines(
                "transform.position = new Vector3($pos.x$to_engine, $pos.y$to_engine, "
                "transform.position.z);"
            )
        return self.lines("transform.position = $pos$to_engine;") + [
            "Physics.SyncTransforms();"
        ] * (self.subject.mover != "translate")

    def ignoring(self, tag: str) -> Term | None:
        can = tag == "one_way" and self.subject.dims == 2 and not self.is_rigid
        return self.program.own_flag("ignores one_way") if can else None

    def slide(self) -> Lines:
        if self.is_rigid:
            for each in ("on collision", "note contact", "body velocity"):
                self.part(each)
            return self.syntax.do(f"{self.part('clear contacts')}()") + self.lines(
                "BodyVelocity = $vel$to_engine;"
            )
        clips = self.subject.mover != "unity"
        for each in (
            ["sweep"] if self.subject.dims == 2 else ["move by", "on controller collider hit"]
        ):
            self.part(each)
        names = [
            "slide, 3, snaps" if clips and self.subject.dims == 3 else "slide",
            *["clip velocity"] * clips,
        ]
        return [f"{self.part(each)}();" for each in names]

    def _set_up(self) -> Lines:
        """The editor calls it when the script is added."""
        subject, shape, number = self.subject, self.shape, self.syntax.number
        scale, is_flat = subject.scale, subject.dims == 2
        values = {
            "offset" if is_flat else "center": self.a.literal(
                [0, shape.centre * scale, 0][: subject.dims]
            ).text
        }
        if shape.is_round and not is_flat:
            values |= {
                "radius": number(shape.size[0] * scale / 2),
                "height": number(shape.size[1] * scale),
            }
        else:
            values["size"] = self.a.literal([each * scale for each in shape.size]).text
        if self.collider_type == "CharacterController":
            step = subject.setting("step_offset") or subject.setting("max_step_height")
            values |= {
                "slopeLimit": number(subject.steepest_floor),
                "stepOffset": number(step * scale),
            }
            values |= {
                "skinWidth": number(self._skin * scale),
                "minMoveDistance": number(subject.setting("min_move_distance") * scale),
            }
        lines = [f"var ownShape = GetComponent<{self.collider_type}>();"]
        lines += [f"ownShape.{name} = {value};" for name, value in values.items()]
        if f"Rigidbody{self._flat}" not in self.components():
            return lines
        values = {"bodyType": "RigidbodyType2D.Kinematic"}
        if self.is_rigid:
            values = {"mass": number(subject.setting("mass")), "freezeRotation": "true"}
            values |= {"gravityScale": "0f"} if is_flat else {"useGravity": "false"}
            if subject.setting("continuous"):
                values["collisionDetectionMode"] = f"CollisionDetectionMode{self._flat}.Continuous"
        lines.append(f"var ownBody = GetComponent<Rigidbody{self._flat}>();")
        return lines + [f"ownBody.{name} = {value};" for name, value in values.items()]

    def components(self) -> list[str]:
        has_body = self.is_rigid or self.subject.dims == 2
        return [f"Rigidbody{self._flat}"] * has_body + [self.collider_type]

    def _surface(self) -> Lines:
        """A rigid body's friction and bounce."""
        friction, bounce = (
            self.syntax.number(self.subject.setting(each)) for each in ("friction", "bounciness")
        )
        shape = self.fill("$collider")
        if self._flat:
            return [
                (
                    f"{shape}.sharedMaterial = new PhysicsMaterial2D "
                    f"{{ friction = {friction}, bounciness = {bounce} }};"
                )
            ]
        values = {"dynamicFriction": friction, "staticFriction": friction, "bounciness": bounce}
        return [f"{shape}.material.{name} = {value};" for name, value in values.items()]

    def _assemble(self, name: str, heading: Lines, messages: dict[str, Lines]) -> str:
        program, syntax = self.program, self.syntax
        for enum, members in program.enums.items():
            program.sections["enum"] += syntax.enum(enum, list(members.values()))
        groups = [program.sections[each] for each in _SECTIONS if program.sections[each]]
        groups += [
            syntax.function(each, (), "void", body, False)
            for each, body in messages.items()
            if body
        ]
        body = "\n\n".join(
            "\n".join(group).strip("\n") for group in groups + program.ordered_functions()
        )
        body = _with_unread_fields_shown(body)
        uses = {
            "System": r"\b(Action|Array|NonSerialized)\b",
            "System.Collections.Generic": r"\bList<",
            "UnityEngine": "",
        }
        lines = [f"using {space};" for space, word in uses.items() if re.search(word, body)]
        lines += [
            "",
            *heading,
            *syntax.block(f"public class {name} : MonoBehaviour", body.split("\n")),
        ]
        lines = [each.strip() if each.lstrip().startswith("#") else each for each in lines]
        return "".join(f"{part}\n" for line in lines for part in _folded(line))

    def write_class(self, start: Lines, step: Lines, after_physics: Lines) -> str:
        program = self.program
        if after_physics:
            has_stepped = program.own_flag("has stepped").text
            after = self.lines("$vel = BodyVelocity$from_engine;") + after_physics
            step = [
                *self.syntax.comment("The last step's move was made after this method returned."),
                *self.syntax.when(has_stepped, after),
                f"{has_stepped} = true;",
                *step,
            ]
            start = self._surface() + start
        step = self.timed(step, "Time.deltaTime")
        for name, kind, text in _PROPERTIES:
            if program.has(f"own {text}"):
                program.sections["property"].append(
                    f"public {kind} {name} => {program.own(text).text};"
                )
        hz = self.subject.source["hz"]
        rate = f" It is tuned for a Fixed Timestep of {1 / hz:.7g}." if self.is_fixed else ""
        if self.is_fixed:
            program.notes.append(f"set Fixed Timestep to {1 / hz:.7g} under Project Settings, Time")
        heading = self.syntax.summary(
            f"A character controller. The object's origin is at its feet.{rate}"
        )
        heading.append(
            f"[RequireComponent({', '.join(f'typeof({each})' for each in self.components())})]"
        )
        messages = {"Reset": self._set_up(), "Awake": self._awake, "Start": start}
        return self._assemble(
            self.subject.class_name,
            heading,
            messages | {"FixedUpdate" if self.is_fixed else "Update": step},
        )

    def camera_aliases(self) -> dict[str, Callable[[], Term]]:
        def target() -> str:
            return self._setting("followed", self.subject.class_name, "null")

        cast = "(Vector2)" * (self.subject.dims == 2)
        return {
            "target": lambda: Term(
                self.fill(f"{cast}{target()}.transform.position$from_engine"), self.vector, PRODUCT
            ),
            "target_facing": lambda: Term(f"{target()}.Facing"),
            "target_grounded": lambda: Term(f"{target()}.IsGrounded", "flag"),
        }

    def write_camera(self, start: Lines, step: Lines, eye: Term) -> str:
        camera, number = self.subject.source["camera"] or {}, self.syntax.number
        place = f"{eye.text}$to_engine"
        place = (
            f"new Vector3({eye.text}.x$to_engine, {eye.text}.y$to_engine, -10f)"
            if self._flat
            else place
        )
        show = self.lines(f"transform.position = {place};")
        lens = [
            "var lens = GetComponent<Camera>();",
            f"lens.orthographic = {str(not camera['fov']).lower()};",
        ]
        half = camera["size"][1] * self.subject.scale / 2
        lens.append(
            f"lens.fieldOfView = {number(camera['fov'])};"
            if camera["fov"]
            else f"lens.orthographicSize = {number(half)};"
        )
        if not self._flat:
            lens.append(
                f"transform.rotation = Quaternion.Euler({number(camera['pitch'])}, "
                f"{number(camera['yaw'])}, 0f);"
            )
        step = self.lines("$dt = Time.deltaTime;") + step if self.program.has("own dt") else step
        heading = [
            *self.syntax.summary("Follows the character that is given as Followed."),
            "[RequireComponent(typeof(Camera))]",
        ]
        messages = {"Reset": lens, "Start": start + show, "LateUpdate": step + show}
        return self._assemble(f"{self.subject.class_name}Camera", heading, messages)
