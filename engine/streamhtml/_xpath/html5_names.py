"""In the html5 tree, XPath's name tests match in any ASCII case."""

from functools import lru_cache

from streamhtml._css.writing import ascii_lower, in_lower_case
from streamhtml._dom.foreign_names import MATHML_ATTRIBUTES, SVG_ATTRIBUTES, SVG_ELEMENTS
from streamhtml._xpath.parser import name_tests

_ADJUSTED = frozenset(name.lower() for name in SVG_ELEMENTS + SVG_ATTRIBUTES + MATHML_ATTRIBUTES)


def case_may_differ(name: str) -> bool:
    """Whether the tree may spell a query's name in another case."""
    return name in _ADJUSTED or name != ascii_lower(name)


@lru_cache(maxsize=256)
def with_names_in_any_case(query: str) -> str:
    """Rewrites a query for lxml, which compares names exactly. An invalid one is left as it is."""
    try:
        spans = name_tests(query)
    except (ValueError, RecursionError):
        return query
    for start, end in reversed(spans):
        if case_may_differ(name := query[start:end]):
            test = f"*[{in_lower_case('name()')} = '{ascii_lower(name)}']"
            query = query[:start] + test + query[end:]
    return query
