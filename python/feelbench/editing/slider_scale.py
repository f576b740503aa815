"""The range and the step of a parameter's slider, in a notebook or the studio."""

import math

from feelbench.model.scenario import Parameter


def span(parameter: Parameter, usual: float) -> tuple[float, float]:
    """Its bounds. A missing one is taken at 0, or at three times a `usual` value."""
    reach = 3 * usual or 1
    low = parameter.min if math.isfinite(parameter.min) else min(reach, 0)
    return low, parameter.max if math.isfinite(parameter.max) else max(reach, 0)


def step(parameter: Parameter, low: float, high: float) -> float:
    """1 for frames and whole numbers, or else a power of ten that gives a hundred steps or more."""
    if parameter.unit == "frames" or parameter.whole:
        return 1
    return float(10 ** math.floor(math.log10((abs(high - low) or 1) / 100)))
