"""Serves one site as Markdown, converting each page while it downloads."""

from html import escape
from urllib.parse import urlsplit

from example_project.convert import Converter, convert
from example_project.urls import absolute, origin_of
from example_project.web.fetching import Download, FetchError
from example_project.web.serving import Answer, StreamingResource, serve
from streamhtml import LimitExceeded


class MarkdownProxy(StreamingResource):
    """Each path stands for the same path on the fetcher's site."""

    async def respond(self, answer: Answer) -> None:
        target = answer.request.uri.decode("utf-8", "replace")
        site = urlsplit(self.fetcher.site)
        try:
            url = target.startswith("/") and absolute("", f"{site.scheme}://{site.netloc}{target}")
            if not url:
                raise FetchError("Ask for a path: this proxy serves one site only.", 400)
            async with self.fetcher.open(url) as download:
                if download.is_html:
                    await self._convert(download, answer)
                else:
                    await _pass_on(download, answer)
        except FetchError as error:
            if answer.has_started:
                answer.break_off()
            else:
                answer.describe(_markdown_type(answer), status=error.status)
                await answer.write(convert(f"<h1>No page</h1>{escape(str(error))}"))

    async def _convert(self, download: Download, answer: Answer) -> None:
        host = answer.request.getHeader(b"Host") or b""
        proxy = absolute("", f"http://{host.decode('latin-1')}/").rstrip("/")

        def through_proxy(address: str, *, is_image: bool) -> str:
            is_own = origin_of(address) == origin_of(self.fetcher.site)
            return proxy + _path_of(address) if is_own else address

        converter = Converter(url=download.url, encoding=download.encoding, map_link=through_proxy)
        answer.describe(_markdown_type(answer))
        try:
            async for chunk in download:
                await answer.write(converter.feed(chunk))
            await answer.write(converter.close())
        except FetchError as error:
            if not answer.has_started:
                raise
            await answer.write(converter.close() + _last_words(error))
        except LimitExceeded as error:
            await answer.write("\n" + _last_words(error))


async def _pass_on(download: Download, answer: Answer) -> None:
    answer.describe(download.content_type)
    async for chunk in download:
        await answer.write(chunk)


def _last_words(error: Exception) -> str:
    return "\n" + convert(f"<hr><b>The page is incomplete.</b> {escape(str(error))}")


def _markdown_type(answer: Answer) -> str:
    """Some browsers would offer text/markdown as a download."""
    answer.request.setHeader("Vary", "Accept")
    is_browser = b"text/html" in (answer.request.getHeader(b"Accept") or b"")
    return f"text/{'plain' if is_browser else 'markdown'}; charset=utf-8"


def _path_of(address: str) -> str:
    """With the query and the fragment."""
    _, _, path, query, fragment = urlsplit(address)
    return (path or "/") + (query and f"?{query}") + (fragment and f"#{fragment}")


if __name__ == "__main__":
    serve(__doc__, MarkdownProxy, port=8751, public_web=False, first_path=_path_of)
