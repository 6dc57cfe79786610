//! Documents in a vault, and as histories.

use std::io::Write;

use crate::support::{Home, text};

fn zip_of(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A page of text, and then a page that is a grey picture.
fn pdf_of(words: &str, (width, height, pixels): (usize, usize, &[u8])) -> Vec<u8> {
    let stream = |entries: &str, content: &[u8]| {
        [format!("<< {entries} /Length {} >>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat()
    };
    let page = |resources: &str, contents: usize| {
        format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << {resources} >> /Contents {contents} 0 R >>").into_bytes()
    };
    let objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        b"<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>".to_vec(),
        page("/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>", 5),
        page("/XObject << /I 7 0 R >>", 6),
        stream("", format!("BT /F 12 Tf 50 700 Td ({words}) Tj ET").as_bytes()),
        stream("", b"600 0 0 100 0 0 cm"),
        stream(
            &format!(
                "/Type /XObject /Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceGray /BitsPerComponent 8"
            ),
            pixels,
        ),
    ];
    let (mut pdf, mut table) = (b"%PDF-1.4\n".to_vec(), "xref\n0 8\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let end = format!("{table}trailer\n<< /Size 8 /Root 1 0 R >>\nstartxref\n{}\n%%EOF", pdf.len());
    [pdf, end.into_bytes()].concat()
}

#[test]
fn each_kind_is_found_with_its_citation_and_a_bad_file_is_one_item() {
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
    home.write("v/a.pdf", pdf_of("The badger report", (600, 100, &std::fs::read(home.path("scan")).unwrap())));
    draw("v/shot.png", "Penguin receipt");
    let word = r#"<w:document xmlns:w="w"><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>预算</w:t></w:r></w:p><w:p><w:r><w:t>Oce</w:t></w:r><w:r><w:t>lot &amp; co</w:t></w:r></w:p></w:document>"#;
    home.write("v/b.docx", zip_of(&[("word/document.xml", word)]));
    let relations = |id: &str, target: &str, kind: &str| {
        format!(
            r#"<Relationships><Relationship Id="{id}" Target="{target}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/></Relationships>"#
        )
    };
    let slides = [
        ("ppt/presentation.xml", r#"<p xmlns:r="r"><sldId id="256" r:id="x"/></p>"#),
        ("ppt/_rels/presentation.xml.rels", &relations("x", "slides/slide7.xml", "slide")),
        ("ppt/slides/slide7.xml", "<sld><p><t>Lemur launch</t></p></sld>"),
    ];
    home.write("v/c.pptx", zip_of(&slides));
    let row = |number: u8, word: &str| {
        format!(r#"<row r="{number}"><c r="A{number}" t="inlineStr"><is><t>{word}</t></is></c></row>"#)
    };
    let sheets = [
        ("_rels/.rels", &*relations("w", "xl/workbook.xml", "officeDocument")),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="Stock" sheetId="1" r:id="x"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &relations("x", "worksheets/sheet1.xml", "worksheet")),
        (
            "xl/worksheets/sheet1.xml",
            &format!("<worksheet><sheetData>{}{}</sheetData></worksheet>", row(1, "Animal"), row(2, "Gecko")),
        ),
    ];
    home.write("v/d.xlsx", zip_of(&sheets));
    home.write("v/e.csv", "\u{feff}name;price\r\n\"Tapir; large\";1,5\r\n");
    home.write("v/f.html", "<script>var zebra</script><h2>Zoo</h2><p>Marmot &amp; friends</p>");
    home.write("v/g.toml", "pet = 'ferret'");
    home.write("v/cut.pdf", "%PDF-1.4 and no more");
    home.write("v/list.png", home.path("v/shot.png").to_str().unwrap());
    home.write("v/bomb.docx", zip_of(&[("word/document.xml", &" ".repeat(65 << 20))]));

    assert_eq!(home.data(&["vault", "add", "v"])["problems"], 3);
    let cases = [
        ("badger", "a.pdf#page 1: The badger report"),
        ("walrus", "a.pdf#page 2: Walrus invoice"),
        ("penguin", "shot.png: Penguin receipt"),
        ("ocelot", "b.docx#预算: Ocelot & co"),
        ("lemur", "c.pptx#slide 1: Lemur launch"),
        ("gecko", "d.xlsx#sheet Stock, rows 2-2: | Animal |\n  | Gecko |"),
        ("tapir", "| Tapir; large | 1,5 |"),
        ("columns price", "e.csv#columns: A table of 1 rows and 2 columns (name, price)."),
        ("marmot", "f.html#Zoo: Marmot & friends"),
        ("ferret", "g.toml: "),
    ];
    for (query, cited) in cases {
        let found = home.out(&["search", query, "--name", "v"]);
        assert!(found.contains(cited), "{query}: {found} {}", home.out(&["review", "v"]));
    }
    assert_eq!(home.out(&["search", "zebra", "--name", "v"]), "");
    let review = home.data(&["review", "v"]);
    assert!(review["total"] == 3 && text(&review["items"][0]["other"]).contains("64 MiB"), "{review}");
    assert!(home.out(&["prepare", "v/c.pptx", "--task", "launch"]).contains("(slide 1) Lemur launch"));
    home.fails(&["prepare", "v/cut.pdf", "--task", "x"], "file_unusable", "damaged");
}
