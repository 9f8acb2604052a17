"""Makes sure that there is a browser for the tests, so that they are never skipped."""

import os
import shutil
import subprocess
import sys

from benchmarks import chromium

if __name__ == "__main__" and not chromium.on_path(chromium.FOR_TESTS):
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        install = ["apt-get", "install", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"]
        subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
