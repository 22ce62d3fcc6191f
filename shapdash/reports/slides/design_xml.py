"""What is design within a template's XML, and what belongs to the deck that it once was."""

from collections.abc import Collection
from typing import Any

from lxml import etree
from pptx.opc.constants import NAMESPACE

_LINKS = etree.XPath("descendant-or-self::*/@r:*", namespaces={"r": NAMESPACE.OFC_RELATIONSHIPS})
_KEPT_CHILDREN = {
    "presentation": {
        "sldMasterIdLst",
        "sldSz",
        "notesSz",
        "embeddedFontLst",
        "kinsoku",
        "defaultTextStyle",
    },
    "presentationPr": set(),  # a package has to have this part
    "sldMaster": {"cSld", "clrMap", "sldLayoutIdLst", "hf", "txStyles", "extLst"},
    "sldLayout": {"cSld", "clrMapOvr", "hf", "extLst"},
    "cSld": {"bg", "spTree"},
    "nvPr": {"ph"},  # not a shape's tags, sound or film
    "cNvPr": set(),  # nor where a click on it leads
}
_KEPT_EXTENSIONS = {"svgBlip", "sldGuideLst"}
_OWNERS = ("{*}graphicFrame", "{*}embeddedFont", "{*}buBlip")
"""These cannot stand without what they link to, such as an embedded workbook."""
_FOOTERS = ("ftr", "dt", "hdr")


def keep_design(root: Any, kept_links: Collection[str]) -> None:
    """Strip a part down to its design, with no link left but those that have these IDs."""
    for parent in list(root.iter(*(f"{{*}}{name}" for name in _KEPT_CHILDREN))):
        kept = _KEPT_CHILDREN[_name(parent)]
        _remove(*(child for child in parent if _name(child) not in kept))
    for extensions in list(root.iter("{*}extLst")):
        _remove(*(one for one in extensions if not _is_known(one, kept_links)))
        if not len(extensions):
            _remove(extensions)
    for link in _LINKS(root):
        if link not in kept_links:
            _cut(link.getparent(), link.attrname)
    for shape in root.iter("{*}cNvPr"):  # a picture's description is often its file's path
        etree.strip_attributes(shape, "descr", "title")
    for place in root.iter("{*}ph"):  # "Apply to all" writes a deck's footer into its layouts
        if place.get("type") in _FOOTERS:
            for text in next(place.iterancestors("{*}sp"), place).iter("{*}t"):
                text.text = ""


def link_ids(element: Any) -> set[str]:
    """Collect the IDs of the links that the element, or anything within it, uses."""
    return set(map(str, _LINKS(element)))


def _is_known(extension: Any, kept_links: Collection[str]) -> bool:
    is_design = all(_name(child) in _KEPT_EXTENSIONS for child in extension)
    return (
        is_design and len(extension) > 0 and all(key in kept_links for key in link_ids(extension))
    )


def _cut(element: Any, attribute: str) -> None:
    if _name(element) == "blip":  # a picture can be both embedded and linked
        element.attrib.pop(attribute, None)
    else:
        _remove(next(element.iterancestors(*_OWNERS), element))


def _name(element: Any) -> str:
    name: str = etree.QName(element).localname
    return name


def _remove(*elements: Any) -> None:
    for element in elements:
        if element.getparent() is not None:
            element.clear()  # or lxml would first move all that is in it, which is slow
            element.getparent().remove(element)
