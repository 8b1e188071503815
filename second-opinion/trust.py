"""The reader's own list of keys: "Trust"."""

import re
from datetime import datetime, timezone
from fnmatch import fnmatchcase

OPTION = r'(?i:cert-authority|(?:namespaces|valid-after|valid-before)="[^"]*")'
KEY = r"((?:ssh|ecdsa|sk)-\S+)[ \t]+(AAAA[A-Za-z0-9+/]+=*)"
LINE = re.compile(rf'(?:("[^"]*"|[^\s"]+)[ \t]+(?:({OPTION}(?:,{OPTION})*),?[ \t]+)?)??{KEY}([ \t][^\r]*)?')
ED25519 = re.compile("AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}")
MISPLACED = re.compile(r'(?i)(^|[,\s"])(@?(cert-authority|revoked)($|[,\s"])|(namespaces|valid-after|valid-before)=)')
IN_COMMENT = re.compile("(?i)(namespaces|valid-after|valid-before)=")


def moment(value: str) -> datetime:
    if not (m := re.fullmatch("(?i)([0-9]{8}|[0-9]{12}|[0-9]{14})(Z|UTC)?", value)) or value < "1970":
        raise ValueError("a time is malformed")
    local = datetime.strptime(m[1].ljust(14, "0"), "%Y%m%d%H%M%S")
    return local.replace(tzinfo=timezone.utc) if m[2] else local.astimezone()


def admits(patterns: list[str], word: str) -> bool:
    hits = [p for p in patterns if fnmatchcase(word, p.removeprefix("!").replace("[", "[[]"))]
    return bool(hits) and not any(p.startswith("!") for p in hits)


def trusted(data: bytes, namespace: str, now: datetime) -> set[str]:
    """Returns the keys that the file trusts for one of a writer's namespaces at that time, or raises ValueError."""
    content = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    lines = (line.lstrip("\ufeff").strip(" \t\r") for line in content.split("\n"))  # Joined files keep their marks.
    rows = [line for line in lines if line and not line.startswith("#")]
    keys = set()
    for row in rows or [""]:
        if not (m := LINE.fullmatch(row)) or MISPLACED.search(m[1] or row) or IN_COMMENT.search(m[5] or ""):
            raise ValueError("a line cannot be read, or there is no key")
        if m[3] == "ssh-ed25519" and not ED25519.fullmatch(m[4]):
            raise ValueError("a key is malformed")
        pairs = re.findall('([^,="]+)(?:="([^"]*)")?', m[2] or "")
        options = {name.lower(): value for name, value in pairs}
        after, before = (moment(options[o]) if o in options else None for o in ("valid-after", "valid-before"))
        if len(options) < len(pairs) or (after and before and before <= after):
            raise ValueError("an option is repeated, or a key is never valid")
        names = (m[1] or "*").strip('"').split(",")
        named = any(name and name[0] != "!" and admits(names, name) for name in names)
        allowed = "cert-authority" not in options and admits(options.get("namespaces", "*").split(","), namespace)
        if named and allowed and (after or now) <= now <= (before or now):
            keys.add(f"{m[3]} {m[4]}")
    return keys
