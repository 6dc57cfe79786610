//! Values read from ordinary sentences. Each list is a kind of sentence, in many wordings.

use crate::{check, values};

/// The record for the fact that the history opens with.
fn first(history: &str) -> String {
    values(history).split(" | ").next().unwrap().to_owned()
}

/// Checks each sentence after `opening`, where `#` in `expected` is the number of its last line.
#[track_caller]
fn after(opening: &str, sentences: &str, expected: &str) {
    let cases = sentences
        .trim()
        .lines()
        .map(|sentence| format!("{opening}|{}", sentence.trim()));
    check(
        cases
            .map(|history| {
                (
                    expected.replace('#', &history.matches('|').count().to_string()),
                    history,
                )
            })
            .map(|(expected, history)| (history, expected)),
        first,
    );
}

#[test]
fn a_first_value_is_read_in_many_wordings() {
    let english = "
        The build server is Hopper.
        Hopper is our build server.
        We're using Hopper as the build server.
        We went with Hopper for the build server.
        Let's go with Hopper as our build server.
        For now the build server is Hopper.
        The build server will be Hopper, by the way.
        I've set the build server to Hopper.
        To start with, the build server is Hopper.
        Hopper was chosen as the build server.
        Build server is Hopper
        We settled on Hopper for the build server yesterday.";
    check(
        english
            .trim()
            .lines()
            .map(|sentence| (sentence.trim(), "build server = hopper (u0)")),
        |history| values(history).to_lowercase(),
    );
    let chinese = "
        咱们的负责人是小何。
        负责人暂定小何。
        负责人就选小何吧。
        我们选了小何当负责人。
        负责人由小何担任。
        目前负责人为小何。
        这次的负责人定的是小何。";
    check(
        chinese
            .trim()
            .lines()
            .map(|sentence| (sentence.trim(), "负责人 = 小何 (u0)")),
        values,
    );
}

#[test]
fn an_english_change_is_certain() {
    let changes = "
        We've switched the build server to Turing.
        The build server is Turing now.
        From now on the build server is Turing.
        As of today, our build server is Turing.
        Heads up: the build server moved from Hopper to Turing.
        The build server got changed to Turing last night.
        Dana switched the build server from Hopper to Turing.
        Turing takes over from Hopper as the build server.
        Turing is the new build server.
        Turing is now our build server.
        The new build server is Turing.
        Please use Turing as the build server going forward.
        We dropped Hopper; the build server is Turing.
        The build server was Hopper but is now Turing.
        The build server is no longer Hopper, it's Turing.
        We replaced Hopper with Turing.
        We're going with Turing instead of Hopper.
        I swapped the build server to Turing because the old one kept crashing.
        We changed the build server to Turing to save money.
        It's decided: the build server will be Turing.
        We've decided to switch the build server to Turing.
        Don't forget, the build server is now Turing.
        Update: build server -> Turing
        Make Turing the build server.
        Hopper was too slow, so we changed the build server to Turing.
        We set the build server to Turing, can you update the docs?
        We considered a few machines, but the build server is now Turing.
        Effective Monday, the build server is Turing.
        I went ahead and changed the build server to `Turing`.
        We ended up switching to Turing for the build server.
        Going forward we'll be using Turing for the build server.
        The team voted to make Turing the build server.
        Build server changed to Turing.
        Just switched the build server over to Turing.
        Quick update, the build server has become Turing.
        About the build server.|Scratch that, Turing it is.
        I keep thinking about the build server.|On second thought, use Turing.
        What about the build server?|Switch it to Turing.
        The build server needs a decision.|Hopper is out, go with Turing.
        Regarding the build server.|Let's do Turing instead.";
    after(
        "The build server is Hopper.|Lunch was good.|So was the coffee.",
        changes,
        "build server = Turing (u#)",
    );
}

#[test]
fn a_chinese_change_is_certain() {
    let changes = "
        机房换到成都了。
        机房已经从无锡迁到成都。
        从今天起机房用成都。
        我们决定把机房改为成都。
        通知：机房变更为成都，请知悉。
        机房由无锡调整到成都。
        机房不再是无锡，而是成都。
        机房原来是无锡，现在是成都。
        经过讨论，机房最终定在成都。
        以后机房就是成都了。
        成都取代无锡成为新的机房。
        帮我把机房切换到成都，谢谢。
        机房不用无锡了改用成都。
        无锡太贵，所以机房换成了成都。
        刚才说错了，机房是成都。
        老王已经将机房设置为成都。
        机房这边改回成都吧。
        新的机房是成都。
        关于机房。|那就改成成都。
        下一项是机房。|想了想，还是定成都。
        明天起机房为成都。
        聊聊机房的事。|干脆用成都好了。
        机房怎么办？|把它换成成都。";
    after(
        "我们的机房是无锡。|午饭不错。|咖啡也不错。",
        changes,
        "机房 = 成都 (u#)",
    );
}

#[test]
fn questions_ideas_memories_examples_and_other_peoples_choices_change_nothing() {
    let english = "
        Could the build server be Turing?
        What if we moved the build server to Turing?
        Why not make Turing the build server?
        I wonder whether the build server should be Turing.
        Maybe we switch the build server to Turing.
        Suppose the build server is Turing.
        If the build server is Turing, the tests need a flag.
        Someday the build server will be Turing.
        We were going to move the build server to Turing.
        We almost changed the build server to Turing.
        Dana suggested Turing for the build server, but we said no.
        The proposal to switch the build server to Turing was rejected.
        We won't be moving the build server to Turing.
        We decided against Turing as the build server.
        Never set the build server to Turing.
        The build server used to be Turing.
        Last year the build server was Turing.
        Originally, we picked Turing as the build server.
        Their build server is Turing.
        The other team switched their build server to Turing.
        At my old company, the build server is Turing.
        My brother uses Turing as his build server.
        The tutorial sets the build server to Turing.
        For instance, the build server is Turing in that guide.
        You would write \"set the build server to Turing\" in the ticket.
        The build server is slow today.
        The build server is still Hopper.
        I added the build server to the agenda.
        Nobody has touched the build server since Friday.
        I moved the meeting to Turing.
        Priya asked where the build server is documented.";
    after(
        "The build server is Hopper.",
        english,
        "build server = Hopper (u0)",
    );
    let chinese = "
        机房是不是该换成成都？
        机房换成成都怎么样
        要是预算够，机房就换成成都。
        也许机房以后会迁到成都。
        有人提议把机房改成成都，被否决了。
        我们差点把机房换成成都。
        机房暂时不换成成都。
        千万不要把机房改成成都。
        以前机房是成都。
        去年我们的机房是成都。
        隔壁组的机房用的是成都。
        他们把机房换成了成都。
        比如，机房是成都。
        假设机房是成都。
        机房是个大问题。
        机房的事明天再说。
        我把机房写进了周报。";
    after("我们的机房是无锡。", chinese, "机房 = 无锡 (u0)");
}

#[test]
fn an_unclear_change_is_flagged_with_its_line() {
    let english = "
        Dana says the build server is Turing.
        We plan to move the build server to Turing.
        We no longer use Hopper.
        The build server is not Hopper.
        The build server is Turing on my laptop.
        We changed the build server to Turing, but that was vetoed.
        The production build server is now Turing.
        Netflix switched the build server to Turing.
        We dropped Hopper.
        Sorry, I meant Turing for the build server.
        Back to the build server for a second.|No wait, Turing.
        build server = max(a, b)
        We switched to Turing and Lovelace for the build server.";
    after(
        "build server = Hopper|Lunch was good.|So was the coffee.",
        english,
        "?build server = Hopper (u0; later: u#)",
    );
    after(
        "我们的机房是无锡。",
        "听说机房换成成都了。
        机房不用无锡了。
        回到机房这个问题。|更新成成都，顺便跟大家说一声。
        机房还得再定一下。|不对，应该是成都。
        门口贴着：“机房换成成都了，请知悉”",
        "?机房 = 无锡 (u0; later: u#)",
    );
    check(
        [
            (
                "The port is 7001.|Can you set the port to 7002?",
                "?port = 7002 (u1; earlier: u0)",
            ),
            (
                "The port is 7001.|Should we change the port to 7002?|Yes, do it.",
                "?port = 7001 (u0; later: u1, u2)",
            ),
            (
                "port = 7001|We changed the port to 7002.|That was a mistake, revert it.",
                "?port = 7002 (u1; later: u2)",
            ),
            (
                "port = 7001|We changed the port to 7002. Actually, scratch that.",
                "?port = 7002 (u1; earlier: u0)",
            ),
            (
                "端口 = 7001|端口改成 7002 了。|算了，还是改回去吧。",
                "?端口 = 7002 (u1; later: u2)",
            ),
            (
                "端口 = 7001|端口改成 7002 失败了",
                "?端口 = 7001 (u0; later: u1)",
            ),
            (
                "2024-03-05 port = 2|2024-01-01 port = 1",
                "?port = 1 (u1; earlier: u0)",
            ),
            (
                "The owner is Ana.|The client asked for Bo as the owner and we said yes.",
                "?owner = Ana (u0; later: u1)",
            ),
            (
                "The port is 7001.|Dana says the port is 7002.|The port is 7001.",
                "port = 7001 (u2)",
            ),
        ],
        first,
    );
}

#[test]
fn keys_are_told_apart_and_brought_together() {
    check(
        [
            (
                "The staging port is 7001.|We moved staging to port 7002.|Should we try 7003?",
                "staging port = 7002 (u1)",
            ),
            (
                "测试环境的端口是 7001。|我们把测试环境迁到了 7002 端口。|要不要试试 7003？",
                "测试环境的端口 = 7002 (u1)",
            ),
            (
                "db_port = 7001|We moved the port from 7001 to 7002.",
                "db_port = 7002 (u1)",
            ),
            (
                "The staging port is 7001.|The port for staging is now 7002.",
                "staging port = 7002 (u1)",
            ),
            (
                "The database is Postgres.|The database password is now hunter2.",
                "database = Postgres (u0) | database password = hunter2 (u1)",
            ),
            (
                "Let's talk about the meeting room.|Make it Cedar.",
                "meeting room = Cedar (u1)",
            ),
            (
                "Bo: I like Porto.|Ana: My favourite city is Lisbon.|\
                 Bo: My favourite city is Portland, Oregon.|Ana: My favourite city is now Faro.",
                "Ana's favourite city = Faro (u3)",
            ),
            (
                "机房是无锡。|机房改成旧金山了。|备用机房换成太原了。",
                "?机房 = 旧金山 (u1; later: u2) | 备用机房 = 太原 (u2)",
            ),
            (
                "linter = ruff|Switched to decaf after reading that long stack trace again.",
                "?linter = ruff (u0; later: u1)",
            ),
            (
                "linter = ruff|Who picked the linter?|Switched to decaf after reading that long \
                 stack trace again.",
                "?linter = ruff (u0; later: u2)",
            ),
            (
                "机房是无锡。|机房还是成都吧。",
                "?机房 = 无锡 (u0; later: u1)",
            ),
            (
                "The deadline is March 14, 2027.|The deadline slipped to May 2.",
                "deadline = May 2 (u1)",
            ),
            (
                "The theme is dark.|We changed the theme to light.|I updated the theme to handle \
                 errors.",
                "?theme = light (u1; later: u2)",
            ),
            (
                "User: The port is 7001.|Assistant: Change the port to 7002.",
                "port = 7001 (u0)",
            ),
            (
                "User: The port is 7001.|Assistant: Changed the port to 7002 after the review.",
                "port = 7002 (u1)",
            ),
            (
                "User: The port is 7001.|Assistant: Or 7002, or 7003.|User: The middle one.",
                "",
            ),
            (
                "Our database is Postgres.|We moved the database to Frankfurt.",
                "?database = Frankfurt (u1; earlier: u0)",
            ),
            (
                "Our database is Postgres.|We moved the database from Dublin to Frankfurt.",
                "?database = Postgres (u0; later: u1)",
            ),
            (
                "Our database is Postgres.|We moved the database from Postgres to MySQL.",
                "database = MySQL (u1)",
            ),
            (
                "数据库是 Postgres。|数据库迁到法兰克福了。",
                "?数据库 = 法兰克福 (u1; earlier: u0)",
            ),
            (
                "User: The port is 7001.|Assistant: I changed the port to 7002.|User: Thanks.",
                "port = 7002 (u1)",
            ),
        ],
        values,
    );
}
