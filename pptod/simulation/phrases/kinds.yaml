# How people speak of each sort of slot. A slot has every kind whose conditions it meets, and most often speaks as the
# first. Where two slots share a kind, only its phrases that name the slot are used. The forms of a phrase:
#   before    an adjective       after    follows a noun or verb    clause    a statement       bare    stands alone
#   answer    to the clerk's question     ask, check    an open and a closed question    any    waives the slot
#   request, tell    a clerk asks for the slot, and gives a row's value
# The fields: value; bounded ("after 6pm", "by 6pm" or "at 6pm", as the slot matches); label, name, head ("craft" of
# "kind of craft"), counted and unit, which are words for the slot; and those of the act.
kinds:
  wanted:
    types: [boolean]
    values: ["yes"]
    phrases:
      after: ["with {label}", "with {label}", "with (the |){name} (included|provided|available)",
              "(that|which) (has|includes|offers|comes with|provides) {label}", "(that|which) {verb} {label}", "where (there is|I can get) {label}"]
      clause: ["(I (also |do |will |)need|I want|I'd (also |)like|we('ll|) need) {label}", "(it|the {thing}) (must|should( also|)|has to|needs to) (have|include|offer) {label}",
               "{label} (should be (included|provided)|is (a must|important|essential)|would be (nice|great))", "(make sure|as long as) it {verb} {label}"]
      bare: ["{label}"]
      answer: ["(yes|yeah|yes please|yes, I do)"]
      check:
        - "(does {it}|does {it}|do they{unnamed}) (have|include|come with|offer|provide) {label}"
        - "(does {it} have|does {it} have|is {it}) {label}"
        - "(is|are) (the |){name} (included|provided|available|supplied){unnamed}"
        - "(is|are) (the |){name} (included|provided) (in|with|for) {it}"
        - "(do (I|we) get|(is|are) there|do (they|you) (provide|have|supply)|what about|will there be) {label}"
        - "<tell> (if|whether) {it} {verb} {label}"
      request: ["(do you (need|want)|would you like) {label}"]
      tell: ["it {verb} {label}", "(they offer|there is) {label}"]
  unwanted:
    types: [boolean]
    values: ["no"]
    phrases:
      after: ["(without|with no) {label}", "(that|which) (doesn't|does not) (have|include) {name}"]
      clause: ["(I don't want|it shouldn't have|it must not include) {label}"]
      answer: ["(no|nope|no thanks)"]
      tell: ["it (does not|doesn't) (have|offer) {label}", "there is no {name}"]
  boolean:
    types: [boolean]
    phrases:
      any: ["(I don't (care|mind) about|forget (about |)the|never mind the) {name}", "with or without {name} is fine",
            "(the |){name} (doesn't matter|is not important|isn't necessary)", "(I don't need|it (doesn't|does not) (need|have) to (have|include)) {label}"]
      request: ["(do you (need|want)|would you like) {label}"]
  weekday:
    types: [text]
    values: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
    phrases:
      before: ["{value}"]
      after: ["on {value}", "on {value}", "on {value}", "(on a|for|this|next) {value}", "(on |){value}({untimed} (morning|evening|night)||)",
              "(starting( on| from|)|from|beginning|leaving( on|)|arriving( on|)) {value}"]
      clause: ["(I'm|we're) (only |)free on {value}", "{value} (works|suits me|is best)", "I can (only |)(do|make) {value}",
               "<me> (going|coming|travel(l|)ing|leaving|arriving|there) (on |){value}", "<wantto> (go|come|leave|travel|start) (on |){value}"]
      bare: ["{value}"]
  day:
    types: [text, date]
    cues: [day, weekday, date]
    phrases:
      ask: ["(what|which) {name} is {it}( on|)", "when is {it}( on|)", "(what|which) {name} does {it} (run|happen|take place)"]
      any: ["any {name}( is fine| works| will do|)", "whenever", "I'm free any {name}"]
      request: ["(what|which|on what|for which) (day|date)( would you like| works for you| are you (going|travelling|coming)|)", "when (would you like to (go|come|start)|is it for)"]
      tell: ["it is on {value}"]
    invent: ["(Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday)"]
  origin:
    types: [text]
    cues: [origin, pickup, source, from, departure]
    phrases:
      after: ["from {value}", "from {value}", "(leaving|departing|starting|going|coming) from {value}", "(leaving|departing|out of) {value}",
              "that (leaves|departs|goes)( from|) {value}"]
      clause: ["<me> (leaving|departing|starting|coming|travel(l|)ing) from {value}", "<me> (leaving|departing) {value}",
               "(<wantto>|it should|the {thing} should) (leave|depart)( from| from|) {value}", "pick me up (at|from|in) {value}"]
      bare: ["from {value}"]
      ask: ["where does {it} (leave|start|depart) from"]
      request: ["where (are you|will you be) (leaving|departing|starting|coming) from", "(from where|where from)"]
      tell: ["it (leaves|departs) from {value}"]
    invent: &places ["<street>", "<word>", "<word>", "<title>", "(San|Port|New|East|Lake) <word>", "<family>"]
  target:
    types: [text]
    cues: [destination, dropoff, arrival]
    phrases:
      after: ["to {value}", "to {value}", "(going|heading|headed|travel(l|)ing) (to|into) {value}", "(arriving (in|at)|bound for|into) {value}",
              "that (goes to|arrives (in|at)|gets (me |)to) {value}"]
      clause: ["<me> (going|heading|headed|travel(l|)ing) to {value}", "(<wantto>|it should|the {thing} should) (go to|get to|arrive (in|at)|travel to) {value}"]
      bare: ["to {value}"]
      ask: ["where does {it} go"]
      request: ["where (are you|will you be) (going|heading|headed|travelling to)", "(where to|where would you like to go)"]
      tell: ["it (goes to|arrives in) {value}"]
    invent: *places
  contact:
    types: [text]
    cues: [phone, telephone, mobile]
    phrases:
      ask: ["(what's|what is|<tell>) (the|their|a) (phone|contact|telephone|) number( (of|for) {it}|)", "how (can|do) I (call|contact|reach) ({it}|them)"]
      clause: ["(my number is|you can (call|reach) me (on|at)) {value}"]
      tell: ["(the|their) (phone |)number is {value}", "you can (call|reach) them (on|at) {value}"]
    invent: ["0<digit><digit><digit>( |)<digit><digit><digit><digit><digit><digit>"]
  email:
    types: [text]
    cues: [email, mail]
    invent: ["<syllable><syllable>(.|)<noun>@example.(com|org|net)"]
  postcode:
    types: [text]
    cues: [postcode, zip, postal, zipcode]
    phrases:
      ask: ["(what's|what is|<tell>) (the|their) (post code|postal code|zip code|{name})( (of|for) {it}|)"]
  quarter:
    types: [text]
    values: [north, south, east, west, centre, center]
    phrases:
      before: ["{value}"]
      after: ["in the {value}", "in the {value}", "(in|on|near|around) the {value}( (part|side|end|area) of (town|the city)| of (town|the city)| area| side)",
              "(located|somewhere|that is|that's) in the {value}"]
      clause: ["(<wantto> (be|stay|go)|it should be( located|)|<me>( staying|)) in the {value}( of town| part of town| area||)"]
      bare: ["(the |){value}( side| area| part of town|||)"]
      tell: ["it is (located |)in the {value}( of town| area|)"]
  place:
    types: [text]
    cues: [room, area, location, venue, address, place, city, town, district, region, neighbourhood, neighborhood, where]
    phrases:
      after: ["in {value}", "in {value}", "(in the|near|at|around|located in|close to|based in) {value}", "in the {value} area"]
      clause: ["(<me>|I live|<wantto> (be|stay|go|look)|(please |)(look|search|check)|it should be) (in|around|near) {value}"]
      ask: ["where is {it}( held| located| exactly|)", "where (are they( located|)|does {it} take place)", "where (do I go|do we meet|can I find it)", "(what|which) {name} is {it} in"]
      any: ["anywhere( is fine| will do| in town|)", "I don't (mind|care) where( it is|)", "(the |)location (doesn't matter|isn't important)"]
      request: ["(where|in (what|which) {label}) (should I (look|search)|would you like (it|to (be|go))|are you looking)", "(what|which) {label} (are you (in|interested in)|do you prefer)"]
      tell: ["it is (located |)(in|at) {value}"]
    invent: *places
  guide:
    types: [text]
    cues: [teacher, instructor, tutor, host, guide, coach, doctor, trainer, leader, stylist]
    phrases:
      after: ["(with|led by|run by) {value}"]
      ask: ["who (runs|leads|is in charge of|is running) {it}", "who is the {name}"]
    invent: ["<person>"]
  customer:
    types: [text]
    cues: [customer, client, guest, patient, passenger, name, surname, booker]
    phrases:
      after: ["for {value}", "for {value}", "under {value}", "(under|in) the name (of |){value}", "name {value}"]
      clause: ["(my|the) name('s| is) {value}", "(I'm|this is|it's for) {value}", "(put|book) it under {value}"]
      bare: ["{value}"]
      request: ["(what name should I (use|put it under)|who is it for|may I have your name)"]
    invent: ["<person>"]
  standard:
    types: [text]
    closed: true
    cues: [level, audience, age, ability, difficulty, grade]
    phrases:
      before: ["{value}( level|)"]
      after: ["for {value}", "(suitable|meant) for {value}", "at {value} {name}"]
      clause: ["(I'm|I am) (a |){value}"]
      ask: ["(what|which) {name} is {it}( for|)", "(who is {it} for|how (hard|difficult) is {it})"]
  tier:
    types: [text]
    closed: true
    cues: &money [price, prices, pricerange, cost, fee, fare, rent, charge, budget]
    phrases:
      before: ["{value}"]
      after: ["in the {value} ({label}|price range|range)", "(that is|that's|which is) {value}", "with (a |){value} (price|prices|pricing)"]
      clause: ["(it|the {thing}|the price) (should|must|needs to) be {value}", "(I'd like|I prefer|keep it|<want> something) {value}", "it should be in the {value} {label}"]
      bare: ["{value}( {label}||)", "something {value}"]
      check: ["is {it} {value}"]
      tell: ["it is ({value}|in the {value} {label})"]
  category:
    types: [text]
    closed: true
    phrases:
      before: ["{value}"]
      after: ["(in|for) {value}", "(with|that (has|offers|serves)|offering|serving) {value} {head}",
              "(that (does|serves)|specializing in) {value}", "(of|in) the {value} {label}"]
      clause: ["(I like|I prefer|I'd like|I want|I'm interested in|I'm in the mood for|we (love|fancy)) {value}",
               "(I like|I prefer|I'd like|I want|I'm interested in|(it|the {thing}) (should|must) (have|offer|serve)) {value} {head}",
               "(it|the {thing}) (should|must|needs to) be (a |){value}"]
      bare: ["{value}", "{value}", "{value} {head}", "a {value}"]
      ask: ["(what|which) {label} is {it}", "what (kind|type|sort) of {head} (is {it}|do they (have|offer))"]
      check: ["is {it} (a {value} one|{value}|for {value})"]
      request: ["(what|which) (kind|type|sort) of {head} (would you like|are you (looking for|interested in)|do you (want|prefer))"]
      tell: ["it (is|offers|has) {value}( {head}|)"]
  single:
    types: [integer]
    values: ["1"]
    cues: &party [people, persons, guests, party, attendees, participants, passengers, adults, seats, places, tickets, travelers, travellers]
    phrases:
      after: ["for {value}( person| person|)", "(just |)for (me|myself)", "for {value} {counted}"]
      clause: ["(it's|it will be) (just|only) (me|for me|myself)", "(<me>) (alone|on my own)", "I (just |only |)need {value} (ticket|seat|place)"]
      answer: ["{value}", "(just|only) (me|myself|{value})", "{value} (person|ticket)"]
  party:
    types: [integer]
    cues: *party
    phrases:
      after: ["for {value}", "for {value} {counted}", "for {value} people", "for {value} (of us|persons|places|guests|adults|tickets|seats)", "for a (group|party) of {value}"]
      clause: ["there (are|will be) {value} (of us|people|in (my|our) (group|party))", "we are {value}( people|)", "(it's for|it will be for|I need it for) {value} ({counted}|people)",
               "(I('ll|) need|I'd like|we need|get me) {value} (tickets|seats|places|{counted})"]
      bare: ["{value}( {counted}| people|)"]
      answer: ["{value}", "(just |){value}( {counted}| of us| people| tickets|)"]
      request: ["(for |)how many ({counted}|people|tickets)( do you need| will there be| are in your party|)"]
  length:
    types: [integer]
    match: equal
    cues: [nights, days, stay]
    phrases:
      after: ["for {value} (nights|days|{counted})", "(and|staying|staying for) {value} (nights|{counted})", "for a {value} (night|day) stay"]
      clause: ["(<me> (staying|there)|<wantto> stay|I need it|it's) (for |){value} (nights|days|{counted})"]
      bare: ["{value} (nights|days|{counted})"]
      answer: ["{value}( nights| days| {counted}|)"]
      request: ["(for |)how (many (nights|days)|long)( will you (stay|be staying)| do you need it|)"]
  stars:
    types: [integer, number, text]
    match: equal
    cues: [star, stars]
    phrases:
      before: ["{value}( |-)star"]
      after: ["with {value} stars", "with a {value}( |-)star rating", "with a (star |)rating of {value}", "(rated|that has|that is rated) {value} stars"]
      clause: ["it (should|must|needs to) (have|be) ({value} stars|a {value} star( rating|)|a star rating of {value})", "(I'd like|I prefer|I want) {value} stars"]
      bare: ["{value} star(s|)"]
      ask: ["how many stars does {it} have", "(what is|what's) the (star |)rating( of {it}|)"]
      request: ["(how many stars|what star rating)( would you like|)"]
      tell: ["it (has|is rated) {value} stars"]
  ceiling:
    types: [integer, number]
    match: at_most
    phrases:
      after: ["(for |)(under|below|less than|up to|at most|no more than) {value}( {unit}|)", "for {value} {unit} (or less|max|at most)",
              "with a {label} (under|below|of at most) {value}"]
      clause: ["(my (limit|maximum) is|keep it under|nothing over) {value}( {unit}|)", "the {label} (should|must) be (under|at most) {value}"]
      bare: ["(under|up to|max) {value}( {unit}|)"]
  floor:
    types: [integer, number]
    match: at_least
    phrases:
      after: ["with (at least|no fewer than|a minimum of) {value} {counted}", "with {value} ({counted} or more|or more {counted})", "with a {label} of (at least {value}|{value} or (more|higher))"]
      clause: ["the {label} (should|must) be (at least {value}|{value} or more)", "I need (at least |){value} {counted}"]
      bare: ["at least {value} {counted}"]
  budget:
    types: [integer, number]
    match: at_most
    cues: *money
    phrases:
      after: ["(costing|that costs) (under|less than|at most) {value}( {unit}|)", "cheaper than {value}( {unit}|)", "(under|for up to|within) ($|€|£){value}"]
      clause: ["(my budget is|I can (spend|pay|afford)( up to|)|I don't want to (pay|spend) more than) ({value}( {unit}|)|($|€|£){value})"]
  money:
    cues: *money
    phrases:
      ask: ["how much is {it}", "how much (does|will) {it} cost", "what does {it} cost", "(how much|how (expensive|pricey) is {it}|what would I pay|what do they charge)"]
      any: ["(money is no object|I don't (mind|care) (how much|what) it costs|forget the budget)", "any ({name}|price) is fine", "(the |)(price|cost) (doesn't matter|is not (an issue|important))"]
      request: ["(what's your budget|how much (would you like|do you want) to spend|what {label} (are you looking for|do you prefer))"]
      tell: ["(it costs|the {name} is) {value}"]
  duration:
    cues: [duration, lasts, length]
    phrases:
      ask: ["how long (is {it}|does {it} (take|last))"]
  count:
    types: [integer]
    match: equal
    phrases:
      after: ["(with|for) {value} {counted}"]
      clause: ["(I('ll|) need|I want|we need|I'd like) {value} {counted}"]
      bare: ["{value} {counted}"]
      ask: ["how many {counted} (does {it} have|are there)"]
      request: ["how many {counted}( do you need| would you like|)"]
      tell: ["it has {value} {counted}"]
  leaving:
    types: [time]
    cues: [leave, leaves, leaving, depart, departs, departure, pickup]
    phrases:
      after: ["(leaving|departing) {bounded}", "that (leaves|departs) {bounded}", "to (leave|depart) {bounded}", "{bounded}"]
      clause: ["(<wantto>|it (should|must|needs to)|the {thing} should|I can) (leave|depart|go) {bounded}", "<me> (leaving|departing) {bounded}", "I can't leave until {value}"]
      bare: ["(leaving |){bounded}"]
      answer: ["({value}|{bounded})"]
      ask: ["(what time|when) does {it} (leave|depart)", "(what is|what's|<tell>) the departure time"]
      any: ["(I can leave (at |)any time|it doesn't matter when I leave|the departure time doesn't matter)"]
      request: ["(what time|when) (would you like|do you (want|need)) to (leave|depart)"]
      tell: ["it (leaves|departs) at {value}"]
  arriving:
    types: [time]
    cues: [arrive, arrives, arriving, arrival]
    phrases:
      after: ["(arriving|getting (there|in)) {bounded}", "that (arrives|gets (there|in|me there)) {bounded}", "(to|and) (arrive|get there) {bounded}"]
      clause: ["(<wantto>|it (should|must|needs to)|the {thing} should|I (just |)need to|as long as I) (arrive|get there|be there|get in) {bounded}"]
      bare: ["(arriving |){bounded}"]
      answer: ["({value}|{bounded})"]
      ask: ["(what time|when) does {it} (arrive|get (there|in))", "(what is|what's|<tell>) the arrival time"]
      any: ["(it doesn't matter when I (arrive|get there)|the arrival time doesn't matter)"]
      request: ["(what time|when|by when) (would you like|do you (want|need)) to (arrive|get there)"]
      tell: ["it (arrives|gets in) (at|by) {value}"]
  start:
    types: [time]
    cues: [start, starts, starting, begins, opens, opening]
    phrases:
      after: ["(starting|that (starts|begins)) {bounded}", "{bounded}"]
      clause: ["it should (start|begin) {bounded}"]
      ask: ["(what time|when) does {it} (start|begin)", "(what time|when) does {it} (start|begin|kick off|open)", "what time is {it}( at|)",
            "(what time|when) (should|do) (I|we) (arrive|be there|turn up)"]
      tell: ["it starts at {value}"]
  end:
    types: [time]
    cues: [end, ends, finish, finishes, closes, closing]
    phrases:
      after: ["(ending|finishing|that (ends|finishes)) {bounded}"]
      clause: ["it should (end|finish|be over) {bounded}"]
      ask: ["(what time|when) does {it} (end|finish|close)"]
      tell: ["it ends at {value}"]
  earliest:
    types: [time, date]
    match: at_least
    phrases:
      after: ["(after|from|no earlier than|not before) {value}", "with the {label} (after|no earlier than) {value}"]
      clause: ["the {label} (should|must) be (after {value}|{value} or later)"]
      bare: ["(after {value}|{value} or later)"]
  latest:
    types: [time, date]
    match: at_most
    phrases:
      after: ["(by|before|no later than) {value}", "with the {label} (before|no later than) {value}"]
      clause: ["the {label} (should|must) be (before {value}|{value} or earlier)"]
      bare: ["(by {value}|{value} at the latest)"]
  time:
    types: [time]
    match: equal
    phrases:
      after: ["at {value}", "at {value}", "(for|around|at about) {value}", "with the {label} at {value}"]
      clause: ["(<wantto> (come|go|be there)|we('ll| will) (come|arrive|be there)|I'm free|make it) at {value}", "{value} (works|suits me|would be (good|best))", "the {label} (is|should be) {value}"]
      bare: ["{value}"]
      ask: ["what time is {it}"]
      any: ["any time( is fine| works|)"]
      request: ["(at |for |)what time( would you like| works for you| should I book it for|)"]
  opening_date:
    types: [date]
    match: equal
    cues: [start, starts, starting, first, from, pickup, arrival, checkin, in]
    phrases:
      after: ["(from|starting( on| from|)|beginning|arriving( on|)|checking in( on|)|on|for) {value}"]
      clause: ["(<wantto>|I'll|we will) (start|arrive|check in|pick it up)( on|) {value}", "the {label} is {value}"]
      request: ["(when|what day|on which date) (do you|will you|would you like to) (start|arrive|check in)"]
  closing_date:
    types: [date]
    match: equal
    cues: [end, ends, last, until, return, dropoff, checkout, out]
    phrases:
      after: ["(until|till|through|to|ending( on|)|returning( on|)|checking out( on|)) {value}"]
      clause: ["(<wantto>|I'll|we will) (leave|return|check out|bring it back)( on|) {value}", "the {label} is {value}"]
      request: ["(until when|(when|what day) (do you|will you) (leave|return|check out))"]
  date:
    types: [date]
    match: equal
    phrases:
      after: ["(on|on|for|) {value}", "(on|for) {value}", "with the {label} on {value}"]
      clause: ["(<wantto> (come|go)|I'm free|<me> (coming|going)|make it)( on|) {value}", "{value} (works|suits me|would be (good|best))", "the {label} (is|should be) {value}"]
      bare: ["{value}"]
  slot:
    types: [text, integer, number, time, date]
    phrases:
      after: ["with (the |){label} {value}", "with {value} as the {label}"]
      clause: ["(the|my) {label} (is|should be|will be) {value}"]
      answer: ["{value}"]
      ask:
        - "(what is|what's) the {label} (of|for) {it}"
        - "(what is|what's|<tell>) (the|the|its|their) {label}"
        - "<tell> the {label} (of|for) {it}"
        - "((what|which) |what about the |I (just |also |)need the |I'd like (to know |)the |){label}"
      check: ["is the {label} (of|for) {it} {value}"]
      any:
        - "any {label}( is fine| will do| works| is ok| would be fine|)"
        - "(the |){label} (doesn't|does not) (really |)matter"
        - "I (don't|do not) (care about|mind|have a preference (for|on)) the {label}"
        - "(forget( about|)|never mind|ignore|drop|I'm (flexible|not picky) (on|about)|no preference (on|for)) the {label}"
        - "I'm open to any {label}"
      request: ["(what|which) {label} (would you like|do you (want|prefer|have in mind))", "what is (the|your) {label}"]
      tell: ["(the|its|their) {label} is {value}"]
    invent: ["<title>", "<word>", "<adjective> <noun>", "<word> <digit><digit>"]

# The words before a value in {bounded}.
bounds:
  equal: "(at|at|around|for)"
  at_least: "(after|after|after|(sometime|any time|anytime) after|no earlier than|at|around|from)"
  at_most: "(by|by|by|before|no later than|at|around|at or before)"
