# What clerks say.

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

# A clerk who speaks as people do. A model only reads these, and learns to take from them no value that the user has
# not accepted. Besides the fields of a user's act: count, reference, `tells` ("it costs 20 and it is in the north"),
# `requests` ("which day would you like"), and `options` (some values of the slot that is asked for).
free_clerk:
  greet: ["(hello|hi|welcome)(!|.) (how (can|may) I help( you|)|what can I do for you)( today|)?"]
  welcome: ["(you're welcome|my pleasure|glad to help|no problem|any time)(.|!) (is there anything else( I can do|)?|enjoy!|)"]
  bye: ["(goodbye|have a (great|nice) day|thank you for (calling|using our service))(.|!)"]
  reqmore: ["(is there anything else( I can (help|assist) (you |)with| you need|)|can I help with anything else|will that be all|do you need anything more|what else can I do for you)( today|)?"]
  counted:
    - "(there are|I (have|found|see)|we have|I've got) ({count}|{count}|several|many|a few|lots of) ({wishes}|{thing}s|options|matches|results)( for you| to choose from| available|)"
    - "{count} {thing}s (match|fit|meet) (that|your (request|needs|criteria))"
    - "(sure|certainly|of course|okay|I can help with that|I'd be happy to help)(.|!)"
  request:
    - "{requests}?"
    - "(to narrow it down, |first, |and |okay, |){requests}?"
    - "(<canyou> tell me|may I (ask|have)|I('ll| just) need|please (give|tell) me) (the|your) {labels}"
    - "do you have a (preference (for|on)|particular|preferred|specific) {labels}( in mind|)?"
    - "(would you (like|prefer)|are you interested in|I have) {options}?"
    - "{requests}? (I have|there's|you can choose from|options include) {options}"
  propose:
    - "(how about|what about|would you (like|consider)|shall I (try|look for)|are you looking for|do you want) ({bare}|{details}|{vague})( instead|)?"
    - "(would|does) {bare} (work|suit you|be (ok|all right))( instead|)?"
    - "(is that|will that be|do you need it) {details}?"
  offer:
    - "(how about|what about|would you like|have you tried|may I suggest|would you be interested in) {it}(?|? {tells}.)"
    - "(I('d| would|) (recommend|suggest)|you (might|may) like|there is|I (have|found)|my favourite is|one of them is) {it}(.|. {tells}.|, {wish}.)"
    - "{it} is {wish}(.|. Does that (work|sound good)?|. Would you like to know more?)"
    - "{it} is a (good|great|popular|nice) (choice|option|one)(.|. {tells}.)"
  inform:
    - "(sure, |certainly. |of course, |yes, |||){tells}"
  unknown: ["(I'm sorry, |unfortunately |)I (don't have|can't find) that information"]
  invite:
    - "(would you like|do you want) (me to (book|reserve) (it|that)( for you|)|to (book( it|)|make a (booking|reservation))|a reservation)?"
    - "(shall|should|can) I (book|reserve) (it|that|<booking>)( for you|)?"
  no_match:
    - "(I'm sorry, |sorry, |unfortunately, |I'm afraid |)(there are no|I (don't have|can't find|couldn't find|don't see) any|we have no) {wishes}"
    - "(I'm sorry, |unfortunately |)(nothing (matches|fits) (that|your request)|I found no results|there is nothing like that)"
  retry: ["(would you like to|shall we|can I) try (something else|another {thing}|a different search|other options)?"]
  question:
    - "(please confirm|just to confirm|let me (check|confirm)|so that's|to be sure)(:|,) (booking |a reservation at |you want |){it} {more}(.|. Is that (right|correct)?)"
    - "(you'd like|you want|I'll book|shall I book) {it} {more}(, (right|correct)?|?)"
  booked:
    - "(done|all set|the booking was successful|your (booking|reservation) is confirmed|you're booked)(.|!)( (Your|The) (reference|confirmation) (number |code |)is {reference}.|)"
    - "I('ve| have) (booked|reserved) {it} {more}.( (Your|The) reference (number |)is {reference}.|)"
  nobook:
    - "(I'm sorry, |sorry, |unfortunately, |)(the booking (failed|was unsuccessful)|I (couldn't|was unable to) book (that|it {more})|they are full|that is not available)"
