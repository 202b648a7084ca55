import json
import random
from html import escape

import pytest

from streamhtml import Query, first, parse
from tests.support.browser import chromium

on_each_tree = pytest.mark.parametrize("tree", ["html5", "lxml"])
BOTH = Query({"text": first("html::inner-text"), "markdown": first("html::markdown")})

HIDING = [
    "style=display:none",
    'STYLE="color: red;\n DISPLAY : None !important; display: block"',
    "style='display&#58;/* ; */none;display:nonsense'",
    "hidden",
    "popover",
    "hidden=until-found style='display:none'",
]
NOT_HIDING = [
    "style='display:none;display:inline'",
    "style='--display:none; *display:none; display:none\\9'",
    "style='background:url(a;display:none;b);content:\";display:none;\"'",
    "style='visibility:hidden;border:none'",
    "data-style='display:none'",
    "style='' style='display:none'",
]


@on_each_tree
@pytest.mark.parametrize("attribute", HIDING + NOT_HIDING)
def test_what_is_hidden_is_read_only_on_request(attribute, tree):
    html = f"<table><tr><td>a<span {attribute}>b</span>c"
    page, shown = parse(html, tree=tree), "ac" if attribute in HIDING else "abc"
    [cell] = page.css("td")
    assert cell.inner_text() == cell.markdown() == page.root.table()[0][0] == shown
    assert BOTH.extract(html) == {"text": shown, "markdown": page.markdown()}
    assert page.inner_text(include_hidden=True) == cell.markdown(include_hidden=True) == "abc"
    assert page.root.table(include_hidden=True) == [["abc"]]
    assert page.css("span")[0].inner_text() == "b"


@on_each_tree
@pytest.mark.parametrize(
    ("html", "text", "with_hidden"),
    [
        ("<html style=display:none><body style=display:none hidden>a", "a", "a"),
        ("a<svg style=display:none><text>b</text></svg>", "a", "a\nb"),
        ("<svg><text>a</text><g style=display:none><text>b</text></g></svg>", "a", "a\nb"),
        ("a <embed src=x style=display:none> b<wbr hidden>c", "a bc", "a  bc"),
        ("a<dialog>b</dialog><script>c</script><template>d</template>", "a", "a\nb"),
    ],
)
def test_elements_with_rules_of_their_own(html, text, with_hidden, tree):
    page = parse(html, tree=tree)
    assert (page.inner_text(), page.inner_text(include_hidden=True)) == (text, with_hidden)


@on_each_tree
def test_a_table_keeps_its_hidden_rows_and_cells(tree):
    page = parse(
        "<table style=display:none><tr><th>a<th style=display:none>b<tbody style=display:none>"
        "<tr style=display:none><td>1<div style=display:none><b>0</b><td>2",
        tree=tree,
    )
    assert page.root.records() == [{"a": "1", "b": "2"}]
    assert page.root.records(include_hidden=True) == [{"a": "1\n0", "b": "2"}]


def test_random_styles_hide_what_they_hide_in_chromium(tmp_path):
    pieces = [
        *["display:none", "DISPLAY : NONE", "display:block", "display:", ";", ";", "; "] * 3,
        *("!important", " ! IMPORTANT", "none", " flex", "x", "color:red", "/*", "*/", "/**/"),
        *("'", '"', "(", ")", "\\", "\n", ";display:var(--a);", "display:inline flex;"),
    ]
    rng = random.Random(1)
    styles = ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(2000)]
    with chromium(tmp_path) as tab:
        read = "(style) => (document.body.style = style, document.body.style.display)"
        displays = tab.evaluate(f"{json.dumps(styles)}.map({read})")
    for style, display in zip(styles, displays, strict=True):
        text = parse(f'<p style="{escape(style)}">a').inner_text()
        assert text == ("" if display == "none" else "a"), style
