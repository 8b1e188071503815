"""A publisher's own words for parts that a copy withholds: "Stories"."""

import json
from dataclasses import replace
from typing import Any

from case import Case, Record
from primitives import sha256, signer
from report import Stop, need
from schema import DIGEST, rising
from shapes import canonical, newer, read, text
from wellformed import check_format

STORY = {"format": range(1, 2), "fingerprint": DIGEST, "parts": [{"part": int, "value": object}]}
RETELLABLE = {"record", "statement", "quote", "target", "body"}


def stories_in(case: Case) -> list[Any]:
    """Returns the bodies of the stories. An addendum that is malformed outside its body is for another check."""
    bodies = []
    for name, data in case.files.items():
        try:
            addendum = json.loads(data) if name.startswith("addendum-") else {}
            if addendum["kind"] == "story" and addendum["fingerprint"] == sha256(case.files["manifest.json"]).hex():
                bodies.append(addendum["body"])
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
    return bodies


def check_story(case: Case, bodies: list[Any]) -> str:
    """Returns the key that signed the story, if it keeps every rule."""
    need(len(bodies) == 1, "story", "the copy has more than one")
    note = read(canonical(bodies[0]), {"note": str}, "story", "its body")["note"].encode()
    message, _, signature = note.partition(b"\n")
    key = signer(signature, b"exhibit-story", message)
    need(key, "story", "the signature is malformed or does not match")
    need(not newer(message, 1), "story", "its format is newer", "unknown")
    story = read(message, STORY, "story", "its note")
    need(story["fingerprint"] == case.entry["fingerprint"], "story", "it was signed for another revision")
    numbers = [retold["part"] for retold in story["parts"]]
    need(numbers and rising(numbers), "story", "it retells no part, or its parts are out of order")
    told = replace(case, parts=dict(case.parts), records=dict(case.records))
    for retold in story["parts"]:
        n, role = retold["part"], case.roles.get(retold["part"])
        if not role or n in case.parts or role.kind not in RETELLABLE:
            raise Stop("story", "fail", f"it retells part {n}, which the copy shows or no story may retell")
        told.parts[n] = value = read(canonical(retold["value"]), role.shape, "story", f"its part {n}")
        if role.kind == "record":
            told.records[n] = retold_record(value, case.records.get(n))
    try:
        check_format(told, case.files)
    except Stop:
        raise Stop("story", "fail", "with its parts in place, the case is not well formed") from None
    return str(key)


def retold_record(value: Any, masked: Record | None) -> Record:
    fields = [(text(name), text(own)) for name, own in value["fields"]]
    if masked is None:
        return Record(value["kind"], value["source"], value.get("time"), list(fields), masked=False)
    first = dict(reversed(fields))
    filled = [(name, first.get(name, b"") if own is None else own) for name, own in masked.fields]
    return replace(masked, fields=list(filled), masked=False)
