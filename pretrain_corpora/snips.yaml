name: SNIPS
source: https://github.com/sonos/nlu-benchmark
download: https://github.com/sonos/nlu-benchmark/archive/HEAD.zip
citation: Coucke et al. 2018
licence: CC0 1.0
weights_may_be_shared: true
tasks: [nlu]
reader: snips
weight: 1
