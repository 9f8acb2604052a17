"""The real settings, in a temporary data folder. DATABASE_URL runs the same tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

# Each xdist process imports this module afresh, and so has a folder of its own.
os.environ["TDAG_HOME"] = tempfile.mkdtemp(prefix="tdag-tests-")
for name in [name for name in os.environ if name.startswith(("TDAG_URL", "TDAG_OIDC", "TDAG_PASSWORDS", "TDAG_IDLE"))]:
    del os.environ[name]
os.environ["OMP_NUM_THREADS"] = "1"  # Tests run side by side, and fill the cores already.
atexit.register(shutil.rmtree, os.environ["TDAG_HOME"], ignore_errors=True)

from annotator.settings import *  # noqa: E402, F403
from annotator.settings import DATABASES, TDAG_HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # The live server's threads would keep the test database open.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(TDAG_HOME / "test.sqlite3")}
