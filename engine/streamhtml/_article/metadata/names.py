"""Reads people's names from a byline."""

import re

from streamhtml._article.metadata.declared import tidy
from streamhtml._article.metadata.shown import PIECE_MARK

#: How a byline says that names follow, in the common languages. A noun needs a colon after it.
_BY = "by von par por di door av af przez oleh escribe بقلم מאת".split()
_AUTHOR = """author authors autor autorin autoren autora autorka autore autores auteur auteure text
    texte tekst автор текст yazar penulis piše 作者 记者 記者 撰文 著者 文 글""".split()
#: Chinese and Korean bylines say "reporter" next to the name, with no colon.
_CHINESE_REPORTERS = re.compile(
    r"记者(?![^）)]{0,12}摄)((?:[\s\0、]+(?!报道|通讯员)[一-鿿]{2,3}(?![\w：:]))+)"
)
_KOREAN_REPORTER = re.compile(r"([가-힣]{2,4})[\s\0]+(?:기자|특파원)(?!\w)")
_LABEL = re.compile(
    rf"""(?:^|[|•·,–\f\0-]|\d\.?\s|\b(?:written|posted|published|submitted|started|words|story|text
        |article|geschrieben|verfasst|veröffentlicht|erstellt|gepostet|beitrag|eine?\ \w+|écrit
        |publié|rédigé|escrito|publicado|scritto)\s)\s*
    (?: (?:{"|".join(_BY)})[\s:\0]+
      | (?:about\ the\ )?(?:{"|".join(_AUTHOR)})\s*[:：/／\0][\s:\0]* )""",
    re.IGNORECASE | re.VERBOSE,
)
_LABEL_WORDS = frozenset(_BY + _AUTHOR)
_WORDS = re.compile(r"\w+")
#: Characters. A label comes no later in a byline.
_LATEST_LABEL = 200
_NOT_THE_WRITER = re.compile(r"(?:reviewed|edited|checked|photo\w*|foto\w*|powered)[\s\0]*$", re.I)
_SPACES = re.compile(r"[^\S\f]+")
_PIECES = re.compile(
    r"((?:[\s\0]*(?:[,;&/、，]|(?<![^\s\0])(?:and|und|et|y|e|en|och|og|i|и)(?![^\s\0])))+[\s\0]*"
    r"|\s*[\0\f][\s\0]*)"
)
#: What follows a name in the same piece of text.
_AFTER_NAME = re.compile(
    r"\s[-–—]\s|[|•·(\[<«»©►]|\s[\d@]|(?<=\w{3})\.\s|\s(?:on|am|in|at|for|from|für|mit|le|el"
    r"|with|avec|(?i:updated?|published|posted|last updated|aktualisiert|veröffentlicht))\b"
    r"|（|\s\w+：|\s(?:报道|報道|報導)"
)
#: Where a reporter is, before the next one's name.
_PLACE = re.compile(r"\sin [A-Z]\w+(?: [A-Z]\w+)?(?=,? and [\s\0]*[A-Z]\w+ [A-Z])")
_FAMILY_NAME_FIRST = re.compile(r"([\w-]+), ([\w-]+(?: \w\.)*)")
_URL = re.compile(r"(?<![^\s\0])(?:\w{0,5}:?//|www\.|/\w|[\w.-]+\.[a-z]{2,}/)[^\s\0]*")
_ADDRESS = re.compile(r"\S@\S|^@|\[at\]|\w\.(?:com|net|org)\b|\w\w\.[a-z]{2}$")
_NO_NAME = re.compile(
    r"""(?:by|von|par|por|admin\w*|(?:no\ |the\ )?authors?|autor(?:in)?|user|unknown|anonymous|guest
    |null|none|undefined|n/a|name|share|follow|home|posts?|text|posted|published|(?:last\ )?updated
    |written|about|veröffentlicht|publiziert|[js]r|ph\.?d|m\.?d|inc|llc|ltd)\.?""",
    re.IGNORECASE | re.VERBOSE,
)
_JOB = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|columnist|manager|director|founder|ceo|expert"
    r"|specialist|analyst|consultant|coordinator|head of|experte|\w*redakteur\w*"
    r"|korrespondent\w*|journalist\w*"
    r"|by|autor|author|min read|comments?|kommentare?|alle? (?:artikel|articles|posts))\b",
    re.IGNORECASE,
)
_LONGEST_NAME, _MOST_WORDS, _MOST_PIECES = 50, 5, 60


def declared_names(value: str) -> list[str]:
    """The names in a value that is meant to hold nothing else, though many hold more."""
    if (inverted := _FAMILY_NAME_FIRST.fullmatch(value)) and value.istitle():
        return [f"{inverted[2]} {inverted[1]}"]
    if reporters := _reporters_in(value):
        return reporters
    label = _LABEL.match(value)
    return _names_at_start(value[label.end() :] if label else value, is_declared=True)


def names_after_label(passage: str) -> list[str]:
    """The names that follow "by" or the like."""
    for label in _labels_in(passage):
        if not _NOT_THE_WRITER.search(passage, 0, label.start() + 1):
            return _names_at_start(passage[label.end() :])
    return _reporters_in(passage)


def names_in_byline(passage: str) -> list[str]:
    """The names in an element whose markup says that it is about the author."""
    if reporters := _reporters_in(passage):
        return reporters
    if _labels_in(passage):
        return names_after_label(passage)
    names = _names_at_start(passage)
    # One word among others may as well be a weekday or a section.
    is_alone = len(passage.replace(PIECE_MARK, "").split()) == 1
    return names if names and (" " in names[0] or is_alone) else []


def _reporters_in(passage: str) -> list[str]:
    if passage.isascii():
        return []
    if chinese := _CHINESE_REPORTERS.search(passage, 0, _LATEST_LABEL):
        return _WORDS.findall(chinese[1])
    return _KOREAN_REPORTER.findall(passage) if _KOREAN_REPORTER.match(passage) else []


def _labels_in(passage: str) -> list[re.Match[str]]:
    # Few lines have a label, and looking for its words is much faster than the whole pattern.
    if _LABEL_WORDS.isdisjoint(_WORDS.findall(passage[:_LATEST_LABEL].lower())):
        return []
    return list(_LABEL.finditer(passage, 0, _LATEST_LABEL))


def _names_at_start(text: str, *, is_declared: bool = False) -> list[str]:
    """A list of names ends at a piece that no comma or "and" joins to the last."""
    names: list[str] = []
    if "/" in text or "www." in text:
        text = _URL.sub(PIECE_MARK, text)
    text = _SPACES.sub(" ", text).strip(f"{PIECE_MARK} \f")
    text = _PLACE.sub("", text)
    pieces = ["", *_PIECES.split(text, _MOST_PIECES)]
    for joint, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if names and not joint.replace(PIECE_MARK, "").strip():
            break
        name, *rest = _AFTER_NAME.split(tidy(piece), 1)
        name = name.strip(' :-–—*"“”')
        if names and " " in names[0] and (" " not in name or name.isupper() > names[0].isupper()):
            continue  # It is a degree, a place or an agency.
        if not _is_name(name, is_declared) or (rest and _is_month_or_weekday(name, piece)):
            break
        names.append(name)
        if rest:
            break
    return names


def _is_month_or_weekday(name: str, piece: str) -> bool:
    """Whether one word is followed by a number, as in "May 26"."""
    return " " not in name and piece.partition(name)[2].lstrip(". ")[:1].isdigit()


def _is_name(text: str, is_declared: bool) -> bool:
    words = text.split()
    if not 1 < len(text) <= _LONGEST_NAME or len(words) > _MOST_WORDS:
        return False
    if _NO_NAME.fullmatch(text) or _ADDRESS.search(text) or _JOB.search(text) or ":" in text:
        return False
    if not text[0].isalpha():
        return False
    return is_declared or len(words) == 1 or not (words[0].islower() or words[-1].islower())
