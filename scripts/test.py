"""Sets up what the tests need, and runs them. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

import environment


def install_browser() -> None:
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:  # as in a container
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        packages = ["chromium", "fonts-noto-cjk"]
        subprocess.run([*apt, "install", *packages], check=True, stdout=subprocess.DEVNULL)
    elif environment.run("-m", "playwright", "install", "chromium"):
        sys.exit("The browser tests need Chromium; install it and try again.")


environment.install("dev")
install_browser()
workers = ["-n", str(min(os.cpu_count() or 1, 4)), "--dist", "loadfile"]
sys.exit(environment.run("-m", "pytest", *workers, *sys.argv[1:], cwd=environment.ROOT))
