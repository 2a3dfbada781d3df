//! Workbooks, which are built here from their XML.

use std::io::{Cursor, Write};

use rand::RngExt;
use zip::write::SimpleFileOptions;

use crate::support::{BOARD, Folder, oracle_3x3, pipe, random_board, seeded};

/// A sheet's name, with a `.` before it if it is hidden, and its rows with `|` between the cells.
/// A cell is a number, `TRUE`, an error, a formula without a value, a date after `@`, or text. After
/// `^`, it is text that is merged with the two cells below it.
type Sheet<'a> = (&'a str, &'a [&'a str]);
type Build = fn(&[Sheet<'_>]) -> Vec<u8>;

const KINDS: [Build; 2] = [xlsx, ods];

fn zip(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        zip.start_file(name.as_ref(), stored).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn xlsx_cell(place: &str, cell: &str) -> String {
    let (attributes, content) = match cell.as_bytes() {
        [] => return String::new(),
        b"TRUE" => ("t=\"b\"", "<v>1</v>".to_owned()),
        b"@2024-03-01" => ("s=\"1\"", "<v>45352</v>".to_owned()),
        [b'#', ..] => ("t=\"e\"", format!("<f>A0</f><v>{cell}</v>")),
        [b'=', ..] => ("", format!("<f>{}</f><v/>", &cell[1..])),
        _ if cell.parse::<f64>().is_ok() => ("", format!("<v>{cell}</v>")),
        _ => ("t=\"inlineStr\"", format!("<is><t>{}</t></is>", cell.replace('&', "&amp;"))),
    };
    format!("<c r=\"{place}\" {attributes}>{content}</c>")
}

fn xlsx(sheets: &[Sheet<'_>]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!("<Relationship Id=\"r{id}\" Type=\"{TYPES}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut parts, mut list, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        let name = name.trim_start_matches('.');
        list += &format!("<sheet name=\"{name}\" state=\"{state}\" r:id=\"r{id}\"/>");
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        let mut xml = "<worksheet><dimension ref=\"A1:XFD1048576\"/><sheetData>".to_owned();
        let mut merged = String::new();
        for (row, number) in rows.iter().zip(1..) {
            xml += &format!("<row r=\"{number}\">");
            for (cell, column) in row.split('|').zip('A'..) {
                if cell.starts_with('^') {
                    merged +=
                        &format!("<mergeCell ref=\"{column}{number}:{column}{}\"/>", number + 2);
                }
                xml += &xlsx_cell(&format!("{column}{number}"), cell.trim_start_matches('^'));
            }
            xml += "</row>";
        }
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("{xml}</sheetData><mergeCells>{merged}</mergeCells></worksheet>"),
        ));
    }
    let main = link(0, "officeDocument", "xl/workbook.xml");
    let styles = "<cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs>";
    for (name, xml) in [
        ("[Content_Types].xml", "<Types/>".to_owned()),
        ("_rels/.rels", format!("<Relationships>{main}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook><sheets>{list}</sheets></workbook>")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
    ] {
        parts.push((name.to_owned(), xml));
    }
    zip(&parts)
}

fn ods_cell(cell: &str) -> String {
    let typed = |kind: &str, value: &str| format!("office:value-type=\"{kind}\" office:{value}");
    let (attributes, shown) = match cell.as_bytes() {
        [] => return "<table:table-cell/>".to_owned(),
        [b'=', ..] => return format!("<table:table-cell table:formula=\"of:{cell}\"/>"),
        [b'^', ..] => ("table:number-rows-spanned=\"3\"".to_owned(), &cell[1..]),
        b"TRUE" => (typed("boolean", "boolean-value=\"true\""), "WAHR"),
        [b'@', ..] => (typed("date", &format!("date-value=\"{}\"", &cell[1..])), "1.3.24"),
        [b'#', ..] => (typed("string", "string-value=\"\" calcext:value-type=\"error\""), cell),
        _ if cell.parse::<f64>().is_ok() => (typed("float", &format!("value=\"{cell}\"")), "###"),
        _ => ("office:value-type=\"string\"".to_owned(), cell),
    };
    let shown =
        shown.replace('&', "&amp;").replace(' ', "<text:s/>").replace('\n', "</text:p><text:p>");
    let note = "<office:annotation><text:p>A note</text:p></office:annotation>";
    format!("<table:table-cell {attributes}>{note}<text:p>{shown}</text:p></table:table-cell>")
}

fn ods_row(cells: &str, repeats: u32) -> String {
    format!("<table:table-row table:number-rows-repeated=\"{repeats}\">{cells}</table:table-row>")
}

fn ods(sheets: &[Sheet<'_>]) -> Vec<u8> {
    const EMPTY_CELLS: &str = "<table:table-cell table:number-columns-repeated=\"16000\"/>";
    let mut xml = String::new();
    for (name, rows) in sheets {
        let style = if name.starts_with('.') { "hidden" } else { "shown" };
        let name = name.trim_start_matches('.');
        xml += &format!("<table:table table:name=\"{name}\" table:style-name=\"{style}\">");
        for row in *rows {
            xml += &ods_row(&(row.split('|').map(ods_cell).collect::<String>() + EMPTY_CELLS), 1);
        }
        xml += &(ods_row(EMPTY_CELLS, 1_040_000) + "</table:table>");
    }
    ods_of_tables(&xml)
}

fn ods_of_tables(tables: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><style:style style:name=\"hidden\">\
         <style:table-properties table:display=\"false\"/></style:style>\
         <office:spreadsheet>{tables}</office:spreadsheet></office:document-content>"
    );
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

#[test]
fn cells_of_every_type_come_through() {
    for build in KINDS {
        let rows = [
            "",
            "||id|board|note",
            "||1.0|234150768.0|a, \"b\" & c",
            "",
            "||2.5|12345678|TRUE",
            "||@2024-03-01|1 2 3\n4 5 6\n7 0 8|#DIV/0!",
            "||4|1,2,3,4,5,6,0,7,8",
        ];
        let expected = "id,board,note,moves\n1,234150768,\"a, \"\"b\"\" & c\",19\n2.5,12345678,TRUE,22\n\
            2024-03-01,\"1 2 3\n4 5 6\n7 0 8\",#DIV/0!,1\n4,\"1,2,3,4,5,6,0,7,8\",,2\n";
        let book = build(&[("Boards", &rows)]);
        assert_eq!(pipe("solve --blank 0", &book).ok(), expected);
        let flags = "solve no-extension --blank 0 -d ; --encoding gbk";
        assert_eq!(Folder::new().write("no-extension", &book).run(flags).ok(), expected);
    }
}

#[test]
fn boards_in_cells_of_their_own() {
    for build in KINDS {
        for rows in [
            &["|2|3|4|1|5||7|6|8", "|1|2|3|4|5|6|7|8"][..],
            &["", "|2|3|4", "|1|5", "|7|6|8", "", "", "|1|2|3", "|4|5|6", "|7|8"],
            &["Case 1:", "2|3|4", "1|5|x", "7|6|8", "Case 2:", "1|2|3", "4|5|6", "7|8|x"],
            &["2,3,4", "1,5,0", "7,6,8", "", "1,2,3", "4,5,6", "7,8,0"],
        ] {
            assert_eq!(pipe("solve --to plain", build(&[("S", rows)])).words(), "19 0", "{rows:?}");
        }
    }
}

#[test]
fn damage_is_reported_by_the_sheets_row() {
    for build in KINDS {
        for (cell, cause) in [
            ("#REF!", "#REF!"),
            ("1234567890123456", "lost digits"),
            ("=A1", "no saved value"),
            ("@2024-03-01", "2024-03-01"),
            ("TRUE", "TRUE"),
        ] {
            let (grid, damaged) = ("a|1 2 3\n4 5 6\n7 0 8", format!("b|{cell}"));
            let book = build(&[("S", &["", "id|board", grid, grid, "", &damaged, grid])]);
            pipe("solve", &book).fails("<stdin>:6: ").says(cause);
            let kept = pipe("solve --keep-going --to plain", &book).exits(1).says("<stdin>:6: ");
            assert_eq!(kept.stdout, "1\n1\n?\n1\n");
        }
    }
}

#[test]
fn the_sheet_with_boards_is_found_or_asked_for() {
    let notes: Sheet = ("Notes", &["Homework 2", "points|0|1"]);
    let [one, two]: [Sheet; 2] = [("One", &[BOARD]), ("Two", &["id|board", "a|123456708"])];
    let hidden: Sheet = (".Old", &["123456078"]);
    for build in KINDS {
        let book = build(&[("Empty", &[]), notes, hidden, one]);
        assert_eq!(pipe("solve --to plain", &book).words(), "19");
        assert_eq!(pipe("solve --to plain --sheet old", &book).words(), "2");
        pipe("solve --sheet Three", &book).fails("\"Notes\", \"Old\" (hidden), \"One\"");

        let book = build(&[one, notes, two]);
        pipe("solve", &book).fails("boards: \"One\", \"Two\";").says("--sheet");
        assert_eq!(pipe("solve --to plain --sheet Two", &book).words(), "1");

        let needs_a_flag: Sheet = ("Both", &["a|b", "123456708|123456078"]);
        pipe("solve", build(&[one, needs_a_flag])).fails("--sheet");
        pipe("solve", build(&[notes, hidden])).fails("\"Old\" (hidden)");
        assert_eq!(pipe("solve --to plain", build(&[("A", &[]), ("B", &[])])).ok(), "");
    }
}

#[test]
fn shards_and_resumed_runs_read_the_chosen_sheet() {
    let mut random = seeded(1);
    let boards: Vec<String> = (0..300).map(|_| random_board(&mut random, 9)).collect();
    let rows: Vec<String> = boards.iter().map(|it| it.replace('0', "x")).collect();
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    let expected: String =
        boards.iter().map(|it| format!("{}\n", oracle_3x3().moves(it))).collect();
    for build in KINDS {
        let book = build(&[("A", &[BOARD]), ("B", &rows)]);
        let shard = |k| pipe(&format!("solve --sheet B --to plain --shard {k}/3"), &book).ok();
        assert_eq!([1, 2, 3].map(shard).concat(), expected);
        let folder = Folder::new();
        folder.write("book", &book).run("solve book --sheet B --to plain -o out --resume").ok();
        assert_eq!(folder.read("out"), expected);
    }
}

#[test]
fn answers_come_from_workbooks() {
    for build in KINDS {
        let answers = |second: &str| build(&[("Blank", &[]), ("A", &["id|moves", "a|19", second])]);
        let folder = Folder::new();
        folder
            .write("boards", build(&[("S", &["id|board", "a|234150768", "b|123456708"])]))
            .write("right.zip", answers("b|1"))
            .write("class/ann/answers.xlsx", answers("b|1"))
            .write("class/bob/answers.ods", answers("b|3"))
            .write("class/cyd/answers.txt", "19\n1\n")
            .write("class/cyd/timings.xlsx", answers("b|7"));
        folder.run("check boards right.zip").exits(0).says("2 of 2 ok");
        folder.run("check boards class/bob/answers.ods").exits(1).says("1 of 2 ok");
        let scores = |words: &str| -> Vec<u64> {
            let book: Vec<serde_json::Value> =
                serde_json::from_str(&folder.run(words).ok()).unwrap();
            book.iter().map(|row| row["ok"].as_u64().unwrap()).collect()
        };
        assert_eq!(scores("grade boards class --students --to json"), [2, 1, 2]);
        assert_eq!(scores("grade boards right.zip --to json"), [2]);

        folder.write("two", build(&[("Draft", &["7", "7"]), ("Final", &["19", "1"])]));
        folder.write("boards.txt", "234150768\n123456708\n");
        folder.run("check boards.txt two").fails("--sheet");
        folder.run("check boards.txt two --sheet Final").exits(0);
    }
}

#[test]
fn repeats_are_spelt_out_within_a_limit() {
    let table = |rows: String| ods_of_tables(&format!("<table:table>{rows}</table:table>"));
    let book =
        table(ods_row(&ods_cell(BOARD), 3) + &ods_row("", 9) + &ods_row(&ods_cell("1 2"), 1));
    assert_eq!(pipe("solve --to plain", book).fails("<stdin>:13: ").stdout, "19\n19\n19\n");

    let long = ods_cell(&"x".repeat(30_000));
    pipe("solve", table(ods_row(&long, 1_000_000))).fails("limit, 256 MiB");
    let far = ods_row("", 4_000_000_000) + &ods_row(&ods_cell(BOARD), 1);
    pipe("solve", table(far)).fails("limit, 256 MiB");
}

#[test]
fn a_part_must_be_as_long_as_the_zip_says() {
    let book = xlsx(&[("S", &[BOARD])]);
    let entry = memchr::memmem::find(&book, b"PK\x01\x02").unwrap();
    let with_len = |len: u32| {
        let mut book = book.clone();
        book[entry + 24..][..4].copy_from_slice(&len.to_le_bytes());
        book
    };
    pipe("solve", with_len(1 << 30)).fails("limit, 512 MiB");
    pipe("solve", with_len(10)).exits(2);
}

#[test]
fn a_damaged_workbook_never_gives_another_answer() {
    let mut random = seeded(2);
    for build in KINDS {
        let book = build(&[("S", &["123456708"])]);
        let mut other_board = book.clone();
        let at = memchr::memmem::find(&book, b"123456708").unwrap();
        other_board.swap(at + 6, at + 7);
        pipe("solve", other_board).fails("damaged");
        pipe("solve", &book[..book.len() / 2]).fails("damaged");
        for _ in 0..40 {
            let mut damaged = book.clone();
            damaged[random.random_range(4..book.len())] = random.random();
            let run = pipe("solve --to plain", damaged);
            assert!(run.code == Some(2) || (run.code, &*run.stdout) == (Some(0), "1\n"), "{run:?}");
        }
    }
    pipe("solve", zip(&[("boards.txt", BOARD)])).fails("unzip it");
}

#[test]
fn a_merged_cell_holds_its_value_in_all_its_rows() {
    let rows = [
        "board|goal",
        "1 0 2 3 4 5 6 7 8|^first",
        "1 2 0 3 4 5 6 7 8|",
        "3 1 2 0 4 5 6 7 8|",
        "1 2 3 4 5 6 0 7 8|^last",
    ];
    for build in KINDS {
        assert_eq!(pipe("solve --to plain", build(&[("Boards", &rows)])).words(), "1 2 1 2");
    }
}
