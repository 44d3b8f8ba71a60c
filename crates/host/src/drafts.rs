//! The temporary file of an atomic write, which a crash leaves beside the file that was being written.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

const OF_ANY_PROCESS: &str = ".workcenter-draft-";

/// How the names of this process's drafts begin. Its id would not do, since a container gives each start the same one.
pub(crate) static PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("{OF_ANY_PROCESS}{:08x}-", uuid::Uuid::new_v4().as_fields().0));

pub(crate) fn is_draft(name: &[u8]) -> bool {
    name.starts_with(OF_ANY_PROCESS.as_bytes())
}

/// Removes those that earlier processes left beside this file. A write that was cut off is made again, and so calls this.
pub fn sweep_beside(file: &Path) {
    for entry in file.parent().into_iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name().into_encoded_bytes();
        if is_draft(&name) && !name.starts_with(PREFIX.as_bytes()) {
            // One that stays does not stand in the way of the write.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_spares_a_write_that_is_under_way_and_the_users_files() {
        let folder = tempfile::tempdir().unwrap();
        let (left, users) =
            (folder.path().join(".workcenter-draft-earlier-a1B2c3"), folder.path().join(".workcenter-x"));
        [&left, &users].into_iter().for_each(|file| fs::write(file, "").unwrap());
        let live = crate::platform::draft(folder.path(), b"", None).unwrap();
        assert!(live.path().file_name().unwrap().to_str().unwrap().starts_with(OF_ANY_PROCESS));
        sweep_beside(&folder.path().join("a.txt"));
        assert_eq!([left.exists(), users.exists(), live.path().exists()], [false, true, true]);
    }
}
