"""MkDocs hooks that add what is not under docs/: the README, the API reference and code colours."""

import importlib
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from pygments.formatters import HtmlFormatter

PROJECT = Path(__file__).resolve().parents[1]
DOCS = PROJECT / "docs"
README = PROJECT / "README.md"
PACKAGES = ("scrapy_streamhtml", "scrapy_streamhtml.testing", "streamhtml")

#: Code, which is left as it is, or a link to a file.
CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`]*`|\[(?P<text>[^\]]*)\]\((?P<path>[\w./-]+)(?P<anchor>#[^)]*)?\)", re.DOTALL
)


def reference(package_name: str) -> str:
    """A page with one mkdocstrings entry for each name in the package's `__all__`."""
    package = importlib.import_module(package_name)
    entries = [f"::: {package_name}.{name}" for name in package.__all__]
    return "\n\n".join([f"# {package_name}", package.__doc__ or "", *entries])


def on_files(files: Files, config: MkDocsConfig) -> Files:
    contents = {
        "index.md": README.read_text(encoding="utf-8"),
        "code.css": HtmlFormatter().get_style_defs(".highlight"),  # type: ignore[no-untyped-call]
        **{f"api/{package}.md": reference(package) for package in PACKAGES},
    }
    for name, content in contents.items():
        files.append(File.generated(config, name, content=content))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """Adapts links that were written for the repository.

    The site has no copy of the source files, so a link to one becomes its text and its path.
    """
    folder = PROJECT if page.is_homepage else (DOCS / page.file.src_uri).parent
    to_site_root = "../" * page.file.src_uri.count("/")

    def adapt(link: re.Match[str]) -> str:
        if not link["path"]:
            return link[0]
        target = (folder / link["path"]).resolve()
        if target == README or target.is_relative_to(DOCS):
            name = "index.md" if target == README else target.relative_to(DOCS).as_posix()
            return f"[{link['text']}]({to_site_root}{name}{link['anchor'] or ''})"
        if not target.exists():
            raise PluginError(f"{page.file.src_uri} links to {link['path']}, which does not exist")
        path = target.relative_to(PROJECT).as_posix()
        return link["text"] if path in link["text"] else f"{link['text']} (`{path}`)"

    return CODE_OR_LINK.sub(adapt, markdown)
