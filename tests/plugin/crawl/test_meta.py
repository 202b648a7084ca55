import pytest
from scrapy import Request
from scrapy.settings import Settings

from scrapy_streamhtml._crawl.meta import meta_of
from scrapy_streamhtml._crawl.settings import Options

OPTIONS = Options.from_settings(Settings())


def test_meta_is_parsed_once_and_again_only_when_it_changes():
    request = Request("data:,", meta={"streamhtml_stop_after": "h1"})
    first = meta_of(request, OPTIONS)
    assert meta_of(request, OPTIONS) is meta_of(request.replace(url="data:,2"), OPTIONS) is first
    request.meta["streamhtml_tree"] = "html5"
    assert (first.tree, meta_of(request, OPTIONS).tree) == ("lxml", "html5")


@pytest.mark.parametrize("key", ["", "_tree", "_rewriter", "_stream", "_stop_after"])
@pytest.mark.parametrize("value", [["a"], "no such/thing"])
def test_a_wrong_value_names_its_key(key, value):
    with pytest.raises(ValueError, match=f"^streamhtml{key} "):
        meta_of(Request("data:,", meta={f"streamhtml{key}": value}), OPTIONS)


def test_other_keys_are_ignored_on_a_request_that_is_left_alone():
    request = Request("data:,", meta={"streamhtml": False, "streamhtml_stop_after": 1})
    assert meta_of(request, OPTIONS).condition is None
