import itertools

import pytest
import pytest_twisted

from streamhtml import Rewriter
from tests.support.rewriting import edited


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda e: (e.before("1"), e.before("2")), "12<B x>a<i>b</i></B >"),
        (lambda e: (e.after("1"), e.after("2")), "<B x>a<i>b</i></B >21"),
        (lambda e: (e.prepend("1"), e.prepend("2")), "<B x>21a<i>b</i></B >"),
        (lambda e: (e.append("1"), e.append("2")), "<B x>a<i>b</i>12</B >"),
        (lambda e: (e.append("0"), e.set_inner_content("1"), e.append("2")), "<B x>12</B >"),
        (lambda e: (e.before("1"), e.replace("<u>", html=True), e.after("2")), "1<u>2"),
        (lambda e: e.replace("<u>&"), "&lt;u&gt;&amp;"),
        (lambda e: (e.append("1"), e.remove()), ""),
        (lambda e: (e.unwrap(), e.append("1")), "a<i>b</i>1"),
    ],
)
def test_element_edits(edit, expected):
    assert edited("(<B x>a<i>b</i></B >)", "b", element=edit) == f"({expected})"


@pytest.mark.parametrize(("kind", "source"), [("text", "a&amp;"), ("comment", "<!--a-->")])
def test_text_and_comment_edits(kind, source):
    page = f"<p>{source}</p>"
    around = edited(page, "p", **{kind: lambda part: (part.before("<"), part.after(">"))})
    assert around == f"<p>&lt;{source}&gt;</p>"
    assert edited(page, "p", **{kind: lambda part: part.replace("<b>", html=True)}) == "<p><b></p>"
    assert edited(page, "p", **{kind: lambda part: part.remove()}) == "<p></p>"


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("<a>", '<a x="1">'),
        ("<a  b = 'c'\nX=0 d>", "<a  b = 'c'\nX=\"1\" d>"),
        ("<a x x=2>", '<a x="1">'),
        ("<a b=c />", '<a b=c x="1" />'),
        ("<a b=>", '<a b="" x="1">'),
        ("<a b=c y='2'/>", '<a b=c x="1"/>'),
        ("<a x y='2'b Y>", '<a x="1" b>'),
        ("<a x b y='2'=c>", '<a x="1" b /=c>'),
        ("<a x b=c y/>", '<a x="1" b=c />'),
    ],
)
def test_other_attributes_keep_their_bytes_and_their_meaning(tag, expected):
    def edit(element):
        element.set_attribute("x", "1")
        element.remove_attribute("Y")
        assert (element.get_attribute("x"), element.has_attribute("y")) == ("1", False)

    assert edited(tag, "a", element=edit) == expected


@pytest.mark.parametrize("name", ["", "a b", "a>", "a=", 'a"', "a/", "a\0"])
def test_an_attribute_name_cannot_be_markup(name):
    with pytest.raises(ValueError, match="not a valid attribute name"):
        edited("<a>", "a", element=lambda element: element.set_attribute(name, "1"))


def test_content_must_be_a_str():
    with pytest.raises(TypeError, match="expected a str, not int"):
        edited("<a>", "a", element=lambda element: element.append(1))


def test_an_element_without_content_gets_none():
    def edit(element):
        element.prepend("1")
        element.append("2")
        element.after("3")

    assert edited("<br>a", "br", element=edit) == "<br>3a"


@pytest.mark.parametrize(
    ("page", "selector", "edit", "expected"),
    [
        ("<li>a<li>b", "li", lambda e: e.append("!"), "<li>a!<li>b!"),
        ("<li>a<li>b", "li", lambda e: e.after("!"), "<li>a</li>!<li>b</li>!"),
        ("<p>a<div>", "div", lambda e: e.before("!"), "<p>a</p>!<div>"),
        ("<ul><li><b>a</ul>", "ul", lambda e: e.append("!"), "<ul><li><b>a</b></li>!</ul>"),
        ("<p>a<div>b</div>c", "div", lambda e: e.remove(), "<p>a</p>c"),
        ("<div><p>a</div>c", "div", lambda e: e.unwrap(), "<p>a</p>c"),
        ("<ul><li>a<li id=x>b<li>c</ul>", "#x", lambda e: e.remove(), "<ul><li>a<li>c</ul>"),
        ("<p><script>a", "p", lambda e: e.append("b()"), "<p><script>a</script>b()"),
        ("<p><a href='", "p", lambda e: e.append("!"), "<p>!<a href='"),
        ("<p><!--a", "p", lambda e: e.append("!"), "<p>!<!--a"),
        ("a<p><!--b", "p", lambda e: e.remove(), "a"),
        ("<svg><![CDATA[a", "svg", lambda e: e.append("&"), "<svg><![CDATA[a]]>&amp;"),
    ],
)
def test_edits_land_where_they_should_when_the_source_omits_an_end(page, selector, edit, expected):
    assert edited(page, selector, element=edit) == expected


def test_an_end_handler_can_add_but_not_change_what_is_written():
    assert edited("<b>a</b>", "b", end=lambda e: (e.append("1"), e.after("2"))) == "<b>a1</b>2"
    with pytest.raises(ValueError, match="written already"):
        edited("<b>a</b>", "b", end=lambda element: element.remove())


@pytest.mark.parametrize("edit", [lambda e: e.remove(), lambda e: e.set_inner_content("")])
def test_removed_content_is_discarded_unheard(edit):
    def hear(part, seen):
        seen.append(type(part).__name__)

    rewriter = Rewriter().on("div", element=lambda element, _: edit(element))
    rewriter.on("b", element=hear, end=hear).on(None, text=hear, comment=hear)
    session = rewriter.session(seen := [])
    session.feed(b"<div>")
    assert session.feed(b"<b>a</b><!--b-->" * 100) == b""
    assert seen == []
    assert session.feed(b"</div><b>").endswith(b"<b>")
    assert seen == ["Element"]


def test_after_a_stop_the_rest_passes_and_open_edits_are_finished():
    output = edited("<p><b>a</b></p><p>", "*", element=lambda e: (e.append("!"), e.stop()))
    assert output == "<p><b>a</b>!</p><p>"


@pytest_twisted.ensureDeferred
async def test_iterators_take_a_chunk_only_when_asked_for_output():
    rewriter = Rewriter().on("b", element=lambda element, count: element.append(str(next(count))))
    taken = []

    def chunks():
        while True:
            taken.append(1)
            yield b"<b></b>"

    async def async_chunks():
        for chunk in chunks():
            yield chunk

    async def first_two():
        outputs = rewriter.aiter_rewrite(async_chunks(), itertools.count())
        return [await anext(outputs), await anext(outputs)]

    outputs = rewriter.iter_rewrite(chunks(), itertools.count())
    assert [next(outputs), next(outputs)] == await first_two() == [b"<b>0</b>", b"<b>1</b>"]
    assert len(taken) == 4
