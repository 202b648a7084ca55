"""The schema.org objects of a page, from its JSON-LD and its microdata, in JSON-LD's shape.

Nothing here recurses, since neither microdata nor a chain of references has a greatest depth.
"""

import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from streamhtml._structured.json_ld import read_json_ld
from streamhtml._structured.markup import Markup
from streamhtml._structured.microdata import read_microdata

Object = dict[str, Any]
#: Fills one object or list. It yields those inside it, and is sent each of them filled.
_Filling = Generator[Any, Any, Any]

_VOCABULARY = re.compile(r"\A(?:(?:https?:)?(?://)?(?:www\.)?schema\.org/|schema:)", re.IGNORECASE)
_ONLY_A_REFERENCE = {"@id", "@type", "@context"}
#: How far an object in a cycle is filled depends on the way to it, and the ways can be countless.
#: So after this many values, such an object is given as it was last filled.
_MOST_VALUES_REFILLED = 100_000


def find_objects(markup: Markup, types: Iterable[str], problems: list[str]) -> list[Object]:
    wanted = {_short_name(_checked(name)).lower() for name in types}
    objects = _read_objects(markup, problems)
    graph = _Graph(markup, objects)
    if graph.has_loose_references(objects) and markup.move_to_top():
        graph.define(_read_objects(markup, []))
    markup.forget_charges()
    return [
        graph.fill(each)
        for each in objects
        if _has_type(each, wanted) and "@type" not in (graph.target_of(each) or {})
    ]


def _checked(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"schema_objects() takes names of types, such as 'Product', not {name!r}")
    return name


def _short_name(name: str) -> str:
    return _VOCABULARY.sub("", name.strip()).rstrip("/")


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _has_type(each: Object, wanted: set[str]) -> bool:
    """With none wanted, any type will do."""
    names = [name for name in _as_list(each.get("@type")) if isinstance(name, str)]
    return any(not wanted or _short_name(name).lower() in wanted for name in names)


def _read_objects(markup: Markup, problems: list[str]) -> list[Object]:
    values = read_json_ld(markup, problems) + _as_json_ld(read_microdata(markup))
    return list(_objects_in(markup, values))


def _objects_in(markup: Markup, values: list[Any]) -> Iterator[Object]:
    """In the order of the page, and each once, though microdata's items may be shared."""
    stack: list[Any] = [values]
    seen = set()
    while stack:
        value = stack.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        markup.charge(0, 0)
        if isinstance(value, dict):
            yield value
            value = [inner for key, inner in value.items() if key != "@context"]
        stack += [inner for inner in reversed(value) if isinstance(inner, dict | list)]


def _as_json_ld(items: list[Object]) -> list[Object]:
    converted: dict[int, Object] = {}
    waiting: list[Object] = []

    def convert(value: Any) -> Any:
        if isinstance(value, list):
            return [convert(each) for each in value]
        if not isinstance(value, dict):
            return value
        if id(value) not in converted:
            converted[id(value)] = {}
            waiting.append(value)
        return converted[id(value)]

    objects: list[Object] = convert(items)
    while waiting:
        item = waiting.pop()
        result = converted[id(item)]
        if types := item.get("type"):
            is_one = isinstance(types, str)
            result["@type"] = _short_name(types) if is_one else list(map(_short_name, types))
        if "id" in item:
            result["@id"] = item["id"]
        if item.get("value"):
            result["value"] = item["value"]
        for name, value in item.get("properties", {}).items():
            key, value = _short_name(name), convert(value)
            result[key] = _as_list(result[key]) + _as_list(value) if key in result else value
    return objects


class _Graph:
    """Copies objects with their references filled in. A copy that is used again is shared."""

    def __init__(self, markup: Markup, objects: list[Object]) -> None:
        self._markup = markup
        self._absolute_ids: dict[str, str] = {}
        self._definitions: dict[str, Object] = {}
        #: By the id() of an original: its copy, that copy's size, and whether it met a cycle.
        self._copies: dict[int, tuple[Any, tuple[int, int], bool]] = {}
        self._open_ids: Counter[str | None] = Counter()
        self._cycles_met = self._values_refilled = 0
        self.define(objects)

    def define(self, objects: list[Object]) -> None:
        """Of the objects with one @id, a reference means the one that says most."""
        for each in objects:
            if (name := self._id_of(each)) is not None and not each.keys() <= _ONLY_A_REFERENCE:
                known = self._definitions.setdefault(name, each)
                if ("@type" in each, len(each)) > ("@type" in known, len(known)):
                    self._definitions[name] = each

    def has_loose_references(self, objects: list[Object]) -> bool:
        return any(
            "@id" in each and _may_refer(each) and not self.target_of(each) for each in objects
        )

    def target_of(self, each: Object) -> Object | None:
        """The object that this one refers to, if it is a reference."""
        name = self._id_of(each)
        target = self._definitions.get(name) if name is not None and _may_refer(each) else None
        return None if target is each else target

    def fill(self, outermost: Object) -> Object:
        stack = [self._fill(outermost)]
        filled: Any = None
        while stack:
            try:
                stack.append(self._fill(stack[-1].send(filled)))
                filled = None
            except StopIteration as finished:
                stack.pop()
                filled = finished.value
        return dict(filled)

    def _fill(self, original: Any) -> _Filling:
        if (known := self._copies.get(id(original))) is not None:
            copy, size, met_cycle = known
            if not met_cycle or self._values_refilled > _MOST_VALUES_REFILLED:
                self._cycles_met += met_cycle
                self._markup.charge(*size)
                return copy
            self._values_refilled += 1 + len(original)
        (characters, values), cycles_met = self._markup.total(), self._cycles_met
        if isinstance(original, dict):
            copy = yield from self._fill_object(original)
        else:
            copy = yield from self._fill_values(original)
        now = self._markup.total()
        size = now[0] - characters, now[1] - values
        self._copies[id(original)] = copy, size, self._cycles_met > cycles_met
        return copy

    def _fill_object(self, original: Object) -> _Filling:
        name, target = self._id_of(original), self.target_of(original)
        filled: Object = {}
        if target is not None and self._open_ids[name]:
            self._cycles_met += 1
        elif target is not None:
            filled = yield target
            repeated = filled.keys() & _ONLY_A_REFERENCE
            original = {key: value for key, value in original.items() if key not in repeated}
        self._markup.charge_text("".join(original))
        self._open_ids[name] += 1
        values = yield from self._fill_values(original.values())
        self._open_ids[name] -= 1
        return filled | dict(zip(original, values, strict=True))

    def _fill_values(self, values: Iterable[Any]) -> _Filling:
        filled = []
        for value in values:
            self._markup.charge_text(value if isinstance(value, str) else "")
            filled.append((yield value) if isinstance(value, dict | list) else value)
        return filled

    def _id_of(self, each: Object) -> str | None:
        name = each.get("@id")
        if not isinstance(name, str) or not name:
            return None
        if name not in self._absolute_ids:
            self._absolute_ids[name] = name if ":" in name[:6] else self._markup.absolute(name)
        return self._absolute_ids[name]


def _may_refer(each: Object) -> bool:
    """A reference may repeat its target's type, or else a few of its properties, such as a name."""
    return "@type" not in each or each.keys() <= _ONLY_A_REFERENCE
