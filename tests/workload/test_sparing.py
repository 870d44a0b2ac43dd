"""A look at the text spares most parsing, and never changes what is found."""

import pytest

from gpulint.python import summary
from tests.workload.reading import workload_of

PARSER = "import argparse\np = argparse.ArgumentParser()\n"
ON = PARSER + "p.add_argument('--on', default=1)\n"
# Each picks a GPU that a job with one does not have.
PICKS_MISSING_GPU = [
    "x.to(1)",
    "x.cuda (\n    # the second, (not the first\n    1\n)",
    "a=1\nb=a\nx.to(b)",
    "a: int = \\\n  1\nx.to(f'cuda:{a}')",
    "a = (\n    0x1\n)\nx.to('cuda:' + str(a))",
    "if True: a = 1\nx.to('cuda:{}'.format(a))",
    "a = 1\nx.to('cuda:{}'.format(a) if torch.cuda.is_available() else 'cpu')",
    "from os import getenv as read\nx.to(int(read('CARD')))",
    'note = """\n# """; x.to(1)',
    "a = b = 1\ntorch.device('cuda', a)",
    "kind = 'cuda'\ntorch.device(kind, 1)",
    "cards = 0, 1\ntorch.nn.DataParallel(x, device_ids = cards)",
    "def fit(net, card):\n    net.to(card)\nfit(x, 1)",
    "def fit(net, card):\n    net.to(card)\ndef main(n):\n    fit(x, card=n)\nmain(1)",
    "from torch.cuda import set_device as pick\npick(1)",
    "import os\nx.to(int(os.environ['CARD']))",
    "import os\nx.to(os.getenv('WHERE'))",
    PARSER + "p.add_argument('--the-card', default=1)\nargs = p.parse_args()\nx.to(args.the_card)",
    PARSER + "p.add_argument('--given', dest='card')\nargs = p.parse_args()\nx.to(args.card)",
    PARSER + "p.add_argument('-g', type=int, default=0)\nargs = p.parse_args()\nx.to(args.g)",
    PARSER + 'p.add_argument("--on", help="""One\nGPU""", default="cuda:1")\nargs = p.parse_args()\nx.to(args.on)',
    PARSER + "p.add_argument('--on', help='''a) CPU\nb) GPU''', default=1)\nargs = p.parse_args()\nx.to(args.on)",
    PARSER + "FLAG = '--on'\np.add_argument(FLAG, default=1)\nargs = p.parse_args()\nx.to(args.on)",
    ON + "def fit(opt):\n    x.to(opt.on)\ndef main():\n    opt = my_parse_args()\n    fit(opt)\nmain()",
    ON + "args = p.parse_args()\ncards = 0, args.on\ntorch.nn.DataParallel(x, device_ids=cards)",
    "def work(rank):\n    x.to(rank)\ntorch.multiprocessing.spawn(work, nprocs=2)",
]
USUAL_TRAINING = """import os
import torch

local_rank = int(os.environ.get("LOCAL_RANK", 0))
device = torch.device(f"cuda:{local_rank}" if torch.cuda.is_available() else "cpu")
net = Net(width=64).to(device)
# os.environ["CUDA_VISIBLE_DEVICES"] = "3"
loader = torch.utils.data.DataLoader(data, batch_size=64, num_workers=4)
"""


@pytest.mark.parametrize("code", PICKS_MISSING_GPU)
def test_no_missing_gpu_is_skimmed_over(code):
    command = "CARD=1 WHERE=cuda:1 python fit.py --given=1 -g1"
    with workload_of(command, "--gres=gpu:1", {"fit.py": f"import torch\n{code}\n"}) as work:
        assert [use.amount for use in work.devices] == [use.amount for use in work.device_uses] == [1]


def test_usual_training_code_is_not_parsed(monkeypatch):
    monkeypatch.delattr(summary, "summarise")
    with workload_of("python fit.py", "--gres=gpu:1 -c 4", {"fit.py": USUAL_TRAINING}) as work:
        assert work.runs[0].program.main.text == USUAL_TRAINING
        assert (work.devices, work.workers, work.launches, work.is_cpu_only) == ([], [], [], False)


@pytest.mark.parametrize(
    "code",
    [
        "n = 16",
        "n = 0x10",
        "n = 1_6",
        "a = 1\nn = int(f'{a}6')",
        "import os\nn = int(os.environ['COUNT'])",
        PARSER + "p.add_argument('-j', default=1)\nargs = p.parse_args()\nn = args.j",
    ],
)
def test_no_excess_of_workers_is_skimmed_over(code):
    files = {"fit.py": f"{code}\nDataLoader(data, num_workers=n)\n"}
    with workload_of("COUNT=16 python fit.py -j16", "-c 8", files) as work:
        assert [count.amount for count in work.workers] == [16]


def test_an_import_in_a_docstring_is_not_taken_for_one():
    with workload_of("python cut.py", files={"cut.py": '"""Do not\nimport torch\n"""\nimport numpy\n'}) as work:
        assert work.is_cpu_only is True


def test_a_rank_under_another_name_is_not_skimmed_over():
    code = "import torch\nfrom torch.distributed import get_rank as me\ntorch.cuda.set_device(int(me()))\n"
    command = "srun torchrun --nnodes=2 --nproc-per-node=1 fit.py"
    with workload_of(command, "-N2 --gres=gpu:1", {"fit.py": code}) as work:
        assert [use.amount for use in work.devices] == [use.amount for use in work.device_uses] == [1]


def test_a_device_name_from_a_template_is_not_skimmed_over():
    with workload_of("python fit.py", files={"fit.py": "card = 'cuda:{}'\nx.to(card.format(0))\n"}) as work:
        assert [use.what for use in work.gpu_uses] == ["x.to"]


def test_brackets_in_a_comment_hide_no_import():
    files = {
        "fit.py": "from lab import (\n    cut,  # the data (cached)\n    net,\n)\n",
        "lab/__init__.py": "",
        "lab/net.py": "x.cuda()\n",
    }
    with workload_of("python fit.py", files=files) as work:
        assert [use.what for use in work.gpu_uses] == ["x.cuda"]
