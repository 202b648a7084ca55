"""What users may rely on. A line of public_api.txt may be added, but not changed or removed."""

import inspect
import re
from enum import Enum
from pathlib import Path

from scrapy import Request
from scrapy.settings import Settings

import scrapy_streamhtml.testing
import streamhtml
from scrapy_streamhtml._crawl.settings import Options
from tests.support.crawl import crawling, fetch
from tests.support.shared import PROJECT

PINNED = Path(__file__).with_name("public_api.txt")
#: Users are given these, and never make them.
NOT_CONSTRUCTED = (streamhtml.Document, streamhtml.Field, streamhtml.Node, Exception, Enum)
SETTINGS = {
    "STREAMHTML_ENABLED": True,
    "STREAMHTML_PATCH": False,
    "STREAMHTML_STREAMING": False,
    "STREAMHTML_TREE": "lxml",
    "STREAMHTML_SCRIPTING": False,
    "STREAMHTML_BUDGET": 10,
    "STREAMHTML_MAX_INPUT": 512 * 2**20,
    "STREAMHTML_MAX_TOKEN": 64 * 2**20,
    "STREAMHTML_MAX_DEPTH": 4_000_000,
    "STREAMHTML_MAX_NODES": 20_000_000,
    "STREAMHTML_MAX_RESULT": 2**30,
    "STREAMHTML_DRAIN_BYTES": 65_536,
    "STREAMHTML_VERIFY": 0,
    "STREAMHTML_REWRITER": None,
}
META_KEYS = {
    "streamhtml",
    "streamhtml_tree",
    "streamhtml_stop_after",
    "streamhtml_rewriter",
    "streamhtml_stream",
}


def is_ours(value):
    return "streamhtml" in (getattr(value, "__module__", None) or "")


def parameters(function):
    listed = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return re.sub(r"<object object at \w+>", "...", str(inspect.Signature(listed)))


def describe_class(name, cls):
    bases = [base for base in cls.__mro__[1:] if is_exported_or_foreign(base)]
    yield f"{name}: {bases[0].__module__.split('.')[0]}.{bases[0].__name__}"
    if (
        is_ours(cls.__init__)
        and is_exported_or_foreign(cls)
        and not issubclass(cls, NOT_CONSTRUCTED)
    ):
        yield name + parameters(cls.__init__)
    members = {member for base in filter(is_ours, cls.__mro__) for member in vars(base)}
    for member in sorted(member for member in members if not member.startswith("_")):
        value = getattr(cls, member)
        yield f"{name}.{member}" + (parameters(value) if inspect.isroutine(value) else "")


def is_exported_or_foreign(cls):
    return not is_ours(cls) or cls.__name__ in streamhtml.__all__ + scrapy_streamhtml.__all__


def describe_api():
    for package in (streamhtml, scrapy_streamhtml, scrapy_streamhtml.testing):
        for short_name in package.__all__:
            name, value = f"{package.__name__}.{short_name}", getattr(package, short_name)
            if inspect.isclass(value):
                yield from describe_class(name, value)
            else:
                yield name + parameters(value)
    for owner in (streamhtml.Query({}), streamhtml.Scanner(), streamhtml.Rewriter()):
        yield from describe_class(f"{type(owner).__name__}.session()", type(owner.session()))


def documented(heading):
    """The first column of a table of docs/settings.md."""
    page = (PROJECT / "docs" / "settings.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return set(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE))


def test_names_and_signatures():
    assert list(describe_api()) == PINNED.read_text(encoding="utf-8").splitlines()


def test_settings_and_their_defaults():
    asked_for = set()

    class WatchedSettings(Settings):
        def __contains__(self, name):
            asked_for.add(name)
            return super().__contains__(name)

    assert Options.from_settings(WatchedSettings()) == Options.from_settings(Settings(SETTINGS))
    assert {name for name in asked_for if "STREAMHTML" in name} == set(SETTINGS)
    assert documented("Settings") == set(SETTINGS)


@crawling
async def test_meta_keys(serve):
    asked_for = set()

    class WatchedMeta(dict):
        def get(self, key, default=None):
            asked_for.add(key)
            return super().get(key, default)

    class WatchedRequest(Request):
        @property
        def meta(self):
            return self.__dict__.setdefault("watched", WatchedMeta())

    await fetch(WatchedRequest(serve({"/": b"<p>tea"}).url()))
    assert {key for key in asked_for if key.startswith("streamhtml")} == META_KEYS
    assert documented("Meta keys") == META_KEYS
