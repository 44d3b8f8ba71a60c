use std::os::unix::fs::symlink;

use super::*;

#[tokio::test]
async fn a_folder_is_listed_with_its_folders_first_and_nothing_hidden() {
    let desk = Desk::new().await;
    desk.put(".gitignore", "*.log\n");
    desk.put("b 你.log", vec![0; 1536]);
    desk.put("two\nlines", "");
    desk.bash("mkdir src; mkfifo fifo; ln -s gone link").await.unwrap();
    assert_eq!(
        desk.call("ListDir", json!({})).await.unwrap(),
        "src/\n.gitignore\t6 B\nb 你.log\t1.5 KiB\nfifo\t(a pipe, socket or device)\nlink -> gone\ntwo\\nlines\t0 B"
    );
    assert_eq!(desk.call("ListDir", json!({"path": "src"})).await.unwrap(), "[src is empty.]");
    for tool in ["ListDir", "DiskUsage"] {
        refused(desk.call(tool, json!({"path": "gone"})).await, "gone does not exist");
        refused(desk.call(tool, json!({"path": "fifo"})).await, "not a folder");
    }
}

#[tokio::test]
async fn ten_thousand_entries_are_paged_or_summed_up() {
    let desk = Desk::new().await;
    (0..10_000).for_each(|n| desk.put(&format!("{n:05}"), ""));
    let page = |offset: usize| desk.call("ListDir", json!({"offset": offset}));
    assert!(page(0).await.unwrap().ends_with("00299\t0 B\n[. has 10000 entries. Continue with offset 301.]"));
    assert_eq!(page(10_000).await.unwrap(), "09999\t0 B");
    refused(page(usize::MAX).await, "ends at entry 10000");
    let usage = desk.call("DiskUsage", json!({})).await.unwrap();
    assert!(usage.contains(" in 10000 files.") && usage.contains("[The other 9970 take"), "{usage}");
    desk.abort.cancel();
    for tool in ["ListDir", "DiskUsage"] {
        refused(desk.call(tool, json!({})).await, "stopped");
    }
}

#[tokio::test]
async fn disk_usage_counts_ignored_files_and_neither_holes_nor_links() {
    let desk = Desk::new().await;
    desk.put(".gitignore", "target\n");
    desk.bash("mkdir target; head -c 3145728 /dev/urandom >target/a; ln target/a target/b").await.unwrap();
    fs::File::create(desk.path("sparse")).unwrap().set_len(600 << 20).unwrap();
    symlink(".", desk.path("ring")).unwrap();
    let usage = desk.call("DiskUsage", json!({})).await.unwrap();
    assert!(usage.starts_with(". takes 3.0 MiB in 5 files.\n3.0 MiB\ttarget/ (2 files)\n"), "{usage}");
}
