import random
from itertools import product

import pytest

from streamhtml import parse

TREES = ["html5", "lxml"]


def table(html, tree="html5"):
    return parse(f"<table>{html}</table>", tree=tree).css("table")[0]


def spelt(rows):
    return " ".join("".join(cell or "." for cell in row) for row in rows)


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("html", "rows"),
    [
        ("<caption>x</caption><tr><th>a<td><td>b<tr><td>c<tr>", "a.b c.. ..."),
        ("<tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d", "abb acd"),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", "abc d.c"),
        ("<tr><td colspan=0>a<td colspan=-2>b<td colspan=' +2px'>c<td rowspan=x>d", "abccd"),
        ("<tbody><tr><td rowspan=0>a<td>b<tr><td>c<tbody><tr><td>d", "ab ac d."),
        ("<thead><tr><td rowspan=2>a<td>b</thead><tr><td>c", "ab c."),
        ("<tfoot><tr><td>c</tfoot><thead><tr><td>a</thead><tbody><tr><td>b", "a b c"),
        ("<tr><td>a<td rowspan=2>b<tr><td colspan=3>c", "ab. cbc"),
        ("<tr hidden><td>a<td hidden>b<i hidden>x</i><template><tr><td>x</template>", "ab"),
        ("<form><tr><td><div>a<td>b</tr></form>", "ab"),
        ("<td>a<td>b<tr><td>c", "ab c."),
        ("", ""),
    ],
)
def test_the_grid(html, rows, tree):
    assert spelt(table(html, tree).table()) == rows


def test_spans_are_clamped():
    assert table("<tr><td colspan=99999999999999999999>a").table() == [["a"] * 1000]
    assert table("<tr><td rowspan=70000 colspan=1000>a").table() == [["a"] * 1000]


@pytest.mark.parametrize("tree", TREES)
def test_a_nested_table_is_text_in_its_cell(tree):
    outer = table("<tr><td><table><tr><td>a<td>b<tr><td>c</table><td><p>d<p>e", tree)
    assert outer.table() == [["a\tb\nc", "d\n\ne"]]
    assert outer.css("td table")[0].table() == [["a", "b"], ["c", ""]]


def test_random_spans_give_the_grid_that_they_were_cut_from():
    rng = random.Random(1)
    for _ in range(300):
        width, height = rng.randint(1, 6), rng.randint(1, 6)
        grid, html = [[""] * width for _ in range(height)], ""
        for y in range(height):
            html += "<tr>"
            for x in (x for x in range(width) if not grid[y][x]):
                free = next((n for n, cell in enumerate(grid[y][x:]) if cell), width - x)
                across, down = rng.randint(1, free), rng.randint(1, height - y)
                html += f"<td colspan={across} rowspan={down}>{x},{y}"
                for row in grid[y : y + down]:
                    row[x : x + across] = [f"{x},{y}"] * across
        assert table(html).table() == grid, html


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("<tr><th>a<th>b<br>c<th>d", ["a", "b c", "d"]),
        ("<tr><td>a<td>b<td>c", ["a", "b", "c"]),
        ("<tr><tr><th>a<th>a<th>a (2)", ["a", "a (3)", "a (2)"]),
        ("<tr><th><th>a", ["column 1", "a", "column 3"]),
        ("<tr><th colspan=3>a", ["a", "a (2)", "a (3)"]),
        ("<tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d", ["a", "b / c", "b / d"]),
        ("<tr><td><th colspan=2>a<tr><td><th>b<th>c", ["column 1", "a / b", "a / c"]),
        ("<thead><tr><td colspan=3>a<tr><td>b<td>c<td></thead>", ["b", "c", "column 3"]),
    ],
)
def test_every_column_gets_a_name_of_its_own(header, names, tree):
    records = table(f"{header}<tr><th>1<td>2<td>3", tree).records()
    assert [list(record.items()) for record in records] == [list(zip(names, "123", strict=True))]


@pytest.mark.parametrize(
    ("html", "records"),
    [
        ("", []),
        ("<tr><th>a", []),
        ("<tr><th>a<tr><th>1<tr><th>2", [{"a": "1"}, {"a": "2"}]),
        ("<tbody><tr><td>1<thead><tr><td>a<tfoot><tr><td>2", [{"a": "1"}, {"a": "2"}]),
        ("<tr><th>a<tr><td rowspan=99>1", [{"a": "1"}]),
        ("<thead><tr><th>a<tr><td>1<tr><td>2", [{"a": "1"}, {"a": "2"}]),
        ("<thead><tr><td>a<tr><td>1", [{"a": "1"}]),
        ("<thead><tr><th>a<tr><th>b", []),
        ("<thead><tr></thead><tr><th>a<tr><td>1", [{"a": "1"}]),
        (
            "<tr><th>a<th>b<tr><th colspan=2>c<tr><td>1<td>2",
            [{"a": "c", "b": "c"}, {"a": "1", "b": "2"}],
        ),
        ("<tr><th colspan=2>c<tr><th>a<th>b<tr><td>1<td>2", [{"a": "1", "b": "2"}]),
        ("<tr><th>a<th><tr><td>1<td>2", [{"a": "1", "column 2": "2"}]),
        ("<tr><th rowspan=2>a<th><tr><th>b<tr><td>1<td>2", [{"a": "1", "b": "2"}]),
        ("<thead><tr><th><th></thead><tr><td>1<td>2", [{"column 1": "1", "column 2": "2"}]),
        ("<tr><th>a<th>b<tr><th>1<td>2", [{"a": "1", "b": "2"}]),
        ("<tr><th><td>b<tr><th>1<td>2", [{"column 1": "1", "b": "2"}]),
        ("<thead><tr><th>a<td>b</thead><tr><th>1<td>2", [{"a": "1", "b": "2"}]),
        ("<tr><th>x<th><th><tr><td>a<td>b<td>c<tr><td>1", [{"a": "1", "b": "", "c": ""}]),
        ("<tr><td>x<tr><th>a<tr><td>1<tr><td>2", [{"a": "1"}, {"a": "2"}]),
        ("<tr><th colspan=2>x<tr><th>a<tr><td>1", [{"a": "1"}]),
        ("<tr><td><td>x<tr><th>a<th>b<tr><td>1<td>2", [{"a": "1", "b": "2"}]),
        ("<tr><td><td>b<tr><td>1<td>2", [{"column 1": "1", "b": "2"}]),
        ("<tr><th>a<tr><td>1<tr><th>a<tr><td>a<tfoot><tr><th>a", [{"a": "1"}, {"a": "a"}]),
        ("<tr><th>a<td>1", [{"a": "1"}]),
        ("<tr><th>a<td><tr><th>b<br>c<td>2<tr><th>a<td>3", [{"a": "", "b c": "2", "a (2)": "3"}]),
        ("<tr><th>a<td>1<th>b<td>2<tr><th>c<td colspan=3>3", [{"a": "1", "b": "2", "c": "3"}]),
        (
            "<tr><th>a<td>1<tr><th colspan=2>x<tr><th>b<td>2<tr><th colspan=2>c<tr><td colspan=2>3",
            [{"a": "1", "b": "2", "c": "3"}],
        ),
    ],
)
def test_which_rows_are_records(html, records):
    assert table(html).records() == records


BLANK_ROWS = ["<tr>", "<tr><td><td>", "<tr><td colspan=9>&nbsp;", "<tr><th colspan=2><br>"]
TITLES = [
    "<tr><td colspan=2>Teas",
    "<tr><th colspan=2>Teas",
    "<tr><th colspan=99>Teas",
    "<tr><td>Teas",
    "<tr><th>Teas",
    "<tr><td>Teas<td>",
    "<thead><tr><th colspan=2>Teas</thead>",
    "<tr><th colspan=2>Teas<tr><tr><td colspan=2>of 2026",
]
PRICES = [{"Tea": "Green", "Price": "2"}, {"Tea": "Black", "Price": ""}]
CLEAN = {
    "<tr><th>Tea<th>Price|<tr><td>Green<td>2|<tr><td>Black<td>": PRICES,
    "<tr><td>Tea<td>Price|<tr><td>Green<td>2|<tr><td>Black<td>": PRICES,
    "<thead><tr><td>Tea<td>Price</thead>|<tr><th>Green<td>2|<tr><th>Black<td>": PRICES,
    "<tr><th>Weight<td>9 g|<tr><th>Origin<td>China": [{"Weight": "9 g", "Origin": "China"}],
}


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(("clean", "records"), CLEAN.items())
def test_titles_and_blank_rows_change_no_record(clean, records, tree):
    for title, blank in product(["", *TITLES], ["", *BLANK_ROWS]):
        html = blank.join(["", title, *clean.split("|"), ""])
        assert table(html, tree).records() == records, html


def test_an_element_gives_the_first_table_in_it():
    page = parse("<div><template><table></table></template><table><td>a</table><table></div><p>")
    assert page.css("div")[0].table() == [["a"]]
    with pytest.raises(ValueError, match="there is no table"):
        page.css("td")[0].records()
