"""Looking into every part of an export."""

import base64
import io
import json
import posixpath
import re
import zipfile

import numpy as np
from lxml import etree


def parts_of(data, within=""):
    """Every part of a ZIP by name, and those of the ZIPs in it. Each has to be sound."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        assert len(names) == len({name.lower() for name in names})
        own = {name: archive.read(name) for name in names}
    parts = {}
    for name, content in own.items():
        if name.endswith((".xml", ".rels")):
            _check_links(name, etree.fromstring(content), own)
        is_zip = content.startswith(b"PK")
        parts |= parts_of(content, f"{name}/") if is_zip else {within + name: content}
    return parts


def _check_links(name, root, parts):
    folder, file = posixpath.split(name)
    if name.endswith(".rels"):
        for link in root:
            target = posixpath.join("/", posixpath.dirname(folder), link.get("Target"))
            assert posixpath.normpath(target)[1:] in parts, (name, target)
    for key in root.xpath("//@*[contains(namespace-uri(), 'relationships')]"):
        assert f'Id="{key}"'.encode() in parts[posixpath.join(folder, "_rels", f"{file}.rels")]


def all_text(data):
    """All that an export holds. In a page, Plotly's own code is cut and its arrays are decoded."""
    if data.startswith(b"PK"):
        return "\n".join(
            f"{n}\n{part.decode(errors='replace')}" for n, part in parts_of(data).items()
        )
    page = data.decode()
    return page[: page.index("<script>")] + repr(plots_of(data))


def plots_of(page):
    def decoded(found):
        if "bdata" not in found:
            return found
        return np.frombuffer(base64.b64decode(found["bdata"]), found["dtype"]).tolist()

    return json.loads(re.search(rb"const plots = (.*);\n", page)[1], object_hook=decoded)
