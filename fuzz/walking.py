"""Reads everything that a document has, and checks that parents, children and siblings agree."""

from streamhtml import Document


def walk(document: Document) -> None:
    """The document must have been parsed with a profile that records positions."""
    nodes = [document.root, *document.root.descendants]
    for node in nodes[:100]:
        children = node.children
        assert all(child.parent == node for child in children)
        assert [child.next_sibling for child in children] == [*children, None][1:]
        assert [child.previous_sibling for child in children] == [None, *children][:-1]
        assert node.attribute_positions.keys() == node.attrs.keys()
        assert node.inner_html in node.html or node.kind in ("document", "fragment")
        assert node.position is None or node.position.line >= 1
        assert repr(node)
    assert document.text == "".join(node.text for node in nodes if node.kind == "text")
