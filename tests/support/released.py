import json
from pathlib import Path

RELEASED_DIRECTORY = Path(__file__).parents[1] / "released" / "0.1.0"
EXPECTED_BOARDS = json.loads((RELEASED_DIRECTORY / "boards.json").read_text())
