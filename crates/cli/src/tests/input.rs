use std::fs::File;
use std::io::repeat;

use work::Attachment;

use crate::commands::attachment::choose;
use crate::input::{read_text, secret, uploads};

#[test]
fn endless_or_undecodable_input_is_refused_by_its_cause() {
    assert!(read_text(repeat(b'x'), "goal").unwrap_err().message.contains("1 MiB"));
    assert!(read_text(&b"caf\xe9"[..], "goal").unwrap_err().message.contains("UTF-8"));
    assert_eq!(read_text("修好它\n".as_bytes(), "goal").unwrap(), "修好它\n");
}

#[test]
fn a_key_saved_on_windows_is_the_same_key() {
    assert_eq!(secret("\u{feff}sk-123\r\n").0, "sk-123");
}

#[test]
fn a_file_is_uploaded_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my 笔记.txt");
    std::fs::write(&path, "hello").unwrap();
    assert_eq!(uploads(&[path]).unwrap(), [api::Upload { name: "my 笔记.txt".into(), base64: "aGVsbG8=".into() }]);
}

#[test]
fn a_file_that_cannot_be_attached_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [huge, missing, inner] = ["huge.pdf", "missing.png", "inner"].map(|name| folder.path().join(name));
    File::create(&huge).unwrap().set_len(4 << 30).unwrap();
    std::fs::create_dir(&inner).unwrap();
    for (path, words) in [(huge, "huge.pdf is larger than 10 MiB"), (missing, "missing.png"), (inner, "inner")] {
        assert!(uploads(&[path]).unwrap_err().message.contains(words), "{words}");
    }
}

#[test]
fn attachments_of_one_name_are_told_apart_by_number() {
    let attachments = [("a", "shot.png"), ("b", "shot.png"), ("c", "notes.txt")].map(|(id, name)| Attachment {
        id: id.into(),
        name: name.into(),
        media_type: String::new(),
        bytes: 1,
    });
    assert_eq!(choose(&attachments, "notes.txt").unwrap().id, "c");
    assert_eq!(choose(&attachments, "2").unwrap().id, "b");
    assert!(choose(&attachments, "shot.png").unwrap_err().message.starts_with("Several attachments"));
    for absent in ["0", "4", "other.txt"] {
        assert!(choose(&attachments, absent).unwrap_err().message.ends_with("3  notes.txt"));
    }
}
