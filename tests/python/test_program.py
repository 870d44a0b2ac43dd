"""What the reader of Python makes of a program."""

import json

import pytest

from gpulint.base.values import Unknown
from gpulint.python import call_graph, reachability
from gpulint.python.codebase import Codebase
from gpulint.python.inputs import ANY_WORDS, Inputs, Variable
from gpulint.python.library import Library
from gpulint.python.notebooks import notebook_code
from gpulint.python.program import Program
from gpulint.workspace.workspace import Workspace
from tests.support import write

PARSER = "import argparse\nparser = argparse.ArgumentParser()\n"
WORKERS = PARSER + "parser.add_argument('-j', '--workers', type=int, default=4)\n"
USE = "args = parser.parse_args()\nuse(args.workers)\n"


def program_of(code, *arguments, files=None, environment=None, entry=None):
    write({"main.py": code, **(files or {})})
    library = Library(Workspace())
    codebase = Codebase(library.load("main.py"), ["."], library, lambda path: True, entry)
    return Program(code=codebase, inputs=Inputs(list(arguments), (environment or {}).get))


def value_used(program):
    (call,) = program.calls(["use"])
    value = program.argument(call, 0)
    return Unknown if isinstance(value, Unknown) else value


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("n = 16\nuse(n)", 16),
        ("n=16\nuse(n)", 16),
        ("n: int = -1\nm = n\nuse(m)", -1),
        ("n = 1\nn = 2\nuse(n)", Unknown),
        ("n = 1\nn += 1\nuse(n)", Unknown),
        ("for n in (1, 2):\n    use(n)", Unknown),
        ("n = n\nuse(n)", Unknown),
        ("n = 1\ndef f():\n    global n\n    n = 2\nuse(n)", Unknown),
        ("def f(n):\n    use(n)\nf(n=3)", 3),
        ("def f(n):\n    use(n)\nf(3)\nf(4)", Unknown),
        ("use([0, 1])", [0, 1]),
        ("use([*others])", Unknown),
        ("n = 2\nuse(f'cuda:{n}')", "cuda:2"),
        ("use('cuda:%d' % 2)", "cuda:2"),
        ("import torch as t\nuse(t.bfloat16)", "torch.bfloat16"),
        ("import torch\nuse('cuda:1' if torch.cuda.is_available() else 'cpu')", "cuda:1"),
        ("import os\nuse(int(os.environ['LOCAL_RANK']))", Variable("LOCAL_RANK")),
        ("import os\nuse(os.getenv('N'))", 8),
        ("use(*values)", Unknown),
        ("use(config['trainer'].nodes)", Unknown),
        ("use(0x" + "f" * 100 + ")", Unknown),
        ("use()", None),
    ],
)
def test_values(code, expected):
    assert value_used(program_of(code, environment={"N": "8"})) == expected


@pytest.mark.parametrize(
    ("code", "arguments", "expected"),
    [
        (WORKERS + USE, [], 4),
        (WORKERS + USE, ["--workers", "8"], 8),
        (WORKERS + USE, ["--workers=8", "-j2"], 2),
        (WORKERS + USE, ["--work", "8"], Unknown),
        (WORKERS + USE, [ANY_WORDS], Unknown),
        (WORKERS + "# vars(args).update(config)\n" + USE, [], 4),
        (WORKERS + USE + "vars(args).update(config)\n", [], Unknown),
        (WORKERS + USE + "args.workers = 1\n", [], Unknown),
        (WORKERS + "parser.set_defaults(**config)\n" + USE, [], Unknown),
        (WORKERS + USE.replace("()", "(['-j', '1'])"), [], Unknown),
        (PARSER + "parser.add_argument('--workers', type=int, default='6')\n" + USE, [], 6),
        (PARSER + "parser.add_argument('--workers', type=parse_list, default='6')\n" + USE, [], Unknown),
        (PARSER + "parser.add_argument('--n', dest='workers', default=5)\n" + USE, [], 5),
    ],
)
def test_argparse(code, arguments, expected):
    assert value_used(program_of(code, *arguments)) == expected


@pytest.mark.parametrize(("arguments", "expected"), [([], ["the default --workers 4"]), (["-j8"], [])])
def test_a_value_knows_the_default_that_it_rests_on(arguments, expected):
    program = program_of(WORKERS + USE, *arguments)
    assert program.defaults_behind(program.calls(["use"])[0], 0) == expected


@pytest.mark.parametrize(
    ("code", "guard"),
    [
        ("use()", "ALWAYS"),
        ("def main():\n    use()\nif __name__ == '__main__':\n    main()", "ALWAYS"),
        ("import typer\ndef main():\n    use()\ntyper.run(main)", "ALWAYS"),
        ("import torch\nif torch.cuda.is_available():\n    use()", "WITH_GPU"),
        ("def step():\n    use()\nregister(step)", "BY_CALLBACK"),
        ("class Net:\n    def forward(self):\n        use()\nNet()", "BY_CALLBACK"),
        ("if wanted:\n    use()", "SOMETIMES"),
        ("try:\n    use()\nexcept Exception:\n    pass", "SOMETIMES"),
        ("import sys\nif done:\n    sys.exit(0)\nuse()", "SOMETIMES"),
        ("import sys\nif broken:\n    sys.exit(1)\nuse()", "ALWAYS"),
        ("def train():\n    use()\nmodel.train()", "NEVER"),
    ],
)
def test_reachability(code, guard):
    program = program_of(code)
    (call,) = program.calls(["use"])
    guards = ["ALWAYS", "WITH_GPU", "BY_CALLBACK", "SOMETIMES"]
    enough = [name for name in guards if call_graph.reaches(program.code, call, getattr(reachability, name))]
    assert [*enough, "NEVER"][0] == guard


def test_a_console_script_runs_its_function_and_not_the_main_block():
    code = "def main():\n    use(1)\ndef other():\n    use(2)\nif __name__ == '__main__':\n    other()\n"
    program = program_of(code, entry="main")
    assert [program.reaches(call) for call in program.calls(["use"])] == [True, False]


@pytest.mark.parametrize(
    ("code", "is_part"),
    [
        ("import lab.tool", True),
        ("import os; from lab import tool", True),
        ("from lab import (\n    other,  # first\n    tool,\n)", True),
        ("if True: import lab.tool", True),
        ("from lab import \\\n    tool", True),
        ("# from lab import tool", False),
        ('"""\nimport lab.tool\n"""', False),
    ],
)
def test_a_module_is_part_of_the_program_if_it_is_really_imported(code, is_part):
    program = program_of(code, files={"lab/tool.py": "use()\n"})
    assert len(program.calls(["use"])) == is_part


def test_imports_are_those_of_other_peoples_code():
    files = {"lab/__init__.py": "from . import net\n", "lab/net.py": "import torch.nn\n", "old.py": "print 'x'\n"}
    program = program_of("import numpy, lab\nfrom numpy import array\nimport old\n", files=files)
    assert [item.name for item in program.imports()] == ["numpy", "?", "torch.nn"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x.cuda()", True),
        ("f(device='cuda:0')", True),
        ("from numba import cuda", True),
        ("x = 1  # cuda", False),
        ('"""cuda"""', False),
        ("print('there is no cuda here')", False),
    ],
)
def test_only_code_says_anything(code, expected):
    assert program_of(code).says("cuda") is expected


def test_uses_of_the_environment():
    code = "from os import environ as e\ne['A'] = '1'\nprint(e['B'], e.get('C'))\ndel e['D']\ne.setdefault('E', '')\n"
    uses = {use.name: use.action for use in program_of(code).variable_uses("[A-E]")}
    assert uses == {"A": "set", "B": "require", "C": "get", "D": "remove", "E": "default"}


def test_a_call_under_another_name_is_found_with_its_place():
    program = program_of("from torch.cuda import set_device as pick\n\npick (1)\n")
    assert [call.span().text for call in program.calls(["torch.cuda.set_device"])] == ["pick (1)"]


def notebook(*sources, language="python"):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}})


def test_a_notebooks_magics_become_python():
    text = notebook("%matplotlib inline\nif x:\n    !ls \\\n -l", "%%bash\nimport torch", "%%time\ny = (a\n  % b)")
    assert notebook_code(text) == "pass\nif x:\n    exec(_)\nexec(_)\n\ny = (a\n  % b)\n"


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [1]}', "[" * 100_000, notebook("x <- 1", language="R")])
def test_what_is_no_python_notebook_has_no_code(text):
    assert notebook_code(text) is None
