name: Taskmaster
source: https://github.com/google-research-datasets/Taskmaster
download: https://github.com/google-research-datasets/Taskmaster/archive/HEAD.zip
citation: Byrne et al. 2019, Byrne et al. 2021, Sidahmed et al. 2024
licence: CC BY 4.0
weights_may_be_shared: true
tasks: [dst, nlg]
reader: taskmaster
weight: 1
