import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import feelbench as fb
from feelbench import paths

HAIRPIN = np.array([[1, 1, 1, 1], [0, 0, 0, 1], [1, 1, 1, 1]], dtype=bool)


def random_queries(seed, costs):
    random = np.random.default_rng(seed)
    ground = random.choice(costs, size=(30, 47))
    cells = np.argwhere(ground > 0)[:, ::-1]
    return ground, random.choice(cells, 200), random.choice(cells, 200)


def test_a_route_lists_its_cells_as_column_and_row():
    route = paths.Pathfinder(HAIRPIN).find((2, 0), (1, 2))

    assert route.cells.tolist() == [[2, 0], [3, 0], [3, 1], [3, 2], [2, 2], [1, 2]]
    assert route.length == route.cost == 5


def test_rules_change_the_length():
    def length(**rules):
        return paths.Pathfinder(HAIRPIN, **rules).find((0, 0), (0, 2)).length

    assert length() == length(neighbours=4, corners="always") == 8
    assert length(corners="one_wall") == pytest.approx(4 + 2 * math.sqrt(2))


def test_no_route_is_none_or_infinite():
    finder = paths.Pathfinder([[1, 0, 1]])

    assert finder.find((0, 0), (2, 0)) is None
    assert finder.lengths((0, 0), [(0, 0), (2, 0)]).tolist() == [0, math.inf]
    assert finder.lengths([], []).shape == (0,)


def test_the_default_is_the_fastest_search_that_is_optimal():
    assert paths.Pathfinder(HAIRPIN).algorithm == "jps+"
    assert paths.Pathfinder([[1, 2]]).algorithm == "astar"


def test_an_array_in_any_layout_is_read_alike():
    ground, starts, goals = random_queries(1, [0, 1, 1, 3])
    expected = paths.Pathfinder(ground).costs(starts, goals)
    turned = paths.Pathfinder(ground.astype(np.uint8).T)

    assert turned.costs(starts[:, ::-1], goals[:, ::-1]) == pytest.approx(expected)


@pytest.mark.parametrize("costs", [[0, 1, 1, 1], [0, 0.5, 1, 4]])
def test_the_distance_field_agrees_with_single_searches(costs):
    ground, starts, goals = random_queries(2, costs)
    finder = paths.Pathfinder(ground)
    field = finder.distance_field(goals[0])

    assert field.costs[starts[:, 1], starts[:, 0]] == pytest.approx(finder.costs(starts, goals[0]))
    walkers = starts[np.isfinite(finder.costs(starts, goals[0]))]
    for _ in range(ground.size):
        walkers += field.steps[walkers[:, 1], walkers[:, 0]]
    assert len(walkers) > 100
    assert (walkers == goals[0]).all()


def test_smoothing_leaves_only_the_ends_on_open_ground():
    finder = paths.Pathfinder(np.ones((4, 9)))

    assert finder.smooth(finder.find((0, 0), (8, 3)).cells).tolist() == [[0, 0], [8, 3]]


def test_threads_may_share_a_pathfinder():
    ground, starts, goals = random_queries(3, [0, 1, 1, 1])
    finder = paths.Pathfinder(ground)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(finder.lengths, np.split(starts, 8), np.split(goals, 8))

    assert np.concatenate(list(parts)).tolist() == finder.lengths(starts, goals).tolist()


@pytest.mark.parametrize("algorithm", ["astar", "jps", "jps+"])
def test_published_lengths_are_reproduced(shared, algorithm):
    file = shared / "reference/movingai/den520d.map"
    queries = np.loadtxt(f"{file}.scen", skiprows=1, usecols=range(4, 9))
    lengths = paths.Pathfinder(file, algorithm=algorithm).lengths(queries[:, :2], queries[:, 2:4])

    assert lengths == pytest.approx(queries[:, 4], abs=0.01)


def test_a_scenario_gives_its_ground(scenarios):
    ground = paths.load_ground(scenarios / "survival/fish_cook_heal.json")

    assert ground[4].tolist() == [math.inf, 1, 1, 1, 3, 3, 1, 1] + [math.inf] * 4


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: paths.Pathfinder([1, 1]), "rows and columns"),
        (lambda: paths.Pathfinder(["..", ".#"]), "array of numbers"),
        (lambda: paths.Pathfinder([[1, -1]]), r"\(1, 0\) costs -1"),
        (lambda: paths.Pathfinder([[math.nan]]), "costs nan"),
        (lambda: paths.Pathfinder(HAIRPIN, neighbours=6), "4 or 8"),
        (lambda: paths.Pathfinder([[1, 2]], algorithm="jps"), "cost the same"),
        (lambda: paths.Pathfinder(HAIRPIN).find((0, 1), (0, 0)), r"start \(0, 1\) is in a wall"),
        (lambda: paths.Pathfinder(HAIRPIN).find((0.5, 0), (0, 0)), "0.5 in starts"),
        (lambda: paths.Pathfinder(HAIRPIN).lengths((0, 0), [(1, 0), (4, 0)]), "index 1.*outside"),
        (lambda: paths.Pathfinder(HAIRPIN).lengths([(0, 0)] * 2, [(1, 0)] * 3), "2 starts but 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(action, message):
    with pytest.raises(fb.Error, match=message):
        action()
