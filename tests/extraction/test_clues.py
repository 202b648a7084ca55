"""The scan that rules tags out for an attribute test never rules out one that passes."""

import random
from html.entities import html5
from itertools import product

import pytest

from streamhtml import Query, Scanner, StartTag, count, every, parse, tokenize
from tests.extraction.test_same_answers import assert_all_lanes_agree
from tests.support.oracle import needs_libxml2_2_14
from tests.support.sanitizer import trials

pytestmark = needs_libxml2_2_14

VALUES = [
    "abc",
    "x abc",
    "abcd",
    "ab",
    "a&b",
    "a<b",
    'a"b',
    "a b",
    "a\nbc",
    "abé",
    "checked",
    "ked",
]


def written(rng, value, rarity=8):
    def character(letter):
        references = [f"&#{ord(letter)};", f"&#x{ord(letter):x};"]
        plain = {"&": "&amp;", '"': "&quot;", "<": "&lt", "\n": "\r\n"}.get(letter, letter)
        return rng.choice([plain] * rarity + references + [f"\0{plain}"])

    return rng.choice(['="{}"', '="{}"', "='{}'", "={}", ""]).format("".join(map(character, value)))


def attribute_tests(name, value):
    literal = '"{}"'.format("".join(f"\\{ord(letter):06x}" for letter in value))
    return [f"p[{name}{operator}={literal}]" for operator in ["", "~", "^", "$", "*", "|", "!"]]


def test_an_attribute_test_finds_a_value_however_it_is_written():
    rng = random.Random(1)
    for name, wanted in product(["class", "checked"], VALUES):
        selectors = attribute_tests(name, wanted)
        query = Query({css: count(css) for css in selectors})
        for _ in range(8):
            page = "".join(
                f"<p {'x' * rng.randrange(40)} {rng.choice([name, name.upper()])}"
                f"{written(rng, rng.choice([wanted, *VALUES]))}>"
                for _ in range(20)
            )
            assert_all_lanes_agree(rng, query, page.encode())


def test_the_same_holds_for_the_html5_tree_and_the_scanner():
    rng = random.Random(2)
    for wanted in VALUES * 10:
        page = "".join(f"<p title{written(rng, rng.choice([wanted, *VALUES]))}>" for _ in range(20))
        tags = [token for token in tokenize(page) if isinstance(token, StartTag)]
        expected = sum(tag.attrs["title"] == wanted for tag in tags)
        css = attribute_tests("title", wanted)[0]
        assert len(parse(page).css(css)) == expected
        scanner = Scanner().on(css, element=lambda element, seen: seen.append(element.name))
        assert len(scanner.scan(page, [])) == expected


def test_attributes_that_a_later_tag_adds_are_found():
    document = parse("<body a=1><p><body class='one tw&#111;'>")
    assert [node.name for node in document.css(".one.two")] == ["body"]


ASCII_BY_NAME = {name: text for name, text in html5.items() if any(" " <= c <= "~" for c in text)}


@pytest.mark.parametrize("name", ASCII_BY_NAME)
def test_a_named_reference_can_stand_for_any_part_of_the_wanted_value(name):
    value = f"abcd{ASCII_BY_NAME[name]} efg"
    parts = {value[start:end] for start in range(6) for end in range(5, 10) if end - start > 2}
    xpath = "//p[contains(@title, '{}')]" if '"' in value else '//p[contains(@title, "{}")]'
    query = Query({part: count(xpath=xpath.format(part)) for part in sorted(parts)})
    page = f'<p title="abcd&{name} efg">'.encode()
    assert assert_all_lanes_agree(random.Random(0), query, page) == dict.fromkeys(parts, 1)


@pytest.mark.parametrize("misses", range(7))
@pytest.mark.parametrize("miss", ["title=a", "id=subtle", "id=titles", "id=title-", "tle"])
def test_a_match_is_found_after_near_misses(miss, misses):
    query = Query({"it": count(".title")})
    for match in "title", "'title'", '"a title"', "title\tb", "titl&#101", "'title&Tab;b'":
        page = f"<p {f'{miss} ' * misses}class={match}><p {f'{miss} ' * misses}>".encode()
        assert assert_all_lanes_agree(random.Random(0), query, page) == {"it": 1}, page


@pytest.mark.parametrize("fields", [2, 3, 7, 8, 20, 70])
def test_many_tests_of_one_tag_give_what_each_gives_alone(fields):
    rng = random.Random(fields)
    syllables = ["pri", "ce", "name", "-", "_", "f", "j", "A1", "é", " ", "=", "/"]
    for _ in trials(200):
        values = ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(fields)]
        tests = [rng.choice(attribute_tests("class", value)) for value in values]
        query = Query({str(n): every(f"{css}::attr(id)") for n, css in enumerate(tests)})
        page = "".join(
            f"<p {'x' * rng.randrange(70)} id={n} class"
            f"{written(rng, ''.join(rng.choices(values, k=rng.randint(1, 2))), rarity=60)}>"
            for n in range(30)
        )
        assert_all_lanes_agree(rng, query, page.encode())
