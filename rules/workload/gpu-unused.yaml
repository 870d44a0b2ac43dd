id: gpu-unused
severity: warning
effect: waste
summary: A GPU job runs only code that never touches a GPU.
details: Any program or library that gpulint does not know to be CPU-only keeps it quiet.
for: {work: workloads}
when:
  - work.job.wants_gpus and work.runs and work.is_whole
  - all(run.is_cpu_only for run in work.runs)
  - not all(run.is_probe for run in work.runs)
at: work.job.gpus
also: {this uses only the CPU: first(work.runs)}
message: nothing that this job runs uses a GPU, so it waits for one and pays for it in vain
cases:
  - when: known(work.is_cpu_only) and work.software.gpu_switches
    help: "add {first(work.software.gpu_switches)} to the program, or drop the GPU request"
  - help: drop the GPU request, and use a CPU partition and account
examples:
  - {bad: "#!/bin/bash\n#SBATCH --gres=gpu:1\npython stats.py\n", files: {stats.py: import pandas}}
  - {good: "#!/bin/bash\n#SBATCH --gres=gpu:1\npython stats.py\n", files: {stats.py: import somelib}}
