import csv
import html
import io
import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from tests.support.clients import UserClient, read_body
from tests.support.example import FAIR, GOOD, POOR

NAMES = ["=1+1", "A&B_c", "<b>", r"[x]|\input{y} 100%", "中文 Ωmega é"]
COLUMN_LABELS = ["Rank", "Team", "System", "BLEU", "TER", "chrF"]


@pytest.fixture
def download_table(campaign, client):
    for number, (name, output) in enumerate(
        zip(NAMES, (GOOD, FAIR, POOR, POOR, POOR), strict=True)
    ):
        UserClient(f"user{number}", campaign, team=name).submit(output, system=name)
    return lambda suffix: client.get(f"/iberian/es-ca/table.{suffix}")


def test_each_format_escapes_names(download_table, client):
    rows = csv.DictReader(io.StringIO(download_table("csv").content.decode("utf-8-sig")))
    assert [row["team"] for row in rows] == ["'=1+1", *NAMES[1:]]
    rendered = MarkdownIt("commonmark").enable("table").render(read_body(download_table("md")))
    page = read_body(client.get("/iberian/es-ca/"))
    for name in NAMES:
        assert f">{html.escape(name)}</td>" in rendered
        assert f"<bdi>{html.escape(name)}</bdi>" in page
    assert '"team":"A&B_c"' in read_body(download_table("json"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_with_the_best_in_bold_and_clusters_ruled(
    download_table, non_member, tmp_path
):
    latex, rows = read_body(download_table("tex")), non_member.get_rows()
    assert rf"\textbf{{{rows[0]['scores']['bleu']:.2f}}}" in latex
    assert latex.count(r"\midrule") == rows[-1]["cluster"] > 1
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{latex}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert process.returncode == 0, process.stdout


@pytest.fixture
def download_empty_table(non_member):
    def download_empty_table(suffix):
        response = non_member.get_page(f"es-ca/table.{suffix}")
        assert response.status_code == 200
        return read_body(response)

    return download_empty_table


def test_an_empty_board_exports_a_csv_header(download_empty_table):
    assert download_empty_table("csv") == "\ufeffrank,team,system\n"


def test_an_empty_board_exports_an_empty_json_array(download_empty_table):
    assert json.loads(download_empty_table("json")) == []


def test_an_empty_board_exports_a_markdown_header_and_its_provenance(download_empty_table):
    rendered = MarkdownIt("commonmark").enable("table").render(download_empty_table("md"))
    assert re.findall(r">([^<]*)</th>", rendered) == COLUMN_LABELS
    assert "<td" not in rendered
    assert "<li>Iberian, es-ca (test), by BLEU</li>" in rendered


def test_an_empty_board_exports_a_latex_header_and_its_provenance(download_empty_table):
    lines = download_empty_table("tex").splitlines()
    assert "% Iberian, es-ca (test), by BLEU" in lines
    assert [line for line in lines if not line.startswith("%")] == [
        r"\begin{tabular}{lllrrr}",
        r"\toprule",
        " & ".join(COLUMN_LABELS) + r" \\",
        r"\midrule",
        r"\bottomrule",
        r"\end{tabular}",
    ]
