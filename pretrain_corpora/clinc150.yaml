name: CLINC150
source: https://github.com/clinc/oos-eval
citation: Larson et al. 2019
licence: CC BY 3.0
tasks: [nlu]
reader: clinc
weight: 1
