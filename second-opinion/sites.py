"""A site's log, its bundles and its erasures: "Sites", "Revisions" and "Erasure". Its pages are not checked."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from bundles import Examined, Reader, examine, load
from case import Case
from container import OPENING
from primitives import signer, tree_root
from report import Report, need, recording
from schema import CASE_KEY, DIGEST, TIME, TREE
from shapes import newer, read, text

ENTRY = {"case": CASE_KEY, "revision": int, "fingerprint": DIGEST, "seal": DIGEST}
LOG_HEAD = {"format": range(1, 2), "private": bool, "entries": TREE}
REASON = bytes, lambda reason: 0 < len(text(reason)) <= 4096
ERASURE = {"format": range(1, 2), "case": CASE_KEY, "revision": int, "fingerprint": DIGEST}
ERASURE |= {"time": TIME, "reason": REASON}


def open_note(note: bytes, namespace: bytes) -> tuple[bytes, str | None]:
    """Returns the message, and its signer if the signature holds."""
    message, _, signature = note.partition(b"\n")
    return message, signer(signature, namespace, message)


def read_log(site: Path) -> tuple[dict[str, list[Any]], str]:
    """Returns each case's entries, and the log's key."""
    need(not (site / ".staging" / "log.next").exists(), "log", "a writer was interrupted", "unknown")
    need((site / "log.txt").exists(), "log", "it is missing")
    listed, _, note = load(site / "log.txt", "log").partition(b"\n\n")
    rows, (message, key) = listed.split(b"\n"), open_note(note, b"exhibit-log")
    need(key, "log", "the signature is malformed or does not match")
    need(not newer(message, 1), "log", "its format is newer", "unknown")
    entries = read(message, LOG_HEAD, "log", "its head")["entries"]
    need(entries == {"count": len(rows), "root": tree_root(rows).hex()}, "log", "its entries are not the signed ones")
    cases = defaultdict(list)
    for row in rows:
        entry = read(row, ENTRY, "log", "an entry")
        cases[entry["case"]].append(entry)
        need(entry["revision"] == len(cases[entry["case"]]), "log", "a revision is out of turn")
    return cases, str(key)


def erased_up_to(site: Path, case: str, entries: list[Any], erasers: set[str], report: Report) -> int:
    """Returns the last revision of the case that is erased, or 0."""
    path, last = site / "cases" / f"{case}.erased.txt", 0
    found: Report = {}
    with recording(found):
        message, key = open_note(load(path, "erased") if path.exists() else b"", b"exhibit-erasure")
        if key not in erasers:
            return 0
        need(not newer(message, 1), "erased", "a note's format is newer", "unknown")
        note = read(message, ERASURE, "erased", "a note")
        logged = any(all(note[k] == entry[k] for k in ("case", "revision", "fingerprint")) for entry in entries)
        need(logged, "erased", "a note is of another case or revision")
        last = int(note["revision"])
        gone = [f"r{n}.zip" for n in range(1, last + 1)] + (["zip"] if last == len(entries) else [])
        page = site / "cases" / f"{case}.html"
        if last == len(entries) and page.exists():
            need(not OPENING.search(load(page, "erased")), "erased", "its page still carries a bundle")
        need(not any((site / "cases" / f"{case}.{end}").exists() for end in gone), "erased", "a file is still there")
        found["erased"] = "pass", "each note is by the writer, and its files are gone"
    worse = ["pass", "unknown", "fail"].index
    report["erased"] = max(report.get("erased", found["erased"]), found["erased"], key=lambda said: worse(said[0]))
    return last


def check_follows(case: Case, earlier: list[Case | None], erased: int) -> None:
    """earlier has the revisions before the case, with None for each that is erased or did not check."""
    before = earlier[-1]
    if case.version == 1:
        need(not before or before.version == 1, "logged", "it is in an older format than its predecessor")
        need(not erased, "logged", "it is in format 1, and follows an erased revision")
        return
    follows = case.ledger["intake"]["follows"]
    if before:
        stages = {"label": "triage", "verdict": "challenge", "route": "gate"}
        need(
            all(follows[k] == before.ledger[s][k] for k, s in stages.items()), "logged", "it misstates its predecessor"
        )
    older = [c.ledger for c in earlier[:-1] if c]
    barred = any(c["triage"]["label"] == "TruePositive" or c["challenge"]["verdict"] == "reject" for c in older)
    carried = any(c.ledger["intake"].get("follows", {}).keys() & {"held", "rejected"} for c in earlier if c)
    need("held" in follows or not (barred or carried or erased), "logged", "it forgets an earlier revision")
    need(all(earlier[erased:]), "logged", "an earlier revision did not check", "unknown")


def examine_case(site: Path, entries: list[Any], erased: int, reader: Reader) -> dict[str, Report]:
    reports = {}
    earlier: list[Case | None] = [None] * erased
    for n, entry in list(enumerate(entries, 1))[erased:]:
        name = f"cases/{entry['case']}{'' if n == len(entries) else f'.r{n}'}.zip"
        report, case = examine(site / name, reader) if (site / name).exists() else Examined({}, None)
        reports[name], counted = report, None
        with recording(report):
            need((site / name).exists(), "logged", "the bundle is missing")
            need(case, "logged", "the bundle did not check", "unknown")
            if case:
                need(case.entry == entry, "logged", "it is not the bundle that the log has")
                counted = case
                if n > 1:
                    previous = entries[n - 2]["fingerprint"]
                    need(case.manifest["previous"] == previous, "logged", "it names another predecessor")
                    check_follows(case, earlier, erased)
                report["logged"] = "pass", f"revision {n} of {len(entries)}"
        earlier.append(counted)
    return reports


def examine_site(site: Path, reader: Reader) -> dict[str, Report]:
    """Returns the report of the site itself under "log.txt", and each revision's under its path."""
    report: Report = {"index": ("unknown", "the pages are not checked, nor whether other files lie among them")}
    reports = {"log.txt": report}
    with recording(report):
        cases, key = read_log(site)
        report["log"], report["writer"] = ("pass", f"{len(cases)} cases"), reader.judge(key, "exhibit-log")
        for case, entries in cases.items():
            erased = erased_up_to(site, case, entries, reader.keys["exhibit-erasure"] | {key}, report)
            reports |= examine_case(site, entries, erased, reader)
    return reports
