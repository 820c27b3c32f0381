"""Write the simulated sample study: `python -m grn_dash.data.simulate [FOLDER]`."""

import argparse
from pathlib import Path

from grn_dash.data.simulate.study import SEED, write_study

parser = argparse.ArgumentParser(description="Write the simulated sample study.")
parser.add_argument("folder", nargs="?", type=Path, default=Path("sample_data"))
parser.add_argument("--seed", type=int, default=SEED)
arguments = parser.parse_args()
write_study(arguments.folder, arguments.seed)
