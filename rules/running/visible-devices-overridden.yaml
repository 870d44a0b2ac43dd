id: visible-devices-overridden
severity: warning
effect: broken
summary: The script sets CUDA_VISIBLE_DEVICES in a way that hides the job's GPUs, or that srun undoes.
details: Setting it inside a step, or to one GPU for each of several processes, is fine.
superseded-by: [gpus-left-idle, device-index-out-of-range]
once: true
for: {execution: executions, list: execution.device_lists}
let: {job: execution.job}
when: job.wants_gpus
also: {the GPUs: job.gpus}
cases:
  - when: [list.step, list.count < list.step.gpus_seen_by_task]
    also: {the step: list.step}
    message: "srun sets CUDA_VISIBLE_DEVICES anew, so the step ignores this value and sees {count(list.step.gpus_seen_by_task, 'GPU')}"
    help: "remove it, and write srun {'--gpus-per-node=' + join('', [list.count]) if list.count else '--gres=none'}"
  - when: [not list.step, list.is_array_index, job.array.tasks > 1, not job.is_exclusive, job.gpus_on_node == 1]
    message: "each task of an array is a job with its own GPU, so its index names a GPU that is missing, or another job's"
    help: "remove it: Slurm sets CUDA_VISIBLE_DEVICES for each task"
  - when: [list.binds_all_work, list.count == 0]
    message: this hides the job's GPUs from all its programs, so they find none
    help: remove it, since Slurm sets CUDA_VISIBLE_DEVICES itself, or ask for no GPU
  - when: [list.binds_all_work, 0 < list.count < job.gpus_on_node]
    message: "all the job's programs see only {list.count} of its {job.gpus_on_node} GPUs, so the rest are held and stay idle"
    help: "remove it, since Slurm sets CUDA_VISIBLE_DEVICES itself, or ask for {count(list.count, 'GPU')}"
examples:
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:4\nexport CUDA_VISIBLE_DEVICES=0\n./solve\n"
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:2\nCUDA_VISIBLE_DEVICES=1 srun ./solve\n"
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:1 --array=0-3\nCUDA_VISIBLE_DEVICES=$SLURM_ARRAY_TASK_ID ./solve\n"
  - good: "#!/bin/bash\n#SBATCH --gres=gpu:2\nCUDA_VISIBLE_DEVICES=0 ./solve &\nCUDA_VISIBLE_DEVICES=1 ./solve\nwait\n"
