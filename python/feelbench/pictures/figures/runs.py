"""Stacks the panels of each kind of picture."""

from collections.abc import Callable

from feelbench.pictures.figures.cameras import camera_panels
from feelbench.pictures.figures.channels import channel_panels
from feelbench.pictures.figures.paths import grid_panels, path_panels
from feelbench.pictures.figures.picture import Picture
from feelbench.pictures.figures.replicas import replica_panels
from feelbench.pictures.figures.request import Panel, Request


def _overview_panels(request: Request) -> list[Panel]:
    """The path, and then what the scenario seems to be about."""
    drawing = request.drawing
    on_grid = any(actor["on_grid"] for actor in drawing.run.scene["actors"])
    path = path_panels(request, whole_level=on_grid)
    if request.channels is None and drawing.replicas:
        return path + replica_panels(request)
    if request.channels is None and drawing.cameras:
        return path + channel_panels(request) + camera_panels(request)[1:]
    return path + channel_panels(request)


PANELS: dict[str, Callable[[Request], list[Panel]]] = {
    "overview": _overview_panels,
    "path": path_panels,
    "channels": channel_panels,
    "camera": camera_panels,
    "replicas": replica_panels,
    "grid": grid_panels,
}


def stack(panels: list[Panel], title: str) -> Picture:
    heights = [panel.height for panel in panels]
    picture = Picture.titled(title, sum(heights))
    strips = picture.subfigures(len(panels), height_ratios=heights, squeeze=False)[:, 0]
    for panel, strip in zip(panels, strips, strict=True):
        panel.draw(strip)
    return picture
