"""A pipeline that a release saved opens, and gives the results that it gave then."""

import shutil
from pathlib import Path

import pytest
import srsly

from tests.saved.make import results


@pytest.mark.parametrize("name", ["format-1"])
def test_same_results(name, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / f"{name}.zip", tmp_path)
    found = results(tmp_path)
    for component, then in srsly.read_json(tmp_path / "results.json").items():
        expected = [[(result, pytest.approx(score, abs=1e-4)) for result, score in d] for d in then]
        assert any(expected) and found[component] == expected
