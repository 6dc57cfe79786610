//! The English words of the prose grammar, sorted into their classes.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::Look;
use super::english_classes::Class;
use crate::text::script::fold;
use crate::text::tokens::is_everyday_word;
use crate::text::{pattern, word_set};

/// The lexer gives any other word a class by its form.
#[rustfmt::skip]
const CLASSES: &[(Class, &str)] = &[
    // Grammar.
    (Class::Definite, "the, our"),
    (Class::Mine, "my"),
    (Class::Indefinite, "a, an, some, any, another, each, every, your, these, those"),
    (Class::Person, "we, i, you, let's, lets, let us, everyone, the team, our team"),
    (Class::It, "it, that, this, everything, that one, this one"),
    (Class::Is, "is, are, am, be, been, being, becomes, become, became, remains, stays, \
        stays at, equals, stands at, is at, is on"),
    (Class::Was, "was, were"),
    (Class::To, "to, into, onto"),
    (Class::Arrow, "->, →, =>, ="),
    (Class::From, "from"),
    (Class::As, "as"),
    (Class::For, "for, in favor of, in favour of"),
    (Class::Of, "of"),
    (Class::With, "with"),
    (Class::By, "by"),
    (Class::Place, "in, at, on, under, within, during, across, inside, until, till"),
    (Class::Since, "after, from this, from next, since, following, as of, starting, \
        starting from, effective, beginning, as per, because of, due to, thanks to, so that"),
    (Class::InsteadOf, "instead of, rather than, in place of, replacing, and not"),
    (Class::About, "about, bring up, brought up, regarding, concerning, as for, re, back to the, \
        discuss, revisit, on the subject of, speaking of"),
    (Class::Roughly, "around, approximately, roughly, at least, at most"),
    (Class::Indefinite, "set up, setting up, sets up"),
    (Class::Or, "or, nor, plus, than"),
    // Verbs.
    (Class::Change, "change, changed, changing, switch, switched, switching, switches, set, \
        setting, reset, rename, renamed, flip, flipped, swap, swapped, swapping, correct, \
        corrected"),
    (Class::Move, "move, moved, moves, moving, changes, update, updated, updating, bump, bumped, \
        bumping, raise, raised, raising, lower, lowered, lowering, increase, increased, \
        increasing, decrease, decreased, reduce, reduced, reducing, cut, cutting, push, pushed, \
        pushing, pull, pulled, brought, shift, shifted, shifting, migrate, migrated, migrating, \
        upgrade, upgraded, upgrading, downgrade, downgraded, reschedule, rescheduled, postpone, \
        postponed, delay, delayed, extend, extended, shorten, shortened, slip, slipped, slips, \
        revert, reverted, roll, rolled, reassign, reassigned, adjust, adjusted, revise, revised, \
        transfer, transferred, transitioned, relocate, relocated, convert, converted, ported, \
        rotated, handed, pin, pinned, went, goes, gone, go back, going back, dropped, rose, \
        jumped, grew, fell, improved, doubled, halved, amended, altered, modified, reconfigured"),
    (Class::Choose, "doing, use, using, pick, picked, choose, chose, chosen, select, selected, \
        adopt, adopted, adopting, go with, going with, went with, gone with, go for, went for, \
        start with, starting with, started with, begin with, stick with, sticking with, \
        stay with, settle on, settled on, decide on, decided on, agree on, agreed on, land on, \
        landed on, opt for, opted for, ended up with, standardize on, standardized on, \
        standardised on, lock in, locked in, committed to, book, booked, appoint, appointed, \
        assign, assigned, put, take, treat, taking, named, nominated, elected, let's do, \
        let's say, let's have"),
    (Class::RunsOn, "uses, runs on, running on, run on, listens on, listening on, lives on, \
        lives in, points to"),
    (Class::Make, "make, made, making, call"),
    (Class::Replace, "replace, replaces, replaced, supersedes, superseded, succeeds, takes over, \
        took over, taking over, taken over, take over, steps in, stepping in, stepped in"),
    (Class::Abandon, "forget, forget about, drop, dropping, ditch, ditched, ditching, scrap, \
        scrapped, abandon, abandoned, remove, removed, retire, retired, deleted, disabled, \
        deprecated, cancelled, canceled, no longer, no more, anymore, any more, stop using, \
        stopped using, done with, got rid of, get rid of, gave up on, is out, is gone, \
        moved off, moved away from, moving off, left, quit, stepped down, revoked, unassigned, \
        obsolete, outdated"),
    // Moods.
    (Class::Asking, "what, which, who, whom, whose, when, where, why, how"),
    (Class::If, "if, unless, in case, provided, assuming, as long as, once, whenever, otherwise, \
        depending"),
    (Class::Hypothesis, "==, ===, !=, >=, <=, <, >, +=, -=, const, var, whether, might, may, \
        could, would, 'd, can, maybe, perhaps, possibly, probably, potentially, consider, \
        considering, considered, think, thinks, thinking, thought, wish, hope, hoping, hopes, \
        suggest, suggests, suggested, suggesting, propose, proposes, proposed, proposing, \
        recommend, recommends, recommended, wants, wanted, wonder, wondering, wondered, idea, \
        proposal, suggestion, option, almost, nearly, tempted, tempting, pros and cons, compare, \
        imagine, suppose, supposing, pretend, assume, hypothetically, in theory, ideally, \
        someday, some day, one day, eventually, try, trying, tried, evaluating, debating, \
        discussed, talked about, floated, pitched, dreamt, dreamed, illustration, doubt, guess, \
        for example, for instance, e.g, example, such as, just say, you say, we say, \
        something like, sample, tutorial, was going to, were going to, supposed to, argued, \
        lobbying, pushing for, joked, rumor, rumour"),
    (Class::Elsewhere, "used to, ages ago, day one, once upon a time, different project, \
        side project, first draft, first version, at one point, in college, at school, \
        previously, originally, formerly, initially, at first, back in, back when, back then, \
        at the time, years ago, year ago, months ago, long ago, last year, in the past, \
        once upon, old, former, previous, legacy, historically, remember when, my last, \
        our last, earlier version, their, theirs, his, her, they, he, she, other, others, \
        competitor, competitors, competitor's, friend, friend's, neighbour, neighbor, elsewhere, \
        many people, most people, some people, another team, another company, another project"),
    (Class::Not, "not, never, don't, dont, cannot, nobody, nothing, no one, neither, none, \
        without, avoid, against, no need, no way, no reason, no plan, no plans"),
    (Class::Veto, "rejected, ignore it, ignore that, declined, vetoed, refused, denied, said no, \
        say no, turned down, turned it down, shot down, voted down, ruled out, overruled, \
        dismissed, kidding, joking, called off, fell through, backed out, undid, undone, \
        decided against, rolled it back, changed it back, switched it back, reverted it, \
        reverted that, rolled back"),
    (Class::Hearsay, "said, say, says, told, tells, heard, claims, claimed, asked, asks, \
        requested, prefers, apparently, according to, reportedly, seems, supposedly, plan to, \
        plans to, planning to, intend to, aiming to"),
    // Words that leave a frame as it is.
    (Class::Filler, "has, have, had, 've, will, 'll, shall, do, does, did, just, also, already, \
        finally, officially, please, then, well, really, definitely, usually, normally, \
        typically, got, gets, get, must, need to, needs to, has to, have to, going to, gonna, \
        currently, current, still, today, yesterday, tonight, tomorrow, this morning, \
        this afternoon, this evening, this week, last night, last week, earlier, earlier today, \
        recently, over, back, up, down, out, forward, ahead, again, too, all, both, here, \
        right away, immediately, asap, agreed to, decided to, voted to, chose to, ended up, \
        agreed, decided, confirmed, go ahead and, went ahead and, make sure, note, remember, \
        reminder, just so you know, heads up, heads-up, fyi, btw, by the way, for the record, \
        let, hey, hi, oh, hmm, thanks, for now, for good, for the time being, to start, \
        to begin with, to start with, in the end, at the moment, as agreed, as requested, \
        as planned, as promised, had to, initial, onwards, note that, as discussed, \
        successfully, simply, kindly, pls, plz, lol, folks, guys, this time, for real, firmly, \
        basically, certainly, obviously, turns out, it turns out, permanently, final, official, \
        don't forget, do not forget, not to forget"),
    (Class::Revision, "now, right now, actually, instead, from now on, from here on, from here, \
        from today, from this point on, going forward, as of now, as of today, henceforth, \
        these days, nowadays, new, correction, scratch that, scratch what i said, \
        ignore what i said, forget what i said, strike that, never mind, nevermind, nvm, \
        my mistake, my bad, final answer, no longer valid, from this point, latest, \
        updated plan, on second thought, on second thoughts, on reflection, change of plan, \
        change of plans, changed my mind, wait, sorry, oops, i meant, i mean, no, nope, nah, \
        after all, rather, better"),
    (Class::Wish, "should, ought to, want, want to, would like, would like to, 'd like, \
        'd like to, prefer, 'd prefer, 'd rather, would rather, can you, could you, would you, \
        will you"),
    (Class::Yes, "yes, yeah, yep, ok, okay, sure, alright, do it, do that, let's do it, \
        let's do that, go ahead, go for it, sounds good, approved, done"),
    // Joints between clauses.
    (Class::Comma, "while, whereas, meaning"),
    (Class::Break, "because, so, therefore"),
    (Class::But, "but, however, yet, although, though"),
    (Class::And, "and"),
];

/// Each word or phrase with its class. A phrase's proper prefixes are there too, unclassified.
pub(super) static CLASS_OF: LazyLock<FxHashMap<String, Class>> = LazyLock::new(|| {
    let mut classes = FxHashMap::default();
    for (class, phrase) in CLASSES
        .iter()
        .flat_map(|(class, list)| list.split(',').map(move |phrase| (*class, phrase.trim())))
    {
        classes.insert(phrase.to_owned(), class);
        for (at, _) in phrase.match_indices(' ') {
            classes
                .entry(phrase[..at].to_owned())
                .or_insert(Class::Unclassified);
        }
    }
    classes
});

/// The class with this name, as a frame spells it.
pub(super) fn class_named(name: &str) -> Class {
    static BY_NAME: LazyLock<FxHashMap<String, Class>> = LazyLock::new(|| {
        let by_form = [Class::Noun, Class::Name, Class::Capitalised, Class::Number];
        let classes = CLASSES.iter().map(|(class, _)| *class).chain(by_form);
        classes.map(|class| (format!("{class:?}"), class)).collect()
    });
    *BY_NAME
        .get(name)
        .expect("a built-in frame names only known classes")
}

static QUANTITIES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "zero two three four five six seven eight nine ten eleven twelve fifteen twenty thirty \
         forty fifty sixty ninety one half noon midnight january february march april may june \
         july august september october november december jan feb mar apr jun jul aug sep sept oct \
         nov dec monday tuesday wednesday thursday friday saturday sunday",
    )
});

/// Phrases with which a choice is closed.
pub(super) static COMMITS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:approved|agreed|said yes|signed off|settled|decided|confirmed|official|final|green ?li|lock(?:ed)? (?:it|that|this) in|go(?:ing)? with|it is|do (?:it|that)|wins|won|so be it)\b",
    )
});

/// Phrases that take back the change before them.
pub(super) static RETRACTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:(?:scratch|strike|ignore|forget|cancel|undo|undid|revert(?:ed)?) (?:that|it|this)|never ?mind|(?:keep|leave) it|(?:it|that|this) back|rolled back|a mistake|kidding)\b",
    )
});

static JUDGEMENTS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "fine good great bad slow fast ready wrong right broken busy full empty live open free \
         safe nice hard easy clear huge big small long short high low late close tight key sick \
         away there same different important urgent perfect flaky buggy tricky messy noisy \
         unclear unknown unhappy unsafe unsure set work one mine ours yours",
    )
});

/// Nouns too vague to be a key: "the problem is Redis".
static VAGUE: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "thing things problem problems issue issues reason point question answer one ones part \
         way result results difference rest best worst following there everything something \
         nothing someone culprit cause catch fact lot bit tips advice help life mind attention \
         focus eyes output error example",
    )
});

static VAGUE_ALONE: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| word_set("project app application site website team work job purpose time"));

/// Nouns that say when or where a change was made, rather than where it holds.
static OCCASIONS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "call meeting stand-up standup sync review retro planning sprint week month quarter \
         morning afternoon lunch config configuration settings project repo request next last \
         future safety security performance reasons",
    )
});

/// Whether a value is a number, an amount or a date rather than a name.
pub(crate) fn is_quantity(value: &str) -> bool {
    let value = value.trim_start_matches(['$', '€', '£', '¥', '~', '"', '\'', '-', 'v']);
    value.starts_with(char::is_numeric)
        || value.starts_with(|c| {
            "一二两三四五六七八九十半周".contains(c)
                && value.ends_with(|end| "一二三四五六日号秒钟时天周月年个元万".contains(end))
        })
        || QUANTITIES.contains(fold(value.split(' ').next().unwrap_or(value)).as_str())
}

pub(super) fn is_vague(noun: &str) -> bool {
    // Some nouns are vague whatever stands before them, and others only when nothing does.
    let head = fold(noun.rsplit(' ').next().unwrap_or(noun));
    VAGUE.contains(head.as_str()) || (!noun.contains(' ') && VAGUE_ALONE.contains(head.as_str()))
}

pub(super) fn is_occasion(noun: &str) -> bool {
    OCCASIONS.contains(fold(noun).as_str())
}

/// How much a lone lower-case word looks like a value.
pub(crate) fn look_of(word: &str) -> Look {
    const ADJECTIVE_ENDINGS: [&str; 11] = [
        "ed", "ing", "ly", "ble", "ful", "ive", "ous", "less", "ent", "ant", "ical",
    ];
    let is_adjective = word.len() > 5
        && ADJECTIVE_ENDINGS
            .iter()
            .any(|ending| word.ends_with(ending));
    let is_everyday = word.split('-').all(is_everyday_word);
    if JUDGEMENTS.contains(word) || (is_adjective && is_everyday) {
        Look::Judgement
    } else if is_adjective || is_everyday {
        Look::Ordinary
    } else {
        Look::Distinct
    }
}
