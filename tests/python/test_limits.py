"""Input past a limit is refused at once: in little memory and little processor time."""

import json
import os
import resource

import pytest

MANY = 20_000


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


@pytest.fixture
def capped(cli, tmp_path):
    """Writes the files, and runs the program beside them under the caps."""

    def run(files, *words):
        for name, text in files.items():
            (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        return cli(*words, cwd=tmp_path, preexec_fn=cap, timeout=120)

    return run


def scenario(hero=None, **keys):
    return {"dims": 2, "clock": {"frames": 2}, "actors": {"hero": hero or {}}, **keys}


def machine(**keys):
    return scenario({"machine": keys})


def doubling(depth, lines):
    return {"r0": lines} | {f"r{i + 1}": [f"r{i}()"] * 2 for i in range(depth)}


def tmx(body, size=4):
    return f'<map width="{size}" height="{size}" tilewidth="8" tileheight="8">{body}</map>'


def solid_objects(objects):
    return tmx(f'<objectgroup name="solid">{objects}</objectgroup>')


LEVEL = scenario(world={"level": "a.tmx"})
RECORDED = {"dims": 2, "actors": {"hero": {"recording": "a.csv"}}}
LONGEST = {"frames": 10**9}
REPLICA = {"of": "hero", "link": "line", "send_hz": 10_000}

# Each case makes a scenario, and any other files, and is followed by parts of its message.
REFUSED = {
    "JSON nesting": (lambda: {"a.json": "[" * 100_000}, "nesting", "128"),
    "JSON values": (lambda: {"a.json": "[" + "0," * 4_000_001 + "0]"}, "4000000 values"),
    "XML nesting": (
        lambda: {"a.json": LEVEL, "a.tmx": tmx("<group>" * MANY + "</group>" * MANY)},
        *("nesting", "128"),
    ),
    "SCXML nesting": (
        lambda: {
            "a.json": scenario({"machine": "a.scxml"}),
            "a.scxml": f"<scxml>{'<state>' * MANY}{'</state>' * MANY}</scxml>",
        },
        *("nesting", "56"),
    ),
    "XML values": (lambda: {"a.json": LEVEL, "a.tmx": tmx("<a/>" * 8_100_000)}, "4000000 values"),
    "XML entities": (
        lambda: {"a.json": LEVEL, "a.tmx": '<!DOCTYPE map [<!ENTITY a "&a;&a;">]>' + tmx("&a;")},
        "entities",
    ),
    "lines": (lambda: {"a.json": RECORDED, "a.csv": "\n" * 16_000_001}, "16000000 lines"),
    "columns": (lambda: {"a.json": RECORDED, "a.csv": "," * 9_000_000}, "1000000 columns"),
    "extends in a cycle": (
        lambda: {"a.json": scenario(extends="b.json"), "b.json": {"extends": "./a.json"}},
        "cycle",
    ),
    "extends in a chain": (
        lambda: (
            {"a.json": scenario(extends="0.json")}
            | {f"{i}.json": {"extends": f"{i + 1}.json"} for i in range(130)}
        ),
        *("extends", "128"),
    ),
    "templates in a cycle": (
        lambda: {
            "a.json": LEVEL,
            "a.tmx": solid_objects('<object template="a.tx"/>'),
            "a.tx": '<template><object template="a.tx"/></template>',
        },
        "cycle",
    ),
    "parameters in a chain": (
        lambda: scenario(params={f"p{i}": f"p{i + 1}" for i in range(200)}),
        *("parameters", "128"),
    ),
    "brackets": (lambda: machine(update=["vel.x = " + "(" * MANY + "1" + ")" * MANY]), "200"),
    "a long sum": (lambda: machine(update=["vel.x = time" + " + time" * MANY]), "200"),
    "statements": (lambda: machine(update=["vel.x = 1"] * 100_001), "100000 statements"),
    "operations": (
        lambda: machine(update=["vel = vel" + " + vel" * 99] * 5100),
        "1000000 operations",
    ),
    "locals": (lambda: machine(update=[f"let a{i} = 1" for i in range(MANY)]), "locals", "1000"),
    "routines that double": (
        lambda: machine(routines=doubling(60, ["vel.x += 1"]), update=["r60()"]),
        "limit",
    ),
    "routines with a long line": (
        lambda: machine(routines=doubling(15, ["vel.x += 1 #" + "x" * MANY]), update=["r15()"]),
        *("routines", "4 MiB"),
    ),
    "routines in many states": (
        lambda: machine(
            routines=doubling(12, ["vel.x += 1"]),
            states={f"s{i}": {"update": ["r12()"]} for i in range(3000)},
        ),
        *("routines", "4 MiB"),
    ),
    "measures in a chain": (
        lambda: scenario(measures={f"m{i}": f"m{i + 1}" for i in range(40)}),
        *("measures", "32"),
    ),
    "functions over the run": (
        lambda: scenario(measures={"m": "mean(" * 9 + "time" + ")" * 9}),
        "limit of 8",
    ),
    "frames": (lambda: scenario(clock={"frames": 10**9 + 1}), "clock.frames", "1000000000"),
    "seconds": (lambda: scenario(clock={"seconds": 1e9}), "clock", "1000000000 frames"),
    "fixed steps": (
        lambda: scenario(clock={"frames": 1, "fixed_hz": 1e6}),
        *("clock.fixed_hz", "10000"),
    ),
    "hitches": (
        lambda: scenario(clock={"frames": 1, "hitches": [{"at": 1, "seconds": 1}] * MANY}),
        *("clock.hitches", "1000"),
    ),
    "a long percentile": (
        lambda: scenario(clock=LONGEST, measures={"m": "percentile(time, 50)"}),
        *("percentile", "clock.frames", "134217728"),
    ),
    "long replicas": (
        lambda: scenario(clock=LONGEST, replicas={name: {"of": "hero"} for name in "ab"}),
        *("replica", "clock.frames", "134217728"),
    ),
    "frames with a set": (
        lambda: scenario(
            {"input": [{"frame": i, "set": {"p": i / 1000}} for i in range(300)]},
            clock={"frames": 400},
            params={"p": 0},
            links={"line": {"latency": "p"}},
            replicas={"ghost": REPLICA},
        ),
        "256 frames",
    ),
    "states for each set": (
        lambda: scenario(
            {"input": [{"frame": i, "set": {"p": 50 + i / 100}} for i in range(250)]},
            clock={"frames": 400, "hz": 10_000},
            params={"p": 50},
            links={"line": {"latency": "p"}},
            replicas={"ghost": REPLICA},
        ),
        *("`set`", "1024 MiB"),
    ),
    "the state": (
        lambda: scenario(
            clock={"frames": 1, "hz": 1e6},
            links={"line": {"latency": 60, "jitter": 60}},
            replicas={"ghost": REPLICA | {"send_hz": 1e5}},
        ),
        *("latency", "1024 MiB"),
    ),
    "actors": (lambda: scenario(actors={f"a{i}": {} for i in range(10_001)}), "actors", "10000"),
    "copies of a machine": (
        lambda: {
            "a.json": scenario(actors={f"a{i}": {"machine": "b.json"} for i in range(5000)}),
            "b.json": {"description": "x" * 1_000_000},
        },
        *("machines", "1024 MiB"),
    ),
    "inputs": (
        lambda: scenario({"input": [{"frame": 0, f"b{i}": 1} for i in range(MANY)]}),
        *("inputs", "1000"),
    ),
    "recorded inputs": (
        lambda: {
            "a.json": RECORDED,
            "a.csv": "frame,x"
            + "".join(f",input.b{i}" for i in range(1001))
            + "".join(f"\n{row}" + ",0" * 1002 for row in range(2)),
        },
        *("inputs", "1000"),
    ),
    "cameras": (
        lambda: scenario(
            cameras={f"c{i}": {"follow": "hero", "size": [9, 9]} for i in range(1001)}
        ),
        *("cameras", "1000"),
    ),
    "replicas": (
        lambda: scenario(replicas={f"r{i}": {"of": "hero"} for i in range(10_001)}),
        *("replicas", "10000"),
    ),
    "trace patterns": (
        lambda: scenario(trace={"channels": ["*"] * MANY}),
        "trace.channels",
        "1000",
    ),
    "an unpacked layer": (
        lambda: {
            "a.json": LEVEL,
            "a.tmx": tmx('<layer name="L"><data encoding="base64">AAAA</data></layer>', 100_000),
        },
        *("'L'", "256 MiB"),
    ),
    "shapes": (
        lambda: {
            "a.json": LEVEL,
            "a.tmx": tmx(
                f'<layer><data encoding="csv">{"1,0," * (1421**2 // 2)}1</data></layer>', 1421
            ),
        },
        *("shapes", "1000000"),
    ),
    "points": (
        lambda: {
            "a.json": LEVEL,
            "a.tmx": solid_objects(
                '<object><polygon points="{}"/></object>'.format(
                    " ".join(f"{i},{i * i}" for i in range(2001))
                )
            ),
        },
        *("points", "2000"),
    ),
    "a device": (lambda: scenario(extends=os.devnull), "a pipe or a device"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_scenario_past_a_limit_is_refused(capped, case):
    make, *parts = REFUSED[case]
    files = make()
    done = capped(files if "a.json" in files else {"a.json": files}, "run", "a.json")
    assert done.returncode == 2, done.stderr[:300]
    assert all(part in done.stderr for part in parts), done.stderr[:300]


def test_a_huge_file_is_refused_unread(capped, tmp_path):
    with (tmp_path / "a.json").open("wb") as file:
        file.truncate(2 << 30)
    done = capped({}, "run", "a.json")
    assert (done.returncode, "256 MiB" in done.stderr) == (2, True)


def test_a_huge_map_is_refused_by_its_header(capped):
    files = {"a.map": "type octile\nheight 100000\nwidth 100000\nmap\n"}
    done = capped(files, "path", "a.map", "--from", "0,0", "--to", "1,1")
    assert (done.returncode, "67108864" in done.stderr) == (2, True)


def test_a_huge_sweep_is_refused(capped):
    files = {"a.json": scenario(params={"a": 1, "b": 1})}
    done = capped(files, "sweep", "a.json", "--vary", "a=0:1:99999", "--vary", "b=0:1:99999")
    assert (done.returncode, "100000000" in done.stderr) == (2, True)


def test_a_pipe_in_a_scenario_or_a_folder_is_not_waited_for(capped, tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    assert capped({"a.json": scenario(golden=False)}, "check", ".").returncode == 0
    done = capped({"a.json": scenario(extends="pipe.json")}, "run", "a.json")
    assert (done.returncode, "a pipe or a device" in done.stderr) == (2, True)


def test_a_scenario_can_be_piped_in(cli):
    assert cli("run", "/dev/stdin", input=json.dumps(scenario())).returncode == 0


def test_a_file_that_is_extended_twice_at_each_level_is_read_once(capped):
    files = {f"{i}.json": {"extends": [f"{i + 1}.json"] * 2} for i in range(100)}
    files |= {"100.json": {}, "a.json": scenario(extends="0.json")}
    assert capped(files, "run", "a.json").returncode == 0


def test_many_computed_parameters_merge_and_load_in_linear_time(capped):
    params = {"one": 1} | {f"p{i}": f"one + {i}" for i in range(MANY)}
    files = {
        "b.json": {"params": params},
        "a.json": scenario(extends="b.json", params=params, expect=["p999 == 1000"]),
    }
    assert capped(files, "run", "a.json").returncode == 0
