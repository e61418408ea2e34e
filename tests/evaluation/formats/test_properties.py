"""Round-trip and corruption properties of every reader."""

import gzip
import io
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.documents import build_source, list_documents
from evaluation.formats.parsed_file import Document
from evaluation.formats.writers import WRITERS
from evaluation.kinds.translation.kind import KIND

deterministic = settings(derandomize=True, max_examples=40, deadline=None, database=None)

SPECIAL_STRINGS = [
    "<seg id=1>",
    "</seg>",
    "<!--",
    "]]>",
    "&amp;",
    "&copy=1",
    '"',
    "\\n",
    "\u2028",
    "\x85",
]
characters = st.characters(exclude_categories=("Cc", "Cs", "Cn"), exclude_characters="\ufeff")
texts = st.lists(
    st.text(characters, max_size=6) | st.sampled_from(SPECIAL_STRINGS), max_size=4
).map(lambda pieces: " ".join(pieces).strip())
doc_ids = st.text("abé.&<\"'>1", min_size=1, max_size=5)


@st.composite
def source_output_pairs(draw):
    """Draw a source with documents, and a matching output."""
    documents = [
        Document(
            doc_id,
            draw(st.lists(texts.map(lambda text: f"s{text}"), min_size=1, max_size=3)),
            domain=draw(st.sampled_from(["", "news", "q&a"])),
            is_scored=not index or draw(st.booleans()),
        )
        for index, doc_id in enumerate(draw(st.lists(doc_ids, min_size=1, max_size=3, unique=True)))
    ]
    source = build_source("es-ca", documents, "source", "test")
    return source, ["First", *(draw(texts) for _ in source.segments[1:])]


def format_segments(document):
    pairs = zip(document.ids, document.segments, strict=True)
    return "\n".join(f'<seg id="{segment_id}">{escape(text)}</seg>' for segment_id, text in pairs)


def serialize_text(documents):
    return "".join(f"{text}\n" for document in documents for text in document.segments)


def serialize_xml(documents):
    docs = (
        f"<doc id={quoteattr(document.id)}><hyp><p>{format_segments(document)}</p></hyp></doc>"
        for document in documents
    )
    return "<dataset>\n" + "\n".join(docs) + "\n</dataset>\n"


def serialize_sgml(documents):
    docs = (
        f"<DOC docid={quoteattr(document.id.upper())}>\n<p>{format_segments(document)}\n</doc>"
        for document in documents
    )
    return "<tstset srclang=any trglang=ca>\n" + "\n".join(docs) + "\n</tstset>\n"


def serialize_cwmt(documents):
    docs = (
        f"<DOC docid={quoteattr(document.id)}>\n{format_segments(document)}\n</DOC>\n"
        for document in documents
    )
    head = '<?xml version="1.0"?>\n<tstset>\n<system sysid="a">R&D</system>\n'
    return head + "".join(docs) + "</tstset>\n"


def serialize_jsonl(documents):
    records = (
        {"doc_id": document.id, "hypothesis": "\n\n".join(document.segments)}
        for document in documents
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def build_zip(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("run/output"), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def build_gzip(data):
    return gzip.compress(data, mtime=0)


SERIALIZERS_WITH_IDS = [serialize_xml, serialize_sgml, serialize_cwmt, serialize_jsonl]
ENCODERS = [
    str.encode,
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: (text + "\n \n").encode(),
    lambda text: build_gzip(text.encode()),
    lambda text: build_zip(build_gzip(text.encode())),
]


def list_output_documents(source, segments):
    return list_documents(replace(source, segments=segments))


def read_upload(data, source):
    [output] = KIND.read_outputs(File("upload", data), [source])
    return output.segments


@pytest.mark.parametrize("serialize", [serialize_text, *SERIALIZERS_WITH_IDS])
@deterministic
@given(source_output_pairs(), st.sampled_from(ENCODERS), st.randoms(use_true_random=False))
def test_output_round_trips_in_any_document_order_and_encoding(serialize, pair, encode, rng):
    source, segments = pair
    documents = list_output_documents(source, segments)
    if serialize is not serialize_text:
        rng.shuffle(documents)
    assert read_upload(encode(serialize(documents)), source) == segments


@pytest.mark.parametrize("name", WRITERS)
@deterministic
@given(source_output_pairs())
def test_downloaded_source_round_trips(name, pair):
    source, _ = pair
    restored = KIND.read_corpus("es-ca", KIND.write_source(source, name), []).source
    assert restored.segments == source.segments
    if name != "text":
        ids = [document.removeprefix("es-ca_#_") for document in restored.documents]
        assert (ids, restored.ids) == (source.documents, source.ids)
        assert (restored.domains, restored.scored) == (source.domains, source.scored)


@deterministic
@given(
    source_output_pairs(), st.sampled_from(["Text", "<dataset id='a'>", '{"doc_id": 1}', "<?xml"])
)
def test_written_output_round_trips_with_any_first_segment(pair, first_segment):
    source, segments = pair
    segments[0] = first_segment
    assert read_upload(KIND.write_output(segments, source).data, source) == segments


@pytest.mark.parametrize("serialize", SERIALIZERS_WITH_IDS)
@deterministic
@given(source_output_pairs(), st.data())
def test_missing_or_duplicate_document_is_rejected_with_its_id(serialize, pair, data):
    source, segments = pair
    documents = list_output_documents(source, segments)
    target = data.draw(st.sampled_from(documents))
    assume(len(documents) > 1)
    message_prefix = re.escape(f"document {target.id} ")
    with pytest.raises(InputError, match=message_prefix + "is missing"):
        read_upload(
            serialize([document for document in documents if document is not target]).encode(),
            source,
        )
    with pytest.raises(InputError, match=f"(?i){message_prefix}appears more than once"):
        read_upload(serialize([*documents, target]).encode(), source)


@pytest.mark.parametrize("serialize", SERIALIZERS_WITH_IDS)
@deterministic
@given(source_output_pairs(), st.sampled_from([bytes, build_gzip, build_zip]), st.floats(0, 1))
def test_truncated_file_is_rejected_or_read_completely(serialize, pair, compress, share):
    source, segments = pair
    data = compress(serialize(list_output_documents(source, segments)).encode())
    # If the source has one segment, any single line is a valid plain-text upload.
    assume(len(segments) > 2)
    with suppress(InputError):
        assert read_upload(data[: int(share * len(data))], source) == segments


@pytest.mark.parametrize("serialize", [serialize_text, *SERIALIZERS_WITH_IDS])
@pytest.mark.parametrize("compress", [bytes, build_gzip, build_zip])
@deterministic
@given(source_output_pairs(), st.data())
def test_corrupted_file_is_rejected_or_has_one_line_per_segment(serialize, compress, pair, data):
    source, segments = pair
    content = bytearray(compress(serialize(list_output_documents(source, segments)).encode()))
    patches = st.binary(max_size=3) | st.sampled_from([b"<", b'"', b"\n", b"&", b"{", b"\\ud800"])
    for start, size, patch in data.draw(
        st.lists(st.tuples(st.integers(0, len(content)), st.integers(0, 3), patches), max_size=3)
    ):
        content[start : start + size] = patch
    with suppress(InputError):
        actual = read_upload(bytes(content), source)
        assert len(actual) == len(segments)
        assert b"\n" not in "".join(actual).encode()
    with suppress(InputError):
        corpus = KIND.read_corpus("es-ca", None, [File("reference", bytes(content))])
        assert not any(corpus.source.segments)


@deterministic
@given(source_output_pairs(), st.sampled_from(ENCODERS), st.text(' \t\r\n";a', max_size=6))
def test_documents_file_round_trips_and_a_corrupted_one_is_rejected_or_valid(
    pair, encode, corruption
):
    source, _ = pair
    documents = [document.replace('"', "q") for document in source.documents]
    text = "".join(f"news\t{document}\n" for document in documents)
    source_file = KIND.write_source(source, "text")
    restored = KIND.read_corpus("es-ca", source_file, [], File("documents", encode(text))).source
    assert (restored.documents, set(restored.domains)) == (documents, {"news"})
    with suppress(InputError):
        restored = KIND.read_corpus(
            "es-ca", source_file, [], File("documents", encode(corruption + text))
        ).source
        assert len(restored.documents) == len(documents)
        assert all(restored.documents)
