"""Which doctypes put a document in quirks mode.

https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode
"""

from functools import lru_cache

from streamhtml._tokenizer.doctype import read_doctype

_QUIRKY_PUBLIC_IDS = (
    b"-//w3o//dtd w3 html strict 3.0//en//",
    b"-/w3c/dtd html 4.0 transitional/en",
    b"html",
)
_QUIRKY_SYSTEM_ID = b"http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd"
_QUIRKY_PREFIXES = (
    b"+//silmaril//dtd html pro v0r11 19970101//",
    b"-//as//dtd html 3.0 aswedit + extensions//",
    b"-//advasoft ltd//dtd html 3.0 aswedit + extensions//",
    b"-//ietf//dtd html 2.0 level 1//",
    b"-//ietf//dtd html 2.0 level 2//",
    b"-//ietf//dtd html 2.0 strict level 1//",
    b"-//ietf//dtd html 2.0 strict level 2//",
    b"-//ietf//dtd html 2.0 strict//",
    b"-//ietf//dtd html 2.0//",
    b"-//ietf//dtd html 2.1e//",
    b"-//ietf//dtd html 3.0//",
    b"-//ietf//dtd html 3.2 final//",
    b"-//ietf//dtd html 3.2//",
    b"-//ietf//dtd html 3//",
    b"-//ietf//dtd html level 0//",
    b"-//ietf//dtd html level 1//",
    b"-//ietf//dtd html level 2//",
    b"-//ietf//dtd html level 3//",
    b"-//ietf//dtd html strict level 0//",
    b"-//ietf//dtd html strict level 1//",
    b"-//ietf//dtd html strict level 2//",
    b"-//ietf//dtd html strict level 3//",
    b"-//ietf//dtd html strict//",
    b"-//ietf//dtd html//",
    b"-//metrius//dtd metrius presentational//",
    b"-//microsoft//dtd internet explorer 2.0 html strict//",
    b"-//microsoft//dtd internet explorer 2.0 html//",
    b"-//microsoft//dtd internet explorer 2.0 tables//",
    b"-//microsoft//dtd internet explorer 3.0 html strict//",
    b"-//microsoft//dtd internet explorer 3.0 html//",
    b"-//microsoft//dtd internet explorer 3.0 tables//",
    b"-//netscape comm. corp.//dtd html//",
    b"-//netscape comm. corp.//dtd strict html//",
    b"-//o'reilly and associates//dtd html 2.0//",
    b"-//o'reilly and associates//dtd html extended 1.0//",
    b"-//o'reilly and associates//dtd html extended relaxed 1.0//",
    b"-//sq//dtd html 2.0 hotmetal + extensions//",
    b"-//softquad software//dtd hotmetal pro 6.0::19990601::extensions to html 4.0//",
    b"-//softquad//dtd hotmetal pro 4.0::19971010::extensions to html 4.0//",
    b"-//spyglass//dtd html 2.0 extended//",
    b"-//sun microsystems corp.//dtd hotjava html//",
    b"-//sun microsystems corp.//dtd hotjava strict html//",
    b"-//w3c//dtd html 3 1995-03-24//",
    b"-//w3c//dtd html 3.2 draft//",
    b"-//w3c//dtd html 3.2 final//",
    b"-//w3c//dtd html 3.2//",
    b"-//w3c//dtd html 3.2s draft//",
    b"-//w3c//dtd html 4.0 frameset//",
    b"-//w3c//dtd html 4.0 transitional//",
    b"-//w3c//dtd html experimental 19960712//",
    b"-//w3c//dtd html experimental 970421//",
    b"-//w3c//dtd w3 html//",
    b"-//w3o//dtd w3 html 3.0//",
    b"-//webtechs//dtd mozilla html 2.0//",
    b"-//webtechs//dtd mozilla html//",
)
_HTML_4_01 = (b"-//w3c//dtd html 4.01 frameset//", b"-//w3c//dtd html 4.01 transitional//")
_XHTML_1_0 = (b"-//w3c//dtd xhtml 1.0 frameset//", b"-//w3c//dtd xhtml 1.0 transitional//")
_LONGEST_CACHED = 256


def quirks_mode_of(text: str, cut_short: bool) -> str:
    """Takes what read_doctype() takes. The pages of a site share a doctype, so it is cached."""
    return (_cached_mode if len(text) <= _LONGEST_CACHED else _mode)(text, cut_short)


def _mode(text: str, cut_short: bool) -> str:
    doctype = read_doctype(text, cut_short=cut_short)
    # bytes.lower() changes only ASCII letters, which is the comparison that the standard asks for.
    public_id = (doctype.public_id or "").encode("ascii", "replace").lower()
    system_id = (doctype.system_id or "").encode("ascii", "replace").lower()
    if (
        doctype.force_quirks
        or doctype.name != "html"
        or public_id in _QUIRKY_PUBLIC_IDS
        or system_id == _QUIRKY_SYSTEM_ID
        or public_id.startswith(_QUIRKY_PREFIXES)
        or (not system_id and public_id.startswith(_HTML_4_01))
    ):
        return "quirks"
    return "limited" if public_id.startswith(_HTML_4_01 + _XHTML_1_0) else "no"


_cached_mode = lru_cache(maxsize=64)(_mode)
