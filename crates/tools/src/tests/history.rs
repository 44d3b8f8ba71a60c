use async_trait::async_trait;
use engine::{Entry, Voice};
use llm::{Block, Call, Reply, Stop, ToolResult};

use super::*;
use crate::History;

/// Numbered from 1, and read in pages that part replies from their results.
struct Journal(Vec<Entry>);

#[async_trait]
impl History for Journal {
    async fn before(&self, number: Option<u64>) -> Result<Vec<(u64, Entry)>, ToolError> {
        let older: Vec<_> = (1..number.unwrap_or(u64::MAX)).zip(&self.0).collect();
        Ok(older[older.len().saturating_sub(3)..].iter().map(|(number, entry)| (*number, (*entry).clone())).collect())
    }
}

/// A brief, and then for each step a call `c0`, `c1`, … and its result.
async fn after(steps: &[(&str, &str)]) -> Desk {
    let mut entries = vec![Entry::User { from: Voice::Brief, text: "Mind the Quokka.".into(), media: Vec::new() }];
    for (n, (tool, text)) in steps.iter().enumerate() {
        let (id, arguments) = (format!("c{n}"), json!({"command": format!("make{n}")}).to_string());
        let blocks = vec![Block::Call(Call { id: id.clone(), name: (*tool).into(), arguments, opaque: None })];
        let reply = Reply { origin: "acme/one".into(), blocks, stop: Stop::Finished, usage: None };
        let result = ToolResult { call_id: id, text: (*text).into(), is_error: false };
        entries.extend([
            Entry::Reply { reply, millis: 0 },
            Entry::Result { result, millis: 0, extras: Default::default() },
        ]);
    }
    let desk = Desk::new().await;
    Desk { tools: crate::history(&desk.bench, Journal(entries)), ..desk }
}

async fn search(desk: &Desk, arguments: Value) -> String {
    desk.call("HistorySearch", arguments).await.unwrap()
}

#[tokio::test]
async fn a_search_finds_all_its_words_newest_first_and_never_its_own_results() {
    let desk = after(&[("Bash", "the quokka\nfailed: a[0] 你好"), ("HistorySearch", "the quokka")]).await;
    let result = "Entry 3, result of Bash make0: the quokka failed: a[0] 你好";
    assert_eq!(
        search(&desk, json!({"query": "QUOKKA"})).await,
        format!("{result}\nEntry 1, the brief: Mind the Quokka.")
    );
    assert_eq!(search(&desk, json!({"query": "你 a[0]", "call_id": "", "entry": 0, "before": 0})).await, result);
    assert_eq!(search(&desk, json!({"query": "make"})).await, r#"Entry 2, your reply: Bash {"command":"make0"}"#);
    assert!(search(&desk, json!({"query": "quokka wombat"})).await.contains("No entry has all"));
}

#[tokio::test]
async fn many_hits_come_in_pages_with_none_lost() {
    let desk = after(&[("Bash", "needle"); 30]).await;
    let first = search(&desk, json!({"query": "needle"})).await;
    assert!(first.lines().count() == 21 && first.ends_with("make10: needle\n[For older ones, set before to 23.]"));
    let second = search(&desk, json!({"query": "needle", "before": 23})).await;
    assert!(second.lines().count() == 10 && second.starts_with("Entry 21, result of Bash make9:"), "{second}");
}

#[tokio::test]
async fn the_call_that_a_stub_names_gives_its_whole_result_in_pages() {
    let raw = format!("a{}", "🙂".repeat(15_000));
    let desk = after(&[("Bash", &raw), ("Bash", "later"), ("Bash", "last")]).await;
    let first = search(&desk, json!({"call_id": "c0"})).await;
    let first = first.strip_suffix("\n[It has 60001 bytes. Continue with offset 39997.]").unwrap();
    assert_eq!(first.to_owned() + &search(&desk, json!({"entry": 3, "offset": 39_997})).await, raw);
    assert!(search(&desk, json!({"query": "🙂"})).await.len() < 400);
    for (arguments, told) in [
        (json!({}), "Give a `query`"),
        (json!({"call_id": "c9"}), "no such call"),
        (json!({"entry": u64::MAX}), "no such call"),
        (json!({"call_id": "c1", "offset": usize::MAX}), "only 5 bytes"),
    ] {
        refused(desk.call("HistorySearch", arguments).await, told);
    }
}
