"""Level 4 selectors against Chromium: its recorded answers, and live ones on random pages."""

import json
import random

import pytest
from cssselect import SelectorError

from streamhtml import parse
from tests.support import modern_css, shared
from tests.support.browser import chromium
from tests.support.sanitizer import trials

_IN_A_FRAME = """([page, selectors]) => {
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.contentDocument.write(page);
    frame.contentDocument.close();
    const ids = (css) => [...frame.contentDocument.querySelectorAll(css)].map((each) => each.id);
    const answers = selectors.map(ids);
    frame.remove();
    return answers;
}"""


def ids_of(nodes):
    return sorted(node.get("id") for node in nodes if node.get("id") is not None)


@shared.needs("css_cases.jsonl.gz")
def test_the_public_cases_differ_only_inside_templates():
    differing = []
    for line in shared.unzip(shared.DATA / "css_cases.jsonl.gz").splitlines():
        case = json.loads(line)
        document, css = parse(case["markup"]), case["selector"]
        if case["expected"] is None:
            with pytest.raises(SelectorError):
                document.css(css)
        elif ids_of(found := document.css(css)) != case["expected"]:
            # A browser's selectors do not see the content of a <template>: see docs/css.md.
            outside = [node for node in found if not node.xpath("ancestor::template")]
            assert ids_of(outside) == case["expected"], case
            differing.append(css)
    assert differing == [":checked"]


def test_random_selectors_match_what_chromium_matches(tmp_path):
    rng = random.Random(0)
    with chromium(tmp_path) as tab:
        for _ in trials(20):
            page = modern_css.page(rng)
            selectors = modern_css.AT_START_TAG + modern_css.LATER
            selectors += [modern_css.selector(rng) for _ in range(10)]
            answers = tab.evaluate(f"({_IN_A_FRAME})({json.dumps([page, selectors])})")
            document = parse(page)
            for css, expected in zip(selectors, answers, strict=True):
                assert [node.get("id") for node in document.css(css)] == expected, (css, page)
