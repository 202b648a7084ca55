"""A tree in the format of html5lib's tree-construction cases."""

PREFIXED = set(
    """xlink:actuate xlink:arcrole xlink:href xlink:role xlink:show xlink:title xlink:type
    xml:lang xml:space xmlns:xlink""".split()
)


def outline(document):
    return "\n".join(line for child in document.root.children for line in _lines(child, "| "))


def _lines(node, indent):
    yield indent + _label(node)
    indent += "  "
    attrs = {_attribute_name(node, name): value for name, value in node.attrs.items()}
    for name in sorted(attrs):
        yield f'{indent}{name}="{attrs[name]}"'
    if (node.name, node.namespace) == ("template", "html"):
        yield f"{indent}content"
        indent += "  "
    for child in node.children:
        assert child.parent == node
        yield from _lines(child, indent)


def _label(node):
    if node.kind == "element":
        return f"<{node.name}>" if node.namespace == "html" else f"<{node.namespace} {node.name}>"
    if node.kind == "text":
        return f'"{node.text}"'
    if node.kind == "comment":
        return f"<!-- {node.text} -->"
    if node.kind == "processing_instruction":
        return f"<?{node.name} {node.text}?>"
    if node.public_id or node.system_id:
        return f'<!DOCTYPE {node.name} "{node.public_id or ""}" "{node.system_id or ""}">'
    return f"<!DOCTYPE {node.name or ''}>"


def _attribute_name(node, name):
    return name.replace(":", " ") if node.namespace != "html" and name in PREFIXED else name
