"""Pages are built as trees, so that a user's text can only ever be text."""

from xml.etree.ElementTree import Element


def el(tag: str, *children: Element | str | None, **attributes: str | float) -> Element:
    """`class_` and `text_anchor` stand for `class` and `text-anchor`. A child that is None is left out."""
    element = Element(tag)
    for name, value in attributes.items():
        element.set(name.rstrip("_").replace("_", "-"), value if isinstance(value, str) else f"{value:.4g}")
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element
