"""A template's design, copied into a new package. Its slides and all else are never unpacked."""

import io
import re
import zipfile
from collections import Counter, deque
from typing import Any, NamedTuple

from lxml import etree
from pptx.opc.constants import CONTENT_TYPE as CT
from pptx.opc.constants import RELATIONSHIP_TYPE as RT
from pptx.opc.oxml import CT_Relationships, CT_Types, serialize_part_xml
from pptx.opc.packuri import CONTENT_TYPES_URI, PACKAGE_URI, PackURI

from shapdash import limits
from shapdash.errors import InputError
from shapdash.reports.slides.design_xml import keep_design, link_ids


class _Kind(NamedTuple):
    """A kind of part that is design."""

    stem: str
    """Of its new name. The old one may say something, or be one that a slide will need."""
    content_type: str
    """In a kind that is no XML, a pattern."""
    leads_to: tuple[str, ...] = ()
    is_xml: bool = True


_KINDS = {
    RT.OFFICE_DOCUMENT: _Kind(
        "presentation",
        CT.PML_PRESENTATION_MAIN,
        (RT.SLIDE_MASTER, RT.THEME, RT.TABLE_STYLES, RT.PRES_PROPS, RT.FONT),
    ),
    RT.SLIDE_MASTER: _Kind(
        "slideMasters/slideMaster", CT.PML_SLIDE_MASTER, (RT.SLIDE_LAYOUT, RT.THEME, RT.IMAGE)
    ),
    RT.SLIDE_LAYOUT: _Kind(
        "slideLayouts/slideLayout",
        CT.PML_SLIDE_LAYOUT,
        (RT.SLIDE_MASTER, RT.THEME_OVERRIDE, RT.IMAGE),
    ),
    RT.THEME: _Kind("theme/theme", CT.OFC_THEME, (RT.IMAGE,)),
    RT.THEME_OVERRIDE: _Kind("theme/themeOverride", CT.OFC_THEME_OVERRIDE, (RT.IMAGE,)),
    RT.TABLE_STYLES: _Kind("tableStyles", CT.PML_TABLE_STYLES),
    RT.PRES_PROPS: _Kind("presProps", CT.PML_PRES_PROPS),
    RT.IMAGE: _Kind("media/image", r"image/[\w.+-]+", is_xml=False),
    RT.FONT: _Kind("fonts/font", r"application/x-font[\w-]+", is_xml=False),
}
_MAIN_TYPES = (CT.PML_PRESENTATION_MAIN, CT.PML_TEMPLATE_MAIN, CT.PML_SLIDESHOW_MAIN)


class Design(NamedTuple):
    """A .pptx file with no slides, and how many of the old slides used each layout."""

    file: io.BytesIO
    uses: Counter[str]


class _Link(NamedTuple):
    type: str
    target: PackURI


class _Source:
    """The user's file, which is unpacked a part at a time, and only within the limits."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._entries = {f"/{entry.filename}".lower(): entry for entry in archive.infolist()}
        self._xml_bytes = self._other_bytes = 0
        self._types = {
            (entry.get("PartName") or entry.get("Extension", "")).lower(): entry.get("ContentType")
            for entry in self.xml(CONTENT_TYPES_URI)
        }

    def content_type(self, name: PackURI) -> str:
        return self._types.get(name.lower()) or self._types.get(name.ext.lower()) or ""

    def xml(self, name: PackURI) -> Any:
        self._xml_bytes += self._entries[name.lower()].file_size
        if self._xml_bytes > limits.TEMPLATE_XML_BYTES:
            raise _too_large("masters and layouts", limits.TEMPLATE_XML_BYTES)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self._read(name), parser)
        if root.getroottree().docinfo.doctype:
            raise ValueError("A part of a package may not declare entities.")
        return root

    def blob(self, name: PackURI) -> bytes:
        self._other_bytes += self._entries[name.lower()].file_size
        if self._other_bytes > limits.TEMPLATE_BYTES:
            raise _too_large("pictures and fonts", limits.TEMPLATE_BYTES)
        return self._read(name)

    def links(self, name: PackURI) -> dict[str, _Link]:
        """Give a part's links to other parts that exist, by their IDs."""
        if name.rels_uri.lower() not in self._entries:
            return {}
        links = {
            link.get("Id"): _Link(
                link.get("Type"), PackURI.from_rel_ref(name.baseURI, link.get("Target"))
            )
            for link in self.xml(name.rels_uri)
            if link.get("TargetMode") != "External"
        }
        return {key: link for key, link in links.items() if link.target.lower() in self._entries}

    def _read(self, name: PackURI) -> bytes:
        entry = self._entries[name.lower()]
        # An entry can understate its size, and zipfile stops in time only for these two methods.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("A package is stored or deflated.")
        with self._archive.open(entry) as part:
            return part.read(entry.file_size)


class _Copy:
    """The new package, which gets each part of the design that the one before leads to."""

    def __init__(self, source: _Source, archive: zipfile.ZipFile) -> None:
        self._source = source
        self._archive = archive
        self._types = CT_Types.new()
        self._types.add_default("rels", CT.OPC_RELATIONSHIPS)
        self._numbers: Counter[str] = Counter()
        self._waiting: deque[_Link] = deque()
        self.names: dict[_Link, PackURI] = {}

    def fill(self, main: _Link) -> None:
        self._write_links(PACKAGE_URI, {"rId1": main})
        while self._waiting:
            self._copy(self._waiting.popleft())
        self._archive.writestr(CONTENT_TYPES_URI.membername, serialize_part_xml(self._types))

    def _copy(self, part: _Link) -> None:
        kind, name = _KINDS[part.type], self.names[part]
        if not kind.is_xml:
            self._types.add_override(name, self._source.content_type(part.target))
            self._archive.writestr(name.membername, self._source.blob(part.target))
            return
        links = {
            key: link
            for key, link in self._source.links(part.target).items()
            if link.type in kind.leads_to and self._is_as_linked(link)
        }
        root = self._source.xml(part.target)
        _check_shapes(root)
        keep_design(root, links.keys())
        shown = link_ids(root)  # a picture may have gone with its shape
        links = {k: link for k, link in links.items() if k in shown or _KINDS[link.type].is_xml}
        self._types.add_override(name, kind.content_type)
        self._archive.writestr(name.membername, serialize_part_xml(root))
        self._write_links(name, links)

    def _is_as_linked(self, link: _Link) -> bool:
        kind, found = _KINDS[link.type], self._source.content_type(link.target)
        if kind.is_xml:
            return found == kind.content_type
        return bool(re.fullmatch(kind.content_type, found))

    def _write_links(self, name: PackURI, links: dict[str, _Link]) -> None:
        written = CT_Relationships.new()
        for key, link in links.items():
            written.add_rel(key, link.type, self._name(link).relative_ref(name.baseURI))
        if links:
            self._archive.writestr(name.rels_uri.membername, written.xml_file_bytes)

    def _name(self, part: _Link) -> PackURI:
        """Give a part's new name. The first time, that also puts it in line to be copied."""
        if part not in self.names:
            kind = _KINDS[part.type]
            self._numbers[kind.stem] += 1
            number = self._numbers[kind.stem]
            # As PowerPoint names them: only the parts in folders are numbered.
            stem = f"{kind.stem}{number}" if "/" in kind.stem or number > 1 else kind.stem
            ending = "xml" if kind.is_xml else re.sub(r"[^a-z]", "", part.target.ext.lower())[:7]
            self.names[part] = PackURI(f"/ppt/{stem}.{ending or 'bin'}")
            self._waiting.append(part)
        return self.names[part]


def design_of(template: bytes) -> Design:
    """Copy the masters, layouts and themes of a .potx or .pptx file, with their pictures and fonts.

    A file past the limits raises `InputError`; a damaged one, whatever reading it raises.
    """
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(template)) as old, zipfile.ZipFile(out, "w") as new:
        source = _Source(old)
        (main,) = (
            one for one in source.links(PACKAGE_URI).values() if one.type == RT.OFFICE_DOCUMENT
        )
        if source.content_type(main.target) not in _MAIN_TYPES:
            raise ValueError("It is no presentation, or it has macros.")
        used = _layouts_in_use(source, main.target)
        copy = _Copy(source, new)
        copy.fill(main)
    return Design(out, Counter(copy.names[layout] for layout in used if layout in copy.names))


def _layouts_in_use(source: _Source, main: PackURI) -> list[_Link]:
    """List the layout of each slide but the first, which is usually a cover."""
    links = source.links(main)
    slides = (
        key for entry in source.xml(main).iterfind("{*}sldIdLst/*") for key in link_ids(entry)
    )
    return [
        link
        for key in list(slides)[1:]
        if key in links
        for link in source.links(links[key].target).values()
        if link.type == RT.SLIDE_LAYOUT
    ]


def _check_shapes(root: Any) -> None:
    """Refuse a layout that would take minutes, since each new slide goes through its shapes."""
    shapes = len(root.findall("{*}cSld/{*}spTree/*")) - 2  # which describe the tree itself
    if shapes > limits.TEMPLATE_SHAPES:
        raise InputError(
            f"A master or layout of this template has {shapes:,} shapes, and the limit is "
            f"{limits.TEMPLATE_SHAPES:,}. Group them, and save it again."
        )


def _too_large(what: str, limit: int) -> InputError:
    return InputError(
        f"This template's {what} unpack to more than the limit of {limit // 10**6} MB. Delete the "
        "layouts that you do not need from its slide master, and save it again."
    )
