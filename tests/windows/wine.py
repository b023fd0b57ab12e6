"""Installs Windows Python under Wine, inside .venv, and runs the tests of this folder with it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
HOME = Path(sys.prefix, "windows")
BASE, PREFIX = HOME / "python", HOME / "prefix"
ENVIRONMENT = HOME / "venv"  # as most people have one, and its python.exe only starts the real one
PYTHON = ENVIRONMENT / "Scripts/python.exe"
VERSION = "3.11"  # 3.12 asks Wine 8 for the system's name in a way that crashes it
DEBIAN_PACKAGES = ["wine", "wine64", "binutils-mingw-w64-x86-64"]
LINKER = "x86_64-w64-mingw32-ld"
SETTINGS = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEPATH": f"Z:{BASE};Z:{BASE}/Library/bin".replace("/", "\\"),
    # No prompts or crash dialogs, and Microsoft's C library: Wine's lacks a function of NumPy's.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=;ucrtbase=native,builtin",
    "LC_ALL": "C.UTF-8",  # for file names. Windows programs still get code page 1252
}


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, check=True)


def install_wine() -> None:
    if shutil.which("wine") and shutil.which(LINKER):
        return
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        sys.exit(f"This needs Wine. On Debian: sudo apt-get install {' '.join(DEBIAN_PACKAGES)}")
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-qq", "--no-install-recommends", *DEBIAN_PACKAGES)


def install_python() -> None:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, which fetches Python for Windows. Put it on your PATH.")
    source = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
    run(
        "micromamba",
        "create",
        "-qy",
        "-r",
        HOME / "mamba",
        "-p",
        BASE,
        *source,
        f"python={VERSION}",
    )
    shutil.rmtree(BASE / "lib", ignore_errors=True)  # pip, in Unix's place, would hide Lib
    run("wine", "winecfg", "-v", "win10")
    add_random_numbers()
    if run_python(BASE / "python.exe", "-m", "venv", "--without-pip", f"Z:{ENVIRONMENT}"):
        sys.exit("Python did not start under Wine: see the message above.")


def add_random_numbers() -> None:
    """Libraries in Rust need a DLL that Wine 8 lacks. This one forwards to the same in another."""
    exports = HOME / "random.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="utf-8")
    library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        run(LINKER, "--shared", "--entry", "0", "-o", library, exports)


def install_ridgeline() -> None:
    """From a wheel of the checkout as it is now, with all that the other tests import."""
    uv, packages = [sys.executable, "-m", "uv", "--quiet"], ENVIRONMENT / "Lib/site-packages"
    with tempfile.TemporaryDirectory() as folder:
        run(*uv, "build", "--wheel", "--out-dir", folder, CHECKOUT)
        (wheel,) = Path(folder).glob("*.whl")
        target = ["--python-platform", "windows", "--python-version", VERSION, "--target", packages]
        run(*uv, "pip", "install", *target, f"{wheel}[dev,nbgrader,otter]")
    # Jupyter looks for its templates and kernels at the top of the environment.
    shutil.copytree(packages / "share", ENVIRONMENT / "share", dirs_exist_ok=True)


def run_python(python: Path, *arguments: str) -> int:
    """Through pipes, since Python under Wine cannot start with its output going to a file."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", python, "-u", *arguments], cwd=CHECKOUT, **streams) as process:
        while text := process.stdout.read1():
            print(text.decode("cp1252", "replace"), end="", flush=True)
    return process.returncode


def main() -> int:
    os.environ.update(SETTINGS)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install_wine()
    PREFIX.mkdir(parents=True, exist_ok=True)
    try:
        # Started apart, or Wine's services would inherit the tests' pipe and never close it.
        run("wineserver", "--persistent")
        run("wine", "wineboot")
        if not PYTHON.exists():
            install_python()
        install_ridgeline()
        return run_python(PYTHON, "-m", "pytest", *(sys.argv[1:] or ["tests/windows"]))
    except subprocess.CalledProcessError:
        sys.exit("The set-up failed: see the message above. Mend that, and run this again.")
    finally:
        subprocess.run(["wineserver", "--kill"])  # only this prefix's programs


if __name__ == "__main__":
    sys.exit(main())
