import io
import json
import subprocess
import sys
import zipfile

import pytest

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.documents import build_plain_source, build_source
from evaluation.formats.parsed_file import Document
from evaluation.kinds.translation.kind import KIND

DOCUMENTS = [Document("News.1", ["uno", "dos"]), Document("news.2", ["tres"])]
ES_CA, ES_EU = (build_source(name, DOCUMENTS, "source", "test") for name in ("es-ca", "es-eu"))
PLAIN_SOURCE = build_plain_source("es-ca", ES_CA.segments)
SECOND_DOCUMENT = '<doc docid="news.2"><seg id="1">c</seg></doc>'


def read_upload(content, sources=(ES_CA,)):
    data = content if isinstance(content, bytes) else content.encode()
    return {
        output.direction: output.segments
        for output in KIND.read_outputs(File("upload", data), sources)
    }


def build_sgml(first, second=SECOND_DOCUMENT):
    return f'<tstset><DOC sysid="a" sysid="b" docid="NEWS.1">{first}</doc>{second}</tstset>'


def build_xml(first, prologue="", attributes=""):
    second = f'<doc id="news.2"><hyp {attributes}><p><seg id="1">c</seg></p></hyp></doc>'
    documents = f'{second}<doc id="News.1"><hyp {attributes}>{first}</hyp></doc>'
    return f"{prologue}<dataset>{documents}</dataset>"


def build_jsonl(first="a\n\nb", second="c", prefix="", **fields):
    pairs = (("news.2", second), ("News.1", first))
    records = ({"doc_id": prefix + doc_id, "hypothesis": text, **fields} for doc_id, text in pairs)
    return "".join(json.dumps(record) + "\n" for record in records)


def build_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


SEGMENT_1, SEGMENT_2 = '<seg id="1">a</seg>', '<seg id="2">b</seg>'


@pytest.mark.parametrize(
    ("content", "first_segment"),
    [
        (
            build_sgml(f"{SEGMENT_2}<seg id=1>R&D <unk> &copy=1 &lt;&#233;</seg>"),
            "R&D <unk> &copy=1 <é",
        ),
        (build_sgml(f'<seg id="1">a <cand score="1">z</cand></seg>{SEGMENT_2}'), "a"),
        (build_sgml(f'<seg id="1"><![CDATA[a &amp; b]]></seg>{SEGMENT_2}'), "a &amp; b"),
        (build_sgml(f'<!-- {SEGMENT_1} --><seg id="1"/>{SEGMENT_2}'), ""),
        (build_xml(f'<p><seg id="1">\n  a\n  z\n</seg></p><p>{SEGMENT_2}</p>'), "a z"),
        (build_xml(SEGMENT_1 + SEGMENT_2, attributes='lang="cat"'), "a"),
        (
            build_xml(
                SEGMENT_1 + SEGMENT_2, prologue='<?xml version="1.0" encoding="UTF-16"?>'
            ).encode("utf-16"),
            "a",
        ),
        (build_jsonl("a\nz\r\n\r\nb\n\n"), "a z"),
        (build_jsonl("a\n\n\n\nb"), "a"),
        (build_jsonl(prefix="es-ca_ES_#_news_#_"), "a"),
        ("<b>a</b>\nb\nc\n", "<b>a</b>"),
        ('{"a": 1}\nb\nc\n', '{"a": 1}'),
    ],
)
def test_real_world_format_variants_are_parsed(content, first_segment):
    assert read_upload(content) == {"es-ca": [first_segment, "b", "c"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (build_xml(SEGMENT_1), "segment 2 of document News.1 is missing"),
        (
            build_xml(SEGMENT_1 + SEGMENT_2 + SEGMENT_1),
            "segment 1 of document News.1 appears more than once",
        ),
        (
            build_xml(SEGMENT_1 + SEGMENT_2 + '<seg id="3"/>'),
            "segment 3 of document News.1 is not in the test set",
        ),
        (build_xml(f'<seg id="1">R&D</seg>{SEGMENT_2}'), "not well-formed XML at line 1"),
        (build_xml(f'<seg id="1">a <b>z</b></seg>{SEGMENT_2}'), "a segment holds an element"),
        (build_xml(SEGMENT_1 + SEGMENT_2, attributes='lang="eu"'), "is for eu, not for es-ca"),
        (
            build_xml(SEGMENT_1 + SEGMENT_2, prologue='<!DOCTYPE dataset [<!ENTITY a "b">]>'),
            "entities and DTDs are not read",
        ),
        (
            '<!DOCTYPE tstset [<!ENTITY a "b">]>' + build_sgml(SEGMENT_1 + SEGMENT_2),
            "declares entities",
        ),
        (build_xml(f'<seg id="1">{"a" * 50_001}</seg>'), "a segment is longer than the limit"),
        (build_sgml(f"<seg {'a ' * 5000}/>"), "a tag longer than the limit"),
        (
            build_xml(SEGMENT_1 + SEGMENT_2, prologue='<!DOCTYPE dataset SYSTEM "wmt.dtd">'),
            "has a DOCTYPE",
        ),
        (build_xml("<p>" * 40), "nested deeper than the limit of 32"),
        (build_xml(SEGMENT_1 + SEGMENT_2).replace("hyp", "src"), "holds no translations"),
        (build_sgml(f'<seg id="1">a\n{SEGMENT_2}'), "has no </seg>"),
        (build_sgml(SEGMENT_1 + SEGMENT_2, second=""), "document news.2 is missing"),
        (
            build_sgml(SEGMENT_1 + SEGMENT_2, SECOND_DOCUMENT.replace("news.2", "x" * 501)),
            "id longer than the limit",
        ),
        (build_jsonl("a\nb"), "document News.1 has 1 paragraph, but its source has 2"),
        (build_jsonl(second=None), "Line 1 of upload: hypothesis must be a string"),
        (build_jsonl()[:-5], "Line 2 of upload is not a whole JSON object"),
        (build_jsonl(system="x") + build_jsonl(system="y"), r"several systems \(x, y\)"),
        ('{"doc_id":' + "[" * 100_000, "nested too deeply"),
        ("a\rb\rc\r", "end in CR alone"),
        ("\n\n\n", "Every segment of upload is empty"),
        ("a" * 50_001 + "\nb\nc\n", "Segment 1 of upload has 50,001 characters"),
        ("<!DOCTYPE html>\n<p>Not found\n</p>\n", "not in a format that can be read"),
    ],
    ids=lambda value: value[:40],
)
def test_error_message_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_upload(content)


@pytest.mark.parametrize(
    "content",
    [
        build_jsonl(tgt_lang="ca")
        + build_jsonl(second="z", tgt_lang="eu")
        + build_jsonl(tgt_lang="gl"),
        build_jsonl(prefix="es-ca_#_") + build_jsonl(second="z", prefix="es-eu_#_"),
        build_zip({"run.es-ca.txt": "a\nb\nc", "es-eu/out": "a\nb\nz", "README": "Our run"}),
        build_zip(
            {"spa-cat.xml": build_xml(SEGMENT_1 + SEGMENT_2), "run.es2eu": build_jsonl(second="z")}
        ),
    ],
    ids=["tgt_lang", "ids", "plain members", "mixed members"],
)
def test_one_upload_can_contain_several_directions(content):
    assert read_upload(content, [ES_CA, ES_EU]) == {
        "es-ca": ["a", "b", "c"],
        "es-eu": ["a", "b", "z"],
    }


def test_origin_lists_used_and_ignored_members():
    file = File("all.zip", build_zip({"es-ca.txt": "a\nb\nc", "es-pt.txt": "x", "README.md": ""}))
    [output] = KIND.read_outputs(file, [ES_CA, ES_EU])
    assert output.origin == "es-ca.txt in all.zip, plain text; left out: es-pt, README.md"


def test_ambiguous_or_wrong_direction_is_rejected():
    with pytest.raises(InputError, match="Cannot tell which direction"):
        read_upload("a\nb\nc", [ES_CA, ES_EU])
    with pytest.raises(InputError, match="Both one and two"):
        read_upload(build_zip({"one": "a\nb\nc", "two": "a\nb\nc"}))
    with pytest.raises(InputError, match="is for ca-es, not for es-ca"):
        read_upload(build_zip({"run.ca-es.txt": "a\nb\nc"}))


def test_documents_match_a_plain_test_set_by_source_text_and_never_by_file_order():
    with pytest.raises(InputError, match="no document ids to match them by"):
        read_upload(build_xml(SEGMENT_1 + SEGMENT_2), [PLAIN_SOURCE])
    source_element = '<src><seg id="1">uno</seg><seg id="2">dos</seg></src>'
    content = build_xml(SEGMENT_1 + SEGMENT_2).replace('"News.1">', f'"News.1">{source_element}')
    content = content.replace('"news.2">', '"news.2"><src><seg id="1">tres</seg></src>')
    assert read_upload(content, [PLAIN_SOURCE]) == {"es-ca": ["a", "b", "c"]}


def test_plain_text_upload_imports_no_parser_or_model():
    script = (
        "import sys; from evaluation.kinds.translation.kind import KIND, File;"
        "file = File('a', b'Hola, amic.'); source = KIND.read_corpus('es-ca', file, []).source;"
        "KIND.clean(KIND.read_outputs(file, [source])[0].segments, 'ca'); print(*sys.modules)"
    )
    imported_modules = set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )
    assert "evaluation.formats.plain" in imported_modules
    assert not imported_modules & {"lxml", "sacremoses", "fasttext", "langcodes", "regex", "numba"}
