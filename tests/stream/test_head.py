import pytest

from streamhtml import BudgetExceeded, Limits, TokenTooLarge
from streamhtml._stream.head import HeadFinder
from tests.support import shared

PATIENCE = 64 * 1024


def end_of_head(page, chunk_size=None, limits=None, until_text=False):
    finder = HeadFinder(limits, until_text=until_text)
    chunk_size = chunk_size or len(page) or 1
    for start in range(0, len(page), chunk_size):
        if (found := finder.feed(page[start : start + chunk_size])) is not None:
            return found
    return finder.close()


@pytest.mark.parametrize(
    "marked",
    [
        "<head><title>a</title></head>|<body>",
        "<head></head>|\n<meta name=late><body>",
        "<HEAD></HEAD\n>|<BODY>",
        "<head></head a='>'>|x",
        "<title>a</title>\n|<body class='a'>",
        "|<body></head>",
        "<script>'</head><body>'</script></head>|",
        "<script><!--<script></script></head>--></script></head>|",
        "<style>/*</head>*/</style><title></head></title></head>|",
        "<!-- </head> --><meta content='</head>'><?x </head><body2></head>|",
        "<head></header></heading></head>|",
        "<script src=a /></head>|<body>",
        "<head><div>stray</div><meta name=a></head>|<body>",
        "<head>stray<textarea></head></textarea><meta name=a>|<body>",
        "<head><noscript><img></head>|<body>",
        "<!doctype html><title>a</title> &#32;|<p>b<div>",
        "<title>a</title>\r\n|é<p>",
        "<title>a</title>|< b",
        "<title>a</title></p>|</html>",
        "<noscript><img></noscript><template><p>a</template>|<my-app>",
        "<title>a</title>|<frameset>",
        "",
        "<head><title>a</title><meta name=b>",
        "<head><script></head><body>",
        "<head></head",
    ],
)
def test_the_cut_is_at_the_mark_however_the_page_is_split(marked):
    expected = marked.encode().find(b"|") if "|" in marked else None
    page = marked.replace("|", "").encode()
    assert {end_of_head(page, size) for size in range(1, len(page) + 2)} == {expected}


@pytest.mark.parametrize(
    "marked",
    [
        "<head></head><body><meta name=late><title>a</title><p> |Tea<meta name=lost>",
        "<head><body></head><link>\n&#32;|&amp;",
        "<head>stray<meta name=a></head><meta name=b>|text",
        "<head></head>|é",
        "</head><script>a</script><style>b</style><!--c--><iframe>d</iframe>|e",
        "</head><noscript>Enable <b>scripts</b></noscript><template>a</template>|b",
        "</head><svg><title>Logo</title></svg><a href=x>|Skip",
        "<title>a</title><div><meta name=b>|text<p>more",
        "</head>|a<body>b",
        "<head></head><body><div id=app></div><script>a</script>",
        "<head>stray</head>",
        "",
    ],
)
def test_the_later_cut_is_before_the_first_visible_text_after_the_head(marked):
    expected = marked.encode().find(b"|") if "|" in marked else None
    page = marked.replace("|", "").encode()
    sizes = range(1, len(page) + 2)
    assert {end_of_head(page, size, until_text=True) for size in sizes} == {expected}


def test_the_later_cut_is_reported_before_the_page_ends():
    assert HeadFinder(until_text=True).feed(b"</head><p>a<p>") == 10
    assert HeadFinder(until_text=True).feed(b"<p>a" + b"<p>b" * PATIENCE + b"<body>c") == 3
    assert HeadFinder(until_text=True).feed(b"<p>" * PATIENCE + b"a<p>") == 3 * PATIENCE


@pytest.mark.parametrize("chunk_size", [None, 7, 4096])
@pytest.mark.parametrize("filler", [b"%b", b"<!--%b-->", b"<a b='%b'>", b"<script>%b</script>"])
@pytest.mark.parametrize(("tag", "kept"), [(b"</head>", 7), (b"<body>", 0)])
def test_an_implied_end_counts_only_if_no_tag_follows_within_64_kib(tag, kept, filler, chunk_size):
    def page(distance):
        padding = b"x" * (distance - len(b"<div>" + filler % b""))
        return b"<head><div>" + filler % padding + tag + b"rest"

    assert end_of_head(page(PATIENCE), chunk_size) == 6 + PATIENCE + kept
    assert end_of_head(page(PATIENCE + 1), chunk_size) == 6


def test_an_implied_end_is_reported_before_the_page_ends():
    assert HeadFinder().feed(b"<title>a</title><p>" + b"x" * PATIENCE) == 16


def test_a_tracking_pixel_does_not_end_a_long_head():
    head = b"<noscript><img src=a></noscript><style>" + b" " * 2 * PATIENCE + b"</style></head>"
    assert end_of_head(head + b"<body>") == len(head)


def test_limits_hold():
    with pytest.raises(TokenTooLarge):
        end_of_head(b"<meta content='" + b"x" * 999, 100, Limits(max_token=500))
    with pytest.raises(BudgetExceeded):
        end_of_head(b"<meta>" * 100_000, None, Limits(budget=1e-9))


def test_a_finder_is_not_used_after_an_error_or_its_end():
    failed, closed = HeadFinder(Limits(max_token=3)), HeadFinder()
    with pytest.raises(TokenTooLarge):
        failed.feed(b"<meta>")
    closed.close()
    for finder in (failed, closed):
        with pytest.raises(RuntimeError):
            finder.feed(b"</head>")


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
def test_real_pages_are_cut_at_a_tag(path):
    page = shared.unzip(path)
    cut = end_of_head(page)
    assert cut == end_of_head(page, 1400)
    assert page[:cut].lower().endswith(b"</head>") or page[cut:].lower().startswith(b"<body")
    later = end_of_head(page, until_text=True)
    assert later == end_of_head(page, 1400, until_text=True)
    assert later is None or later >= cut
