id: wrong-architecture
severity: error
effect: broken
summary: A job runs x86 software on an Arm node, or the reverse.
details: >-
  The evidence is the path of a program, an environment or a tree of modules, the name of an image, and the platforms of a
  pixi workspace. A bare `module load` proves nothing, and neither does a choice that the script makes as it runs.
for: {work: workloads, software: "work.software.foreign if site or known(work.job.gpu_types) else None"}
let:
  nodes: "join(' ', ['the job runs on' if software.is_on_every_node else 'the job can land on', software.architecture, 'nodes'])"
cases:
  - when: software.kind == 'pixi'
    message: 'the pixi workspace is only for {software.built_for}, but {nodes}, so pixi stops with "unsupported-platform"'
    help: "run this before you submit: pixi workspace platform add {software.platform}"
  - when: software.kind == 'image'
    message: "{software} is an image for {software.built_for}, but {nodes}, so it stops: \"the image's architecture could not run on the host's\""
    help: "use an image for {software.architecture}, or a partition of {software.built_for} nodes"
  - when: software.kind == 'modules'
    message: 'these modules are built for {software.built_for}, but {nodes}, so their programs stop with "Exec format error"'
    help: "give module use the tree for {software.architecture}, or use a partition of {software.built_for} nodes"
  - message: 'this {software.kind} is built for {software.built_for}, but {nodes}, so it stops with "Exec format error"'
    help: "use a build for {software.architecture}, or a partition of {software.built_for} nodes"
examples:
  - {site: bmrc, bad: "srun -p gpu_gh200_144gb --gres gpu:1 /opt/caller-1.4-linux-x64/bin/caller"}
  - {site: bmrc, good: "srun -p gpu_gh200_144gb --gres gpu:1 /opt/caller-1.4-linux-arm64/bin/caller"}
