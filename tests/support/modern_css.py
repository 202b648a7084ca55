"""Random pages and Level 4 selectors, on which a browser, the DOM and the stream must agree."""

import itertools

_NAMES = ["div", "div", "span", "section", "em", "x-y", "x-z", "bdi"]
_ATTRIBUTES = [
    *["", "", "", "class=a", "class='a b'", "class=B", "class='b\fa'", "title=Ab-c", "title=''"],
    *["lang=en", "lang=EN-us", "lang=fr", "lang=''", "dir=rtl", "dir=ltr", "dir=AUTO", "dir=x"],
    *["contenteditable", "contenteditable=FALSE", "contenteditable=x", "is=x-a", "rel=NoFollow"],
]
_TEXTS = ["", "", "", "text", " ", "1", "\u05d0", "<!--c-->"]
_VALUES = {
    "number": ["1", "5", "-.5", "1e1", "5.", "+5", " 5", "x", "1e999", ""],
    "range": ["1", "5", "200", ""],
    "date": ["2020-02-29", "2021-02-29", "2021-01-01", "12021-01-01", "0000-01-01", "21-01-01", ""],
    "month": ["2020-02", "2020-13", "2021-01", "275760-10", ""],
    "week": ["2020-W53", "2021-W53", "2021-W01", "2021-w02", "2019-W09", ""],
    "time": ["01:00", "12:00:30", "12:00:30.5", "23:59", "24:00", "1:00", ""],
    "datetime-local": ["2020-01-01T10:00", "2020-01-01 11:00", "2021-01-01T00:00:01", "2020-01-01"],
}
_TYPES = [
    *_VALUES,
    *"radio radio radio RADIO checkbox text email url tel hidden submit image file color x".split(),
]
_FLAGS = "checked checked disabled required readonly placeholder=x placeholder dir=auto".split()

#: The pseudo-classes that a start tag decides, and the others.
AT_START_TAG = """
    :first-child :first-of-type :nth-of-type(2) :nth-of-type(2n+1) :nth-child(-n+2) :nth-child(3n+5)
    :root :any-link :defined :disabled :enabled :required :optional :read-only :read-write :in-range
    :out-of-range :hover :lang(en) :lang(en-US)
""".split()
LATER = """
    :last-child :only-child :last-of-type :only-of-type :nth-last-of-type(2) :nth-last-child(odd)
    :nth-last-child(-n+2) :empty :checked :default :indeterminate :placeholder-shown :dir(rtl)
    :dir(ltr) :scope
""".split()
_TESTS = """
    .a .a .b .B [title] [title=ab-c] [title^='ab'i] [title|=Ab] [title$=c] [title*=b] [*|title]
    [rel~=nofollow] [type=radio] [class~=a] [|lang]
""".split()


def page(rng, *, forms=True):
    """A well-nested page, which every tree nests alike. Every element has its own id."""
    ids = itertools.count()

    def tag(name, *attributes):
        return f"<{name} id=e{next(ids)} {' '.join(attributes)}>"

    def some(choices, chance=0.2):
        return [choice for choice in choices if rng.random() < chance]

    def field():
        kind = rng.choice(_TYPES)
        values = _VALUES.get(kind, ["", " ", "a", "&#10;", "\u05d0"])
        given = [f"{name}='{rng.choice(values)}'" for name in some(["value", "min", "max"], 0.6)]
        owner = some([f"form=e{rng.randrange(12)}"], 0.1)
        group = rng.choice(["name=a", "name=a", "name=A", "name=''", ""])
        return tag("input", f"type={kind}", group, *given, *owner, *some(_FLAGS))

    def options(depth):
        if depth and rng.random() < 0.3:
            opening = tag("optgroup", *some(["disabled"], 0.4))
            return f"{opening}{options(0)}{options(0)}</optgroup>"
        return tag("option", *some(["selected", "disabled"], 0.3)) + "o</option>"

    def control():
        match rng.choice(["input"] * 5 + ["select", "datalist", "textarea", "button", "progress"]):
            case "input":
                return field()
            case "select" | "datalist" as name:
                opening = tag(name, *some(["multiple", "size=2", "size=1", "disabled", "required"]))
                return opening + "".join(options(1) for _ in range(rng.randrange(4))) + f"</{name}>"
            case name:
                flags = some([*_FLAGS, "type=button", "type=x", "value=1", "command=x"], 0.15)
                return tag(name, *flags) + rng.choice(_TEXTS[:-1]) + f"</{name}>"

    def element(depth, outer):
        if forms and rng.random() < 0.35:
            return control()
        names = _NAMES + [name for name in ["a", *["form"] * forms] if name not in outer]
        name = rng.choice(names + ["fieldset", "fieldset", "legend"] * forms)
        opening = tag(name, rng.choice(_ATTRIBUTES), *some(["href=x", "disabled"], 0.3))
        return f"{opening}{content(depth - 1, {*outer, name})}</{name}>"

    def content(depth, outer):
        parts = [element(depth, outer) for _ in range(rng.randint(0, depth + 1) if depth else 0)]
        return "".join(part + rng.choice(_TEXTS) for part in ["", *parts])

    start = f"<!doctype html>{tag('html')}{tag('head')}{tag('title')}t</title></head>{tag('body')}"
    return f"{start}{content(3, set())}{content(3, set())}</body></html>"


def selector(rng, pseudo_classes=(*AT_START_TAG, *LATER), *, depth=2, has=True):
    def inner(**options):
        options = {"depth": depth - 1, "has": has, **options}
        return selector(rng, pseudo_classes, **options)

    def several(make):
        return ", ".join(make() for _ in range(rng.choice([1, 1, 2])))

    def test():
        kind = rng.random()
        if kind < 0.3:
            return rng.choice(_TESTS)
        if kind < 0.55 or not depth:
            return rng.choice(pseudo_classes)
        if kind < 0.7 and has:
            return f":has({several(lambda: rng.choice(['', '>', '+', '~']) + inner(has=False))})"
        if kind < 0.8:
            end = rng.choice(["", "last-" * has])
            return f":nth-{end}child({rng.choice(['1', '2', 'odd', '-n+2'])} of {several(inner)})"
        return f":{rng.choice(['is', 'where', 'not', 'not'])}({several(inner)})"

    def compound():
        name = rng.choice(["", "", "", "", "*", "div", "span", "input", "x-y"])
        return name + "".join(test() for _ in range(rng.choice([0, 1, 1, 2]) if name else 1))

    rest = [rng.choice([" ", " ", " > ", "+", " ~ "]) + compound() for _ in range(2)]
    return compound() + "".join(rest[: rng.choice([0, 0, 0, 1, 1, 2])])
