id: device-index-out-of-range
severity: error
effect: broken
summary: A program picks a GPU by a number beyond those that it can see.
superseded-by: [processes-exceed-gpus, launcher-per-task]
for: {work: workloads, device: work.devices}
let: {seen: device.available}
when:
  - 0 < seen <= device.amount
  # With one GPU, visible-devices-overridden explains the index of an array better.
  - not (device.what == 'CUDA_VISIBLE_DEVICES=$SLURM_ARRAY_TASK_ID' and known(work.job.gpus_on_node) == 1 and known(work.job.array.tasks) > 1)
also: {the GPUs: work.job.gpus}
cases:
  - when: device.is_rank
    message: "{device.what} goes up to {device.amount} and is used as a GPU index, but the process sees {count(seen, 'GPU')}, so it crashes"
    help: "{'use ' + option_name(work.job, 'gpus-per-node') + ' rather than ' + option_name(work.job, 'gpus-per-task') + ', which hides the other GPUs' if known(work.job.gpus_per_task) else 'use a rank within the node, and one GPU for each process'}"
  - message: "{device.what} names GPU {device.amount}, but the program has only {'GPU 0' if seen == 1 else 'GPUs 0 to ' + join('', [seen - 1])}, so it {'finds no GPU there, or takes one that is not its own' if 'VISIBLE' in device.what else 'crashes'}"
    help: "{'remove it: Slurm sets CUDA_VISIBLE_DEVICES itself' if 'VISIBLE' in device.what else 'count from 0 within the job, or ask for ' + count(device.amount + 1, 'GPU')}"
examples:
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:2\npython fit.py\n"
    files: {fit.py: "import torch\ndevice = torch.device('cuda:2')\n"}
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:1\nCUDA_VISIBLE_DEVICES=3 ./run\n"
  - good: "#!/bin/bash\n#SBATCH --gres=gpu:2\nCUDA_VISIBLE_DEVICES=1 ./run\n"
