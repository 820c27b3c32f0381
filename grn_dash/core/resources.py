"""Folders that lie beside the package in a checkout and inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
SAMPLE_STUDY = _ROOT / "sample_data"
SAMPLE_EXPERIMENT = _ROOT / "sample_experiment"
