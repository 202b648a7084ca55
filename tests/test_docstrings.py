"""Everything public has a docstring, since the API reference is made from them."""

import inspect
import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import pytest

import streamhtml

PACKAGES = ["scrapy_streamhtml", "streamhtml"]

# These are not exported, but users get them from session().
SESSIONS = [
    type(streamhtml.Query({"title": streamhtml.first("title")}).session()),
    type(streamhtml.Scanner().session()),
    type(streamhtml.Rewriter().session()),
]


def public_objects():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            value = getattr(package, name)
            if inspect.isclass(value) or inspect.isroutine(value):
                yield pytest.param(value, id=f"{package.__name__}.{name}")
    for session in SESSIONS:
        yield pytest.param(session, id=session.__name__)


def is_method_or_property(member):
    return (
        inspect.isroutine(member)
        or inspect.isgetsetdescriptor(member)  # a property of a compiled class
        or isinstance(member, property | cached_property)
    )


def docstrings(value, packages=PACKAGES):
    """The docstring of `value` and, for a class, of each public member that `packages` define."""
    found = {value.__name__: value.__doc__ or ""}
    if not inspect.isclass(value):
        return found
    if found[value.__name__].startswith((f"{value.__name__}(", "An enumeration.")):
        found[value.__name__] = ""  # Python made it up, for a dataclass, a named tuple or an enum.
    for base in reversed(value.__mro__):
        if base.__module__.partition(".")[0] not in packages:
            continue
        for name, member in vars(base).items():
            if not name.startswith("_") and is_method_or_property(member):
                found[f"{value.__name__}.{name}"] = member.__doc__ or ""
    return found


def undocumented(value, packages=PACKAGES):
    return [name for name, text in docstrings(value, packages).items() if not text.strip()]


@pytest.mark.parametrize("value", list(public_objects()))
def test_it_and_its_members_have_docstrings(value):
    assert undocumented(value) == []


@pytest.mark.parametrize("value", list(public_objects()))
def test_docstrings_have_no_sphinx_roles(value):
    role = re.compile(r":\w+:`")
    assert [name for name, text in docstrings(value).items() if role.search(text)] == []


def test_missing_and_generated_docstrings_are_noticed():
    class Base:
        def inherited(self): ...

    @dataclass
    class Sample(Base):
        size: int

        @property
        def area(self): ...

        def documented(self):
            """Has one."""

    missing = undocumented(Sample, [__name__.partition(".")[0]])
    assert missing == ["Sample", "Sample.inherited", "Sample.area"]


def test_members_of_compiled_classes_are_checked():
    assert {"Element.name", "Element.unwrap", "Element.remove"} <= set(
        docstrings(streamhtml.Element)
    )
