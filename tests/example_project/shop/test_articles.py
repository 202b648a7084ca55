import json

import pytest
from aiohttp import web

from example_project.web import listening
from tests.support.articles import TEXT, page
from tests.support.crawl import finish, start_scrapy
from tests.support.shared import PROJECT

FILES = {
    "/rss": """<rss><channel><link>{site}/home</link><item><link> {site}/1 </link></item>
        <item><link>/app</link></item><item><link>/a.pdf</link></item>
        <item><link>{file}</link></item></channel></rss>""",
    "/atom": """<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/2"/>
        <link rel="replies" href="/home"/></entry></feed>""",
    "/sitemap.xml": """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
        <url><loc>{site}/3</loc></url><url><loc>{file}</loc></url></urlset>""",
    "/app": "<div id=root></div><script src=app.js></script>",
    **{f"/{name}": page(headline=f"Story {name}") for name in ("1", "2", "3", "home")},
}


@pytest.mark.parametrize(
    ("arguments", "stories"),
    [(["feed={}/rss", "sitemap={}/sitemap.xml"], ["1", "3"]), (["feed={}/atom"], ["2"])],
)
def test_feeds_and_sitemaps_lead_to_articles(arguments, stories, tmp_path):
    (local := tmp_path / "local.html").write_text(page(), encoding="utf-8")

    async def respond(request):
        if request.path not in FILES:
            return web.Response(body=b"%PDF-\0", content_type="application/pdf")
        text = FILES[request.path].format(site=site, file=local.as_uri())
        return web.Response(text=text, content_type="text/html")

    with listening(respond) as site:
        process = start_scrapy(
            *("crawl", "articles", "--output=-:jsonl"),
            *(f"-a{argument.format(site)}" for argument in arguments),
            cwd=PROJECT / "example_project",
            settings={"STREAMHTML_VERIFY": 1},
        )
        items = map(json.loads, finish(process).splitlines())
    assert sorted((item["url"], item["title"], item["text"]) for item in items) == [
        (f"{site}/{name}", f"Story {name}", TEXT) for name in stories
    ]
