import os
import subprocess
import sys

from evaluation.scorer import warm_up

PROGRAM = """
import numpy as np
from evaluation.kernels import kernel

@kernel
def double_value(value):
    return np.full(2, value).sum()

print(double_value(21), len(double_value.stats.cache_hits))
"""
TUPLE_PROGRAM = """
from typing import NamedTuple
from evaluation.kernels import kernel

class {class_name}(NamedTuple):
    first: int
    second: int

@kernel
def add_fields(pair):
    return pair.first + pair.second

print(add_fields({class_name}(1, 2)))
"""


def run_in_read_only_directory(directory, cache_home):
    (directory / "program.py").write_text(PROGRAM)
    # A file named __pycache__ prevents caching here, even for root.
    (directory / "__pycache__").touch()
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache_home), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, directory / "program.py"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_a_read_only_install_uses_the_user_cache_directory(tmp_path):
    outputs = [run_in_read_only_directory(tmp_path, tmp_path / "cache").stdout for _ in range(2)]
    assert outputs == ["42 0\n", "42 1\n"]


def test_kernels_run_without_a_writable_cache_directory(tmp_path):
    result = run_in_read_only_directory(tmp_path, tmp_path / "program.py")
    assert result.stdout == "42 0\n"
    assert "NUMBA_CACHE_DIR" in result.stderr


def test_cached_scoring_imports_neither_the_compiler_nor_sacrebleu():
    warm_up()
    program = (
        "import sys; from evaluation.scorer import warm_up; warm_up();"
        "print({'numba.np.linalg', 'scipy.linalg', 'sacrebleu'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_kernel_is_recompiled_if_its_cache_names_a_renamed_class(tmp_path):
    for class_name in ("Pair", "RenamedPair"):
        (tmp_path / "program.py").write_text(TUPLE_PROGRAM.format(class_name=class_name))
        command = [sys.executable, "-B", "-c", "import program"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == "3\n"
