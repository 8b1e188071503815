"""What the corpus cannot show: the specifications' own vectors, the rules' edges, and the command line."""

import hashlib
import io
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from datetime import datetime, timezone
from pathlib import Path

import bundles
import check
import decision
import primitives
import quotes
import shapes
import sites
import trust
from case import Record
from report import Stop

HERE = Path(__file__).resolve().parent.parent
CORPUS = HERE.parent / "testdata" / "corpus"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOd6VpHtUhD1S8mTOwaHIc+rt6H/+iKoEAQRfCsNBm7p"

# RFC 8032, section 7.1, tests 1 to 3: the key, the message, R and S.
ED25519 = """
d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a -
e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155
5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b

3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c 72
92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da
085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00

fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025 af82
6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac
18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a
"""


class Primitives(unittest.TestCase):
    def test_a_key_of_small_order(self) -> None:
        neutral = (1).to_bytes(32, "little")
        for key in (neutral, bytes(32)):
            for message in range(20):
                self.assertFalse(primitives.ed25519(key, bytes([message]), neutral + bytes(32)))

    def test_ed25519(self) -> None:
        for vector in ED25519.split("\n\n"):
            key, message, r, s = (bytes.fromhex(word.strip("-")) for word in vector.split())
            self.assertTrue(primitives.ed25519(key, message, r + s))
            self.assertFalse(primitives.ed25519(key, message + b"x", r + s))
            unreduced = (int.from_bytes(s, "little") + primitives.L).to_bytes(32, "little")
            self.assertFalse(primitives.ed25519(key, message, r + unreduced))
            for at in (0, 31, 32, 63, 64, 95):
                changed = bytearray(key + r + s)
                changed[at] ^= 0x80
                self.assertFalse(primitives.ed25519(bytes(changed[:32]), message, bytes(changed[32:])))

    def test_keccak(self) -> None:
        empty = "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"
        self.assertEqual(primitives.keccak256(b"").hex(), empty)
        for length in (0, 1, 134, 135, 136, 137, 271, 272, 273, 1000):
            data = bytes(n % 251 for n in range(length))
            self.assertEqual(primitives.keccak256(data, b"\x06"), hashlib.sha3_256(data).digest())


class Rules(unittest.TestCase):
    def test_json_has_one_spelling(self) -> None:
        for good in (b"9007199254740994", b"1152921504606847000", b'"\x7f\\b\\u001f"', b'{"base64":"/w=="}'):
            shapes.read(good, int if good.isdigit() else bytes, "format", "it")
        for bad in (b"9007199254740993", b"9" * 9000, b"-0", b"1.0", b"NaN", b'"\\ud800"', b"[" * 100_000, b"1 ", b""):
            self.assertRaises(Stop, shapes.read, bad, object, "format", "it")
        for bad in (b'{"base64":"YQ=="}', b'{"base64":"/x=="}', b'{"base64":""}', b'{"base64?":"/w=="}', b"null"):
            self.assertRaises(Stop, shapes.read, bad, bytes, "format", "it")

    def test_times(self) -> None:
        self.assertTrue(shapes.is_time("2024-02-29T23:59:59.01Z") and shapes.is_time("0000-02-29T00:00:00Z"))
        for bad in ("2026-02-29T00:00:00Z", "2026-01-01T23:59:60Z", "2026-01-01T00:00:00.10Z", "2026-01-01T00:00:00"):
            self.assertFalse(shapes.is_time(bad), bad)

    def test_an_excerpt_does_not_split_a_token(self) -> None:
        rules = {"longText": 8, "shortestExcerpt": 4, "placeholders": ["none"]}
        for field, value, want in [
            ("1.1.1.1:443", "1.1.1.1", True),
            ("11.1.1.12", "1.1.1.1", False),
            ("not--evil.com", "evil.com", False),
            ("run --evil.com.", "evil.com", True),
            ("it is None", "None", False),
            ("it is a.b.c", "a.b.c", False),
            ("is evil", "evil", False),
        ]:
            quote = {"field": "f", "value": value, "offset": field.index(value)}
            record = Record("guide", 1, None, [(b"f", b"other"), (b"f", field.encode())], masked=False)
            self.assertEqual(quotes.holds(quote, record, rules), want, field)

    def test_bounds(self) -> None:
        self.assertEqual([decision.bound(right, 100) for right in (0, 99, 100)], [0, 9564, 9736])

    def test_trust(self) -> None:
        def trusted(line: str, encoding: str = "utf-8") -> bool:
            return KEY in trust.trusted(line.replace("KEY", KEY).encode(encoding), "exhibit-seal", now)

        now = datetime(2026, 6, 1, tzinfo=timezone.utc)
        self.assertTrue(trusted("# a\r\nKEY\r\n", "utf-16"))
        for line in ('"a b" KEY', 'a NAMESPACES="x,*-sea?" KEY', 'a valid-before="20260601Z" KEY'):
            self.assertTrue(trusted(line), line)
        for line in ("a,!* KEY", "a cert-authority KEY", 'a namespaces="*,!*l" KEY', 'a valid-after="20260602Z" KEY'):
            self.assertFalse(trusted(line), line)
        for line in ("", "a b KEY", "a,cert-authority KEY", 'KEY namespaces="x"', "a namespaces=x KEY", "KEY a\rb"):
            self.assertRaises(ValueError, trusted, line)
        for line in ('a KEY valid-before="20200101Z"', "@revoked KEY", "@cert-authority KEY", f"KEY\nb {KEY[:-4]}"):
            self.assertRaises(ValueError, trusted, line)
        self.assertRaises(ValueError, trusted, "KEY revoked")
        self.assertFalse(trusted("a cert-authority KEY\n\ufeff# KEY"), "a comment in a file that was joined on")


class Files(unittest.TestCase):
    def test_refusals(self) -> None:
        honest, bomb = (CORPUS / "vectors" / "honest-auto.zip").read_bytes(), io.BytesIO()
        with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("manifest.json", bytes(65 * 2**20))
            archive.writestr("padding", bytes(2**20), zipfile.ZIP_STORED)
        with tempfile.TemporaryDirectory() as folder:
            for data, want in [
                (b"PK\x03\x04", "fail"),
                (honest[:-1], "fail"),
                (b"<script " * 20_000, "unknown"),
                (honest + bytes(64 * 2**20), "unknown"),
                (bomb.getvalue(), "unknown"),
            ]:
                Path(folder, "a.zip").write_bytes(data)
                report = bundles.examine(Path(folder, "a.zip"), bundles.Reader({"exhibit-seal": {KEY}}, [])).report
                self.assertEqual(report["members"][0], want)
                self.assertNotIn("pass", [result for result, _ in report.values()])

    def test_an_erased_page_carries_no_bundle_under_any_tag(self) -> None:
        reader = check.reader_of(None, [], datetime.now(timezone.utc))
        with tempfile.TemporaryDirectory() as folder:
            site = Path(shutil.copytree(CORPUS / "sites" / "erasure-honest", Path(folder, "site")))
            note = next(site.glob("cases/*.erased.txt"))
            for page, want in [("<p>", "pass"), ('<script a="<" id=exhibit-bundle>UEsDBA==</script>', "fail")]:
                note.with_name(note.name.replace("erased.txt", "html")).write_text(page)
                self.assertEqual(sites.examine_site(site, reader)["log.txt"]["erased"][0], want)

    def test_command_line(self) -> None:
        for args, code in [
            ("--trust ../reader/sealer.pub honest-auto.zip", 0),
            ("--trust ../reader/sealer.pub honest-auto.zip dishonest-sealer-invented-quote.zip", 1),
            ("--trust ../index.json honest-auto.zip", 2),
            ("honest-auto.zip", 3),
            ("--trust ../reader/sealer.pub page-edited.html", 3),
            ("--trust ../reader/sealer.pub review-name-changed.zip", 3),
            ("--trust ../reader/sealer.pub withheld-notes.zip", 3),
            ("--trust ../reader/sealer.pub policy-own.zip", 3),
            ("--trust ../reader/sealer.pub --policy ../reader/lax-policy.json policy-own.zip", 0),
            ("--policy ../index.json policy-own.zip", 2),
            ("missing.zip", 3),
            (".", 1),
        ]:
            command = [sys.executable, "-B", str(HERE / "check.py"), *args.split()]
            run = subprocess.run(command, cwd=CORPUS / "vectors", capture_output=True, text=True)
            self.assertEqual(run.returncode, code, args)
            self.assertEqual(run.stdout.endswith(check.NOT_CHECKED + "\n"), code != 2, args)
            self.assertNotRegex(run.stdout + run.stderr, "Traceback|okafor|203.0.113")
