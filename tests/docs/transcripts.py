"""Runs the `console` blocks of the manual. `python -m tests.docs.transcripts` writes their output anew."""

import contextlib
import tempfile

from tests.docs.manual import BLOCKS, PATHS, files_for, set_up_login_node, shell
from tests.support import write

TRANSCRIPTS = [block for block in BLOCKS if block.language == "console"]


def replayed(transcript):
    """The block with what its commands print today, when run in the working folder."""
    set_up_login_node()
    write({block.file_name: block.text for block in files_for(transcript)})
    text = ""
    for command in transcript.commands:
        _, output = shell(command)
        text += f"$ {command}\n{output}"
    return text


def record():
    paths = {path.name: path for path in PATHS}
    for transcript in TRANSCRIPTS:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            text = replayed(transcript)
        path = paths[transcript.page]
        path.write_text(path.read_text().replace(f"```console\n{transcript.text}```", f"```console\n{text}```"))


if __name__ == "__main__":
    record()
