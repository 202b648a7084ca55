import json
import random

import pytest

from streamhtml import EndTag, Rewriter, StartTag, Text, parse, tokenize
from tests.support.rewriting import edited
from tests.support.sanitizer import trials
from tests.support.soup import soup

PIECES = [
    *("<", ">", "/", "&", "amp;", "#65;", '"', "'", " ", "\r", "\n", "a", "é", "😀", "=", "]]>"),
    *("<b>", "</script>", "</scr", "ipt>", "<script>", "</STYLE ", "</textarea>", "</title>"),
    *("<!--", "<!-", "-", "-->", "</noscript>", "</xmp>", "<![CDATA["),
]
# What the page's own text may leave unfinished.
ENDINGS = ["x", "x<", "x&", "x&am", "x&#6", "x\r", "x]"]


def payload(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 5)))


def markup_and_text(page, **options):
    tokens = list(tokenize(page, **options))
    text = "".join(token.data for token in tokens if isinstance(token, Text))
    return [token for token in tokens if not isinstance(token, Text)], text


@pytest.mark.parametrize(
    "template",
    ["<p>{}</p>", "<textarea>{}</textarea>", "<title>{}</title>", "<svg><style>{}</style></svg>"],
)
def test_inserted_text_reparses_as_that_text(template):
    rng = random.Random(template)
    name = template.split("{")[0].split("<")[-1][:-1]
    for _ in trials(500):
        page, first, second = template.format(rng.choice(ENDINGS)), payload(rng), payload(rng)
        markup, text = markup_and_text(page)
        output = edited(page, name, end=lambda e, a=first, b=second: (e.append(a), e.append(b)))
        assert markup_and_text(output) == (markup, text + first + second), output


def test_text_inserted_in_cdata_reparses_as_that_text():
    rng = random.Random(1)
    page = "<svg><![CDATA[x]]]></svg>"
    for text in (payload(rng) for _ in trials(300)):
        output = edited(page, "svg", text=lambda part, text=text: part.after(text))
        assert markup_and_text(output) == (markup_and_text(page)[0], "x]" + text)


def test_an_attribute_value_reparses_as_that_value():
    rng = random.Random(1)
    for value in (payload(rng) for _ in trials(500)):
        output = edited("<a b=c>", "a", element=lambda e, value=value: e.set_attribute("x", value))
        assert [token.attrs for token in tokenize(output)] == [{"b": "c", "x": value}]


@pytest.mark.parametrize("name", ["script", "style", "xmp", "noscript"])
def test_raw_text_never_becomes_markup(name):
    rng = random.Random(name)
    own_texts = [
        "x",
        "x<",
        "x</scr",
        "/script>",
        "/style>",
        "ipt>",
        "-<script>",
        "<!--",
        "<!-- <scr",
    ]
    for _ in trials(1000):
        page = f"<{name}>{rng.choice(own_texts)}</{name}><i>"
        rewriter = Rewriter(scripting=True).on(
            name,
            element=lambda element, _: element.prepend(payload(rng)),
            text=lambda text, _: text.after(payload(rng)),
            end=lambda element, _: element.append(payload(rng)),
        )
        output = rewriter.rewrite(page)
        expected = markup_and_text(page, scripting=True)[0]
        assert markup_and_text(output, scripting=True)[0] == expected, output


def test_code_goes_into_a_script_as_it_is():
    code = "if (a < b && c > d) write('<script>&amp;')"
    assert edited("<script></script>", "script", element=lambda e: e.append(code)) == (
        f"<script>{code}</script>"
    )


def test_json_in_a_script_keeps_its_value():
    value = ["</script><!--<script>-->"]
    output = edited("<script></script>", "script", element=lambda e: e.append(json.dumps(value)))
    assert json.loads(markup_and_text(output)[1]) == value


@pytest.mark.parametrize(
    ("page", "unwrapped"),
    [("<style></style>", "style"), ("<svg><desc><style></style></desc></svg>", "desc")],
)
def test_text_is_escaped_where_unwrapping_ends_raw_text(page, unwrapped):
    rewriter = Rewriter().on(unwrapped, element=lambda element, _: element.unwrap())
    rewriter.on("style", element=lambda element, _: (element.prepend("<b>"), element.append("<b>")))
    assert markup_and_text(rewriter.rewrite(page))[1] == "<b><b>"


def test_a_newline_at_the_start_of_pre_survives_the_one_that_parsers_skip():
    assert edited("<pre></pre>", "pre", element=lambda e: e.append("\na")) == "<pre>\n\na</pre>"
    assert edited("<pre>a</pre>", "pre", element=lambda e: e.append("\n")) == "<pre>a\n</pre>"


@pytest.mark.parametrize("page", ["<pre>\na</pre>", "<pre>\n\na</pre>", "<textarea>\na</textarea>"])
def test_replacing_text_with_itself_adds_no_newline(page):
    assert edited(page, "*", text=lambda fragment: fragment.replace(fragment.text)) == page


@pytest.mark.parametrize(
    ("page", "edit", "expected"),
    [
        ("<p>a</", "append", "<p>a&lt;/b"),
        ("<p>a</", "after", "<p>a&lt;/</p>b"),
        ("<script>a</", "after", "<script>a</</script>b"),
        ("<script><!--<script>", "after", "<script><!--<script>--></script>b"),
    ],
)
def test_text_stays_text_after_a_page_that_was_cut_short(page, edit, expected):
    assert edited(page, "*", element=lambda element: getattr(element, edit)("b")) == expected


def test_insertions_in_tag_soup_make_and_hide_no_markup():
    def insert(part, names):
        getattr(part, rng.choice(names))(payload(rng) if rng.random() < 0.3 else "")

    def markup(page):
        # End tags that the source omits may be written.
        return [token for token in markup_and_text(page)[0] if not isinstance(token, EndTag)]

    rng = random.Random(2)
    rewriter = Rewriter().on(None, text=lambda text, _: insert(text, ["before", "after"]))
    rewriter.on("*", element=lambda tag, _: insert(tag, ["before", "after", "prepend", "append"]))
    for _ in trials(3000):
        page = soup(rng, 12)
        page = page[: len(page) - rng.randint(0, 3)]
        output = rewriter.rewrite(page).decode()
        assert markup(output) == markup(page), (page, output)


def test_text_is_no_element_in_the_browsers_tree_however_the_page_is_misnested():
    names = """svg math foreignObject desc mi style script title p b table tr td select template
        noscript form caption plaintext""".split()
    text = "</style></script></title><zz>"
    rewriter = Rewriter().on("style", element=lambda element, _: element.append(text))
    rewriter.on("script", text=lambda fragment, _: fragment.before(text))
    rng = random.Random(1)
    for _ in trials(10_000):
        tags = (rng.choice(["<{}>", "<{}>", "</{}>"]) for _ in range(rng.randint(1, 8)))
        page = "".join(tag.format(rng.choice(names[: rng.choice([2, 99])])) for tag in tags)
        output = rewriter.rewrite(f"{page}<style></style><script>x</script>")
        assert not any(node.name == "zz" for node in parse(output).root.descendants), page


@pytest.mark.parametrize("edit", ["remove", "unwrap"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<", "script>"),
        ("<", "/p>"),
        ("a<", "!--"),
        ("<", "?a>"),
        ("&", "lt;"),
        ("&l", "t;"),
        ("&#6", "0;"),
        ("&#" + "0" * 50, "60;"),
        ("\r", "\n"),
    ],
)
def test_the_texts_around_a_removed_element_stay_apart(before, after, edit):
    page = f"<p>{before}<b></b><b></b>{after}</p>"
    expected = (markup_and_text("<p></p>")[0], markup_and_text(page)[1])
    handlers = {"element": lambda element: getattr(element, edit)()}
    assert markup_and_text(edited(page, "b", **handlers)) == expected


@pytest.mark.parametrize(
    ("page", "selector", "edits", "expected"),
    [
        ("a <<b></b> b &<b></b> c", "b", {"element": lambda b: b.remove()}, "a < b & c"),
        ("<p><<!---->i>", "p", {"comment": lambda c: c.remove()}, "<p><&#105;>"),
        ("<<b>i></b>", "b", {"element": lambda b: b.unwrap(), "text": id}, "<&#105;>"),
        ("<<b></b>", "b", {"element": lambda b: b.replace("i>", html=True)}, "<&#105;>"),
        ("<<b></b>i>", "b", {"element": lambda b: b.replace("")}, "<&#105;>"),
        ("<xmp><i>&lt;</xmp>", "xmp", {"element": lambda e: e.unwrap()}, "&lt;i>&amp;lt;"),
        ("<title><i>&lt;</title>", "title", {"element": lambda e: e.unwrap()}, "&lt;i>&lt;"),
        ("<svg><![CDATA[><i>]]></svg>", "svg", {"element": lambda e: e.unwrap()}, ">&lt;i>"),
        (
            "<b></b>",
            "b",
            {"element": lambda b: (b.before("<", html=True), b.before("i>", html=True))},
            "<i><b></b>",
        ),
    ],
)
def test_no_edit_makes_markup_of_text(page, selector, edits, expected):
    assert edited(page, selector, **edits) == expected


def test_removals_in_tag_soup_make_no_tag():
    def edit(part, _):
        name = rng.choice(["remove", "unwrap", "stay", "stay"])
        if hasattr(part, name):
            getattr(part, name)()

    names = "b b p li td table svg math desc mi title textarea style script xmp select".split()
    pieces = [
        *(f"<{slash}{name}>" for name in names for slash in ("", "/")),
        *["<", "< zz>", "zz>", "<!---->", "<![CDATA[><zz>]]>", "<style><zz></style>"] * 2,
    ]
    rewriter = Rewriter().on("*", element=edit).on(None, comment=edit)
    rng = random.Random(1)
    for _ in trials(20_000):
        page = "".join(rng.choices(pieces, k=rng.randint(2, 8)))
        if "<zz>" not in outline_of_tags(page):
            output = rewriter.rewrite(page).decode()
            assert "<zz>" not in outline_of_tags(output), (page, output)


def outline_of_tags(page):
    return [f"<{token.name}>" for token in tokenize(page) if isinstance(token, StartTag)]
