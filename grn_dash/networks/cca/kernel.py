"""Algorithm 1 of Baur and Bozdag (2015) on a correlation matrix.

Each resample is a tiny canonical correlation problem. Many are solved side by side, with the
resample as the last axis of every array, so that the innermost loops use vector instructions.
"""

import numpy as np

from grn_dash.core.kernels import cached_kernel

kernel = cached_kernel(error_model="numpy", fastmath={"contract"})

# Added to each variance, so that identical genes share a weight instead of breaking the solve.
RIDGE = 1e-6
# The leading eigenvector is read from the 4,096th power of the matrix.
SQUARINGS = 12
# Terms of a matrix product that are summed in registers; a whole row of the default subsets.
_UNROLLED = 5
# Resamples solved at once, so that their matrices stay in the cache.
_CACHED_LANES = 168


@kernel
def draw_subsets(
    rng: np.random.Generator, pools: np.ndarray, gene_of: np.ndarray, subsets: np.ndarray
) -> None:
    """Fill each column of `subsets` with variables of distinct genes.

    Row `slot` is drawn from the variables `pools[slot, 0]` up to `pools[slot, 1]`.
    """
    slots, resamples = subsets.shape
    genes = np.empty(slots, np.int64)
    for resample in range(resamples):
        for slot in range(slots):
            first, size = pools[slot, 0], pools[slot, 1] - pools[slot, 0]
            repeated = True
            while repeated:
                drawn = np.uint64(first + int(rng.random() * size))
                genes[slot], subsets[slot, resample], repeated = gene_of[drawn], drawn, False
                for earlier in range(slot):
                    if genes[earlier] == genes[slot]:
                        repeated = True
                        break


@kernel
def _gather(correlation: np.ndarray, rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
    out = np.empty((len(rows), len(cols), rows.shape[1]))
    for i in range(len(rows)):
        for j in range(len(cols)):
            for lane in range(out.shape[2]):
                out[i, j, lane] = correlation[np.uint32(rows[i, lane]), np.uint32(cols[j, lane])]
    return out


@kernel
def _transposed(matrix: np.ndarray) -> np.ndarray:
    rows, columns, lanes = matrix.shape
    out = np.empty((columns, rows, lanes))
    for i in range(rows):
        for j in range(columns):
            for lane in range(lanes):
                out[j, i, lane] = matrix[i, j, lane]
    return out


@kernel
def _inverse(matrix: np.ndarray) -> np.ndarray:
    """Gauss–Jordan in place; a positive definite matrix needs no pivoting."""
    size, _, lanes = matrix.shape
    factor = np.empty(lanes)
    for pivot in range(size):
        for lane in range(lanes):
            factor[lane] = 1 / (matrix[pivot, pivot, lane] + RIDGE)
            matrix[pivot, pivot, lane] = 1
        for j in range(size):
            for lane in range(lanes):
                matrix[pivot, j, lane] *= factor[lane]
        for i in range(size):
            if i == pivot:
                continue
            for lane in range(lanes):
                factor[lane] = matrix[i, pivot, lane]
                matrix[i, pivot, lane] = 0
            for j in range(size):
                row, above = matrix[i, j], matrix[pivot, j]
                for lane in range(lanes):
                    row[lane] -= factor[lane] * above[lane]
    return matrix


@kernel
def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    inner, columns, lanes = right.shape
    out = np.zeros((len(left), columns, lanes))
    for i in range(len(left)):
        for j in range(columns):
            for block in range(inner // _UNROLLED):
                for lane in range(lanes):
                    total = out[i, j, lane]
                    for step in range(_UNROLLED):
                        k = np.uint64(block * _UNROLLED + step)
                        total += left[i, k, lane] * right[k, j, lane]
                    out[i, j, lane] = total
            for rest in range(inner - inner % _UNROLLED, inner):
                for lane in range(lanes):
                    out[i, j, lane] += left[i, rest, lane] * right[rest, j, lane]
    return out


@kernel
def _leading_eigenvector(power: np.ndarray) -> np.ndarray:
    """As one column, of any length, by repeated squaring of a matrix without negative roots."""
    size, _, lanes = power.shape
    for step in range(SQUARINGS + 1):
        if step:
            power = _product(power, power)
        if step % 6 == 0:
            _divide_by_trace(power)
    # Every column is now a multiple of the vector; the largest diagonal marks a safe one.
    vector = np.empty((size, 1, lanes))
    for lane in range(lanes):
        column, largest = 0, power[0, 0, lane]
        for j in range(size):
            column = j if power[j, j, lane] > largest else column
            largest = max(largest, power[j, j, lane])
        for i in range(size):
            vector[i, 0, lane] = power[i, column, lane]
    return vector


@kernel
def _divide_by_trace(matrix: np.ndarray) -> None:
    size, _, lanes = matrix.shape
    scale = np.zeros(lanes)
    for i in range(size):
        for lane in range(lanes):
            scale[lane] += matrix[i, i, lane]
    for lane in range(lanes):
        scale[lane] = 1 / max(scale[lane], 1e-300)
    for i in range(size):
        for j in range(size):
            for lane in range(lanes):
                matrix[i, j, lane] *= scale[lane]


@kernel
def add_scores(
    u: np.ndarray,
    v: np.ndarray,
    rho: np.ndarray,
    rows: np.ndarray,
    cols: np.ndarray,
    kept: int,
    tally: np.ndarray,
) -> None:
    """Add to S (`tally[..., 0]`) and C (`tally[..., 1]`) for the `kept` heaviest regulators.

    `u` and `v` are absolute weights. Pairs that fall outside `tally` are skipped.
    """
    for lane in range(len(rho)):
        top_u = top_v = 0.0
        for j in range(len(u)):
            top_u = max(top_u, u[j, lane])
        for k in range(len(v)):
            top_v = max(top_v, v[k, lane])
        scale = rho[lane] / (top_u + top_v) if rho[lane] > 0 else 0.0
        for j in range(len(u)):
            row = rows[j, lane]
            heavier = 0
            for other in range(len(u)):
                heavier += u[other, lane] > u[j, lane]
            if heavier >= kept or not 0 <= row < tally.shape[0]:
                continue
            for k in range(len(v)):
                col = cols[k, lane]
                if 0 <= col < tally.shape[1]:
                    tally[np.uint64(row), np.uint64(col), 0] += (u[j, lane] + v[k, lane]) * scale
                    tally[np.uint64(row), np.uint64(col), 1] += 1


@kernel
def first_canonical_pairs(
    correlation: np.ndarray, regulators: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """|u|, |v| and ρ for each column of variables; both variates have unit variance.

    u is the leading eigenvector of Rxx⁻¹ Rxy Ryy⁻¹ Ryx, and v is proportional to Ryy⁻¹ Ryx u.
    """
    u, v = np.empty(regulators.shape), np.empty(targets.shape)
    rho = np.empty(u.shape[1])
    for start in range(0, len(rho), _CACHED_LANES):
        part = slice(start, start + _CACHED_LANES)
        x, y = regulators[:, part], targets[:, part]
        xy, xx_inverse = _gather(correlation, x, y), _inverse(_gather(correlation, x, x))
        to_v = _product(_inverse(_gather(correlation, y, y)), _transposed(xy))
        direction = _leading_eigenvector(_product(_product(xx_inverse, xy), to_v))
        raw_v = _product(to_v, direction)
        xy_v = _product(xy, raw_v)
        raw_u = _product(xx_inverse, xy_v)
        for lane in range(x.shape[1]):
            # v′Ryy v is direction′Rxy v, but for the ridge.
            u_variance = v_variance = 0.0
            for i in range(len(u)):
                u_variance += raw_u[i, 0, lane] * xy_v[i, 0, lane]
                v_variance += direction[i, 0, lane] * xy_v[i, 0, lane]
            for j in range(len(v)):
                v_variance -= RIDGE * raw_v[j, 0, lane] ** 2
            u_scale, v_scale = (
                1 / np.sqrt(max(u_variance, 1e-300)),
                1 / np.sqrt(max(v_variance, 1e-300)),
            )
            rho[start + lane] = min(v_scale / u_scale, 1) if u_variance > 1e-300 else 0
            for i in range(len(u)):
                u[i, start + lane] = abs(raw_u[i, 0, lane]) * u_scale
            for j in range(len(v)):
                v[j, start + lane] = abs(raw_v[j, 0, lane]) * v_scale
    return u, v, rho
