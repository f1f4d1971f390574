# What users say. In a phrase, (a|b|) is a, b or nothing, <name> is one of the `parts`, and {name} is a field.
# A phrase is used only where all its fields can be filled. The fields of an act:
#   thing     the domain                               it        the row: a pronoun, or its name if the act sets it
#   wish      "a pottery workshop on Tuesday"          vague     "something on Tuesday"
#   wishes    "pottery workshops on Tuesday"           described the domain's description
#   topic     "pottery on Tuesday"                     details   "on Tuesday for two"; `more` is the same, or nothing
#   clauses   "the day is Tuesday and we are two"      plain     nothing, and only if the act has no values
#   labels    "price and the room"                     question, bare, answer, any    a phrase of the slot's kind
#   questions two `question`s                          values    each value bare, in a row
#   first, second    values that are only mentioned    former    the first of them as a detail
#   unnamed   nothing, and only if no row is named     alone     nothing, and only if the schema has one domain
#   untimed   nothing, and only if no slot holds a time, which "Friday night" might contradict
user:
  search:
    - "<want> {wish}<please>"
    - "<want> {wish}<please>"
    - "<want> ({wish}|{wishes}|{vague})"
    - "<have> {wish}?"
    - "(<want>|<have>) {vague}"
    - "(find|show|get|search for|look up|please find|please locate|help me find) (me |)({wish}|{wishes})<please>"
    - "<canyou> (help me (find|locate|look for|with)|recommend|suggest|find( me|)|look for|search for|point me to|tell me about|list) ({wish}|{wishes}|{vague})?"
    - "<wantto> (find|book|get|try|reserve|look for|go to|visit|know about|search for) ({wish}|{vague})"
    - "(<want>|<canyou> give me|<have>) (some |more |)(information|info|details|help|advice|suggestions|recommendations) (on|about|with|regarding|finding) ({wish}|{wishes})"
    - "(I was wondering|I wonder|do you know|<canyou> (tell me|check|see)) (if|whether) (there is {wish}|there are any {wishes}|you have {wish})"
    - "{wish}<please>"
    - "<wantto> (try|do|get into|look at|find|get|have) (some |){topic}"
    - "(I'm|we're|my friend and I are) (interested in|into|looking for|thinking about|after|in the mood for) (some |){topic}"
    - "(do you (have|do|offer)|is there|have you got|got) (any |){topic}?"
    - "(what (do you have|have you got|is there|is available|is on|can you (suggest|recommend))|anything|got anything) {alone}{details}?"
    - "{topic}<please>"
    - "(what|which) {wishes} (do you have|are there|are available|can you (offer|recommend))?"
    - "(what|which) {thing}s (do you have|are there|are available|can you offer) {more}?"
    - "(any|are there any|do you have any|do you know (of |)any|are there|where can I find) (good |){wishes}?"
    - "<want> a {thing}(.|,) {clauses}"
    - "(<want>|<canyou> help me (with|find)|tell me about) {described} {more}"
    - "{alone}{clauses}"
    - "{alone}<wantto> (go|find something|make a (booking|reservation)|book( something|)|make an appointment) {details}"
  name:
    - "(I'm looking for|I am looking for|I'm interested in|I want|I'd like|I'm after|find|show me) {it} {more}<please>"
    - "(tell me|<canyou> tell me|I'd like to know|I want to hear|what can you tell me|do you know anything) (more |)about {it} {more}"
    - "(<have>|<want>|<canyou> (find|look up)) a (particular |specific |certain |)({thing}|place|one) (called|named|by the name of|that goes by) {it} {more}"
    - "(<want>|<wantto> find) a (particular|specific|certain) {thing}(.|,) (it's called|its name is|the name is|it is|I think it's called) {it}{plain}"
    - "(<want>|<have>|<canyou> (give me|find|look up)) (some |any |the |more |)(information|info|details) (on|about|for|regarding) (a {thing} called |the {thing} |||){it} {more}"
    - "(do you (have|know)|what about|how about|can you look up|have you heard of|<canyou> (find|check|try)) {it} {more}?"
    - "(is {it} (still |)available?|(I heard about|a friend recommended|someone told me about) {it}){plain}"
    - "(it's called |it's |the {thing} is |let's try |I was thinking of ||){it} {more}"
    - "<wantto> (go to|visit|try|check out|see|find) {it} {more}"
  inform:
    - "<filler>(ideally |preferably |and |){details}<please>"
    - "<filler>{clauses}"
    - "<filler>{clauses}"
    - "<filler><should> {details}"
    - "<filler><want> ({wish}|{vague})"
    - "<filler>(I'd prefer|I would prefer|I prefer|let's (try|go with)|I was thinking of|(please |)(look for|find|search for)) ({wish}|{vague}|{bare})"
    - "<filler>(<have>|what about|how about|are any of them) ({wish}|{vague})?"
    - "(what about|how about|anything|do you have anything|are any of (them|those)|is one of them|which ones are) ({details}|{bare})?"
    - "<filler>(I'd prefer |let's say |maybe |)({bare}|{topic})<please>"
    - "<filler>({bare}|{vague}) (would be (great|good|nice|best|fine|ideal)|sounds (good|nice)|if (possible|you have it))"
    - "<filler>{values}<please>"
  add:
    - "(also, |oh, and |and ||){clauses}"
    - "(also, |oh, and ||){clauses}( too| as well| if possible|||)"
    - "<should> {details}( too| as well|, please|||)"
    - "(ideally|preferably|hopefully|maybe|if possible,|and|make it|that would be) {details}"
    - "(I'd (also |)(like|prefer)|I (also |)(need|want)|<have>) {vague}"
  answer:
    - "{answer}"
    - "{answer}"
    - "{answer}<please>"
    - "(it's|that would be|make it|let's say|let's do|um,|sure,|ok,|yes,|probably|maybe|I'd (like|prefer)|how about|I think|please try) {answer}"
    - "{answer}(, I think| would be (great|good|nice|best)| if possible| is fine| works( for me|))"
    - "<filler>{details}<please>"
    - "<filler>{clauses}"
    - "<filler><should> {details}"
  correct:
    - "<oops> {details}( instead|)<please>"
    - "<oops> {clauses}"
    - "<oops> (make (it|that)|I meant|change (it|that) to|let's (do|try|go with)|I'd rather have|I need it) ({bare}|{details})"
    - "<then>(what about|how about|can we do|<canyou> (try|check)|try|anything|let's try) ({bare}|{details})( instead| then|)?"
    - "<then>(<have>|what about|how about|<canyou> (find|try|look for)) ({wish}|{vague})( instead| then|)?"
    - "<then>(<want>|I'll take|I'd settle for) ({wish}|{vague})( instead| then|)"
    - "(<oops>|can you make it|I'd rather have) {bare}(, not| instead of| rather than) {first}"
    - "(if {first} (isn't possible|doesn't work|is not available)|instead of {first}|forget {first}), (try|how about|let's do|I'd like) ({bare}|{details})"
    - "(can|could) (you|we|I) (change|switch) (it|that) to {bare}?"
    - "({bare}|{details}) (instead|then|would be (fine|ok)( too|))<please>"
  waive:
    - "<filler>{any}"
    - "(ok, |then |fine, |actually, |in that case |){any}"
  shrug:
    - "(no, |oh, ||)(it |that |)(really |)(doesn't|does not) (really |)matter( to me| much|)"
    - "(no, |||)I (really |)(don't|do not) (really |)(mind|care|have (a|any) preference)"
    - "(no, |||)(any|anything|either|either one|whatever|any of them)( is fine| will do| works| is ok| would be fine|)"
    - "(no preference|not fussed|I'm (easy|not picky|flexible|not particular)|I'm open to anything|I have no preference|not sure, any|that's not important)"
  suggest:
    - "(what|which( one|)) (do|would|can) you (recommend|suggest)?"
    - "<canyou> (just |)(recommend|suggest|pick|choose) (one|something|a good one|the best one)( for me|)?"
    - "(surprise me|up to you|you (choose|pick|decide)|just pick one|give me your favou(r|)ite|whatever you recommend|the first one will do|I'm not sure, any suggestions?)"
  select:
    - "(yes, |ok, |great, |||)(that|that one|this one|it) (sounds|seems|looks|is) (good|great|perfect|fine|nice|ideal|like a good choice)( to me|)"
    - "(yes, |ok, |||)(sounds (good|great|perfect)|that (works|will do|suits me|would work|should be fine)|that works for me|I like (it|that one|the sound of that)|good choice|that's the one)"
    - "({it} (sounds|seems|is|would be) (good|great|perfect|fine)|(let's go with|I'll (go with|try)|I like) {it})"
  agree:
    - "<yes>(, please|, that works|, that's (fine|right)|, let's (do|try) that|, that would be (great|fine)|, go ahead|)"
    - "(that (works|will do|would work|is fine|sounds good)( for me| too|)|sounds good|why not|that's (right|correct)|fine by me|let's try that)"
  ask:
    - "<lead>{question}?"
    - "<lead>{question}?"
    - "<lead>{questions}?"
    - "<lead>(what (is|are)|<tell>) the {labels} (of|for) {it}?"
    - "<lead>(what (is|are)|<tell>|I (just |also |only |)need|I'd like|I would like( to know|)|I'll need|please (give|send) me|just) (the|the|their|its) {labels}{unnamed}<please>"
  check:
    - "<lead>{question}?"
  another:
    - "<hmm>(<have>|can I see|<canyou> (suggest|show me|find( me|)|recommend|look for)) (another( one| {thing}| option|)|a different (one|{thing})|(something|anything) (else|different)|an alternative|some other {thing})?"
    - "<hmm>(show me|give me|find me|I'd like|I'd prefer|let's see|try) (another( one| {thing}|)|a different (one|{thing})|something (else|different)|the next one)<please>"
    - "<hmm>(what else (do you have|is there|have you got|is on|is available|can you find)|any others|(are there |do you have |)any (other|more) (options|ones|{thing}s|suggestions|choices)|what are the other options|what's the other one)?"
    - "(not that one|I don't like that one|that's not for me|I've done that one)(, what else is there?|, anything else?|. Another<please>|)"
    - "(another( one|)|next( one|)|something else|a different one|more options)<please>"
  order:
    - "<wantto> (book|reserve|arrange|order|schedule|get) {wish}"
    - "(can|could) (you|I) (book|reserve|arrange|get) {wish}<please>?"
    - "(please |)(book|reserve|get)( me| us|) {wish}"
    - "<want> {wish}<please>"
  book:
    - "<pleased>(please |)(book|reserve|book me|book us) {it} {more}<please>"
    - "<pleased>(book|reserve) {it} {more}<please>"
    - "<pleased><wantto> (book|reserve|take|sign up for) {it} {more}"
    - "<pleased>(can|could|would) (you|I|we) (please |)(book|reserve) {it} (for me |for us |||){more}?"
    - "<pleased>(I'll take|we'll take|let's (book|go with|do)|(sign|put) (me|us) (up|down) for|go ahead and book) {it} {more}"
    - "<pleased>(make|I'd like|can I make|<canyou> (make|get me)|<wantto> make|I need) a (booking|reservation) (for|at|with) {it} {more}"
    - "<pleased>(book|let's book|I'll take|please reserve) {it}(.|,) {clauses}"
    - "<pleased>(sign (me|us) up|count (me|us) in|book (me|us) in|I'd like to book|can I book|make a (booking|reservation)){unnamed} {more}"
    - "<pleased>(<wantto>|<canyou>|please) (make a (booking|reservation)|book|reserve|(book|reserve|get me|schedule) <booking>)( there|||){unnamed} {more}"
    - "<pleased>(I need|I'd like|I'll need|can I (get|have)) <booking>( there||){unnamed} {details}"
  accept:
    - "<yes>{plain}<please>"
    - "<yes>{plain}(, that would be (great|lovely)|, I would|, please do|, sounds good|)"
    - "<yes>(,|.| please,) (book it|I would|please book it|let's do it|I'll take it|go ahead|sign me up|make the reservation) {more}"
    - "<yes>(,|.| please.) (<wantto>|<canyou>|please) (book|reserve|book it|make a (booking|reservation)|book <booking>) {more}"
    - "(<yes>( please|)|that would be great|please do), {details}"
    - "<yes>( please|)(.|,) ({clauses}|{values})"
  confirm:
    - "<yes>"
    - "<yes>( please|, please|, thanks|!)"
    - "<yes>(,|) (go ahead|book it|do it|that's (right|correct|it|fine|perfect)|please do|confirm|all good|go for it|sounds good|that works)"
    - "(go ahead|please do|do it|confirm|confirmed|I confirm|correct|that's (right|correct)|that is correct|that works for me|sounds good|looks (good|right)|perfect|go for it)"
  amend:
    - "<yes>(,|) but ({details}|{clauses})( instead|)"
    - "<yes>(,|) (but|only|just|except) (make it|change it to|it should be) ({bare}|{details})"
    - "<yes>, but {bare}(, not| instead of) {first}"
  decline:
    - "(no|nope|nah|no thanks|no, thank you|not yet|not now|not at the moment|not right now, thanks|maybe later)"
    - "(no|nope), (don't|don't book it|not yet|wait|hold on|that's wrong|that's not right|I changed my mind|not right now)"
    - "(don't book it|please don't|wait, no|hold off for now|I'd rather not|I don't think so|actually no)"
    - "(no, |no thanks, |)(I don't (need|want) (to book|a (booking|reservation))( yet| now|)|that won't be necessary|I'm (just|only) looking( for now|)|I'm not ready to book)"
  change:
    - "(actually, |sorry, |oh, ||)(<canyou>|can I|<wantto>|please) (change|move|switch|update) (it|that|my booking|the (booking|reservation)) to {bare}( instead|)"
    - "<oops> (make (it|that)|can you make (it|that)|it should (be|have been)) ({bare}|{details})( instead|)"
    - "(I made a mistake|plans have changed|I need to change my booking|one change)(,|.) ({clauses}|{details}|{bare}, not {first})"
  cancel:
    - "(actually, |sorry, |||)(please |<canyou> |<wantto> |I have to |)cancel( it| that| my (booking|reservation)| the (booking|reservation|{thing})|)<please>"
    - "(I can't (make it|come)( after all|)|something came up|I changed my mind)(,|.) (please |)(cancel( it| the booking|)|call it off|remove my booking|drop the reservation)"
    - "(call it off|take me off the list|I (don't|no longer) (want|need) (the|my) (booking|reservation)|undo that booking|delete my reservation)"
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
    - "(what are the (latest |)(headlines|scores|lottery numbers)|who wrote that song|recommend a good (novel|podcast|series)|help me with my (homework|code|essay)|write an email to my landlord)?"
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
    - "(hi|hi|hello|hello|hey|hi there|hello there|good (morning|afternoon|evening)|hiya|greetings)(,|!|.)"
  thanks:
    - "(great, |perfect, |ok, |lovely, |brilliant, |wonderful! |no, |that sounds great. |||)(thanks|thank you)( a lot| very much| so much| for (your|all the) help| for the information|||)(!|.)"
    - "(cheers|many thanks|much appreciated|thx|that's great, thanks|you've been (a big help|very helpful)|I appreciate (it|your help))(!|.)"
  bye:
    - "(bye|goodbye|bye for now|see you|have a (nice|good|great) (day|evening)|good night|you too)(!|.)"
    - "(no, |no thanks, |nope, |yes, |I think |||)(that's (all|it|everything)|that (will|should) be (all|it)|that is all)( I need(ed|)| for (now|today)| today|)(, bye|, goodbye|, thanks||)"
    - "(no, |)(nothing else|I'm (done|all set|good)|I have everything I need|you've covered everything)(, bye|, thanks|)"

# Sentences that carry nothing, and stand before or after an act now and then.
before:
  search: &chatter
    - "(I'm|we're|I am|my family is) (planning a (trip|visit|day out|weekend)|coming to town|visiting|new (here|in town)|in town|here on business|staying nearby)( soon| with friends| for a while||)"
    - "(<canyou> help me( out| with something|)?|I need (some |your |a bit of |)help|I hope you can help|quick question|sorry to bother you|I have a question)"
    - "(it's|we're celebrating) my (birthday|anniversary|friend's birthday|new job)"
    - "(I'm (so |really |)(excited|bored|hungry|tired|in a hurry)|it's been a long week|I've heard good things|my (sister|colleague|partner) is visiting|I've never done this before)"
  name: *chatter
  order: *chatter
  correct: ["(that's (too bad|a shame|a pity|disappointing)|oh no|oh well|hmm|no problem|I see|that's (ok|fine)|I changed my mind)"]
after:
  search: &pleas
    - "(can you help( me|)( with that|)|is that possible|what do you have|what are my options|do you have (anything|something) like that|any ideas|are there any|is there one|what's available)?"
    - "(thanks|thank you|thanks in advance|any help is welcome|let me know what you find)"
  name: ["(can you help( me|)( with that|)|do you know it|have you heard of it|is it in your system|what can you tell me about it)?"]
  inform: *pleas
  correct: *pleas
  book: &receipts
    - "(I'll (also |)need|please (send|give) me|<canyou> (give|send) me|may I have|and) (the|a) (reference|confirmation|booking) (number|code)( too| as well||)"
    - "(thanks|thank you|is that possible?|can you do that?)"
  accept: *receipts
  ask: ["(thanks|thank you|that's all I need|just so I know|I'd like to write it down)"]
