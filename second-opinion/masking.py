"""The commitment to a record that the ledger names, from its whole line or its masked one: "Masking"."""

from typing import Any

from case import Case, Record, records_of
from primitives import sha256
from report import need
from schema import MASKED, MASKED_PIECE, RECORD, SHOWN_PIECE
from shapes import canonical, fits, read, text


def named(case: Case) -> set[int]:
    if case.version == 1:
        return set()
    cited = {citation["record"] for citation in case.citations()} - {0}
    return cited | {n for step in case.steps() for n in records_of(step)}


def commitment(digests: list[bytes]) -> bytes:
    return sha256(b"exhibit pieces" + b"".join(digests))


def head_of(record: Any) -> Any:
    return {**record, "position": "", "fields": [[name, ""] for name, _ in record["fields"]]}


def commit_whole(line: bytes, salt: bytes, n: int) -> bytes:
    # The line itself is not hashed. So it must hold nothing but the pieces, in its one spelling.
    record = read(line, RECORD, "parts", f"part {n}")
    pieces = [head_of(record), record["position"], *(value for _, value in record["fields"])]
    return commitment([sha256(sha256(salt + b"%d" % j) + canonical(p)) for j, p in enumerate(pieces)])


def open_masked(line: bytes, n: int) -> tuple[Record, bytes]:
    """Returns what the line shows, and the digest that it must be committed to."""
    masked = read(line, MASKED, "parts", f"part {n}")
    head, pieces = masked["head"], masked["pieces"]
    sound = all(fits(piece, SHOWN_PIECE) or fits(piece, MASKED_PIECE) for piece in pieces)
    need(sound and len(pieces) == len(head["fields"]) + 1, "parts", f"the pieces of part {n} are malformed")
    need(head == head_of(head), "parts", f"the head of part {n} holds a value")
    need(any("digest" in piece for piece in pieces), "parts", f"part {n} has no salt, and masks nothing")

    def digest(piece: Any) -> bytes:
        if "digest" in piece:
            return bytes.fromhex(piece["digest"])
        return sha256(bytes.fromhex(piece["salt"]) + canonical(piece.get("text", "")))

    values = [None if "digest" in piece else text(piece.get("text", "")) for piece in pieces[1:]]
    fields = [(text(name), value) for (name, _), value in zip(head["fields"], values, strict=True)]
    record = Record(head["kind"], head["source"], head.get("time"), fields, masked=True)
    return record, commitment([digest(piece) for piece in [{"salt": masked["salt"], "text": head}, *pieces]])
