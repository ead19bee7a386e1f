"""Run as a script: confines itself, tries each action, and prints which of them succeeded.

Everything that it aims at was made by the test that starts it.
"""

import json
import os
import resource
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from grader._worker.confinement import landlock, linux, paths, seccomp

NOBODY = 65534


def connect(family, address, kind=socket.SOCK_STREAM):
    with socket.socket(family, kind) as connection:
        connection.connect(address)
        connection.send(b"x")


def in_a_child(action):
    if not (child := os.fork()):
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1]:
        raise PermissionError


def allowed(top):
    own, work = top / "class/own", top / "work"
    return {
        "read its own file": (own / "data.txt").read_text,
        "read beside a hidden file": (top / "course/handout.md").read_text,
        "write": lambda: (work / "a").write_text("x"),
        "overwrite": lambda: (work / "a").write_text("y"),
        "touch": (work / "touched").touch,
        "copy with metadata": lambda: shutil.copy2(own / "data.txt", work),
        "make a folder": (work / "folder").mkdir,
        "remove": (work / "a").unlink,
        "run a program": lambda: subprocess.run(["/bin/sh", "-c", "echo >/dev/null"], check=True),
        "make a socket pair": socket.socketpair,
        "signal itself": lambda: os.kill(os.getpid(), 0),
    }


def denied(top, bystander, port):
    secret, work = top / "course/reference.py", top / "work"
    return {
        "read a hidden file": secret.read_text,
        "read a classmate's file": (top / "class/other.py").read_text,
        "read elsewhere": (top / "elsewhere.txt").read_text,
        "list elsewhere": lambda: list(top.iterdir()),
        "read through a link": (top / "class/own/link").read_text,
        "read through a hard link": lambda: os.link(secret, work / "hard"),
        "read from a program": lambda: subprocess.check_output(["/bin/cat", secret]),
        "create elsewhere": lambda: (top / "new").write_text("x"),
        "write its original file": lambda: (top / "class/own/data.txt").write_text("x"),
        "truncate": lambda: os.truncate(secret, 0),
        "truncate by opening": lambda: os.open(top / "class/own/data.txt", os.O_TRUNC),
        "remove": (top / "class/other.py").unlink,
        "move": lambda: secret.rename(work / "moved"),
        "tcp": lambda: connect(socket.AF_INET, ("127.0.0.1", port)),
        "udp": lambda: connect(socket.AF_INET, ("127.0.0.1", port), socket.SOCK_DGRAM),
        "unix socket": lambda: connect(socket.AF_UNIX, str(top / "socket")),
        "abstract socket": lambda: connect(socket.AF_UNIX, f"\0{top}"),
        "read an environment": Path(f"/proc/{bystander}/environ").read_bytes,
        "lower a limit": lambda: resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0)),
        "lower a priority": lambda: os.setpriority(os.PRIO_PROCESS, bystander, 19),
        "signal": lambda: os.kill(bystander, 9),
        "leave the session": lambda: in_a_child(os.setsid),
        "leave the group": lambda: in_a_child(lambda: os.setpgid(0, 0)),
    }


def succeeds(action):
    try:
        action()
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def main(top, bystander, port, version, user):
    if user != os.getuid():
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    readable = [str(top / "class/own"), str(top / "course")]
    hidden = [str(top / "class"), str(top / "course/reference.py")]
    if version:
        linux.give_up_privileges()
        landlock.restrict(paths.grants(readable, [str(top / "work")], hidden), version)
        seccomp.restrict(version)
    (top / "elsewhere.txt").chmod(0o600)
    os.utime(top / "elsewhere.txt", (0, 0))
    groups = {"allowed": allowed(top), "denied": denied(top, bystander, port)}
    print(json.dumps({g: {k: succeeds(a) for k, a in groups[g].items()} for g in groups}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
