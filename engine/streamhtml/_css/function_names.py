"""The functions that a translation calls where XPath has no way to say what a selector means."""

#: (string, word): whether the word is among those that HTML's whitespace separates.
HAS_WORD = "streamhtml-has-word"
#: (): how many siblings before the context element, or after it, have its name.
EARLIER_OF_TYPE, LATER_OF_TYPE = "streamhtml-earlier-of-type", "streamhtml-later-of-type"
#: (): "html", "svg" or "math", for the context element.
NAMESPACE = "streamhtml-namespace"
#: (state, argument): see states/page.py. TAG_STATE reads nothing but the element's start tag.
STATE, TAG_STATE = "streamhtml-state", "streamhtml-tag-state"
#: (literal): decodes a percent-encoded string.
UNQUOTE = "streamhtml-unquote"
#: Those of them that read the context element.
OF_ELEMENT = (EARLIER_OF_TYPE, LATER_OF_TYPE, NAMESPACE, STATE, TAG_STATE)
#: (nodes): the text or the Markdown of each. See _xpath/contents.py.
INNER_TEXT, MARKDOWN = CONTENT_FUNCTIONS = ("streamhtml-inner-text", "streamhtml-markdown")
