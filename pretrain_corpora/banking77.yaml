name: Banking77
source: https://github.com/PolyAI-LDN/task-specific-datasets
download: https://github.com/PolyAI-LDN/task-specific-datasets/archive/HEAD.zip
citation: Casanueva et al. 2020
licence: CC BY 4.0
weights_may_be_shared: true
tasks: [nlu]
reader: banking77
weight: 1
