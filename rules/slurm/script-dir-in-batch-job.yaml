id: script-dir-in-batch-job
severity: warning
effect: broken
summary: The job looks for a file beside `$0`, which is Slurm's own copy of the script.
for: {work: workloads, use: work.spool_paths}
message: in a batch job $0 and BASH_SOURCE name a copy in Slurm's spool folder, where nothing of yours lies beside it
help: start from "$SLURM_SUBMIT_DIR", and submit from the script's folder
examples:
  - bad: "#!/bin/bash\n#SBATCH --time=10\nsource \"$(dirname \"$0\")/env.sh\"\n"
  - good: "#!/bin/bash\n#SBATCH --time=10\nsource \"${SLURM_SUBMIT_DIR:-$(dirname \"$0\")}/env.sh\"\n"
