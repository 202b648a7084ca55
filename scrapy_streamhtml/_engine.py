"""The internals of the engine that the plugin uses.

The plugin's Python takes public names from `streamhtml`, and all others from here. So this is the
only module to change when the engine's insides move. Compiled modules may also cimport.
"""

from streamhtml._api.counterparts import counterparts
from streamhtml._article import article_of
from streamhtml._content.copying import TreeCopy
from streamhtml._content.walk import contents_of, inner_text_of, markdown_of, records_of, table_of
from streamhtml._css.function_names import INNER_TEXT, MARKDOWN
from streamhtml._css.functions import calls_css_functions, css_functions
from streamhtml._css.states.tree import Inherited
from streamhtml._css.writing import ascii_lower
from streamhtml._dom.arena import Arena
from streamhtml._dom.editing import drop, has_parent_element
from streamhtml._dom.html5_writer import RAW_TEXT_ELEMENTS, VOID_ELEMENTS
from streamhtml._dom.inspection import (
    attributes_of,
    element_name,
    kind_of,
    leading_text,
    long_tags,
    markup_nodes,
    name_of,
    namespace_of,
    outer_html,
    text_of,
)
from streamhtml._dom.navigation import children_of, parent_of
from streamhtml._encoding.charsets import is_ascii_compatible, look_up_encoding
from streamhtml._encoding.sniffing import declared_in, declared_in_xml, is_utf8, safe_for_w3lib
from streamhtml._encoding.transcoding import Transcoder, to_utf8
from streamhtml._stored_names import publish
from streamhtml._stream.head import HeadFinder
from streamhtml._stream.prolog import starts_as_html
from streamhtml._structured import (
    log_problems,
    schema_objects_of,
    script_data_of,
    structured_data_of,
)
from streamhtml._tree import build_tree, check_html_tree
from streamhtml._tree.html5.builder import parsed_form_owners
from streamhtml._tree.lxml_builder import build_lxml_tree
from streamhtml._xpath.checker import Function
from streamhtml._xpath.compiler import (
    CACHED_PLANS,
    DEFAULT_NAMESPACES,
    Namespaces,
    bind_variables,
    compile_css,
    compile_xpath,
    css_to_xpath,
    quote_query_in_errors,
    types_of,
)
from streamhtml._xpath.contents import may_read_content
from streamhtml._xpath.css_meanings import html5_css_to_xpath, lxml_css_to_xpath
from streamhtml._xpath.html5_names import with_names_in_any_case
from streamhtml._xpath.parser import ascii_text
from streamhtml._xpath.regex import Matched
from streamhtml.extraction._detecting import Detector, is_xml
from streamhtml.extraction._settled import find_settled
from streamhtml.extraction._stopping import StopFinder, obstacle_to_stopping
from streamhtml.extraction._strings import is_miss, normalized
from streamhtml.extraction.fields import Found, Kind
from streamhtml.extraction.query import (
    aiter_watched,
    find_in_one_pass,
    find_in_tree,
    query_for,
    result_of,
)
from streamhtml.limits import DEFAULT_LIMITS, LARGEST_LIMIT, check_limits
from streamhtml.rewriting import adapted_to_tree
