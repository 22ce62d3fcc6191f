"""Saved files and shared links. docs/saved-games.md describes both."""

import base64
import json
import zlib
from typing import TypeVar

from shapdash import limits
from shapdash.errors import InputError
from shapdash.saved.fields import Document, damaged
from shapdash.saved.team import TeamSetup
from shapdash.saved.voting import VotingSetup

VERSION = 1
Setup = TypeVar("Setup", VotingSetup, TeamSetup)
_FORMATS = {VotingSetup: "shapdash-voting", TeamSetup: "shapdash-team"}
_PAGES = {"shapdash-voting": "Voting power", "shapdash-team": "Team bonus"}


def _document(setup: VotingSetup | TeamSetup) -> Document:
    return {"format": _FORMATS[type(setup)], "version": VERSION, **setup.to_document()}


def to_json(setup: VotingSetup | TeamSetup) -> str:
    """A line for each field, rule and coalition, so that people can read it."""

    def written(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {written(entry)}" for entry in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    lines = (f'  "{name}": {written(value)}' for name, value in _document(setup).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def from_json(data: bytes, kind: type[Setup]) -> Setup:
    if len(data) > limits.SAVED_BYTES:
        raise InputError(
            f"A saved game can be at most {limits.SAVED_BYTES / 1e6:g} MB; this is larger."
        )
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise damaged("it is cut short, or is not JSON") from error
    name = document.get("format") if isinstance(document, dict) else None
    if not isinstance(name, str) or name not in _PAGES:
        raise InputError("This is not a game that shapdash saved.")
    if name != _FORMATS[kind]:
        raise InputError(f"This game belongs on the {_PAGES[name]} page. Open it there.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise damaged("it has no format version")
    if version > VERSION:
        raise InputError(
            f"This game was saved by a newer shapdash (format {version}; this one reads up to "
            f"{VERSION}). Update shapdash to open it."
        )
    return kind.from_document(document)


def to_token(setup: VotingSetup | TeamSetup) -> str:
    """The same document, packed for a link."""
    text = json.dumps(_document(setup), ensure_ascii=False, separators=(",", ":"))
    token = base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")
    if len(token) > limits.LINK_CHARACTERS:
        raise InputError("This game is too large for a link. Save it as a file instead.")
    return token


def from_token(token: str, kind: type[Setup]) -> Setup:
    if len(token) > limits.LINK_CHARACTERS:
        raise InputError(
            f"The link is longer than the limit of {limits.LINK_CHARACTERS:,} characters."
        )
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(token + "=="), limits.SAVED_BYTES + 1)
    except (ValueError, zlib.error) as error:
        raise damaged("the link was changed or cut short") from error
    if not unpacker.eof and len(data) <= limits.SAVED_BYTES:
        raise damaged("the link was cut short")
    return from_json(data, kind)
