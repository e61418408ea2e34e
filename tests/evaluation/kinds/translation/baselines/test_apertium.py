import pytest

from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.plain import read_lines, write_lines
from evaluation.kinds import get_baseline
from evaluation.kinds.translation.baselines.apertium import SYSTEM
from evaluation.kinds.translation.baselines.apertium_modes import find_mode, get_unavailable_reason

ES_CA = Direction("es", "ca")
needs_apertium = pytest.mark.skipif(
    bool(get_unavailable_reason(ES_CA)), reason="needs Apertium's spa-cat"
)


def translate_lines(directory, lines, **recipe):
    SYSTEM.train(Training(ES_CA, [], [], recipe, lambda fraction, stage: None), directory)
    return read_lines(SYSTEM.run(directory, File("source", write_lines(lines))))


@needs_apertium
def test_lines_stay_aligned(tmp_path):
    translations = {
        "el": "el",  # on one line with the next, this would give "l'home"
        "hombre": "home",
        "": "",
        "perro\uffff y\u2028gato\r.": "gos\ufffd i gat .",
        " ": "",
        "[perro] ^ $ \\ / <{ }>": "[gos] ^ $ \\ / <{ }>",
        "zzyzx": "zzyzx",
    }
    assert translate_lines(tmp_path, list(translations)) == list(translations.values())


@needs_apertium
def test_recipe_settings_are_applied(tmp_path):
    line = "tb #perro @gato https://example.org/perro"
    assert translate_lines(tmp_path, [line], informal={}) == [line.replace("tb", "també")]
    assert translate_lines(tmp_path, ["#perro"], pass_through=False) == ["#gos"]


@pytest.fixture
def modes_directory(tmp_path, monkeypatch):
    """The modes directory of an installation that has the program `apertium` and no other."""
    (tmp_path / "apertium").touch(mode=0o755)
    (tmp_path / "modes").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("APERTIUM_DATADIR", str(tmp_path))
    return tmp_path / "modes"


@pytest.mark.parametrize(
    ("direction", "mode"),
    [("es-ca", "spa-cat"), ("es-pt", "es-pt"), ("es-pt-BR", "es-pt_BR"), ("es_MX-ca", "spa-cat")],
)
def test_a_pair_is_found_under_its_old_or_new_name(modes_directory, direction, mode):
    for name in ("spa-cat", "es-pt", "es-pt_BR"):
        (modes_directory / f"{name}.mode").touch()
    assert find_mode(Direction.from_string(direction)).stem == mode


def test_missing_pair_tool_or_program_is_reported(modes_directory, tmp_path):
    (modes_directory / "spa-cat.mode").write_text("apertium x | cg-proc -w y")
    assert "no pair for es-eu here. Installed pairs: spa-cat." in get_unavailable_reason(
        Direction("es", "eu")
    )
    assert "needs cg-proc" in get_baseline("translation", "apertium").get_unavailable_reason(ES_CA)
    (tmp_path / "apertium").unlink()
    with pytest.raises(InputError, match="Apertium is not installed"):
        translate_lines(tmp_path, ["hola"])
