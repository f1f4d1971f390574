name: Taskmaster
source: https://github.com/google-research-datasets/Taskmaster
citation: Byrne et al. 2019, Byrne et al. 2021, Sidahmed et al. 2024
licence: CC BY 4.0
tasks: [dst, nlg]
reader: taskmaster
weight: 1
