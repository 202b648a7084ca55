"""The names in SVG and MathML that are not in lower case.

https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes
"""

cimport cython

from streamhtml._dom.arena cimport MATHML, SVG
from streamhtml._base.interner cimport ABSENT, Interner
from streamhtml._base.spans cimport span_of

SVG_ELEMENTS = """
    altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform clipPath feBlend
    feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight
    feSpecularLighting feSpotLight feTile feTurbulence foreignObject glyphRef linearGradient
    radialGradient textPath
""".split()
SVG_ATTRIBUTES = """
    attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits diffuseConstant
    edgeMode filterUnits glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength
    keyPoints keySplines keyTimes lengthAdjust limitingConeAngle markerHeight markerUnits
    markerWidth maskContentUnits maskUnits numOctaves pathLength patternContentUnits
    patternTransform patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha preserveAspectRatio
    primitiveUnits refX refY repeatCount repeatDur requiredExtensions requiredFeatures
    specularConstant specularExponent spreadMethod startOffset stdDeviation stitchTiles
    surfaceScale systemLanguage tableValues targetX targetY textLength viewBox viewTarget
    xChannelSelector yChannelSelector zoomAndPan
""".split()
MATHML_ATTRIBUTES = ["definitionURL"]


@cython.final
cdef class Spellings:
    cdef Interner lower_case, adjusted

    def __cinit__(self, list names not None):
        self.lower_case = Interner()
        self.adjusted = Interner()
        for name in names:
            lower_case, adjusted = name.lower().encode(), name.encode()
            self.lower_case.add(span_of(lower_case))
            self.adjusted.add(span_of(adjusted))

    cdef Span adjust(self, Span name) noexcept nogil:
        cdef int index = self.lower_case.find(name)
        return name if index == ABSENT else self.adjusted.get(index)


cdef Spellings svg_elements = Spellings(SVG_ELEMENTS)
cdef Spellings svg_attributes = Spellings(SVG_ATTRIBUTES)
cdef Spellings mathml_attributes = Spellings(MATHML_ATTRIBUTES)


cdef Span element_spelling(Arena arena, Node element) noexcept nogil:
    cdef Span name = arena.names.spelling(arena.nodes.name[element])
    return svg_elements.adjust(name) if arena.namespace_of(element) == SVG else name


cdef Span attribute_spelling(Arena arena, Node element, Span lower_case) noexcept nogil:
    if arena.namespace_of(element) == SVG:
        return svg_attributes.adjust(lower_case)
    if arena.namespace_of(element) == MATHML:
        return mathml_attributes.adjust(lower_case)
    return lower_case
