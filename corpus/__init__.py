"""Pages for tests and benchmarks: a few stored as files, and generated ones of any size."""

from pathlib import Path

from corpus.feed import generate_feed
from corpus.generator import generate_page

__all__ = ["generate_feed", "generate_page", "written_pages"]


def written_pages() -> dict[str, bytes]:
    """The UTF-8 pages in corpus/pages, by name."""
    paths = sorted(Path(__file__).with_name("pages").glob("*.html"))
    return {path.stem: path.read_bytes() for path in paths}
