# Pieces that other phrases name as <name>.
parts:
  want: ["I'm looking for", "I am looking for", "looking for", "I need", "I want", "I'd like", "I would like",
         "(I'm|we're) after", "we (need|want|would like)", "I'm interested in", "I'd love", "I was hoping for",
         "I'm (searching|hunting) for", "I am (also |)(seeking|in need of)"]
  wantto: ["I'd like to", "I would like to", "I want to", "I need to", "we('d| would) like to", "I'm (trying|hoping|looking) to",
           "I('d| would) love to", "I was hoping to", "I wish to", "I have to"]
  canyou: ["can you", "can you", "could you", "(can|could|would) you please", "would you", "will you", "are you able to"]
  should: ["it (should|has to|needs to|must) be", "I'd (like|prefer) it( to be|)", "I (want|need) it( to be|)",
           "the {thing} should be", "I('d| would) (like|prefer) (one|something|to be|to go)", "make sure it's"]
  have: ["do you have", "is there", "have you got", "can I get", "do you offer", "got", "do you know of", "would you have"]
  tell: ["<canyou> (tell|give|send|get) me", "(can|could|may) I (please |)(have|get)", "do you (know|have)", "tell me", "give me"]
  booking: ["a (place|spot|slot|seat|table|room|ticket)", "(tickets|seats|rooms)", "an appointment"]
  please: ["", "", "", "", " please", ", please"]
  filler: ["", "", "", "", "", "(oh|well|um|ok|hmm|right|yes|yes|no|sure|actually), "]
  lead: ["", "", "", "", "and ", "(ok|great|nice|sounds good|hmm|maybe|cool|first|also|sorry|thanks), ", "so ",
         "(yes|yes please|sure|no|actually)(,|.) ", "(that (sounds|is) (good|great|interesting|fine)|perfect|that might work)(,|.|!) "]
  hmm: ["", "", "", "(hmm|hm|ok|not sure|meh|actually|maybe|no), "]
  then: ["", "", "(ok|okay|hmm|well|alright|in that case|no|fine), ", "then "]
  oops: ["actually(,|)", "actually(,|)", "sorry,", "no,", "no(,|.)", "wait,", "oops,", "on second thought(s|),", "no wait,", "no, sorry,"]
  pleased: ["", "", "", "(great|perfect|ok|okay|lovely|nice|good|sounds good|brilliant|cool|that works|fine)(,|.|!) ",
            "(yes, |)that (sounds|is|will be|would be) (good|great|perfect|fine)(,|.|!) "]
  "yes": ["yes", "yes", "yes", "yes", "yeah", "yep", "sure", "ok", "okay", "(absolutely|of course|yup|alright)"]
  it: ["it", "it", "it", "it", "that", "that one", "that one", "this one", "(the|that|this) {thing}"]
  staff: ["a (real |)(person|human)", "(someone|somebody)( real|)", "(an agent|an operator|a manager|customer service)", "a member of staff"]
  place: ["place", "place", "spot", "option"]
  me: ["I'm", "I am", "I'll be", "I will be", "we're", "we will be"]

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
