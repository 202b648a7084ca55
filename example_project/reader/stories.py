"""Picks the stories out of a list page while it downloads."""

import re
from dataclasses import dataclass

from example_project.sample_helpers.urls import absolute
from streamhtml import Element, Limits, Scanner


@dataclass
class Story:
    """One row of the list page."""

    title: str = ""
    #: Empty unless the story links to a web address.
    url: str = ""
    rank: int | None = None
    points: int | None = None
    comments: int | None = None
    discussion: str = ""
    age: str = ""


class StoryList:
    """Parses a list page chunk by chunk.

    A story is a `tr.athing` row, together with the `.subtext` that follows it if there is one.
    """

    def __init__(self, url: str, encoding: str | None) -> None:
        self.title = ""
        self.next_page = ""
        self._url = url
        #: The story that is being parsed.
        self.story = Story()
        self._complete: list[Story] = []
        self._session = _SCANNER.session(self, encoding=encoding)

    def feed(self, chunk: bytes) -> list[Story]:
        """Parses a chunk, and returns the stories that it completes."""
        self._session.feed(chunk)
        complete, self._complete = self._complete, []
        return complete

    def close(self) -> list[Story]:
        """Ends the page, and returns the remaining stories."""
        self._session.close()
        self.end_story()
        return self._complete

    def end_story(self) -> None:
        """Finishes the current story, dropping it if it has no title, and starts the next."""
        if self.story.title:
            self._complete.append(self.story)
        self.story = Story()

    def link(self, element: Element) -> str:
        """The absolute URL of a link, or an empty string if it is not a web address."""
        return absolute(self._url, element.attrs["href"])


def _words(element: Element) -> str:
    return " ".join(element.text.split())


def _number(element: Element) -> int | None:
    digits = re.search("[0-9]{1,9}", element.text.replace(",", ""))
    return int(digits[0]) if digits else None


def _page_title(element: Element, page: StoryList) -> None:
    page.title = page.title or _words(element)


def _headline(element: Element, page: StoryList) -> None:
    if not page.story.title:
        page.story.title, page.story.url = _words(element), page.link(element)


def _detail(element: Element, page: StoryList) -> None:
    classes = element.attrs["class"].split()
    if "rank" in classes:
        page.story.rank = _number(element)
    elif "score" in classes:
        page.story.points = _number(element)
    else:
        page.story.age = _words(element)


def _discussion(element: Element, page: StoryList) -> None:
    if re.fullmatch(r"[0-9,]+ comments?|discuss", _words(element)):
        page.story.comments, page.story.discussion = _number(element) or 0, page.link(element)


def _more(element: Element, page: StoryList) -> None:
    page.next_page = page.link(element)


_SCANNER = (
    Scanner(limits=Limits(max_depth=500, max_token=2**20))
    .on("title", end=_page_title, collect_text=True)
    .on("tr.athing", element=lambda row, page: page.end_story())
    .on(".athing .titleline > a[href]", end=_headline, collect_text=True)
    .on(".athing .rank, .subtext .score, .subtext .age", end=_detail, collect_text=True)
    .on(".subtext a[href]:not(.hnuser)", end=_discussion, collect_text=True)
    .on(".subtext", end=lambda cell, page: page.end_story())
    .on("a.morelink[href]", element=_more)
)
