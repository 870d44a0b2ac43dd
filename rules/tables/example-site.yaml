# A made-up cluster, for the examples of rules that no built-in site can show.
name: example
complete: [partitions, qos, accounts]
default-partition: cpu
partitions:
  cpu: {max-nodes: 4}
  gpu: {has-gpus: true, accounts: [physics]}
qos:
  normal: {}
  urgent: {}
accounts:
  physics: {qos: [normal, urgent]}
  biology: {qos: [normal]}
