"""The rules that nest tokens into a tree."""

from typing import Literal, get_args

from streamhtml._dom.arena import Arena
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml._tree.html5.builder import build_html5_tree
from streamhtml._tree.lxml_builder import build_lxml_tree
from streamhtml._tree.xml_builder import build_xml_tree
from streamhtml.limits import Limits

Tree = Literal["lxml", "html5", "xml"]
TREES: tuple[Tree, ...] = get_args(Tree)


def check_tree(tree: object) -> Tree:
    if tree not in TREES:
        raise ValueError(f"tree must be 'lxml', 'html5' or 'xml', not {tree!r}")
    return TREES[TREES.index(tree)]


def check_html_tree(tree: object) -> Tree:
    if tree not in ("lxml", "html5"):
        raise ValueError(f"tree must be 'lxml' or 'html5', not {tree!r}")
    return check_tree(tree)


def build_tree(
    page: bytes,
    tree: str,
    limits: Limits | None = None,
    *,
    start: int = 0,
    from_str: bool = False,
    scripting: bool = False,
    comments: bool = True,
    errors: list[ParseError] | None = None,
    context: str | None = None,
    namespace: str = "html",
    may_be_cut: bool = False,
) -> Arena:
    """Parses the UTF-8 of `page[start:]`.

    `scripting`, and a fragment's `context` and `namespace`, apply only to the html5 tree. Parse
    errors are appended to `errors`, with offsets in the arena's source. With `may_be_cut`, XML may
    end before its root closes, as HTML always may.
    """
    if tree == "lxml":
        return build_lxml_tree(
            page, limits, start=start, from_str=from_str, comments=comments, errors=errors
        )
    if tree == "xml":
        return build_xml_tree(
            page, limits, start=start, from_str=from_str, comments=comments, may_be_cut=may_be_cut
        )
    if tree != "html5":
        check_tree(tree)
    return build_html5_tree(
        page,
        limits,
        start=start,
        from_str=from_str,
        scripting=scripting,
        comments=comments,
        errors=errors,
        context=context,
        namespace=namespace,
    )
