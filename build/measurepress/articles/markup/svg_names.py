"""The elements and attributes that a drawing keeps."""

ELEMENTS = frozenset(
    """svg g defs symbol use switch a title desc path rect circle ellipse line polyline polygon text tspan
    textPath image marker pattern clipPath mask linearGradient radialGradient stop foreignObject
    filter feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDisplacementMap
    feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feMerge feMergeNode feMorphology
    feOffset feTile feTurbulence feImage feDiffuseLighting feSpecularLighting feDistantLight fePointLight
    feSpotLight animate animateMotion animateTransform mpath set""".split()
)
# draw.io and Mermaid write their labels as HTML, in a foreignObject, and formulas there as MathML or SVG.
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LABEL_ELEMENTS = frozenset(
    """div span p br hr wbr a b strong i em u s strike del ins mark sub sup small big tt code kbd samp var q
    cite dfn abbr font center nobr pre blockquote ul ol li dl dt dd table caption colgroup col thead tbody
    tfoot tr td th ruby rt rp bdi bdo img svg math semantics annotation mrow mi mn mo ms mtext mspace msub
    msup msubsup mfrac msqrt mroot mover munder munderover mmultiscripts mprescripts mstyle mpadded mphantom
    mtable mtr mtd""".split()
).union(HEADINGS)
LABEL_BLOCKS = frozenset(  # each becomes a <div>, and any other element in a label a <span>
    """html body main header footer nav section article aside address figure figcaption details summary form
    fieldset legend""".split()
)
LIVE_PARTS = frozenset("iframe object embed video audio canvas input select textarea button".split())
UNSEEN = frozenset("script style metadata template noscript head title meta link base".split())
ANIMATIONS = ("animate", "animateMotion", "animateTransform", "set")
PAINTING = frozenset(
    """alignment-baseline baseline-shift clip-path clip-rule color color-interpolation
    color-interpolation-filters direction display dominant-baseline fill fill-opacity fill-rule filter
    flood-color flood-opacity font-family font-size font-stretch font-style font-variant font-weight
    image-rendering letter-spacing marker marker-end marker-mid marker-start mask mask-type opacity overflow
    paint-order pointer-events shape-rendering stop-color stop-opacity stroke stroke-dasharray
    stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width
    text-anchor text-decoration text-rendering transform transform-origin unicode-bidi vector-effect
    visibility word-spacing writing-mode lighting-color font-size-adjust""".split()
)
GEOMETRY = frozenset(
    """x y x1 y1 x2 y2 cx cy r rx ry fx fy fr dx dy d points width height rotate offset viewBox pathLength
    textLength startOffset stdDeviation gradientTransform patternTransform""".split()
)
SETTINGS = frozenset(
    """preserveAspectRatio lengthAdjust method side spacing refX refY markerWidth markerHeight markerUnits
    orient gradientUnits spreadMethod patternUnits patternContentUnits clipPathUnits maskUnits
    maskContentUnits filterUnits primitiveUnits in in2 result mode operator type values k1 k2 k3 k4 radius
    slope intercept amplitude exponent tableValues order kernelMatrix divisor bias edgeMode scale
    xChannelSelector yChannelSelector baseFrequency numOctaves seed requiredFeatures requiredExtensions
    systemLanguage attributeName from to by dur begin end repeatCount keyTimes keySplines keyPoints calcMode
    additive accumulate path id class style href lang role aria-label aria-labelledby aria-describedby
    aria-hidden repeatDur restart min max targetX targetY preserveAlpha kernelUnitLength stitchTiles azimuth
    elevation z pointsAtX pointsAtY pointsAtZ limitingConeAngle surfaceScale diffuseConstant specularConstant
    specularExponent""".split()
)
LABEL_SETTINGS = frozenset(
    """face size colspan rowspan span align valign bgcolor border cellpadding cellspacing nowrap start value
    reversed dir hidden src alt mathvariant mathcolor mathsize displaystyle scriptlevel stretchy accent
    accentunder lspace rspace linethickness minsize maxsize movablelimits largeop symmetric form depth
    voffset""".split()
)
ATTRIBUTES = PAINTING | GEOMETRY | SETTINGS | LABEL_SETTINGS
