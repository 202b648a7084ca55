"""An instance of each public class that can be pickled, made by whichever release is imported."""

import scrapy_streamhtml
import streamhtml
from scrapy_streamhtml import LinkExtractor, Selector, StreamHtmlResponse
from streamhtml import Limits, Query, first, parse
from tests.released import project


def values():
    """Objects that compare by value."""
    markup = "<!DOCTYPE html PUBLIC 'a' 'b'><?target data?><!--note--><a href=/1>One</a><br/>"
    return {
        "tokens": list(streamhtml.tokenize(markup)),
        "text modes": list(streamhtml.TextMode),
        "position": streamhtml.Position(offset=6, line=2, column=3),
        "parse errors": list(parse("<a b b>", profile="diagnostic").errors),
        "limits": [Limits(budget=None), project.LIMITS],
        "fields": dict(project.EVERYTHING.fields),
        "queries": [project.PRICE, project.EVERYTHING, Query({"title": first("title")})],
    }


def tools():
    """Objects that are known by what they do."""
    request = project.request_for("query")
    response = StreamHtmlResponse(
        request.url,
        encoding="utf-8",
        status=203,
        headers={"Content-Type": "text/html; charset=utf-8"},
        body=project.PAGE,
        flags=["cached"],
        request=request,
        tree="html5",
        limits=project.LIMITS,
        scripting=True,
    )
    response.css("title")
    extractor = LinkExtractor(restrict_css="ul", deny=r"/2$")
    extractor.extract_links(response)
    return {
        "response": response,
        "link extractor": extractor,
        "scanner": streamhtml.Scanner(limits=project.LIMITS).on(
            "li a", end=project.note_text, collect_text=True
        ),
        "rewriter": project.REWRITER,
        "loader": scrapy_streamhtml.ItemLoader(item={"name": "Tea"}),
        "add-on": scrapy_streamhtml.Addon(),
    }


def errors():
    """Errors as the engine raises them, since some are subclasses of the public ones."""
    closed = parse("<p>")
    closed.close()
    reopened = "<p>" + "".join(f"<b id={number:05000}>" for number in range(50)) + "<p>a" * 400
    attributes = "<p " + " ".join(f"a{number}" for number in range(100_000)) + ">"
    crowded = StreamHtmlResponse(
        project.SITE, body=attributes, encoding="utf-8", limits=Limits(budget=1)
    )
    return {
        "base": streamhtml.StreamHtmlError("a message"),
        "limit": streamhtml.LimitExceeded("a message"),
        "budget": streamhtml.BudgetExceeded(2.5, 100),
        "input": _raised(lambda: parse("<p>abc", limits=Limits(max_input=5))),
        "token": _raised(lambda: parse("<p class=long>", limits=Limits(max_token=5))),
        "depth": _raised(lambda: parse("<div>" * 9, limits=Limits(max_depth=5))),
        "nodes": _raised(lambda: parse("<br>" * 9, limits=Limits(max_nodes=5))),
        "copies": _raised(lambda: parse(reopened)),
        "closed": _raised(lambda: closed.text),
        "profile": _raised(lambda: parse("<p>").errors),
        "conversion": _raised(lambda: Query({"n": first("p::text", convert=int)}).extract("<p>a")),
        "handover": _raised(lambda: Selector(text="<div>" * 3000 + "<a>").css("a")[0].root),
        "slow handover": _raised(lambda: crowded.selector.root),
    }


def public_names():
    """Every public class and function, which a pickle holds as a module and a name."""
    packages = (streamhtml, scrapy_streamhtml)
    return {
        f"{each.__name__}.{name}": getattr(each, name) for each in packages for name in each.__all__
    }


def _raised(action):
    try:
        action()
    except streamhtml.StreamHtmlError as error:
        return error
    raise AssertionError("nothing was raised")
