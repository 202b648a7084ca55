import random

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
        ("<thead><tr><td rowspan=2>a<td>b</thead><tr><td>c", "ab a. c."),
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
    assert table("<tr><td rowspan=70000>a").table() == [["a"]] * 65534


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
        ("<thead><tr><td colspan=3>a<tr><td>b<td>c<td></thead>", ["a / b", "a / c", "a"]),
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
        ("<tr><th colspan=2>c<tr><th>a<th>b<tr><td>1<td>2", [{"c / a": "1", "c / b": "2"}]),
    ],
)
def test_which_rows_are_records(html, records):
    assert table(html).records() == records


def test_an_element_gives_the_first_table_in_it():
    page = parse("<div><template><table></table></template><table><td>a</table><table></div><p>")
    assert page.css("div")[0].table() == [["a"]]
    with pytest.raises(ValueError, match="there is no table"):
        page.css("td")[0].records()
