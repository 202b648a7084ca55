"""The grammar of selectors, with parsel's extensions: https://drafts.csswg.org/selectors-4/#grammar

Mistakes raise the exceptions that cssselect has for them, which are the ones that spiders catch.
"""

from contextlib import suppress
from typing import NamedTuple, NoReturn

from cssselect import ExpressionError, SelectorSyntaxError
from tinycss2.nth import parse_nth

from streamhtml._css import pseudo_classes, pseudo_elements
from streamhtml._css.syntax import (
    NOTHING,
    SCOPE,
    Attribute,
    ClassOrId,
    Compound,
    Logical,
    Nth,
    PseudoClass,
    PseudoElement,
    Selector,
    Simple,
)
from streamhtml._css.tokens import Cursor, Token, split_at_commas, text_of, tokenize
from streamhtml._css.writing import ascii_lower

_FIRST, _LAST = Nth(0, 1), Nth(0, 1, from_end=True)
_FIRST_OF_TYPE, _LAST_OF_TYPE = _FIRST._replace(of_type=True), _LAST._replace(of_type=True)
_PLACES = {
    "first-child": (_FIRST,),
    "last-child": (_LAST,),
    "only-child": (_FIRST, _LAST),
    "first-of-type": (_FIRST_OF_TYPE,),
    "last-of-type": (_LAST_OF_TYPE,),
    "only-of-type": (_FIRST_OF_TYPE, _LAST_OF_TYPE),
}
_NTH = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")


class _Unknown(ExpressionError):
    """A name that browsers do not know either, so that `:is()` may skip the selector."""


class _Place(NamedTuple):
    """Where a selector stands."""

    is_xml: bool
    in_has: bool = False


def parse(css: str, *, is_xml: bool = False) -> tuple[Selector, ...]:
    parts = split_at_commas(tokenize(css))
    return tuple(_selector(Cursor(part), _Place(is_xml)) for part in parts)


def _selector(cursor: Cursor, place: _Place, *, is_relative: bool = False) -> Selector:
    compounds: list[Compound] = []
    cursor.skip_space()
    is_bare = cursor.peek() == ":" and cursor.peek(1) == ":"
    while True:
        combinator = cursor.take_symbol(">", "+", "~") if compounds or is_relative else ""
        cursor.skip_space()
        compound, pseudo_element = _compound(cursor, combinator or " ", place)
        compounds.append(compound)
        if pseudo_element:
            cursor.expect_end(f"the selector to end after ::{pseudo_element.name}")
        has_space = cursor.skip_space()
        if cursor.at_end:
            return Selector(tuple(compounds), pseudo_element, is_bare)
        if not has_space and cursor.peek() not in (">", "+", "~"):
            cursor.refuse("a combinator")


def _compound(
    cursor: Cursor, combinator: str, place: _Place
) -> tuple[Compound, PseudoElement | None]:
    start = cursor.peek()
    tests: list[Simple] = []
    pseudo_element = None
    prefix = _namespace_prefix(cursor, place)
    if prefix == "" and not place.is_xml:
        tests.append(NOTHING)  # In HTML, every element has a namespace.
    name = ""
    if token := cursor.take("ident"):
        name = _name(prefix, text_of(token), place)
    elif not cursor.take_symbol("*") and prefix is not None:
        cursor.refuse("an element name")
    elif prefix not in (None, "", "*"):
        name = f"{prefix}|*"
    while pseudo_element is None:
        if token := cursor.take("hash"):
            tests.append(ClassOrId(Attribute("id", "=", text_of(token))))
        elif token := cursor.take("[] block"):
            tests.append(_attribute(Cursor(token.content), place))
        elif not (symbol := cursor.take_symbol(".", ":", "&")):
            break
        elif symbol == ".":
            word = text_of(cursor.expect("a class name", "ident"))
            tests.append(ClassOrId(Attribute("class", "~=", word)))
        elif symbol == "&":
            tests.append(SCOPE)
        elif cursor.take_symbol(":") or _is_old_pseudo_element(cursor.peek()):
            token = cursor.expect("a pseudo-element", "ident", "function")
            pseudo_element = _pseudo_element(token, place)
        else:
            tests += _pseudo_class(cursor.expect("a pseudo-class", "ident", "function"), place)
    if cursor.peek() is start:
        cursor.refuse("a selector")
    return Compound(combinator, name, tuple(tests)), pseudo_element


def _namespace_prefix(cursor: Cursor, place: _Place) -> str | None:
    """Reads `*|` or `|`. In HTML there is no way to declare another prefix, and in XML no need."""
    prefix = ""
    if cursor.peek(1) == "|":
        token = cursor.take("ident")
        if token and not place.is_xml:
            raise SelectorSyntaxError(
                f"Undefined namespace prefix {token.value!r}. A colon in a name is written \\:"
            )
        prefix = text_of(token) if token else cursor.take_symbol("*")
    return prefix if cursor.take_symbol("|") else None


def _name(prefix: str | None, local_name: str, place: _Place) -> str:
    if not place.is_xml:
        return ascii_lower(local_name)
    if prefix == "*":
        return f"*|{local_name}"
    return f"{prefix}:{local_name}" if prefix else local_name


def _attribute(cursor: Cursor, place: _Place) -> Attribute:
    cursor.skip_space()
    prefix = _namespace_prefix(cursor, place)
    in_any_namespace = prefix == "*"
    name = _name(prefix, text_of(cursor.expect("an attribute name", "ident")), place)
    cursor.skip_space()
    if cursor.at_end:
        return Attribute(name, in_any_namespace=in_any_namespace)
    operator = cursor.take_symbol("=", "~=", "|=", "^=", "$=", "*=", "!")
    if not operator or (operator == "!" and not cursor.take_symbol("=")):
        cursor.refuse("an operator")
    cursor.skip_space()
    value = text_of(cursor.expect("a name or a quoted string", "ident", "string"))
    cursor.skip_space()
    flag = ""
    if cursor.peek().type == "ident" and ascii_lower(cursor.peek().value) in ("i", "s"):
        flag = ascii_lower(text_of(cursor.take("ident")))
    cursor.expect_end("']'")
    return Attribute(name, "!=" if operator == "!" else operator, value, flag, in_any_namespace)


def _pseudo_class(token: Token, place: _Place) -> tuple[Simple, ...]:
    name = ascii_lower(text_of(token))
    if token.type == "function":
        return (_function(name, token.arguments, place),)
    if name in _PLACES:
        return _PLACES[name]
    if place.is_xml and name not in pseudo_classes.IN_XML:
        _refuse_in_xml(f":{text_of(token)}", ". A name with a prefix is written prefix|name")
    if name in pseudo_classes.UNSUPPORTED:
        raise ExpressionError(f"The pseudo-class :{name} is not supported")
    if name in pseudo_classes.NEVER_MATCH:
        return (NOTHING,)
    if name not in pseudo_classes.NAMES:
        raise _Unknown(f"The pseudo-class :{name} is unknown")
    return (PseudoClass(name),)


def _refuse_in_xml(pseudo: str, advice: str = "") -> NoReturn:
    raise ExpressionError(f"{pseudo} has no meaning in XML{advice}")


def _function(name: str, tokens: list[Token], place: _Place) -> Simple:
    if name in _NTH:
        return _nth(name, tokens, place)
    if place.is_xml and name in ("dir", "state", "host", "host-context"):
        _refuse_in_xml(f":{name}()")
    match name:
        case "is" | "where":
            return Logical("is", _forgiving_list(tokens, place))
        case "matches" | "-webkit-any":
            return Logical("is", _list(tokens, place))
        case "not":
            return Logical("not", _list(tokens, place))
        case "has":
            if place.in_has:
                raise SelectorSyntaxError(":has() is not allowed inside :has()")
            return Logical("has", _list(tokens, place._replace(in_has=True), is_relative=True))
        case "lang":
            return PseudoClass(name, tuple(map(_name_or_string, split_at_commas(tokens))))
        case "contains":
            return PseudoClass(name, (_name_or_string(tokens),))
        case "dir":
            return PseudoClass(name, (ascii_lower(_only(tokens, "a direction", "ident")),))
        case "state":
            _only(tokens, "a name", "ident")
            return NOTHING
        case "host" | "host-context":
            _check_compound(tokens)
            return NOTHING
    raise _Unknown(f"The pseudo-class :{name}() is unknown")


def _list(tokens: list[Token], place: _Place, *, is_relative: bool = False) -> tuple[Selector, ...]:
    selectors = []
    for part in split_at_commas(tokens):
        selector = _selector(Cursor(part), place, is_relative=is_relative)
        if pseudo_element := selector.pseudo_element:
            # `:is(a::text)` must not be skipped, and so silently select nothing.
            is_ours = pseudo_element.name in pseudo_elements.READERS
            error = ExpressionError if is_ours else SelectorSyntaxError
            raise error(f"::{pseudo_element.name} is not allowed inside a pseudo-class")
        selectors.append(selector)
    return tuple(selectors)


def _forgiving_list(tokens: list[Token], place: _Place) -> tuple[Selector, ...]:
    """Skips what a browser would skip. What only we cannot answer is still an error."""
    selectors: list[Selector] = []
    for part in split_at_commas(tokens):
        with suppress(SelectorSyntaxError, _Unknown):
            selectors += _list(part, place)
    return tuple(selectors)


def _nth(name: str, tokens: list[Token], place: _Place) -> Nth:
    of_type = name.endswith("of-type")
    selectors: tuple[Selector, ...] = ()
    for index, token in enumerate(tokens):
        if not of_type and token.type == "ident" and ascii_lower(token.value) == "of":
            tokens, selectors = tokens[:index], _list(tokens[index + 1 :], place)
            break
    try:
        series = parse_nth(tokens)
    except (AttributeError, StopIteration, ValueError):  # how it fails on "", "+" and "n-"
        series = None
    if series is None:
        raise _Unknown(f"Expected a number, 'odd', 'even' or An+B in :{name}()")
    return Nth(series[0], series[1], "last" in name, of_type, selectors)


def _is_old_pseudo_element(token: Token) -> bool:
    return token.type == "ident" and ascii_lower(token.value) in pseudo_elements.WITH_ONE_COLON


def _pseudo_element(token: Token, place: _Place) -> PseudoElement:
    name = ascii_lower(text_of(token))
    is_function = token.type == "function"
    if not pseudo_elements.is_known(name, is_function=is_function):
        raise _Unknown(f"The pseudo-element ::{name}{'()' * is_function} is unknown")
    if place.is_xml and name not in pseudo_elements.IN_XML:
        _refuse_in_xml(f"::{name}")
    if not is_function:
        return PseudoElement(name)
    if name == "slotted":
        _check_compound(token.arguments)
        return PseudoElement(name, "")
    cursor = Cursor(token.arguments)
    cursor.skip_space()
    prefix = _namespace_prefix(cursor, place)
    argument = text_of(cursor.expect("a name or a quoted string", "ident", "string"))
    cursor.expect_end("')'")
    return PseudoElement(name, _name(prefix, argument, place))


def _check_compound(tokens: list[Token]) -> None:
    cursor = Cursor(tokens)
    cursor.skip_space()
    if _compound(cursor, " ", _Place(is_xml=False, in_has=True))[1]:
        raise SelectorSyntaxError("A pseudo-element is not allowed inside parentheses")
    cursor.expect_end("')'")


def _name_or_string(tokens: list[Token]) -> str:
    return _only(tokens, "a name or a quoted string", "ident", "string")


def _only(tokens: list[Token], description: str, *types: str) -> str:
    cursor = Cursor(tokens)
    cursor.skip_space()
    text = text_of(cursor.expect(description, *types))
    cursor.expect_end("')'")
    return text
