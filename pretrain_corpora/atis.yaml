name: ATIS
source: https://github.com/yvchen/JointSLU
download: https://github.com/yvchen/JointSLU/archive/HEAD.zip
citation: Hemphill et al. 1990, Hakkani-Tür et al. 2016
licence: not stated
weights_may_be_shared: false
tasks: [nlu]
reader: atis
weight: 1
