import pytest

import streamhtml
from tests.support import shared
from tests.support.outline import outline

EMPTY_PAGE = "| <html>\n|   <head>\n|   <body>"
SOLIDUS = "non-void-html-element-start-tag-with-trailing-solidus"

# These cases are older than processing instructions. By file and input, with today's results.
SUPERSEDED = {
    ("html5test-com.dat", '<?import namespace="foo" implementation="#bar">'): (
        f'| <?import namespace="foo" implementation="#bar"?>\n{EMPTY_PAGE}'
    ),
    ("tests1.dat", "<?"): EMPTY_PAGE,
    ("tests1.dat", "<?COMMENT?>"): f"| <?COMMENT ?>\n{EMPTY_PAGE}",
    ("tests1.dat", "<?COM--MENT?>"): f"| <?COM--MENT ?>\n{EMPTY_PAGE}",
}


def documents(case, **options):
    """The case parsed in each scripting mode that it applies to."""
    modes = [True] if "script-on" in case else [False] if "script-off" in case else [False, True]
    *namespace, context = case.get("document-fragment", "").split(" ")
    for scripting in modes:
        if context:
            yield streamhtml.parse_fragment(
                case["data"],
                context=context,
                namespace="".join(namespace) or "html",
                scripting=scripting,
                **options,
            )
        else:
            yield streamhtml.parse(case["data"], scripting=scripting, **options)


@pytest.mark.parametrize("path", shared.files("html5lib-tests/tree-construction/*.dat"))
def test_trees_match_html5lib(path):
    for case in shared.tree_cases(path):
        expected = SUPERSEDED.get((path.name, case["data"]), case["document"])
        for document in documents(case):
            assert outline(document) == expected, case["data"]


@pytest.mark.parametrize("path", shared.files("html5lib-tests/tree-construction/*.dat"))
def test_a_stray_solidus_is_reported_wherever_html5lib_names_one(path):
    for case in shared.tree_cases(path):
        if expected := case.get("new-errors", "").count(SOLIDUS):
            for document in documents(case, profile="diagnostic"):
                assert [error.name for error in document.errors].count(SOLIDUS) == expected, case


@shared.needs("html5lib-tests")
def test_the_whole_suite_is_read():
    paths = (shared.DATA / "html5lib-tests" / "tree-construction").glob("*.dat")
    cases = [(path.name, case["data"]) for path in paths for case in shared.tree_cases(path)]
    assert len(cases) == 1792
    assert set(SUPERSEDED) <= set(cases)
