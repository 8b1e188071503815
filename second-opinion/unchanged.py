"""Is it as sealed? The checks seal, members, chain, tree, parts and format, in the order that "Unchanged?" gives."""

import hmac
import re
from typing import Any

import masking
from case import Case, Fields, Record
from container import EVERY_COPY, MIB, Member
from primitives import keccak256, sha256, signer, tree_root
from report import Report, Stop, need
from schema import LEDGER_LINE, MANIFEST, RECORD, STAGES, TIME, bodies
from shapes import Ref, fits, newer, read, references, text
from wellformed import check_format


def lines(data: bytes, count: int, check: str, name: str) -> list[bytes]:
    need(data.count(b"\n") == count and data[-1:] in b"\n", check, f"{name} has a line too many or too few")
    return data.split(b"\n")[:-1]


def seal(members: dict[str, Member]) -> Any:
    for name in ("manifest.json", "manifest.sig"):
        need(name in members and members[name].size <= MIB, "members", f"{name} is missing or too large")
    message = members["manifest.json"].read()
    key = signer(members["manifest.sig"].read(), b"exhibit-seal", message)
    need(key, "seal", "the signature is malformed or does not match")
    need(not newer(message, 2), "format", "the format is newer than 2", "unknown")
    manifest = read(message, MANIFEST, "seal", "the manifest")
    need(manifest["sealer"] == key, "seal", "the manifest names another key")
    return manifest


def unpack(members: dict[str, Member]) -> dict[str, bytes]:
    expected = EVERY_COPY | ({"seed.txt", "SHA256SUMS"} if "seed.txt" in members else {"salts.txt"})
    need(expected <= members.keys(), "members", "a member is missing")
    for name, member in members.items():
        numbered = re.fullmatch(r"original-([1-9][0-9]{0,9})\.bin|addendum-([1-9][0-9]{0,9})\.json", name)
        need(int(numbered[1] or numbered[2]) < 2**31 if numbered else name in expected, "members", "a member is extra")
        bulk = name in ("parts.jsonl", "commitments.txt", "salts.txt") or name.startswith("original-")
        need(bulk or member.size <= (16 * MIB if name == "ledger.jsonl" else MIB), "members", f"{name} is too large")
    return {name: member.read() for name, member in members.items()}


def digests_match(files: dict[str, bytes], manifest: Any) -> bool:
    if "seed.txt" in files:
        listed = sorted(name for name in files if not name.startswith(("SHA256SUMS", "manifest.", "addendum-")))
        sums = "".join(f"{sha256(files[name]).hex()}  {name}\n" for name in listed).encode()
        if files["SHA256SUMS"] != sums or manifest["sums"] != sha256(sums).hex():
            return False
    return bool(manifest["policy"] == sha256(files["policy.json"]).hex())


def chain(ledger: bytes, manifest: Any) -> list[Any]:
    steps, link = [], sha256(f"exhibit ledger {manifest['case']} {manifest['revision']}".encode())
    for stage, line in zip(STAGES, lines(ledger, 8, "chain", "the ledger"), strict=True):
        steps.append(step := read(line, LEDGER_LINE, "chain", f"the {stage} step"))
        need((step["stage"], step["previous"]) == (stage, link.hex()), "chain", f"the link to {stage} is broken")
        link = sha256(link + line)
    need(manifest["ledger"] == {"count": 8, "head": link.hex()}, "chain", "the ledger does not end as sealed")
    need(manifest["outputHash"] == keccak256(ledger).hex(), "chain", "outputHash differs")
    return steps


def tree(data: bytes, manifest: Any, steps: list[Any]) -> list[tuple[str, bytes]]:
    """Returns each part's kind and digest."""
    rows, at = lines(data, manifest["parts"], "tree", "commitments.txt"), 0
    need(all(re.fullmatch(b"[^ ]* [0-9a-f]{64}", row) for row in rows), "tree", "a commitment is malformed")
    for sealed in [manifest["records"]] + [step["parts"] for step in steps]:
        own, at = rows[at : at + sealed["count"]], at + sealed["count"]
        need(sealed == {"count": len(own), "root": tree_root(own).hex()}, "tree", "a root differs")
    need(at == len(rows), "tree", "a commitment is left over")
    commitments = [(row[:-65].decode("latin-1"), bytes.fromhex(row[-64:].decode())) for row in rows]
    evidence = b"".join(digest for kind, digest in commitments if kind in ("record", "source", "original"))
    need(manifest["evidenceHash"] == keccak256(evidence).hex(), "tree", "evidenceHash differs")
    return commitments


def roles(case: Case, steps: list[Any], kinds: list[str]) -> dict[int, Ref]:
    """Returns what the ledger says each part is."""
    shapes, found = bodies(case.version, case.kept), dict.fromkeys(range(1, case.kept + 1), Ref("record", RECORD))
    for step in steps:
        stage, first = step["stage"], len(found) + 1
        need(fits(step["body"], shapes[stage]), "format", f"the body of {stage} is malformed")
        refs, own = list(references(step["body"], shapes[stage])), range(first, first + step["parts"]["count"])
        need(sorted(n for n, _ in refs) == list(own), "format", f"{stage} does not refer once to each of its parts")
        found.update(refs)
    need(all(found[n].kind == kind for n, kind in enumerate(kinds, 1)), "format", "a part is of the wrong kind")
    same = all(case.ledger["intake"][key] == case.manifest[key] for key in ("policy", "records"))
    need(same, "format", "intake and the manifest disagree")
    return found


def salts(files: dict[str, bytes], count: int) -> list[bytes | None]:
    """A withheld part has None."""
    if "seed.txt" in files:
        need(re.fullmatch(b"[0-9a-f]{64}\n", files["seed.txt"]), "parts", "the seed is malformed")
        seed = bytes.fromhex(files["seed.txt"].decode())
        return [hmac.digest(seed, b"%d" % n, "sha256") for n in range(1, count + 1)]
    rows = lines(files["salts.txt"], count, "parts", "salts.txt")
    need(b"-" in rows and all(re.fullmatch(b"-|[0-9a-f]{64}", row) for row in rows), "parts", "a salt is malformed")
    return [None if row == b"-" else bytes.fromhex(row.decode()) for row in rows]


def shown(case: Case, files: dict[str, bytes], digests: list[bytes]) -> dict[int, bytes]:
    """Returns the lines of the parts that are shown whole, and adds the masked records to the case."""
    rows, named, found = lines(files["parts.jsonl"], len(digests), "parts", "parts.jsonl"), masking.named(case), {}
    for n, (row, salt, sealed) in enumerate(zip(rows, salts(files, len(digests)), digests, strict=True), 1):
        if salt:
            found[n], digest = row, masking.commit_whole(row, salt, n) if n in named else sha256(salt + row)
        elif row == b'{"withheld":true}':
            continue
        else:
            need(n in named, "parts", f"part {n} has no salt")
            case.records[n], digest = masking.open_masked(row, n)
        need(digest == sealed, "parts", f"part {n} is not as sealed")
    return found


def originals(files: dict[str, bytes], parts: dict[int, Any], role: dict[int, Ref]) -> None:
    sealed = {f"original-{n}.bin": part["sha256"] for n, part in parts.items() if role[n].kind == "original"}
    need(sealed.keys() == {n for n in files if n.startswith("original-")}, "members", "an original is missing or extra")
    for name, digest in sealed.items():
        need(sha256(files[name]).hex() == digest, "parts", f"{name} is not as sealed")


def open_case(members: dict[str, Member], report: Report) -> Case:
    manifest = seal(members)
    report["seal"] = "pass", "fingerprint " + sha256(members["manifest.json"].read()).hex()
    files = unpack(members)
    if not digests_match(files, manifest):  # The search goes on, to say where the change is.
        report["members"] = "fail", "a member's digest is not the sealed one"
    steps = chain(files["ledger.jsonl"], manifest)
    report["chain"] = "pass", "8 steps"
    commitments = tree(files["commitments.txt"], manifest, steps)
    report["tree"] = "pass", f"{len(commitments)} commitments"
    entry = {key: manifest[key] for key in ("case", "revision")}
    entry |= {"fingerprint": sha256(files["manifest.json"]).hex(), "seal": sha256(files["manifest.sig"]).hex()}
    case = Case(manifest, entry, files["policy.json"], {step["stage"]: step["body"] for step in steps})
    case.files = files
    case.roles = role = roles(case, steps, [kind for kind, _ in commitments])
    for n, row in shown(case, files, [digest for _, digest in commitments]).items():
        case.parts[n] = part = read(row, role[n].shape, "format", f"part {n}")
        if n <= case.kept:
            fields: Fields = [(text(name), text(value)) for name, value in part["fields"]]
            case.records[n] = Record(part["kind"], part["source"], part.get("time"), fields, masked=False)
    originals(files, case.parts, role)
    report["parts"] = "pass", f"{len(case.parts)} shown"
    report.setdefault("members", ("pass", f"{len(files)} members"))
    need(all(fits(step["time"], TIME) for step in steps), "format", "a step has no time in UTC")
    check_format(case, files)
    report["format"] = "pass", f"format {case.version}"
    if report["members"][0] == "fail":
        raise Stop("members", *report["members"])
    return case
