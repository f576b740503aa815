"""Simulates how a game feels: movement, cameras and networking, without an engine.

>>> import feelbench as fb
>>> run = fb.load("scenarios/jump.json").run(params={"gravity": 30})
>>> run.measures["hero.jump_height"], run.trace["hero.pos.y"].max()
"""

from feelbench import paths
from feelbench._core import __version__
from feelbench.auditing import Audit, Finding, Window, audit, window
from feelbench.errors import Error, MissingExtraError, ScenarioWarning, UnknownNameError
from feelbench.exporting.controller import Controller, export_controller
from feelbench.exporting.values import export
from feelbench.importing.twins import Twin, import_game
from feelbench.learning.making import make_env, make_vector_env
from feelbench.learning.sensors import Rays, Tiles
from feelbench.model.batch import Batch
from feelbench.model.run import Expectation, Run
from feelbench.model.scenario import Parameter, Scenario, load
from feelbench.model.simulation import Simulation
from feelbench.model.trace import Trace, read_trace
from feelbench.notebook import interact
from feelbench.pictures.plotting import plot, plot_trace
from feelbench.pictures.reporting import report
from feelbench.pictures.sweep_plots import plot_front, plot_sweep
from feelbench.profiling import Profile, profile
from feelbench.reaching import GroundMap, Ledge, ProjectMap, Route, reach, reach_levels
from feelbench.sweeping.sweeper import SweepInterrupted, sweep
from feelbench.sweeping.table import SweepTable
from feelbench.tuning.fitting import Fit, fit
from feelbench.tuning.sobol import sensitivity
from feelbench.tuning.tuner import Tuning, tune

Run.plot = plot

__all__ = [
    "Audit",
    "Batch",
    "Controller",
    "Error",
    "Expectation",
    "Finding",
    "Fit",
    "GroundMap",
    "Ledge",
    "MissingExtraError",
    "Parameter",
    "Profile",
    "ProjectMap",
    "Rays",
    "Route",
    "Run",
    "Scenario",
    "ScenarioWarning",
    "Simulation",
    "SweepInterrupted",
    "SweepTable",
    "Tiles",
    "Trace",
    "Tuning",
    "Twin",
    "UnknownNameError",
    "Window",
    "__version__",
    "audit",
    "export",
    "export_controller",
    "fit",
    "import_game",
    "interact",
    "load",
    "make_env",
    "make_vector_env",
    "paths",
    "plot",
    "plot_front",
    "plot_sweep",
    "plot_trace",
    "profile",
    "reach",
    "reach_levels",
    "read_trace",
    "report",
    "sensitivity",
    "sweep",
    "tune",
    "window",
]
