domains:
  plant:
    description: plants to reserve at the garden centre
    table: plants.csv
    key: name
    search:
      kind:
        description: kind of plant
        synonyms:
          shrub: [bush]
          climber: [vine]
      light:
        description: light preference
        synonyms:
          sun: [sunny]
          shade: [shady]
      colour: flower colour
      evergreen: {description: is evergreen, type: boolean}
      price: {description: price, type: number, match: at_most, unit: pounds}
    inform:
      height: {description: full height, type: integer, unit: cm}
      season: flowering season
    book:
      quantity: {description: number of plants, type: integer, min: 1, max: 20}
      customer: name for the booking

  # No table: there is nothing to search, only a booking to make.
  repair:
    description: repairs of garden machines
    book:
      machine:
        description: machine
        values: [mower, hedge trimmer, chainsaw, leaf blower]
        synonyms:
          mower: [lawnmower, lawn mower]
      date: {description: drop-off date, type: date}
      customer: name for the booking
      phone: phone number
    capacity: 6 # repairs a day
    responses:
      handoff: Please ask at the service desk, beside the tills.
