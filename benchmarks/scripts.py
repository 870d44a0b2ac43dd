"""Generated scripts for the benchmarks."""

import random

ORDINARY_JOB = """\
#!/bin/bash
#SBATCH --job-name=train
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --cpus-per-task=8
#SBATCH --gres=gpu:1
#SBATCH --mem=32G
#SBATCH --time=12:00:00
#SBATCH --output=train-%j.out

module purge
module load cuda/12.1
source ~/miniconda3/etc/profile.d/conda.sh
conda activate vision

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
DATA="$SCRATCH/imagenet"
OUT="runs/${SLURM_JOB_ID}"
mkdir -p "$OUT"
echo "Started on $(hostname) at $(date)"
nvidia-smi

srun python train.py --data "$DATA" --out "$OUT" --epochs 90 --batch-size 256
echo "Done"
"""
_LINES = (
    "module load Python/3.11.3 CUDA/12.1",
    'export OUT{n}="$SLURM_SUBMIT_DIR/results/run-{n}"',
    'mkdir -p "${{OUT{n}:-out}}"',
    "# Step {n}: prepare the inputs",
    'if [[ -f "$DATA/part-{n}.tar" ]]; then tar -xf "$DATA/part-{n}.tar"; fi',
    'for seed in 1 2 3; do ./simulate --seed "$seed" --steps $(({n} * 100)); done',
    'echo "step {n} on $(hostname)" | tee -a log.txt',
    'srun ./analyse --input "$DATA/part-{n}" --threads "$SLURM_CPUS_PER_TASK"',
)


def job(seed, lines=40):
    rng = random.Random(seed)
    header = "#!/bin/bash\n#SBATCH --account gpu_kir.prj\n#SBATCH -p gpu_a100_80gb --gres gpu:1 -c 8 -t 30:00:00\n"
    return header + "".join(rng.choice(_LINES).format(n=number) + "\n" for number in range(lines))
