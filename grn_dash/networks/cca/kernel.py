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


@kernel
def draw_subsets(
    rng: np.random.Generator, pools: np.ndarray, gene_of: np.ndarray, subsets: np.ndarray
) -> None:
    """Fill each column of `subsets` with variables of distinct genes.

    Row `slot` is drawn from the variables `pools[slot, 0]` up to `pools[slot, 1]`.
    """
    slots, resamples = subsets.shape
    for resample in range(resamples):
        slot = 0
        while slot < slots:
            drawn = pools[slot, 0] + int(rng.random() * (pools[slot, 1] - pools[slot, 0]))
            repeated = False
            for earlier in range(slot):
                repeated |= gene_of[subsets[earlier, resample]] == gene_of[drawn]
            subsets[slot, resample] = drawn
            slot += not repeated


@kernel
def _gather(correlation: np.ndarray, rows: np.ndarray, cols: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(rows)):
        for j in range(len(cols)):
            for lane in range(out.shape[2]):
                out[i, j, lane] = correlation[np.uint32(rows[i, lane]), np.uint32(cols[j, lane])]


@kernel
def _invert(matrix: np.ndarray) -> None:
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
                for lane in range(lanes):
                    matrix[i, j, lane] -= factor[lane] * matrix[pivot, j, lane]


@kernel
def _multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            for lane in range(out.shape[2]):
                out[i, j, lane] = left[i, 0, lane] * right[0, j, lane]
            for k in range(1, len(right)):
                for lane in range(out.shape[2]):
                    out[i, j, lane] += left[i, k, lane] * right[k, j, lane]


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
                    tally[row, col, 0] += (u[j, lane] + v[k, lane]) * scale
                    tally[row, col, 1] += 1


def first_canonical_pairs(
    correlation: np.ndarray, regulators: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """|u|, |v| and ρ for each column of variables; both variates have unit variance.

    u is the leading eigenvector of Rxx⁻¹ Rxy Ryy⁻¹ Ryx, and v is proportional to Ryy⁻¹ Ryx u.
    """

    def block(rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
        out = np.empty((len(rows), len(cols), rows.shape[1]))
        _gather(correlation, rows, cols, out)
        return out

    def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        out = np.empty((len(left), *right.shape[1:]))
        _multiply(left, right, out)
        return out

    xy = block(regulators, targets)
    yx = np.ascontiguousarray(xy.transpose(1, 0, 2))
    xx_inverse, yy_inverse = block(regulators, regulators), block(targets, targets)
    _invert(xx_inverse)
    _invert(yy_inverse)
    to_u, to_v = product(xx_inverse, xy), product(yy_inverse, yx)
    power = product(to_u, to_v)
    for step in range(SQUARINGS):
        if step % 6 == 0:
            power /= np.maximum(np.trace(power), 1e-300)
        power = product(power, power)
    # Every column of the power is now a multiple of u; the largest diagonal marks a safe one.
    column = np.einsum("iil->il", power).argmax(axis=0)
    start = np.take_along_axis(power, column[None, None], axis=1)
    v = product(to_v, start / np.maximum(np.abs(start).max(axis=0), 1e-300))
    xy_v = product(xy, v)
    u = product(xx_inverse, xy_v)
    u_variance = np.maximum((u * xy_v).sum(axis=(0, 1)), 1e-300)
    v_variance = np.maximum((v * product(block(targets, targets), v)).sum(axis=(0, 1)), 1e-300)
    rho = np.minimum(np.sqrt(u_variance / v_variance), 1) * (u_variance > 1e-300)
    return np.abs(u[:, 0]) / np.sqrt(u_variance), np.abs(v[:, 0]) / np.sqrt(v_variance), rho
