use work::Change;

use super::fixture::*;

async fn recall(db: &Db, about: &str, limit: u32) -> String {
    ids(&db.store.recall(WORKSPACE, about, limit).await.unwrap())
}

#[tokio::test]
async fn only_done_items_of_the_very_same_workspace_are_recalled() {
    let db = Db::new().await;
    let goal = "Mend the parser";
    for (id, workspace) in [("here", WORKSPACE), ("inside", "/projects/calc/ui"), ("beside", "/projects/calc2")] {
        db.done(with(new_item(id, goal), |it| it.workspace = workspace.into()), "Mended.").await;
    }
    db.add(new_item("open", goal)).await;
    db.step(&mut db.add(new_item("cancelled", goal)).await, |_| user(Change::Cancel)).await;
    assert_eq!(recall(&db, goal, 9).await, "here");
}

#[tokio::test]
async fn the_most_relevant_comes_first_and_the_newer_of_equals() {
    let db = Db::new().await;
    for (id, goal, summary) in [
        ("both", "Mend the date parser", "It was small"),
        ("older", "Mend the flag parser", "It was small"),
        ("newer", "Mend the flag parser", "It was small"),
        ("found", "Mend the slow build", "It was parser"),
        ("w", "Draw a logo", "Drawn"),
        ("x", "Draw an icon", "Drawn"),
        ("y", "Draw a map", "Drawn"),
        ("z", "Draw a chart", "Drawn"),
        ("zh", "修复登录页面的错误", "已修复"),
    ] {
        db.done(new_item(id, goal), summary).await;
    }
    assert_eq!(recall(&db, "Parsers of dates", 9).await, "both newer older found");
    assert_eq!(recall(&db, "Parsers of dates", 1).await, "both");
    assert_eq!(recall(&db, "为什么登录很慢", 9).await, "zh");
}

#[tokio::test]
async fn any_goal_can_be_asked_about() {
    let db = Db::new().await;
    db.done(new_item("a", "Mend the parser"), "Mended.").await;
    let long: String = (0..15_000).map(|number| format!(" w{number}")).collect();
    for (about, expected) in [("", ""), ("🙂 * \"", ""), ("NOT \"parser AND (", "a"), (&format!("parser{long}"), "a")]
    {
        assert_eq!(recall(&db, about, 9).await, expected);
    }
}
