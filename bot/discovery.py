"""Finds the modules of a package, so that a new command or duty is just a new file."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    """Imports every module in a package, in order of name."""
    path = import_module(package).__path__
    names = sorted(module.name for module in walk_packages(path, f"{package}."))
    return [import_module(name) for name in names]
