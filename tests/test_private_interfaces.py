"""What is used of libraries beyond their documentation, as the architecture lists it."""

import re
import tomllib

import pytest

from tests.real_data import PROJECT

USED_ONLY_IN = {
    r"dash\.development|\._namespace\b|\._type\b": "grn_dash/ui/markup.py",
    r"polyfill@": "grn_dash/ui/application.py",
    r"package_data": "grn_dash/ui/application.py",
    r"\.dash-[a-z]+": "assets/01-controls.css",
    r"\._full(Data|Layout)\b|__data__": "assets/05-points.js",
    r"window\.cy\b|_cyreg": "assets/10-network.js",
    r"numba\.core|llvmlite": "grn_dash/paradigm/engine/lanes.py",
    r"__qualname__ \+=": "grn_dash/core/kernels.py",
}


@pytest.mark.parametrize(("pattern", "file"), USED_ONLY_IN.items())
def test_each_is_used_in_one_file_which_the_architecture_names(pattern, file):
    sources = [*PROJECT.glob("grn_dash/**/*.py"), *PROJECT.glob("assets/*.*")]
    users = [path for path in sources if re.search(pattern, path.read_text("utf-8"))]
    assert users == [PROJECT / file]
    assert f"`{file}`" in (PROJECT / "docs/architecture.md").read_text("utf-8")


def test_their_libraries_have_an_upper_bound():
    listed = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    bounded = {re.match(r"[\w-]+", requirement)[0] for requirement in listed if "<" in requirement}
    assert bounded >= {"dash", "dash-cytoscape", "plotly", "numba", "llvmlite"}
