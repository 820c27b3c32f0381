import pytest

from grn_dash.core.context import Context
from grn_dash.data.study import Source, load_study
from tests.data.files import write


@pytest.fixture
def read(tmp_path):
    """Write each role's content to a file, and read them as one study."""

    def read(choices=None, **contents):
        sources = [
            Source(write(tmp_path / f"{role}.tsv", content), role, choices or {})
            for role, content in contents.items()
        ]
        return load_study(sources, Context())

    return read
