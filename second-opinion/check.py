"""A second opinion on Exhibit's bundles, pages and sites, written from docs/format.md. It makes only some checks."""

import argparse
import json
import sys
from datetime import datetime, timezone
from pathlib import Path

import trust
from bundles import Reader, examine
from policy import read_policy
from report import Report, Stop
from shapes import canonical
from sites import examine_site

NAMESPACES = ["exhibit-seal", "exhibit-log", "exhibit-erasure", "exhibit-page"]
NOT_CHECKED = """This is not the whole verification, which "exhibit verify" makes. NOT CHECKED here:
  addenda, but for a story's form; a page's envelope, and so all that it displays; a site's index and other files;
  whether a bundle that is given alone has a later revision."""


def reader_of(signers: bytes | None, policies: list[bytes], now: datetime) -> Reader:
    keys = {name: set() if signers is None else trust.trusted(signers, name, now) for name in NAMESPACES}
    return Reader(keys, [canonical(read_policy(canonical(json.loads(policy)))) for policy in policies])


def reports_on(path: Path, reader: Reader) -> dict[str, Report]:
    """By the path within a site, or else under the empty name."""
    return examine_site(path, reader) if path.is_dir() else {"": examine(path, reader).report}


def main() -> int:
    codes = "Exit codes: 0 the checks that it makes passed, 1 one failed, 2 wrong usage, 3 one is unknown."
    parser = argparse.ArgumentParser(description=__doc__, epilog=codes)
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a bundle, a page or a site's folder")
    parser.add_argument(
        "--trust", metavar="FILE", type=Path, help="trust the keys in this allowed_signers or .pub file"
    )
    parser.add_argument(
        "--policy", metavar="FILE", type=Path, action="append", default=[], help="accept it, and not the released ones"
    )
    args, results = parser.parse_args(), set()
    try:
        signers = args.trust.read_bytes() if args.trust else None
        reader = reader_of(signers, [path.read_bytes() for path in args.policy], datetime.now(timezone.utc))
    except (OSError, ValueError, OverflowError, RecursionError, Stop) as error:
        parser.error(f"cannot read --trust or --policy: {error.args[-1]}")
    for path in args.paths:
        for name, report in reports_on(path, reader).items():
            print(ascii(str(path / name)))
            for check, (result, reason) in report.items():
                print(f"  {check:<10} {result:<8} {reason}")
                results.add(result)
    print(NOT_CHECKED)
    return 1 if "fail" in results else 3 if "unknown" in results else 0


if __name__ == "__main__":
    sys.exit(main())
