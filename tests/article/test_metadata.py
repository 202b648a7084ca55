import pytest

from tests.support.articles import HEADLINE, article_of, json_ld, page, page_with, paragraphs


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("<title>Tides explained | Sea Weekly</title>", "Tides explained"),
        ("<title>Tides explained – Sea Weekly</title>", "Tides explained"),
        ("<title>Tides explained | Science | News Example</title>", "Tides explained | Science"),
        ("<title>Sea Weekly: Tides</title>" + meta("og:site_name", "Sea Weekly"), "Tides"),
        ("<title>Sea Weekly » Tides</title>" + meta("og:site_name", "Sea Weekly"), "Tides"),
        (
            "<title>Tides - what the moon does to the sea</title>",
            "Tides - what the moon does to the sea",
        ),
        ("<title>潮汐的原因_海洋网</title>", "潮汐的原因"),
        (
            "<title>x</title>" + meta("og:title", "Tides &amp;amp; winds - news.example"),
            "Tides & winds",
        ),
        (json_ld(headline="Tides &#8211; a guide"), "Tides – a guide"),
        (json_ld(headline="The <em>spring</em> tide"), "The spring tide"),
        (json_ld(headline="All about <b> and <i>"), "All about <b> and <i>"),
        ("<title>潮の話：海新聞</title>" + meta("og:site_name", "海新聞"), "潮の話"),
        ("<h1>Tides - Sea Weekly</h1>" + meta("og:site_name", "Sea Weekly"), "Tides"),
        ("<svg><title>Logo</title></svg>", None),
    ],
)
def test_a_declared_title_loses_the_sites_name(head, title):
    assert article_of(head + paragraphs()).title == title


@pytest.mark.parametrize(
    "headings",
    [
        "<h1>Tides explained</h1>",
        "<h1><a href=/>Sea Weekly</a></h1><h2>Tides explained</h2>",
        "<h1><span>Science</span> <span>Tides explained</span></h1>",
        "<h1>Tides <em>explained</em><a href=#top>¶</a></h1>",
    ],
)
def test_the_headline_is_told_from_other_headings(headings):
    markup = f"<title>Tides explained | Sea Weekly</title>{headings}{paragraphs()}"
    assert article_of(markup).title == "Tides explained"


def test_the_headline_is_preferred_to_a_title_for_listings():
    assert article_of(page(head=meta("og:title", "You won't believe this"))).title == HEADLINE


@pytest.mark.parametrize(
    ("head", "authors"),
    [
        (json_ld(author=[{"name": "Ann Lee"}, {"name": "Bo Ek"}]), ["Ann Lee", "Bo Ek"]),
        (json_ld(author="By Ann Lee and Bo Ek"), ["Ann Lee", "Bo Ek"]),
        (
            json_ld(author={"@id": "#a"}, **{"@graph": [{"@id": "#a", "name": "Ann Lee"}]}),
            ["Ann Lee"],
        ),
        (json_ld(author={"name": ["Ann Lee", 3, None]}), ["Ann Lee"]),
        (json_ld(author=[[], {"name": {}}, True]), []),
        (meta("author", "Ann Lee, Bo Ek, ann lee"), ["Ann Lee", "Bo Ek"]),
        (meta("author", "ann@news.example (Ann Lee)"), []),
        (
            meta("citation_author", "Lee, Ann") + meta("citation_author", "Ek, Bo"),
            ["Ann Lee", "Bo Ek"],
        ),
        (meta("article:author", "https://social.example/annlee"), []),
        (meta("article:author", "/authors/ann-lee"), []),
        (meta("author", "www.news.example"), []),
        (meta("author", "Lee, Ann B."), ["Ann B. Lee"]),
        (meta("author", "annlee.de"), []),
        (meta("author", "social.example.io/ann"), []),
        (json_ld(author={"givenName": "Ann", "familyName": "Lee"}), ["Ann Lee"]),
        (json_ld(author='<a href="/ann">Ann Lee</a>'), ["Ann Lee"]),
        (json_ld(creator=["Ann Lee"]), ["Ann Lee"]),
        (meta("author", "By"), []),
        (meta("author", "admin"), []),
        ("", []),
    ],
)
def test_declared_authors(head, authors):
    assert article_of(page(head=head)).authors == authors


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("<p>By Ann Lee</p>", ["Ann Lee"]),
        ("<p>By Ann\n  Lee<br>Town Desk</p>", ["Ann Lee"]),
        (
            "<p>By Ann Lee, Bo Ek and Cy de la Mar | 2 March 2026</p>",
            ["Ann Lee", "Bo Ek", "Cy de la Mar"],
        ),
        ("<p>Posted on March 2, 2026 by <a href=/u/1>annlee</a> in Town</p>", ["annlee"]),
        (
            "<p class=byline><span>By</span><a>Ann Lee</a><span>Harbour Editor</span></p>",
            ["Ann Lee"],
        ),
        ("<p class=byline>Ann Lee, Senior Reporter</p>", ["Ann Lee"]),
        ("<p><a rel=author>Ann Lee</a> and <a rel=author>Bo Ek</a></p>", ["Ann Lee", "Bo Ek"]),
        ("<p><a href=/author/ann/>Ann Lee</a></p>", ["Ann Lee"]),
        ("<p itemprop=author itemscope><span itemprop=name>Ann Lee</span></p>", ["Ann Lee"]),
        ("<p itemprop=author itemscope><meta itemprop=name content='Ann Lee'></p>", ["Ann Lee"]),
        ("<p>Von Jörg Müller und Ida Bär</p>", ["Jörg Müller", "Ida Bär"]),
        ("<p>Par Éric Le Gall, le 2 mars 2026</p>", ["Éric Le Gall"]),
        ("<p>作者：王小明</p>", ["王小明"]),
        ("<p>作者：王小明 来源：海岛日报</p>", ["王小明"]),
        ("<p>本报记者 王小明 李华 报道</p>", ["王小明", "李华"]),
        ("<p>本报记者 王小明 摄</p>", []),
        ("<p>홍길동 기자</p>", ["홍길동"]),
        ("<p>بقلم أحمد علي</p>", ["أحمد علي"]),
        ("<p>Par Élise Dupont avec AFP</p>", ["Élise Dupont"]),
        ("<p>By Ann Lee in New York and Bo Ek in Rome</p>", ["Ann Lee", "Bo Ek"]),
        ("<p>Photo by Ann Lee</p>", []),
        ("<p class=byline>Reviewed by Ann Lee</p>", []),
        ("<p class=byline>By</p>", []),
        ("<p>By the time you read this, it has sailed.</p>", []),
    ],
)
def test_bylines(byline, authors):
    assert article_of(page(byline=byline)).authors == authors


def test_a_person_is_preferred_to_the_site_and_to_a_login():
    for declared in "The Island Post", "alee":
        head = meta("og:site_name", "The Island Post") + meta("author", declared)
        assert article_of(page(head=head, byline="<p>By Ann Lee</p>")).authors == ["Ann Lee"]
        assert article_of(page(head=head)).authors == [declared]


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", "2026-03-02"),
        ("en", "Monday, March 2nd, 2026 at 9:15 pm"),
        ("en", "Mar. 2, 2026"),
        ("en", "2 Mar 2026"),
        ("en", "2<sup>nd</sup> of March, 2026"),
        ("en", "Mon Mar 02 09:15:00 UTC 2026"),
        ("en", "Updated 5 March 2026. Published 2 March 2026"),
        ("en-US", "3/2/2026"),
        ("en-US", "3/2/26"),
        ("en", "2 Mar '26"),
        ("en", "Mar 2 ’26"),
        ("ja", "令和8年3月2日"),
        ("th", "2 มี.ค. 2569"),
        ("en-GB", "02/03/2026"),
        ("de", "2. März 2026"),
        ("de", "02.03.26, 09:15 Uhr"),
        ("fr", "le 2 mars 2026"),
        ("fr", "02/03/2026"),
        ("es", "2 de marzo de 2026"),
        ("pt", "2 de março de 2026"),
        ("it", "2 marzo 2026"),
        ("nl", "2 mrt. 2026"),
        ("pl", "2 marca 2026"),
        ("cs", "2. 3. 2026"),
        ("hu", "2026. március 2."),
        ("fi", "2. maaliskuuta 2026"),
        ("tr", "2 MART 2026"),
        ("ru", "2 марта 2026 г."),
        ("el", "2 Μαρτίου 2026"),
        ("ar", "٢ مارس ٢٠٢٦"),
        ("hi", "2 मार्च 2026"),
        ("th", "2 มีนาคม 2569"),
        ("vi", "2 tháng 3, 2026"),
        ("ja", "2026年3月2日"),
        ("ko", "2026년 3월 2일"),
        ("zh", "2026/03/02 09:15"),
    ],
)
def test_dates_as_sites_write_them(language, written):
    assert article_of(page(byline=f"<p>{written}</p>", language=language)).date == "2026-03-02"


@pytest.mark.parametrize(
    ("language", "written", "day"),
    [
        ("en", "03/02/2026", None),
        ("", "03/02/2026", None),
        ("en", "03.02.2026", None),
        ("en", "03/22/2026", "2026-03-22"),
        ("en", "22/03/2026", "2026-03-22"),
        ("en", "03/03/2026", "2026-03-03"),
        ("pl", "2 listopada 2026", "2026-11-02"),
        ("hr", "2. listopada 2026.", "2026-10-02"),
        ("", "2 listopada 2026", None),
        ("en", "March 2026", None),
        ("en", "March 2", None),
        ("en", "3 hours ago", None),
        ("en", "30 February 2026", None),
        ("en", "Updated 2 March 2026", None),
        ("en", "Last updated: <time datetime=2026-03-02>2 March 2026</time>", None),
        ("en", "<b>Updated</b> <span class=date>2 March 2026</span>", None),
        ("en", "Updated 5 May 2026, posted <time datetime=2026-03-02>Monday</time>", "2026-03-02"),
        ("en", "The new pier will open on <time datetime=2027-07-01>1 July</time>.", None),
        ("en", "A thread started by ann, <time datetime=2026-03-02>Monday</time>.", "2026-03-02"),
        ("de", "Version 1.2.10", None),
        ("en", "", None),
    ],
)
def test_a_date_is_never_guessed(language, written, day):
    assert article_of(page(byline=f"<p>{written}</p>", language=language)).date == day


@pytest.mark.parametrize(
    ("head", "byline", "day"),
    [
        (
            json_ld(datePublished="2026-03-02", dateModified="2026-04-01"),
            "1 May 2026",
            "2026-03-02",
        ),
        (json_ld(dateModified="2026-04-01"), "", None),
        (json_ld(datePublished="0001-01-01T00:00:00"), "", None),
        (json_ld(datePublished="1970-01-01T00:00:00Z"), "2 March 2026", "2026-03-02"),
        (meta("article:published_time", "2026-03-02T23:30:00-08:00"), "", "2026-03-02"),
        (meta("article:published_time", "2026-03-03T01:30:00Z"), "2 March 2026", "2026-03-02"),
        (meta("date", "20260302"), "", "2026-03-02"),
        ("", "<time datetime=2026-03-02>Monday</time>", "2026-03-02"),
        ("", "<time datetime=2026-03-02></time>", "2026-03-02"),
        ("", "<span itemprop=datePublished content=2026-03-02>Monday</span>", "2026-03-02"),
        (
            "",
            "<time class=updated datetime=2026-04-01>a</time><time datetime=2026-03-02>b</time>",
            "2026-03-02",
        ),
    ],
)
def test_the_sources_of_a_date_are_ranked(head, byline, day):
    assert article_of(page(head=head, byline=f"<p>{byline}</p>")).date == day


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("2026/03/02/ferry", "2026-03-02"),
        ("2026/mar/2/ferry", "2026-03-02"),
        ("ferry-2026-03-02.html", "2026-03-02"),
        ("20260302/ferry", "2026-03-02"),
        ("2026/03/ferry", None),
        ("2026/03/10-best-ferries", None),
        ("id/120260302", None),
    ],
)
def test_a_date_in_the_address(path, day):
    assert article_of(page(), url=f"https://news.example/{path}").date == day


def test_a_date_in_the_story_is_not_its_own():
    assert article_of(page_with("<p>The last boat sailed on 4 May 2017.</p>")).date is None


def test_the_other_fields():
    head = (
        meta("og:site_name", " The Island  Post ")
        + '<meta name="Description" content="A boat is back.">'
        + meta("og:image", "../boat.jpg")
        + '<link rel="canonical" href="/ferry?a=1&amp;b=2">'
    )
    article = article_of(page(head=head, language="PT_br"))
    assert article.language == "pt-BR"
    assert article.site_name == "The Island Post"
    assert article.description == "A boat is back."
    assert article.image == "https://news.example/boat.jpg"
    assert article.url == "https://news.example/ferry?a=1&b=2"


def test_json_ld_fills_in_for_missing_tags():
    head = json_ld(
        publisher={"name": "The Island Post"},
        description="A boat is back.",
        image=[{"url": "/boat.jpg"}],
        inLanguage="sv",
    )
    article = article_of(page(head=head, language=""))
    assert (article.language, article.site_name) == ("sv", "The Island Post")
    assert (article.description, article.image) == (
        "A boat is back.",
        "https://news.example/boat.jpg",
    )


@pytest.mark.parametrize("address", ["javascript:f()", "data:,x", "http://[", "//[", " "])
def test_only_a_web_address_is_given(address):
    article = article_of(
        page(head=f'{meta("og:image", address)}<link rel=canonical href="{address}">')
    )
    assert (article.image, article.url) == (None, None)


def test_the_pages_password_is_not_copied():
    markup = page(head=meta("og:image", "/a.png") + "<link rel=canonical href=/a>")
    assert "secret" not in repr(article_of(markup, url="https://ann:secret@news.example/"))
