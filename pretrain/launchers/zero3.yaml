# ZeRO 3: the weights are sharded too. Needs the `deepspeed` extra.
# For one machine. --num_processes overrides the count: one for each GPU. Without GPUs it runs on CPUs.
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
deepspeed_config:
  zero_stage: 3
mixed_precision: "no"  # the recipe's `precision` decides
num_machines: 1
num_processes: 8
