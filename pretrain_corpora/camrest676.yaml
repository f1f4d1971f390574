name: CamRest676
source: https://www.repository.cam.ac.uk/handle/1810/260970
download: https://www.repository.cam.ac.uk/bitstream/handle/1810/260970/CamRest676.zip
citation: Wen et al. 2017
licence: CC BY 4.0
weights_may_be_shared: true
tasks: [dst, nlg]
reader: camrest
weight: 1
