use work::status::Lane;
use work::{Decision, NewCriterion};

use super::fixture::*;
use crate::{Error, Filter};

/// With one item for each goal, named `a`, `b` and so on.
async fn assert_finds(goals: &[&str], searches: &[(&str, &str)]) {
    let db = Db::new().await;
    for (id, goal) in ('a'..).zip(goals) {
        db.add(new_item(&id.to_string(), goal)).await;
    }
    for (search, expected) in searches {
        assert_eq!(db.find(search).await, *expected, "searching for {search:?}");
    }
}

#[tokio::test]
async fn search_covers_title_goal_criteria_conversation_and_outputs() {
    let db = Db::new().await;
    db.done(with(new_item("7f3a", "Feed the badger"), |it| it.title = Some("Aardvark".into())), "A wombat did it")
        .await;
    let criteria = vec![NewCriterion { text: Some("The ferret is fed".into()), check: None, suggested: None }];
    let mut other = db.add(with(new_item("other", "Feed the rest"), |it| it.criteria = criteria)).await;
    db.step(&mut other, |_| say("Mind the quokka.")).await;
    for search in ["7f3", "aardvark", "badger", "wombat", "subtraction", "src/calc.py", "badger wombat"] {
        assert_eq!(db.find(search).await, "7f3a", "{search}");
    }
    for (search, expected) in [("ferret", "other"), ("quokka", "other"), ("feed", "other 7f3a"), ("badger quokka", "")]
    {
        assert_eq!(db.find(search).await, expected, "{search}");
    }
}

#[tokio::test]
async fn a_refined_item_is_found_by_its_requirement_and_its_present_goal() {
    let db = Db::new().await;
    let mut item = db.add(new_item("a", "Feed the badger")).await;
    db.step(&mut item, |_| say("Change it.")).await;
    for goal in ["Feed the ferret", "Feed the quokka"] {
        let refine = Decision::RefineContract { message: "Changed.".into(), goal: Some(goal.into()), criteria: None };
        db.step(&mut item, |item| decide(item, refine)).await;
    }
    assert_eq!([db.find("badger").await, db.find("ferret").await, db.find("quokka").await], ["a", "", "a"]);
}

#[tokio::test]
async fn chinese_is_found_down_to_two_characters_anywhere_in_a_sentence() {
    let goals = ["修复登录页面的错误", "录制登山视频", "给API加上缓存，并更新README"];
    let searches = [
        ("登录", "a"),
        ("错误", "a"),
        ("登录页面", "a"),
        ("登", "b a"),
        ("录登", ""),
        ("错误　修复", "a"),
        ("缓存，更新", "c"),
        ("api", "c"),
        ("更新readme", "c"),
    ];
    assert_finds(&goals, &searches).await;
}

#[tokio::test]
async fn other_scripts_are_found_too() {
    let goals =
        ["ログイン画面を直す", "로그인을 고치세요", "Исправить ОШИБКУ", "แก้ไขหน้าเข้าสู่ระบบ", "त्रुटि ठीक करें", "أصلح الخطأ"];
    let searches = [("ﾛｸﾞｲﾝ", "a"), ("로그인", "b"), ("ошибку", "c"), ("เข้าสู่", "d"), ("त्रुटि", "e"), ("الخطأ", "f")];
    assert_finds(&goals, &searches).await;
}

#[tokio::test]
async fn case_accents_width_and_an_unfinished_word_make_no_difference() {
    let searches = [("CAFE", "a"), ("cafe\u{301}", "a"), ("ｃａｆé", "a"), ("men caf", "a"), ("afé", ""), (" ", "b a")];
    assert_finds(&["Print the café menu", "Something else"], &searches).await;
}

#[tokio::test]
async fn what_would_be_syntax_to_sqlite_is_plain_text() {
    let goals = ["cats and dogs", "cats or not dogs", "don't call user_name.get()"];
    let searches = [
        ("cats AND", "a"),
        ("cats OR dogs", "b"),
        ("cats NOT dogs", "b"),
        ("-cats", "b a"),
        ("\"cats", "b a"),
        ("^dogs*", "b a"),
        ("(cats + {dogs", "b a"),
        ("cats\0dogs", "b a"),
        ("NEAR(cats dogs)", ""),
        ("text:cats", ""),
        ("don’t user_name.get()", "c"),
        ("'; DROP TABLE items; --", ""),
        ("* % \" 🙂", ""),
    ];
    assert_finds(&goals, &searches).await;
}

#[tokio::test]
async fn a_search_may_be_long_up_to_a_stated_limit() {
    let db = Db::new().await;
    let goal: String = ('一'..).take(1_000).collect();
    db.add(new_item("a", &goal)).await;
    assert_eq!(db.find(&goal).await, "a");
    let too_long = db.store.list(Filter { search: Some(&format!("{goal}a")), ..ALL }).await;
    assert!(matches!(too_long, Err(Error::SearchTooLong(1_000))));
}

#[tokio::test]
async fn a_word_finds_all_that_it_begins_however_many_those_are() {
    let goals =
        Vec::from_iter(('a'..='l').map(|ending| format!("pars{ending}")).chain(["parsaж".into(), "part".into()]));
    let searches = [("pars", "m l k j i h g f e d c b a"), ("PARSB", "b"), ("parsa", "m a"), ("parsz", ""), ("z", "")];
    assert_finds(&Vec::from_iter(goals.iter().map(String::as_str)), &searches).await;
    assert_finds(&["parse", "parser", "parses", "part"], &[("parse", "c b a"), ("parser", "b")]).await;
}

#[tokio::test]
async fn a_word_that_thousands_of_items_have_narrows_a_search_and_is_counted_exactly() {
    let db = Db::new().await;
    for (id, goal) in [("a", "Rare parser"), ("b", "Rare lexer"), ("c", "Rare parsers")] {
        db.add(new_item(id, goal)).await;
    }
    let mut closed = db.add(new_item("closed", "Parser")).await;
    db.step(&mut closed, |_| user(work::Change::Cancel)).await;
    db.sql(
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT 2100)
         INSERT INTO items (id, revision, workspace, scripted, status, lane, busy, blocked, state)
         SELECT n, revision, workspace, scripted, status, lane, busy, blocked, state FROM items, copies WHERE id = 'closed';
         INSERT INTO search (rowid, text) SELECT key << 32, 'parser' FROM items WHERE key > 4",
    )
    .await;
    assert_eq!(db.find("parser rare").await, "c a");
    let count = async |lane| db.list(Filter { lane, search: Some("parser"), ..ALL }).await.1;
    assert_eq!(
        [count(None).await, count(Some(Lane::Closed)).await, count(Some(Lane::InProgress)).await],
        [2103, 2101, 2]
    );
}
