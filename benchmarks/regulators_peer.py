"""decoupler's ULM or VIPER, for `benchmarks.regulators`. Run by a Python that has decoupler.

    python regulators_peer.py METHOD MATRIX.parquet REGULONS.csv SCORES.parquet REPEATS

The matrix is observations × genes. Prints the least CPU time of the repeats.
"""

import sys
import time

import decoupler
import pandas as pd

method, matrix_file, regulons_file, scores_file, repeats = sys.argv[1:]
matrix, regulons = pd.read_parquet(matrix_file), pd.read_csv(regulons_file)
seconds = []
for _ in range(int(repeats)):
    started = time.process_time()
    scores, _p = getattr(decoupler.mt, method)(matrix, regulons)
    seconds.append(time.process_time() - started)
scores.T.to_parquet(scores_file)
print(min(seconds))
