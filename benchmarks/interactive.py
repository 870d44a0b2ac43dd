"""Times what a user waits for: `gpulint sbatch`, and the language server's diagnostics.

    python benchmarks/interactive.py

It runs the gpulint that is installed beside this Python.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import GPULINT, in_python_starts
from scripts import ORDINARY_JOB, job

EDITS = 1000
WARM_UP = 100


def submission(scratch):
    """The real sbatch is stood in for by `true`, so the time is what gpulint adds."""
    (scratch / "bin").mkdir()
    (scratch / "bin" / "sbatch").symlink_to("/bin/true")
    (scratch / "job.sh").write_text(ORDINARY_JOB)
    os.environ["PATH"] = f"{scratch / 'bin'}{os.pathsep}{os.environ['PATH']}"
    in_python_starts({"gpulint sbatch": (GPULINT, "sbatch", scratch / "job.sh")})


class Editor:
    def __init__(self, process):
        self.process = process

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", headers)[1])))

    def megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


def typing(scratch):
    """Each edit makes a script that has not been seen before, with one finding."""
    uri = (scratch / "typed.sh").as_uri()
    with subprocess.Popen([GPULINT, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process)
        editor.send("initialize", {"capabilities": {}}, id=1)
        editor.receive()
        editor.send(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "sh", "version": 0, "text": ""}}
        )
        editor.receive()
        seconds, memory = [], []
        for number in range(1, WARM_UP + EDITS + 1):
            seconds.append(edit(editor, uri, number))
            memory.append(editor.megabytes())
        process.terminate()
    milliseconds = [each * 1000 for each in seconds[WARM_UP:]]
    slow = statistics.quantiles(milliseconds, n=20)[-1]
    print(f"diagnostics: median {statistics.median(milliseconds):.0f} ms, 95% within {slow:.0f} ms")
    print(f"memory over {EDITS} edits: {memory[WARM_UP - 1]:.1f} MB to {memory[-1]:.1f} MB")


def edit(editor, uri, number):
    text = job(number).replace("-c 8", "-c 8 --mem 64")
    start = time.perf_counter()
    editor.send(
        "textDocument/didChange", {"textDocument": {"uri": uri, "version": number}, "contentChanges": [{"text": text}]}
    )
    shown = [diagnostic.get("code") for diagnostic in editor.receive()["params"]["diagnostics"]]
    if "memory-without-unit" not in shown:
        sys.exit("the script was not checked, so its time would mean nothing")
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["GPULINT_CACHE_DIR"] = f"{temporary}/cache"
        submission(Path(temporary))
        typing(Path(temporary))
