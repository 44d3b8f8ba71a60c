//! A patch in the format of ApplyPatch, a zero byte, and the file that it is applied to.

#![no_main]
#![allow(dead_code, reason = "the modules of `tools` hold more than a patch needs")]

#[path = "../../crates/tools/src/apply_patch/finder.rs"]
mod finder;
#[path = "../../crates/tools/src/listing.rs"]
mod listing;
#[path = "../../crates/tools/src/nearest.rs"]
mod nearest;
#[path = "../../crates/tools/src/apply_patch/parse.rs"]
mod parse;
#[path = "../../crates/tools/src/text.rs"]
mod text;
#[path = "../../crates/tools/src/apply_patch/update.rs"]
mod update;

use bstr::{BString, ByteSlice};
use parse::{Hunk, Line, Operation, parse};
use text::BOM;
use update::update;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (patch, file) = fuzz::halves(input);
    let patch = patch.to_str_lossy();
    // Few files fit a patch by chance, but one made of its own lines does.
    let fitting = without('+', &script(&patch));
    for hunks in updates(&patch) {
        for file in [file, fitting.as_bytes(), fitting.trim_end_matches('\n').as_bytes()] {
            changes_as_many_lines_as_it_says(file, &hunks);
        }
    }
    // A carriage return or a byte order mark that is there already has no one clean form.
    if !input.contains(&b'\r') && !input.contains_str(BOM) {
        is_indifferent_to_line_ends(&patch, if file.is_empty() { fitting.as_bytes() } else { file });
        a_true_patch_gives_its_text(&script(&patch));
    }
});

fn updates(patch: &str) -> Vec<Vec<Hunk<'_>>> {
    let hunks = |operation| if let Operation::Update { hunks, .. } = operation { Some(hunks) } else { None };
    parse(patch).unwrap_or_default().into_iter().filter_map(hunks).collect()
}

fn applied(patch: &str, file: &[u8]) -> Vec<Option<BString>> {
    updates(patch).iter().map(|hunks| Some(update(file, hunks).ok()?.content.into())).collect()
}

fn changes_as_many_lines_as_it_says(file: &[u8], hunks: &[Hunk]) {
    let Ok(updated) = update(file, hunks) else { return };
    assert!(!file.starts_with(BOM) || updated.content.starts_with(BOM));
    let mark = if file.starts_with(BOM) { BOM.len() } else { 0 };
    let (before, after) = (&file[mark..], &updated.content[mark..]);
    let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
    let added = lines().filter(|line| matches!(line, Line::Added(_))).count();
    let removed = lines().filter(|line| matches!(line, Line::Removed(_))).count();
    // A file ends as it did before.
    let unended = usize::from(before.last().is_some_and(|byte| *byte != b'\n'));
    let line_ends = (before.lines().count() + added - removed).saturating_sub(unended);
    assert_eq!(after.find_iter("\n").count(), line_ends, "{:?}", after.as_bstr());
}

fn is_indifferent_to_line_ends(patch: &str, file: &[u8]) {
    let clean = applied(patch, file);
    assert_eq!(applied(&format!("\u{feff}{}", patch.replace('\n', "\r\n")), file), clean);
    if file.contains(&b'\n') {
        let for_windows = |text: &[u8]| BString::from([BOM, &text.replace("\n", "\r\n")].concat());
        let expected: Vec<_> = clean.iter().map(|text| text.as_ref().map(|text| for_windows(text))).collect();
        assert_eq!(applied(patch, &for_windows(file)), expected);
    }
}

/// It stands for two texts: one without its added lines, and one without its removed lines.
fn script(patch: &str) -> Vec<&str> {
    patch.lines().filter(|line| line.starts_with([' ', '-', '+'])).collect()
}

fn without(sign: char, script: &[&str]) -> String {
    script.iter().filter(|line| !line.starts_with(sign)).flat_map(|line| [&line[1..], "\n"]).collect()
}

/// With little context it may be refused instead, but never applied in another place.
fn a_true_patch_gives_its_text(lines: &[&str]) {
    let (before, after) = (without('+', lines), BString::from(without('-', lines)));
    for context in [1, 3, lines.len()] {
        let is_shown = |at: usize| {
            lines.iter().take(at + context + 1).skip(at.saturating_sub(context)).any(|line| !line.starts_with(' '))
        };
        let hunks: String =
            (0..lines.len()).flat_map(|at| [if is_shown(at) { lines[at] } else { "@@" }, "\n"]).collect();
        let patch = format!("*** Begin Patch\n*** Update File: a\n{hunks}*** End Patch");
        let [outcome] = &applied(&patch, before.as_bytes())[..] else { panic!("{patch:?} cannot be read") };
        assert!(outcome.as_ref().map_or(context < lines.len(), |text| *text == after), "{patch:?} gave {outcome:?}");
    }
}
