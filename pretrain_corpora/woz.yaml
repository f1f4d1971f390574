name: WOZ 2.0
source: https://github.com/nmrksic/neural-belief-tracker
download: https://github.com/nmrksic/neural-belief-tracker/archive/HEAD.zip
citation: Mrkšić et al. 2017
licence: Apache-2.0
weights_may_be_shared: true
tasks: [dst, nlg]
reader: woz
weight: 1
