"""The script behind every rule: it calls the one function of the package that the rule names."""

import importlib.util
import os
import signal
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback on Ctrl-C during the imports

# Loaded by its own path: putting its parent on sys.path would bring the host's
# other packages into a conda environment.
spec = importlib.util.spec_from_file_location("typetoken", os.environ["TYPETOKEN_PACKAGE"])
assert spec and spec.loader
sys.modules["typetoken"] = package = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)

from typetoken.runner.jobs import job, workers  # noqa: E402

status = job.main(sys.argv[1:]) if sys.argv[1:] else workers.serve()
sys.stdout.flush()
sys.stderr.flush()
os._exit(status)  # every file is closed, and taking the libraries apart costs up to a second
