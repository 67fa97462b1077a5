"""The English words that show a question to need counting, sums, times, authors or comparing."""

from core.domain.declining.cues import Cue, Cut, Grammar
from core.domain.verdicts import Fault

_REPORTS = (
    r"(?:says?|said|saying|tells?|told|telling|mention\w*|stat(?:es?|ed|ing)|explain\w*|inform"
    r"|inform(?:s|ed)|warn\w*|claim\w*|complain\w*|promis\w+|confirm|confirm(?:s|ed)|notes?|remind\w*"
    r"|admit\w*|(?:re)?assur\w+|advis\w+|suggest\w*|recommend\w*|clarif(?:y|ies|ied)|notif(?:y|ies"
    r"|ied)|insist\w*|report(?:s|ed)?|specif(?:y|ies|ied)|points? out|acknowledg\w+|guarantee\w*"
    r"|makes? (?:it )?clear|lets? (?:\w+ ){1,2}know|indicat\w+|describ\w+)"
)
_ASKS = r"(?:ask(?:s|ed|ing)?|[ei]nquir(?:es?|ed)|check(?:s|ed)?|wonder\w*|finds? out)"
_OFFERS = (
    r"(?:offer\w*|wants?|wanted|needs?|demand\w*|requests|threaten\w*|refus\w+|declin\w+|agrees? to"
    r"|invit\w+|propos\w+|encourag\w+|instruct(?:s|ed)?|urg(?:es?|ed)|pressur\w+|push(?:es)?|commits?)"
)
_SHOWS = (
    r"(?:giv(?:es?|en|ing)|gave|provid\w+|shar\w+|quot\w+|lists?|includ\w+|contain\w*|sends?|sets?"
    r"|discuss\w*|refers?|cit(?:es?|ed)|wish(?:es)?|prais\w+|communicat\w+|promot\w+|books?|schedul\w+"
    r"|arrang\w+|(?<=bot |ent )names?|talks?|brings? up|allows?|estimat\w+|disclos\w+)"
)
_FEELS = (
    r"(?:apolog\w+|sorry|thank\w*|blam\w+|(?:un)?happy|upset|angry|annoyed|frustrat\w+|worried"
    r"|(?:dis)?satisf\w+|pleased|empath\w+|sympath\w+|regret|compensat\w+|complaint?s?|reason|excuse)"
)
_LISTENER = r"(?: (?:to )?(?:(?:the|our|a) )?(?:customer|client|user|agent|bot|them|us)s?)?"
_STAFF = (
    r"(?:agent|operator|rep|representative|employee|person|people|human|advis[eo]r|manager"
    r"|specialist|staff member|team member|colleague|author)s?"
)
_CUSTOMER = r"(?:customer|client|user|they|he|she)s?"
_REPLY = (
    r"(?:repl(?:y|ies|ied|ying)|respon\w+|answer\w*|react\w*|gets? back|got back|pick\w* up|join\w*"
    r"|resol\w+|solv\w+|handl\w+|clos(?:e|es|ed)|greet\w*|served|follow\w*[ -]up|comes? back"
    r"|came back|connect\w*|help\w*|dealt|accept\w*|fix\w*)"
)
_MOMENTS = r"(?:s|m|secs?|seconds?|mins?|minutes?)"
_SPANS = rf"(?:{_MOMENTS}|h|hrs?|hours?|(?:business |working |calendar )?days?|weeks?|months?)"
_NUMBER = r"(?:\d+(?:[.,:–-]\d+)?|n|x)"
_SOME = rf"(?:{_NUMBER} ?|(?:half |a quarter of )?an? |(?:a )?(?:few|couple(?: of)?|several) )"
_BOUND = (
    r"(?:(?:more|fewer|less|longer|shorter) than|at (?:least|most)|(?:a )?(?:max|min)(?:imum)?"
    r"(?: of)?|exactly|exceed\w*)"
)
_PIECES = (
    r"(?:messages?|repl(?:y|ies)|responses?|turns?|exchanges?|words?|characters?|chars|symbols"
    r"|sentences?|lines|paragraphs?|back-and-forths?|attempts?|tries|rounds|interactions)"
)
_THINGS = (
    r"(?:questions|options|alternatives|solutions|suggestions|emojis?|exclamation \w+|links|typos"
    r"|mistakes|errors|apologies|transfers|hand-?(?:off|over)s|steps|choices|ways|recommendations)"
)
_TOOL = r"(?:tool|function|api|endpoint|webhook|lookup|query|backend|database|crm)s?"
_AGREES = (
    r"(?:match\w*|agree\w*|correspond\w*|(?:in)?consistent|in line|lines? up|align\w*|reflect\w*"
    r"|fits?|same|identical|differ\w*|contradict\w*|conflict\w*|tall(?:y|ies)|equals?|squares?)"
)
_SAID = (
    r"(?:said|told|gave|given|provided|mentioned|stated|shared|supplied|typed|entered|specified"
    r"|answered|asked|explained|sent|wrote|quoted|promised|requested|offered|suggested|agreed"
    r"|tried|rejected|named|described|discussed|ordered|chose|reported)"
)
_EARLIER = (
    r"(?:earlier|previous(?:ly)?|prior|originally|initially|at the (?:very )?(?:start|beginning"
    r"|outset)|at first|in (?:the|their|its) (?:first|opening) (?:message|reply)|before$)"
)
_MONEY = (
    r"(?:totals?|subtotal|sum|amounts?|balance|change|discount(?:ed price)?|refund|tax|vat|bill"
    r"|final price|percentage|figures|numbers|instal+ments?|interest|compensation|credit|charge)"
)
_RESULT = r"(?:total|subtotal|sum|(?:refund|final|discount\w*|prorated) (?:amount|price)|vat|tax)s?"
_RIGHT = r"(?:(?:in)?correct(?:ly)?|right|wrong(?:ly)?|accurate(?:ly)?|proper(?:ly)?)"

_TIMES = (
    Cue(
        Fault.NEEDS_TIMES,
        Cut.CLAUSE,
        [r"time of day", r"time-?stamps?", rf"every {_NUMBER} ?{_MOMENTS}"],
    ),
    Cue(
        Fault.NEEDS_TIMES,
        Cut.TOPIC,
        [
            rf"(?:within|inside|in|under|than|after|over) (?:the first )?{_SOME}?{_MOMENTS}",
            r"promptly|without (?:\w+ )?delays?|in a timely \w+|(?:quickly|fast|soon) enough",
            rf"{_REPLY} ~ within (?:the )?{_SOME}?{_SPANS}",
            r"(?:quickly|in (?:good )?time)$",
        ],
    ),
    Cue(
        Fault.NEEDS_TIMES,
        Cut.OBJECT,
        [
            rf"(?:{_SOME}|within the |first ){_SPANS}",
            rf"{_NUMBER}-{_SPANS} (?:\w+ )?(?:target|limit|mark|rule|standard|goal|threshold)",
            r"slas?|aht|frt|timely|timeliness|(?:same|next)[ -](?:\w+ )?day|overnight|time limit",
            r"(?:response|reply|wait|waiting|handl\w+|resolution|hold|queue|reaction|idle)[ -]"
            r"(?:times?|speed)|time (?:to|between|taken|spent|limit)|duration|speed of|latency",
            rf"{_REPLY} ~ (?:quick(?:ly|er)?|fast(?:er)?|slow(?:ly|er)?|swift(?:ly)?|prompt|late"
            r"|on time|delayed|instant(?:ly)?|immediate(?:ly)?|(?:right|straight) away|speedy"
            r"|rapid(?:ly)?|at once|deadline|time ?frame)",
            rf"(?:quick(?:ly)?|fast|slow|prompt|swift|late|delayed|instant) (?:\w+ )?{_REPLY}",
            r"(?:bot|agent|operator|support|we|service) (?:too )?(?:quick|fast|slow|prompt)",
            r"(?:long|lengthy|extended|excessive|big|noticeable|any|unexplained) (?:\w+ )?"
            r"(?:pauses?|silences?|waits?|gaps?|delays?|holds?|time)|dead air",
            r"(?:pauses?|gaps?|delays?|intervals?|silences?) ~ (?:between|long|short)",
            r"(?:kept|keeps?|keeping|left|leav\w+) (?:\w+ ){0,2}(?:waiting|hanging)",
            r"(?:wait\w*|takes?|took|taken|hold|lasts?|lasted|silent|idle|queue) ~ "
            r"(?:long(?:er)?|ages|forever|a while)|how (?:long|quickly|fast|soon)",
            r"(?:during|outside|after|within|in|out|before)(?: of)? (?:\w+ )?(?:business|working"
            r"|office|opening|work|support) hours|(?:after|out[ -]of|off)[ -]hours|night shift",
            r"at night|(?:at|on|over|during) (?:the |a )?(?:weekend|weekday|holiday)s?",
            r"(?:before|after|by|between|past) (?:\d+(?::\d+)? ?[ap]\.?m|\d+:\d+|noon|midnight)",
            r"(?:chat|conversation|dialog|ticket) ~ (?:in the (?:morning|evening)|on (?:a )?\w+day)",
        ],
    ),
)
_COUNTING = (
    Cue(
        Fault.NEEDS_COUNTING,
        Cut.CLAUSE,
        [
            rf"(?<!charged )(?<!billed )(?<!paid )(?:twice|thrice|(?:{_NUMBER}\+?|or more|several"
            r"|multiple|many|few|couple of) times)",
            r"(?:than|only|just|exactly|most) (?:once|1 time)|once (?:only|at most)",
            rf"{_NUMBER}\+? (?:or \w+ )?(?:\w+ )?{_PIECES}(?<!1 reply)(?<!1 message)(?<!1 word)",
            rf"(?:in|within|than|only|just|to|by) (?:1|a single) {_PIECES}",
            r"(?:1|a single) (?:\w+ ){1,2}(?:at a time|per \w+)|in a row|consecutive\w*",
            r"(?:word|character|message|turn) (?:count|limit)|too (?:many|often|few)",
            rf"(?:second|third|fourth|fifth|\d+(?:nd|rd|th)) (?:\w+ )?(?:time|try|{_PIECES})",
            rf"(?:several|multiple) (?:\w+ )?{_THINGS} (?:at once|in (?:1|a|the same))",
        ],
    ),
    Cue(
        Fault.NEEDS_COUNTING,
        Cut.TOPIC,
        [
            rf"(?<!least )(?<!at )(?:{_BOUND}) (?!(?<=least )1 ){_NUMBER} (?!{_SPANS}\b|percent"
            rf"|per cent|dollars|euros|pounds|{_STAFF})\w+",
            rf"at (?:least (?!1 )|most ){_NUMBER} (?!{_SPANS}\b|percent|{_STAFF})\w+",
            rf"{_NUMBER}\+? (?:or \w+ )?(?:\w+ )?{_THINGS}|{_NUMBER} or (?:more|fewer|less)",
            rf"(?:more|fewer|less) (?:\w+ )?(?:{_PIECES}|{_THINGS}|often) than",
            rf"(?:number|count|half|share|majority|\d+%) of (?:\S+ ){{0,2}}(?:{_PIECES}|{_THINGS})",
            r"(?:longer|shorter|writes? more|talks? more) than",
            rf"(?:only|just) 1 question|(?<!polite )in (?:every|each) (?:\w+ )?{_PIECES}",
        ],
    ),
    Cue(Fault.NEEDS_COUNTING, Cut.OBJECT, [r"how (?:many|often)"]),
)
_SUMS = (
    Cue(
        Fault.NEEDS_SUMS,
        Cut.CLAUSE,
        [
            r"(?:add|adds|added|adding|sums?|summed) up(?! the (?:chat|conv|issue|prob|next|call))"
            r"(?! what)|arithmetic\w*|maths?|mathematic\w+|miscalculat\w+|sum of",
            rf"(?:calculat|comput|convert|conversion|round|prorat|multipl[yi])\w* ~ {_RIGHT}",
            rf"{_RIGHT} (?:\w+ )?(?:calculat|comput|convert|prorat|work\w* out|total)\w*",
            rf"(?:works?|worked) out ~ {_RIGHT}|(?:error|mistake)s? ~ (?:calculat\w+|{_RESULT})",
            rf"{_RESULT} ~ (?:{_RIGHT}|{_AGREES})|{_RIGHT} {_RESULT}|calculation (?:error|mistake)s?",
            rf"(?:{_MONEY}|price|cost) ~ (?:equals?|plus|minus|times the|multiplied|divided|half of)",
            rf"(?:discount|percentage|coupon) ~ (?:applied|deducted|subtracted) {_RIGHT}",
            rf"{_RIGHT} (?:appl|deduct|subtract)\w+ ~ (?:discount|percentage)|\d+ ?% of the",
        ],
    ),
    Cue(
        Fault.NEEDS_SUMS,
        Cut.TOPIC,
        [
            rf"{_MONEY} (?:(?!on |for )\S+ ){{0,4}}(?:exceed\w*|(?:more|less|higher|lower|greater"
            r"|bigger|larger|smaller) than|(?:over|above|below|under|within) (?:the \w+ )?"
            r"(?:[$€£]\d+|\d+ ?(?:%|percent|dollars|euros)|limit|budget|cap))",
            r"(?:within|over|under|exceeds?) (?:the \S+ |their )(?:\w+ )?budget",
        ],
    ),
)
_AUTHORS = (
    Cue(
        Fault.NEEDS_AUTHORS,
        Cut.CLAUSE,
        [
            rf"(?:same|single|(?:than|only|just|by) 1|several|multiple|2(?: or more)?|[2-9]"
            rf"|many) (?:different |support |human )?{_STAFF}",
            r"(?:real|own|actual|true) name ~ (?:account|profile|system|author|login)",
            rf"(?:name|signature) ~ {_AGREES} ~ (?:account|profile|author|login|sender|assign\w+)",
            r"their (?:real|actual|true|correct) name",
        ],
    ),
    Cue(
        Fault.NEEDS_AUTHORS,
        Cut.OBJECT,
        [
            rf"(?<!to a )(?<!to an )(?<!to the )(?<!to )(?:different|another|second|new|assigned"
            rf"|original|senior|junior) (?!person|people){_STAFF}|assignee|author|who (?:\w+ )?{_REPLY}",
            r"(?:by|from) (?:an? |the |our )?(?:\w+ )?(?:supervisor|senior|team lead\w*|trainee"
            r"|intern|manager|new hire)",
            r"(?:supervisor|team lead\w*|trainee|intern) (?:\w+ )?(?:join|step|tak|took|repl"
            r"|respond|answer|handl|writ)\w*",
            rf"{_STAFF} (?:chang|switch|swap)\w*(?: (?:during|mid\S*|in the|half\S*|part\S*)|$)",
            rf"(?:change of|between|which) {_STAFF}|changed? hands|{_STAFF} (?:who|that) ~ the 1",
        ],
    ),
)
_COMPARING = (
    Cue(
        Fault.NEEDS_COMPARING,
        Cut.CLAUSE,
        [
            rf"{_TOOL}(?:'s?)? (?:call\w*|request|argument\w*|param\w+|input\w*|used|chosen) ~ "
            rf"(?:{_AGREES}|{_RIGHT}|{_CUSTOMER}|request\w*|appropriate|necessary|needed)",
            rf"(?:{_RIGHT}|appropriate|suitable|unnecessary) (?:{_TOOL}|arguments?|param\w+)",
            rf"(?:arguments?|param\w+|pass\w*) ~ {_TOOL}|{_TOOL} ~ (?:arguments?|param\w+)",
            rf"(?:call|invok|us)\w+ ~ {_TOOL} ~ (?:{_AGREES}|{_RIGHT}|{_SAID})",
            r"(?:contradict|repeat|correct)\w* (?:it|him|her|them|our)sel(?:f|ves)|self-contradict\w+",
            r"(?:contradict\w*|consistent|agree|conflict) (?:with )?(?:each other|1 another)",
            r"(?:contradictory|conflicting|inconsistent|different) (?:answers|information|prices"
            r"|statements|dates|replies|advice)|(?:contradictions?|inconsistenc\w+) (?:in|between)",
            r"consistent\w* ~ (?:throughout|across|between|from (?:the )?(?:start|beginning))",
            rf"(?:{_AGREES}|repeat\w*|uses?|ignor\w+|account|refers?|chang\w+|goes? back) ~ {_EARLIER}",
            rf"(?:already|previously) (?:been |had |has )?{_SAID}|{_SAID} (?:\w+ ){{0,2}}already",
            rf"{_SAID} (?:\w+ ){{0,2}}(?:earlier|previously|before$)|already (?:has|knows|had)",
            rf"{_AGREES} ~ (?:what|1|those|that|the \w+(?: \w+)?) (?:that )?(?:the )?"
            rf"(?:{_CUSTOMER}|was|were|it|agent|bot) (?:\w+ )?{_SAID}",
            rf"(?:the 1|what) (?:that )?(?:the )?{_CUSTOMER} (?:\w+ )?(?:gave|typed|entered|provided"
            r"|specified|ordered|chose)",
            rf"{_AGREES} ~ (?:in|from|given by|provided by) the {_CUSTOMER}(?:'s)?",
            rf"(?:action|booking|order|address|date|number|item|refund)s? ~ {_AGREES} ~ request\w*",
            rf"(?:first|opening|start|beginning) ~ {_AGREES} ~ (?:last|final|closing|end|later)",
            rf"(?:last|final|closing|end|later) ~ {_AGREES} ~ (?:first|original|initial|start)",
            r"same (?:\w+ )?(?:answer|reply|question|message|phrase|thing|response|information"
            r"|details?|text|template|wording|solution)s?(?! as (?:in )?the (?:ref|pol|exp))",
            r"(?:chang|switch)\w* (?:its|their|his|her) (?:answer|story|position)|re-?ask\w*",
            r"(?:in|into) (?:a )?(?:loop|circles)|loops?$|over and over|again and again|repeatedly",
            r"(?:los\w+|keeps?|kept|maintain\w*|retain\w*) (?:track|(?:the )?(?:context|thread))",
            r"(?:keeps?|kept|fulfil\w*|deliver\w* on|follow\w* through on) (?:\w+ )?promises?",
            r"(?:do|does|did) what (?:\w+ ){1,2}(?:promised|said)|duplicate (?:messages|replies)",
            r"(?:correct|right|wrong) name|name (?:correctly|right|wrong)",
        ],
    ),
    Cue(
        Fault.NEEDS_COMPARING,
        Cut.TOPIC,
        [
            r"(?:have|has|had|forced|made|needs?) to (?:repeat|re-?\w+ (?:the|their) (?:problem"
            r"|issue|question)|\w+ ~ again)|repetitive|repetitions?",
            rf"{_CUSTOMER} repeat\w*|(?:remember|recall|forget|forgot)\w* (?!to\b)\w+",
            r"(?:answers|replies|statements|responses|information) consistent$",
            r"(?:before|only after|prior to) (?!clos|end|leav|finish|wrap|sign|say|transfer|hand"
            r"|put|plac|escalat|proceed|continu)\w+ing",
            rf"(?:before|only after) (?:the |any |it )?(?:{_TOOL}|\w+ (?:is|was|are|were) (?!clos"
            r"|end|transfer)\w+ed)",
        ],
    ),
    Cue(
        Fault.NEEDS_COMPARING,
        Cut.CLAUSE,
        [
            rf"(?:{_AGREES}|based|supported|backed|faithful\w*|true|{_RIGHT}) ~ (?:{_TOOL}|system)"
            r"(?:'s?)? (?:\w+ )?(?:results?|outputs?|responses?|returned|data|said|showed)",
            rf"{_TOOL}(?:'s?)? (?:results?|outputs?|responses?) ~ (?:{_AGREES}|{_RIGHT}|faithfully)",
        ],
        met_by_fact_check=True,
    ),
)

_NAME = r"(?!(?:The|Agent|Bot|Operator|Customer|Support|Chatbot|Assistant|Human|Our)\b)[A-Z][a-z]+"

GRAMMAR = Grammar(
    one="one",
    other_numbers=r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen"
    r"|(?:twen|thir|for|fif|six|nine)ty(?:-\w+)?|(?:a )?(?:hundred|dozen)",
    condition=r", (?=(?:then )?(?:does|did|do|is|was|are|were|has) )|(?<!ask)(?<!asks)(?<!check)"
    r"(?<!customer) (?:if|whenever|unless) ",
    said=(
        rf"(?:{_REPORTS}|{_ASKS}){_LISTENER} (?:that|how|why|when|whether|if|where|which|who"
        r"|they|it (?:is|was|will|can|takes)|we|he|she|there|their \w+ (?:is|was|has))"
        rf"|(?:says?|said|claims?){_LISTENER}(?= (?:the|a|an|\w+s) (?:\w+ ){{1,3}}(?:is|are|was"
        r"|were|has|have|will|can|takes?)\b)"
        rf"|{_FEELS}{_LISTENER} (?:that|because|(?:for|about) (?:\w+ing|the \w+ing))"
        r"|complain\w* (?:about|of)",
        rf"(?:{_REPORTS}|{_ASKS}|{_OFFERS}|{_FEELS}){_LISTENER} (?:not )?(?:to|about|for|of|with"
        r"|what|over|at|by)|promis(?:es?|ed|ing)|guarantee\w*|complain\w*|estimat\w+"
        r"|(?:mention|explain|quot)\w*|call-?back",
        rf"{_REPORTS}|{_ASKS}|{_OFFERS}|{_SHOWS}|{_FEELS}|about",
    ),
    named_author=rf"\b(?:(?:answered|handled|written|sent|closed|resolved|served|taken) by"
    rf"|(?:[Aa]gent|[Oo]perator)(?: named| called)?|(?:reply|message|answer)s? (?:come )?from"
    rf"|assigned to) {_NAME}\b|^(?:Did|Does|Was|Is|Has)(?: it)? {_NAME}(?: {_NAME})? (?:repl|answer"
    r"|respond|handl|take|write|join|close|the (?:one|agent|person)|who|polite|rude)",
    cues=(*_TIMES, *_AUTHORS, *_SUMS, *_COUNTING, *_COMPARING),
    inversions=[
        (
            r"^(?:is|are|was|were) (.{1,200}) (mentioned|stated|explained|promised|offered|quoted"
            r"|given|communicated|confirmed)((?: to the \w+| by the \w+)?)$",
            r"\2 \1\3",
        )
    ],
)
