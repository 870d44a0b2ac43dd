# Programs that start several workers. In option names, - and _ are alike.
#
# commands     how it is called; `python -m x` is written `-m x`
# switches     options that take no value; every other option takes one
# processes    options for the workers on one node; `total-processes`, for those on all nodes; several are multiplied
# nodes, rank  options for the number of nodes, and for this node's number
# defaults     values of those options when they are not given; without one, the value is unknown
# variables    the prefix of the variables that stand in for options
# rendezvous   the option that picks a backend, and the backends that need a rank
# alone        switches that keep it on one node
# devices      the option that lists the GPUs to use
# spreads      it reaches other nodes by itself, unless one of `unless` is given
# uncounted    options that make the count of workers unknown or beside the point
# script       false if it runs no script of the user's
# framework    what its use is evidence of
torchrun:
  commands: [torchrun, -m torch.distributed.run, -m torch.distributed.launch]
  switches: [standalone, m, module, no-python, run-path, use-env, virtual-local-rank]
  abbreviates: true
  processes: [[nproc-per-node]]
  nodes: [nnodes]
  rank: [node-rank]
  defaults: {nproc-per-node: "1", nnodes: "1", node-rank: "0", rdzv-backend: static}
  variables: PET_
  rendezvous: {option: rdzv-backend, ranked: [static]}
  alone: [standalone]
  framework: PyTorch
accelerate:
  commands: [accelerate launch, accelerate-launch, -m accelerate.commands.launch]
  switches: [q, quiet, cpu, multi-gpu, tpu, enable-cpu-affinity, dynamo-use-fullgraph, dynamo-use-dynamic,
             dynamo-use-regional-compilation, use-deepspeed, use-fsdp, use-parallelism-config, use-megatron-lm,
             same-network, m, module, no-python, tpu-cluster, no-tpu-cluster, tpu-use-sudo, downcast-bf16,
             fp8-use-autocast-during-eval, debug]
  total-processes: [num-processes]
  nodes: [num-machines]
  rank: [machine-rank]
  # A config file, named or in the user's cache, supplies whatever is not given. These hold when none is named.
  defaults: {rdzv-backend: static}
  config: config-file
  rendezvous: {option: rdzv-backend, ranked: [static]}
  devices: gpu-ids
  spreads: {with: [deepspeed-hostfile, mpirun-hostfile]}
  uncounted: [cpu, tpu]
  framework: PyTorch
deepspeed:
  commands: [deepspeed, ds, -m deepspeed.launcher.runner]
  switches: [module, no-python, no-local-rank, no-ssh, no-ssh-check, force-multi, save-pid, elastic-training,
             bind-cores-to-rank, q, quiet]
  processes: [[num-gpus, num-accelerators]]
  nodes: [num-nodes]
  rank: [node-rank]
  spreads: {unless: [no-ssh]}
  uncounted: [i, include, e, exclude]
  framework: PyTorch
horovodrun:
  commands: [horovodrun]
  switches: [verbose, gloo, mpi, autotune, disable-cache, check-build]
  total-processes: [np, num-proc]
  spreads: {}
vllm:
  commands: [vllm serve, -m vllm.entrypoints.openai.api_server, -m vllm.entrypoints.api_server]
  script: false
  processes: [[tensor-parallel-size, tp], [pipeline-parallel-size, pp], [data-parallel-size, dp]]
  defaults: {tensor-parallel-size: "1", pipeline-parallel-size: "1", data-parallel-size: "1"}
  one-node-only: true  # on several nodes, Ray or vLLM itself spreads the workers
  uncounted: [config, nnodes, data-parallel-size-local, dpl]
  framework: PyTorch
