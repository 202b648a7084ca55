"""The tests that rest on releases of other libraries that Python 3.10 cannot have."""

import re
import sys

IS_OLDEST_PYTHON = sys.version_info < (3, 11)

#: Patterns for the names of tests, by what they need.
_NEEDS = {
    "the selectors of cssselect 1.6": [
        r"test_what_the_docs_say_streams\[a:not\(nav a",
        r"test_rows_from_any_source_are_those_of_extract\[ul:has",
        r"test_what_an_element_inherits_streams\[.*(:not\(:focus \*|:has\(:lang)",
        r"test_deep_and_wide_pages_fit_a_budget.*-css-div:(has\(div b|not\(p div)",
        r"test_deep_and_wide_pages_fit_a_budget.*-css-(input:disabled|:enabled)",
        r"test_a_selector_has_a_browsers_meaning\[\[\w+=\w+ [is]\]",
    ],
    "the encoding labels of w3lib 2.6": [r".*\[.*(x-mac-cyrillic|x-user-defined|iso-8859-8-i)"],
    "w3lib 2.6, whose decoders read broken escapes the same however they are split": [
        r"test_every_encoding_in_any_chunks_gives_scrapys_text\[iso-2022-jp",
        r"test_any_bytes_give_w3libs_text_however_they_are_split\[iso-2022",
        r"test_the_text_of_a_cut_starts_.*\[(gb18030|iso2022_jp)",
        r"test_each_targets_checks_hold_for_its_first_inputs\[tokenizer",
    ],
    "w3lib 2.6, which guesses encodings and reads declarations past 4,096 bytes": [
        r"test_a_declaration_counts_wherever_it_is_in_the_head\[.*-5000",
        r"test_without_an_encoding_the_page_decides\[b'(<p>\\+xd1|<p>xx|<head>)",
    ],
    "w3lib 2.6, which reads references in http-equiv": [
        r"test_a_meta_refresh_is_followed_as_in_scrapy\[<meta HTTP-EQUIV( = &|=.*/target1)"
    ],
    "w3lib 2.6, which gives a URL without a path a slash": [
        r"test_everyday_urls_take_the_fast_path\[https://shop.example\]"
    ],
    "turbohtml 1.16": [r"test_each_targets_checks_hold_for_its_first_inputs\[html5_tree"],
}


def unmet_need(test_name):
    for need, patterns in _NEEDS.items() if IS_OLDEST_PYTHON else ():
        if any(re.match(pattern, test_name) for pattern in patterns):
            return need
    return None
