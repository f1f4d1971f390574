domains:
  workshop:
    description: evening workshops at the community centre
    table: workshops.csv
    key: title
    search:
      craft:
        description: kind of craft
        synonyms:
          pottery: [ceramics]
          woodwork: [woodworking, carpentry]
          photography: [photo]
      level:
        description: level
        synonyms:
          beginner: [beginners]
      day:
        description: day
        values: [monday, tuesday, wednesday, thursday, friday, saturday]
      price: {description: price in euros, type: number, match: at_most}
      materials: {description: materials included, type: boolean}
    inform:
      starts: {description: start time, type: time}
      room: room
    book:
      people: {description: number of people, type: integer}
      customer: name for the booking
