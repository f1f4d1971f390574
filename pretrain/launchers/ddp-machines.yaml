# DDP: every process holds the whole model and optimiser.
# Run it on every machine, with its own --machine_rank and the first machine's address as --main_process_ip.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: "no"  # the recipe's `precision` decides
num_machines: 2
num_processes: 16  # over all machines
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
