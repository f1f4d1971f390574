name: SNIPS
source: https://github.com/sonos/nlu-benchmark
citation: Coucke et al. 2018
licence: CC0 1.0
tasks: [nlu]
reader: snips
weight: 1
