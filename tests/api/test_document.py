import pytest

import streamhtml
from streamhtml import parse

PAGE = (
    '<!DOCTYPE html PUBLIC "p"><?x-y data?><ul id=list class="a b"><li>One &amp; <b>two</b>'
    "<!--note--><li hidden>\xa0<svg viewbox='0 \"<'><clippath/></svg><math><mi>"
)


def named(document, name):
    return next(node for node in document.root.descendants if node.name == name)


def test_nodes_say_what_they_are():
    nodes = parse(PAGE).root.descendants
    assert [(node.kind, node.name, node.namespace) for node in nodes] == [
        ("doctype", "html", None),
        ("processing_instruction", "x-y", None),
        *(("element", name, "html") for name in ["html", "head", "body", "ul", "li"]),
        ("text", None, None),
        ("element", "b", "html"),
        ("text", None, None),
        ("comment", None, None),
        ("element", "li", "html"),
        ("text", None, None),
        ("element", "svg", "svg"),
        ("element", "clipPath", "svg"),
        ("element", "math", "math"),
        ("element", "mi", "math"),
    ]


def test_a_doctype_has_its_identifiers():
    doctype, instruction, _ = parse(PAGE).root.children
    assert (doctype.public_id, doctype.system_id) == ("p", None)
    assert (instruction.public_id, instruction.text) == (None, "data")


@pytest.mark.parametrize("tree", ["html5", "lxml"])
def test_nodes_lead_to_their_relatives(tree):
    document = parse(PAGE, tree=tree)
    item = named(document, "li")
    text, bold, comment = item.children
    assert (bold.previous_sibling, bold.next_sibling, bold.parent) == (text, comment, item)
    assert (text.previous_sibling, comment.next_sibling, document.root.parent) == (None,) * 3
    assert bold.siblings == [text, comment]
    assert list(item.descendants) == [text, bold, *bold.children, comment]
    assert item.parent.attrs == {"id": "list", "class": "a b"}
    assert (item.text, comment.text) == ("One & two", "note")
    assert item.html == f"<li>{item.inner_html}</li>" == "<li>One &amp; <b>two</b><!--note--></li>"


def test_the_html5_tree_is_written_as_the_standard_says():
    assert parse(PAGE).html == (
        '<!DOCTYPE html><?x-y data?><html><head></head><body><ul id="list" class="a b">'
        '<li>One &amp; <b>two</b><!--note--></li><li hidden="">&nbsp;'
        '<svg viewBox="0 &quot;&lt;"><clipPath></clipPath></svg><math><mi></mi></math></li></ul>'
        "</body></html>"
    )


def test_a_bare_boolean_attribute_reads_as_in_each_trees_model():
    assert named(parse("<input checked>"), "input").attrs == {"checked": ""}
    assert named(parse("<input checked>", tree="lxml"), "input").attrs == {"checked": "checked"}


def test_handles_are_equal_only_for_the_same_node_of_the_same_document():
    document = parse(PAGE)
    assert len({named(document, "b"), named(document, "b")}) == 1
    assert named(document, "b") not in (named(document, "li"), named(parse(PAGE), "b"), "b")


def test_reprs_identify_the_node():
    document = parse(PAGE)
    assert repr(document) == "<Document, html5 tree of 18 nodes>"
    assert repr(named(document, "ul")) == "<Node element ul id='list' class='a b'>"
    assert repr(named(document, "b").children) == "[<Node text 'two'>]"


def test_a_node_keeps_its_document_alive():
    assert named(parse(PAGE), "b").text == "two"


def test_nothing_can_be_read_after_close():
    with parse(PAGE, profile="diagnostic") as document:
        node = named(document, "b")
    document.close()
    for owner in (document, node):
        for name, member in vars(type(owner)).items():
            if isinstance(member, property):
                with pytest.raises(streamhtml.DocumentClosed):
                    getattr(owner, name)
        assert "closed" in repr(owner)


def test_nodes_are_read_only():
    with pytest.raises(AttributeError):
        parse(PAGE).root.text = ""


@pytest.mark.parametrize("tree", ["html5", "lxml"])
def test_queries_give_nodes_or_strings(tree):
    document = parse(PAGE, tree=tree)
    item = document.css("#list > li")[0]
    assert item == named(document, "li")
    assert item.css("b") == document.xpath("html/body//b") == [named(document, "b")]
    assert item.css("::text") == ["One & ", "two"]
    assert item.xpath("comment()") == item.children[-1:]
    assert item.children[0].xpath("..") == [item]
    assert document.xpath("//*[@id=$query]/@class", query="list") == ["a b"]
    assert document.xpath("re:match(//b, '(t)w')") == ["tw", "t"]
    scalars = ["count(//li)", "boolean(//b)", "string(//b)"]
    assert [document.xpath(query) for query in scalars] == [["2.0"], ["1"], ["two"]]


def test_queries_on_a_fragment_start_above_its_top_nodes():
    fragment = streamhtml.parse_fragment("a<td>b<td>c", context="tr")
    assert fragment.xpath("td/text()") == fragment.xpath("/td/text()") == ["b", "c"]
    assert fragment.css("td + td::text") == ["c"]
    assert fragment.css("td")[0].xpath("..") == [fragment.root]


def test_a_query_is_held_to_the_documents_budget():
    document = parse("<div>" * 5000, limits=streamhtml.Limits(budget=0.2))
    with pytest.raises(streamhtml.BudgetExceeded):
        document.xpath("//div[ancestor::*[ancestor::*[position() > 1] != .]]")


def test_a_wrong_query_is_named():
    with pytest.raises(ValueError, match="//a\\["):
        parse(PAGE).xpath("//a[")


def test_lxmls_tree_is_written_from_any_node():
    document = streamhtml.parse("<!--a--><script>1<2</script></html><p>", tree="lxml")
    assert document.html == (
        "<!--a--><html><head><script>1<2</script></head></html><html><body><p></p></body></html>"
    )
    assert document.css("script")[0].inner_html == "1<2"


@pytest.mark.parametrize("method", ["css", "xpath"])
def test_a_query_of_the_wrong_type_is_named(method):
    with pytest.raises(TypeError, match="a query must be a str, not bytes"):
        getattr(parse("<p>"), method)(b"p")
