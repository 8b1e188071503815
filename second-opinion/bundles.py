"""One bundle, or the page that carries it, through all the checks that this program makes: "Checks"."""

import re
from pathlib import Path
from typing import NamedTuple

import container
from case import Case
from decision import check_gate, check_structure
from grouping import check_clusters, check_episodes
from policy import check_policy, read_policy
from quotes import check_absence, check_quotes
from report import Report, Stop, need, recording
from stories import check_story, stories_in
from unchanged import open_case

UNCHANGED = ["seal", "members", "chain", "tree", "parts", "format"]
CHECKS = [*UNCHANGED, "policy", "quotes", "absence", "clusters", "structure", "gate", "sealer"]


class Reader(NamedTuple):
    keys: dict[str, set[str]]  # those that are trusted, by namespace
    policies: list[bytes]  # those that are accepted, in canonical form. With none, the released ones are

    def judge(self, key: str, namespace: str) -> tuple[str, str]:
        return ("pass", "you trust " + key) if key in self.keys[namespace] else ("unknown", "you do not trust " + key)


class Examined(NamedTuple):
    report: Report
    case: Case | None  # only if it is as it was sealed


def load(path: Path, check: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(container.MOST + 1)
    except (OSError, MemoryError):
        raise Stop(check, "unknown", "the file cannot be read") from None
    need(len(data) <= container.MOST, check, "the file is larger than this program reads", "unknown")
    return data


def examine(path: Path, reader: Reader) -> Examined:
    report: Report = {}
    case = None
    with recording(report):
        data = load(path, "members")
        carried = container.from_page(data)
        if carried or re.search(r"(?i)\.([^./]*htm[^./]*|svgz?|xml|xslt?|xht|mht|hta)[. ]*$", path.name):
            report["page"] = "unknown", "only the bundle is checked, and not what a browser would display"
        members = container.members(carried or data)
        case = open_case(members, report)
        if any(name.startswith("addendum-") for name in members):
            report["addenda"] = "unknown", "something was added after sealing, and is not checked"
        if hidden := case.manifest["parts"] - len(case.parts):
            report["withheld"] = "unknown", f"{hidden} of {case.manifest['parts']} parts"
        report["sealer"] = reader.judge(case.manifest["sealer"], "exhibit-seal")
        if bodies := stories_in(case):
            with recording(report):
                _, trust = reader.judge(check_story(case, bodies), "exhibit-page")
                report["story"] = "unknown", f"it is well formed, and its publisher's word: {trust}"
        derive(case, reader, report)
    return Examined(dict.fromkeys(CHECKS, ("unknown", "not reached")) | report, case)


def derive(case: Case, reader: Reader, report: Report) -> None:
    policy = read_policy(case.policy)
    with recording(report):
        report["policy"] = "pass", check_policy(case, policy, reader.policies)
    if report["policy"][0] == "fail":
        return
    # Each check, with those whose sealed results it takes as given. It can fail without them, but cannot pass.
    checks = [("quotes", check_quotes, ""), ("absence", check_absence, ""), ("clusters", check_clusters, "")]
    if case.version == 2:
        checks.append(("episodes", check_episodes, "quotes" if case.episodes() else ""))
    checks += [("structure", check_structure, "quotes absence"), ("gate", check_gate, "quotes absence")]
    for name, check, rests_on in checks:
        with recording(report):
            found = check(case, policy)
            for other in ["policy", *rests_on.split()]:
                need(report[other][0] == "pass", name, f"it rests on {other}", "unknown")
            report[name] = "pass", found
