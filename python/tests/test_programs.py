"""Runs the manual's code and the example."""

import re
from pathlib import Path

import numpy as np
from PIL import Image
from scenes import ROOT, output_of, run

import vkpick


def test_the_manual_labels_the_icing_and_draws_its_picture(tmp_path: Path) -> None:
    page = (ROOT / "docs/python.md").read_text()
    program = "".join(re.findall(r"(?s)```python\n(.*?)```", page))
    printed = output_of(program + "assert (labelled == icing)[shown > 0].all()", cwd=tmp_path)
    assert f"It prints `{printed.splitlines()[0]}`" in page
    drawn = np.asarray(Image.open(tmp_path / "masks.png"), int)
    shown = np.asarray(Image.open(ROOT / "docs/images/python-masks.png"), int)
    assert (abs(drawn - shown) > 16).mean() < 0.002  # drivers round the edges of faces differently


def test_the_example_that_calls_the_library_by_itself(tmp_path: Path) -> None:
    program, file = ROOT / "examples/python/pick.py", tmp_path / "a cärd.obj"
    library = str(Path(vkpick.__file__).parent)
    missing = run(program, file, LD_LIBRARY_PATH=library)
    assert missing.returncode == 1 and file.name in missing.stderr and "Traceback" not in missing.stderr
    file.write_text("o card\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n")
    assert run(program, file, LD_LIBRARY_PATH=library).stdout == "/card\n"
