import json
import random

import pytest

from streamhtml import BudgetExceeded, Limits, ResultTooLarge, parse
from tests.support.browser import chromium


def read(script, name="x", **options):
    return parse(f"<script>{script}</script>", **options).script_data(name)


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_an_id_comes_before_an_assignment(tree):
    page = parse(
        """<script>var a = 1, b = 2</script><p id=a>[0]</p><script id=a><!--[3,]--></script>
        <script id=c>c = 4</script><script id=d>{</script>
        <script type=text/template>e = 5</script>""",
        tree=tree,
    )
    assert [page.script_data(name) for name in "abcef"] == [[3], 2, 4, None, None]
    assert page.css("p")[0].script_data("a") is None
    with pytest.raises(ValueError, match="'d': the script with that id is not valid JSON"):
        page.script_data("d")


@pytest.mark.parametrize(
    "script",
    [
        *("var x = [1];", "let a = 0, x=[1], b", "const x /**/ =\n[1]\nf()", "f(){x=([1])}"),
        *("window.x = [1]", 'window["x"]=[1]', "self [ 'x' ] = [1] // a", "x = a.b = [1]"),
        *("x = x || {}; x = f(1); x = [1]; x = [2]", "x = [1] || []", "<!--\nx = [1]\n//-->"),
        'x = JSON.parse("[1]")',
        r"x = JSON.parse('\x5b1\u005d');",
        "x = function () { x = [1] }",
        # What only looks like it.
        "xx = 0; $x = 0; a.x = 0; a['x'] = 0; x.a = 0; f().x = 0; a.window.x = 0; x = [1]",
        "x == 0; x === 0; x => 0; x += 0; x <= 0; x = [1]",
        '// x = 0\n/* x = 0 */ a = \'x = 0;\' + "\\" x = 0;"; x = [1]',
        "a = `x = 0; ${ {b: `x = 0;`} } x = 0;`; x = [1]",
        "a = /x = 0;[/']/; b = c / 2; x = [1]; d = (c) / 2",
        "function f(x = {}, y = g(x = 0)) {} g = (a, x = 0) => 0; x = [1]",
        "(function (x = 0) { x = [1] })()",
        "f(x = [1], function () { x = 0 }); x = 0",
        "f(x = [1], ",
        "a++ / 2; x = [1]; b-- / 2",
    ],
)
def test_the_first_literal_is_found(script):
    assert read(script) == read(script, "window.x") == [1]


def test_a_name_may_have_parts():
    assert read("a.bc = 0; window.a['b'].c = 1", "a.b.c") == read("window['a-b'] = 1", "a-b") == 1


@pytest.mark.parametrize(
    "expression",
    [
        *("a", "f({})", "{a: b}", "{a}", "[1 + 2]", "'a' + b", "{}.a", "[1]\n.map(f)", "1 ? 2 : 3"),
        *("{a: function () {}}", "new Date(0)", "`${a}`", "/a/", "{a: 1", "'a", "[!a]", "[...a]"),
        *("JSON.parse(a)", "JSON.parse('{')", "JSON.parse('1').a", "[JSON.parse('1,2')]", ""),
    ],
)
def test_what_is_no_literal_is_an_error(expression):
    with pytest.raises(ValueError, match="'x': what is assigned to it is not a literal"):
        read(f"x = {expression};")


def test_minified_values_are_no_strings():
    assert json.dumps(read("x=[!!1,!![],!!0,![]]")) == "[true, true, false, false]"
    found = read("x={a:!0,b:!1,c:void 0,d:undefined,e:'!0',undefined:1}")
    assert (
        json.dumps(found)
        == '{"a": true, "b": false, "c": null, "d": null, "e": "!0", "undefined": 1}'
    )


def test_random_literals_are_what_chromium_makes_of_them(tmp_path):
    scalars = r"""
        0 -1 .5 5. 1e3 2E-2 0xFF 0b11 0o17 017 1_000 !0 !1 void(0) null true undefined
        "a\"'" 'b\'"' `c"'` '\x41\u0042\u{1F600}\103\d' "\ud83d\ude00" '\ud83d' "//" '/*' "é,,"
        JSON.parse('{"a":[1,"\\n"]}')
    """.split()
    keys = ["a", "$b", "'c d'", '"e"', "1", "0x10", "1.5", "null", "é"]

    def literal(depth):
        gap = rng.choice(["", "", " ", "\n", "/* ' */", '// "\n'])
        if not depth or rng.random() < 0.4:
            return gap + rng.choice(scalars)
        values = [literal(depth - 1) for _ in range(rng.randint(1, 3))]
        if rng.random() < 0.5:
            return f"[{rng.choice(['', '', ','])}{','.join(values)}{rng.choice(['', ','])}]"
        return "{" + "".join(f"{rng.choice(keys)}{gap}:{value}," for value in values) + "}"

    rng = random.Random(1)
    sources = [literal(3) for _ in range(500)]
    with chromium(tmp_path) as tab:
        run = "(source) => JSON.stringify(eval(`(${source})`) ?? null, (_, each) => each ?? null)"
        values = tab.evaluate(f"{json.dumps(sources)}.map({run})")
    for source, value in zip(sources, values, strict=True):
        assert read(f"x = {source}") == json.loads(value), source


@pytest.mark.parametrize(
    "template",
    [
        "<script>x = {}</script>",
        "<script>x = JSON.parse('{}')</script>",
        "<script id=x>{}</script>",
    ],
)
def test_nesting_has_a_limit(template):
    assert parse(template.format("[" * 200 + "]" * 200)).script_data("x")
    for depth in 201, 100_000:
        with pytest.raises(ValueError, match="nested more than 200 deep"):
            parse(template.format("[" * depth + "]" * depth)).script_data("x")


@pytest.mark.parametrize("unit", ["x=", "x=[", "=/[", "`${", "/*", "x.", "'\\"])
def test_awkward_scripts_take_linear_time(unit):
    with pytest.raises(ValueError, match=r"not a literal|nested"):
        read("x = a;" + unit * 100_000)


def test_the_limits_apply():
    with pytest.raises(ResultTooLarge):
        read("x = [" + "[]," * 50_000 + "]", limits=Limits(max_result=1_000_000))
    with pytest.raises(BudgetExceeded):
        read("x = a;" * 200_000, limits=Limits(budget=0.05))
