name: CLINC150
source: https://github.com/clinc/oos-eval
download: https://github.com/clinc/oos-eval/archive/HEAD.zip
citation: Larson et al. 2019
licence: CC BY 3.0
weights_may_be_shared: true
tasks: [nlu]
reader: clinc
weight: 1
