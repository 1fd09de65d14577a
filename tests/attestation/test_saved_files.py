"""Annotations come back as they were written, or the user learns what became of them."""

import pytest

from attestation.support import ROOT
from stresstyp.readers.files import read_text

CASES = ROOT / "tests" / "cases" / "annotations"


@pytest.mark.parametrize(
    ("name", "became"),
    [("central-european.csv", "'Èeština' on line 2"), ("one-stray-byte.csv", "'TÃ¼mpisa' on line 2")],
)
def test_the_user_learns_how_a_file_that_is_not_utf8_was_read(cli, fresh_db, name, became):
    said = cli("attest", "import", CASES / name, "--db", fresh_db).err
    assert said.count("is not UTF-8. It was read as Windows-1252") == 1
    assert became in said


def test_bytes_that_no_encoding_takes_are_shown(tmp_path, caplog):
    (tmp_path / "t.txt").write_bytes(b"plain\r\nCha\x9d\r\n")
    read_text(tmp_path / "t.txt")
    assert "is not UTF-8" in caplog.text
    assert "on line 2" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_warning(tmp_path, caplog, encoding):
    (tmp_path / "t.txt").write_text("Čeština", encoding)
    assert (read_text(tmp_path / "t.txt"), caplog.text) == ("Čeština", "")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_guarded_text_comes_back_the_same(cli, fresh_db, tmp_path, suffix):
    more = "'Are'are,110,=1\n''=x,110,'tis\n"
    (tmp_path / "first.csv").write_text((CASES / "leading-dash.csv").read_text() + more)

    def query(source):
        text = f"SELECT language, system_id, note FROM attestations WHERE source = '{source}' ORDER BY 1"
        return "sql", text, "--db", fresh_db

    cli("attest", "import", tmp_path / "first.csv", "--db", fresh_db)
    cli(*query("first"), "--output", tmp_path / f"second{suffix}")
    cli("attest", "import", tmp_path / f"second{suffix}", "--db", fresh_db)
    first, second = (cli(*query(source), "--format", "json").json() for source in ("first", "second"))
    assert first == second
    assert [row["language"] for row in second] == ["'=x", "'Are'are", "-ese"]
