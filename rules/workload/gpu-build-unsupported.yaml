id: gpu-build-unsupported
severity: error
effect: broken
summary: The build of PyTorch, TensorFlow or JAX that the job runs cannot use a GPU that it can get.
details: >-
  The build must be certain: from a suffix such as `+cu130`, an index, a lock file, a frozen CUDA runtime, a conda
  build, an image's tag, or an install that the job does itself. A range is not, nor is a bare version beside an
  environment that was made earlier.
superseded-by: [p100-not-excluded, wrong-architecture, constraint-unsatisfiable, gpu-type-unavailable]
for: {work: workloads, build: "work.software.unsupported_builds if known(work.job.reachable_gpus) else None"}
also: {this decides the build: build.evidence}
cases:
  - when: not build.has_cuda
    message: "this build of {build} has no CUDA on {build.architecture}, so {build.error}"
    help: "{build.instead}"
  - when: build.oldest
    message: '{build} needs a GPU of capability {build.oldest}, but the job can get {build.gpu} GPUs ({build.gpu.capability}): "{build.error}"'
    help: "{build.instead}, or ask only for newer GPUs"
  - message: '{build} is built for GPUs up to capability {build.newest}, but the job can get {build.gpu} GPUs ({build.gpu.capability}): "{build.error}"'
    help: "{build.instead}"
examples:
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:v100:1\nsource .venv/bin/activate\npython fit.py\n"
    files: {fit.py: import torch, requirements.txt: torch==2.13.0+cu130}
  - good: "#!/bin/bash\n#SBATCH --gres=gpu:v100:1\nsource .venv/bin/activate\npython fit.py\n"
    files: {fit.py: import torch, requirements.txt: torch==2.13.0+cu126}
