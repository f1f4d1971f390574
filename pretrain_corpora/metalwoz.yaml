name: MetaLWOZ
source: https://www.microsoft.com/en-us/research/project/metalwoz/
citation: Lee et al. 2019
licence: Microsoft Research License, non-commercial research only
weights_may_be_shared: false
tasks: [nlg]
reader: metalwoz
weight: 1
