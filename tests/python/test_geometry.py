import numpy as np
import pytest

import feelbench as fb
from feelbench.pictures import geometry
from feelbench.pictures.take import Take


def test_a_hull_keeps_only_corners():
    points = np.array([(0, 0), (2, 0), (1, 0), (2, 2), (1, 1), (0, 2), (0, 2)], dtype=float)

    assert geometry.hull(points).tolist() == [[0, 0], [2, 0], [2, 2], [0, 2]]


def test_a_turned_box_has_its_length_along_its_facing():
    (corners,) = geometry.turned_boxes("1:2:3:4:2:1:90", dims=3)

    np.testing.assert_allclose(corners.min(axis=0), [0.5, 1, 1])
    np.testing.assert_allclose(corners.max(axis=0), [1.5, 3, 5])


@pytest.mark.parametrize(
    ("dims", "camera"),
    [
        (2, {"size": [16, 9], "shake": {}}),
        (3, {"size": [16, 9], "yaw": 40, "pitch": 30}),
        (3, {"fov": 50, "distance": 8, "yaw": -70, "pitch": 25}),
    ],
)
def test_a_drawn_camera_puts_its_target_where_the_simulated_one_does(dims, camera):
    script = ["vel.x = 3", "vel.y = 1"] + ["add_trauma(0.1)"] * ("shake" in camera)
    scenario = {
        "dims": dims,
        "clock": {"frames": 30},
        "actors": {"hero": {"mover": {"model": "translate"}, "machine": {"update": script}}},
        "cameras": {"main": {"follow": "hero", "smoothing": {"model": "lerp", "rate": 2}} | camera},
    }

    take = Take.of_run(fb.load(scenario).run())

    (drawn,) = take.cameras
    screen = drawn.to_screen(take.thing("hero").pos[-1:], -1)[0]
    assert np.abs(screen).min() > 0.01
    np.testing.assert_allclose(screen, take.trace["main.screen"][-1])
    np.testing.assert_allclose(drawn.to_screen(drawn.corners[-1], -1), 2 * geometry.UNIT_SQUARE)


def test_a_drawn_platform_stays_under_its_rider():
    platform = {"box": {"min": [-1, -1], "max": [1, 0]}, "waypoints": [[3, 0]], "speed": 2}
    rider = {
        "position": [0, 0.001],
        "body": {"box": [0.5, 1]},
        "mover": {"model": "godot"},
        "machine": {"update": ["vel.y -= 20 * dt"]},
    }
    scenario = {"dims": 2, "clock": {"seconds": 5}, "world": {"solids": [platform]}}

    take = Take.of_run(fb.load(scenario | {"actors": {"hero": rider}}).run())

    offsets, hero = take.shapes[0].offsets, take.thing("hero")
    np.testing.assert_allclose(offsets[::90, 0], [0, 3, 0, 3], atol=1e-9)
    np.testing.assert_allclose(hero.pos[:, 0], offsets[:, 0], atol=0.1)
    np.testing.assert_allclose(np.ptp(hero.at(0), axis=0), [0.5, 1, 0])


def test_a_very_long_run_is_thinned(hopper):
    take = Take.of_run(fb.load(hopper).run({"clock.seconds": 4000}))

    assert (take.every, len(take.time), take.time[-1]) == (10, 20_001, 4000)
