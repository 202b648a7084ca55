"""The parts of Scrapy's responses that have no public interface, or that differ by version."""

from functools import lru_cache
from types import MemberDescriptorType
from typing import Any, TypeVar

from scrapy.http import JsonResponse, Response, TextResponse, XmlResponse

from scrapy_streamhtml._compat.parts import RESPONSE_SELECTOR

R = TypeVar("R", bound=Response)

#: Scrapy has to_dict() and from_dict() from 2.19 on.
HAS_DICT_FORM = hasattr(Response, "to_dict")


def recast(response: Response, cls: type[R]) -> R:
    """A shallow copy in another class, which must have every slot of the response that is wanted.

    replace() would not do: it has Scrapy detect the encoding, which can take tens of
    milliseconds, and it loses attributes that a subclass or a middleware has set.
    """
    copied = cls.__new__(cls)
    for slot in _slots_of(cls):  # type: ignore[arg-type]
        try:  # noqa: SIM105 (suppress() would take most of this function's time)
            slot.__set__(copied, slot.__get__(response))
        except (AttributeError, TypeError):
            pass
    if attributes := getattr(response, "__dict__", None):
        getattr(copied, "__dict__", {}).update(attributes)
    return copied


@lru_cache(maxsize=64)
def _slots_of(cls: type) -> list[MemberDescriptorType]:
    members = (member for base in cls.__mro__ for member in vars(base).values())
    return [member for member in members if isinstance(member, MemberDescriptorType)]


def is_xml_or_json(response: Response, type: object) -> bool:
    """Whether the response's class has Scrapy's Selector read it so, given this `type` argument."""
    return not type and isinstance(response, XmlResponse | JsonResponse)


def cached_selector(response: TextResponse) -> Any:
    """The selector that Scrapy's `response.selector` has made or was given, or None."""
    return response._cached_selector if RESPONSE_SELECTOR.works else None


def cache_selector(response: TextResponse, selector: Any) -> None:
    if RESPONSE_SELECTOR.works:
        response._cached_selector = selector


def as_dict(response: Response) -> dict[str, Any]:
    """What to_dict() gives, for a Scrapy that lacks it."""
    names = (name for name in response.attributes if name not in ("request", "certificate"))
    cls = type(response)
    return {
        **{name: getattr(response, name) for name in names},
        "headers": dict(response.headers),
        "_class": f"{cls.__module__}.{cls.__name__}",
    }


def from_dict(cls: type[R], fields: dict[str, Any]) -> R:
    """What from_dict() gives, for a Scrapy that lacks it."""
    return cls(**{name: value for name, value in fields.items() if name != "_class"})


FOLLOWED_TAGS = ("a", "link")


def url_to_follow(name: str | None, href: str | None, element: object) -> str:
    """The URL that follow() takes from an element with this name. A comment's name is None."""
    if name not in FOLLOWED_TAGS:
        raise ValueError(f"Only <a> and <link> elements are supported; got <{name or '!--'}>")
    if href is None:
        raise ValueError(f"<{name}> element has no href attribute: {element}")
    return href
