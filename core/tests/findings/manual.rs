//! Writes the tables of `docs/findings.md` from the enums, with examples from `cases.yaml`.

use std::{env, fs};

use fieldlens::unstable::{ChangeReason, Code, ConflictCause};
use strum::{EnumMessage, EnumProperty, VariantArray};

use super::{Explained, cases};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/findings.md");

/// A variant's name, its comment, and the comment's paragraph on fixes.
fn described<T: EnumMessage + Copy + Into<&'static str>>(variant: T) -> [String; 3] {
    let name: &str = variant.into();
    let comment = (variant.get_documentation()).unwrap_or_else(|| panic!("{name} has no comment"));
    let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ");
    let (when, fixes) = comment.split_once(" Fixes: ").unwrap_or((&comment, ""));
    let cell = |text: &str| text.trim_end_matches('.').to_owned();
    [format!("`{name}`"), cell(when), cell(fixes)]
}

/// The first sentences of a real message, as Markdown.
fn example(cases: &[Explained], code: Code) -> String {
    let Some(case) = cases.iter().find(|case| case.title == <&str>::from(code)) else {
        return String::new();
    };
    let message = &case.findings[0].message;
    let start = match message.match_indices(". ").find(|(at, _)| *at > 45) {
        Some((at, _)) => format!("{}. …", &message[..at]),
        None => message.clone(),
    };
    let parts = start.split('`').enumerate().map(|(index, part)| {
        let is_code = index % 2 == 1;
        part.replace('<', if is_code { "<" } else { "&lt;" })
    });
    parts.collect::<Vec<_>>().join("`").replace('|', r"\|")
}

/// A column that is empty is left out.
fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let is_used = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
    let line = |cell: &dyn Fn(usize) -> String| {
        let cells = (0..header.len()).filter(is_used).map(cell);
        let cells = cells.map(|text| format!("| {text}").trim_end().to_owned() + " ");
        cells.collect::<String>() + "|\n"
    };
    let body = rows.iter().map(|row| line(&|column| row[column].clone()));
    line(&|column| header[column].into()) + &line(&|_| "---".into()) + &body.collect::<String>()
}

/// Replaces the first table under a heading.
fn put(page: &mut String, heading: &str, table: &str) {
    let after = |from: usize, text: &str| {
        let found = page[from..].find(text);
        from + 1 + found.unwrap_or_else(|| panic!("the manual has no table under {heading}"))
    };
    let start = after(after(0, &format!("# {heading}\n")), "\n|");
    let end = after(start, "\n\n");
    page.replace_range(start..end, table);
}

#[test]
fn the_tables_are_current() {
    let (old, cases) = (fs::read_to_string(PAGE).unwrap(), cases());
    let mut page = old.clone();
    for codes in Code::VARIANTS.chunk_by(|_, next| next.get_str("section").is_none()) {
        let row = |&code| [&described(code)[..], &[example(&cases, code)]].concat();
        let rows: Vec<_> = codes.iter().map(row).collect();
        let table = table(&["Code", "When", "Fixes", "Example"], &rows);
        put(&mut page, codes[0].get_str("section").unwrap(), &table);
    }
    let causes = ConflictCause::VARIANTS.iter();
    let rows: Vec<_> = causes.map(|&cause| described(cause).to_vec()).collect();
    let causes = table(&["Cause", "Meaning"], &rows);
    put(&mut page, "Causes of a conflict", &causes);

    if env::var_os("WRITE_FINDINGS").is_some() {
        fs::write(PAGE, page).unwrap();
    } else {
        assert!(
            page == old,
            "docs/findings.md is out of date: run `make findings`"
        );
    }
}

/// Its table is by effect, and so is written by hand.
#[test]
fn every_reason_for_a_change_is_there() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (_, changes) = page.split_once("## Changes\n").unwrap();
    for reason in ChangeReason::VARIANTS.iter().map(<&str>::from) {
        assert!(changes.contains(&format!("`{reason}`")), "{reason}");
    }
}
