id: workers-exceed-cpus
severity: warning
effect: waste
summary: A program starts more data-loading workers or threads than its task has CPUs.
for: {work: workloads, workers: "work.workers if work.workers and any(known(run.cpus) for run in work.runs) else None"}
when: workers.amount > workers.available
also: {the CPUs: work.job.cpus}
message: "{workers.what} shares {count(workers.available, 'CPU')}, which slows the job down"
help: "lower it to {workers.available}, or ask for {spell(work.job, 'cpus-per-task', workers.amount)}"
examples:
  - bad: "#!/bin/bash\n#SBATCH -c 2\npython fit.py --workers 8\n"
    files:
      fit.py: |
        import argparse
        from torch.utils.data import DataLoader
        parser = argparse.ArgumentParser()
        parser.add_argument("--workers", type=int, default=2)
        args = parser.parse_args()
        DataLoader(data, num_workers=args.workers)
  - good: "#!/bin/bash\n#SBATCH -c 8\nOMP_NUM_THREADS=8 ./run\n"
