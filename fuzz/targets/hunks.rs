//! A unified diff, a zero byte, and the path of its file.

#![no_main]

#[path = "../../crates/host/src/git/repository/hunks.rs"]
mod hunks;

use bstr::ByteSlice;
use hunks::{alone, whole_hunks};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (diff, path) = fuzz::halves(input);
    let (hunks, path) = (whole_hunks(diff, false), path.to_str_lossy());
    assert_eq!(hunks.len(), diff.split_str("\n").skip(1).filter(|line| line.starts_with(b"@@ ")).count());
    assert!(diff.ends_with(&hunks.concat()) && hunks.iter().all(|hunk| hunk.starts_with(b"@@ ")));
    assert_eq!(whole_hunks(diff, true), hunks[..hunks.len().saturating_sub(1)], "a hunk that may be cut was kept");
    for (hunk, is_reversed) in hunks.iter().flat_map(|hunk| [(hunk, false), (hunk, true)]) {
        let Some(patch) = alone(&path, hunk, is_reversed) else { continue };
        let [only] = whole_hunks(&patch, false)[..] else { panic!("{:?} is not one hunk", patch.as_bstr()) };
        assert_eq!(below_header(only), below_header(hunk));
        assert_eq!(patch[..patch.len() - only.len()].lines().count(), 3, "the path broke out of its line");
        assert_eq!(alone(&path, only, !is_reversed).as_ref(), Some(&patch), "its sides start at different lines");
    }
});

fn below_header(hunk: &[u8]) -> &[u8] {
    hunk.split_once_str("\n").unwrap().1
}
