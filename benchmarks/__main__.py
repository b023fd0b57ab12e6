"""Times Ridgeline, nbgrader and otter on this machine. Installs only in a temporary folder."""

import argparse
import platform
import tempfile
from pathlib import Path

from benchmarks.bench import CLASS_SIZE, Bench
from benchmarks.classes import SLIPS
from benchmarks.parts import PARTS
from ridgeline.batch.pool import available_cores


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name:<10}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--sets", nargs="+", choices=list(SLIPS), default=list(SLIPS))
    parser.add_argument(
        "--peer-count", type=int, default=CLASS_SIZE, help="notebooks for each peer"
    )
    options = parser.parse_args()
    print(f"{available_cores()} cores, {platform.platform()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), options.sets, options.peer_count)
        for name, part in PARTS.items():
            if name in options.parts:
                part(bench)


if __name__ == "__main__":
    main()
