import random
from html import escape

import pytest
from lxml.html import fragment_fromstring

from streamhtml import parse
from tests.support.content import RENDERERS, TEXTS, markdown_everywhere

TEX = r"\sum_{i<n} a_i*b^2"
MATHML = "<msup><mi>b</mi><mn>2</mn></msup>"
ANNOTATED = f"""<semantics>{MATHML}<annotation encoding="text/plain">b squared</annotation>
    <annotation encoding="application/x-tex">\n {escape(TEX)} </annotation></semantics>"""
DRAWING = "<span aria-hidden=true><span>b</span><svg><title>t</title></svg><span>2</span></span>"
KATEX = (
    f"<span class=katex><span class=katex-mathml><math>{ANNOTATED}</math></span>{DRAWING}</span>"
)
WIKIPEDIA = f"""<span class="mwe-math-mathml-inline mwe-math-mathml-a11y" style="display: none;"
    ><math alttext="{TEX}">{MATHML}</math></span><img src=/b.svg alt="{TEX}"
    class="mwe-math-fallback-image-inline">"""
MATHJAX = f"<span class=MathJax>{DRAWING}<span><math>{MATHML}</math></span></span>"


@pytest.mark.parametrize(
    "html",
    [
        KATEX,
        f"<span class='math inline'>{KATEX}</span>",
        f"<span class=mwe-math-element>{WIKIPEDIA}</span>",
        WIKIPEDIA,
        f"<img class=mwe-math-fallback-image-inline src=/b.svg alt='{TEX}'>",
        f"<math>{ANNOTATED}</math>",
        f"<script type='math/tex'>{TEX}</script>",
        f"<span class=MathJax_Preview>b2</span>{MATHJAX}\n<script type='math/tex'>{TEX}</script>",
        f"<mjx-container><mjx-math data-latex='{TEX}'><mjx-mi data-latex=b>b</mjx-container>",
        f"<span class='math notranslate'>\\({escape(TEX)}\\)</span>",
        f"<span class=math-container>${escape(TEX)}$</span>",
        f"<span class='math inline'>{escape(TEX)}</span>",
    ],
)
def test_a_formula_is_written_once(html):
    assert (
        markdown_everywhere(f"<p>So {html}, {html} <b>and</b></p>")
        == f"So ${TEX}$, ${TEX}$ **and**"
    )


@pytest.mark.parametrize(
    "html",
    [
        f"<span class=katex-display>{KATEX}</span>",
        f"<math display=block>{ANNOTATED}</math>",
        f"<div class=MathJax_Display>{MATHJAX}</div><script type='math/tex; mode=display'>"
        f"% <![CDATA[\n{TEX}\\ %]]></script>",
        f"<div class=arithmatex>\n\\[{escape(TEX)}\\]\n</div>",
    ],
)
def test_a_displayed_formula_is_a_paragraph(html):
    assert markdown_everywhere(f"a {html} b") == f"a\n\n$${TEX}$$\n\nb"
    assert markdown_everywhere(f"<table><tr><td>a {html}</table>").startswith(f"| a ${TEX}$ |")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"a {MATHJAX} c", "a b 2 c"),
        (f"<math alttext='b squared'>{MATHML}</math>", "b 2"),
        (f"<span class=katex>{DRAWING}</span>", "b2"),
        (f"a<span hidden>{KATEX}</span><span class=katex hidden>{ANNOTATED}</span>", "a"),
        (f"<math>{MATHML}<p>a <b>b</b>", "b 2\n\na **b**"),
        ("<span class='math inline'><i>x</i><sup>2</sup> + 1</span>", "*x*<sup>2</sup> + 1"),
        ("<div class=math><h2>Algebra</h2>$5 or $6</div>", "## Algebra\n\n$5 or $6"),
        ("<p>$5 <math alttext=x></math><math alttext=y></math> $6<p>$7", "\\$5 $x$ $y$ \\$6\n\n$7"),
        ("<script type=math/tex><img src=x></script>", "$`<img src=x>`$"),
        ("<a href=/><script type=math/tex>[0,1)</script></a>", "[$`[0,1)`$](/)"),
    ],
)
def test_other_formulas(html, expected):
    assert markdown_everywhere(html) == expected


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_tex_makes_no_element_where_formulas_are_unknown(render):
    def piece():
        return escape(
            "".join(rng.choices([*TEXTS, *"<<[]() a>", "<a b='", "'>", "javascript:"], k=4))
        )

    rng = random.Random(1)
    for _ in range(2000):
        parts = (rng.choice(["{}", '<math alttext="{}"></math>']).format(piece()) for _ in range(4))
        around = rng.choice(
            ["{}{}{}{}", "{}<a href=/>{}{}</a>{}", "<a href=/>{}</a>{}<code>{}</code>{}"]
        )
        written = parse(around.format(*parts)).markdown()
        for element in fragment_fromstring(render(written), create_parent="p").iter():
            assert element.tag in ("p", "a", "code", "em", "strong", "s", "del"), written
            assert dict(element.attrib) in ({}, {"href": "/"}), written
