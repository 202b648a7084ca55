"""What a release pickled loads whole, and today's pickles name only public paths."""

import io
import pickle
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from pkgutil import resolve_name

import pytest
import scrapy
from scrapy.http import HtmlResponse

import scrapy_streamhtml
import streamhtml
from streamhtml._stored_names import STORED_MODULES
from tests.released import carrying, objects, project
from tests.released.project import LIMITS, PAGE, SITE

ERRORS = {
    "base": (streamhtml.StreamHtmlError, {"args": ("a message",)}, "a message"),
    "limit": (streamhtml.LimitExceeded, {"args": ("a message",)}, "a message"),
    "budget": (streamhtml.BudgetExceeded, {"budget": 2.5, "parsed": 100}, "2.5 s"),
    "input": (streamhtml.InputTooLarge, {"size": 6, "limit": 5}, "max_input"),
    "token": (streamhtml.TokenTooLarge, {"limit": 5}, "max_token"),
    "depth": (streamhtml.TooDeep, {"limit": 5}, "max_depth"),
    "nodes": (streamhtml.TooManyNodes, {"limit": 5}, "max_nodes"),
    "copies": (streamhtml.TooManyNodes, {"name": "max_nodes"}, "formatting elements"),
    "closed": (streamhtml.DocumentClosed, {}, "closed"),
    "profile": (streamhtml.NotInProfile, {}, "diagnostic"),
    "conversion": (streamhtml.ConversionError, {"field": "n", "value": "a"}, "cannot convert"),
    "handover": (scrapy_streamhtml.HandoverError, {}, ".root"),
    "slow handover": (streamhtml.BudgetExceeded, {"budget": 1}, "attributes"),
}


def pickles(stored, group):
    return pickle.loads((stored / "pickles" / f"{group}.pickle").read_bytes())


def load(stored, group, name):
    return pickle.loads(pickles(stored, group)[name])


@pytest.mark.parametrize("name", objects.values())
def test_values_equal_new_ones(stored, name):
    assert load(stored, "values", name) == objects.values()[name]


@pytest.mark.parametrize("name", ERRORS)
def test_errors_keep_their_class_and_facts(stored, name):
    error_class, facts, words = ERRORS[name]
    error = load(stored, "errors", name)
    assert isinstance(error, error_class)
    assert {fact: getattr(error, fact) for fact in facts} == facts
    assert words in str(error)


def test_classes_and_functions_are_found_by_reference(stored):
    references = pickles(stored, "public_names")
    assert {"streamhtml.parse", "scrapy_streamhtml.Selector"} <= set(references)
    for name, reference in references.items():
        assert pickle.loads(reference) is resolve_name(name)


def test_a_response(stored):
    response = load(stored, "tools", "response")
    assert type(response) is scrapy_streamhtml.StreamHtmlResponse
    assert (response.url, response.status, response.body) == (f"{SITE}/query", 203, PAGE)
    assert (response.flags, response.encoding) == (["cached"], "utf-8")
    assert (response.tree, response.limits, response.scripting) == ("html5", LIMITS, True)
    assert response.css("tbody td::text").getall() == ["50 g"]
    query = response.meta["streamhtml_stop_after"]
    assert response.extract(query) == {"name": "Thé vert", "price": Decimal("4.50")}


@pytest.mark.parametrize("response_class", [HtmlResponse, scrapy_streamhtml.StreamHtmlResponse])
@pytest.mark.skipif(
    scrapy.version_info < (2, 17), reason="the pickle names a function that Scrapy gained in 2.17"
)
def test_a_link_extractor(stored, response_class):
    response = response_class(SITE, body=PAGE, encoding="utf-8")
    links = load(stored, "tools", "link extractor").extract_links(response)
    assert [(link.url, link.text) for link in links] == [(f"{SITE}/1", "One")]


def test_a_scanner(stored):
    scanner = load(stored, "tools", "scanner")
    assert scanner.limits == LIMITS
    assert scanner.scan(PAGE, []) == ["One", "Two"]


def test_a_rewriter(stored):
    rewriter = load(stored, "tools", "rewriter")
    assert rewriter.rewrite(PAGE) == project.REWRITER.rewrite(PAGE) != PAGE
    with pytest.raises(streamhtml.TooDeep):
        rewriter.rewrite("<div>" * (LIMITS.max_depth + 1))


def test_a_loader(stored):
    assert load(stored, "tools", "loader").load_item() == {"name": ["Tea"]}


def test_the_add_on(stored):
    assert type(load(stored, "tools", "add-on")) is scrapy_streamhtml.Addon


@pytest.mark.parametrize(
    "make", [objects.values, objects.tools, objects.errors, objects.public_names, carrying.metas]
)
def test_new_pickles_name_only_public_paths(make):
    names = []

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            names.append(f"{module}.{name}")
            return super().find_class(module, name)

    Watching(io.BytesIO(pickle.dumps(make(), protocol=4))).load()
    ours = [name for name in names if "streamhtml" in name]
    assert ours
    assert [name for name in ours if "._" in name] == []


def test_a_link_extractor_is_pickled_with_its_css_and_not_the_translation():
    extractor = carrying.metas()["objects"]["extractor"]
    [xpath] = extractor.restrict_xpaths
    data = pickle.dumps(extractor)
    assert xpath.encode() not in data
    assert pickle.loads(data).restrict_xpaths == (xpath,)


def test_the_table_has_only_modules_that_stored_data_names():
    files = (path for path in Path(__file__).parent.glob("v*/**/*") if path.is_file())
    stored = b"".join(path.read_bytes() for path in files)
    assert [module for module in STORED_MODULES if module.encode() not in stored] == []


@pytest.mark.parametrize(
    "module", ["streamhtml.handlers.rules", "scrapy_streamhtml.links.extractor"]
)
def test_a_stored_module_can_be_the_first_import(module):
    subprocess.run([sys.executable, "-c", f"__import__({module!r})"], check=True)
