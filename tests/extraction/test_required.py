import pickle

import pytest

from streamhtml import MissingField, Query, every, first, rows

PAGE = b"<ul><li><b>1</b><li><b></b><li><i>3</i></ul>"
TREES = pytest.mark.parametrize("tree", ["lxml", "html5"])


@TREES
@pytest.mark.parametrize(
    ("field", "name"),
    [
        (first("q", required=True), "it"),
        (every(xpath="//q", required=True), "it"),
        (first(xpath="normalize-space(//q)", required=True), "it"),
        (rows("q", {}, required=True), "it"),
        (rows("li", {"bold": first("b", required=True)}), "it.bold"),
    ],
)
def test_a_miss_raises_an_error_that_names_the_field(tree, field, name):
    query = pickle.loads(pickle.dumps(Query({"it": field}, tree=tree)))
    with pytest.raises(MissingField, match=f"field '{name}' is required") as raised:
        query.extract(PAGE)
    assert pickle.loads(pickle.dumps(raised.value)).field == name


@TREES
def test_an_empty_value_is_a_match_and_no_row_needs_no_field(tree):
    inner = {"a": first("a", required=True)}
    fields = {"empty": first("b:empty", text=True, required=True), "none": rows("q", inner)}
    assert Query(fields, tree=tree).extract(PAGE) == {"empty": "", "none": []}


@TREES
def test_iterating_raises_at_the_miss(tree):
    fields = {
        "found": every("b", text=True, required=True),
        "missing": every("q", required=True),
        "string": every(xpath="string(//q)", required=True),
        "rows": rows("li", {"b": first("b", text=True, required=True)}),
    }
    query = Query(fields, tree=tree)
    assert list(query.iter_rows("found", PAGE)) == ["1", ""]
    for name in ("missing", "string"):
        with pytest.raises(MissingField, match=name):
            next(query.iter_rows(name, PAGE))
    items = query.iter_rows("rows", PAGE)
    assert [next(items), next(items)] == [{"b": "1"}, {"b": ""}]
    with pytest.raises(MissingField, match=r"rows\.b"):
        next(items)


def test_a_required_field_has_no_default():
    with pytest.raises(TypeError, match="either required=True or a default"):
        first("a", default="", required=True)
