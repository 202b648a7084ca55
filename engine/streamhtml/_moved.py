"""Keeps released import paths working after their modules have moved.

A pickle names the module of each class and function in it. So a request in JOBDIR or Redis can be
read only while the modules that its meta came from can still be imported under their old names.
"""

import sys
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType

#: The released name of each module that defines something public, and its name today.
MOVED = {
    "document": "_api.document",
    "handlers": "_rewriting",
    "handlers.handles": "_rewriting.handles",
    "handlers.rules": "_rewriting.rules",
    "parsing": "_api.parsing",
    "tokenizer": "_tokenizer",
    "tokenizer.parse_errors": "_tokenizer.parse_errors",
    "tokenizer.positions": "_tokenizer.positions",
    "tokenizer.tokens": "_tokenizer.tokens",
    "tokenizing": "_api.tokenizer",
}


def keep_old_names(package: str, moved: Mapping[str, str]) -> None:
    """Makes each old module name an alias of the new one. Call it last in `__init__.py`."""
    for old, new in moved.items():
        sys.modules[f"{package}.{old}"] = import_module(f"{package}.{new}")

    # After `import package.old`, code reads `package.old` as an attribute. A module-level
    # __getattr__ provides it without listing the old names in dir(package).
    def old_module(name: str) -> ModuleType:
        if name not in moved:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return sys.modules[f"{package}.{name}"]

    vars(sys.modules[package])["__getattr__"] = old_module
