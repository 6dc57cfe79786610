//! The grammar of Chinese statements about a value. With no spaces to go by, a frame finds the
//! verb, and cue words are peeled off the edges of what stands on either side of it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::clause::{Act, Clause, Frame, Joint, Look, Mood, spread_question};
use crate::text::script::{is_han, simplified_in_place};
use crate::text::{offset_in, pattern, span_in};

const CHANGE: &str = "(?:切换|更换|变更|更改|修改|调整|迁移|升级|降级|提高|提升|增加|降低|减少|缩短|延长|推迟|延后|延期|提前|顺延|更新|设置|设定|\
    替换|回退|回滚|恢复|转移|改名|更名|更正|上调|下调|改|换|调|变|迁|挪|移|搬|切|转|升|降|推|延|设)(?:成|为|到|至|回|在|作)|改用|换用|转用|换上|改由|换由|改叫|改选|改去|交给|换给|转给|->|→";
const CHOOSE: &str = "(?:确定|敲定|指定|暂定|选定|定|选)(?:为|在|成|到|的是|用)|采用|使用|选用|选择|启用|暂定|敲定|确定|定了|用的是|写的是|安排|写上|统一用?|填|用|选|定";

/// Each frame with a sentence that it reads as topic 端口 (or none) and value 7002.
#[rustfmt::skip]
const FRAMES: &[(Act, &str, &str)] = &[
    (Act::Changes, "(?P<topic>.*?)[从由](?P<old>.+?)(?:{change})(?P<new>.+)", "把端口从7001换成了7002"),
    (Act::Changes, "(?:{change})(?P<new>.+?)(?:作为|做|当)(?P<topic>.+)", "改用7002作为端口"),
    (Act::Changes, "(?P<topic>.*?)(?:{change})(?P<new>.+)", "端口已经调整为 7002 了"),
    (Act::Changes, "[用由]?(?P<new>.+?)(?:取代|代替|替代|替换|接替)了?(?P<old>.+?)(?:成为|作为|担任|当|做)(?P<topic>.+)", "7002取代7001成为新的端口"),
    (Act::Changes, "(?P<topic>.*?)[用由](?P<new>.+?)(?:取代|代替|替代|替换|接替)掉?了?(?P<old>.+)", "用7002代替7001"),
    (Act::Changes, "(?P<topic>.+?)由(?P<new>.+?)来?(?:担任|接手|接任|接替|负责)了?", "端口由7002接手"),
    (Act::Chooses, "(?P<topic>.*?)(?:按照?|照|以)(?P<new>.+?)(?:为准|来|走|算|执行)[了吧]?", "端口以7002为准"),
    (Act::Chooses, "(?:{choose}|让|由|以|拿)?(?P<new>.+?)(?:作为|定为我们的)(?P<topic>.+)", "就把7002作为端口"),
    (Act::Chooses, "(?:{choose}|让|由)(?P<new>.+?)来?(?:担任|当|做)(?P<topic>.+)", "我们选了7002当端口"),
    (Act::Changes, "(?P<new>.+?)(?:成为|成了|接任|接手)了?(?P<topic>.+)", "7002成为新的端口"),
    (Act::Chooses, "(?P<topic>.*?)还是(?:{choose})?(?P<new>.+)吧", "端口还是7002吧"),
    (Act::Describes, "(?P<new>.+?)就?是(?:新的|我们的|咱们的)(?P<topic>.+)", "7002就是新的端口了"),
    (Act::Describes, "(?P<topic>.*?)是(?P<new>.+)", "现在端口是7002"),
    (Act::Chooses, "(?P<topic>.*?)(?:{choose})(?P<new>.+)", "端口就用7002吧"),
    (Act::Changes, "(?P<topic>.*?)[换改变](?P<new>.+)", "算了，换7002"),
    (Act::Describes, "(?P<topic>.+?)为(?P<new>.+)", "端口为7002"),
    (Act::Describes, "(?P<new>[A-Za-z0-9][A-Za-z0-9.+#/_-]* ?\\p{Han}?)[吧了]?", "那就7002吧"),
];

/// Words that hold a cue character without being a cue.
const WORDS: &str = "级别|类别|区别|特别|分别|识别|性别|别名|别墅|个别|不错|不过|不久|不同|不断|不好意思|想来想去|想了想|想了一下|想好了|考虑再三|考虑了一下|没问题|没错|别忘了|不要忘[了记]|理想|联想|思想|\
    用户|费用|应用|备用|通用|常用|专用|信用|作用|用例|用途|用量|调用|引用|可用|试用|定时|定价|定位|定义|定金|稳定|绑定|固定|预定|一定|选项|选手|候选|首选|\
    行为|华为|因为|为了|认为|以为|但是|可是|于是|总是|只是|或是|还是|要是|自由|路由|理由|由于|从库|主从|交换|转换|改[天日进造善动正期]|改变|变[得化动量]|换句话|换行|改版|修改人|\
    请求|请假|先锋|就业|就餐|已知|要求|要点|摘要|主要|重要|优先|[周例年晨晚早大峰展聚宴]会|会议|会场|会员|会话|首都|成都|将军|把手|酒吧|网吧|当前|当地|做法|最后期限|有效|在线|在职|时长|默认|不算数";

/// What may stand before a topic, and after it, without being part of it.
const LEADS: &str = "(?:今天|明天|[本下][周月])(?:起|开始)|那么|那就|所以|但是|不过|然后|另外|对了|其实|最后|最终|后来|于是|结果|目前|现在|当前|如今|以后|今后|往后|后面|之后|接下来|即日起|从.{1,4}?(?:起|开始)|\
    今天|明天|昨天|刚才|刚刚|早上|上午|中午|下午|晚上|昨晚|今早|上周|本周|这周|下周|这次|本次|我们|咱们|大家|团队|眼下|第一阶段的|初始的?|到头来|.{1,3}起|按计划|这边|.{2,4}里面?|顺便.{0,3}|今天开始得?|(?:这个?|本)?项目的|本项目|[我你]们?这边的?|重新|初步|.{0,4}要求|能否?帮[我忙]|可以帮[我忙]|麻烦|帮我|帮忙|准备|打算|计划|一开始|想来想去|想了想|想了一下|想好了|考虑再三|考虑了一下|已经|还是|干脆|直接|记得|\
    别忘了|注意|通知|更正|提醒|一下|最新|新的|这个|那个|暂时|正式|统一|需要|应该|[^，]{0,8}?(?:决定|确认|商定|同意|拍板|说好)了?|经过?.{0,6}?(?:讨论|评估|商量)后?|\
    .{1,6}?(?:之后|完后)|会后|[那但而我你它给请已就先要的也都再刚新]";
const TRAILS: &str = "已经|还是|现在|目前|如今|以后|今后|正式|最终|最后|应该|需要|将会|统一|暂时|直接|干脆|其实|我们|咱们|决定|确定|确认|今天|昨天|刚刚|刚才|后来|\
    从.{1,4}?(?:起|开始)|总算|终于|重新|初步|只能|只好|必须|能帮[我忙]|帮[我忙]|现已|按要求|按计划|这边|那边|方面|的话|这块|的事|一律|全部|[已就先也都要会将被又给再得应刚则请我能]";

/// Each pattern is compiled at its first use, since most commands need few of them.
struct Cues {
    frames: LazyLock<Vec<Regex>>,
    words: LazyLock<Regex>,
    lead: LazyLock<Regex>,
    trail: LazyLock<Regex>,
    word_at_start: LazyLock<Regex>,
    word_at_end: LazyLock<Regex>,
    particles: LazyLock<Regex>,
    joint: LazyLock<Regex>,
    contrast: LazyLock<Regex>,
    consequence: LazyLock<Regex>,
    moods: [(Mood, Regex); 7],
    change: LazyLock<Regex>,
    strong_change: LazyLock<Regex>,
    strong_choice: LazyLock<Regex>,
    movement: LazyLock<Regex>,
    grammar: LazyLock<Regex>,
    verb: LazyLock<Regex>,
    fresh: LazyLock<Regex>,
    drops: LazyLock<Regex>,
    assent: LazyLock<Regex>,
    commits: LazyLock<Regex>,
    retracts: LazyLock<Regex>,
    favour: LazyLock<Regex>,
    offered: LazyLock<Regex>,
    subject: LazyLock<Regex>,
    latin: LazyLock<Regex>,
    noun_and_number: LazyLock<Regex>,
    not_a_topic: LazyLock<Regex>,
    judgement: LazyLock<Regex>,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| Cues {
    frames: LazyLock::new(|| {
        FRAMES
            .iter()
            .map(|(_, frame, _)| {
                pattern(&format!(
                    "^{}$",
                    frame
                        .replace("{change}", CHANGE)
                        .replace("{choose}", CHOOSE)
                ))
            })
            .collect()
    }),
    words: LazyLock::new(|| pattern(WORDS)),
    lead: LazyLock::new(|| pattern(&format!("^(?:{LEADS})"))),
    trail: LazyLock::new(|| pattern(&format!("(?:{TRAILS})$"))),
    word_at_start: LazyLock::new(|| pattern(&format!("^(?:{WORDS})"))),
    word_at_end: LazyLock::new(|| pattern(&format!("(?:{WORDS})$"))),
    particles: LazyLock::new(|| {
        pattern(
            "(?:好了|就行了?|就好了?|就可以了?|即可|算了|得了|才对|一下|来负责|负责|[了吧啦啊呀哦哈咯嘛吗])+$",
        )
    }),
    joint: LazyLock::new(|| pattern("[，；。！？：!?（）]|[,;:] |,$|——|了[改换用]")),
    contrast: LazyLock::new(|| pattern("^(?:但|不过|可是|可惜|然而)")),
    consequence: LazyLock::new(|| {
        pattern("^(?:所以|因为|由于|结果|最后|最终|后来|于是|现在|如今|因此)")
    }),
    moods: [
        (
            Mood::Question,
            pattern(
                "[吗呢么]$|要不要|是不是|能不能|可不可以|好不好|行不行|该不该|会不会|有没有|是否|能否|什么|为啥|哪|怎么|怎样|如何|多少|谁",
            ),
        ),
        (
            Mood::Conditional,
            pattern(
                "如果|假如|要是|万一|倘若|若是|一旦|除非|不然|否则|必要时|^若|[改换选用].+的话",
            ),
        ),
        (
            Mood::Veto,
            pattern(
                "否决|否了|拒绝|驳回|开玩笑|没同意|不同意|没通过|未通过|没批|作罢|撤回|失败|[改换切]回[去来原]|反对|不值|不划算|没必要|算了吧$",
            ),
        ),
        (
            Mood::Unreal,
            pattern(
                "可能|也许|或许|大概|说不定|没准|考虑|想|建议|提议|提出|推荐|希望|假设|假定|设想|不如|要不|差点|险些|本来|原本|本打算|比如|比方|利弊|例如|举例|举个|示例|例子|教程|\
            觉得|以为|试试|可以|有人|有天|将来|理论上|比较好|更好|会好|好看|更合适|更靠谱|倾向|太.{1,3}了$|就好了$",
            ),
        ),
        (Mood::Negated, pattern("[不别没勿未]|无需|禁止|避免")),
        (
            Mood::Elsewhere,
            pattern(
                "以前|之前|原来|原先|曾经?|当时|那时|当初|最初|起初|最早|过去|去年|前年|年前|早期|初稿|初版|第一版|那会|的时候|时期|原型阶段|上一[家个份版]|上家|前公司|老东家|旧|老版本|\
            [他她]|别的|别人|隔壁|竞品|竞争对手|朋友|同学|人家|对方|友商|那边|[^小本]组的|部门的|那阵|还记得|另一|很多|有些",
            ),
        ),
        (
            Mood::Reported,
            pattern(
                "听说|据说|好像|似乎|打算|计划[把将在]|准备[把将改换用]|[^再便]说[^一好定明错下个]|写着",
            ),
        ),
    ],
    change: LazyLock::new(|| {
        pattern(&format!(
            "{CHANGE}|换|改|取代|代替|替代|接替|接手|推迟|提前|延期|变了|调整|采用|使用|用"
        ))
    }),
    strong_change: LazyLock::new(|| {
        pattern(&format!(
            "{CHANGE}|取代|代替|替代|替换|接替|接手|接任|担任|负责|成为"
        ))
    }),
    strong_choice: LazyLock::new(|| pattern(&format!("{CHOOSE}|为准|作为|按"))),
    movement: LazyLock::new(|| pattern("(?:迁移|转移|[迁挪移搬])[到至]")),
    grammar: LazyLock::new(|| {
        pattern(&format!(
            "{CHANGE}|{CHOOSE}|{TRAILS}|今天|一下|关于|[那这][个边块]?|[的了是有把和对说聊看个得好吧吗呢嗯你写提到]"
        ))
    }),
    verb: LazyLock::new(|| pattern(&format!("{CHANGE}|{CHOOSE}|是|了|有|换|改"))),
    fresh: LazyLock::new(|| {
        pattern(
            "现在|如今|目前|今后|以后|往后|即日起|[今明]天起|从.{1,4}(?:起|开始)|更正|纠正|其实|还是|算了|不对|等等|错了|最新|新的|最终|最后|改主意|干脆|那就|之后都|后面就",
        )
    }),
    drops: LazyLock::new(|| {
        pattern(
            "不再|不[用要是].+了$|弃用|停用|放弃|去掉|移除|删掉|删除|取消|下线|废弃|别管|不算了?$|不作数|离职|退出|换掉|划掉|到此为止|作废",
        )
    }),
    commits: LazyLock::new(|| {
        pattern(
            "定了|敲定|就[它他她这]|这么[办定]|答应|同意了|批准|批了|[通审批已经]过了|拍板|确认了",
        )
    }),
    retracts: LazyLock::new(|| {
        pattern(
            "回滚|回退了|撤[销回]|[改换切]回[去来原]|[别不][改换]了?$|当我没说|开玩笑|失败|没成",
        )
    }),
    favour: LazyLock::new(|| pattern("(?:能|可以|可否|能不能|能否)帮[我忙]")),
    offered: LazyLock::new(|| {
        pattern(&format!(
            "(?:{CHANGE}|倾向于?|建议用?|敲定|[是用选换])(\\p{{Han}}{{2,8}}?)(?:[吗吧呢了]|更|比较|$)|(\\p{{Han}}{{2,4}}?)(?:更合适|更好|比较好|更靠谱)"
        ))
    }),
    assent: LazyLock::new(|| {
        pattern("^(?:好的?|好啊|行|可以|同意|没问题|就这么[办定]|改吧|换吧|嗯+|对|是的)[了吧啊]?$")
    }),
    subject: LazyLock::new(|| {
        pattern(
            "(?:关于|至于|说一下|说说|聊聊|聊一下|谈谈|讨论一下|对)(.{2,12}?)(?:的事|的问题|不太?满意|有意见|$)|^(.{2,12}?)(?:不用|不再|用哪|选哪|定哪|是什么|是哪)",
        )
    }),
    latin: LazyLock::new(|| {
        pattern(
            "[0-9]+月[0-9]+[日号]|[0-9.]+ ?(?:分钟|小时|个?[秒天周月年万元块人次])|[A-Za-z0-9][A-Za-z0-9._+#/-]*",
        )
    }),
    noun_and_number: LazyLock::new(|| {
        pattern(
            r"^(?:(?P<before>\p{Han}{2}) ?(?P<number>[0-9.]+)|(?P<figure>[0-9.]+) ?(?P<after>端口|版本|房间))$",
        )
    }),
    not_a_topic: LazyLock::new(|| {
        pattern(
            "[我你他她这那了是很太没不]|[在有]$|^下一[个项条]?$|[议话]题$|^(?:问题|原因|关键|重点|目的|意思|结果|答案|理由|主要|事实|情况|区别|好处|缺点|优点|前提|尤其|特别|或者|而|可|只|总)$",
        )
    }),
    judgement: LazyLock::new(|| {
        pattern(
            "^(?:很|挺|有点|一下|太.$|最.$|一?个|一?些|不|没|在|有.{3}|要|能|这|那|谁)|[的了着过]$|[的得是我你].|问题|关键|重点|瓶颈|核心|基础|麻烦|难点|正常|一样|起来|多久|[完好]$",
        )
    }),
});

/// The cues are in Simplified Chinese, so the grammar reads that form, and its clauses then point
/// into the sentence as it was written.
pub(super) fn clauses(sentence: &str) -> Vec<Clause<'_>> {
    let Cow::Owned(simplified) = simplified_in_place(sentence) else {
        return simplified_clauses(sentence);
    };
    let as_written = |part: &str| &sentence[span_in(&simplified, part)];
    let clauses = simplified_clauses(&simplified).into_iter();
    clauses.map(|clause| clause.map_parts(as_written)).collect()
}

fn simplified_clauses(sentence: &str) -> Vec<Clause<'_>> {
    let mut clauses: Vec<Clause> = Vec::new();
    let (mut start, mut follows_semicolon) = (0, false);
    let mut is_in_quotation = false;
    let joints =
        CUES.joint
            .find_iter(sentence)
            .map(|joint| match joint.as_str().strip_prefix('了') {
                Some(verb) => joint.end() - verb.len()..joint.end() - verb.len(),
                None => joint.range(),
            });
    for joint in joints.chain(std::iter::once(sentence.len()..sentence.len())) {
        let text = sentence[start..joint.start].trim().trim_end_matches('.');
        if !text.is_empty() {
            let joint = match () {
                () if CUES.contrast.is_match(text) => Joint::Contrast,
                () if follows_semicolon || CUES.consequence.is_match(text) => Joint::Break,
                () => Joint::Plain,
            };
            let mut clause = Clause {
                joint,
                ..clause(text)
            };
            // A sentence in quotation marks is someone else's.
            let opens_a_quotation = text.starts_with('“') && !text.contains('”');
            if (is_in_quotation || opens_a_quotation) && clause.mood == Mood::Plain {
                clause.mood = Mood::Reported;
            }
            clauses.push(clause);
            if let Some(mark) = text.chars().rfind(|c| ['“', '”'].contains(c)) {
                is_in_quotation = mark == '“';
            }
        }
        follows_semicolon = sentence[joint.clone()].starts_with(['；', ';']);
        start = joint.end;
    }
    if sentence.ends_with(['？', '?']) && !CUES.favour.is_match(sentence) {
        spread_question(&mut clauses);
    }
    clauses
}

fn clause(text: &str) -> Clause<'_> {
    let cues = &*CUES;
    // Blanking the harmless words byte for byte keeps every position valid in `text`.
    let masked = cues.words.replace_all(text, |word: &regex::Captures| {
        let chooses = &word[0] == "还是" && text.ends_with('吧');
        if chooses {
            word[0].to_owned()
        } else {
            "\u{e000}".repeat(word[0].len() / 3)
        }
    });
    let cued = cues.moods.iter().find_map(|(mood, cue)| {
        Some((
            *mood,
            cue.find(if *mood == Mood::Conditional {
                text
            } else {
                &masked
            })?,
        ))
    });
    let (mood, cue) = (
        cued.map_or(Mood::Plain, |(mood, _)| mood),
        cued.map(|(_, cue)| cue),
    );
    // In 改成旧金山 and 换成太湖厅了 the cue is the first character of a name.
    let name_start = || cues.strong_change.find(&masked).map(|verb| verb.end());
    let is_in_a_name = cue.is_some_and(|cue| {
        Some(cue.start()) == name_start()
            && text[cue.start()..].chars().count() > 2
            && !text.contains("回")
    });
    let mood = if is_in_a_name && mood != Mood::Question {
        Mood::Plain
    } else {
        mood
    };
    let mood = if mood == Mood::Question && cues.favour.is_match(text) {
        Mood::Plain
    } else {
        mood
    };
    let drops = cues.drops.is_match(text);
    let mood = if mood == Mood::Reported && drops {
        Mood::Plain
    } else {
        mood
    };
    let leads = text.len() - peel_leads(text).len();
    let has_verb = cues.verb.is_match(&masked);
    let subject = cues
        .subject
        .captures(text)
        .and_then(|found| topic_of(found.get(1).or(found.get(2))?.as_str())?)
        .or_else(|| longest_noun(&text[leads..], &masked[leads..]));
    Clause {
        text,
        mood: if drops && mood == Mood::Negated {
            Mood::Plain
        } else {
            mood
        },
        frame: (matches!(mood, Mood::Plain | Mood::Reported)
            && (!drops || cues.strong_change.is_match(&masked)))
        .then(|| frame(text, &masked))
        .flatten(),
        subject,
        values: if drops {
            Vec::new()
        } else {
            values(text, &masked, leads)
        },
        words: Vec::new(),
        links: masked.contains(['是', '为']),
        has_own_subject: text[leads..].matches(is_han).count() > 9
            || (!has_verb && cues.latin.is_match(text)),
        retracts: cues.retracts.is_match(text),
        commits: cues.commits.is_match(text),
        is_fragment: !has_verb,
        signals_change: cues.change.is_match(&masked),
        drops,
        is_fresh: cues.fresh.is_match(text),
        is_report: text.contains(['已', '了']) || text.contains("现在"),
        assents: cues.assent.is_match(text),
        joint: Joint::Plain,
    }
}

/// The longest stretch that holds no cue word, which is the best guess at what a clause is about.
fn longest_noun<'a>(text: &'a str, masked: &str) -> Option<&'a str> {
    let stretches = CUES
        .grammar
        .split(masked)
        .map(|stretch| &text[offset_in(masked, stretch)..][..stretch.len()]);
    stretches
        .map(str::trim)
        .filter(|stretch| (3..=10).contains(&stretch.chars().count()) && stretch.contains(is_han))
        .max_by_key(|stretch| stretch.len())
}

/// Latin names and amounts, or failing those whatever a verb of change or choice leads to. The
/// clause's leading words end at `start`.
fn values<'a>(text: &'a str, masked: &str, start: usize) -> Vec<&'a str> {
    let latin: Vec<&str> = CUES
        .latin
        .find_iter(text)
        .map(|found| found.as_str())
        .collect();
    if !latin.is_empty() {
        return latin;
    }
    let offered = CUES
        .offered
        .captures_iter(&masked[start..])
        .filter_map(|found| found.get(1).or(found.get(2)));
    offered
        .map(|found| &text[start + found.start()..start + found.end()])
        .filter(|value| !CUES.judgement.is_match(value))
        .collect()
}

fn frame<'a>(text: &'a str, masked: &str) -> Option<Frame<'a>> {
    // Whatever stands before 把 is who did it, and when.
    let object = masked.find('把').map_or(0, |at| at + '把'.len_utf8());
    let peeled = text.len() - peel_leads(&text[object..]).len();
    let fit = |start: usize| {
        CUES.frames
            .iter()
            .zip(FRAMES)
            .find_map(|(pattern, (act, ..))| {
                let found = pattern.captures(&masked[start..])?;
                let part = |name| {
                    found
                        .name(name)
                        .map(|part| &text[start + part.start()..start + part.end()])
                };
                fill(
                    *act,
                    part("topic").unwrap_or_default(),
                    part("new")?,
                    part("old"),
                    text,
                )
            })
    };
    let frame = match fit(peeled) {
        None if peeled > object => fit(object),
        fitted => fitted,
    }?;
    // What 楼下邻居 did may not be about ours.
    let names_who_did_it = object > 0 && !peel_leads(text).starts_with('把');
    Some(Frame {
        is_doubtful: frame.is_doubtful || (names_who_did_it && frame.old.is_none()),
        ..frame
    })
}

fn fill<'a>(
    act: Act,
    topic: &'a str,
    new: &'a str,
    old: Option<&'a str>,
    clause: &str,
) -> Option<Frame<'a>> {
    let topic = topic_of(topic)?;
    let new = value_of(new)?;
    let is_han_only = new.chars().all(is_han);
    let numbered = CUES.noun_and_number.captures(new);
    let judges = CUES.judgement.is_match(&CUES.words.replace_all(new, ""))
        && !new.starts_with(|c: char| c.is_ascii_digit());
    // After a verb of change, only grammar shows that what follows is no name.
    if judges
        && act != Act::Describes
        && (act == Act::Chooses || new.contains(['的', '个', '些', '不', '我', '你']))
    {
        return None;
    }
    Some(Frame {
        act,
        topic,
        new,
        old: old.and_then(value_of),
        look: if judges && act == Act::Describes {
            Look::Judgement
        } else {
            Look::Distinct
        },
        noun_and_number: numbered.and_then(|found| {
            let either = |first, second| {
                found
                    .name(first)
                    .or(found.name(second))
                    .map(|part| part.as_str())
            };
            either("before", "after").zip(either("number", "figure"))
        }),
        points_back: clause.contains(['它', '这', '那']),
        is_personal: clause.contains("我的"),
        // One character is weak evidence of a verb, and so of what follows being a name.
        is_doubtful: is_han_only
            && act != Act::Describes
            && !CUES.strong_change.is_match(clause)
            && !CUES.strong_choice.is_match(clause),
        may_be_a_place: CUES.movement.is_match(clause),
        // Nothing marks a Chinese name, so in 数据库是X the X may be a remark.
        is_tentative: clause.contains("应该")
            || clause.ends_with('吗')
            || (is_han_only && act == Act::Describes),
    })
}

fn peel_leads(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '-', '*']);
        let word_length = CUES.word_at_start.find(text).map_or(0, |word| word.len());
        match CUES
            .lead
            .find(text)
            .filter(|lead| lead.len() >= word_length)
        {
            Some(lead) => text = &text[lead.end()..],
            None => {
                return text
                    .strip_prefix('将')
                    .filter(|_| word_length == 0)
                    .unwrap_or(text);
            }
        }
    }
}

/// `Some(None)` when nothing is left once the cue words are gone, and `None` when what is left is
/// no topic.
fn topic_of(text: &str) -> Option<Option<&str>> {
    let mut topic = CUES
        .particles
        .splitn(peel_leads(text), 2)
        .next()
        .unwrap_or_default()
        .trim();
    while let Some(trail) = CUES.trail.find(topic).filter(|trail| {
        CUES.word_at_end
            .find(topic)
            .is_none_or(|word| word.len() <= trail.len())
    }) {
        topic = topic[..trail.start()].trim_end();
    }
    // 将 is also the formal 把.
    let topic = topic
        .split_once('将')
        .map_or(topic, |(_, object)| peel_leads(object))
        .trim_matches(['`', '*', '“', '”', '「', '」']);
    let length = topic.chars().count();
    let is_topic = (2..=24).contains(&length)
        && !topic.ends_with('的')
        && !CUES
            .not_a_topic
            .is_match(&CUES.words.replace_all(topic, "_"));
    (length == 0 || is_topic).then_some(is_topic.then_some(topic))
}

fn value_of(text: &str) -> Option<&str> {
    let mut value = text.trim_start_matches(['了', '用', ' ']);
    if let Some(particles) = CUES
        .particles
        .find(value)
        .filter(|_| !CUES.word_at_end.is_match(value))
    {
        value = &value[..particles.start()];
    }
    let value = value.trim_matches([' ', '`', '*', '"', '“', '”', '「', '」', '《', '》']);
    let han = value.chars().filter(|&c| is_han(c)).count();
    // "改为7002这事" talks about a change, and does not make one.
    (!value.contains(['这', '那']) && (value.len() >= 2 || value.starts_with(char::is_numeric)))
        .then_some(value)
        .filter(|value| han <= 8 && value.len() <= 80 && value.chars().count() > han.min(1))
}

#[test]
fn every_frame_reads_its_sample() {
    for (act, _, sample) in FRAMES {
        let found = clauses(sample)
            .pop()
            .and_then(|clause| clause.frame)
            .unwrap_or_else(|| panic!("no frame in {sample}"));
        assert_eq!(
            (found.act, found.topic, found.new),
            (*act, sample.contains("端口").then_some("端口"), "7002"),
            "{sample}"
        );
    }
}
