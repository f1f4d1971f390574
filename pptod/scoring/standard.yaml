# The vocabulary of the standard MultiWOZ evaluator (Nekvinda and Dušek, 2021; Tomiinek/MultiWOZ_Evaluation).
# Published scores depend on every entry, the odd ones too, so none is corrected.

# Each kind of placeholder, and its spellings.
placeholders:
  ADDRESS: [address, value_address, attraction_address, hospital_address, hotel_address, police_address,
            restaurant_address]
  AREA: [area, value_area, attraction_area, hotel_area, restaurant_area]
  COUNT: [choice, people, stars, stay, bookpeople, bookstay, value_choice, value_count, value_people, value_stars,
          value_stay, attraction_choice, hotel_choice, hotel_stars, restaurant_choice, train_choice]
  DAY: [day, bookday, value_day, train_day]
  DEPARTMENT: [department, value_department, hospital_department]
  FOOD: [food, value_food, restaurant_food]
  ID: [attraction_id, hospital_id, restaurant_id]
  INTERNET: [internet, hotel_internet]
  NAME: [name, value_name, attraction_name, hospital_name, hotel_name, police_name, restaurant_name]
  OPEN: [openhours]
  PARKING: [parking, hotel_parking]
  PHONE: [phone, value_phone, attraction_phone, hospital_phone, hotel_phone, police_phone, restaurant_phone, taxi_phone]
  PLACE: [departure, destination, value_departure, value_destination, value_place, taxi_departure, taxi_destination,
          train_departure, train_destination]
  POST: [postcode, value_postcode, attraction_postcode, hospital_postcode, hotel_postcode, police_postcode,
         restaurant_postcode]
  PRICE: [price, pricerange, price range, entrancefee, entrance fee, value_price, value_pricerange,
          attraction_entrancefee, attraction_price, attraction_pricerange, hotel_pricerange, restaurant_pricerange,
          train_price]
  REFERENCE: [ref, reference, value_reference, attraction_reference, hotel_reference, restaurant_reference,
              train_reference]
  TIME: [time, booktime, duration, arriveby, arrive by, leaveat, leave at, value_arrive, value_duration, value_leave,
         value_time, taxi_arriveby, taxi_leaveat, train_arrive, train_arriveby, train_duration, train_leave,
         train_leaveat]
  TRAINID: [id, train, trainid, value_id, train_id, train_trainid]
  TYPE: [type, car, value_car, value_type, attraction_type, hotel_type, restaurant_type, taxi_car, taxi_type]

# Our placeholders that it does not know, and how a file spells them for it.
exported: {arrive: value_arrive, count: value_count, leave: value_leave}

slots: {arriveby: arrive, leaveat: leave}

unconstrained: [dontcare, "don't care", dont care, "do n't care", do not care, not mentioned]

# Values that it replaces before a query.
names:
  acorn house: acorn guest house
  arbury guesthouse: arbury lodge guesthouse
  arbury guesthouse and lodge: arbury lodge guesthouse
  bridge house: bridge guest house
  broughton gallery: broughton house gallery
  cafe jello museum: cafe jello gallery
  cafe uno: caffe uno
  caffee uno: caffe uno
  cambridge botanic gardens: cambridge university botanic gardens
  christ college: christ's college
  christs: christ's college
  city center b and b: city center north b and b
  cityrooms: cityroomz
  history of science museum: whipple museum of the history of science
  holiday inn exlpress, cambridge: express by holiday inn cambridge
  hotel du vin bistro: hotel du vin and bistro
  huntingdon hotel: huntingdon marriott hotel
  lime house: limehouse
  nando's: nandos
  nandos in the city centre: nandos city centre
  parkside pools: parkside swimming pool
  restaurant 1 7: restaurant one seven
  restaurant 17: restaurant one seven
  restaurant 2 2: restaurant two two
  restaurant 2 two: restaurant two two
  restaurant called two two: restaurant two two
  restaurant two 2: restaurant two two
  rosa's: rosas bed and breakfast
  scudamores punt co: scudamores punting co
  the botanical gardens at cambridge university: cambridge university botanic gardens
  the junction: junction theatre
  the river bar and grill: the river bar steakhouse and grill
  trinity street college: trinity college
  university hotel: university arms hotel
  whale of time: whale of a time

foods:
  americas: north american
  asian or oriental: asian
  australasian: australian
  brazilian: portuguese
  bristish: british
  brutish: british
  english: british
  eriterean: mediterranean
  europeon: european
  gastropod: gastropub
  intalian: italian
  italain: italian
  modern american: north american
  portugese: portuguese
  sea food: seafood

types:
  guest house: guesthouse
  mutliple sports: multiple sports
  night club: nightclub
  swimming pool: swimmingpool

# Times in words, as regular expressions for the whole value.
times:
  afternoon|one o'clock p\.m.*: "13:00"
  eight thirty: "08:30"
  lunch|noon|mid-day|around lunch time: "12:00"
  morning: "08:00"
  one thirty p\.m\.: "13:30"
  seven o'clock tomorrow evening: "07:00"
  six fourty five: "06:45"
  ten o'clock a\.m.*: "10:00"
  three forty five p\.m: "15:45"
