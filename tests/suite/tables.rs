//! Exact answers from a vault's tables.

use serde_json::{Value, json};

use crate::documents::zip_of;
use crate::support::{Home, Server, text};

const COSTS: &str = "date,who,kind,amount\n2026-03-14,Émile,seeds,0.1\n2026-03-30,Li,Seeds,0.2\n\
    2026-04-02,émile,tools,1049\n2026-04-19,Li,soil,\n";

fn vault_with(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    for (path, content) in files {
        home.write(&format!("v/{path}"), content);
    }
    home.out(&["vault", "add", "v"]);
    home
}

fn rows(home: &Home, arguments: &[&str]) -> Value {
    home.data(&[&["vault", "query"], arguments].concat())["rows"].take()
}

fn said(home: &Home, table: &str) -> String {
    let output = home.run(&["vault", "query", table]);
    String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
}

#[test]
fn filters_order_figures_and_pages_are_exact() {
    let home = vault_with(&[("money/costs.csv", COSTS)]);
    let who = |condition| rows(&home, &["costs", "--where", condition, "--columns", "kind"]);
    assert_eq!(who("amount >= 0.2"), json!([["Seeds"], ["tools"]]));
    assert_eq!(who("WHO = ÉMILE"), json!([["seeds"], ["tools"]]));
    assert_eq!(who("date = 2026-04"), json!([["tools"], ["soil"]]));
    assert_eq!(who("date<=2026-03-30"), json!([["seeds"], ["Seeds"]]));
    assert_eq!(who("amount is empty"), json!([["soil"]]));
    assert_eq!(who("kind contains OO"), json!([["tools"]]));
    assert_eq!(who("kind = ' OR 1=1; DROP TABLE data_row --"), json!([]));

    let by = |group| {
        rows(
            &home,
            &[
                "costs.csv",
                "--group-by",
                group,
                "--aggregate",
                "sum amount",
                "--aggregate",
                "count",
                "--order",
                "-sum amount",
            ],
        )
    };
    assert_eq!(
        by("date month"),
        json!([["2026-04", 1049, 2], ["2026-03", 0.3, 2]])
    );
    assert_eq!(by("kind")[1], json!(["seeds", 0.3, 2]));
    assert_eq!(
        rows(
            &home,
            &[
                "costs",
                "--aggregate",
                "distinct who",
                "--aggregate",
                "max date"
            ]
        ),
        json!([[2, "2026-04-19"]])
    );

    let mut server = Server::start(&home, "test");
    let page = server.call("query_table", json!({"table": "costs.csv", "order": ["-amount"], "columns": ["amount"], "limit": 2, "offset": 1}));
    assert_eq!(
        (&page["rows"], &page["total"], &page["next_offset"]),
        (&json!([[0.2], [0.1]]), &json!(4), &json!(3))
    );
}

#[test]
fn a_mistake_is_named() {
    let home = vault_with(&[
        ("costs.csv", COSTS),
        (".tomcignore", "pay.csv"),
        ("pay.csv", COSTS),
    ]);
    home.write("outside.csv", COSTS);
    for (arguments, cause) in [
        (["--where", "price > 3"], "no column \"price\""),
        (["--where", "amount"], "no condition"),
        (
            ["--where", "amount > 1 and amount < 5"],
            "cannot be compared",
        ),
        (["--where", "date > 14/03/2026"], "cannot be compared"),
        (["--aggregate", "sum who"], "does not hold numbers"),
        (["--aggregate", "load_extension('x')"], "no figure"),
    ] {
        home.fails(
            &[&["vault", "query", "costs.csv"], &arguments[..]].concat(),
            "invalid_argument",
            cause,
        );
    }
    for table in ["pay.csv", "../outside.csv"] {
        home.fails(&["vault", "query", table], "not_found", "no table");
    }
}

#[test]
fn a_table_as_people_save_it_gives_the_same_rows() {
    let tables = [
        "day,item,price\n2026-03-14,Tea,1234.5\n2026-04-02,Cake,-3\n2026-04-03,Jam,\n",
        "\u{feff}sep=;\r\nPrices;;\r\n\r\nday;item;price\r\n14.03.2026;Tea;1.234,50 €\r\n02.04.2026;Cake;-3,00 €\r\n03.04.2026;Jam;n/a\r\nTotal;;1.231,50 €\r\n",
        ",day,item,price\n,3/14/2026,Tea,\"$1,234.50\"\n,day,item,price\n,4/2/2026,Cake,($3.00)\n,4/3/2026,Jam,-\n",
        "day\titem\tprice\n2026年3月14日\tTea\t1234.5元\n2026年4月2日\tCake\t-3元\n2026年4月3日\tJam\nSource: the shop\n",
        "```csv\nday,item,price\n,,EUR\n2026-03-14,Tea,1234.5\n2026-04-02,Cake,-3\n2026-04-03,Jam,\n```",
        "14 Mar 2026,Tea,1234.5\n2 Apr 2026,Cake,-3\n3 Apr 2026,Jam,\n",
    ];
    let home = vault_with(&[("a.md", "A page.")]);
    for table in tables {
        home.write("v/t.csv", table);
        let expected = json!([
            ["2026-03-14", "Tea", 1234.5],
            ["2026-04-02", "Cake", -3],
            ["2026-04-03", "Jam", null]
        ]);
        assert_eq!(rows(&home, &["t.csv"]), expected, "{table}");
    }
}

#[test]
fn what_is_unclear_or_left_out_is_named() {
    let table = "day;zip;n;m\n03/04/2026;01234;1.234;5\n01/02/2026;10115;2.000;about 7\n05/06/2026;20095;3;9\nTotal;;;14\n";
    let home = vault_with(&[("t.csv", table)]);
    let answer = said(&home, "t.csv");
    for remark in [
        "03/04/2026 can mean two days",
        "1.234 is read as 1234",
        "row 3 \"about 7\"",
        "repeated header: row 5",
        "| 01234 |",
    ] {
        assert!(answer.contains(remark), "{remark}: {answer}");
    }
    assert_eq!(
        rows(&home, &["t.csv", "--aggregate", "avg m"]),
        json!([[7]])
    );
    home.fails(
        &["vault", "query", "t.csv", "--order", "day"],
        "invalid_argument",
        "day or the month",
    );
    for (order, latest) in [("dmy", "2026-06-05"), ("mdy", "2026-05-06")] {
        assert_eq!(
            rows(
                &home,
                &["t.csv", "--aggregate", "max day", "--dates", order]
            ),
            json!([[latest]])
        );
    }
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_shows_them() {
    let table = "item,price\r\n\r\n\"Green\r\ntea\",3\r\n\r\nCake,4\r\nPie,oops";
    let answer = said(&vault_with(&[("t.csv", table)]), "t.csv");
    assert!(answer.contains("row 6 \"oops\""), "{answer}");
}

#[test]
fn times_with_different_offsets_are_ordered_by_their_instant() {
    let home = vault_with(&[
        (
            "mixed.csv",
            "at,who\n2026-03-31T23:30:00-08:00,Al\n2026-04-01T01:00:00+09:00,Bo\n\
             2026-04-01 02:00:05.123Z,Cy\n2026-04-01 10:00-11:00,Di\n",
        ),
        (
            "same.csv",
            "at,who\n2026-04-01T01:00:00+09:00,Al\n2026-04-02T01:00:00+09:00,Bo\n",
        ),
    ]);
    assert_eq!(
        rows(&home, &["mixed.csv", "--order", "at"]),
        json!([
            ["2026-03-31 16:00", "Bo"],
            ["2026-04-01 02:00:05", "Cy"],
            ["2026-04-01 07:30", "Al"],
            ["2026-04-01 10:00", "Di"]
        ])
    );
    assert_eq!(
        rows(
            &home,
            &["mixed.csv", "--where", "at < 2026-04", "--columns", "who"]
        ),
        json!([["Bo"]])
    );
    assert!(said(&home, "mixed.csv").contains("compared in UTC"));
    assert_eq!(rows(&home, &["same.csv"])[0][0], "2026-04-01 01:00");
    assert!(!said(&home, "same.csv").contains("UTC"));
}

#[test]
fn json_lists_and_folders_of_pages_are_tables() {
    let home = vault_with(&[
        (
            "a.json",
            r#"{"ok": true, "data": {"runs": [{"km": 5, "by": {"name": "Li"}}, {"km": 7.5}], "shoes": [{"n": 1}]}}"#,
        ),
        ("b.jsonl", "{\"km\": 1}\n{\"km\": 2}\n"),
        (
            "Runs/one.md",
            "---\nkm: 5\nday: 2026-03-01 6:30 PM\ntags: [hill, rain]\n---\nHard.",
        ),
        ("Runs/two.md", "---\nKM: 7.5\nday: 2026-03-02\n---\n"),
        ("Runs/three.md", "---\nkm: [\n---\n"),
    ]);
    assert_eq!(rows(&home, &["a.json"]), json!([[5, "Li"], [7.5, null]]));
    assert!(said(&home, "a.json").contains("data.runs, data.shoes"));
    assert_eq!(rows(&home, &["a.json#data.shoes"]), json!([[1]]));
    assert_eq!(rows(&home, &["b", "--aggregate", "sum km"]), json!([[3]]));

    let sum = ["runs", "--aggregate", "sum km"];
    assert_eq!(rows(&home, &sum), json!([[12.5]]));
    assert_eq!(
        rows(
            &home,
            &[
                "Runs/",
                "--where",
                "tags contains rain",
                "--columns",
                "path,day"
            ]
        ),
        json!([["Runs/one.md", "2026-03-01 18:30"]])
    );
    assert!(said(&home, "Runs").contains("could not be read: Runs/three.md"));
    home.write("v/Runs/four.md", "---\nkm: 10\n---\n");
    assert_eq!(rows(&home, &sum), json!([[22.5]]));
}

#[test]
fn a_deleted_table_leaves_the_index() {
    let home = vault_with(&[("costs.csv", COSTS), ("a.md", "A page.")]);
    assert_eq!(text(&rows(&home, &["costs"])[0][1]), "Émile");
    std::fs::remove_file(home.path("v/costs.csv")).unwrap();
    home.out(&["search", "page", "--name", "v"]);
    let count = home
        .index_sql()
        .query_row("SELECT count(*) FROM data_row", [], |row| row.get(0));
    assert_eq!(count, Ok(0));
}

#[test]
fn a_workbooks_sheet_is_chosen_by_name_and_a_far_cell_costs_nothing() {
    let cell = |place: &str, text: &str| {
        format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
    };
    let sheet = |rows: &str| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let costs = format!(
        r#"<row r="3">{}{}</row><row r="4">{}<c r="C4"><v>1.234</v></c></row><row r="5">{}<c r="C5"><v>2</v></c></row><row r="1000000">{}</row>"#,
        cell("B3", "item"),
        cell("C3", "price"),
        cell("B4", "Tea"),
        cell("B5", "Jam"),
        cell("XFD1000000", "stray"),
    );
    let relation = |id| {
        format!(
            r#"<Relationship Id="{id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/{id}.xml"/>"#
        )
    };
    let home = vault_with(&[("a.md", "A page.")]);
    home.write("v/book.xlsx", zip_of(&[
        ("_rels/.rels", r#"<Relationships><Relationship Id="w" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#),
        ("xl/workbook.xml", r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="Notes" r:id="a"/><sheet name="Costs" r:id="b"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &format!("<Relationships>{}{}</Relationships>", relation("a"), relation("b"))),
        ("xl/worksheets/a.xml", &sheet(&format!(r#"<row r="1">{}</row>"#, cell("A1", "remark")))),
        ("xl/worksheets/b.xml", &sheet(&costs)),
    ]));
    assert!(said(&home, "book.xlsx").contains("the first of: Notes, Costs"));
    assert_eq!(
        rows(&home, &["book.xlsx#costs", "--aggregate", "sum price"]),
        json!([[3.234]])
    );
}
