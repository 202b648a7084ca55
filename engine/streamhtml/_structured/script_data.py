"""The data that a page's scripts hold under a name."""

import re
from typing import Any

from streamhtml._structured.assignments import assigned_to
from streamhtml._structured.lenient_json import TooDeeplyNested, check_depth, parse_values
from streamhtml._structured.markup import Markup

#: Scripts that wait for consent or for a loader have types of all sorts, so only these are skipped.
_NOT_CODE = re.compile("json|html|template|tmpl|handlebars", re.IGNORECASE)


def read_script_data(markup: Markup, name: str) -> Any:
    if not isinstance(name, str):
        raise TypeError(f"script_data() takes a script's id or a variable's name, not {name!r}")
    try:
        return _find(markup, name)
    except ValueError as error:
        raise ValueError(f"script_data() cannot read {name!r}: {error}") from None


def _find(markup: Markup, name: str) -> Any:
    scripts = markup.scripts()
    problem = None
    for script in (each for each in scripts if markup.attribute(each, b"id") == name):
        try:
            values = parse_values(markup, markup.text(script))
        except TooDeeplyNested:
            raise
        except ValueError as error:
            problem = f"the script with that id is not valid JSON ({error})"
        else:
            if values:
                return values[0] if len(values) == 1 else values
    last_part = name.rpartition(".")[2]
    for script in scripts:
        if _NOT_CODE.search(markup.attribute(script, b"type") or ""):
            continue
        if last_part not in (text := markup.text(script)):
            continue
        for source, depth, count in assigned_to(markup, text, name):
            # Its library is slow to import, and few programs need it.
            from streamhtml._structured.literals import NotALiteral, parse_literal

            check_depth(depth)
            markup.forget_charges()
            markup.charge_text(source)
            markup.charge(0, count)
            markup.check_budget()
            try:
                return parse_literal(markup, source)
            except NotALiteral:
                problem = "what is assigned to it is not a literal, and only running it could tell"
    if problem:
        raise ValueError(problem)
    return None
