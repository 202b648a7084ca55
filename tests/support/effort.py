"""How thoroughly the tests run. $STREAMHTML_TESTS chooses: quick, normal (the default) or long."""

import os
from collections import defaultdict

EFFORT = os.environ.get("STREAMHTML_TESTS") or "normal"
if EFFORT not in ("quick", "normal", "long"):
    raise ValueError(f"STREAMHTML_TESTS must be quick, normal or long, not {EFFORT!r}")
QUICK, LONG = EFFORT == "quick", EFFORT == "long"

#: A quick or a sanitized run leaves out the tests whose paths under tests/ start like this.
#: List a test here if one of its cases takes more than about half a second.
SLOW = (
    "article/test_scores.py",
    "base/test_scan.py::test_neon_agrees",
    "content/test_inner_text.py::test_random_pages_read_as_in_chromium",
    "content/test_limits.py::test_nested_matches_are_refused_even",
    "base/test_scan.py::test_this_machines_kernels",
    "cli/test_console.py::test_long_input_shows_progress",
    "cli/test_workers.py::test_only_a_few_pages",
    "cli/warc/test_records.py::test_a_large_record",
    "css/test_against_browser.py::test_random_selectors",
    "example_project/samples/test_convert.py::test_the_command_",
    "example_project/test_demo.py",
    "example_project/shop/test_articles.py",
    "example_project/shop/test_many_machines.py",
    "example_project/shop/test_offers.py",
    "example_project/samples/test_proxy.py::test_the_command_",
    "example_project/samples/test_reader_in_browser.py",
    "example_project/samples/test_save_site.py",
    "example_project/shop/test_search.py",
    "extraction/test_same_answers.py::test_once_done",
    "extraction/test_same_answers.py::test_the_traces_root_queries",
    "extraction/test_short_cuts.py::test_a_tag_that_ends_in_a_quote",
    "extraction/test_clues.py::test_an_attribute_test_finds",
    "limits/test_in_scrapy.py::test_a_hostile_page_is_refused",
    "limits/test_results.py::test_a_regular_expression_is_refused",
    "limits/test_results.py::test_a_stream_that_only_counts",
    "plugin/compat/test_altered_libraries.py",
    "plugin/compat/test_replacements.py::test_a_replacement_made_before",
    "plugin/links/test_extractor.py::test_generated_urls",
    "plugin/links/test_extractor.py::test_nested_regions_have_one_budget",
    "plugin/links/test_extractor.py::test_real_pages",
    "plugin/document/test_handover.py::test_a_handover_that_would_outlast",
    "plugin/document/test_html5_tree.py::test_real_pages",
    "plugin/stopping/test_conditions.py::test_a_query_gives_on_the_cut",
    "plugin/stopping/test_fingerprints.py::test_fingerprints_are_the_same_in_another_process",
    "plugin/stopping/test_handlers.py::test_scrapy_",
    "plugin/streaming/test_broken_bodies.py::test_the_timeout",
    "plugin/streaming/test_closing.py",
    "plugin/streaming/test_middlewares.py::test_with_another_reactor",
    "plugin/test_same_items.py::test_html5lib_inputs",
    "plugin/crawl/test_verifying.py::test_real_pages",
    "released/test_pickles.py::test_a_stored_module_can",
    "safety/test_limits.py::test_ctrl_c",
    "safety/test_memory.py",
    "structured/test_limits.py::test_nested_properties_are_not_each_walked",
    "tokenizer/test_limits.py::test_errors_are_bounded",
    "tree/test_lxml_rules.py::test_every_pair_of_names",
    "xpath/test_evaluator.py::test_a_call_on_a_list_of_nested_nodes",
    "xpath/test_evaluator.py::test_deep_and_wide_pages",
)


def few_cases_of_each(items, limit):
    """At most `limit` cases of each parametrized test, spread evenly, starting with its first."""
    cases = defaultdict(list)
    for item in items:
        cases[item.nodeid.partition("[")[0]].append(item)
    kept = {item for each in cases.values() for item in each[:: -(-len(each) // limit)]}
    return [item for item in items if item in kept]
