import gc
import pickle
import random
import time
import weakref

import pytest

from streamhtml import BudgetExceeded, Limits, Scanner, TokenTooLarge, TooDeep
from tests.support.sanitizer import trials
from tests.support.soup import soup, split


def note(read):
    return lambda part, seen: seen.append(read(part))


def note_name(element, seen):
    seen.append(element.name)


def fragments(page, chunks=None, **options):
    scanner = Scanner().on(None, text=note(lambda text: (text.raw, text.text, text.last)))
    session = scanner.session(seen := [], **options)
    for chunk in chunks or [page]:
        session.feed(chunk)
    session.close()
    return seen


def test_an_element_gives_its_name_and_decoded_attributes_at_both_ends():
    read = note(lambda e: (e.name, dict(e.attrs), e.get_attribute("HREF"), e.has_attribute("x")))
    seen = Scanner().on("a", element=read, end=read).scan("<A Href='a&amp;b' href=c hidden>", [])
    assert seen == [("a", {"href": "a&b", "hidden": ""}, "a&b", False)] * 2


def test_an_element_gives_its_namespace_and_whether_it_can_have_content():
    scanner = Scanner().on("*", element=note(lambda e: (e.namespace, e.can_have_content)))
    assert scanner.scan("<br><p/><math/><svg>", []) == [
        ("html", False),
        ("html", True),
        ("math", False),
        ("svg", True),
    ]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("ul > li.x, h1", "ac"),
        ("h1 ~ p", "e"),
        ("li + li", "cd"),
        ("li:nth-child(3)", "d"),
        ("li:first-child", "b"),
        ("ul :not([class])", "bd"),
        ("[title^='é&']", "e"),
    ],
)
def test_selectors_that_are_decided_at_the_start_tag(selector, expected):
    page = "<h1 id=a></h1><ul><li id=b><li id=c class=x><li id=d></ul><p id=e title=é&amp;x>"
    scanner = Scanner().on(selector, element=note(lambda element: element.attrs["id"]))
    assert "".join(scanner.scan(page, [])) == expected


@pytest.mark.parametrize(
    "selector", ["li:last-child", "p:has(a)", "p:empty", "p:contains(a)", "a::text"]
)
def test_other_selectors_are_refused_when_registered(selector):
    scanner = Scanner()
    with pytest.raises(ValueError, match="cannot be decided at a start tag: it "):
        scanner.on(selector, element=note_name)
    assert scanner.scan("<p><a><li>", []) == []


def test_handlers_run_in_the_order_of_registration_and_once_for_nested_matches():
    scanner = Scanner()
    for selector in ("b", "div", None):
        read = note(lambda part, selector=selector: (selector, part.text))
        scanner.on(selector, text=read, comment=read)
    assert scanner.scan("<div><div><b>x</b></div><!--y--></div>z", []) == [
        *[("b", "x"), ("div", "x"), (None, "x")],
        *[("div", "y"), (None, "y"), (None, "z")],
    ]


def test_text_comes_with_its_context():
    scanner = Scanner().on(None, text=note(lambda text: (text.context, text.text)))
    page = "&lt;<title>&lt;</title><style>&lt;</style><script>&lt;</script>"
    assert scanner.scan(page + "<svg><![CDATA[&lt;]]></svg><plaintext>&lt;", []) == [
        *[("data", "<"), ("rcdata", "<"), ("rawtext", "&lt;"), ("script", "&lt;")],
        *[("cdata", "&lt;"), ("plaintext", "&lt;")],
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize(
    ("unit", "text"),
    [("word ", "word "), ("é😀x", "é😀x"), ("&notin;x", "∉x"), ("\r\n\r", "\n\n"), ("&#65;", "A")],
)
def test_a_long_text_comes_in_the_same_fragments_however_it_arrived(unit, text, encoding):
    page = (unit * 3000 + "x").encode(encoding)
    found = fragments(page, encoding=encoding)
    assert found == fragments(page, split(random.Random(1), page), encoding=encoding)
    raws, texts, lasts = zip(*found, strict=True)
    assert ("".join(raws), "".join(texts)) == (unit * 3000 + "x", text * 3000 + "x")
    assert lasts == (False,) * (len(found) - 1) + (True,)
    assert max(map(len, raws)) <= 4096


def test_a_reference_longer_than_a_fragment_stays_whole():
    assert "".join(text for _, text, _ in fragments(f"x&#{'0' * 10_000}65;y")) == "xAy"


def test_a_long_text_is_handled_before_it_ends():
    session = Scanner(limits=Limits(max_token=100)).on("p", text=note(id)).session(seen := [])
    session.feed(b"<p>" + b"x" * 10_000)
    assert len(seen) == 2


def test_the_whole_text_is_collected_on_request():
    scanner = Scanner().on("li", end=note(lambda element: element.text), collect_text=True)
    assert scanner.scan("<li>a&amp;<ul><li><b>b</b>c</ul>d<li>e<li>", []) == [
        "bc",
        "a&bcd",
        "e",
        "",
    ]
    with pytest.raises(ValueError, match="collect_text=True"):
        Scanner().on("p", end=lambda element, _: element.text).scan("<p>a")


def test_limits_apply():
    scanner = Scanner(limits=Limits(max_token=10, max_depth=2, max_input=1, max_nodes=1))
    scanner.on("p", end=note_name, collect_text=True)
    assert scanner.scan("<p>12345<b>67890</b><p>1234567890", []) == ["p", "p"]
    with pytest.raises(TokenTooLarge):
        scanner.scan("<p>12345<b>678901", [])
    with pytest.raises(TooDeep):
        scanner.scan("<b><b><b>", [])


def test_the_budget_counts_the_engines_time_but_not_the_handlers():
    Scanner(limits=Limits(budget=0.2)).on("p", element=lambda *_: time.sleep(0.3)).scan("<p><b>")
    with pytest.raises(BudgetExceeded):
        Scanner(limits=Limits(budget=1e-4)).scan("<b></b>" * 200_000)


def test_chunks_do_not_change_what_handlers_hear():
    scanner = Scanner().on(
        "*",
        element=note(lambda element: (element.name, dict(element.attrs))),
        text=note(lambda text: (text.raw, text.text, text.context, text.last)),
        end=note(lambda element: element.text),
        comment=note(lambda comment: comment.text),
        collect_text=True,
    )
    rng = random.Random(2)
    for _ in trials(1000):
        page = soup(rng).encode()
        session = scanner.session(seen := [])
        for chunk in split(rng, page):
            session.feed(chunk)
        session.close()
        assert seen == scanner.scan(page, []), page


def test_a_handler_can_stop_the_pass():
    scanner = Scanner().on("b", element=lambda element, _: element.stop())
    session = scanner.on("*", element=note_name, end=note_name).session(seen := [])
    session.feed("<p><i></i>")
    assert not session.done
    session.feed("<b><u>")
    assert session.done
    session.feed("<u>")
    session.close()
    assert seen == ["p", "i", "i"]


@pytest.mark.parametrize("kind", ["element", "text", "end", "comment"])
def test_an_object_kept_past_its_call_raises(kind):
    def keep(part, kept):
        for earlier in kept:
            with pytest.raises(ValueError, match="only during the handler's call"):
                earlier.stop()
        kept.append(part)

    kept = Scanner().on("p", **{kind: keep}).scan("<p>a<!--b--><p>c<!--d-->", [])
    with pytest.raises(ValueError, match="only during the handler's call"):
        _ = kept[1].text


@pytest.mark.parametrize("kind", ["element", "text", "end", "comment"])
def test_a_handlers_exception_reaches_the_caller_and_ends_the_session(kind):
    def fail(part, error):
        raise error

    session = Scanner().on("p", **{kind: fail}).session(error := KeyError("mine"))
    with pytest.raises(KeyError) as caught:
        session.feed("<p>a<!--b--></p>")
    assert caught.value is error
    with pytest.raises(ValueError, match="earlier error"):
        session.feed("<p>")


def test_a_handler_may_start_another_pass_but_not_feed_its_own():
    inner = Scanner().on("b", element=note_name)
    assert Scanner().on("p", element=lambda _, seen: inner.scan("<b>", seen)).scan("<p>", []) == [
        "b"
    ]
    session = Scanner().on("p", element=lambda *_: session.feed("<p>")).session()
    with pytest.raises(RuntimeError, match="reading already"):
        session.feed("<p>")


def test_a_session_that_its_state_refers_to_is_collected():
    class State:
        pass

    state = State()
    state.session = Scanner().on("p", end=note_name).session(state)
    state.session.feed("<p>")
    reference = weakref.ref(state)
    del state
    gc.collect()
    assert reference() is None


def test_a_scanner_cannot_edit():
    with pytest.raises(TypeError, match="Rewriter"):
        Scanner().on("p", element=lambda element, _: element.remove()).scan("<p>")


async def coroutine(element, state):
    pass


@pytest.mark.parametrize(
    ("selector", "options", "message"),
    [
        ("p", {}, "at least one"),
        ("p", {"element": "x"}, "plain function"),
        ("p", {"element": coroutine}, "not async"),
        (b"p", {"element": print}, "must be a str"),
        (None, {"end": print}, "no element"),
        ("p", {"element": print, "collect_text": True}, "needs an end"),
    ],
)
def test_a_wrong_registration_is_named(selector, options, message):
    with pytest.raises(TypeError, match=message):
        Scanner().on(selector, **options)


def test_it_pickles_as_its_definition():
    scanner = Scanner(scripting=True).on("b", element=note_name)
    scanner.scan("")
    assert pickle.loads(pickle.dumps(scanner)).scan("<b><noscript><b>", []) == ["b"]


@pytest.mark.parametrize("content", ["abc", "<p>abc"])
def test_content_ends_a_repeated_head_wherever_the_chunks_end(content):
    scanner = Scanner().on("head", text=lambda text, seen: seen.append(text.text))
    page = f"<head><head><title>t</title>{content}"
    for chunks in ([page], list(page)):
        seen = []
        session = scanner.session(seen)
        for chunk in chunks:
            session.feed(chunk)
        session.close()
        assert seen == ["t"]
