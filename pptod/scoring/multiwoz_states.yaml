# How MultiWOZ's states are compared for joint goal accuracy. Frozen: a change here makes scores incomparable.

slots:
  attraction: [area, name, type]
  hotel: [area, day, internet, name, parking, people, pricerange, stars, stay, type]
  restaurant: [area, day, food, name, people, pricerange, time]
  taxi: [arrive, departure, destination, leave]
  train: [arrive, day, departure, destination, leave, people]

# Other names for these slots, as letters and digits alone.
aliases: {arriveby: arrive, leaveat: leave, bookday: day, bookpeople: people, bookstay: stay, booktime: time}

times: [arrive, leave, time]
unsaid: ["", none, not mentioned]
alternatives: "|"

# Spellings of a word, each seen in a state label of a training dialogue (versions 2.1 and 2.2),
# and the attraction table's "mutliple".
# A shortened name ("acorn" for "acorn guest house") is another value, not another spelling.
typos:
  alesbray: aylesbray
  alexeander: alexander
  allenball: allenbell
  alyesbray: aylesbray
  anthropogy: anthropology
  antolia: anatolia
  apha: alpha
  archaelogy: archaeology
  ashely: ashley
  astropub: gastropub
  austalasian: australasian
  avolon: avalon
  b and b: bed and breakfast
  barbeque: barbecue
  bbq: barbecue
  belfray: belfry
  belfrey: belfry
  belgry: belfry
  breafast: breakfast
  brutish: british
  cabridge: cambridge
  caffe: cafe
  caffee: cafe
  cambride: cambridge
  carribbean: caribbean
  center: centre
  chestertown: chesterton
  chines: chinese
  churchhill: churchill
  churchills: churchill
  cicina: cucina
  citiroomz: cityroomz
  cityrooma: cityroomz
  corkhouse: cookhouse
  eriterean: eritrean
  erania: eraina
  exlpress: express
  galery: gallery
  gastropod: gastropub
  ghandhi: gandhi
  ghandi: gandhi
  goonville: gonville
  hamiliton: hamilton
  huntington: huntingdon
  indiian: indian
  intalian: italian
  lensdield: lensfield
  margarita: margherita
  margerita: margherita
  marriot: marriott
  meghana: meghna
  minosa: mimosa
  morrocan: moroccan
  mutliple: multiple
  nados: nandos
  noddle: noodle
  nooodle: noodle
  portugese: portuguese
  portugeuese: portuguese
  quest house: guest house
  resaurant: restaurant
  shaddia: shaddai
  st: saint
  vince: vinci
  wagamana: wagamama
  wartworth: warkworth
  warworth: warkworth
