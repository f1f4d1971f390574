# The words of generated dialogues. In a phrase, (a|b|) is a, b or nothing, <name> is one of the `parts`, and
# {name} is a field. A phrase is used only where all its fields can be filled.

# Fields of a user's act:
#   thing     the domain                               it        the row: a pronoun, or its name if the act sets it
#   wish      "a pottery workshop on Tuesday"          vague     "something on Tuesday"
#   topic     "pottery on Tuesday"                     details   "on Tuesday for two"; `more` is the same, or nothing
#   clauses   "the day is Tuesday and we are two"      plain     nothing, and only if the act has no values
#   labels    "price and the room"                     question, bare, answer, any    a phrase of the slot's kind
#   first, second    values that are only mentioned    former    the first of them as a detail
#   unnamed   nothing, and only if no row is named     alone     nothing, and only if the schema has one domain
user:
  search:
    - "<want> {wish}<please>"
    - "<want> {wish}<please>"
    - "<have> {wish}?"
    - "<have> {wish}?"
    - "(<want>|<have>) {vague}"
    - "(find|show|get) me {wish}<please>"
    - "(can|could) you (help me find|recommend|suggest|find me|look for) {wish}?"
    - "(I'd like|I want|I need|I'm hoping|we'd like|I'm trying) to (find|book|get|try) {wish}"
    - "{wish}<please>"
    - "(I'd like|I want|I'd love|we want|I've always wanted|I'm keen|we were hoping) to (try|do|get into|look at) (some |){topic}"
    - "(I'm|we're|my friend and I are) (interested in|into|looking for|thinking about|after) (some |){topic}"
    - "(do you (have|do|offer)|is there|have you got|got) (any |){topic}?"
    - "(what (do you have|have you got|is there|is available|is on)|anything|got anything) {alone}{details}?"
    - "{topic}<please>"
    - "(what|which) {thing}s (do you have|are there|are available|can you offer) {more}?"
    - "(any|are there any|do you have any) {thing}s {more}?"
    - "<want> a {thing}. {clauses}"
  name:
    - "(I'm looking for|I'm interested in|I want|I'd like|I'm after|find|show me) {it}<please>"
    - "(tell me|can you tell me|I'd like to know|I want to hear) (more |)about {it}"
    - "(do you have|have you got|is there|<want>) (a {thing}|one|something) (called|named) {it}"
    - "(do you (have|know)|what about|how about|can you look up) {it}?"
    - "(is {it} (still |)available?|(I heard about|a friend recommended) {it})"
  inform:
    - "<filler>(ideally |preferably |and |){details}<please>"
    - "<filler>{clauses}"
    - "<filler>(it (should|has to|needs to|must) be|I'd (like|prefer) it|I (want|need) it) {details}"
    - "<filler><want> ({wish}|{vague})"
    - "<filler>(<have>|what about|how about) ({wish}|{vague})?"
    - "(what about|how about|anything|do you have anything) ({details}|{bare})?"
    - "<filler>(I'd prefer |let's say |maybe |)({bare}|{topic})<please>"
  answer:
    - "{answer}"
    - "{answer}"
    - "{answer}"
    - "{answer}<please>"
    - "(it's|that would be|make it|let's say|um,|sure,|ok,|probably|maybe) {answer}"
    - "{answer}(, I think| would be (great|good|nice)| if possible| is fine)"
    - "{details}<please>"
    - "{clauses}"
  correct:
    - "<oops> {details}( instead|)<please>"
    - "<oops> {clauses}"
    - "<oops> (make (it|that)|I meant|change (it|that) to|let's (do|try|go with)|I'd rather have) ({bare}|{details})"
    - "(ok, |then |hmm, |well, |)(what about|how about|can we do|could you try|try|anything) ({bare}|{details})( instead| then|)?"
    - "(<have>|what about|how about) ({wish}|{vague}) (instead|then)?"
    - "(<oops>|can you make it|I'd rather have) {bare}(, not| instead of| rather than) {first}"
    - "(can|could) (you|we|I) (change|switch) (it|that) to {bare}?"
    - "({bare}|{details}) (instead|then)<please>"
  waive:
    - "<filler>{any}"
    - "(ok, |then |fine, |actually, |in that case |){any}"
  shrug:
    - "(it |that |)(doesn't|does not) (really |)matter( to me|)"
    - "I (don't|do not) (really |)(mind|care|have a preference)"
    - "(any|anything|either|whatever|any of them)( is fine| will do| works| is ok|)"
    - "(no preference|not fussed|surprise me|up to you|you choose|I'm easy|I'm open to anything|not sure, any)"
  ask:
    - "<lead>{question}?"
    - "<lead>(what (is|are)|<tell>) the {labels} (of|for) {it}?"
    - "<lead>(what (is|are)|<tell>|I need) the {labels}{unnamed}?"
  check:
    - "<lead>{question}?"
  another:
    - "<hmm>(<have>|can I see|can you (suggest|show me)) (another( one| {thing}| option|)|a different (one|{thing})|(something|anything) (else|different)|an alternative)?"
    - "<hmm>(show me|give me|I'd like|I'd prefer|let's see|try) (another( one| {thing}|)|a different (one|{thing})|something (else|different)|the next one)<please>"
    - "<hmm>(what else (do you have|is there|have you got|is on)|any others|(are there |)any (other|more) (options|ones|{thing}s|suggestions)|what are the other options|what's the other one)?"
    - "(not that one|I don't like that one|that's not for me|I've done that one)(, what else is there?|, anything else?|. Another<please>|)"
    - "(another( one|)|next( one|)|something else|a different one|more options)<please>"
  order:
    - "(I'd like|I want|I need|we'd like|I would like) to (book|reserve|arrange|order) {wish}"
    - "(can|could) (you|I) (book|reserve|arrange|get) {wish}<please>?"
    - "(please |)(book|reserve|get)( me| us|) {wish}"
    - "<want> {wish}<please>"
  book:
    - "<pleased>(please |)(book|reserve|book me|book us) {it} {more}<please>"
    - "<pleased>(book|reserve) {it} {more}<please>"
    - "<pleased>(I'd like|I want|we'd like|I would like|I'd love|I'm going) to (book|reserve|take|sign up for) {it} {more}"
    - "<pleased>(can|could) (you|I|we) (please |)(book|reserve) {it} {more}?"
    - "<pleased>(I'll take|we'll take|let's (book|go with|do)|(sign|put) (me|us) (up|down) for|go ahead and book) {it} {more}"
    - "<pleased>(make|I'd like|can I make) a (booking|reservation) for {it} {more}"
    - "<pleased>(book|let's book|I'll take|please reserve) {it}(.|,) {clauses}"
    - "<pleased>(sign (me|us) up|count (me|us) in|book (me|us) in|I'd like to book|can I book|make a (booking|reservation)){unnamed} {more}"
  accept:
    - "<yes>{plain}<please>"
    - "<yes>{plain}"
    - "<yes>, (book it|I would|please book it|let's do it|I'll take it|go ahead|sign me up) {more}"
    - "<yes>( please|), {details}"
    - "<yes>( please|)(.|,) {clauses}"
  confirm:
    - "<yes>"
    - "<yes>( please|, please|, thanks|!)"
    - "<yes>(,|) (go ahead|book it|do it|that's (right|correct|it|fine|perfect)|please do|confirm|all good|go for it|sounds good)"
    - "(go ahead|please do|do it|confirm|confirmed|I confirm|correct|that's (right|correct)|sounds good|looks (good|right)|perfect|go for it)"
  amend:
    - "<yes>(,|) but ({details}|{clauses})( instead|)"
    - "<yes>(,|) (but|only|just|except) (make it|change it to|it should be) ({bare}|{details})"
    - "<yes>, but {bare}(, not| instead of) {first}"
  decline:
    - "(no|nope|nah|no thanks|no, thank you|not yet|not now)"
    - "(no|nope), (don't|don't book it|not yet|wait|hold on|that's wrong|that's not right|I changed my mind|not right now)"
    - "(don't book it|please don't|wait, no|hold off for now|I'd rather not|I don't think so|actually no)"
  unclear:
    - "<filler>(anything|something|any {thing}) (but|except|other than|apart from|that isn't) {first}"
    - "<filler>(just |definitely |please |)not ({first}|{former})"
    - "<filler>(I don't want|I don't like|I can't do|I hate|I'd rather avoid|no) {first}"
    - "<filler>(either |maybe |<want> |){first} or {second}( would do| is fine|, I guess|)"
    - "(<have> something|what about|can you do) {first} or {second}?"
  off_topic:
    - "(what's|what is|do you know|tell me) the (capital|population|currency|flag|main language) of <country>?"
    - "(what's|how is) the (weather|traffic|forecast) (like |)(today|tomorrow|outside|in <country>)?"
    - "(tell me|do you know|can you write|sing me|give me) a (joke|story|poem|song|riddle|fun fact)( about <noun>s|)"
    - "who (won the (game|match|election|cup)( last night|)|is the (president|king|leader) of <country>|invented the <noun>|made you)?"
    - "(how do I|can you help me|what's the best way to) (fix my (car|laptop|bike|tap)|lose weight|boil an egg|reset my password|do my taxes|get to <country>)?"
    - "(what's|what is|calculate) <digit><digit> (times|plus|minus|divided by) <digit>?"
    - "(are you (a robot|real|married|happy)|do you (like|dream of) <noun>s|what's your favou(r|)ite (film|colour|animal)|how old are you|what is the meaning of life)?"
    - "(play some music|set an alarm|turn off the lights|call my mum|check my bank balance|translate <noun> into French|order me a new phone)<please>"
    - "(my (cat|dog|neighbour|boss) (is (asleep|annoying|ill)|ate my lunch)|I (love|lost my) <noun>s|it's raining again|I'm so bored)"
    - "(why is the sky blue|how far away is the moon|how tall is a giraffe|when did the war end|will it (rain|snow) tomorrow|should I buy (shares|gold))?"
    - "<syllable><syllable>( <syllable><syllable>|)(qw|zx|kj|sdf)"
  restart:
    - "<filler>(let's |can we |I want to |please |)(start (over|again|from scratch|afresh)|begin again|go back to the beginning)"
    - "(forget|scrap|clear|ignore) (all that|everything|all of that|what I said)(, start (over|again)|)"
    - "(restart|reset|new search)<please>"
  human:
    - "(can I|could I|I want to|I'd like to|let me|I need to) (speak|talk) (to|with) <staff><please>"
    - "(get me|put me through to|connect me (to|with)|transfer me to|I want) <staff><please>"
    - "(human|operator|agent|real person)<please>"
  hello:
    - "(hi|hi|hello|hello|hey|hi there|hello there|good (morning|afternoon|evening)|hiya)(,|!|.)"
  thanks:
    - "(great, |perfect, |ok, |lovely, |brilliant, |||)(thanks|thank you)( a lot| very much| so much| for your help|||)(!|.)"
    - "(cheers|many thanks|much appreciated|thx|that's great, thanks|you've been a big help)(!|.)"
  bye:
    - "(bye|goodbye|bye for now|see you|have a (nice|good) (day|evening)|good night)(!|.)"
    - "(that's (all|it|everything)( I need| for now|)|nothing else|I'm done)(, bye|, goodbye|)"

parts:
  want: ["I'm looking for", "I am looking for", "looking for", "I need", "I want", "I'd like", "I would like",
         "(I'm|we're) after", "we (need|want|would like)", "I'm interested in", "I'd love", "I was hoping for"]
  have: ["do you have", "is there", "have you got", "can I get", "do you offer", "got"]
  tell: ["(can|could) you (tell|give) me", "(can|could|may) I (have|get)", "do you know", "tell me"]
  please: ["", "", "", "", " please", ", please"]
  filler: ["", "", "", "", "", "(oh|well|um|ok|hmm|right), "]
  lead: ["", "", "", "", "and ", "and ", "(ok|great|nice|sounds good|hmm|maybe|cool|first|also|sorry), ", "so "]
  hmm: ["", "", "", "(hmm|hm|ok|not sure|meh|actually), "]
  oops: ["actually(,|)", "actually(,|)", "sorry,", "no,", "wait,", "oops,", "on second thought(s|),", "no wait,"]
  pleased: ["", "", "", "(great|perfect|ok|okay|lovely|nice|good|sounds good|brilliant|cool|that works|fine)(,|.|!) "]
  "yes": ["yes", "yes", "yes", "yes", "yeah", "yep", "sure", "ok", "okay", "(absolutely|of course|yup|alright)"]
  it: ["it", "it", "it", "it", "that", "that one", "that one", "this one", "(the|that|this) {thing}"]
  staff: ["a (real |)(person|human)", "(someone|somebody)( real|)", "(an agent|an operator|a manager|customer service)", "a member of staff"]

  # Invented values vary widely, so that a model learns to copy them.
  person: ["<given> <family>", "<given> <family>", "<given> <family>", "<given>", "<family>", "(Mr|Mrs|Ms|Dr) <family>",
           "<given> <family>-<family>", "<word> <family>", "<given> <word>"]
  given:
    - "(Anna|Ben|Carla|David|Emma|Frank|Grace|Henry|Ivy|Jack|Kate|Liam|Maria|Nick|Olivia|Paul|Rosa|Sam|Tom|Vera)"
    - "(Aisha|Bao|Chidi|Dmitri|Esra|Farid|Goran|Hana|Imani|Jun|Kofi|Leila|Mateo|Nadia|Omar|Priya|Ravi|Sven|Yuki|Wei)"
    - "(Åsa|André|Björn|Chloë|Élodie|François|Inés|João|José|Jürgen|Łucja|Noël|Özge|Renée|Søren|Tomáš|Begoña|Anaïs)"
  family:
    - "(Smith|Jones|Brown|Taylor|Wilson|Clark|Walker|Evans|Murphy|Miller|Lee|Patel|Kim|Nguyen|Khan|Singh|Chen|Cohen)"
    - "(Okafor|Rossi|Novak|Tanaka|Haddad|Silva|Kowalski|Petrov|O'Brien|McAllister|van Dijk|de Luca|Mensah|Larsen)"
    - "(García|Müller|Núñez|Peña|Dvořák|Sørensen|Lindström|Gonçalves|Yılmaz|Lefèvre|Ibáñez|Szabó|Wójcik|Castañeda)"
    - "(Ash|Black|Brad|Fair|Green|Hart|Kings|North|Pem|Rad|Stan|Whit)(ford|ley|wood|ton|well|more|field|by|son)"
  word: ["(B|D|F|G|H|J|K|L|M|N|P|R|S|T|V|Z|Br|Ch|Kr|Sh)(a|e|i|o|u|a|o|é|ö)<syllable>(<syllable>|)(n|s|r|l|k|||)"]
  syllable: ["(b|d|g|k|l|m|n|p|r|s|t|v|z|nd|ll|st)(a|e|i|o|u)"]
  digit: ["(0|1|2|3|4|5|6|7|8|9)"]
  noun: ["(lantern|garden|river|button|feather|harbour|kettle|meadow|anchor|violin|pebble|window|rabbit|candle|bridge)"]
  title:
    - "(The |)<adjective> <object>"
    - "<object>s (and|for|with|without) <object>s"
    - "<word>('s|) <object>"
  adjective: ["(Golden|Little|Quiet|Wild|Blue|Hidden|Modern|Royal|Crooked|Midnight|Silver|Happy|Grand|Simple|Winter)"]
  object: ["(Lantern|Garden|River|Button|Feather|Harbour|Kettle|Meadow|Anchor|Violin|Pebble|Window|Rabbit|Candle|Bridge)"]
  category:
    - "(juggling|origami|yoga|chess|welding|calligraphy|dancing|gardening|magic|robotics|sailing|karate|singing|knitting)"
    - "(vintage|electric|vegan|tropical|medieval|jazz|leather|glass|bamboo|marble|polar|nordic|digital|miniature)"
    - "<syllable><syllable>(ing|ery|ic|ian)"
  street: ["(<digit>|1<digit>|2<digit>) (<family>|<object>) (Street|Road|Lane|Avenue|Square)"]
  country: ["(Chile|France|Kenya|Japan|Norway|Canada|Egypt|India|Brazil|Spain|Mongolia|Australia|Ghana|Iceland)"]

numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]

# A slot has every kind whose conditions it meets, and most often speaks as the first. Where two slots share a kind,
# only its phrases that name the slot are used, by {label}, {name} or {counted}. The forms of a phrase:
#   before    an adjective       after    follows a noun or verb    clause    a statement       bare    stands alone
#   answer    to the clerk's question     ask, check    an open and a closed question    any    waives the slot
kinds:
  wanted:
    types: [boolean]
    values: ["yes"]
    phrases:
      after: ["with {label}", "with (the |){name} (included|provided)", "(that|which) (has|includes|offers|comes with) {name}"]
      clause: ["(I need|I want|I'd like|it must have|it should have|it has to include) {label}", "{name} (should|must) be (included|provided)"]
      answer: ["(yes|yeah|yes please)"]
      check:
        - "does {it} (have|include|come with|offer) {name}"
        - "(does {it} have|does {it} have|is {it}) {label}"
        - "(is|are) (the |){name} (included|provided|available|supplied)"
        - "(is|are) (the |){name} (included|provided) (in|with|for) {it}"
        - "(do (I|we) get|(is|are) there|do (they|you) (provide|have|supply)|what about|will there be) {label}"
  unwanted:
    types: [boolean]
    values: ["no"]
    phrases:
      after: ["(without|with no) {label}", "(that|which) (doesn't|does not) (have|include) {name}"]
      clause: ["(I don't want|it shouldn't have|it must not include) {label}"]
      answer: ["(no|nope|no thanks)"]
  boolean:
    types: [boolean]
    phrases:
      any: ["(I don't (care|mind) about|forget (about |)the|never mind the) {name}", "with or without {name} is fine", "(the |){name} (doesn't|don't) matter"]
  weekday:
    types: [text]
    values: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
    phrases:
      before: ["{value}"]
      after: ["on {value}", "on {value}", "on a {value}", "(for|this) {value}", "on {value}( evening| night|)"]
      clause: ["(I'm|we're) (only |)free on {value}", "{value} (works|suits me|is best)", "I can (only |)(do|make) {value}"]
      bare: ["{value}"]
  day:
    types: [text, date]
    cues: [day, weekday, date]
    phrases:
      ask: ["(what|which) {name} is {it}( on|)", "when is {it}( on|)", "(what|which) {name} does {it} (run|happen|take place)"]
      any: ["any {name}( is fine| works| will do|)", "whenever", "I'm free any {name}"]
    invent: ["(Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday)"]
  origin:
    types: [text]
    cues: [origin, pickup, source, from, departure]
    phrases:
      after: ["(leaving |starting |)from {value}"]
      clause: ["(I'm|we're) (leaving|starting|coming) from {value}"]
      ask: ["where does {it} (leave|start) from"]
    invent: &places ["<street>", "<word>", "<title>"]
  target:
    types: [text]
    cues: [destination, dropoff]
    phrases:
      after: ["(going |heading |)to {value}"]
      clause: ["(I'm|we're) (going|heading) to {value}"]
      ask: ["where does {it} go"]
    invent: *places
  contact:
    types: [text]
    cues: [phone, telephone, mobile]
    invent: ["0<digit><digit><digit>( |)<digit><digit><digit><digit><digit><digit>"]
  email:
    types: [text]
    cues: [email, mail]
    invent: ["<syllable><syllable>(.|)<noun>@example.(com|org|net)"]
  place:
    types: [text]
    cues: [room, area, location, venue, address, place, city, town, district, region, neighbourhood, neighborhood, where]
    phrases:
      after: ["(in|in|in the|near|at) {value}"]
      ask: ["where is {it}( held| located| exactly|)", "where does {it} take place", "where (do I go|do we meet|can I find it)", "(what|which) {name} is {it} in"]
      any: ["anywhere( is fine| will do|)", "I don't (mind|care) where"]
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
  category:
    types: [text]
    closed: true
    phrases:
      before: ["{value}"]
      after: ["(in|for) {value}"]
      clause: ["(I like|I prefer|I'd like|I'm interested in) {value}"]
      bare: ["{value}"]
      ask: ["(what|which) {label} is {it}"]
      check: ["is {it} (a {value} one|{value}|for {value})"]
  party:
    types: [integer]
    cues: [people, persons, guests, party, attendees, participants, passengers, adults, seats, places, tickets]
    phrases:
      after: ["for {value}", "for {value} {counted}", "for {value} {counted}", "for {value} (people|of us|persons|places)", "for a (group|party) of {value}"]
      clause: ["there (are|will be) {value} of us", "we are {value}( people|)", "(it's for|I need it for) {value} {counted}"]
      bare: ["{value}( {counted}|)"]
      answer: ["{value}", "(just |){value}( {counted}| of us|)"]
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
      after: ["with (at least|no fewer than) {value} {counted}", "with {value} {counted} or more", "with a {label} of at least {value}"]
      clause: ["the {label} (should|must) be (at least {value}|{value} or more)"]
      bare: ["at least {value} {counted}"]
  budget:
    types: [integer, number]
    match: at_most
    cues: &money [price, cost, fee, fare, rent, charge, budget]
    phrases:
      after: ["(costing|that costs) (under|less than|at most) {value}( {unit}|)", "cheaper than {value}( {unit}|)"]
      clause: ["(my budget is|I can (spend|pay|afford)( up to|)|I don't want to (pay|spend) more than) {value}( {unit}|)"]
  money:
    cues: *money
    phrases:
      ask: ["how much is {it}", "how much does {it} cost", "what does {it} cost", "(how much|how expensive is {it}|what would I pay)"]
      any: ["(money is no object|I don't (mind|care) (how much|what) it costs|forget the budget)", "any {name} is fine"]
  count:
    types: [integer]
    match: equal
    phrases:
      after: ["(with|for) {value} {counted}"]
      bare: ["{value} {counted}"]
      ask: ["how many {counted} (does {it} have|are there)"]
  start:
    types: [time]
    cues: [start, starts, starting, begins, opens, opening, leaves, departs, departure]
    phrases:
      ask: ["(what time|when) does {it} (start|begin)", "(what time|when) does {it} (start|begin|kick off)", "what time is {it}( at|)",
            "(what time|when) (should|do) (I|we) (arrive|be there|turn up)"]
  end:
    types: [time]
    cues: [end, ends, finish, finishes, closes, closing, arrives, arrival]
    phrases:
      ask: ["(what time|when) does {it} (end|finish)"]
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
      after: ["(at|at|for) {value}", "with the {label} at {value}"]
      bare: ["{value}"]
      ask: ["what time is {it}"]
      any: ["any time( is fine| works|)"]
  date:
    types: [date]
    match: equal
    phrases:
      after: ["(on|on|for) {value}", "with the {label} on {value}"]
      bare: ["{value}"]
  slot:
    types: [text, integer, number, time, date]
    phrases:
      after: ["with (the |){label} {value}", "with {value} as the {label}"]
      clause: ["the {label} (is|should be|will be) {value}"]
      answer: ["{value}"]
      ask:
        - "(what is|what's) the {label} (of|for) {it}"
        - "(what is|what's|<tell>) (the|the|its) {label}"
        - "<tell> the {label} (of|for) {it}"
        - "((what|which) |what about the |){label}"
      check: ["is the {label} (of|for) {it} {value}"]
      any:
        - "any {label}( is fine| will do| works| is ok|)"
        - "(the |){label} (doesn't|does not) matter"
        - "I (don't|do not) (care about|mind) the {label}"
        - "(forget( about|)|never mind|ignore|drop|I'm flexible (on|about)|no preference (on|for)) the {label}"
    invent: ["<title>", "<word>", "<adjective> <noun>", "<word> <digit><digit>"]

# One wording each, so that a small model learns them quickly.
clerk:
  greet: Hello! What are you looking for?
  welcome: You are welcome!
  bye: Goodbye!
  reqmore: All right. What else can I do for you?
  request: Which {label} would you like?
  request_booking: What is the {label}?
  request_boolean: Would you like {label}?
  inform: The {label}{of} is {value}.
  inform_yes_has: Yes, {it} has {label}.
  inform_no_has: No, {it} does not have {label}.
  inform_yes_is: Yes, {it} is {label}.
  inform_no_is: No, {it} is not {label}.
  only_match: "The only match is {row}."
  first_match: "I found [count] matches. How about {row}?"
  next_match: "There is also {row}."
  named_match: "I found {row}."
  offerbook: Would you like to book it?
  no_match: Sorry, nothing matches that. Would you like to change something?
  book: It is booked. Your reference is [reference].
