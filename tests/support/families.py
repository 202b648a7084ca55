"""Families of queries that differ only in their names, strings and numbers, many of them awkward.

In a form, N is a name, W a word, S a quoted string, D a number and L the length of the last string,
less one.
"""

import re

from tests.support import queries

NAMES = [
    *queries.NAMES,
    *queries.ATTRIBUTES,
    *"or and mod text node child type rel input option u clippath clipPath DIV _a a.b é".split(),
    *("zq0q", "ZQ1Q", "og:t", "re:a", "\uf900", "a\ufffd"),
]
WORDS = [*"a b ab A aB a-b _a é É 1 1a -a i s u checked hec ref zq0q".split(), "\uf901A", "a\xa0"]
STRINGS = [
    *WORDS,
    *("", " ", "  ", "\t", " a", "a ", " a ", " b ", "a b", " a b ", "a  b", "a\tb", "a\nb", "A b"),
    *("a'b", "'", 'a"b', "a' B", "\\", "a\\", "\\61", "/*", "]", ")", ",", ":has(", "{0}", "%41"),
    *("2", " 3.5 ", "70707005", "\uf900", "\uf900 \uf900", "\ufffd", "a\fb", "\0", "\ud800", "&"),
    *("^a", "(", "[", "a|b", "g", "div", "clippath", "clipPath", "og:t", "a-", "abab", "a b a"),
]
NUMBERS = [
    *"0 1 2 2 3 3 4 5 13 01 02 1.0 2. 2.5 .5 0.0 1e0 2e0 70707005 7070700.5e1".split(),
    *map(str, [2**30, 2**31 - 1, 2**31, 2**64, 10**400]),
]

XPATH = [
    *("//N[@N=S]/@N", "//*[@N!=S]", "//*[S=@N]", "//N/N[D]", "//*[D]/*[D]", "(//N)[D]", "(//*)[D]"),
    *("//*[position()<D]", "//*[position()>D and position()<=D]", "//*[last()-D]", "//N[D][D]"),
    *("//*[count(*)=D]", "//*[count(preceding-sibling::*)<D]", "//*[D>count(../N)]", "//*[.>D]"),
    *("//N[count(preceding-sibling::N)=D]", "//*[position() mod D=D]", "D div D", "-D", "S", "D"),
    *("//*[contains(@N,S)]", "//*[starts-with(@N,S)]", "//*[contains(.,S)]", "//*[text()=S]"),
    *("//*[contains(text(),S)]", "//*[normalize-space(N)!=S]", "//*[contains(S,text())]", "id(S)"),
    *("//*[contains(concat(' ',normalize-space(@class),' '),S)]", "//*[has-class(S,S)]"),
    *("//*[contains(concat(S,normalize-space(@N),S),S)]", "//*[@N and contains(@N,S) and @N=S]"),
    *("//*[contains(@id,S) and @id=S]", "//*[contains(@id,S) and @id=S][translate(.,S,S)]"),
    *("//*[substring(@id,string-length(@id)-L)=S]", "//*[S=substring(@N,string-length(@N)-D)]"),
    *("//*[name()=S]", "//*[local-name()=S]/N", "//@*[name()=S]", "//*[name()=S and @N=S]"),
    *("//*[translate(@N,S,S)=S]", "//*[S]", "//*[S and D]", "//*[@N<S]", "//*[true()=S]"),
    *("//*[concat(text(),S,S)=S]", "//*[string(string-length(text()))=S]", "substring(S,D,D)"),
    *("//*[string-length(text())<D]", "//*[re:test(.,S,S)]", "re:replace(S,S,S,S)", "count(//N)>D"),
    *("//processing-instruction(S)", "streamhtml-unquote(S)", "//N N N", "//*[N or N]", "D N D"),
    *(
        "//N::N",
        "N(S)",
        "//N:N",
        "//N :N",
        "//N * D",
        "/ N D",
        "//N[$N]",
        "//*[DN D]",
        "..D",
        "S/N",
    ),
    *("//N | //N/text()", "//*[lang(S)]", "//N[N/N=S]/following-sibling::N[D]", "//N[@N=S"),
]
CSS = [
    *(
        ".W",
        "#W",
        "N.W.W",
        "N > N#W::text",
        "N N::attr(N)",
        ".W + .W ~ N",
        "N+N",
        "[N]",
        "N ::text",
    ),
    *(f"[N{operator}S]" for operator in ["=", "~=", "|=", "^=", "$=", "*=", "!="]),
    *(f"[id{operator}S i]" for operator in ["=", "~=", "|=", "^=", "$=", "*=", "!="]),
    *("[N=W]", "[ N $= W ]", "[class$=S]", "[N=S s]", "[lang|=S]", "[N|N]", "N|N", "[*|N=S]"),
    *(
        ":contains(S)",
        "N:contains( W )",
        ":lang(W)",
        ":lang(S)",
        ":W",
        "N::W",
        "N::attr(S)",
        "W(N)",
    ),
    *(":nth-child(D)", "N:nth-of-type(D)", ":nth-last-child(D)", "N:nth-last-of-type(D)"),
    *(":nth-child(Dn+D)", ":nth-child(-n+D)", ":nth-child( D )", ":nth-child(D of .W)"),
    *(":not(.W)", ":not(N, [N=S])", ":is(N, .W) N", ":has(N.W)", "N:has(+ N [N=S])", ":where(#W)"),
    *(
        "N:checked",
        "N:disabled",
        "N:read-write",
        "N:link",
        ":scope > N",
        "N.W::markdown",
        "#W ::inner-text",
        ".W, .W",
        "N/**/.W",
        "[N=S",
    ),
]
_PLACES = re.compile("[NWSDL]")
_IN_GENERATED = re.compile(r'"[^"]*"|(?<![\w.-])\d+(?![\w.])|\b(?:span|td|li|href)\b')


def form_of(query):
    """Makes a form of a generated query."""
    return _IN_GENERATED.sub(
        lambda found: "S" if found[0][0] == '"' else "D" if found[0].isdigit() else "N", query
    )


def member(rng, form):
    """One query of the form's family. A value is often used twice."""
    strings = rng.sample(STRINGS, 3)
    names = rng.sample(NAMES[: rng.choice([14, len(NAMES)])], 3)

    def fill(place):
        if place[0] == "L":
            return str(max(len(strings[0]) - 1, 0))
        if place[0] == "S":
            text = strings[0] if "L" in form else rng.choice(strings)
            return f'"{text}"' if "'" in text else f"'{text}'"
        return rng.choice({"N": names, "W": WORDS, "D": NUMBERS}[place[0]])

    return _PLACES.sub(fill, form)
