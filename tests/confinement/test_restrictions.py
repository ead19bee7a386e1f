"""The restrictions themselves, for each user and each generation of Landlock."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader._worker import confinement

if confinement.probe()[0] != "confined":
    pytest.skip("this system cannot confine", allow_module_level=True)

from tests.confinement import attempts

NEWEST = confinement.landlock.version()
USERS = [0, attempts.NOBODY] if os.getuid() == 0 else [os.getuid()]
FILES = ("class/own/data.txt", "class/other.py", "course/handout.md", "course/reference.py")


@pytest.fixture(params=USERS, ids="uid={}".format)
def attempt(request):
    """Make files, servers and a process that all belong to the user, and try them."""
    user = request.param
    with contextlib.ExitStack() as made:
        top = Path(made.enter_context(tempfile.TemporaryDirectory())).resolve()
        for name in (*FILES, "elsewhere.txt", "work/keep"):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text("original")
        (top / "class/own/link").symlink_to(top / "course/reference.py")
        port = made.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        made.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
        for address in (str(top / "socket"), f"\0{top}"):
            made.enter_context(socket.create_server(address, family=socket.AF_UNIX))
        for path in (top, *top.rglob("*")):
            os.chown(path, user, -1, follow_symlinks=False)
        group = os.getgid() if user == os.getuid() else user
        bystander = made.enter_context(subprocess.Popen(["sleep", "60"], user=user, group=group))
        made.callback(bystander.kill)

        def attempt(version):
            arguments = map(str, (top, bystander.pid, port, version, user))
            command = [sys.executable, attempts.__file__, *arguments]
            done = subprocess.run(command, capture_output=True, start_new_session=True)
            assert done.returncode == 0, done.stderr.decode()
            return json.loads(done.stdout), top, bystander

        yield attempt


@pytest.mark.parametrize("version", sorted({min(v, NEWEST) for v in (1, 3, 4, 6, NEWEST)}))
def test_only_its_own_work_succeeds(attempt, version):
    results, top, bystander = attempt(version)
    assert [name for name, worked in results["allowed"].items() if not worked] == []
    assert [name for name, worked in results["denied"].items() if worked] == []
    assert {(top / name).read_text() for name in FILES} == {"original"}
    elsewhere, untouched = (top / "elsewhere.txt").stat(), (top / "work/keep").stat()
    assert elsewhere.st_mode == untouched.st_mode
    assert elsewhere.st_mtime > 0
    assert bystander.poll() is None


def test_the_same_attempts_succeed_without_confinement(attempt):
    results = attempt(0)[0]["denied"]
    assert [name for name, worked in results.items() if not worked] == []
