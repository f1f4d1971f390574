name: Schema-Guided Dialogue
source: https://github.com/google-research-datasets/dstc8-schema-guided-dialogue
citation: Rastogi et al. 2020
licence: CC BY-SA 4.0
tasks: [nlu, dst, pol, nlg]
reader: sgd
weight: 1
