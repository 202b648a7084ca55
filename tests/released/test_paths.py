"""Released import paths and commands keep working, and few other modules look public."""

import pkgutil
import subprocess
import sys
from importlib import import_module, metadata

import pytest
from scrapy.utils.misc import load_object

import scrapy_streamhtml
import streamhtml
from streamhtml._moved import MOVED

PACKAGES = [streamhtml, scrapy_streamhtml]

#: Each released module that defined something public, with one of the names in it.
RELEASED_MODULES = {
    "streamhtml.tokenizer.tokens": "StartTag",
    "streamhtml.tokenizer.positions": "Position",
    "streamhtml.tokenizer.parse_errors": "ParseError",
    "streamhtml.tokenizer": "tokens",
    "streamhtml.tokenizing": "tokenize",
    "streamhtml.document": "Document",
    "streamhtml.errors": "LimitExceeded",
    "streamhtml.extraction.fields": "first",
    "streamhtml.extraction.query": "Query",
    "streamhtml.handlers.handles": "Element",
    "streamhtml.handlers.rules": "Rule",
    "streamhtml.handlers": "handles",
    "streamhtml.limits": "Limits",
    "streamhtml.parsing": "parse",
    "streamhtml.rewriting": "Rewriter",
    "scrapy_streamhtml.selector.handover": "HandoverError",
    "scrapy_streamhtml.selector.selector": "SelectorList",
    "scrapy_streamhtml.selector": "Selector",
    "scrapy_streamhtml.addon": "Addon",
    "scrapy_streamhtml.links.extractor": "LinkExtractor",
    "scrapy_streamhtml.links": "extractor",
    "scrapy_streamhtml.loader": "StreamLoader",
    "scrapy_streamhtml.meta_refresh": "MetaRefreshMiddleware",
    "scrapy_streamhtml.middleware": "StreamHtmlMiddleware",
    "scrapy_streamhtml.response": "StreamHtmlResponse",
    "scrapy_streamhtml.stopping.fingerprinter": "StopAwareFingerprinter",
    "scrapy_streamhtml.stopping": "fingerprinter",
}

#: The dotted paths in the released README and docs.
DOCUMENTED_PATHS = """
    scrapy_streamhtml.Addon scrapy_streamhtml.ItemLoader scrapy_streamhtml.LinkExtractor
    scrapy_streamhtml.Selector scrapy_streamhtml.StreamHtmlMiddleware
    scrapy_streamhtml.StreamHtmlResponse scrapy_streamhtml.StreamLoader
    scrapy_streamhtml.meta_refresh.MetaRefreshMiddleware streamhtml.LimitExceeded streamhtml.Limits
    streamhtml.Parser streamhtml.Position streamhtml.parse streamhtml.parse_fragment
""".split()


def run_python(*arguments, cwd):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(("module", "name"), RELEASED_MODULES.items())
def test_a_released_module_has_todays_objects(module, name):
    imported = import_module(module)
    value = getattr(imported, name)
    package = import_module(module.partition(".")[0])
    assert value is getattr(package, name, value)
    # Under an aliased package, a module that has no alias of its own would be loaded twice.
    parent, _, _ = imported.__name__.rpartition(".")
    assert sys.modules[parent].__name__ == parent


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_an_old_name_is_the_same_module_and_no_copy(old, new):
    assert import_module(f"streamhtml.{old}") is import_module(f"streamhtml.{new}")


@pytest.mark.parametrize("package", ["streamhtml", "scrapy_streamhtml"])
def test_released_modules_import_in_a_fresh_interpreter(package, tmp_path):
    """The first import is of a moved submodule, as when a pickle is what loads the package."""
    wanted = {key: name for key, name in RELEASED_MODULES.items() if key.startswith(f"{package}.")}
    lines = [
        f"import {module}; from {module} import {name}; print({module}.{name} is {name})"
        for module, name in wanted.items()
    ]
    assert run_python("-c", "\n".join(lines), cwd=tmp_path).split() == ["True"] * len(wanted)


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_old_names_are_not_advertised_and_unknown_ones_fail(package):
    assert not {"parsing", "selector"} & set(dir(package))
    with pytest.raises(AttributeError, match=f"'{package.__name__}' has no attribute 'missing'"):
        _ = package.missing


@pytest.mark.parametrize("path", DOCUMENTED_PATHS)
def test_a_documented_path_loads(path):
    assert load_object(path).__name__ == path.rpartition(".")[2]


def test_the_command_runs(tmp_path):
    (tmp_path / "page.html").write_bytes(b"<title>Tea</title>")
    assert run_python("-m", "streamhtml", "title::text", "page.html", cwd=tmp_path) == "Tea\n"


def test_the_installed_script_is_that_command():
    script = metadata.distribution("scrapy-streamhtml").entry_points["streamhtml"]
    assert script.group == "console_scripts"
    assert script.load() is pkgutil.resolve_name("streamhtml._cli.main:main")


def test_at_most_14_top_level_modules_look_public():
    modules = [module for each in PACKAGES for module in pkgutil.iter_modules(each.__path__)]
    public = [module.name for module in modules if not module.name.startswith("_")]
    assert {"limits", "addon"} <= set(public)
    assert len(public) <= 14, public


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_the_version_is_the_installed_one(package):
    assert package.__version__ == metadata.version("scrapy-streamhtml")
