"""The Open Graph protocol: https://ogp.me/"""

import re
from typing import Any

from streamhtml._structured.markup import Markup

#: The prefixes that need no declaration.
_NAMESPACES = {"og": "http://ogp.me/ns#"} | {
    prefix: f"http://ogp.me/ns/{prefix}#"
    for prefix in ("article", "book", "music", "product", "profile", "video")
}
_DECLARATION = re.compile(r"\b(\w+):\s*(\S+)")


def read_opengraph(markup: Markup) -> list[dict[str, Any]]:
    """One object for each head that has properties."""
    objects = []
    for declarers, metas in markup.heads():
        namespaces: dict[str, str] = {}
        for element in declarers:
            if declarations := markup.attribute(element, b"prefix"):
                markup.charge_text(declarations)
                namespaces.update(_DECLARATION.findall(declarations))
        properties = []
        for meta in metas:
            if (name := markup.attribute(meta, b"property")) is None:
                continue
            prefix = name.partition(":")[0]
            namespace = _NAMESPACES.get(prefix) or namespaces.get(prefix)
            if namespace and (content := markup.attribute(meta, b"content")) is not None:
                markup.charge_text(name)
                markup.charge_text(content)
                namespaces[prefix] = namespace
                properties.append((name, content))
        if properties:
            objects.append({"namespace": namespaces, "properties": properties})
    return objects
