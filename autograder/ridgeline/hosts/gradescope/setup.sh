#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
home=${RIDGELINE_HOME:-/opt/ridgeline}

chmod -R go-rwx "$source"

# Students' code may run as the user nobody, so this Python must be open to all.
umask 022
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export UV_PYTHON_INSTALL_DIR=$home/python UV_NO_CACHE=1
mkdir -p "$home"
cd "$home"

# Gradescope's own harness needs the system's Python, so nothing is installed into that.
python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --quiet --no-compile --upgrade --target tools uv
tools/bin/uv venv --clear --python "$(cat "$source/python-version")" venv
tools/bin/uv pip install --python venv --requirement "$source/requirements.txt"
rm -r tools

# Shows that the engine loads, and leaves bytecode and a font list for each run to reuse.
PYTHONPATH=$source venv/bin/python -P -c "import ridgeline.hosts.gradescope.run, \
ridgeline.sandbox.linux.zygote, IPython.core.inputtransformer2, pandas, matplotlib.pyplot"
