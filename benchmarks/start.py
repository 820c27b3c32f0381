"""How long the command and the dashboard take to start: python -m benchmarks.start"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import timed
from grn_dash.workspace.store import Workspace
from tests.ui.dashboard import Tab, browsing, serving


def main() -> None:
    words = [Path(sys.executable).with_name("grn-dash"), "--help"]
    print(f"--help: {timed(lambda: subprocess.check_output(words)).wall:.2f} s")
    with tempfile.TemporaryDirectory() as scratch, browsing() as browser:
        os.environ["NUMBA_CACHE_DIR"] = f"{scratch}/kernels"
        workspace = Workspace(Path(scratch) / "workspace")
        for start in ("First start, compiling", "Warm start"):
            tab, started = Tab(browser, ""), time.perf_counter()
            with serving(workspace.root) as server:
                tab.address = server.address
                tab.open("findings")
                first_page = time.perf_counter() - started
                while any(job.active for job in workspace.jobs.all()):
                    time.sleep(0.1)
                whole = time.perf_counter() - started
                tab.page.context.close()
            assert [job.state for job in workspace.jobs.all()] == ["done"]
            print(f"{start}: first page in {first_page:.1f} s, every page filled in {whole:.1f} s")


if __name__ == "__main__":
    main()
