"""Seeded pages with few distinct names and values, and queries that often find something there."""

NAMES = "div p a b li ul span td x-y".split()
ATTRIBUTES = ["id", "class", "href", "checked", "lang"]
VALUES = ["a", "b", "a b", "b\fa", "a-b", "ab", "1", "2", " 3.5 ", "", "é", "&amp;"]
TEXTS = ["a", "b", " a  b ", "1", "2", "-0.25", "\n", "é日", "&lt;", "1e2", "A"]
OTHERS = ["<!--a-->", "<br>", "</q>", "<og:t>a</og:t>"] * 5 + ["</html>"]
AXES = [
    *("child", "descendant", "descendant-or-self", "following-sibling", "preceding-sibling"),
    *("parent", "ancestor", "ancestor-or-self", "self", "following", "preceding"),
]
NUMBERS = ["0", "1", "1", "2", "2", "3", "1.5", ".1", "1.14", "1e10", "0.00000123", "12345.678"]


def page(rng, size=40):
    pieces = []
    open_names = []
    for _ in range(rng.randint(size // 4, size)):
        roll = rng.random()
        if roll < 0.4:
            open_names.append(rng.choice(NAMES))
            attributes = rng.sample(ATTRIBUTES, rng.choice([0, 0, 1, 1, 2, 3]))
            pieces.append(f"<{open_names[-1]}{''.join(_attribute(rng, a) for a in attributes)}>")
        elif roll < 0.68 and open_names:
            pieces.append(f"</{open_names.pop()}>")
        elif roll < 0.93:
            pieces.append(rng.choice(TEXTS))
        else:
            pieces.append(rng.choice(OTHERS))
    return "".join(pieces) + "<hr>"


def _attribute(rng, name):
    return f" {name}" if rng.random() < 0.1 else f' {name}="{rng.choice(VALUES)}"'


def _literal(rng):
    return '"{}"'.format(rng.choice([*VALUES[:3], *VALUES[4:], *TEXTS[:6], "div", " "]))


def css(rng):
    selectors = [_complex(rng, 2) + _pseudo_element(rng) for _ in range(rng.choice([1] * 5 + [2]))]
    return ", ".join(selectors)


def _pseudo_element(rng):
    return rng.choice(["", "", "::text", " ::text", f"::attr({rng.choice(ATTRIBUTES)})"])


def _complex(rng, depth):
    selector = _compound(rng, depth)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        selector += rng.choice([" ", " ", " > ", " + ", " ~ "]) + _compound(rng, depth)
    return selector


def _compound(rng, depth):
    name = rng.choice([*NAMES, "*", "*", "*", "*", "*", "*", r"og\:t"])
    return name + "".join(_simple(rng, depth) for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))


def _simple(rng, depth):
    attribute = rng.choice(ATTRIBUTES)
    series = rng.choice(["1", "2", "odd", "2n", "n+2", "-n+2", "3n-1"])
    operator = rng.choice(["=", "~=", "|=", "^=", "$=", "*=", "!="])
    choices = [
        *(".a", ".b", "#a", f"[{attribute}]"),
        f"[{attribute}{operator}{_literal(rng)}{rng.choice(['', '', '', ' i'])}]",
        f"[{attribute}{operator}{rng.choice('ab')}]",
        f":nth-{rng.choice(['child', 'last-child', 'of-type', 'last-of-type'])}({series})",
        f":{rng.choice(['first', 'last', 'only'])}-{rng.choice(['child', 'child', 'of-type'])}",
        f":contains({_literal(rng)})",
        rng.choice([":empty", ":root", ":checked", ":link", ":lang(a)", ":hover", ":enabled"]),
    ]
    if depth:
        choices += [
            f":not({_complex(rng, depth - 1)})",
            f":has({rng.choice(['', '', '> ', '+ ', '~ '])}{_complex(rng, depth - 1)})",
            f":is({_compound(rng, 0)}, {_compound(rng, 0)})",
        ]
    return rng.choice(choices)


def xpath(rng):
    return rng.choice([_nodes] * 6 + [_string, _number, _boolean])(rng, 3, False)


def path(rng, depth=2, axes=AXES, starts=("//", "//", ".//", "/", "", "")):
    """lxml gets following:: wrong from an attribute, so one is only ever followed by ".."."""
    steps = [_step(rng, depth, axes) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
    text = rng.choice(starts) + steps[0]
    for step in steps[1:]:
        text += rng.choice(["/", "/", "//"]) + step
    attribute = f"/@{rng.choice([*ATTRIBUTES, '*'])}"
    return text + rng.choice([""] * 6 + ["/text()", attribute, attribute + "/.." * (axes is AXES)])


def _step(rng, depth, axes):
    if axes is AXES and rng.random() < 0.08:
        return rng.choice([".", ".."])
    axis = f"{rng.choice(axes)}::" if rng.random() < 0.4 else ""
    test = rng.choice([*NAMES, *["*"] * 8, "node()", "node()", "text()", "comment()"])
    count = rng.choice([0, 0, 1, 1, 2]) if depth else 0
    return axis + test + "".join(_predicate(rng, depth - 1, test) for _ in range(count))


def _predicate(rng, depth, test="node()"):
    if not test.endswith(")") and rng.random() < 0.1:
        return f"[has-class({_literal(rng)})]"
    choices = [_boolean] * 5 + [_number, _nodes, _string, _position, _position]
    return f"[{rng.choice(choices)(rng, depth, True)}]"


def _position(rng, depth, inside):
    return rng.choice(["1", "2", "last()", "last()-1", "position()>1", "position()<3"])


def _nodes(rng, depth, inside):
    roll = rng.random()
    if inside and roll < 0.6:
        attribute = f"@{rng.choice(ATTRIBUTES)}"
        return rng.choice([attribute, attribute, ".", "text()", _step(rng, depth, AXES)])
    if depth <= 0 or roll < 0.85:
        return path(rng, max(depth - 1, 0))
    first, second = path(rng, depth - 1), path(rng, depth - 1)
    operation = rng.choice(["difference", "intersection", "leading", "trailing"])
    return rng.choice(
        [
            f"{first} | {second}",
            f"({first} | {second})[position() = 2]",
            f"(//*[{_boolean(rng, depth - 1, True)}]){_predicate(rng, depth - 1)}/..",
            f"({first})[{_position(rng, 0, True)}]",
            f"set:{operation}({first}, {second})",
            f"set:distinct({first})",
            f"id(normalize-space({_string(rng, depth - 1, inside)}))",
        ]
    )


def _any(rng, depth, inside):
    return rng.choice([_nodes, _nodes, _string, _number, _boolean])(rng, depth, inside)


def _fill(rng, template, depth, inside):
    makers = {"N": _nodes, "S": _string, "D": _number, "B": _boolean, "A": _any}
    return "".join(
        makers[letter](rng, depth - 1, inside) if letter in makers else letter
        for letter in template
    )


def _string(rng, depth, inside):
    if depth < 0 or rng.random() < 0.35:
        return _literal(rng)
    templates = [
        *("string(A)", "string()", "name()", "name(N)", "local-name(N)", "namespace-uri(N)"),
        *("concat(A, A)", "normalize-space(A)", "normalize-space()", "translate(A, S, S)"),
        *("substring(A, D)", "substring(A, D, D)", "substring-before(A, S)"),
        *("substring-after(A, S)", r're:replace(string(A), "[ab\f]", "g", "x")'),
    ]
    return _fill(rng, rng.choice(templates), depth, inside)


def _number(rng, depth, inside):
    if depth < 0 or rng.random() < 0.35:
        return rng.choice(NUMBERS + ["position()", "last()"] * inside)
    templates = [
        *("count(N)", "count(N)", "sum(N)", "number(A)", "string-length(A)", "string-length()"),
        *("floor(A)", "ceiling(D)", "round(D)", "-(A)", "(D + (A))", "(D - D)", "(D * D)"),
        *("(D div D)", "(D mod D)"),
    ]
    return _fill(rng, rng.choice(templates), depth, inside)


def _boolean(rng, depth, inside):
    if depth < -1:
        return rng.choice(["true()", "false()"])
    operator = rng.choice(["=", "=", "=", "!=", "<", "<=", ">", ">="])
    templates = [
        *(f"(A) {operator} (A)", f"(N) {operator} S", f"D {operator} D", "(B and (A))"),
        *("(B or B)", "not(A)", "boolean(A)", "contains(A, S)", "starts-with(A, S)"),
        *("contains(N, S)", 're:test(string(A), "^a|1", "i")', "set:has-same-node(N, N)"),
    ]
    return _fill(rng, rng.choice(templates), depth, inside)


def after_much_walking(nodes):
    """The same set of nodes, but found once the evaluator has turned to its tables."""
    return f"{'/descendant-or-self::node()' * 20}[false()] | ({nodes})"
