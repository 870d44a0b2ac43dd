# submitit 1.5.4, and hydra-submitit-launcher 1.2.0, which passes its settings on to it.
schema: gpulint.frontends.submitit.table_shape.SUBMITIT
release: "1.5"
options: [account, comment, constraint, cpus_per_gpu, cpus_per_task, dependency, exclude, exclusive, gpus_per_node,
          gpus_per_task, gres, job_name, mail_type, mail_user, mem, mem_per_cpu, mem_per_gpu, nodelist, nodes,
          ntasks_per_node, partition, qos, time, wckey]
other-parameters: [additional_parameters, array_parallelism, num_gpus, setup, signal_delay_s, srun_args,
                   stderr_to_stdout, teardown, use_srun]
defaults: {job_name: submitit, nodes: 1, time: 5}
array-parallelism: 256
shared:
  name: {parameter: job_name, type: str}
  timeout_min: {parameter: time, type: int}
  mem_gb: {parameter: mem, type: float}
  nodes: {parameter: nodes, type: int}
  cpus_per_task: {parameter: cpus_per_task, type: int}
  gpus_per_node: {parameter: gpus_per_node, type: int}
  tasks_per_node: {parameter: ntasks_per_node, type: int}
  stderr_to_stdout: {parameter: stderr_to_stdout, type: bool}
plugins: [chronos, htcondor, oar, pbs]
alternatives:
  - [mem, mem_per_cpu, mem_per_gpu]
  - [cpus_per_task, cpus_per_gpu]
  - [gpus_per_node, gpus_per_task, gres]
mistaken:
  cores: cpus-per-task
  cpus: cpus-per-task
  gpu: gpus-per-node
  gpus: gpus-per-node
  memory: mem
  memory_gb: mem
  ngpus: gpus-per-node
  project: account
  queue: partition
  time_min: time
  timeout: time
  walltime: time
hydra:
  release: "1.2"
  fields:
    _target_: str
    submitit_folder: str
    timeout_min: int
    cpus_per_task: int?
    gpus_per_node: int?
    tasks_per_node: int
    mem_gb: int?
    nodes: int
    name: str
    stderr_to_stdout: bool
    partition: str?
    qos: str?
    comment: str?
    constraint: str?
    exclude: str?
    gres: str?
    cpus_per_gpu: int?
    gpus_per_task: int?
    mem_per_gpu: str?
    mem_per_cpu: str?
    account: str?
    signal_delay_s: int
    max_num_timeout: int
    additional_parameters: dict
    array_parallelism: int
    setup: list?
  unreleased-fields: [python, srun_args]
  defaults: {timeout_min: 60, tasks_per_node: 1, nodes: 1}
