/** The English that tells a verdict from a mention of one. */

/** A pattern for any of the comma-separated phrases, themselves patterns, at the start of a text. */
const startsWith = (phrases: string, end = "\\b"): RegExp =>
  new RegExp(`^(?:${phrases.trim().split(/,\s+/).join("|").replaceAll("'", "['’]")})${end}`, "i");

// What follows the verdict word

/** "FAIL because…" */
export const joinedReason = startsWith(`because, since, due to, owing to, with, overall, after, despite, but, though,
  although, from me, as (?:is|written|the|it), for (?:now|this|the|me|merge), on (?:the|this|security|correctness)`);

/** "FAIL 2 issues", "FAIL [high] …" and "FAIL a.ts:4 leaks" */
export const finding =
  /^(?:missing|critical|high|medium|low|major|minor|P\d) |^\d+ (?:issue|finding)|^[\w./-]+:\d+:? [a-z—–-]/;

/** "PASS means…" */
export const mention =
  startsWith(`is, isn't, was, are, has, means?, would, will, should, could, can, cannot, may, might,
  must, does, requires?, needs?, or, and, vs, seems?, here, only (?:if|when|applies|means), when, in, to, count, rate, lines?, cases?, verdicts?,
  status, appears?, indicates?, criteria, applies, depends, results?, output, gets?, \\w+ (?:is|are|was|were)(?= )`);

/** "PASS, assuming…" */
export const condition =
  startsWith(`(?:but |only |and only ){0,2}(?:if(?! anything| you (?:want|like)), unless, assuming,
  provid(?:ed|ing) (?:that|the|you|it|this|all|they|no|Quoted), as long as, so long as, once, subject to, contingent,
  pending(?! \\w+ (?:is|are) ), conditional(?:ly| on), depending, on (?:the )?condition, with conditions,
  after (?:you|fixing|addressing), (?<=but only )(?:for|on))`);

/** "With that fixed, this is a PASS." */
export const supposition = startsWith(
  "if, assuming, provided, once, when, with, without, after (?:that|you|fixing|the fix), unless, otherwise, before, were, had, fix, add",
);

/** "PASS (probably)" and "PASS. No, wait" */
export const doubt = startsWith(
  `(?:but )?(?:probably, maybe, perhaps, possibly, likely, tentative(?:ly)?, provisional(?:ly)?, preliminary, not,
  or not, I (?:think|guess|suppose), (?:I'm |I am )?(?:not sure|unsure), (?:no\\W* )?wait, scratch that, actually\\W* no,
  not (?:really|yet|granted|possible(?: without [^.]*)?), withheld, n/a, tbd, to be (?:determined|decided))`,
  "(?=[).,?!]|$)",
);

/** "LGTM, but this must be fixed first" */
export const demand =
  /\b(?:but|except|however)\b[^.]{0,200}\b(?:must be fixed|must fix|before (?:you )?merg|needs? to be fixed|(?<!not a )blocker)/i;

/** "FAIL if any issue is found" */
export const legend =
  /^(?:otherwise\W*$|means (?:that|no|the|at|there) |use (?:this|when|if) )|^(?:if|when(?= (?:any|there|no|all|you|the (?:code|change)) )) (?:not\W*$|[^,]{0,60}\b(?:issues?|problems?|bugs?|defects?|concerns?|(?:in)?correct|wrong|fine|good|safe)\b[^,]{0,30}$)/i;

/** "Passed: 12" and "FAIL: TestLogin" */
export const toolOutput = new RegExp(
  [
    /^\d+(?:%|\/(?!10\b)\d+)?(?: tests?)?(?:[,;|)]| (?:passed|failed|skipped)| [Ff]ail\w*:|\.?$)/,
    /^(?:Test[A-Z]|test_|\S+[._](?:test|spec)\.|\S+\.py::)\S*(?: \(.*)?$/,
    /^(?:true|false|none|no)\W*$/,
    /^(?:errors|failures)=\d|^all \d+ (?:\w+ )?tests(?:\.|$)/,
    /^(?:str|int|bool|float|bytes) = /,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** "OK, no issues" */
export const approval =
  startsWith(`no(?:thing)? (?!diff|code|change was|file)\\w+, looks? (?:good|fine|correct|right), all good,
  the (?:change|code|fix|patch) (?:is|looks) (?:correct|fine|good|safe), to merge`);

/** "Blocked: I cannot read the diff" */
export const noReview =
  startsWith(`let me(?! know), I'll, I will, I need (?:to|the|more), please (?:send|share|provide|paste),
  (?:send|show) (?:me|the diff), (?:I am |I'm )?ready (?:for (?:the|your) diff|when), (?:prompt|input|diff) too (?:long|large),
  (?:I )?(?:can't|cannot|couldn't|could not|(?:am |was )?unable to) (?:review|connect|complete|(?:see|read|open|access) (?:the|this|your) (?:diff|file|change|code|patch|repo)),
  (?:the )?sandbox (?:denied|blocked), (?:the )?(?:request|connection) timed out, rate limit(?:ed| exceeded), no diff, error(?=:),
  exit code, [45]\\d\\d (?:unauthorized|forbidden|too many|internal|bad gateway), waiting (?:for|on) (?:the diff|you|more),
  (?:timeout|timed out|network error|invalid api key|permission denied|content policy)(?=\\W*$)`);

/** "Failed: model not found": a lower-case fragment, as programs write them. */
export const errorMessage = /^(?:[Ff]ailed|FAILED|[Bb]locked): (?!the |an? |this |it |there )[a-z][^.(]*$/;

/** "Failed, retried and cancelled jobs share a table, which I cannot see" */
export const cannotJudge =
  /\bI (?:can['’]?t|cannot|could ?n[o']t) (?:see|tell|judge)\b(?! (?:any|anything|a|how)\b)|^lines? [\d-]+ (?:is|are) not (?:visible|shown)/;

// What comes before it

/** "Verdict: probably PASS" */
export const hedge = startsWith(
  `probably, maybe, perhaps, possibly, likely, tentative(?:ly)?, provisional(?:ly)?, conditional(?:ly)?, partial(?:ly)?,
  leaning(?: towards?)?, not`,
  "(?: an?)? ",
);

/** "Verdict: still a FAIL" */
export const emphasis = /^(?:still |an? |clear |definite |hard |strong ){1,2}/i;

/** "On reflection, FAIL" */
export const opener = startsWith(
  `(?:(?:so, ok, okay, no(?=[,:]| wait), wait, hmm, actually, therefore, thus, hence, overall, in short, in summary, in conclusion,
  in the end, for (?:these|those) reasons, on balance, on reflection, on second thoughts?, on a second look, (?:correction|edit|update)(?=[,:]), sorry, make that, still,
  all in all, bottom line, given (?:that|this|the above))[,:]? ){1,3}`,
  "",
);

/** "I take that back: FAIL" */
export const secondThought =
  startsWith(`oops, wait(?=[,:.!]), hold on, actually(?=,| no), sorry(?=,), scratch that, never mind, my (?:mistake|bad),
  on (?:closer|re-?reading|second|reflection), I (?:take (?:that|it) back|meant|missed|misread|was wrong|retract),
  (?:I am |I'm )?(?:downgrading|upgrading|changing (?:my|this)), revised(?=:), this must be rejected, (?:however|but)(?=.*,.[A-Z]{4})`);

/** "Security review: FAIL" */
export const aspect = startsWith(
  "security, correctness, performance, style, design, architecture, quality, safety, logic, plan, diff, change",
  " (?=review|verdict)",
);

/** "This is a FAIL" and "I'd mark it as PASS", but not the order "Change to FAIL" */
export const ownWords = startsWith(
  `(?:this|it|that|the (?=change|patch))(?: ?(?:change|patch|diff|one))?(?: is|'s| gets| should be| has to be)(?: still| therefore| actually| now)?,
  I(?:'d|'ll|'m| would| will| am| have to| must)? (?:say|vote|go(?:ing)? with),
  (?!(?:mark|rate|call|give|change) (?!this|it|my))(?:I(?:'d|'ll|'m| would| will| am| have to| must)? )?(?:mark|rate?|call|give?|change?)(?:ing)?(?: (?:this|it|my verdict)(?: change| patch| one)?)?(?: as| to)?`,
  "(?: an?)?(?: clear)? ",
);

// The lines around it

/** "The old code printed:" */
export const reportsOthers =
  /\b(?:print(?:s|ed)|(?<!structured |json )outputs?|logs?|logged|said|says|wrote|writes|sends|tells|told|shape|reads|shows|showed|returns?|returned|responds?|reports|reported|contains?|emits?|gave|gives|claims?|previous|prior|earlier|last (?:round|review|time)|example|format|template|fixture|schema|instructions?|asked|(?:reply|respond|answer) with|one of|either|options|expect(?:ed)?|(?:ends|ended) with|(?:once|when|after) (?:\w+ ){0,2}fix(?:ed)?|[sw]h?ould (?:be|look|say))\b/i;

/** The same with its colon left out, or a line of Go's test output. */
export const endsOnReport =
  /\b(?:prints|printed|says|said|shows|showed|(?:ends|ended) with)$|^(?:PASS|FAIL): Test\w+ \(/;

/** "## Previous review" */
export const othersHeading = startsWith("previous, prior, earlier, example, test output, expected");

/** "Here is my review of the log change:" */
export const ownIntroduction =
  /^here(?: is|['’]s) (?:my|the) (?:\w+ )?(?:review|verdict|result|assessment|json)|\b(?:requested|required) (?:format|schema):$|\bmy (?:final |new )?verdict(?: is)?:$/i;

/** "The run ended on:" and "The tail of the CI log:" break off before someone else's words. */
export const leadsToExhibit =
  /\b(?:is|was|has|got|just|only|on|in|to|with|displayed|ends|run|stub|body|stdout|stderr|comment):$|\b(?:CI|author|reviewer)\b/;

/** "My call is:" */
export const leadsToOwn =
  /\b(?:verdict|my (?:\w+ )?(?:call|vote|take)|answer|review|I would|brings me|conclusion|decision|assessment|here it)\b/i;

/** "Tests:" */
export const checkName = startsWith(
  `(?:unit )?tests?(?: results?| run| suite)?, lint(?:er|ing)?, build, ci, types?(?: ?check)?, style, security, performance,
  formatting, docs, readability, checks?, checklist, before, after`,
  ":?$",
);

/** "That is only the test output", or the line that ends Go's. */
export const disowns = startsWith(`ok \\S+ [\\d.]+s, exit status \\d+,
  (?:that|this|the above|the line above)(?: line| text)?(?: is|'s| was| comes| came)(?: only| just)?(?: from)? (?:not my verdict,
  what the \\w+(?: \\w+)? (?:said|says|printed|prints), (?:the|my) (?:test(?: runner)?(?:'s)? output|(?:earlier|previous) (?:verdict|review)))`);
