"""A stand-in for `python` that has already imported the libraries.

A toy study is a hundred jobs that each import for seconds and work for a moment. Here a server
imports the libraries once, and forks a process for each job and each run. It never imports
typetoken, so it serves any checkout, and each job still has a process of its own.

This file is also the server and the stand-in, so it imports little at its top.
"""

import marshal
import os
import socket
import sys

LIBRARIES = """
    h5py jinja2 lxml.etree matplotlib.backends.backend_agg matplotlib.backends.backend_pdf
    matplotlib.backends.backend_svg matplotlib.figure nltk numba pandas pyarrow.compute
    pyarrow.dataset pydantic.main pydantic.type_adapter regex requests rich.progress ruamel.yaml
    scipy.cluster scipy.sparse.linalg scipy.stats snakemake.cli snakemake.scheduling.job_scheduler
    snakemake.workflow
"""
# A job's record names the libraries in its process, so only commands with one of these in an
# argument find torch there. Any other that needs it imports it as usual.
TORCH_SIGNS = ("logs/extract/", "logs/find_senses", "answers.py")
TORCH_LIBRARIES = """
    pyarrow.compute pydantic.main pydantic.type_adapter
    torch transformers.models.auto.modeling_auto transformers.models.auto.tokenization_auto
    transformers.models.bert.modeling_bert transformers.models.bert.tokenization_bert
"""
# With this variable, every figure is saved as a speck of noise. Drawing one takes a second.
BLANK_FIGURES = {"TOY_BLANK_FIGURES": "1"}
# With this one, Snakemake has no limit on jobs per second, for which it polls ever more often.
NO_RATE_LIMIT = {"TOY_NO_RATE_LIMIT": "1"}


class Server:
    """Listens at once, and imports when it is first needed."""

    def __init__(self, folder):
        import shlex
        import subprocess

        self.python = folder / "python"
        stand_in = shlex.join([sys.executable, "-IS", __file__, "call", str(folder)])
        self.python.write_text(f'#!/bin/sh\nexec {stand_in} "$@"\n')
        self.python.chmod(0o700)
        self._processes = []
        for name in ("plain", "torch"):
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(str(folder / name))
                listener.listen()
                self._processes.append(
                    subprocess.Popen(
                        [sys.executable, "-P", __file__, "serve", name, str(listener.fileno())],
                        env=os.environ | {"OMP_NUM_THREADS": "1"},  # as Snakemake tells most jobs
                        stdin=subprocess.PIPE,
                        pass_fds=[listener.fileno()],
                    )
                )

    def close(self):
        for process in self._processes:
            process.communicate()  # it ends with its input


def call(folder, *arguments):
    """Has the server run `python -m module` or `python script` with this process's streams."""
    if arguments[0].startswith("-") and arguments[0] != "-m":
        os.execv(sys.executable, [sys.executable, *arguments])
    needs_torch = any(sign in argument for sign in TORCH_SIGNS for argument in arguments)
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.path.join(folder, "torch" if needs_torch else "plain"))
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(marshal.dumps((folder, os.getcwd(), dict(os.environ), arguments)))
        server.shutdown(socket.SHUT_WR)
        os._exit(server.recv(1)[0])


def serve(name, descriptor):
    import select

    listener, is_warm = socket.socket(fileno=int(descriptor)), False
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        if not is_warm:
            _import(TORCH_LIBRARIES if name == "torch" else LIBRARIES)
            is_warm = True
        with listener.accept()[0] as client:
            if not os.fork():
                listener.close()
                return _answer(client)
    try:
        while True:
            os.wait()  # so that their processor time counts as the tests'
    except ChildProcessError:
        os._exit(0)


def _import(libraries):
    import gc
    import importlib

    gc.disable()
    for library in libraries.split():
        importlib.import_module(library)
    if numba := sys.modules.get("numba"):
        numba.njit(lambda: 0)()  # it loads most of itself with the first function
    gc.freeze()  # or a sweep would copy every page
    gc.enable()


def _answer(client):
    streams = socket.recv_fds(client, 1, 3)[1]
    with client.makefile("rb") as file:
        request = marshal.loads(file.read())
    if not (child := os.fork()):
        client.close()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        return _run(*request)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    client.send(bytes([status if status >= 0 else 128 - status]))
    os._exit(0)


def _save_blank(figure, fname, **options):
    from PIL import Image

    Image.frombytes("L", (8, 8), os.urandom(64)).save(fname)


def _run(folder, directory, environment, arguments):
    import atexit
    import runpy
    import threading
    import traceback

    os.chdir(directory)
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    os.environ.clear()
    os.environ.update(environment)
    wanted = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.path[:] = [*wanted, *(path for path in sys.path if path not in inherited)]
    sys.executable = os.path.join(folder, "python")  # which the workflow starts its jobs with
    sys.stdin = os.fdopen(0, closefd=False)  # the server's streams may be of another kind
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()
    if BLANK_FIGURES.items() <= environment.items() and "matplotlib.figure" in sys.modules:
        sys.modules["matplotlib.figure"].Figure.savefig = _save_blank
    if NO_RATE_LIMIT.items() <= environment.items() and "snakemake" in sys.modules:
        sys.modules["snakemake.scheduling.job_scheduler"].JobRateLimiter = lambda limit: None
    status = 0
    try:
        if arguments[0] == "-m":
            sys.argv = list(arguments[1:])
            runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = list(arguments)
            runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # taking the libraries apart would cost more than the job


if __name__ == "__main__":
    {"call": call, "serve": serve}[sys.argv[1]](*sys.argv[2:])
