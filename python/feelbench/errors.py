"""What feelbench raises, and the look-ups that raise it."""

import importlib
from collections.abc import Iterable
from types import ModuleType
from typing import TypeVar

from feelbench import _core

T = TypeVar("T")


class Error(ValueError):
    """Bad input or usage. The message is the one that the command line prints."""


class UnknownNameError(Error, KeyError):
    """There is no channel, measure or parameter of that name."""

    def __str__(self) -> str:
        return str(self.args[0])


class MissingExtraError(Error, ImportError):
    """An optional package is not installed."""


class ScenarioWarning(UserWarning):
    """Something in a scenario is allowed, but is probably a mistake."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> UnknownNameError:
    """The error for a name that is not among `known`, offering the nearest that is."""
    return UnknownNameError(f"there is no {kind} '{name}'{_core.suggest(str(name), list(known))}")


class Named(dict[str, T]):
    """A dict that answers a wrong key with the nearest right one."""

    def __init__(self, kind: str, items: Iterable[tuple[str, T]] = ()) -> None:
        super().__init__(items)
        self._kind = kind

    def __missing__(self, name: str) -> T:
        raise unknown_name(self._kind, name, self)


def require(module: str, purpose: str) -> ModuleType:
    """Imports an optional module, or says that `purpose` needs it and how to install it."""
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or package).partition(".")[0] != package:
            raise
        raise MissingExtraError(
            f"{purpose} needs {package}, which is not installed; run: pip install {package}"
            ' (or, for every optional part: pip install "feelbench[all]")'
        ) from None
