import pytest

from tests.support.content import markdown_everywhere

BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


@pytest.mark.parametrize(
    "html",
    [
        f"<img alt=a src={BLANK} data-src=/real.jpg>",
        "<img alt=a data-original=' /real.jpg '>",
        "<img alt=a src='' data-lazy=true data-lazy-src=/real.jpg>",
        "<img alt=a src=# NITRO-LAZY-SRC=/real.jpg>",
        "<img alt=a src=about:blank data-zoom-src=/zoom.jpg data-src=/real.jpg>",
        "<img alt=a data-lazy-original=/real.jpg>",
        "<img alt=a data-src-small=/real.jpg data-pin-url=/page.html>",
        "<img alt=a src=/t.gif data-echo=/real.jpg>",
        "<img alt=a src=/img/no_Placeholder-2.png?v=1 data-srcset='/real.jpg 2x'>",
        "<img alt=a src=/1x1.png srcset=/real.jpg>",
        "<img alt=a src=/tiny.jpg class='b lazyload' data-src=/real.jpg>",
        "<img alt=a data-src=/{width}.jpg data-srcset='/small.jpg 90w,/real.jpg 100w'>",
        f"<img alt=a srcset='{BLANK} 9x, /w_1,h_1/a.jpg, /real.jpg 1.5x ,/b.jpg 1.25x'>",
        "<picture><source><source srcset=/real.jpg><source srcset=/b.jpg><img alt=a></picture>",
        f"<picture><source srcset={BLANK} data-srcset=/real.jpg><img alt=a src=/blank.png>",
        # `src` is the image.
        "<img alt=a src=/real.jpg srcset='/big.jpg 2x' data-src=/zoom.jpg loading=lazy>",
        "<picture><source srcset=/a.avif><img alt=a src=/real.jpg></picture>",
        # A copy for browsers without scripts is the same image.
        "<img alt=a data-src=/real.jpg> <noscript><img src=/real.jpg></noscript>",
        "<img alt=a data-srcset=/real.jpg><noscript><img alt=a src=/small.jpg></noscript>",
        "<noscript><img alt=a src=/real.jpg></noscript><img alt=a data-src=/real.jpg>",
        f"<span><img alt=a src={BLANK}></span> <noscript><img alt=a src=/real.jpg></noscript>",
    ],
)
def test_the_address_is_found(html):
    assert markdown_everywhere(html, "http://a.test/") == "![a](http://a.test/real.jpg)"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"a<img alt='*b*' src={BLANK}>c<img alt=d><img alt=d><img>", "a \\*b\\* c d d"),
        ("<a href=/><img alt=a data-src=javascript:f.g()></a>", "[a](/)"),
        ("<picture><source srcset=a.jpg></picture><img alt=b>", "b"),
        ("<video><source srcset=a.jpg></video><source srcset=a.jpg><img alt=b>", "b"),
        ("<img src=blank.gif>", "![](blank.gif)"),
        ("<img src=grey-coat.jpg srcset='grey-coat-2.jpg 2x'>", "![](grey-coat.jpg)"),
        ("<img src=a.png><img src=a.png>", "![](a.png)![](a.png)"),
        ("<img src=a.png>b<noscript><img src=a.png></noscript>", "![](a.png)b![](a.png)"),
        ("<img alt=a data-src=a.png><noscript><img src=b.png></noscript>", "![a](a.png)![](b.png)"),
    ],
)
def test_other_images(html, expected):
    assert markdown_everywhere(html) == expected
