//! The English cue words. [`CueWords`] says what each list is for.

use super::lists::CueWords;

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
    small_talk: "yes, yeah, yep, yup, no, nope, ok, okay, sure, please, thanks, thank, good, \
        great, nice, cool, perfect, excellent, awesome, fine, right, correct, exactly, agreed, \
        done, go, going, ahead, continue, proceed, resume, keep, next, again, try, let, lets, \
        now, hmm, mmm, uh, uhh, oh, ah, ha, ooh, wait, sorry, question, call, point, catch, \
        idea, absolutely, fair, enough, sounds, looks, lgtm, hi, hello, hey",
    ordinals: "first, second, third, fourth, fifth, sixth",
    kinds_of_value: [
        "$, £, €, dollar, euro, pound, cent",
        "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
        "january, february, march, april, june, july, august, september, october, november, \
            december",
        "pm, noon, midnight, morning, afternoon, evening, night",
        "second, minute, min, hour, day, week, month, year, hourly, daily, weekly, monthly",
        "%, percent",
        "two, three, four, five, six, seven, eight, nine, ten, twelve, twenty, hundred",
    ],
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
    rate_questions: &[
        r"how often",
        r"times (?:do|does) ",
        r" (?:per|a|each) (?:hour|day|week|month|year)",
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
