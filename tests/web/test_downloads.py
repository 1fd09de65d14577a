import csv
import io
import re

import pytest

from stresstyp_web.downloads import KINDS

PAGES = ["/report", "/compare?a=edpl&b=random", "/languages", "/sql?q=FROM+words", "/systems/33", "/diff?a=65&b=2"]


def name_of(response):
    return re.fullmatch(r'\w+; filename="([\w.-]+)"', response.headers["Content-Disposition"])[1]


@pytest.mark.parametrize("address", PAGES)
def test_each_table_has_every_format_above_it_and_a_name_of_its_own(client, address):
    names = []
    for table in client.page(address).select("main table"):
        links = table.find_previous(class_="downloads")("a")
        assert [link.text for link in links] == [kind.label for kind in KINDS.values()]
        names.append(name_of(client.get(links[0]["href"])))
    assert len(set(names)) == len(names) > 0


def test_each_format_is_what_its_name_says(client):
    starts = {"xlsx": b"PK", "parquet": b"PAR1", "latex": b"\\begin", "json": b"[", "markdown": b"###"}
    for kind, start in starts.items():
        response = client.get(f"/api/report?experiment=edpl&section=types&format={kind}")
        assert name_of(response) == f"report-edpl-types{KINDS[kind].suffix}"
        assert start in response.content[:200]


def test_different_queries_get_different_plain_names(client):
    queries = ["SELECT 1 + 1", "SELECT 1 * 1", "SELECT '\"\r\nŋ'"]
    assert len({name_of(client.get("/api/sql", params={"q": q, "format": "csv"})) for q in queries}) == 3


def test_a_download_has_the_rows_that_a_screen_leaves_out(client, cli, studied_path):
    table = client.page("/diff?a=65&b=2").select("table")[-1]
    assert len(table.select("tbody tr")) == 8
    saved = client.get(table.find_previous("a", string="CSV")["href"]).text
    assert len(list(csv.DictReader(io.StringIO(saved)))) == 810
    diff = "diff", 65, 2, "--section", "words", "--db", studied_path
    assert cli(*diff, "--format", "csv").out == saved
    assert len(cli(*diff).out.splitlines()) < 12
    assert "810 rows" in client.page("/diff?a=65&b=2&section=words").select_one("#table h2").text
