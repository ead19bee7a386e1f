#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
runtime=$root/runtime

# Student code runs as an unprivileged user, who must be able to read the Python that we choose.
umask 022
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
export UV_PYTHON_INSTALL_DIR=$runtime/pythons UV_NO_CACHE=1 UV_SYSTEM_CERTS=1

if ! python3 -m pip --version; then
  apt-get update
  apt-get install --yes python3-pip
fi
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
python3 -m pip install --no-cache-dir --target "$tools" uv

# The base image's own Python is too old. uv downloads this version unless the image has it.
"$tools/bin/uv" venv --no-project --clear --python @PYTHON@ "$runtime/venv"
cd "$root/source"
# propgrade does not need pandas, but many students reach for it.
"$tools/bin/uv" pip install --python "$runtime/venv" --compile-bytecode \
  --requirements requirements.txt propgrade-*.whl pandas

# Draws the cases and grades the starter, so that a broken image fails here, not on a student.
"$runtime/venv/bin/python" -P -m grader._publishing.gradescope.autograder prepare "$root"
