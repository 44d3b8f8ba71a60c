use std::os::unix::fs::{PermissionsExt, symlink};

use bstr::ByteSlice;

use super::*;
use crate::apply_patch::ApplyPatch;

fn envelope(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch")
}

const EVERY_KIND: &str = "*** Add File: new/deep/n.txt\n+fresh\n*** Update File: a\n*** Move to: moved/a\n-one\n+uno\n\
    *** Update File: b\n-two\n+dos\n*** Delete File: image";

impl Desk {
    async fn patch(&self, body: &str) -> Result<String, String> {
        self.call("ApplyPatch", json!({"patch": envelope(body)})).await
    }

    async fn with_three_files() -> Self {
        let desk = Self::new().await;
        desk.put("a", "one\n");
        desk.put("b", "two\n");
        desk.put("image", b"\0\xFF");
        desk
    }

    /// Every name under the workspace, with the content of each file.
    fn tree(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let mut walk = ignore::WalkBuilder::new(self.path(""));
        let entries = walk.standard_filters(false).sort_by_file_name(Ord::cmp).build().skip(1).flatten();
        entries.map(|entry| (self.bench.workspace.relative(entry.path()), fs::read(entry.path()).ok())).collect()
    }
}

#[tokio::test]
async fn one_patch_adds_changes_moves_and_deletes() {
    let desk = Desk::with_three_files().await;
    assert_eq!(
        desk.patch(EVERY_KIND).await.unwrap(),
        "Created new/deep/n.txt (1 line)\nUpdated a (+1 -1)\nMoved a to moved/a\nUpdated b (+1 -1)\nDeleted image"
    );
    let names: Vec<_> = desk.tree().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["b", "moved", "moved/a", "new", "new/deep", "new/deep/n.txt"]);
    assert_eq!(["moved/a", "b", "new/deep/n.txt"].map(|name| desk.get(name)), ["uno\n", "dos\n", "fresh\n"]);
}

#[tokio::test]
async fn a_patch_changes_no_other_byte() {
    let desk = Desk::new().await;
    let cases: [(&[u8], &str, &[u8]); 13] = [
        (b"\xEF\xBB\xBFa\r\nb\r\n", "-a\n+x\n+y\n b", b"\xEF\xBB\xBFx\r\ny\r\nb\r\n"),
        (b"a\r\nb\nc\r\nd\n", " a\n-b\n-c\n+B\n+C\n d", b"a\r\nB\nC\r\nd\n"),
        (b"a\nb\n", " a\r\n-b\r\n+c\r", b"a\nc\n"),
        (b"a\r\nb", " a\n-b\n+c", b"a\r\nc"),
        (b"a\r\nb", " b\n+c", b"a\r\nb\r\nc"),
        (b"caf\xE9\nx = 1\n", "-x = 1\n+x = 2", b"caf\xE9\nx = 2\n"),
        (b"\tkept  \nold\n", "     kept\n-old\n+new", b"\tkept  \nnew\n"),
        ("“kept” – 🙂\nold\n".as_bytes(), " \"kept\" - 🙂\n-old\n+new", "“kept” – 🙂\nnew\n".as_bytes()),
        (b"f:\n x\ng:\n x\n", "@@ g:\n- x\n+ y", b"f:\n x\ng:\n y\n"),
        (b"x\ny\nx\n", "-x\n+z\n*** End of File", b"x\ny\nz\n"),
        (b"a\nb\nc\n", "@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -2,2 +2,2 @@\n b\n-c\n+C", b"A\nb\nC\n"),
        (b"a\n\nb\n", " a\n\n-b", b"a\n\n"),
        (b"", "+first", b"first\n"),
    ];
    for (before, hunks, after) in cases {
        desk.put("a", before);
        desk.patch(&format!("*** Update File: a\n{hunks}")).await.unwrap();
        assert_eq!(desk.get("a"), after.as_bstr(), "{hunks:?}");
    }
}

#[tokio::test]
async fn a_patch_that_fails_anywhere_changes_no_file_and_says_why() {
    let desk = Desk::with_three_files().await;
    desk.put("twice", "same\nsame\n");
    desk.put("latin", b"caf\xE9\n");
    desk.put("src/order", "first\nsecond\n");
    let before = desk.tree();
    let too_many: String = (0..500).map(|n| format!("*** Add File: {n}\n+x\n")).collect();
    for (rest, told) in [
        ("*** Update File: b\n-twoo\n+x", "1\ttwo"),
        ("*** Update File: twice\n-same\n+x", "matches at lines 1 and 2"),
        ("*** Update File: src/order\n@@\n-second\n+x\n@@\n-first\n+y", "file's order"),
        ("*** Update File: gone\n-a\n+b", "gone does not exist"),
        ("*** Update File: image\n-a\n+b", "binary"),
        ("*** Update File: latin\n+caf\u{FFFD}", "not UTF-8"),
        ("*** Update File: b\n two", "no line that starts with - or +"),
        ("*** Update File: b\n🙂two", "Line 6 of it must start with a space"),
        ("*** Update File: b\n*** Move to: twice", "exists already"),
        ("*** Update File: b\n*** Move to: ../out", "outside the workspace"),
        ("*** Add File: b\n+x", "you have not read it"),
        ("*** Add File: c\nno plus", "must start with +"),
        ("*** Add File: ../out\n+x", "outside the workspace"),
        ("*** Add File: c\n+x\n*** Add File: c/d\n+x", "could not be written"),
        ("*** Delete File: gone", "does not exist"),
        ("*** Delete File: src", "is a folder"),
        ("*** Delete File: ", "not the path of a file"),
        ("*** Delete File: a", "changed in two ways"),
        (&too_many, "over 500 files"),
    ] {
        let error = desk.patch(&format!("*** Update File: a\n-one\n+uno\n{rest}")).await.unwrap_err();
        assert!(error.starts_with("The patch changed no file.") && error.contains(told), "{rest}: {error}");
        assert_eq!(desk.tree(), before, "{rest}");
    }
    for (patch, told) in [
        ("--- a\n+++ a\n@@\n-one\n+uno", "git apply"),
        ("*** Begin Patch\n*** Update File: a\n-one\n+u", "cut off"),
        ("*** Begin Patch\n*** End Patch", "names no file"),
    ] {
        refused(desk.call("ApplyPatch", json!({"patch": patch})).await, told);
    }
    desk.abort.cancel();
    refused(desk.patch(EVERY_KIND).await, "stopped");
    assert_eq!(desk.tree(), before);
}

#[tokio::test]
async fn a_crash_at_any_step_is_undone_so_that_the_patch_can_run_again() {
    let patch = envelope(EVERY_KIND);
    for steps in 0..=8 {
        let desk = Desk::with_three_files().await;
        let tool = ApplyPatch { workspace: desk.bench.workspace.clone(), seen: Default::default() };
        let args = serde_json::from_value(json!({"patch": patch})).unwrap();
        let (before, witness) = (desk.tree(), tool.witness(&args).await.unwrap());
        let crashed = tool.crash_after(steps, &patch);
        assert_eq!(crashed, steps < 8);
        assert_eq!(tool.witness(&args).await.unwrap() == witness, crashed, "{steps}");
        assert_eq!(desk.tree() == before, crashed, "{steps}");
    }
}

#[tokio::test]
async fn what_the_user_changed_after_a_crash_is_not_undone() {
    let (desk, patch) = (Desk::with_three_files().await, envelope(EVERY_KIND));
    let tool = ApplyPatch { workspace: desk.bench.workspace.clone(), seen: Default::default() };
    tool.crash_after(6, &patch);
    desk.put("b", "the user's\n");
    assert_eq!(tool.witness(&serde_json::from_value(json!({"patch": patch})).unwrap()).await, None);
    assert_eq!(desk.get("b"), "the user's\n");
}

#[tokio::test]
async fn a_patch_keeps_links_and_modes_and_deletes_a_link_and_not_its_target() {
    let desk = Desk::new().await;
    desk.put("go.sh", "echo old\n");
    fs::set_permissions(desk.path("go.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    for link in ["go", "spare"] {
        symlink("go.sh", desk.path(link)).unwrap();
    }
    desk.patch("*** Update File: go\n-echo old\n+echo new\n*** Delete File: spare").await.unwrap();
    assert_eq!(desk.bash("ls -A; readlink go; ./go").await.unwrap(), "go\ngo.sh\ngo.sh\nnew");
}

#[tokio::test]
async fn a_flood_of_blank_lines_is_kept_within_a_file_and_dropped_before_a_header() {
    let (desk, blank) = (Desk::new().await, "\n".repeat(200_000));
    desk.patch(&format!("*** Add File: a\n+x\n{blank}+y\n{blank}")).await.unwrap();
    assert!(desk.get("a") == format!("x\n{blank}y\n"));
}

#[tokio::test]
async fn a_patch_is_taken_in_the_wrappings_that_models_give_it() {
    let desk = Desk::with_three_files().await;
    let patch = envelope("*** Delete File: a\n\n*** Add File: a\n+rewritten\n");
    let wrapped = format!("apply_patch <<'EOF'\r\n{}\r\nEOF", patch.replace('\n', "\r\n"));
    assert_eq!(desk.call("ApplyPatch", json!({"input": wrapped})).await.unwrap(), "Replaced a (1 line)");
    assert_eq!(desk.get("a"), "rewritten\n");
    desk.write("a", "The model knows what it wrote.").await.unwrap();
}
