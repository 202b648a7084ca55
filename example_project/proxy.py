"""Serves one site as Markdown, converting each page while it downloads."""

from html import escape
from urllib.parse import urlsplit

from aiohttp import web

from example_project.convert import Converter, convert
from example_project.sample_helpers.fetching import Download, FetchError
from example_project.sample_helpers.serving import Answer, StreamingHandler, serve
from example_project.sample_helpers.urls import absolute, origin_of
from streamhtml import LimitExceeded


class MarkdownProxy(StreamingHandler):
    """Answers a request for a path with the page at the same path on the configured site."""

    async def respond(self, answer: Answer) -> None:
        """Sends HTML as Markdown, and any other content unchanged."""
        try:
            proxy, url = self._addresses(answer.request)
            async with self.fetcher.open(url) as download:
                if download.is_html:
                    await self._convert(download, answer, proxy)
                else:
                    await _pass_on(download, answer)
        except FetchError as error:
            if answer.has_started:
                answer.break_off()
            else:
                answer.describe(_markdown_type(answer), status=error.status)
                await answer.write(convert(f"<h1>No page</h1>{escape(str(error))}"))

    def _addresses(self, request: web.BaseRequest) -> tuple[str, str]:
        """The URL by which the client knows this proxy, and the URL of the page that it wants."""
        site = urlsplit(self.fetcher.site)
        target = request.raw_path
        if target.startswith("/"):
            proxy = absolute("", f"http://{request.host}/")
        else:
            # HTTP also lets a client send a whole URL, which then overrides the Host header.
            whole = absolute("", target)
            if not whole or not self._is_served_here(whole, request):
                raise FetchError("Ask for a path: this proxy serves one site only.", 400)
            proxy, target = absolute(whole, "/"), _path_of(whole)
        url = absolute("", f"{site.scheme}://{site.netloc}{target}")
        if not url:
            raise FetchError("The path is not valid.", 400)
        return proxy.rstrip("/"), url

    def _is_served_here(self, url: str, request: web.BaseRequest) -> bool:
        """Whether `url` names the configured site or this proxy.

        The proxy cannot know all its own host names, so it recognises itself by the port.
        """
        origin = origin_of(url)
        own_port = request.get_extra_info("sockname", ("", None))[1]
        return origin == origin_of(self.fetcher.site) or origin[2] == own_port

    async def _convert(self, download: Download, answer: Answer, proxy: str) -> None:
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
            await answer.write(converter.close() + _incomplete_notice(error))
        except LimitExceeded as error:
            await answer.write("\n" + _incomplete_notice(error))


async def _pass_on(download: Download, answer: Answer) -> None:
    answer.describe(download.content_type)
    async for chunk in download:
        await answer.write(chunk)


def _incomplete_notice(error: Exception) -> str:
    return "\n" + convert(f"<hr><b>The page is incomplete.</b> {escape(str(error))}")


def _markdown_type(answer: Answer) -> str:
    """Browsers get text/plain, because some would save text/markdown instead of showing it."""
    answer.response.headers["Vary"] = "Accept"
    is_browser = any("text/html" in each for each in answer.request.headers.getall("Accept", ()))
    return f"text/{'plain' if is_browser else 'markdown'}; charset=utf-8"


def _path_of(address: str) -> str:
    """The path of a URL, with its query and fragment."""
    _, _, path, query, fragment = urlsplit(address)
    return (path or "/") + (query and f"?{query}") + (fragment and f"#{fragment}")


if __name__ == "__main__":
    serve(__doc__, MarkdownProxy, port=8751, public_web=False, first_path=_path_of)
