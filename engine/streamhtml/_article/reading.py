"""The steps from a tree to an article's fields."""

from typing import Any

from streamhtml._article.choice import Choice
from streamhtml._article.excerpt import write_excerpt
from streamhtml._article.measures import Measures
from streamhtml._article.metadata.authors import choose_authors
from streamhtml._article.metadata.declared import Declared
from streamhtml._article.metadata.published import choose_date
from streamhtml._article.metadata.shown import Shown
from streamhtml._article.metadata.site import Site
from streamhtml._article.metadata.title import choose_title, declared_titles
from streamhtml._article.model import Model, shipped_model
from streamhtml._article.outline import Outline
from streamhtml._article.scoring import score_blocks
from streamhtml._article.words import Lexicon
from streamhtml._content.page import stands_for_page
from streamhtml._dom.arena import Arena
from streamhtml._dom.navigation import parent_of
from streamhtml._structured.markup import Markup

_LIKELY, _CERTAIN = 0.6, 0.9
#: Letters. Less hidden content than this is never taken.
_LEAST_HIDDEN = 500
#: The same, where the visible text is like an article too.
_LEAST_HIDDEN_BESIDE_CONTENT = 3000


class Page:
    """One reading of a page, within one budget."""

    def __init__(self, arena: Arena, root: int, budget: float) -> None:
        self.markup = Markup(arena, root, budget)
        self.declared = Declared(self.markup, arena.url)
        self.site = Site(self.declared)
        self.titles = declared_titles(self.declared, self.site)

    def measure(self, outline: Outline, lexicon: Lexicon) -> Measures:
        description = self.declared.description or ""
        return Measures(outline, lexicon, " ".join(self.titles), description, self.declared.genre())

    def choose(self, node: int, model: Model) -> tuple[Choice | None, Shown]:
        """The choice among the blocks at and below a node, or None if it has no text.

        Some frameworks send the article hidden, or all but its start, and have a script move it
        into place. So hidden text is taken if most of what is like an article is in it.
        """
        outline = Outline(self.markup, node, model.lexicon)
        choice, shown = self._choose(outline, model)
        size = choice.expected_size if choice else 0
        if choice and choice.best >= (_LIKELY if shown.headline else _CERTAIN):
            least_size, least_best = max(_LEAST_HIDDEN_BESIDE_CONTENT, 2 * size), _CERTAIN
        else:
            least_size, least_best = max(_LEAST_HIDDEN, 3 * size), _LIKELY
        if outline.hidden_prose < least_size / 2:
            return choice, shown
        outline = Outline(self.markup, node, model.lexicon, include_hidden=True)
        other, other_shown = self._choose(outline, model)
        is_enough = other and other.best >= least_best and other.expected_size > least_size
        return (other, other_shown) if is_enough and other_shown.headline else (choice, shown)

    def _choose(self, outline: Outline, model: Model) -> tuple[Choice | None, Shown]:
        if not outline.block_count:
            return None, Shown(outline, -1, -1, -1)
        measures = self.measure(outline, model.lexicon)
        probabilities = score_blocks(measures, model.first, model.second)
        choice = Choice(measures, probabilities, self.declared.tags.has_scripts)
        return choice, Shown(outline, measures.headline, choice.first, choice.last)


def read_fields(
    arena: Arena, node: int, budget: float, links: bool, images: bool
) -> dict[str, Any]:
    """The content is chosen at and below the node. The metadata is that of the whole page."""
    model = shipped_model()
    root = _root_of(arena, node)
    page = Page(arena, root, budget)
    choice, shown = page.choose(root, model)
    if node != root and not stands_for_page(arena, node):
        choice, _ = page.choose(node, model)
    text, markdown = write_excerpt(choice, links, images) if choice else ("", "")
    declared = page.declared
    title = choose_title(shown.headline, page.titles, page.site)
    return {
        "title": title or declared.title or None,  # A home page may have only the site's name.
        "authors": choose_authors(declared, shown, page.site),
        "date": choose_date(declared, shown),
        "language": declared.language,
        "site_name": next(iter(declared.site_names), None),
        "description": declared.description,
        "image": declared.image(),
        "url": declared.url,
        "text": text,
        "markdown": markdown,
    }


def _root_of(arena: Arena, node: int) -> int:
    """The document, or the dropped element that the node is in."""
    while (parent := parent_of(arena, node)) >= 0:
        node = parent
    return node
