"""A case as a copy shows it, and the terms that several rules share."""

from dataclasses import dataclass, field
from typing import Any

from schema import LEVELS, STAGES
from shapes import Ref, nanoseconds, text

Fields = list[tuple[bytes, bytes | None]]  # names and values. None is a masked value


@dataclass
class Record:
    """One that is shown or masked."""

    kind: str
    source: int
    time: str | None
    fields: Fields
    masked: bool

    def values(self, name: Any) -> list[bytes]:
        """Those that are shown, of all the fields with that name."""
        wanted = text(name)
        return [value for own, value in self.fields if own == wanted and value is not None]

    def instant(self) -> int | None:
        return nanoseconds(self.time) if self.time else None


@dataclass
class Case:
    manifest: Any
    entry: Any  # its line in a site's log
    policy: bytes
    ledger: dict[str, Any]  # each stage's body
    parts: dict[int, Any] = field(default_factory=dict)  # those that are shown whole, by number
    records: dict[int, Record] = field(default_factory=dict)
    roles: dict[int, Ref] = field(default_factory=dict)  # what the ledger says each part is
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def version(self) -> int:
        return int(self.manifest["format"])

    @property
    def kept(self) -> int:
        return int(self.manifest["records"]["count"])

    @property
    def read(self) -> int:
        return sum(s.get("read", 0) for s in self.ledger["intake"]["sources"]) if self.version == 2 else self.kept

    def shows_every_record(self) -> bool:
        return sum(not record.masked for record in self.records.values()) == self.kept

    def agents(self) -> list[Any]:
        return [self.ledger[stage]["agent"] for stage in STAGES[1:-1]]

    def findings(self) -> list[Any]:
        return [*self.ledger["detection"]["findings"], *self.ledger["investigation"]["findings"]]

    def absences(self) -> list[Any]:
        return [finding["absence"] for finding in self.findings() if "absence" in finding]

    def episodes(self) -> list[Any]:
        return list(self.ledger["triage"].get("episodes", []))

    def steps(self) -> list[Any]:
        return [step for episode in self.episodes() for step in episode["steps"]]

    def every_action(self) -> list[Any]:
        return [*self.ledger["remediation"]["actions"], *self.ledger["remediation"].get("withdrawn", [])]

    def citations(self) -> list[Any]:
        quotes = [citation for owner in [*self.findings(), self.ledger["triage"]] for citation in owner["quotes"]]
        targets = [action["target"] for action in self.every_action()]
        return quotes + targets + [citation for step in self.steps() for citation in cited_by(step)]


def cited_by(step: Any) -> list[Any]:
    return [step[key] for key in ("host", "account", "address") if key in step]


def records_of(step: Any) -> list[int]:
    return [step[key] for key in ("record", "last") if key in step]


def supported(finding: Any) -> bool:
    """Goes by what is sealed, so it can be told in every copy."""
    claims = [citation["holds"] for citation in finding["quotes"]]
    if absence := finding.get("absence"):
        claims.append(absence["searched"] > 0 and absence["matched"] == 0)
    return bool(claims) and all(claims)


def has_weight(finding: Any) -> bool:
    return finding["status"] in ("upheld", "demoted")


def weight(finding: Any) -> int:
    """As a place in LEVELS, or -1 for none."""
    level = LEVELS.index(finding["severity"])
    return {"upheld": level, "demoted": max(0, level - 1)}.get(finding["status"], -1)
