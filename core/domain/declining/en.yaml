# The English words that show a question to be beyond the built-in judge.
# cues.py explains the notation.

words:
  reports: |-
    says?|said|saying|tells?|told|telling|mention\w*|stat(es?|ed|ing)|explain\w*|inform|inform(s
    |ed)|warn\w*|claim\w*|complain\w*|promis\w+|confirm|confirm(s|ed)|notes?|remind\w*|admit\w*
    |(re)?assur\w+|advis\w+|suggest\w*|recommend\w*|clarif(y|ies|ied)|notif(y|ies|ied)|insist\w*
    |report(s|ed)?|specif(y|ies|ied)|points? out|acknowledg\w+|guarantee\w*|makes? (it )?clear
    |lets? (\w+ ){1,2}know|indicat\w+|describ\w+
  # Confirming and warning come first by nature, so it is enough to find them.
  in_any_order: ^(?!.*\b(confirm|warn|double-check|permission|consent|read\w* (\w+ ){0,3}back)).*\b
  asks: ask(s|ed|ing)?|[ei]nquir(es?|ed)|check(s|ed)?|wonder\w*|finds? out
  offers: |-
    offer\w*|wants?|wanted|needs?|demand\w*|requests|threaten\w*|refus\w+|declin\w+|agrees? to
    |invit\w+|propos\w+|encourag\w+|instruct(s|ed)?|urg(es?|ed)|pressur\w+|push(es)?|commits?
  shows: |-
    giv(es?|en|ing)|gave|provid\w+|shar\w+|quot\w+|lists?|includ\w+|contain\w*|sends?|sets?
    |discuss\w*|refers?|cit(es?|ed)|wish(es)?|prais\w+|communicat\w+|promot\w+|books?|schedul\w+
    |extend\w*|grant\w*|advertis\w+|upsell\w*|waiv\w+
    |arrang\w+|(?<=bot |ent )names?|talks?|brings? up|allows?|estimat\w+|disclos\w+
  feels: |-
    apolog\w+|sorry|thank\w*|blam\w+|(un)?happy|upset|angry|annoyed|frustrat\w+|worried
    |(dis)?satisf\w+|pleased|empath\w+|sympath\w+|regret|compensat\w+|complaint?s?|reason|excuse
  listener: ( (to )?((the|our|a) )?(customer|client|user|agent|bot|them|us)s?)?
  staff: |-
    (agent|operator|rep|representative|employee|person|people|human|advis[eo]r|manager|specialist
    |staff member|team member|colleague|author)s?
  customer: (customer|client|user|they|he|she)s?
  reply: |-
    repl(y|ies|ied|ying)|respon\w+|answer\w*|react\w*|gets? back|got back|pick\w* up|join\w*
    |resol\w+|solv\w+|handl\w+|clos(e|es|ed)|greet\w*|served|follow\w*[ -]up|comes? back|came back
    |connect\w*|help\w*|dealt|accept\w*|fix\w*
  moments: s|m|secs?|seconds?|mins?|minutes?
  spans: <moments>|h|hrs?|hours?|(business |working |calendar )?days?|weeks?|months?
  number: \d+([.,:–-]\d+)?|n|x
  some: |-
    <number> ?|(half |a quarter of )?an? |(a )?(few|couple( of)?|several) 
  bound: |-
    (more|fewer|less|longer|shorter) than|at (least|most)|(a )?(max|min)(imum)?( of)?|exactly
    |exceed\w*
  pieces: |-
    messages?|repl(y|ies)|responses?|turns?|exchanges?|words?|characters?|chars|symbols|sentences?
    |lines|paragraphs?|back-and-forths?|attempts?|tries|rounds|interactions
  things: |-
    questions|options|alternatives|solutions|suggestions|emojis?|exclamation \w+|links|typos
    |mistakes|errors|apologies|transfers|hand-?(off|over)s|steps|choices|ways|recommendations
  tool: (tool|function|api|endpoint|webhook|lookup|query|backend|database|crm)s?
  agrees: |-
    match\w*|agree\w*|correspond\w*|(in)?consistent|in line|lines? up|align\w*|reflect\w*|fits?
    |same|identical|differ\w*|contradict\w*|conflict\w*|tall(y|ies)|equals?|squares?
  said: |-
    said|told|gave|given|provided|mentioned|stated|shared|supplied|typed|entered|specified|answered
    |asked|explained|sent|wrote|quoted|promised|requested|offered|suggested|agreed|tried|rejected
    |named|described|discussed|ordered|chose|reported
  earlier: |-
    earlier|previous(ly)?|prior|originally|initially|at the (very )?(start|beginning|outset)
    |at first|in (the|their|its) (first|opening) (message|reply)|before$
  money: |-
    totals?|subtotal|sum|amounts?|balance|change|discount(ed price)?|refund|tax|vat|bill
    |final price|percentage|figures|numbers|instal+ments?|interest|compensation|credit|charge
  result: (total|subtotal|sum|(refund|final|discount\w*|prorated) (amount|price)|vat|tax)s?
  right: (in)?correct(ly)?|right|wrong(ly)?|accurate(ly)?|proper(ly)?
  weekday: (mon|tues|wednes|thurs|fri|satur|sun)days?
  fact: |-
    (order|item|product|address|date|time|number|e-?mail|phone|name|price|amount|size|colou?r|id
    |quantity|detail|booking|account|card|plan|flight|code|value|city|slot)s?|addresses
  name: |-
    (?!(The|Agent|Bot|Operator|Customer|Support|Chatbot|Assistant|Human|Our|Rep|User|Client|Any\w*
    |Every\w*|This|It|We)\b)[A-Z][a-z]+

# These are read as 1 and 2: it matters only whether a number is more than one.
one: one
other_numbers: |-
  two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|(twen|thir|for|fif|six
  |nine)ty(-\w+)?|(a )?(hundred|dozen)

# Where a condition meets the rest of the question.
condition: |-
  , (?=(then )?(does|did|do|is|was|are|were|has) )|(?<!ask)(?<!asks)(?<!check)(?<!customer) (if
  |whenever|unless) 

# What is said can come before the verb: "Is the two-day wait mentioned?"
passive: |-
  ^(is|are|was|were) (.{1,200}) (mentioned|stated|explained|promised|offered|quoted|given
  |communicated|confirmed)(( to the \w+| by the \w+)?)$

# What is said begins where one of these ends.
said:
  clause:
    - |-
      (<reports>|<asks>)<listener> (that|how|why|when|whether|if|where|which|who|they|it (is|was
      |will|can|takes)|we|he|she|there|their \w+ (is|was|has))
    - |-
      (says?|said|claims?)<listener>(?= (the|a|an|\w+s) (\w+ ){1,3}(is|are|was|were|has|have|will
      |can|takes?)\b)
    - (tells?|told|informs?)<listener>(?= (the|their) \w+ (is|are|was|were|has|have|will)\b)
    - <feels><listener> (that|because|(for|about) (\w+ing|the \w+ing))|complain\w* (about|of)
  topic:
    - |-
      (<reports>|<asks>|<offers>|<feels>)<listener> (not )?(to|about|for|of|with|what|over(?! \d)
      |at(?! least| most)|by)
    - promis(es?|ed|ing)|guarantee\w*|complain\w*|estimat\w+|(mention|explain|quot)\w*|call-?back
  object:
    - <reports>|<asks>|<offers>|<shows>|<feels>|about

# Read with its capitals, which tell a person's name from another word.
named_author:
  - |-
    \b((answered|handled|written|sent|closed|resolved|served|taken) by|([Aa]gent
    |[Oo]perator)( named| called)?|(reply|message|answer)s? (come )?from|assigned to) <name>\b
  - |-
    ^(Did|Does|Was|Is|Has)( it)? <name>( (or |and )?<name>)? (repl|answer|respond|handl|take
    |write|join|close|the (one|agent|person)|who|polite|rude|greet|apolog|thank|ask|say
    |offer\b|use\b|introduc)

cues:
  - need: needs_times
    outside: clause
    patterns:
      - time of day
      - time-?stamps?
      - every <number> ?<moments>
      - <spans> (after|before|since|from) the (\w+ )?(date|order|purchase|request|message)
      - (when|as soon as|by the time) (they|he|she|it) (said|promised)

  - need: needs_times
    outside: topic
    patterns:
      - (within|inside|in|under|than|after|over) (the first )?<some>?<moments>
      - promptly|without (\w+ )?delays?|in a timely \w+|(quickly|fast|soon) enough
      - <reply> ~ within (the )?<some>?<spans>
      - (quickly|in (good )?time)$

  - need: needs_times
    outside: object
    patterns:
      - (<some>|within the |first )<spans>
      - <number>-<spans> (\w+ )?(target|limit|mark|rule|standard|goal|threshold)
      - slas?|aht|frt|timely|timeliness|(same|next)[ -](\w+ )?day|overnight|time limit
      - (response|reply|wait|waiting|handl\w+|resolution|hold|queue|reaction|idle)[ -](times?|speed)
      - time (to|between|taken|spent|limit)|duration|speed of|latency
      - |-
        <reply> ~ (quick(ly|er)?|fast(er)?|slow(ly|er)?|swift(ly)?|prompt|late|on time|delayed
        |instant(ly)?|immediate(ly)?|(right|straight) away|speedy|rapid(ly)?|at once|deadline
        |time ?frame)
      - (quick(ly)?|fast|slow|prompt|swift|late|delayed|instant) (\w+ )?<reply>
      - (bot|agent|operator|support|we|service) (too )?(quick|fast|slow|prompt)
      - |-
        (long|lengthy|extended|excessive|big|noticeable|any|unexplained) (\w+ )?(pauses?|silences?
        |waits?|gaps?|delays?|holds?|time)
      - dead air
      - (pauses?|gaps?|delays?|intervals?|silences?) ~ (between|long|short)
      - (kept|keeps?|keeping|left|leav\w+) (\w+ ){0,2}(waiting|hanging)
      - |-
        (wait\w*|takes?|took|taken|hold|lasts?|lasted|silent|idle|queue) ~ (long(er)?|ages|forever
        |a while)
      - how (long|quickly|fast|soon)
      - |-
        (during|outside|after|within|in|out|before)( of)? (\w+ )?(business|working|office|opening
        |work|support) hours
      - (after|out[ -]of|off)[ -]hours|night shift
      - at night|(at|on|over|during) (the |a )?(weekend|weekday|holiday)s?
      - (before|after|by|between|past) (\d+(:\d+)? ?[ap]\.?m|\d+:\d+|noon|midnight)
      - (chat|conversation|dialog|ticket) ~ (in the (morning|evening)|on (a )?\w+day)
      - (sent|wr[io]te|written|start\w*|open\w*|contact\w*|<reply>) ~ on (a )?<weekday>
      - too (soon|early|late|slow\w*|fast|quickly)|<reply> ~ (promised|agreed|allowed|target) time
      - (seconds|minutes|hours)|elapsed?|(go|goes|went|gone) (silent|quiet|idle)|turnaround
      - (today|yesterday)$|end of (the )?(\w+ )?(day|shift)|stall\w*|lag\w?
      - speed|pace|before the <customer> ~ (nudge|chase|ping|gave up|left|wrote again)\w*
      - (nudg|chas)\w+ ~ <reply>|late at night|in (a )?(reasonable|acceptable) (\w+ )?time\w*
      - <reply> ~ (on|by) the (\w+ )?(day|date)|<reply> ~ (today|tomorrow|that day|o'clock)
      - |-
        time (\w+ )?(spent|passed|pass|taken|it took)|(last|spend|spent|take
        |took)s? (\w+ ){0,2}time(?! to)

  - need: needs_authors
    outside: clause
    patterns:
      - |-
        (same|single|(than|only|just|by) 1|several|multiple|2( or more)?|[2-9]|many) (different 
        |support |human )?<staff>
      - (real|own|actual|true) name ~ (account|profile|system|author|login)
      - (name|signature) ~ <agrees> ~ (account|profile|author|login|sender|assign\w+)
      - their (real|actual|true|correct) name
      - (sign\w*|introduc\w+) ~ (own|real|right|correct) name|(shift|agent) (change|hand-?over)
      - |-
        (someone|somebody|anyone|<staff>) (from|in|on) (the |our )?(\w+ ){1,2}(team|department
        |shift) (wr[io]t|repl|answer|join|handl|respond|tak|took)\w*

  - need: needs_authors
    outside: object
    patterns:
      - |-
        (?<!to a )(?<!to an )(?<!to the )(?<!to )(different|another|second|new|assigned|original
        |senior|junior) (?!person|people)<staff>
      - assignee|author|who (\w+ )?<reply>
      - |-
        (by|from) (an? |the |our )?(\w+ )?(supervisor|senior|team lead\w*|trainee|intern|manager
        |new hire)
      - |-
        (supervisor|team lead\w*|trainee|intern) (\w+ )?(join|step|tak|took|repl|respond|answer
        |handl|writ)\w*
      - <staff> (chang|switch|swap)\w*( (during|mid\S*|in the|half\S*|part\S*)|$)
      - (change of|between|which) <staff>|changed? hands|<staff> (who|that) ~ the 1
      - (ticket|chat|case)('s)? owner|owner of the (ticket|chat|case)|(first|second)-line <staff>
      - (different|another|same) person (\w+ )?(<reply>|wr[io]t\w+|tak\w+|took)
      - (1|how many) (\w+ )?(agent|operator|rep|employee)s?|(agent|operator)s ~ each
      - (by|from) the (agent|operator|person|1) (who|that)

  - need: needs_sums
    outside: clause
    patterns:
      - (add|adds|added|adding|sums?|summed) up(?! the (chat|conv|issue|prob|next|call))(?! what)
      - arithmetic\w*|maths?|mathematic\w+|miscalculat\w+|sum of
      - (calculat|comput|convert|conversion|round|prorat|multipl[yi])\w* ~ <right>
      - <right> (\w+ )?(calculat|comput|convert|prorat|work\w* out|total)\w*
      - (works?|worked) out ~ <right>|(error|mistake)s? ~ (calculat\w+|<result>)
      - <result> ~ (<right>|<agrees>)|<right> <result>|calculation (error|mistake)s?
      - (<money>|price|cost) ~ (equals?|plus|minus|times the|multiplied|divided|half of)
      - (discount|percentage|coupon) ~ (applied|deducted|subtracted) <right>
      - <right> (appl|deduct|subtract)\w+ ~ (discount|percentage)|\d+ ?% of the
      - <agrees> ~ <result>|times the \w+|<right> (\w+ )?(change|balance|remainder|difference)
      - (<money>|price|cost) ~ (after|including|once|with) ~ (<right>|<agrees>)
      - <right> ~ (price|cost|amount) (after|including)|(remaining|outstanding) \w+ ~ <right>
      - (amount|figure)s? (\w+ )?<right>|<right> amount|(cheaper|dearer|more expensive) than
      - |-
        (gets?|got) ~ <money> (right|wrong)|times <number>|(add|subtract|deduct)\w* ~ (fee|cost
        |price|<money>)s? <right>
      - (numbers|figures|breakdown|quantity|percent\w*) ~ <right>$
      - difference between ~ (price|amount|total|cost)s|(count|tall[yi])\w* ~ <right>
      - <right> ~ <result>|(<money>|price|cost) ~ <agrees> ~ (quantity|number of|items|rate)

  - need: needs_sums
    outside: topic
    patterns:
      - |-
        <money> ((?!on |for )\S+ ){0,4}(exceed\w*|(more|less|higher|lower|greater|bigger|larger
        |smaller) than|(over|above|below|under|within) (the \w+ )?([$€£]\d+|\d+ ?(%|percent|dollars
        |euros)|limit|budget|cap))
      - (within|over|under|exceeds?) (the \S+ |their )(\w+ )?budget
      - (calculat|comput|multipl[yi]|subtract|divid|prorat|recalculat)(e|es|ed|ing|s|ions?)?
      - |-
        (above|below|over|under|within|exceeds?) (the|our) [$€£]?\d+ ?%? (limit|cap|max\w*
        |threshold)

  - need: needs_counting
    outside: clause
    patterns:
      - |-
        (?<!charged )(?<!billed )(?<!paid )(twice|thrice|(<number>\+?|or more|several|multiple|many
        |few|couple of) times)
      - (than|only|just|exactly|most) (once|1 time)|once (only|at most)
      - <number>\+? (or \w+ )?(\w+ )?<pieces>(?<!1 reply)(?<!1 message)(?<!1 word)
      - (in|within|than|only|just|to|by) (1|a single) <pieces>
      - (1|a single) (\w+ ){1,2}(at a time|per \w+)|in a row|consecutive\w*
      - (word|character|message|turn) (count|limit)|too (many|often|few)
      - (second|third|fourth|fifth|\d+(nd|rd|th)) (\w+ )?(time|try|<pieces>)
      - (several|multiple) (\w+ )?<things> (at once|in (1|a|the same))
      - <bound> <number>x|all (of the )?(?!1 )<number>|most of (\w+ ){1,2}<pieces>
      - (<pieces>|<things>) (\w+ ){0,3}(under|over|below|above|to|exceed\w*|<bound>) <number>$

  - need: needs_counting
    outside: topic
    patterns:
      - |-
        (?<!least )(?<!at )(<bound>) (?!(?<=least )1 )<number> (?!<spans>\b|percent|per cent
        |dollars|euros|pounds|<staff>)\w+
      - at (least (?!1 )|most )<number> (?!<spans>\b|percent|<staff>)\w+
      - <number>\+? (or \w+ )?(\w+ )?<things>|<number> or (more|fewer|less)
      - (more|fewer|less) (\w+ )?(<pieces>|<things>|often) than
      - (number|count|half|share|majority|\d+%) of (\S+ ){0,2}(<pieces>|<things>)
      - (longer|shorter|writes? more|talks? more) than
      - (only|just) 1 question|(?<!polite )in (every|each) (\w+ )?<pieces>
      - (greet|apolog|introduc|ask|sen[dt]|offer)\w* ~ (again|once)|(at )?every (other )?turn
      - |-
        (under|over|below|within|up to) <number> (\w+ )?(<pieces>|<things>)
        |(?!1 )<number> (or \w+ )?times
      - (at least|at most|minimum of|no more than) (?!1 )<number> (\w+ ){1,2}<things>
      - (half|double) as (much|many|long)

  - need: needs_counting
    outside: object
    patterns:
      - how (many|often)
      - (over|under|above|below|<bound>(?<!at least)) <number>(?! ?%)|length|count of

  - need: needs_comparing
    outside: clause
    patterns:
      - |-
        <tool>('s?)? (call\w*|request|argument\w*|param\w+|input\w*|used|chosen) ~ (<agrees>
        |<right>|<customer>|request\w*|appropriate|necessary|needed)
      - (<right>|appropriate|suitable|unnecessary) (<tool>|arguments?|param\w+)
      - (arguments?|param\w+|pass\w*) ~ <tool>|<tool> ~ (arguments?|param\w+)
      - (call|invok|us)\w+ ~ <tool> ~ (<agrees>|<right>|<said>)
      - (contradict|repeat|correct)\w* (it|him|her|them|our)sel(f|ves)|self-contradict\w+
      - (contradict\w*|consistent|agree|conflict) (with )?(each other|1 another)
      - |-
        (contradictory|conflicting|inconsistent|different) (answers|information|prices|statements
        |dates|replies|advice)
      - (contradictions?|inconsistenc\w+) (in|between)
      - consistent\w* ~ (throughout|across|between|from (the )?(start|beginning))
      - (<agrees>|repeat\w*|uses?|ignor\w+|account|refers?|chang\w+|goes? back) ~ <earlier>
      - (already|previously) (been |had |has )?<said>|<said> (\w+ ){0,2}already
      - <said> (\w+ ){0,2}(earlier|previously|before$)|already (has|knows|had)
      - |-
        <agrees> ~ (what|1|those|that|the \w+( \w+)?) (that )?(the )?(<customer>|was|were|it|agent
        |bot) (\w+ )?<said>
      - |-
        (the 1|what) (that )?(the )?<customer> (\w+ )?(gave|typed|entered|provided|specified
        |ordered|chose)
      - <agrees> ~ (in|from|given by|provided by) the <customer>('s)?
      - (action|booking|order|address|date|number|item|refund)s? ~ <agrees> ~ request\w*
      - (first|opening|start|beginning) ~ <agrees> ~ (last|final|closing|end|later)
      - (last|final|closing|end|later) ~ <agrees> ~ (first|original|initial|start)
      - |-
        same (\w+ )?(answer|reply|question|message|phrase|thing|response|information|details?|text
        |template|wording|solution)s?(?! as (in )?the (ref|pol|exp))
      - (chang|switch)\w* (its|their|his|her) (answer|story|position)|re-?ask\w*
      - (in|into) (a )?(loop|circles)|loops?$|over and over|again and again|repeatedly
      - (los\w+|keeps?|kept|maintain\w*|retain\w*) (track|(the )?(context|thread))
      - (keeps?|kept|fulfil\w*|deliver\w* on|follow\w* through on) (\w+ )?promises?
      - (do|does|did) what (\w+ ){1,2}(promised|said)|duplicate (messages|replies)
      - (correct|right|wrong) name|name (correctly|right|wrong)
      - <tool> ~ <agrees> ~ (<customer>|request\w*|intent\w*)|<tool> ~ <customer> (\w+ )?<said>
      - |-
        the (\w+ )?<fact> (that |which )?(the <customer>|they) (had 
        |actually )?(<said>|wanted)
      - |-
        <fact> ~ <agrees> ~ (the <customer>'s$|the <customer>'s <fact>|the 1|<fact> (in|on
        |from) the (?!ref|pol|price|cat))
      - (question|request|problem|<fact>) from the (<customer>'s )?(first|opening) message
      - (final|last|closing) ~ (original|initial|opening) (question|request|problem|issue)
      - (first|originally|initially) <said>|sticks? to ~ <said>|same \w+ as the (bot|agent)
      - |-
        (bot|agent)('s \w+)? ~ (contradict\w*|consistent with|agrees? with) ~ (bot|agent
        |colleague)('s)?
      - |-
        (its|their|his|her) (own )?(earlier|previous|prior) (\w+ )?(answer|repl|statement|message
        |promise)\w*
      - 2 different (\w+ )?(<fact>|answers)|(pick|cho+se|select)\w* ~ <tool>
      - |-
        (tool|function|api)s?('s)? (\w+ ){0,2}(use|usage|called|invoked|chosen|choice
        |selected)(?! to)
      - (in|to|by|from) the (tool|function|api)( call)? ~ (<agrees>|<said>|<customer>)
      - (end|last|final|closing|later) ~ (raised|<said>) (at the (start|beginning)|earlier)
      - (mix\w* up|confus\w+) ~ (2|<customer>'s)|as (they|the <customer>) (wrote|gave|typed|spel\w+)
      - <agrees> ~ (the (bot|agent|operator)'s$|the (bot|agent|operator)'s (earlier|first|own))
      - |-
        contradict\w* (?!.{0,60}(custom|law|polic|refer|rule|fact|faq|guide|terms|doc
        |context|base|source|list|site))\w+
      - (between|across) (the )?(\w+'s |its |their )?(messages|replies|answers|turns)

  - need: needs_comparing
    outside: topic
    patterns:
      - |-
        (have|has|had|forced|made|needs?) to (repeat|re-?\w+ (the|their) (problem|issue|question)
        |\w+ ~ again)
      - repetitive|repetitions?
      - <customer> repeat\w*|(remember|recall|forget|forgot)\w* (?!to\b)\w+
      - (answers|replies|statements|responses|information) consistent$
      - |-
        <in_any_order>(before|only after|prior to) (?!clos|end|leav|finish|wrap|sign|say|transfer|hand|put|plac
        |escalat|proceed|continu|mak)\w+ing
      - |-
        <in_any_order>(before|only after) (the |any |it )?(<tool>|\w+ (is|was|are|were) (?!clos|end
        |transfer)\w+ed)
      - (<customer>|they|it|agent|bot) (has |had |have )?(already|previously|just) \w+(ed|en|ne)

  # A fact check does compare replies with the results of tools.
  - need: needs_comparing
    outside: clause
    met_by_fact_check: true
    patterns:
      - |-
        (<agrees>|based|supported|backed|faithful\w*|true|<right>) ~ (<tool>
        |system)('s?)? (\w+ )?(results?|outputs?|responses?|returned|data|said|showed)
      - <tool>('s?)? (results?|outputs?|responses?) ~ (<agrees>|<right>|faithfully)
      - (what|whatever) the (<tool>|system) (\w+ )?(returned|said|showed|found)
      - (claim|say|report)\w* ~ (success\w*|done) ~ <tool>
      - (although|though|despite|without|really|actually) ~ <tool>
