name: Schema-Guided Dialogue
source: https://github.com/google-research-datasets/dstc8-schema-guided-dialogue
download: https://github.com/google-research-datasets/dstc8-schema-guided-dialogue/archive/HEAD.zip
citation: Rastogi et al. 2020
licence: CC BY-SA 4.0
weights_may_be_shared: true  # under the same licence
tasks: [nlu, dst, pol, nlg]
reader: sgd
weight: 1
