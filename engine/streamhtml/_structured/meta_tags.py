"""Open Graph (https://ogp.me/) and Twitter cards, wherever their <meta> tags stand."""

import re
from typing import Any

from streamhtml._structured.markup import Markup

Pair = tuple[str, str]

#: The prefixes that need no declaration.
_NAMESPACES = {"og": "http://ogp.me/ns#"} | {
    prefix: f"http://ogp.me/ns/{prefix}#"
    for prefix in ("article", "book", "music", "product", "profile", "video")
}
_DECLARATION = re.compile(r"\b(\w+):\s*(\S+)")


def read_meta_tags(markup: Markup) -> tuple[list[dict[str, Any]], list[Pair]]:
    """Open Graph as a list of at most one object, and the Twitter cards."""
    properties, names, cards = markup.meta_tags()
    markup.charge_pairs(cards)
    if not (properties or names):
        return [], cards
    namespaces: dict[str, str] = {}
    for declarations in markup.prefixes():
        markup.charge_text(declarations)
        namespaces.update(_DECLARATION.findall(declarations))
    # Some pages write `name` throughout. On the others it only repeats `property`.
    found = _in_namespaces(properties, namespaces) or _in_namespaces(names, namespaces)
    markup.charge_pairs(found)
    return [{"namespace": namespaces, "properties": found}] if found else [], cards


def _in_namespaces(pairs: list[Pair], namespaces: dict[str, str]) -> list[Pair]:
    """Adds to `namespaces` those that are used without being declared."""
    found = []
    for pair in pairs:
        prefix = pair[0].partition(":")[0]
        if namespace := _NAMESPACES.get(prefix) or namespaces.get(prefix):
            namespaces[prefix] = namespace
            found.append(pair)
    return found
