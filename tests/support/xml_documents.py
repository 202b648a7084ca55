"""Seeded XML, well-formed and broken, and what expat reads in it."""

from xml.parsers import expat

#: Many are special in HTML, or differ only in case.
NAMES = """
    a A b item Item link title script style textarea br img p li tr td html body plaintext svg
    pubDate g:price G:price g:Price _x x-y.z é Товар:ид
""".split()
ATTRIBUTES = "id ID class href checked isPermaLink xml:lang xmlns xmlns:g g:id _ é".split()
CHARACTERS = [
    *(
        "a",
        "b",
        "ab",
        " ",
        "  ",
        "\t",
        "\n",
        "\r",
        "\r\n",
        "é",
        "€",
        "😀",
        "\x7f",
        "\x85",
        "\u2028",
    ),
    *(">", "]", "] ]>", "/", "=", "?", "-", ";", "#", "[", "!", "/>", "word" * 20),
]
REFERENCES = [
    *("&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&amp;amp;", "&#38;", "&#x3C;", "&#0000097;"),
    *("&#9;", "&#10;", "&#13;", "&#32;", "&#128;", "&#x9f;", "&#xE9;", "&#x1F600;"),
]
#: What is only text in a comment, an instruction or a CDATA section.
LOOKALIKES = ["<a>", "</a>", "</item>", "<", "&amp;", "&", "<![CDATA[", "<?p ", "<!", "'", '"']
DECLARATIONS = [
    "<!ELEMENT a (b|item)*>",
    "<!ATTLIST a id CDATA #IMPLIED>",
    "<!ENTITY e ']><a>'>",
    '<!ENTITY f "it\'s <!-- ">',
    "<!ENTITY % g SYSTEM 'g.dtd'>",
    '<!NOTATION n PUBLIC "n">',
    "<!-- it's ]> -->",
    '<?p " ]> ?>',
    "\n",
]
SCRAPS = [
    *LOOKALIKES,
    *(
        "<a ",
        "<a b='",
        '<item id="',
        "</",
        "<!--",
        "-->",
        "<!-->",
        "--",
        "]]>",
        "?>",
        "<?xml ",
        ">",
    ),
    *("<!DOCTYPE a [", "&#", "&#x0;", "&nbsp;", "&copy=", "\0", "\x0b", "\ufeff", "<br>", "</A>"),
    *("<br />", "<br /><b>"),
]


def _some(rng, pieces, most=4):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def _without(closer, text):
    while closer in text:
        text = text.replace(closer, "")
    return text


def _space(rng):
    return rng.choice([" ", " ", "\n", "\r\n\t"])


def _maybe_space(rng):
    return rng.choice(["", "", "", _space(rng)])


def _aside(rng):
    data = _some(rng, CHARACTERS + LOOKALIKES)
    if rng.random() < 0.5:
        return f"<!--{_without('--', data).removesuffix('-')}-->"
    target = rng.choice(["p", "xml-stylesheet", "xmlfoo", "é", "g:p"])
    return f"<?{target}{data and _space(rng)}{_without('?>', data)}?>"


def _attributes(rng):
    for name in rng.sample(ATTRIBUTES, rng.choice([0, 0, 1, 1, 3])):
        quote, other = rng.sample("'\"", 2)
        value = _some(rng, [*CHARACTERS, *REFERENCES, other, f"={other}"])
        yield f"{_space(rng)}{name}{_maybe_space(rng)}={_maybe_space(rng)}{quote}{value}{quote}"


def _element(rng, depth):
    name = rng.choice(NAMES)
    tag = f"<{name}{''.join(_attributes(rng))}{_maybe_space(rng)}"
    if rng.random() < 0.15:
        return f"{tag}/>"
    children = "".join(_child(rng, depth + 1) for _ in range(rng.randint(0, 6 - depth)))
    return f"{tag}>{children}</{name}{_maybe_space(rng)}>"


def _child(rng, depth):
    kind = rng.random()
    if kind < 0.45:
        return _element(rng, depth)
    if kind < 0.8:
        return _without("]]", _some(rng, [*CHARACTERS, *REFERENCES, "'", '"'])).rstrip("]")
    if kind < 0.9:
        return f"<![CDATA[{_without(']]>', _some(rng, CHARACTERS + LOOKALIKES))}]]>"
    return _aside(rng)


def _doctype(rng):
    identifiers = rng.choice(["", " SYSTEM 'a>[.dtd'", ' PUBLIC "-//A\'s//EN" "http://a.test/<"'])
    subset = rng.choice(["", f"{_maybe_space(rng)}[{_some(rng, DECLARATIONS)}]"])
    return f"<!DOCTYPE {rng.choice(['rss', 'Shop'])}{identifiers}{subset}{_maybe_space(rng)}>"


def _miscellany(rng):
    return "".join(rng.choice([_aside, _space])(rng) for _ in range(rng.randint(0, 2)))


def well_formed(rng):
    """A document without its XML declaration."""
    doctype = _doctype(rng) if rng.random() < 0.3 else ""
    return _miscellany(rng) + doctype + _miscellany(rng) + _element(rng, 0) + _miscellany(rng)


def broken(rng):
    text = well_formed(rng)
    for _ in range(rng.randint(1, 5)):
        start = rng.randint(0, len(text))
        text = text[:start] + _some(rng, SCRAPS, 2) + text[start + rng.choice([0, 0, 1, 5]) :]
    return text


def read_by_expat(data):
    """The document's nodes as (kind, name, attributes or text, children), or an ExpatError."""
    parser = expat.ParserCreate()
    parser.specified_attributes = True
    stack = [[]]

    def start(name, attributes):
        stack[-1].append(("element", name, list(attributes.items()), children := []))
        stack.append(children)

    def text(data):
        if stack[-1] and stack[-1][-1][0] == "text":
            data = stack[-1].pop()[2] + data
        stack[-1].append(("text", None, data, []))

    def doctype(name, system_id, public_id, _):
        stack[-1].append(("doctype", name, (public_id, system_id), []))
        stack.append([])  # for the comments of its subset, which are no nodes

    parser.StartElementHandler, parser.CharacterDataHandler = start, text
    parser.StartDoctypeDeclHandler = doctype
    parser.EndElementHandler = parser.EndDoctypeDeclHandler = lambda *_: stack.pop()
    parser.CommentHandler = lambda data: stack[-1].append(("comment", None, data, []))
    parser.ProcessingInstructionHandler = lambda target, data: stack[-1].append(
        ("processing_instruction", target, data, [])
    )
    parser.Parse(data, True)
    return stack[0]


def nodes_of(parent):
    """The children of one of our nodes, in the form that read_by_expat() gives."""
    return [(node.kind, node.name, _own_data(node), nodes_of(node)) for node in parent.children]


def _own_data(node):
    if node.kind == "element":
        return list(node.attrs.items())
    return (node.public_id, node.system_id) if node.kind == "doctype" else node.text
