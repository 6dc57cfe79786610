//! The English cue words. [`CueWords`] says what each list is for.

use super::CueWords;

pub(super) const ENGLISH: CueWords = CueWords {
    first_person: "i, my, me, mine, myself, im, ive, we, our",
    second_person: "you, your, yours, u",
    negations: "never, not, no, t, without, cannot",
    times: "yesterday, today, tomorrow, tonight, ago, last, next, week, weeks, weekend, month, \
        months, year, years, since, morning, night, monday, tuesday, wednesday, thursday, \
        friday, saturday, sunday, january, february, march, april, june, july, august, \
        september, october, november, december",
    news: "just, now, recently, finally, new, actually, already, updated, changed, increased, \
        reduced, improved, moved, switched, decided, started, extended, adjusted",
    likings: "love, loves, like, enjoy, favorite, favourite, prefer, fan, passion, hobby, \
        interested, hate",
    past_tense: "was, were, had, did, went, got, took, made, saw, bought, met, came, found, \
        gave, won",
    numbers: "two, three, four, five, six, seven, eight, nine, ten, twice",
    speech: "i, we, you, me, let, ok, okay, hi, hey, hello, thanks, thank, sure, yeah, yep, \
        nope, sorry, please, lol, agreed",
    personal: "i, we, you, me, let, thanks",
    sure_roles: "User, Assistant, Human, AI, ChatGPT, Claude, You, assistant",
    name_starts: "",
    announcing_labels: "update, updates, updated, correction, note, notes, fyi, decision, \
        decisions, decided, change, changes, changed, edit, reminder, important, final, now, \
        new, latest, config, settings, set, fact, facts, ps, also, again, remember",
    disclaiming_labels: "example, examples, e.g., eg, sample, usage, syntax, before, old, was, \
        previously, wrong, bad, todo, question, q, suggestion, proposal, idea, option, \
        alternative, hypothetically, rejected",
    structuring_labels: "error, warning, warn, tip, hint, answer, a, step, http, https, here, \
        there, yes, no, ok, okay, so, well, p.s., re, fwd",
    closing_label_endings: "answer, decision, verdict",
    environments: "dev, development, local, test, testing, qa, staging, stage, prod, production",
    code_words: "const, let, var, int, float, def, fn, return, assert, elif, else, when, unless, \
        say, suppose, assume, try, maybe, check",
    key_links: "of, on, to, for, in, by, at",
    key_leads: &[concat!(
        r"(?i:please|now|then|and|also|so|actually|set|update|export|the|our|new|current",
        r"|final|updated),? +",
    )],
    clause_marks: &[],
    standing_rules: &[
        concat!(
            r"(?:^[-* ]*|[:;] |^(?:please|and|also|but|remember|note),? |^(?:we|you) (?:should",
            r"|must|will) |\bplease )(?:always|never) [a-z`]",
        ),
        concat!(
            r"\b(?:from now on|going forward,|under no circumstances|must (?:not|never|always)",
            r"|mustn['’]t)",
        ),
        r"^(?:please )?(?:do not|don['’]t) ever ",
        r"^(?:rule|policy|constraint|convention):",
    ],
    rule_idioms: &[concat!(
        r"\b(?:never (?:mind|been|heard|seen|saw|said|had|thought|knew|done|too|a|an",
        r"|ever been|[a-z]{3,}[^e]ed|give up|know)|always (?:a|an|the|on|in|so|been|good",
        r"|great|nice|here|there|happy|glad|fun|[a-z]{2,}(?:ing|ed))|must not have)\b",
    )],
    preferences: &[
        concat!(
            r"\b(?:I|we)(?: (?:really|much|strongly|generally|usually|would)|['’]d)? (?:prefer",
            r"|rather|always|never|hate|dislike|can['’]t stand) ",
        ),
        r"\bmy preference",
        r"^[-* ]*(?:please )?(?:do not|don['’]t|avoid|make sure|only use|use only) ",
    ],
    rules: &[
        concat!(
            r"\b(?:must|avoid|no need|be careful|keep in mind|remember (?:to|that)|note (?:this",
            r"|that)|stick (?:to|with)|prefer|rather than|not allowed|without (?:chang|break",
            r"|touch|add)[a-z]+)\b",
        ),
        r"\b(?:we|you) (?:do not|don't|dont|never|no longer|really) (?:need|want|have to|use)\b",
        r"\bi (?:do not|don't|dont) want\b",
        concat!(
            r"(?:^|[,;] |\band |\bbut |\bplease |\bjust )(?:do not|don't|dont|never|always|only",
            r"|keep|leave) [a-z`]",
        ),
    ],
    corrections: &[
        r"^(?:no|nope|nah|wait|stop|sorry|actually|hold on|undo|revert)\b",
        concat!(
            r"\b(?:let's not|lets not|instead|i meant?|i said|i told you|that's (?:not|wrong)",
            r"|is wrong|not what|the (?:real )?(?:issue|problem|bug) is|(?:is|are|way|it's",
            r"|that's) too? (?:much|many|big|long|slow|complex|complicated)|should(?: not",
            r"|n't) (?:be|have|use)|still (?:fails|failing|broken|not|does)|does(?:n't",
            r"| not) work)\b",
        ),
        r", not [a-z`]",
    ],
    decisions: &[
        r"^but\b",
        concat!(
            r"\b(?:ensure|make sure|let's|lets|we(?:'ll| will|'re going to| are going to| should",
            r"| need| want| decided|'re [a-z]+ing)|i(?:'d| would) like|i (?:just )?want|i agree",
            r"|agreed|go with|going with|decided|better to|for now|from here|out of scope|defer",
            r"|sounds (?:good|right|better)|(?:is|are|be|that's|it's) (?:fine|ok|okay|enough",
            r"|acceptable|valid|better)|suffices?|(?:it|this|that|they|[a-z]+s) should",
            r"|needs? to)\b",
        ),
        r"^(?:yes|yeah|yep|yup|sure|ok|okay|right)\b[^?]*$",
        r"^[0-9]+[.)] ",
    ],
    requests: &[
        r"\b(?:please|(?:can|could|would|will) (?:we|you)|you can)\b",
        concat!(
            r"^(?:(?:also|and|then|now|so|next|first|just),? )*(?:add|fix|make|create|write",
            r"|implement|update|change|remove|delete|move|rename|refactor|use|run|commit|push",
            r"|merge|rebase|open|review|check|test|build|set|switch|investigate|research|find",
            r"|document|log|draft|start|try|split|replace|put|deploy|install|help)\b",
        ),
    ],
    proposals: &[concat!(
        r"\b(?:(?:should|shouldn't|wouldn't|couldn't|can't|aren't|are|do|don't) we|(?:is",
        r"|isn't|wouldn't|would) it (?:be )?(?:possible|better|worth|make sense)|how about",
        r"|what about|what if|why not|i (?:think|wonder if|thought|believe)|maybe)\b",
    )],
    questions: &[
        r"[?][^a-z]{0,8}$",
        concat!(
            r"^(?:(?:also|and|so|but|or|ok|wait|hmm),? )*(?:what|why|how|when|where|which|who|is",
            r"|are|does|do (?:we|you|i|they)|did|explain)\b",
        ),
        r"\b(?:do you think|should we|do we|how (?:do|does|are|is))\b",
    ],
    hedges: &[concat!(
        r"\b(?:i guess|perhaps|thinking aloud|not sure|i'm less worried|a chance|might",
        r"|hypothetical|curious)\b",
    )],
    small_talk: "yes, yeah, yep, yup, no, nope, ok, okay, sure, please, thanks, thank, good, \
        great, nice, cool, perfect, excellent, awesome, fine, right, correct, exactly, agreed, \
        done, go, going, ahead, continue, proceed, resume, keep, next, again, try, let, lets, \
        now, hmm, mmm, uh, uhh, oh, ah, ha, ooh, wait, sorry, question, call, point, catch, \
        idea, absolutely, fair, enough, sounds, looks, lgtm, hi, hello, hey",
    generalisations: &[
        concat!(
            r"\b(?:(?:ask|tell|check with)(?: me)? (?:first|before)|(?:before|after) (?:every",
            r"|each|any)|whenever you|every time you|in (?:the )?future)\b",
        ),
        r"^(?:please )?(?:stop|quit) [a-z]+ing\b",
        r"^all (?:[a-z]+ ){1,3}(?:in|must|should|go|needs?)\b",
        r"(?:^|\bso |, )no (?:new |more )?[a-z]+(?:s| [a-z]+s?)(?: please)?[.!]?$",
        r"\bso no [a-z]",
    ],
    complaints: &[
        r"\b(?:does(?:n't| not) work|not working|is broken|still (?:fails|failing|broken))\b",
    ],
    bare_answers: &[
        concat!(
            r"^(?:(?:uh+|oh|ah|hm+),? )?(?:yes|yeah|yep|yup|no|nope|nah|sure|ok|okay|both|neither",
            r"|go ahead|do it|option|the (?:first|second|last)|[0-9a-c][.)]?(?: |$))(?:\b|$)",
        ),
        r"^[a-z]+ (?:it|that|them)\b",
    ],
    narration: &[
        concat!(
            r"^(?:(?:now|first|next|ok|okay|so),? )?(?:let me|let's|i'll|i will|i'm [a-z]+ing",
            r"|i am [a-z]+ing|i need to|i have a|here's|here is|here are)\b",
        ),
        concat!(
            r"^(?:you're|that's a|this is a) (?:absolutely |really )?(?:right|good|great",
            r"|important|crucial|clever)",
        ),
        r":[*]*$",
    ],
    conclusions: &[
        r"^[*]*(?:yes|no|agreed|correct)\b",
        concat!(
            r"\b(?:root cause|the (?:real )?(?:problem|issue|fix|cause|culprit|answer) (?:is|was)",
            r"|caused by|i recommend|we should|decided|created|logged|filed|merged|closed",
            r"|cancelled|renamed|replaced|removed|added|fixed|rebased)\b",
        ),
        r"\b[a-z]{2,6}-[0-9]{2,}\b",
        r"/pull/[0-9]",
    ],
    diagnoses: &[concat!(
        r"\b(?:the (?:root |real |actual |underlying )?(?:cause|problem|issue|bug|culprit|fix",
        r"|solution) (?:is|was)|root cause:|is caused by)",
    )],
    open_work: &[concat!(
        r"\b(?:still (?:running|needs?|open|pending|failing|missing|to do)|not yet|ha(?:ve",
        r"|s)(?:n't| not) (?:yet|been)|remains? to|remaining (?:work|step|task|item)s? (?:is",
        r"|are)|next step is|to-?do:|as a follow-up|blocked (?:on|by)|did(?: not|n't) (?:run",
        r"|test|commit|push|verify)|(?:i'll|i will|you'll need to",
        r"|you need to) [^.]*\b(?:after|once|later))\b",
    )],
    changes: &[concat!(
        r"\b(?:now|no longer|any ?more|instead|moved|switched|changed|replaced|renamed",
        r"|migrated|stopped|took over)\b",
    )],
    departures: &[r"\bfrom "],
    musings: &[r"[?？]", r"\b(?:if|maybe|might|could|should we)\b"],
    count_questions: &[
        r"how many (?:times|occurrences|mentions)",
        r"how often",
        r"number of (?:times|occurrences|mentions)",
        r"\<count (?:the|of|all|how)\>",
        r"^count\>",
        r"how many \w+ (?:were there|are there|occurred|happened)",
    ],
    counts_of_deeds: &[concat!(
        r"(?:times|often) (?:did|do|does|has|have|had) (?:I|he|she|they",
        r"|[A-Z][a-z]+ [a-z]+ [a-z]+) ",
    )],
    counts_of_words: &[
        r"mention", r"appear", r"occur", r" say ", r" said ", r" word",
    ],
    counting_words: "many, times, often, number, count, occurrences, mentions, mention, \
        mentioned, appear, appears, appeared, occur, occurs, occurred, happen, happens, \
        happened, come, comes, came, up, show, shows, showed, say, said, see, seen, saw, get, \
        got, hit, used, word, words, term, terms, phrase, history, log, logs, chat, \
        conversation, text, notes, total, altogether, overall, far, please, tell, talk, talked, \
        discuss, discussed",
    unspaced_counting_words: &[],
    password_labels: "password, passwd, passphrase, pass phrase, passcode, pass, pwd, pswd, pw, \
        psk, pin, otp, mnemonic, seed phrase, recovery phrase, recovery code, backup code, \
        access code, security code, verification code, unlock code, door code, 2fa code",
    secret_labels: "secret, secret id, secret_id, secret-id, secretid",
    token_labels: "token, bearer",
    hint_labels: "key, auth, authorization, authenticate, cookie, signature, sig, hmac, jwt, \
        salt, pepper, totp, 2fa, dsn, pat, ak, sk, webhook, license, licence",
    login_labels: "login, log in, logon, sign in, signin, credential, cred, username, wifi, \
        wi-fi, unlock, decrypt",
    harmless_labels: "commit, revision, rev, sha, shasum, md5, h1, hash, checksum, digest, \
        fingerprint, thumbprint, etag, integrity, id, uuid, guid, session, trace, address, \
        ssh-rsa, ssh-ed25519, nistp256",
};
