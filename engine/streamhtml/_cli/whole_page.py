"""The outputs that are read from a whole tree, since no field gives them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from streamhtml import Article, Node, Parser
from streamhtml._cli.arguments import Job
from streamhtml._cli.pages import Unreadable
from streamhtml._tree import check_tree
from streamhtml.extraction._detecting import Detector
from streamhtml.extraction.fields import Kind


def read_matches(job: Job, method: str, chunks: Iterable[bytes]) -> Iterator[object]:
    """Calls a method of Node on each match of the job's only field."""
    query = job.query
    [field] = query.fields.values()
    tree = check_tree(query.tree)
    parser = Parser(tree=tree, encoding=job.encoding, url=job.url, limits=query.limits)
    detector = Detector(job.encoding)
    for chunk in chunks:
        parser.feed(chunk)
        detector.feed(chunk)
    if tree == "xml" or (detector.close() and query.named_tree is None):
        raise Unreadable(f"it is XML, and --{method.replace('_', '-')} reads only HTML")
    [root, *_] = parser.close().xpath("/*")
    matches = root.xpath(field.selector) if field.css is None else root.css(field.css)
    for match in matches[:1] if field.kind is Kind.FIRST else matches:
        if not isinstance(match, Node):
            raise Unreadable("the selector gives text, but an element is needed")
        try:
            value = getattr(match, method)()
        except ValueError as error:
            raise Unreadable(str(error)) from None
        yield asdict(value) if isinstance(value, Article) else value
