"""Keeps released import paths working after their modules have moved.

A pickle names the module of each class and function in it. So a request in JOBDIR or Redis can be
read only while the modules that its meta came from can still be imported under their old names.
"""

import sys
from collections.abc import Mapping
from importlib import import_module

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
    """Call it at the end of the package's import."""
    for old, new in moved.items():
        sys.modules[f"{package}.{old}"] = import_module(f"{package}.{new}")
