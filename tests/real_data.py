"""Real cohorts and pathways, which are not part of the project."""

import os
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
SAMPLE_DATA = PROJECT / "sample_data"
REAL_DATA = Path(os.environ.get("GRN_DASH_REAL_DATA", PROJECT.parent / "shared" / "data"))

needs_real_data = pytest.mark.skipif(
    not REAL_DATA.is_dir(), reason="the real data is absent; set GRN_DASH_REAL_DATA to its folder"
)
