"""An excerpt gives the answers that the whole module gives, from less of its code."""

import random
import textwrap

import pytest

from gpulint.python import summary
from gpulint.python.modules import Module
from gpulint.text.source import Source

# Statements that bear on what `use` is given, or on whether it runs, and some that do not.
STATEMENTS = [
    "use(n)",
    "use(f'cuda:{n}', size=args.size)",
    "use(int(os.environ['N']))",
    "use([m, n])",
    "n = 1",
    "n: int = m",
    "n += 1",
    "m = 2; other = 3",
    "m = args.size",
    "for n in range(3): other = n",
    "with open(path) as m:\n    other = m.read()",
    "other = [m for m in things]",
    "import os",
    "from os import environ as env\nenv['N'] = str(m)",
    "from lab import use as run\nrun(m)",
    "from torch.cuda import is_available",
    "parser.add_argument('--size', default=n)",
    "parser.add_argument('-s', dest='size', default=4)",
    "parser.add_argument(FLAG, default=5)",
    "FLAG = '--size'",
    "parser.add_argument('--other', help='use it')",
    "parser.set_defaults(size=6)",
    "args = parser.parse_args()",
    "args, rest = parser.parse_known_args()",
    "args = fit()",
    "args.size = 7",
    "vars(args).update(config)",
    "fit(8)",
    "fit(n=m)",
    "register(fit)",
    "Net().fit(9)",
    "torch.multiprocessing.spawn(fit, nprocs=m)",
    "if done:\n    other = 1\n    sys.exit(0)",
    "if broken:\n    sys.exit(1)",
    "if use(1):\n    raise Error",
    "if use(2):\n    other = 1\n    raise Error",
    "if use(3):\n    raise Error\nelif other:\n    other = 1",
    "other = '''\nuse(n)\n'''",
]
BLOCKS = [
    "def fit(n):\n{}",
    "def fit(other, m=1):\n    global n\n{}",
    "@decorated(\n    1)\ndef fit(args):\n    if early:\n        return\n{}",
    "class Net:\n{}",
    "if is_available():\n{}",
    "if __name__ == '__main__':\n{}",
    "if other:\n    other = 1\nelif third:\n{}",
    "try:\n{}\nexcept Error as m:\n    other = 1",
    "try:\n    other = 1\nfinally:\n{}",
    "while other:\n    if skip: continue\n{}",
    "match other:\n  case 1:\n{}",
]


def random_code(chance, depth=0):
    statements = []
    for _ in range(chance.randint(3, 9)):
        if depth < 2 and chance.random() < 0.2:
            statements.append(chance.choice(BLOCKS).format(textwrap.indent(random_code(chance, depth + 1), "    ")))
        else:
            statements.append(chance.choice(STATEMENTS))
    return "\n".join(statements)


def module_of(code):
    return Module(origin=Source("fit.py", code), folder=None)


@pytest.mark.parametrize("seed", range(4))
def test_random_modules_give_the_answers_of_the_whole(seed):
    chance = random.Random(seed)
    for _ in range(15):
        code = f"{random_code(chance)}\nuse(n, args.size)\n"
        whole = summary.summarise(code)
        calls = whole["calls"]
        assert [call.data for call in module_of(code).calls_of(("*use", "os.environ.*"))] == [
            call for call in calls if call["name"].endswith("use") or call["name"].startswith("os.environ.")
        ], code
        assert [(call.data["place"], call.data["guard"]) for call in module_of(code).callers_of("fit")] == [
            (call["place"], call["guard"]) for call in calls if call["name"].endswith("fit")
        ], code
        assert [statement.data for statement in module_of(code).import_statements] == whole["imports"], code
        assert module_of(code).mentions("fit") == ("fit" in whole["mentioned"]), code
        assert module_of(code).has_main_block == whole["has_main_block"], code


def test_libcst_is_given_only_what_bears_on_the_question(monkeypatch):
    given = []
    summarise = summary.summarise
    monkeypatch.setattr(summary, "summarise", lambda code: given.append(code) or summarise(code))
    code = "import lab\ndef main():\n    only_here = 3\n    net = build()\n    fit(net)\n    use(only_here)\nmain()\n"
    (call,) = module_of(code).calls_of(("use",))
    assert given == ["pass\ndef main():\n    only_here = 3\n    pass\n    use(only_here)\npass\n"]
    assert (call.given(0), call.span().written().line) == ([["constant", 3]], 6)


@pytest.mark.parametrize(
    "code",
    [
        "type Pair[T] = tuple[T, T]\nuse(1)\n",
        "other = 1 \\\n; use(1)\n",
        "other = 'é'; use(1)\n",
        "@(\n  decorated)\ndef other(): pass\nuse(1)\n",
        "\fother = 1\nuse(1)",
    ],
)
def test_odd_layout_and_newer_syntax_are_read(code):
    assert [call.span().text for call in module_of(code).calls_of(("use",))] == ["use(1)"]


def test_an_operation_is_found_under_an_imported_name():
    code = "from torch.cuda import device_count as gpus\ncard = rank % gpus()\n"
    assert module_of(code).computes("% .*device_count", "device_count")
