"""What an element's markup says that it is for.

A *hint* is one purpose, such as "caption". An element has it by its tag, or by a word in its
`class`, `id`, `role`, `itemprop` or `rel`. The model learns what each hint is worth, so it has to
be trained again after any change here.
"""

#: The hints that tags give.
TAGS = {
    "a": "a",
    "article": "article",
    "aside": "aside",
    "blockquote": "blockquote",
    "bold": "b strong",
    "button": "button label",
    "code": "code pre",
    "details": "details",
    "dl": "dl",
    "figcaption": "figcaption",
    "figure": "figure",
    "footer": "footer",
    "form": "form",
    "header": "header",
    "heading": "h1 h2 h3 h4 h5 h6",
    "italic": "cite em i",
    "li": "li",
    "main": "main",
    "nav": "nav",
    "noscript": "noscript",
    "section": "section",
    "small": "address small",
    "table": "table",
    "time": "time",
}

#: The hints that words give. A word of five letters or more also matches inside a longer one.
WORDS = {
    "advert": "ad ads advert adsense sponsor promo banner cta werbung anzeige reklam publicid",
    "author": "author byline autor auteur writer creator reporter verfasser",
    "bio": "bio about profile avatar signature user contact",
    "body": "body content text prose richtext markdown wysiwyg inhalt txt rte",
    "button": "btn button action toggle",
    "caption": "caption credit cutline legend unterschrift copyright source",
    "card": "card teaser tile item thumb excerpt preview",
    "comment": "comment respond kommentar coment discussion",
    "date": "date time datum fecha datetime timestamp pubdate postdate dateline",
    "embed": "embed tweet",
    "faq": "faq faqs accordion question collaps tabpanel",
    "filter": "filter facet sort search dropdown select",
    "footer": "footer foot bottom contentinfo",
    "header": "header masthead head hero top",
    "hidden": "hidden hide invisible sr print noprint noscript nojs",
    "lead": "lead intro summary standfirst subtitle subhead dek deck abstract chapo vorspann",
    "legal": "legal disclaim disclos notice alert note affiliate",
    "list": "list grid feed listing collection results",
    "main": "main primary",
    "media": "image img photo picture gallery slide video player figure carousel bild foto",
    "meta": "meta info tags tag categor topics label kicker",
    "nav": "nav navi navbar navigation menu crumb pagina pager toolbar skip",
    "popup": "cookie consent modal popup overlay dialog gdpr tooltip drawer",
    "product": "product price spec specs feature description detail",
    "published": "publish posted created pubdate postdate",
    "quote": "quote",
    "reference": "footnote reference citation bibliog",
    "related": "relat recommend similar more popular trending latest recent next prev also",
    "reply": "reply replies message answer thread",
    "review": "review rating testimon",
    "share": "share sharing social follow like likes",
    "side": "sidebar side aside rail widget complementary secondary",
    "story": "article entry story post news blog artikel",
    "subscribe": "newsletter subscri signup login register paywall donat",
    "title": "title headline heading titel",
    "toc": "toc contents",
    "updated": "update modif edited",
}

#: An element with both "story" and "body", as in `entry-content`, has this hint as well.
STORY_BODY = "story_body"

#: The hints of what often interrupts an article, and is no part of it.
CLUTTER = "advert aside bio button comment footer form nav popup related share side subscribe"

#: A set of hints is an integer, with one bit for each.
BITS = {hint: 1 << index for index, hint in enumerate(TAGS | WORDS | {STORY_BODY: ""})}


def hints(names: str) -> int:
    """The set of hints with these names, which spaces separate."""
    return sum(BITS[name] for name in names.split())
