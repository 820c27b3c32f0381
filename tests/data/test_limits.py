"""Input just past each stated limit is refused in seconds, by a process that has little memory."""

import gzip
import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest
import xlsxwriter

from grn_dash.data import limits

pytest.importorskip("resource", reason="memory can be capped only on POSIX")

READ_UNDER_A_CAP = """
import json, resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
from grn_dash.core.errors import InputError
from tests.data.files import load
for path in sys.argv[1:]:
    start = time.process_time()
    try:
        load(path)
    except InputError as error:
        print(json.dumps([str(error), time.process_time() - start]))
"""


def repeated(path, header, line, count):
    """Gzip members can be joined, so gigabytes of text take no time to write."""
    each = max(1, 2**22 // len(line))
    member = gzip.compress((line * each).encode())
    path.write_bytes(gzip.compress(header.encode()) + member * (count // each + 1))


def too_many_values(path, row, most):
    header = "id" + "".join(f"\ts{n}" for n in range(1000)) + "\n"
    repeated(path, header, row + "\t1" * 1000 + "\n", most // 1000)


def sparse(path):
    with path.open("wb") as file:
        file.write(b"gene\ts1\n" * 1000)
        file.truncate(limits.FILE_BYTES + 1)


def large_member(path):
    member = tarfile.TarInfo("a.tsv")
    member.size = limits.UNPACKED_BYTES + 1
    path.write_bytes(member.tobuf())


def many_members(path):
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(limits.FILES + 1):
            archive.writestr(str(number), "")


def large_workbook(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.filelist[0].file_size = limits.WORKBOOK_BYTES + 1


def stray_cell(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "gene")
        sheet.write("XFD1048576", 1)


def long_clinical_table(path):
    header = "sample\tgroup" + "".join(f"\tc{n}" for n in range(98)) + "\n"
    repeated(path, header, "a" + "\tx" * 99 + "\n", limits.TEXT_CELLS // 100)


def many_probes(path):
    path.mkdir()
    too_many_values(path / "betas.gz", "cg00000001", limits.PROBE_VALUES)
    (path / "map.tsv").write_text("probe\tgene\ncg00000001\tTP53\n")


CASES = [
    ("size of the file", sparse),
    ("unpacked size of the archive", large_member),
    ("number of files", many_members),
    ("unpacked size of the workbook", large_workbook),
    ("XFD1048576", stray_cell),
    ("length of a line", lambda path: repeated(path, "", "a", limits.LINE_CHARACTERS)),
    ("number of columns", lambda path: repeated(path, "", "a\t", limits.COLUMNS)),
    ("number of lines", lambda path: repeated(path, "gene\ta\tb\n", "MYC\t3\t4\n", limits.ROWS)),
    ("number of cells", long_clinical_table),
    (f"{limits.MATRIX_VALUES:,}", lambda path: too_many_values(path, "MYC", limits.MATRIX_VALUES)),
    (f"{limits.PROBE_VALUES:,}", many_probes),
]


def test_input_past_each_limit_is_refused(tmp_path):
    paths = [tmp_path / str(index) for index in range(len(CASES))]
    for path, (_, make) in zip(paths, CASES, strict=True):
        make(path)
    printed = subprocess.check_output(
        [sys.executable, "-c", READ_UNDER_A_CAP, *paths],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        text=True,
    )
    for line, (what, _) in zip(printed.splitlines(), CASES, strict=True):
        message, seconds = json.loads(line)
        assert what in message and "above the limit" in message
        assert seconds < 30


def test_the_limits_admit_a_450k_matrix_of_1000_samples():
    assert limits.PROBE_VALUES > 2 * 485_577 * 1000
    assert 485_577 * 1000 * len("0.12345678901234567\t") < limits.FILE_BYTES
