import itertools
import random
import re
from types import SimpleNamespace

import pytest

from streamhtml import Rewriter, Scanner, StartTag, parse, tokenize
from tests.support import shared
from tests.support.rewriting import well_formed
from tests.support.sanitizer import slow_when_sanitized, trials
from tests.support.soup import soup, split

SELECTORS = [
    *("*", "p", "li", "x-y", "img", ".a", "#i", "div.b", "[hidden]", "[href^='/x']", "[title=é]"),
    *("[class~=a]", "div p", "ul > li", "section > * b", "li:first-child", ":nth-child(2n)"),
    *("span:nth-of-type(2)", "div:not(.a)", "b, em"),
]
INSERTIONS = ["before", "after", "prepend", "append", "set_inner_content", "replace"]


def read_everything(rewriter):
    return rewriter.on(
        "*",
        element=lambda element, _: dict(element.attrs),
        text=lambda text, _: text.text,
        end=lambda element, _: element.text,
        comment=lambda comment, _: comment.text,
        collect_text=True,
    )


@pytest.mark.parametrize("encoding", [None, "utf-8", "shift_jis"])
def test_without_edits_the_output_is_the_input(encoding):
    rng = random.Random(encoding or 0)
    for _ in trials(700):
        page = soup(rng).encode() + rng.choice([b"", b"\xff", b"\xe2\x82"])
        for rewriter in (Rewriter(), read_everything(Rewriter())):
            assert rewriter.rewrite(page, encoding=encoding) == page
            assert b"".join(rewriter.iter_rewrite(split(rng, page), encoding=encoding)) == page


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
@slow_when_sanitized
def test_a_real_page_changes_only_where_it_is_edited(path):
    page = shared.unzip(path)
    rewriter = Rewriter().on("a[href]", element=lambda a, _: a.set_attribute("zz", "1"))
    output = read_everything(rewriter).rewrite(page)
    assert output.replace(b' zz="1"', b"") == page
    links = [t for t in tokenize(page) if isinstance(t, StartTag) and t.name == "a"]
    assert output.count(b' zz="1"') == sum("href" in link.attrs for link in links)


def edit_at_random(part, rng):
    names = [name for name in [*INSERTIONS, "remove", "unwrap"] if hasattr(part, name)]
    name = rng.choice(names + [None] * 8)
    if name in INSERTIONS:
        getattr(part, name)(rng.choice(["a", "<b>", "é", "\n"]), html=rng.random() < 0.3)
    elif name:
        getattr(part, name)()


def test_chunks_never_change_the_output():
    rewriter = Rewriter().on(None, text=edit_at_random, comment=edit_at_random)
    rewriter.on("*", element=edit_at_random, end=lambda e, rng: e.append(rng.choice(["", "é"])))
    rng = random.Random(3)
    for seed in trials(1500):
        page = (soup(rng) + "x" * rng.choice([0] * 20 + [9000])).encode()
        chunked = rewriter.iter_rewrite(split(rng, page), random.Random(seed), encoding="utf-8")
        assert b"".join(chunked) == rewriter.rewrite(page, random.Random(seed), encoding="utf-8")


def test_attribute_edits_change_nothing_else():
    def edit(element, expected):
        for name in [*element.attrs, "new"]:
            if rng.random() < 0.3:
                element.remove_attribute(name)
            elif rng.random() < 0.3 and name.isalpha():
                element.set_attribute(name, "v")
        expected.append(dict(element.attrs))

    rng = random.Random(4)
    rewriter = Rewriter().on("*", element=edit)
    for _ in trials(3000):
        page = "<a " + "".join(rng.choices([*"ab=/ \"'", "c=1", "d='1'", " "], k=10)) + ">"
        output = rewriter.rewrite(page, expected := [])
        assert [tag.attrs for tag in tokenize(output)] == expected, page
        assert [t.self_closing for t in tokenize(output)] == [
            t.self_closing for t in tokenize(page)
        ]


@pytest.mark.parametrize("written", ["rel", "REL", "rEl"])
def test_an_attribute_is_replaced_wherever_it_stands_in_the_tag(written):
    rewriter = Rewriter().on("a", element=lambda element, _: element.set_attribute("rel", "new"))
    for before, after in itertools.product(range(20), range(12)):
        page = f'<a b="{"x" * before}" {written}="{"x" * after}">'
        assert rewriter.rewrite(page).decode() == f'<a b="{"x" * before}" {written}="new">'


@pytest.mark.parametrize(
    "selector", ["p + p", "div ~ ul", "span + * > b", "li ~ li b", ".a + .b, #i ~ *", "* + img"]
)
def test_sibling_combinators_agree_with_the_tree(selector):
    """lol-html has none."""
    scanner = Scanner().on(
        selector, element=lambda tag, found: found.append(tag.get_attribute("n"))
    )
    rng, numbers = random.Random(selector), itertools.count()
    for _ in trials(60):
        page = re.sub("<[a-z][a-z-]*", lambda tag: f"{tag[0]} n={next(numbers)}", well_formed(rng))
        page = f"<body>{page}"
        assert scanner.scan(page, []) == [node.attrs["n"] for node in parse(page).css(selector)]


def ours(page, selector, steps, kind):
    def edit(part, _):
        for name, *arguments, is_html in steps:
            getattr(part, name)(*arguments, **({"html": is_html} if name in INSERTIONS else {}))

    return Rewriter().on(selector, **{kind: edit}).rewrite(page, encoding="utf-8")


def theirs(page, selector, steps, kind):
    lolhtml = pytest.importorskip("lolhtml")

    def edit(part):
        if kind == "text" and not part.text:
            return  # It ends each node with an empty fragment.
        for name, *arguments, is_html in steps:
            if name in INSERTIONS:
                arguments.append(lolhtml.ContentType.HTML if is_html else lolhtml.ContentType.TEXT)
            if name == "replace" and kind == "element":
                part.before(*arguments)
                name, arguments = "remove", []
            getattr(part, name.replace("unwrap", "remove_and_keep_content"))(*arguments)

    output = []
    rewriter = lolhtml.HTMLRewriter(lambda chunk: output.append(bytes(chunk)))
    rewriter.on(selector, SimpleNamespace(**{kind: edit}))
    rewriter.write(page)
    rewriter.end()
    return b"".join(output)


def random_steps(rng, kind):
    def insertion(name):
        return (name, "<u>é</u>", True) if rng.random() < 0.5 else (name, "1 < 2 & é", False)

    if kind == "text":
        return [rng.choice([*map(insertion, ["before", "after", "replace"]), ("remove", None)])]
    last = [insertion("replace"), ("remove", None), ("unwrap", None)]
    if rng.random() < 0.3:
        return [insertion("after"), rng.choice(last)]
    attributes = [("set_attribute", "class", 'x"y', None), ("remove_attribute", "href", None)]
    return rng.choices([*map(insertion, INSERTIONS[:-1]), *attributes], k=3)


@pytest.mark.parametrize("kind", ["element", "text"])
@pytest.mark.parametrize("selector", SELECTORS)
def test_matches_and_edits_agree_with_lolhtml(selector, kind):
    rng = random.Random(selector)
    for _ in trials(25):
        page = well_formed(rng).encode()
        steps = random_steps(rng, kind)
        found, expected = ours(page, selector, steps, kind), theirs(page, selector, steps, kind)
        # It respaces a tag whose attributes change, so tokens are compared.
        assert list(tokenize(found)) == list(tokenize(expected)), (page, steps)
