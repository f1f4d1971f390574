# MultiWOZ's clerks book without asking first, and its states keep a booking's values.
domains:
  hotel:
    description: hotels and guesthouses in Cambridge
    table: hotel_db.json
    key: name
    confirm: false
    keep_booked: true
    search:
      area: &area
        description: part of town
        values: [centre, north, south, east, west]
        synonyms:
          centre: [center, city centre, city center, town centre, town center, central, downtown]
          north: [northern]
          south: [southern]
          east: [eastern]
          west: [western]
      parking: {description: has free parking, type: boolean}
      internet: {description: has free wifi, type: boolean}
      pricerange: &pricerange
        description: price range
        values: [cheap, moderate, expensive]
        synonyms:
          cheap: [cheaply priced, inexpensive, low priced]
          moderate: [moderately priced, moderate priced, moderately, mid-range]
          expensive: [expensively priced, high end, upscale]
      stars: {description: star rating, type: integer}
      type:
        description: hotel or guesthouse
        synonyms:
          guesthouse: [guest house]
    inform:
      address: street address
      phone: phone number
      postcode: postcode
    book:
      day: &day
        description: day of the week
        values: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
      people: &people {description: number of people, type: integer}
      stay: {description: number of nights, type: integer}

  restaurant:
    description: restaurants in Cambridge
    table: restaurant_db.json
    key: name
    confirm: false
    keep_booked: true
    search:
      area: *area
      food:
        description: kind of food
        synonyms:
          asian oriental: [asian, oriental]
          gastropub: [gastro pub]
          north american: [american]
          seafood: [sea food]
      pricerange: *pricerange
    inform:
      address: street address
      phone: phone number
      postcode: postcode
    book:
      day: *day
      people: *people
      time: {description: time of the table, type: time}

  attraction:
    description: places to visit in Cambridge
    table: attraction_db.json
    key: name
    confirm: false
    keep_booked: true
    search:
      area: *area
      type:
        description: kind of attraction
        synonyms:
          architecture: [architectural]
          boat: [boating]
          cinema: [movie theatre, movie theater]
          concerthall: [concert hall]
          mutliple sports: [multiple sports, multi-sport, sports]  # the table's own spelling
          nightclub: [night club]
          swimmingpool: [swimming pool, pool]
          theatre: [theater]
    inform:
      address: street address
      phone: phone number
      postcode: postcode
      price: {description: entrance fee, column: entrance fee}
      openhours: opening hours

  train:
    description: trains to and from Cambridge
    table: train_db.json
    key: id
    confirm: false
    keep_booked: true
    count_buckets: [5, 10]
    search:
      departure:
        description: station to leave from
        synonyms: &stations
          birmingham new street: [birmingham]
          london kings cross: [kings cross]
          london liverpool street: [liverpool street, london liverpool]
          stansted airport: [stansted]
      destination:
        description: station to go to
        synonyms: *stations
      day: *day
      leave: {description: time of departure, type: time, match: at_least, column: leaveAt}
      arrive: {description: time of arrival, type: time, match: at_most, column: arriveBy}
    inform:
      id: {description: train number, column: trainID}
      price: price of a ticket
      duration: travel time
    book:
      people: *people

  taxi:
    description: taxis in Cambridge
    confirm: false
    keep_booked: true
    book:
      departure: place to be picked up
      destination: place to go to
      leave: {description: time of departure, type: time, unless: arrive}
      arrive: {description: time of arrival, type: time, unless: leave}
    returns:
      car: {description: colour and make of the car, values: [blue ford, grey volvo, red skoda, white toyota]}
      # From the range that the United Kingdom keeps for fiction.
      phone: {description: contact number, values: ["07700900142", "07700900385", "07700900617"]}

  # The benchmark tracks no slot of these two, and its dev and test sets leave them out.
  police:
    description: the police station
  hospital:
    description: the hospital
