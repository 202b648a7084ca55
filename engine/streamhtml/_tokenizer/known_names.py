"""The element names that have fixed ids. After a change, run tools/generate_tags.py."""

#: Node kinds are stored in the same column as element names, and take the ids below them. XPath
#: never sees the kinds before "document", so each XPath node test is one range of ids.
NODE_KINDS = (
    "no_name",
    "doctype",
    "joined_text",
    "document",
    "fragment",
    "text",
    "comment",
    "instruction",
)

ELEMENT_NAMES = tuple(
    """
    a abbr acronym address annotation-xml applet area article aside audio b base basefont bdi bdo
    bgsound big blockquote body br button canvas caption center circle cite clippath code col
    colgroup data datalist dd defs del desc details dfn dialog dir div dl dt em embed fieldset
    figcaption figure font footer foreignobject form frame frameset g h1 h2 h3 h4 h5 h6 head header
    hgroup hr html i iframe image img input ins isindex kbd keygen label legend li line link listing
    main malignmark map mark marquee math menu meta meter mglyph mi mn mo ms mtext nav nobr noembed
    noframes noscript object ol optgroup option output p param path picture plaintext polygon pre
    progress q rb rect rp rt rtc ruby s samp script search section select selectedcontent slot small
    source span stop strike strong style sub summary sup svg symbol table tbody td template textarea
    tfoot th thead time title tr track tt u ul use var video wbr xmp
    """.split()
)
