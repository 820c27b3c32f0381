"""How a file or a study folder is understood."""

from pathlib import Path
from typing import Any

from grn_dash.core.context import Context
from grn_dash.data.study import Source, load_study


def inspect(path: Path | str) -> dict[str, Any]:
    study = load_study([Source(Path(path))], Context())
    return {"kind": "study", "notes": list(study.notes)}
