//! Documents in a vault, and as histories.

use std::io::Write;

use crate::support::{Home, text};

pub(crate) fn zip_of(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn stream(entries: &str, content: &[u8]) -> Vec<u8> {
    let start = format!("<< {entries} /Length {} >>\nstream\n", content.len());
    [start.as_bytes(), content, b"\nendstream"].concat()
}

/// A page of text, and then a page that is a grey picture.
fn pdf_of(words: &str, picture: (usize, usize, &[u8])) -> Vec<u8> {
    let drawing = format!("BT /F 12 Tf 50 700 Td ({words}) Tj ET");
    pdf_with_first_page(stream("", drawing.as_bytes()), picture)
}

fn pdf_with_first_page(
    drawing: Vec<u8>,
    (width, height, pixels): (usize, usize, &[u8]),
) -> Vec<u8> {
    let page = |resources: &str, contents: usize| {
        format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << {resources} >> /Contents {contents} 0 R >>").into_bytes()
    };
    let objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        b"<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>".to_vec(),
        page(
            "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>",
            5,
        ),
        page("/XObject << /I 7 0 R >>", 6),
        drawing,
        stream("", b"600 0 0 100 0 0 cm"),
        stream(
            &format!(
                "/Type /XObject /Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceGray /BitsPerComponent 8"
            ),
            pixels,
        ),
    ];
    let (mut pdf, mut table) = (
        b"%PDF-1.4\n".to_vec(),
        "xref\n0 8\n0000000000 65535 f \n".to_owned(),
    );
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf.extend(
            [
                format!("{number} 0 obj\n").as_bytes(),
                &object,
                b"\nendobj\n",
            ]
            .concat(),
        );
    }
    let end = format!(
        "{table}trailer\n<< /Size 8 /Root 1 0 R >>\nstartxref\n{}\n%%EOF",
        pdf.len()
    );
    [pdf, end.into_bytes()].concat()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Tesseract and ImageMagick")]
fn pictures_and_scans_are_read_but_a_list_of_files_is_not() {
    let home = Home::new();
    let draw = |target: &str, words: &str| {
        assert!(
            home.command("convert")
                .args([
                    "-size",
                    "600x100",
                    "xc:white",
                    "-pointsize",
                    "48",
                    "-annotate",
                    "+20+65",
                    words,
                    "-depth",
                    "8",
                    target
                ])
                .status()
                .unwrap()
                .success()
        )
    };
    draw("gray:scan", "Walrus invoice");
    home.write(
        "v/a.pdf",
        pdf_of(
            "The badger report",
            (600, 100, &std::fs::read(home.path("scan")).unwrap()),
        ),
    );
    draw("v/shot.png", "Penguin receipt");
    home.write("v/list.png", home.path("v/shot.png").to_str().unwrap());
    assert_eq!(home.data(&["vault", "add", "v"])["problems"], 1);
    assert_cited(
        &home,
        &[
            ("badger", "a.pdf#page 1: The badger report"),
            ("walrus", "a.pdf#page 2: Walrus invoice"),
            ("penguin", "shot.png: Penguin receipt"),
        ],
    );
}

/// A zlib stream of so many mebibytes of spaces. It lacks its end, which no reader should reach.
fn packed_spaces(mebibytes: usize) -> Vec<u8> {
    let mut packer = flate2::Compress::new(flate2::Compression::fast(), false);
    let mut block = Vec::with_capacity(1 << 20);
    let spaces = vec![b' '; 1 << 20];
    let flush = flate2::FlushCompress::Full;
    packer.compress_vec(&spaces, &mut block, flush).unwrap();
    [b"\x78\x01".to_vec(), block.repeat(mebibytes)].concat()
}

#[test]
fn a_document_that_needs_too_much_memory_is_given_up() {
    let home = Home::new();
    let page = stream("/Filter /FlateDecode", &packed_spaces(1500));
    home.write("bomb.pdf", pdf_with_first_page(page, (1, 1, &[255])));
    home.fails(
        &["prepare", "bomb.pdf", "--task", "x"],
        "file_unusable",
        "memory",
    );
}

#[test]
fn each_kind_is_found_with_its_citation_and_a_bad_file_is_one_item() {
    let home = Home::new();
    let word = r#"<w:document xmlns:w="w"><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>预算</w:t></w:r></w:p><w:p><w:r><w:t>Oce</w:t></w:r><w:r><w:t>lot &amp; co</w:t></w:r></w:p></w:document>"#;
    home.write("v/b.docx", zip_of(&[("word/document.xml", word)]));
    let relations = |id: &str, target: &str, kind: &str| {
        format!(
            r#"<Relationships><Relationship Id="{id}" Target="{target}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/></Relationships>"#
        )
    };
    let slides = [
        (
            "ppt/presentation.xml",
            r#"<p xmlns:r="r"><sldId id="256" r:id="x"/></p>"#,
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            &relations("x", "slides/slide7.xml", "slide"),
        ),
        (
            "ppt/slides/slide7.xml",
            "<sld><p><t>Lemur launch</t></p></sld>",
        ),
    ];
    home.write("v/c.pptx", zip_of(&slides));
    let row = |number: u8, word: &str| {
        format!(
            r#"<row r="{number}"><c r="A{number}" t="inlineStr"><is><t>{word}</t></is></c></row>"#
        )
    };
    let sheets = [
        (
            "_rels/.rels",
            &*relations("w", "xl/workbook.xml", "officeDocument"),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="Stock" sheetId="1" r:id="x"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relations("x", "worksheets/sheet1.xml", "worksheet"),
        ),
        (
            "xl/worksheets/sheet1.xml",
            &format!(
                "<worksheet><sheetData>{}{}</sheetData></worksheet>",
                row(1, "Animal"),
                row(2, "Gecko")
            ),
        ),
    ];
    home.write("v/d.xlsx", zip_of(&sheets));
    home.write("v/e.csv", "\u{feff}name;price\r\n\"Tapir; large\";1,5\r\n");
    home.write(
        "v/f.html",
        "<script>var zebra</script><h2>Zoo</h2><p>Marmot &amp; friends</p>",
    );
    home.write("v/g.toml", "pet = 'ferret'");
    home.write("v/cut.pdf", "%PDF-1.4 and no more");
    home.write(
        "v/bomb.docx",
        zip_of(&[("word/document.xml", &" ".repeat(65 << 20))]),
    );

    assert_eq!(home.data(&["vault", "add", "v"])["problems"], 2);
    let cases = [
        ("ocelot", "b.docx#预算: Ocelot & co"),
        ("lemur", "c.pptx#slide 1: Lemur launch"),
        (
            "gecko",
            "d.xlsx#sheet Stock, rows 2-2: | Animal |\n  | Gecko |",
        ),
        ("tapir", "| Tapir; large | 1,5 |"),
        (
            "columns price",
            "e.csv#columns: A table of 1 rows and 2 columns (name, price).",
        ),
        ("marmot", "f.html#Zoo: Marmot & friends"),
        ("ferret", "g.toml: "),
    ];
    assert_cited(&home, &cases);
    assert_eq!(home.out(&["search", "zebra", "--name", "v"]), "");
    let review = home.data(&["review", "v"]);
    assert!(
        review["total"] == 2 && text(&review["items"][0]["other"]).contains("64 MiB"),
        "{review}"
    );
    assert!(
        home.out(&["prepare", "v/c.pptx", "--task", "launch"])
            .contains("(slide 1) Lemur launch")
    );
    home.fails(
        &["prepare", "v/cut.pdf", "--task", "x"],
        "file_unusable",
        "damaged",
    );
}

/// A list of relationships, whose ids are `r0`, `r1` and so on.
fn relationships(kinds_and_targets: &[(&str, &str)]) -> String {
    let listed = kinds_and_targets.iter().enumerate().map(|(number, (kind, target))| {
        format!(r#"<Relationship Id="r{number}" Target="{target}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/>"#)
    });
    format!(
        "<Relationships>{}</Relationships>",
        listed.collect::<String>()
    )
}

#[track_caller]
fn assert_cited(home: &Home, cases: &[(&str, &str)]) {
    for (query, cited) in cases {
        let found = home.out(&["search", query, "--name", "v"]);
        assert!(
            found.contains(cited),
            "{query}: {found} {}",
            home.out(&["review", "v"])
        );
    }
}

#[test]
fn all_the_text_of_a_word_file_is_read_once_and_the_rest_is_reported() {
    let home = Home::new();
    let heading =
        |words: &str| format!(r#"<p><pPr><pStyle val="Heading1"/></pPr><t>{words}</t></p>"#);
    let text_box = "<txbxContent><p><t>Boxed ibis</t></p></txbxContent>";
    let body = format!(
        "<document>{}{}<p><t>See</t><AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback></AlternateContent>\
         <moveFrom><t>moved away</t></moveFrom><t>here</t></p></document>",
        heading("Aardvark offer"),
        heading("Terms")
    );
    let related = relationships(&[
        ("footnotes", "footnotes.xml"),
        ("endnotes", "endnotes.xml"),
        ("comments", "comments.xml"),
        ("header", "header1.xml"),
        ("footer", "/word/footer1.xml"),
        ("chart", "charts/chart1.xml"),
        ("oleObject", "embeddings/object.bin"),
    ]);
    let parts = [
        (
            "_rels/.rels",
            &*relationships(&[("officeDocument", "word/document2.xml")]),
        ),
        ("word/document2.xml", &body),
        ("word/_rels/document2.xml.rels", &related),
        (
            "word/footnotes.xml",
            "<footnotes><footnote><p><t>Mileage is extra</t></p></footnote></footnotes>",
        ),
        ("word/endnotes.xml", "<endnotes><endnote><p><t>Cut"),
        (
            "word/comments.xml",
            r#"<comments><comment author="Ines"><p><t>Too steep</t></p></comment></comments>"#,
        ),
        ("word/header1.xml", "<hdr><p><t>Quince Ltd</t></p></hdr>"),
        (
            "word/footer1.xml",
            "<ftr><p><t>Registered in Leith</t></p></ftr>",
        ),
        (
            "word/charts/chart1.xml",
            "<chart><ser><cat><v>Oslo</v><v>Riga</v></cat><val><v>4</v><v>9</v></val></ser></chart>",
        ),
    ];
    home.write("v/offer.docx", zip_of(&parts));
    home.out(&["vault", "add", "v"]);
    assert_cited(
        &home,
        &[
            ("aardvark", "Aardvark offer"),
            ("ibis", "#Terms: See Boxed ibis here"),
            ("mileage", "#footnotes: Mileage is extra"),
            ("steep", "#comments: (Ines) Too steep"),
            ("quince", "#header: Quince Ltd"),
            ("leith", "#footer: Registered"),
            ("riga", "#chart: | Oslo | Riga |\n  | 4 | 9 |"),
        ],
    );
    let reports = [
        home.out(&["review", "v"]),
        text(&home.data(&["prepare", "v/offer.docx", "--task", "terms"])["summary"]).to_owned(),
        text(&home.data(&["remember", "n", "--file", "v/offer.docx"])["summary"]).to_owned(),
    ];
    for report in reports {
        assert!(
            report.contains("Not read: endnotes (damaged); an embedded file"),
            "{report}"
        );
    }
}

#[test]
fn a_damaged_slide_sheet_or_page_is_reported_and_the_others_are_read_with_their_notes() {
    let home = Home::new();
    let slides = [
        (
            "ppt/presentation.xml",
            r#"<p xmlns:r="r"><sldId r:id="r0"/><sldId r:id="r1"/></p>"#,
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            &relationships(&[("slide", "slides/a.xml"), ("slide", "slides/b.xml")]),
        ),
        ("ppt/slides/a.xml", "<sld><p><t>Cut"),
        ("ppt/slides/b.xml", "<sld><p><t>Launch</t></p></sld>"),
        (
            "ppt/slides/_rels/b.xml.rels",
            &relationships(&[("notesSlide", "../notes.xml"), ("comments", "../said.xml")]),
        ),
        (
            "ppt/notes.xml",
            "<notes><p><t>Mention the discount</t></p></notes>",
        ),
        (
            "ppt/said.xml",
            "<cmLst><cm><text>Wrong logo</text></cm></cmLst>",
        ),
    ];
    home.write("v/talk.pptx", zip_of(&slides));
    let cells = r#"<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>Share</t></is></c></row><row r="2"><c r="A2"><v>0.30000000000000004</v></c></row>"#;
    let end = r#"</sheetData><headerFooter><oddHeader>&amp;C&amp;"Arial,Bold"R&amp;&amp;D budget</oddHeader></headerFooter></worksheet>"#;
    let sheets = [
        (
            "_rels/.rels",
            &*relationships(&[("officeDocument", "xl/workbook.xml")]),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="Cover" sheetId="1" r:id="r0"/><sheet name="Data" sheetId="2" r:id="r1"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relationships(&[
                ("worksheet", "worksheets/a.xml"),
                ("worksheet", "worksheets/b.xml"),
            ]),
        ),
        ("xl/worksheets/a.xml", &format!("{cells}{end}")),
        ("xl/worksheets/b.xml", cells),
        (
            "xl/worksheets/_rels/a.xml.rels",
            &relationships(&[("comments", "../comments1.xml")]),
        ),
        (
            "xl/comments1.xml",
            r#"<comments><comment ref="A2"><text><r><t>Estimated</t></r></text></comment></comments>"#,
        ),
    ];
    home.write("v/misnamed.xls", zip_of(&sheets));
    home.write("v/report.pdf", pdf_of("The badger report", (0, 0, b"")));
    assert_eq!(home.data(&["vault", "add", "v"])["problems"], 3);
    assert_cited(
        &home,
        &[
            ("discount", "#slide 2, notes: Mention"),
            ("logo", "#slide 2, comments: Wrong logo"),
            ("share", "| 0.3 |"),
            ("estimated", "#sheet Cover, comments: (A2) Estimated"),
            ("budget", "#sheet Cover, header and footer: R&D budget"),
            ("badger", "#page 1"),
        ],
    );
    let review = home.out(&["review", "v"]);
    for part in [
        "Not read: slide 1 (damaged).",
        "Not read: sheet Data (damaged).",
        "Not read: page 2 (",
    ] {
        assert!(review.contains(part), "{review}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_are_left_out_are_reported_without_burying_the_review() {
    let home = Home::new();
    for name in [
        "letter.rtf",
        "Thumbs.db",
        "~$open.docx",
        "$RECYCLE.BIN/old.md",
    ] {
        home.write(&format!("v/{name}"), "Words");
    }
    (0..7).for_each(|number| home.write(&format!("v/{number}.psd"), "Sound"));
    home.write("outside.md", "Zebra");
    std::os::unix::fs::symlink(home.path("outside.md"), home.path("v/linked.md")).unwrap();
    let legacy_name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9.md");
    std::fs::write(home.path("v").join(legacy_name), "Words").unwrap();
    assert!(text(&home.data(&["vault", "add", "v"])["summary"]).contains("lists 9 files"));
    let review = home.out(&["review", "v"]);
    assert_eq!(review.lines().count(), 4, "{review}");
    for part in [
        "letter.rtf",
        ".psd files. The same goes for 6 more.",
        "linked.md",
        "name is not UTF-8",
    ] {
        assert!(review.contains(part), "{review}");
    }
    assert!(
        !home
            .out(&["read", "linked", "--name", "v"])
            .contains("Zebra")
    );

    home.out(&[
        "review",
        "v",
        "--dismiss",
        text(&home.data(&["review", "v"])["items"][0]["id"]),
    ]);
    home.write("v/8.psd", "Sound");
    assert!(!home.out(&["review", "v"]).contains("mp3"));
}

#[test]
fn a_tables_header_is_found_below_remarks_and_groups_of_columns() {
    let home = Home::new();
    let tables = [
        (
            "Account:,1234\nPeriod:,March\n\nday,payee,sum\nMon,Bo,3\nTue,Al,4",
            "| day | payee | sum |\n| Mon",
        ),
        (
            "Who,,How much\nname,town,sum\nBo,Ghent,3\nAl,Leith,4",
            "| name | town | sum |\n| Bo",
        ),
        (
            ",town,team\nBo,Ghent,red\nAl,Leith,blue",
            "|  | town | team |\n| Bo",
        ),
        (
            "name,town\nBo,Ghent,3,late\nAl,Leith,4,early",
            "| name | town |\n| Bo",
        ),
        ("name,sum,\rBo,3,\r", "| name | sum |\n| Bo"),
    ];
    home.write("v/table.csv", "");
    home.out(&["vault", "add", "v"]);
    for (table, start_of_rows) in tables {
        home.write("v/table.csv", table);
        let page = home.out(&["read", "table.csv", "--name", "v"]);
        assert!(page.contains(&format!("\n\n{start_of_rows}")), "{page}");
    }
}

#[test]
fn a_web_page_has_no_comments_between_percent_signs() {
    let home = Home::new();
    home.write(
        "v/format.html",
        "<p>Use %% for a percent.</p><p>The walrus sleeps.</p><p>Then %% again.</p>",
    );
    home.out(&["vault", "add", "v"]);
    assert_cited(&home, &[("walrus", "The walrus sleeps.")]);
}
