domains:
  bike:
    description: bikes for hire by the day
    table: bikes.csv
    key: name
    search:
      kind:
        description: kind of bike
        synonyms:
          city: [town]
          mountain: [off-road]
          road: [racing]
      size:
        description: frame size
        synonyms:
          large: [big]
      electric: {description: is electric, type: boolean}
      price: {description: daily price, type: number, match: at_most, unit: euros}
      shop: shop location
    inform:
      gears: {description: number of gears, type: integer}
      stock: {description: total stock, type: integer}
    book:
      date: {description: date of hire, type: date}
      time: {description: collection time, type: time, min: "08:00", max: "17:00"}
      quantity: {description: number of bikes, type: integer, min: 1, max: 6}
      customer: name for the booking
    order_by: price
    # A bike is out for the whole day, whenever it is collected.
    capacity: {places: stock, counts: quantity, per: date}
