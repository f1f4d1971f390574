# ZeRO 3: the weights are sharded too. Needs the `deepspeed` extra.
# Run it on every machine, with its own --machine_rank and the first machine's address as --main_process_ip.
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
deepspeed_config:
  zero_stage: 3
  deepspeed_multinode_launcher: standard
mixed_precision: "no"  # the recipe's `precision` decides
num_machines: 2
num_processes: 16  # over all machines
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
