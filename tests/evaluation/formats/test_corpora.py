import json

import pytest

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.writers import WRITERS
from evaluation.kinds.translation.kind import KIND

COMPLETE_XML = """<?xml version="1.0" encoding="utf-8"?>
<dataset id="test"><collection id="empty"/><collection id="general">
<doc id="one" origlang="es" domain="news">
  <src lang="es"><p><seg id="1">uno</seg></p><p><seg id="2">dos</seg></p></src>
  <ref lang="ca" translator="A"><p><seg id="2">secret 2</seg><seg id="1">secret 1</seg></p></ref>
  <hyp lang="ca" system="first"><p><seg id="1">a</seg><seg id="2">b</seg></p></hyp>
  <supplemental type="clean"><p><seg id="1">aside</seg></p></supplemental>
</doc>
<doc id="two" origlang="es">
  <src lang="es"><p><seg id="1">tres</seg></p></src>
  <ref lang="ca" translator="B"><p><seg id="1">secret 3</seg></p></ref>
  <hyp lang="ca" system="first"><p><seg id="1">c</seg></p></hyp>
</doc></collection>
<doc id="suite" testsuite="idioms"><src lang="es"><p><seg id="1">cuatro</seg></p></src></doc>
</dataset>"""


def read_corpus(source, *references, documents=None, direction="es-ca"):
    def build_file(name, text):
        return None if text is None else File(name, text.encode())

    files = [build_file("ref.txt", text) for text in references]
    return KIND.read_corpus(
        direction, build_file("source", source), files, build_file("documents", documents)
    )


def test_one_xml_file_provides_source_references_and_outputs():
    corpus = read_corpus(COMPLETE_XML)
    assert corpus.source.segments == ["uno", "dos", "tres", "cuatro"]
    assert corpus.source.documents == ["one", "one", "two", "suite"]
    assert corpus.source.domains == ["news", "news", "", ""]
    assert corpus.source.scored == [True, True, True, False]
    assert corpus.references == {
        "A": ["secret 1", "secret 2", "", ""],
        "B": ["", "", "secret 3", ""],
    }
    assert corpus.outputs == {"first": ["a", "b", "c", ""]}


@pytest.mark.parametrize("name", WRITERS)
def test_downloaded_source_contains_no_reference(name):
    data = KIND.write_source(read_corpus(COMPLETE_XML).source, name).data
    assert b"cuatro" in data
    assert b"secret" not in data


def test_refset_references_are_distinguished_by_site():
    docs = (
        f'<DOC docid="d" site="{site}"><seg id="1">by {site}</seg></DOC>' for site in ("x", "y")
    )
    corpus = read_corpus('<srcset><doc docid="D"><seg id="1">uno</seg>', f"<refset>{''.join(docs)}")
    assert corpus.references == {"x": ["by x"], "y": ["by y"]}


def test_json_lines_source_is_filtered_by_direction():
    records = [
        {"doc_id": "a", "tgt_lang": "ca_ES", "src_text": "uno\n\ndos", "collection_id": "general"},
        {"doc_id": "b", "tgt_lang": "eu", "src_text": "tres", "collection_id": "general"},
        {"doc_id": "c", "tgt_lang": "ca_ES", "src_text": "cuatro", "collection_id": "testsuites"},
    ]
    corpus = read_corpus(
        "\n".join(json.dumps(record | {"src_lang": "es"}) for record in records), "u\ndos\n"
    )
    assert corpus.source.segments == ["uno", "dos", "cuatro"]
    assert corpus.source.scored == [True, True, False]
    assert corpus.references == {"ref": ["u", "dos", ""]}


def test_documents_file_sets_ids_and_domains():
    source = read_corpus("a\nb\nc\n", documents='news\td1\r\n"news"\t"d1"\r\nd2\r\n\r\n').source
    assert (source.documents, source.ids) == (["d1", "d1", "d2"], ["1", "2", "1"])
    assert source.domains == ["news", "news", ""]


def test_duplicate_reference_names_get_a_numeric_suffix():
    assert read_corpus("uno\n", "u\n", "un\n").references == {"ref": ["u"], "ref-2": ["un"]}


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["a\nb\n", "secret\n"], {}, "has 1 line, but the test set has 2"),
        (["a\n", "\n"], {}, "holds no reference text"),
        (["a\nb\n"], {"documents": "d1\n"}, "documents has 1 line,"),
        (["a\nb\n"], {"documents": "d1\nx\ty\tz\n"}, "Line 2 of documents"),
        (["a\nb\n"], {"documents": "d1\n\nd2\n"}, "Line 2 of documents"),
        (["a\nb\n"], {"documents": "news;d1\nnews;d2\n"}, "must have a tab"),
        (["a\nb\n"], {"documents": "d1\tnews\nd2\tnews\n"}, "Put the domain first"),
        (["a\nb\n"], {"documents": "news\td1\nnews\t\n"}, "Line 2 .* no document id"),
        (["a\nb\n"], {"documents": "news\td1\nNews\td2\n"}, "Line 2 .* spells the domain"),
        (["a\rb\r"], {}, "end in CR alone"),
        (['// exported\n{"doc_id": "a", "src_text": "b"}'], {}, "JSON Lines from line 2"),
        (["Loading...\n" + COMPLETE_XML], {}, "JSON Lines from line 3"),
        ([COMPLETE_XML], {"direction": "es-eu"}, "is for es-ca, not for es-eu"),
        (
            [COMPLETE_XML.replace("secret 3", "secret & secret")],
            {},
            "not well-formed XML at line 11",
        ),
        ([COMPLETE_XML.replace("secret 3", "<secret>")], {}, "holds an element"),
        ([COMPLETE_XML.replace('id="two"', 'id="one"')], {}, "segment 1 of document one twice"),
        (
            [COMPLETE_XML.replace("secret 1", "").replace("secret 2", "")],
            {},
            "one has no reference",
        ),
    ],
)
def test_error_message_names_the_cause_and_quotes_no_reference(arguments, options, message):
    with pytest.raises(InputError, match=message) as error:
        read_corpus(*arguments, **options)
    assert "secret" not in str(error.value)
