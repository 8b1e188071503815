"""The keys and types of all that is sealed: "Manifest", "Parts", "Ledger", "Masking" and "Policy"."""

import re
from itertools import pairwise
from typing import Any

from shapes import ZERO_TIME, Ref, is_time


def rising(numbers: list[int]) -> bool:
    return all(a < b for a, b in pairwise(numbers))


def is_time_in_any_zone(value: Any) -> bool:
    return type(value) is str and is_time(re.sub(r"[+-](?!00:00)([01][0-9]|2[0-3]):[0-5][0-9]\Z", "Z", value))


def short(pattern: str) -> str:
    return rf"(?=.{{1,64}}\Z){pattern}"


def pair(shape: Any) -> Any:
    return [shape], lambda items: len(items) == 2


def some(shape: Any) -> Any:
    return [shape], lambda items: len(items) > 0


def at_most(most: int, shape: Any) -> Any:
    return [shape], lambda items: len(items) <= most


STAGES = ["intake", "detection", "correlation", "investigation", "triage", "remediation", "challenge", "gate"]
LEVELS = ["informational", "low", "medium", "high", "critical"]
VERDICTS = ["accept", "escalate", "reject"]
SKEPTICS = ["benign_explanation", "known_false_positive", "discovery_alone", "order_in_time", "second_source"]

DIGEST, NOT_ZERO, CASE_KEY = "[0-9a-f]{64}", "(?!0{64})[0-9a-f]{64}", "[0-9a-f]{32}"
NAME, LEVEL, VERDICT, ROUTE = short("[a-z][a-z0-9_-]*"), "|".join(LEVELS), "|".join(VERDICTS), "auto|review"
LABEL = "TruePositive|BenignPositive|FalsePositive|Inconclusive"
CONFIDENCE, NATURAL, POSITIVE, SMALL = range(10_001), range(2**63), range(1, 2**63), range(2**31)
TIME = is_time, lambda time: time != ZERO_TIME
BODY, STATEMENT = Ref("body"), Ref("statement")

# fmt: off
TREE = {"count": int, "root": DIGEST}
MANIFEST = {"format": range(1, 3), "case": CASE_KEY, "revision": int, "previous?": DIGEST, "marking": str,
            "synthetic": bool, "sealer": str, "parts": int, "records": TREE, "ledger": {"count": int, "head": DIGEST},
            "policy": DIGEST, "sums": DIGEST, "evidenceHash": DIGEST, "outputHash": DIGEST}
LEDGER_LINE = {"stage": str, "previous": DIGEST, "time": is_time_in_any_zone, "parts": TREE, "body": object}

RECORD = {"kind": str, "source": int, "position": bytes, "time?": TIME, "fields": [pair(bytes)]}
MASKED = {"head": RECORD, "salt": DIGEST, "pieces": [dict]}
SHOWN_PIECE, MASKED_PIECE = {"salt": NOT_ZERO, "text?": bytes}, {"digest": NOT_ZERO}

FILE = {"name": bytes, "size": NATURAL, "sha256?": DIGEST, "format?": bytes, "removed": [bytes], "records?": NATURAL,
        "refused": NATURAL, "unzoned?": NATURAL, "untimed?": NATURAL, "reason?": bytes}
QUOTE = {"field": bytes, "value": bytes, "offset?": int}
CONDITION = {"field": bytes, "operator": "equals|contains|prefix|suffix", "values": some(bytes)}
QUERY = ({"kind": str, "scope": [CONDITION], "match": [CONDITION]},
         lambda query: sum(len(c["values"]) for c in query["scope"] + query["match"]) <= 256)
ENTITY = {"kind": str, "field": bytes, "value": bytes}
GRAPH = {"entities": NATURAL, "path": [ENTITY], "pathConfidence": CONFIDENCE, "blast": [ENTITY], "blastCut": bool}
TALLY = {"true": SMALL, "benign": SMALL, "false": SMALL}
BIN = {"from": CONFIDENCE, "right": NATURAL, "total": POSITIVE}, lambda b: b["right"] <= b["total"]
BINS = at_most(25, BIN), lambda bins: rising([b["from"] for b in bins])
OUTCOME = {"id": "(VER|POL)-[0-9]{3}", "met": bool}

ENTITY_RULE = {"kind": str, "space": str, "field": bytes, "only?": [bytes], "except?": [bytes]}
POLICY = {"name": str, "highConfidence": int, "mostGaps": int,
          "actions": [{"name": str, "labels": [LABEL], "risk": LEVEL, "floor": CONFIDENCE,
                       "freshFor?": int, "deadline?": int, "takes?": int}],
          "quotes": {"longText": int, "shortestExcerpt": int, "placeholders": [bytes]},
          "correlation": {"background": int, "window": int, "windowed": [str]},
          "views": [{"kinds": [str], "alert": bytes, "type": bytes, "entities": [ENTITY_RULE]}]}


def bodies(version: int, records: int) -> dict[str, Any]:
    """Returns each stage's shape, in a bundle of that format with that many records."""
    def new(keys: dict[str, Any]) -> dict[str, Any]:
        return keys if version == 2 else {}

    def open_name(listed: str) -> str:
        return NAME if version == 2 else listed

    record, record_or_0 = range(1, records + 1), range(records + 1)
    credit = new({"author": "rules|model|assistant|examiner", "by?": POSITIVE})
    findings = some(POSITIVE), rising
    saw = [pair(record)], lambda spans: all(a <= b for a, b in spans) and all(a[1] < b[0] for a, b in pairwise(spans))
    call = {"tool?": NAME, "prompt": Ref("prompt"), "reply": Ref("reply")}
    agent = {"backend": "builtin|model", "model?": BODY, "promptVersion?": POSITIVE,
             "tokens?": Ref("body", {"input": SMALL, "output": SMALL}), "fellBack": bool, "cause?": NAME,
             "saw": saw, "calls": [call]}
    citation = {"record": record_or_0, "quote": Ref("quote", QUOTE), "holds": bool}
    vote = {"skeptic": open_name("|".join(SKEPTICS)), "status": "upheld|demoted|refuted", "reason": STATEMENT, **credit}
    finding = {"rule": short("[a-z0-9][a-z0-9/-]*"), "severity": LEVEL, "techniques": [r"T[0-9]{4}(\.[0-9]{3})?"],
               "status": "upheld|demoted|refuted|quarantined", "statement": STATEMENT, "quotes": [citation],
               "absence?": {"query": Ref("absence", QUERY), "searched": int, "matched": int, **new({"all?": bool})},
               "votes?": at_most(16, vote), **credit}
    action = {"name": NAME, "target": citation | {"quote": Ref("target", QUOTE)}, "undo": BODY, **credit,
              **new({"episode?": POSITIVE})}
    source = {"file": Ref("source", FILE | new({"yearless?": NATURAL})), "status?": "partly read|only listed",
              "original?": Ref("original", {"sha256": DIGEST}),
              **new(dict.fromkeys(["read?", "examined?", "kept?"], range(100_000_001)) | {"more?": bool})}
    precedent = {"record": record, "attack": CONFIDENCE,
                 **dict.fromkeys(["detector", "title", "elsewhere", "category"], TALLY)}
    basis = {"digest": DIGEST, "leftOut": bool, "organisation": TALLY, "precedents": at_most(8, precedent),
             "unfamiliar": record_or_0, "similar": at_most(5, bytes)}
    error_rate = ({"method": open_name("cross-validated|fixed-history"), "seen": bool, "synthetic": bool,
                   **dict.fromkeys(["incidents", "wrong", "attacks", "closed", "closedAttacks"], SMALL)},
                  lambda r: max(1, r["wrong"], r["attacks"], r["closed"]) <= r["incidents"],
                  lambda r: r["closedAttacks"] <= min(r["attacks"], r["closed"]))
    setup = {"zone": bytes, "rules": NATURAL, "rulesDigest?": DIGEST, **new({"keepAll?": bool, "year?": bytes})}
    follows = {"reasons": some(NAME), "note?": BODY, "label": LABEL, "verdict": VERDICT, "route": ROUTE,
               "rejected?": bool, "held?": bool}
    indicator = {"kind": open_name("ip|domain|url|hash|file"), "record": record, "value": bytes}
    contribution = {"author": "assistant|examiner", "name": BODY, "work": BODY, "saw": saw,
                    "calls": [(call, lambda c: "tool" in c)]}
    passage = {"text": BODY, **credit}
    step = ({"findings": findings, "count": SMALL, "record": record, "last?": record,
             "host?": citation, "account?": citation, "address?": citation}, lambda s: s["count"] >= 1)
    grounds = "evidence_contradicts_label|steps_contradict|action_out_of_proportion|confidence_miscalibrated"
    return {
        "intake": {"release": short(r"[0-9]+\.[0-9]+\.[0-9]+(-[a-z0-9.]+)?"), "policy": DIGEST, "records": TREE,
                   "kind": NAME, "incident": Ref("incident"), "sources": [source], "notes?": Ref("note"),
                   "custody?": Ref("body", {"examiner": bytes, "collector": bytes, "authority": bytes}),
                   "setup?": Ref("body", setup), "errorRate?": error_rate,
                   "history?": {"label": LABEL, "score": CONFIDENCE, "bins": BINS, "synthetic": bool,
                                "basis": Ref("body", basis)},
                   **new({"follows?": follows, "mergedInto?": BODY})},
        "detection": {"agent": agent, "severity": LEVEL, "suspects": Ref("body", [ENTITY]), "findings": [finding],
                      "rules?": [Ref("rule")]},
        "correlation": {"agent": agent, "grouping": Ref("body", {"clusters": [[int]], "timeline": [int]}),
                        "graph": Ref("body", GRAPH), "keyRecords": [record], "gaps": [BODY]},
        "investigation": {"agent": agent, "findings": [finding], "similar": [BODY], "rounds?": range(1, 4),
                          "indicators?": Ref("body", [indicator]), **new({"contributions?": [contribution]})},
        "triage": {"agent": agent, "label": LABEL, "confidence": CONFIDENCE, "reasons": BODY, "restsOn": [NATURAL],
                   "quotes": [citation], **credit,
                   **new({"overruled?": [{"label": LABEL, "confidence": CONFIDENCE, "reasons": BODY, **credit}],
                          "title?": passage, "summary?": passage,
                          "episodes?": [{"title": BODY, "steps": some(step)}]})},
        "remediation": {"agent": agent, "actions": [action], **new({"withdrawn?": [action]})},
        "challenge": {"agent": agent, "opinion": VERDICT, "checks": [OUTCOME], "verdict": VERDICT,
                      "objections": [{"ground": open_name(grounds), "reason": BODY, "byCode?": bool}],
                      "summary?": {"text": BODY, "findings": findings}},
        "gate": {"rules": [OUTCOME], "calibrated?": int, "risk": LEVEL, "route": ROUTE, **new({"spotCheck?": bool})},
    }
# fmt: on
