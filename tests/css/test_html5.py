"""CSS means the same to everything that reads a page as a browser does."""

import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from scrapy_streamhtml import Selector
from streamhtml import Scanner, parse
from streamhtml._css.attributes import CASELESS
from tests.support.sanitizer import trials

PAGE = """<!doctype html><html lang=EN-us><link id=a href=x rel="A Stylesheet"><body>
<input id=b type=TEXT name=Q><input id=c type=CHECKBOX checked><input id=d checked disabled>
<a id=e href=x lang=fr><b id=f><i id=g lang=en></i><u id=h lang=""></u><s id=i></s></b></a>
<fieldset id=j disabled><legend><input id=k><fieldset id=l disabled><input id=m></fieldset></legend>
<legend><input id=n></legend><fieldset id=o></fieldset></fieldset>
<select id=p><optgroup id=q disabled><option id=r></optgroup><option id=s selected></select>
<svg id=t viewBox=1><clipPath id=u /></svg>"""


def on_the_tree(page, css):
    return [node.attrs.get("id", "") for node in parse(page).css(css)]


def scanned(page, css):
    def note(element, ids):
        ids.append(element.attrs.get("id", ""))

    return Scanner().on(css, element=note).scan(page, [])


def handed_over(page, css):
    selector = Selector(text=page, tree="html5")
    assert selector.root.tag == "html"
    return [each.attrib.get("id", "") for each in selector.css(css)]


@pytest.mark.parametrize("select", [on_the_tree, scanned, handed_over])
@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("input[type=text]", "b"),
        ("[TYPE^=Te], [type$=box], [rel~=stylesheet]", "abc"),
        ("body > input[type!=text]", "cd"),
        ("[type=text s], [name=q]", ""),
        ("[name=q i]", "b"),
        ("[lang|=EN] > body > a", "e"),
        (":checked", "cs"),
        (":link", "e"),
        (":disabled", "djlmnoqr"),
        (":enabled", "bckps"),
        (":lang(fr)", "efi"),
        ("a :lang(en), link:lang(en-US)", "ag"),
        ("a :not(:lang(fr))", "gh"),
        (":hover, a:visited, :focus b, b:is(:active)", ""),
        ("b:not(:hover)", "f"),
        ("[viewBox] > clipPath", "u"),
    ],
)
def test_a_selector_has_a_browsers_meaning(select, css, expected):
    assert "".join(select(PAGE, css)) == expected


@pytest.mark.parametrize("select", [on_the_tree, scanned])
def test_the_same_attributes_ignore_case_as_in_selectolax(select):
    for name in [*CASELESS, "class", "href", "name", "role", "title", "value"]:
        page, css = f"<!doctype html><p id=1 {name}=AB>", f"[{name}=aB]"
        assert len(select(page, css)) == len(LexborHTMLParser(page).css(css)), name


def test_a_scanner_follows_languages_and_fieldsets_as_the_tree_does():
    def nest(depth):
        name = rng.choice(["fieldset", "fieldset", "legend", "div"])
        attribute = rng.choice(["", "", "disabled", "lang=en", "lang=fr"])
        inner = "".join(nest(depth - 1) for _ in range(rng.randint(0, depth)))
        return f"<{name} id={rng.random()} {attribute}>{inner}<input id={rng.random()}></{name}>"

    rng = random.Random(0)
    for _ in trials(200):
        page = f"<!doctype html>{nest(4)}"
        for css in (":disabled", ":enabled", ":lang(en)", ":lang(fr) > :not(:lang(fr))"):
            assert scanned(page, css) == on_the_tree(page, css), (page, css)
