import re
import subprocess
import sys

from tests.real_data import PROJECT

KERNEL = """
from grn_dash.core.kernels import cached_kernel
from package.inner import scaled

@cached_kernel()
def kernel(x):
    return scaled(x)
"""
INNER = """
from numba import njit
from package.constants import FACTOR

@njit(forceinline=True)
def scaled(x):
    return FACTOR * x
"""


def test_an_edit_to_what_a_kernel_imports_is_not_hidden_by_the_cache(tmp_path):
    (package := tmp_path / "package").mkdir()
    for name, source in {"__init__": "", "outer": KERNEL, "inner": INNER}.items():
        (package / f"{name}.py").write_text(source)
    script = "from package.outer import kernel as k; print(k(1), sum(k.stats.cache_hits.values()))"
    printed = []
    for factor in (2, 2, 30):
        (package / "constants.py").write_text(f"FACTOR = {factor}")
        printed += subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()
    assert list(map(int, printed)) == [2, 0, 2, 1, 30, 0]


def test_no_kernel_is_cached_in_another_way():
    sources = (PROJECT / "grn_dash").rglob("*.py")
    cached = [p.name for p in sources if re.search(r'cache(=|": )True', p.read_text("utf-8"))]
    assert cached == ["kernels.py"]
