"""`podium score` and `podium compare`, from input files to standard output."""

import json
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from lxml import html
from playwright.sync_api import sync_playwright

from podium.cli import main

REFERENCE = [f"El café {index} abre a las ocho, y cierra tarde." for index in range(60)]
SOURCE = [f"Coffee shop {index} opens at eight, and it closes late." for index in range(60)]
WORSE = [
    text.replace("tarde", "pronto") if index % 2 else text for index, text in enumerate(REFERENCE)
]
FILES = {
    "ref.txt": REFERENCE,
    "source.txt": SOURCE,
    "same.txt": REFERENCE,
    "worse.txt": WORSE,
    "short.txt": REFERENCE[1:],
    "decomposed.txt": [text.replace("é", "e\u0301") for text in REFERENCE],
    "tokenized.txt": [text.replace(",", " ,").replace(".", " .") for text in REFERENCE],
    "documents.tsv": [f"{'social' if index % 2 else 'news'}\tdoc{index}" for index in range(60)],
}
OPTIONS = "--ref ref.txt --lang es"


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in FILES.items():
        Path(name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.fixture
def run_json(capsys):
    def run_command(command):
        assert main([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run_command


def test_json_has_unrounded_scores_and_signatures(run_json):
    identical, worse = run_json(f"score same.txt worse.txt {OPTIONS}")
    assert identical["scores"] == pytest.approx({"bleu": 100, "ter": 0, "chrf": 100})
    assert (worse["file"], worse["scores"]["ter"], worse["notes"]) == ("worse.txt", 5, [])
    assert worse["signatures"]["bleu"].startswith("nrefs:1|case:lc|eff:no|tok:13a")


@pytest.mark.parametrize("name", ["decomposed.txt", "tokenized.txt"])
def test_outputs_are_cleaned_except_with_as_is(run_json, name):
    (cleaned,), (raw,) = (run_json(f"score {name} {OPTIONS} {flag}") for flag in ("", "--as-is"))
    assert cleaned["scores"]["ter"] == 0 < raw["scores"]["ter"]
    assert cleaned["cleanup"] and not raw["cleanup"]


def test_a_domain_or_one_reference_can_be_selected(run_json):
    command = f"score worse.txt {OPTIONS} --metrics ter --documents documents.tsv"
    assert run_json(f"{command} --domain social")[0]["scores"] == {"ter": 10}
    assert run_json(f"{command} --ref worse.txt")[0]["scores"] == {"ter": 0}
    assert run_json(f"{command} --ref worse.txt --use-ref ref")[0]["scores"] == {"ter": 5}


def test_the_source_alone_gives_notes_and_no_scores(run_json):
    copied, correct = run_json("score source.txt same.txt --source source.txt --lang es")
    assert "source" in copied["notes"][0]
    assert (correct["scores"], correct["notes"]) == ({}, [])


def test_each_system_of_an_xml_file_is_scored_without_its_test_suites(run_json):
    def build_document(attributes, second):
        parts = [
            ('src lang="en"', "one two"),
            ('ref lang="es" translator="A"', "uno dos"),
            ('hyp lang="es" system="good"', "uno dos"),
            ('hyp lang="es" system="poor"', second),
        ]
        body = "".join(f'<{tag}><p><seg id="1">{text}</seg></p></{tag[:3]}>' for tag, text in parts)
        return f"<doc {attributes}>{body}</doc>"

    documents = build_document('id="a"', "uno tres") + build_document(
        'id="b" testsuite="t"', "nada"
    )
    Path("all.xml").write_text(f'<dataset id="t">{documents}</dataset>')
    scores = {
        row["file"]: row["scores"]["ter"]
        for row in run_json("score all.xml --ref all.xml --lang es")
    }
    assert scores == {"all.xml:good": 0, "all.xml:poor": 50}


@pytest.mark.parametrize("lang", ["", "--lang en-de"])
def test_quality_estimates_are_scored_and_compared(run_json, lang):
    Path("labels.txt").write_text("".join(f"{index / 50}\n" for index in range(50)))
    Path("reversed.txt").write_text("".join(f"{1 - index / 50}\n" for index in range(50)))
    options = f"--ref labels.txt --kind quality-estimation --metrics pearson {lang}"
    assert run_json(f"score labels.txt {options}")[0]["scores"] == pytest.approx({"pearson": 1})
    _, reversed_row = run_json(f"compare labels.txt reversed.txt {options}")
    assert reversed_row["ci"]["pearson"] == pytest.approx([-1, -1])
    assert reversed_row["p"]["pearson"] < 0.01


def test_segmentations_are_scored_and_compared(run_json):
    stems = [first + second for first in "bcdfgh" for second in "aeiou"]
    Path("gold.tsv").write_text("".join(f"{stem}ts\t{stem}t @@s\n" for stem in stems))
    Path("whole.tsv").write_text("".join(f"{stem}ts\t{stem}ts\n" for stem in stems))
    options = "--ref gold.tsv --kind segmentation"
    assert run_json(f"score gold.tsv {options}")[0]["scores"]["f1"] == 100
    _, unsegmented = run_json(f"compare gold.tsv whole.tsv {options}")
    assert (unsegmented["scores"]["f1"], unsegmented["places"]["f1"]["cluster"]) == (0, 2)


def test_segment_scores_are_numbered_within_the_whole_test_set(run_json, capsys):
    command = f"score worse.txt {OPTIONS} --metrics ter --segments"
    assert run_json(command)[0]["segments"] == {"ter": [0, 10] * 30}
    assert main(f"{command} --documents documents.tsv --domain social".split()) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[:3] == ["file\tsegment\tter", "worse.txt\t2\t10.0000", "worse.txt\t4\t10.0000"]


@pytest.mark.parametrize(("tag", "tokenizer"), [("pt-br", "13a"), ("zh-tw", "zh"), ("zho", "zh")])
def test_a_region_subtag_is_not_parsed_as_a_direction(run_json, tag, tokenizer):
    (row,) = run_json(f"score same.txt --ref ref.txt --lang {tag}")
    assert f"|tok:{tokenizer}|" in row["signatures"]["bleu"]


def test_control_characters_in_file_names_are_replaced(capsys):
    name = "run\x1b[2J.txt"
    shutil.copy("tokenized.txt", name)
    assert main(["score", name, *OPTIONS.split()]) == 0
    assert capsys.readouterr().out.count("run?[2J.txt") == 2


def test_the_html_report_omits_common_directories_from_system_names(run_json, tmp_path):
    run_json(f"compare {tmp_path}/same.txt {tmp_path}/worse.txt {OPTIONS} --html report.html")
    page = Path("report.html").read_text("utf-8")
    assert tmp_path.name not in page
    ter_row = html.fromstring(page).xpath("//*[@class='report significance']//tr[th='TER']")[0]
    cells = [cell.text_content().split()[0] for cell in ter_row]
    assert cells == ["TER", "0.00", "5.00", "−5.00", "*0.0010"]


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_compare_reports_intervals_p_values_and_rank_ranges(run_json, test):
    command = f"compare same.txt ref.txt worse.txt {OPTIONS} --test {test} --resamples 500"
    baseline, identical, worse = run_json(command)
    assert "p" not in baseline
    assert identical["p"] == {"bleu": 1, "ter": 1, "chrf": 1}
    assert worse["p"]["ter"] == pytest.approx(1 / 501)
    assert worse["ci"]["ter"][0] < 5 < worse["ci"]["ter"][1]
    assert worse["places"]["ter"] == {"rank": 3, "best": 3, "worst": 3, "cluster": 2}


@pytest.mark.parametrize("command", ["score", "compare"])
def test_tables_show_scores_and_signatures(capsys, command):
    assert main(f"{command} same.txt worse.txt {OPTIONS} --metrics ter".split()) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[2].split()[:2] == ["worse.txt", "5.00"]
    assert lines[-1].startswith("TER: nrefs:1|case:lc|")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"score short.txt {OPTIONS}", "59"),
        (f"score missing.txt {OPTIONS}", "missing.txt"),
        (f"score same.txt {OPTIONS} --metrics meteor", "Unknown metric"),
        (f"score same.txt {OPTIONS} --domain news", "--documents"),
        (f"score same.txt {OPTIONS} --use-ref B", "Choose from ref"),
        ("score same.txt --ref ref.txt", "--lang"),
        ("score same.txt --ref ref.txt --lang en-zh", "target language alone"),
        ("score same.txt --lang es", "--ref"),
        ("compare same.txt worse.txt --ref ref.txt --kind segmentation --html x", "translations"),
        (f"compare same.txt {OPTIONS}", "at least one output"),
        (f"compare same.txt worse.txt {OPTIONS} --resamples 0", "--resamples"),
        (f"compare same.txt worse.txt {OPTIONS} --html worse.txt", "overwrite"),
    ],
)
def test_invalid_input_exits_with_an_error_message(capsys, command, message):
    assert main(command.split()) == 1
    assert message in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_html_report_searches_orders_and_pages_on_a_phone(run_json):
    run_json(f"compare same.txt worse.txt {OPTIONS} --source source.txt --html report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 375, "height": 700}, color_scheme="dark")
        page.goto(Path("report.html").resolve().as_uri())
        page.select_option("select", "loss")
        assert page.inner_text(".segment b") == "Segment 2"
        page.get_by_role("button", name="Next").click()
        assert page.inner_text("output") == "26–50 of 60"
        page.fill("input", "SHOP 17")
        assert page.locator(".segment mark").all_inner_texts() == ["tarde", "pronto"]
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert Axe().run(page).violations_count == 0
