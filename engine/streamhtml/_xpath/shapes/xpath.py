"""Compiles the XPath queries of one shape once."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

from streamhtml._css.function_names import UNQUOTE
from streamhtml._xpath.numbers import parse_number
from streamhtml._xpath.shapes.splitting import LIKE_A_STAND_IN, split_xpath
from streamhtml._xpath.shapes.steering import Freedom, Rule, rules_of, whole_value
from streamhtml._xpath.shapes.templates import Hole, Template, template_of
from streamhtml._xpath.shapes.uses import Uses
from streamhtml._xpath.syntax import Expression

CACHED_SHAPES = 1024

Compiled = TypeVar("Compiled")
Options = tuple[Hashable, ...]
#: For each parameter that steers compilation: its index, its stand-in and its rule.
Steering = tuple[tuple[int, str, Rule], ...]
#: Some stand-ins, each with the text that its rule wants in its place.
Steered = tuple[tuple[str, str], ...]


class ShapeCache(Generic[Compiled]):
    """Gives the same results as `compile`, but seldom has to call it.

    `compile` takes a query and any hashable options. `check` takes the same, and gives the checked
    expression that `compile` starts from.
    """

    def __init__(
        self, compile: Callable[..., Compiled], check: Callable[..., Expression], is_free: Freedom
    ) -> None:
        self._compile = compile
        self._check = check
        self._is_free = is_free
        self._uses = Uses(CACHED_SHAPES)
        self._known = lru_cache(maxsize=CACHED_SHAPES)(self._learn)
        self._steered = lru_cache(maxsize=CACHED_SHAPES)(self._make_template)

    def compile(self, query: str, *options: Hashable) -> Compiled:
        if (split := split_xpath(query)) and self._uses.add(split[0]):
            shape, parameters = split
            template, steering = self._known(shape, options)
            # A rule may put a parameter among the stand-ins, where it must not be taken for one.
            if steering and not LIKE_A_STAND_IN.search(query):
                template = self._steered(shape, _apply(steering, parameters), options)
            if template:
                return template.fill(parameters)  # type: ignore[no-any-return]
        return self._compile(query, *options)

    def _learn(self, shape: str, options: Options) -> tuple[Template | None, Steering]:
        """The shape's one template, or else the rules that choose among several, or neither."""
        steering = self._find_steering(shape, options)
        if steering == ():
            return self._make_template(shape, (), options), ()
        return None, steering or ()

    def _find_steering(self, shape: str, options: Options) -> Steering | None:
        kept = "".join(shape.split("\0")[::2])
        # The checker decodes the argument of UNQUOTE, which no rule would then see.
        if LIKE_A_STAND_IN.search(kept) or UNQUOTE in kept:
            return None
        rules: dict[str | float, Rule] = {}
        try:
            checked = self._check(shape.replace("\0", ""), *options)
            for value, rule in rules_of(checked, self._is_free):
                rules[value] = rule if rules.get(value, rule) is rule else whole_value
        except (ValueError, RecursionError):
            return None
        return tuple(
            (index, stand_in, rules[_value_of(stand_in)])
            for index, stand_in in enumerate(_stand_ins(shape))
            if _value_of(stand_in) in rules
        )

    def _make_template(self, shape: str, steered: Steered, options: Options) -> Template | None:
        wanted = dict(steered)
        holes: dict[str | float, Hole] = {}
        for index, stand_in in enumerate(_stand_ins(shape)):
            text = wanted.get(stand_in, stand_in)
            if text.startswith(stand_in):
                holes[text] = Hole(index)
                if text.isdigit():
                    holes[float(text)] = Hole(index, parse_number)
        query = "".join([wanted.get(piece, piece) for piece in shape.split("\0")])
        holes[query] = Hole(-1)
        try:
            return template_of(self._compile(query, *options), holes)
        except (ValueError, RecursionError):
            return None


def _apply(steering: Steering, parameters: list[str]) -> Steered:
    return tuple([(stand_in, rule(parameters[i], stand_in)) for i, stand_in, rule in steering])


def _stand_ins(shape: str) -> list[str]:
    return list(dict.fromkeys(shape.split("\0")[1::2]))


def _value_of(stand_in: str) -> str | float:
    return float(stand_in) if stand_in.isdigit() else stand_in
