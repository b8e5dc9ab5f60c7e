"""A drawing from a page, as a file of its own. That must be strict XML, which a page's markup is not."""

from xml.etree.ElementTree import Element, tostring

from measurepress.articles.markup.svg import SPELLINGS
from measurepress.articles.markup.svg_reader import Tag, read_svg

XHTML = "http://www.w3.org/1999/xhtml"
NAMESPACES = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}


def as_file(markup: str) -> str:
    return tostring(_element(read_svg(markup, 1), ""), encoding="unicode")


def _element(tag: Tag, namespace: str) -> Element:
    """`namespace` is empty where it is the parent's."""
    namespace = NAMESPACES.get(tag.name, namespace)
    attributes = {SPELLINGS.get(name, name): value for name, value in tag.attributes.items()}
    element = Element(
        SPELLINGS.get(tag.name, tag.name), attributes | ({"xmlns": namespace} if namespace else {})
    )
    for child in tag.children:
        if isinstance(child, Tag):
            element.append(_element(child, XHTML if tag.name == "foreignobject" else ""))
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element
