use engine::Output;

use super::*;

#[tokio::test]
async fn a_plan_and_a_list_are_pinned_so_that_they_outlast_compaction() {
    let desk = Desk::new().await;
    let call = async |tool, arguments: Value| desk.tools.call(tool, &arguments.to_string(), &desk.abort).await.unwrap();
    let plan = call("StartPlan", json!({"goal": "It adds ", "approach": "Mend the sign."})).await;
    assert_eq!(plan, Output::pinned("Goal: It adds\nMend the sign.").loading("TodoWrite"));
    let todos = [("Read", "completed"), ("Mend\nit", "in_progress"), ("测试", "pending")];
    let todos = todos.map(|(content, status)| json!({"content": content, "status": status}));
    let list = call("TodoWrite", json!({"todos": todos})).await;
    assert_eq!(list, Output::pinned("1 of 3 done.\n[x] Read\n[>] Mend it\n[ ] 测试"));
}

#[tokio::test]
async fn what_is_blank_or_too_long_to_keep_in_view_is_refused() {
    let desk = Desk::new().await;
    let todos = |content, status, count| json!({"todos": vec![json!({"content": content, "status": status}); count]});
    for (tool, arguments, told) in [
        ("StartPlan", json!({"goal": " ", "approach": "x"}), "Give both"),
        ("StartPlan", json!({"goal": "x", "approach": "🙂".repeat(2000)}), "Shorten it"),
        ("TodoWrite", todos(" ", "pending", 1), "Todo 1 has no"),
        ("TodoWrite", todos("x", "done", 1), "todos[0].status"),
        ("TodoWrite", todos("x", "pending", 5000), "Shorten it"),
    ] {
        refused(desk.call(tool, arguments).await, told);
    }
}
