name: Frames
source: https://www.microsoft.com/en-us/research/project/frames-dataset/
citation: El Asri et al. 2017
licence: Microsoft Research License, non-commercial research only
weights_may_be_shared: false
tasks: [dst, pol, nlg]
reader: frames
weight: 1
