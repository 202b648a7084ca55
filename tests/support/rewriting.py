"""Small ways to run a Scanner or a Rewriter, and well-formed pages to run them on."""

from streamhtml import Rewriter, Scanner

BLOCKS = ["div", "section", "ul", "p"]
INLINES = ["span", "b", "em", "x-y"]
ATTRIBUTES = ['class="a"', "class='b a'", "CLASS=b", 'id="i"', "href=/x-y", "hidden", 'title = "é"']
TEXTS = ["one", " two ", "é日本", "&amp;", "1 > 0", "\n"]
LEAVES = ["<br>", '<img src="a.png">', "<!-- c -->"]


def outline(page, **options):
    """The page as a Scanner nests it, with every end tag written out."""
    scanner = Scanner(**options).on(
        "*",
        element=lambda element, parts: parts.append(f"<{element.name}>"),
        end=lambda element, parts: parts.append(f"</{element.name}>"),
    )
    scanner.on(None, text=lambda text, parts: parts.append(text.text))
    return "".join(scanner.scan(page, []))


def edited(page, selector, **edits):
    """Each edit is a handler without its state. The page is rewritten whole and byte by byte."""
    handlers = {kind: lambda part, _, edit=edit: edit(part) for kind, edit in edits.items()}
    rewriter = Rewriter().on(selector, **handlers)
    data = page.encode()
    output = rewriter.rewrite(data, encoding="utf-8")
    chunks = (data[index : index + 1] for index in range(len(data)))
    assert b"".join(rewriter.iter_rewrite(chunks, encoding="utf-8")) == output
    return output.decode()


def well_formed(rng, names=BLOCKS, depth=4):
    return "".join(_node(rng, names, depth) for _ in range(rng.randint(1, 4)))


def _node(rng, names, depth):
    if names != ["li"] and (depth <= 0 or rng.random() < 0.3):
        return rng.choice(TEXTS + LEAVES)
    name = rng.choice(names)
    by_name = {text[:4].lower(): text for text in rng.sample(ATTRIBUTES, rng.randint(0, 3))}
    attributes = "".join(f" {text}" for text in by_name.values())
    inner = ["li"] if name == "ul" else INLINES if name in ["p", *INLINES] else BLOCKS + INLINES
    return f"<{name}{attributes}>{well_formed(rng, inner, depth - 1)}</{name}>"
