use api::{Change, ErrorCode, HostKind};
use work::changes::{Span, Worktree};
use work::evidence::{Check, CheckEnding, Cited, Evidence, Finding, Ground, Judgement, Scene, Source};
use work::schedule::{Occasion, Start};
use work::{ActionStatus, Fault, FaultKind, Halt, Item, Limit, Phase, RunStatus, Wait, WorkspaceMode};

use super::{ID, item, noon, offered, parse, paths, planned, text, view};
use crate::args::Command;
use crate::commands::follow::{exit_code, is_settled};
use crate::failure::Failure;
use crate::render::{self, ways};

fn check(code: i32, output: &str) -> Check {
    Check::new("make test", CheckEnding::Exited { code }, output, 1_200)
}

fn evidence(ground: Ground) -> Option<Evidence> {
    Some(Evidence { ground, source: Some(Source { action: 1, run: 1 }), at: noon(), epoch: 0 })
}

fn halted(halt: Halt) -> Item {
    Item { phase: Phase::Halted(halt), ..item() }
}

fn waiting(wait: Wait) -> Item {
    let mut item = planned(ActionStatus::Waiting, RunStatus::Waiting);
    item.actions[0].wait = Some(wait);
    item
}

#[test]
fn a_done_item_ends_with_its_proof_and_outputs() {
    let mut item = Item { phase: Phase::Done, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    let files = vec![Cited { path: "calc.py".into(), digest: String::new() }];
    item.actions[0].runs[0].files.clone_from(&files);
    let judgement =
        Judgement { met: true, note: "It is two lines.".into(), files, changed: Vec::new(), checkpoint: None };
    item.contract.criteria[0].baseline = Some(check(1, ""));
    item.contract.criteria[0].evidence = evidence(Ground::Check(check(0, "")));
    item.contract.criteria[1].evidence = evidence(Ground::Judgement(judgement));
    let expected = "\
Make add() add
done · 3f2a9c1d77e0 · 0 requests · 0 tokens

Criteria  2 of 2 verified
  ✓ 1  `make test` passes
       proven: the Agent ran your check `make test`, which exited with 0 after 1.2 s.
       Before the work, it exited with 1.
  ✓ 2  It reads well
       attested: Action 1 judged it met, with no command to decide. It is two lines.
       It cites calc.py.

Outputs  in /home/user/calc
  calc.py
";
    assert_eq!(text(&render::item::result(&view(&item))), expected);
}

#[test]
fn a_failed_check_shows_its_output_and_a_doubtful_one_its_flags() {
    let mut item = planned(ActionStatus::Failed, RunStatus::Failed);
    item.contract.criteria[0].evidence = evidence(Ground::Check(check(2, "\x1b[31madd is wrong\x1b[0m\n")));
    let shown = text(&render::item::whole(&view(&item)));
    assert!(
        shown.contains("✗ 1  `make test` passes\n       failed: ") && shown.contains("│ add is wrong\n"),
        "{shown}"
    );

    item.contract.criteria[0].baseline = Some(check(0, ""));
    item.contract.criteria[0].evidence = evidence(Ground::Check(check(0, "")));
    item.epoch += 1;
    let shown = text(&render::item::whole(&view(&item)));
    assert!(shown.contains("! This check passed before") && shown.contains("! The files may have changed"), "{shown}");
    assert!(!shown.contains("proven"), "{shown}");
}

#[test]
fn each_flag_names_its_files_and_a_proposed_check_can_be_adopted() {
    let mut item = Item { phase: Phase::Done, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    let scene = Scene {
        checkpoint: Some("0123456789abcdef".into()),
        tests: paths(&["test_calc.py"]),
        altered: paths(&["Makefile"]),
        wrote: paths(&["out.log"]),
        ..Scene::default()
    };
    item.contract.criteria[1].evidence = evidence(Ground::Check(Check { scene, ..check(0, "") }));
    let shown = text(&render::item::result(&view(&item)));
    let expected = "\
       checked: the Agent ran the model's check `make test`, which exited with 0 after 1.2 s, on checkpoint 0123456789ab.
       ! The Agent never saw this command fail, so it may prove nothing.
       ! Test files were changed: test_calc.py
       ! Files that the check names were added or changed: Makefile
       ! Files changed while the check ran: out.log
";
    assert!(shown.contains(expected) && shown.contains("1 of 2 verified, 1 with a flag"), "{shown}");
    assert_eq!(offered(&shown), ["check adopt ID 2"]);
    assert!(text(&render::list::rows(&[view(&item).summary], noon())).contains("[flagged] Make"));
}

#[test]
fn a_schedules_item_that_found_all_in_order_had_nothing_to_do() {
    let mut item = Item { phase: Phase::Done, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    item.origin = Some("a".into());
    item.worktree = Some(Worktree::new("/home/user/tree".into(), "a".into()));
    item.contract.target = work::Target::WorkspaceFiles;
    item.contract.criteria.truncate(1);
    item.contract.criteria[0].baseline = Some(check(0, ""));
    item.contract.criteria[0].evidence = evidence(Ground::Check(check(0, "")));
    let row = |item: &Item| text(&render::list::rows(&[view(item).summary], noon()));
    assert!(row(&item).contains("  [flagged] Make"), "{}", row(&item));

    item.occasion = Some(Occasion { schedule: "s".into(), due: noon(), rehearsal: false });
    assert!(row(&item).contains("  [nothing to do] Make"), "{}", row(&item));
    let shown = text(&render::item::whole(&view(&item)));
    assert!(
        shown.contains("1 of 1 verified, nothing to do") && shown.contains("! This check passed before"),
        "{shown}"
    );
    assert!(!shown.contains("not applied"), "{shown}");

    let scene = Scene { wrote: paths(&["out.log"]), ..Scene::default() };
    item.contract.criteria[0].evidence = evidence(Ground::Check(Check { scene, ..check(0, "") }));
    assert!(row(&item).contains("  [flagged] Make"), "{}", row(&item));
}

#[test]
fn every_need_says_why_and_offers_commands_that_parse() {
    let mut spent = halted(Halt::Budget(Limit::Requests));
    spent.budget.actions.requests = 200;
    let mut asking = planned(ActionStatus::Failed, RunStatus::Failed);
    asking.coordinator.question = Some("What now?".into());
    let mut undelivered = planned(ActionStatus::Completed, RunStatus::Completed);
    undelivered.coordinator.awaits_target = true;
    let mut unstartable = halted(Halt::Fault(Fault::new(FaultKind::Check, "There is no make.")));
    unstartable.contract.criteria[0].evidence =
        evidence(Ground::Check(Check::new("make test", CheckEnding::NotStarted, "", 0)));
    let cases: [(Item, &[&str]); 14] = [
        (unstartable, &["check edit ID 1 \"…\"", "resume ID"]),
        (halted(Halt::Fault(Fault::new(FaultKind::Git, "A hook changed."))), &["resume ID"]),
        (waiting(Wait::Conflict(paths(&["calc.py"]))), &["resolve ID 1", "retry ID --action 1"]),
        (waiting(Wait::Sources(vec![2])), &["drop-source ID 2", "close ID --action 1"]),
        (Item { phase: Phase::Draft, ..item() }, &["start ID"]),
        (halted(Halt::Stopped), &["resume ID"]),
        (spent, &["extend ID --requests 200", "resume ID"]),
        (halted(Halt::Budget(Limit::Tokens { needed: 3_000_000 })), &["extend ID --tokens 2000000", "resume ID"]),
        (halted(Halt::Budget(Limit::RunRequests { action: 1 })), &["resume ID", "extend ID --run-requests 40"]),
        (halted(Halt::Fault(Fault::new(FaultKind::Key, "Refused."))), &["settings", "key set PROVIDER", "resume ID"]),
        (waiting(Wait::Question("Which colour?".into())), &["reply ID \"…\" --action 1", "close ID --action 1"]),
        (
            waiting(Wait::Uncertain("make deploy".into())),
            &["reply ID \"…\" --action 1", "retry ID --action 1", "close ID --action 1"],
        ),
        (asking, &["reply ID \"…\"", "retry ID --action 1"]),
        (undelivered, &["deliver ID files", "deliver ID response", "deliver ID pr"]),
    ];
    for (item, ways) in cases {
        let view = view(&item);
        let shown = text(&render::item::result(&view));
        assert!(shown.contains(view.summary.attention.as_deref().unwrap()), "{shown}");
        assert_eq!(offered(&shown), [ways, &["cancel ID"]].concat(), "{shown}");
        assert_eq!((is_settled(&view.summary), exit_code(&view.summary)), (true, 3));
    }
}

#[test]
fn each_of_several_needs_is_shown_with_its_own_ways_out() {
    let mut item = waiting(Wait::Question("Which colour?".into()));
    let cut_off = waiting(Wait::Uncertain("make deploy".into())).actions.remove(0);
    item.actions.push(work::Action { number: 2, ..cut_off });
    let shown = text(&render::item::result(&view(&item)));
    assert!(shown.contains("Which colour?") && shown.contains("The command: make deploy"), "{shown}");
    let first = ["reply ID \"…\" --action 1", "close ID --action 1"];
    let second = ["reply ID \"…\" --action 2", "retry ID --action 2", "close ID --action 2"];
    assert_eq!(offered(&shown), [&first[..], &second[..], &["cancel ID"][..]].concat());

    let mut of_an_older_agent = view(&item);
    of_an_older_agent.needs.clear();
    assert_eq!(offered(&text(&ways::needs(&of_an_older_agent))), [&first[..], &["cancel ID"][..]].concat());
}

#[test]
fn more_attempts_are_offered_before_the_retry_that_needs_them() {
    let mut item = planned(ActionStatus::Failed, RunStatus::Failed);
    item.actions[0].attempts = 3;
    let expected = ["reply ID \"…\"", "extend ID --attempts 3", "retry ID --action 1", "cancel ID"];
    assert_eq!(offered(&text(&ways::needs(&view(&item)))), expected);
}

#[test]
fn an_item_with_a_time_is_told_what_must_be_running_then() {
    let start = Start { at: noon(), zone: "UTC".parse().unwrap(), paused: false };
    let timed = view(&Item { phase: Phase::Timed, start: Some(start), ..item() });
    let note = |host| text(&ways::who_works(host, Some(&timed.summary)));
    for host in [HostKind::None, HostKind::Temporary] {
        assert!(note(host).contains("must be running at that time"), "{}", note(host));
        assert_eq!(offered(&note(host)), ["serve"]);
    }
    assert_eq!(note(HostKind::Serve), "");
}

#[test]
fn a_paused_item_is_offered_resuming_only_until_its_time() {
    let shown = |at: &str| {
        let start = Start { at: at.parse().unwrap(), zone: "UTC".parse().unwrap(), paused: true };
        text(&ways::needs(&view(&Item { phase: Phase::Timed, start: Some(start), ..item() })))
    };
    let (early, late) = (shown("2999-01-01T00:00:00Z"), shown("2001-01-01T00:00:00Z"));
    assert_eq!((offered(&early)[0].as_str(), &offered(&early)[1..]), ("resume ID", &offered(&late)[..]));
    assert!(late.contains("time passed while it was paused"), "{late}");
}

#[test]
fn a_reply_says_when_it_will_not_be_read_at_once() {
    let reply = Change::Reply { text: "Hurry.".into(), action: None, generation: None, attachments: None };
    let said = |item: Item| text(&render::confirmation::of(&reply, &view(&item)));
    assert!(said(item()).starts_with("Sent to the Coordinator.\n"));
    let waits = "Sent to the Coordinator. It is read once the item goes on.\n";
    assert!(said(halted(Halt::Budget(Limit::Requests))).starts_with(waits));
}

#[test]
fn a_reply_that_passes_an_actions_question_by_says_how_to_answer_it() {
    let said = |action, question: &str| {
        let reply = Change::Reply { text: "2".into(), action, generation: None, attachments: None };
        text(&render::confirmation::of(&reply, &view(&waiting(Wait::Question(question.into())))))
    };
    let shown = said(None, "Which colour?\n\n1. Red\n2. Blue");
    assert!(shown.contains("Action 1 still waits. If this was its answer, send it again with --action 1."), "{shown}");
    assert!(shown.contains("Answer (a number is enough)"), "{shown}");
    let shown = said(Some(1), "Which colour?");
    assert!(!shown.contains("still waits") && !shown.contains("a number"), "{shown}");
}

#[test]
fn work_that_is_only_in_a_worktree_shows_its_findings_and_holds_the_delivery_up() {
    let mut item = planned(ActionStatus::Completed, RunStatus::Completed);
    let action = &mut item.actions[0];
    action.brief.workspace = WorkspaceMode::IsolatedWrite;
    action.worktree = Some(Worktree { paths: paths(&["calc.py"]), ..Worktree::new("/trees/1".into(), "a".into()) });
    let unmet =
        Judgement { met: false, note: "Too long.".into(), files: Vec::new(), changed: Vec::new(), checkpoint: None };
    action.runs[0].findings = vec![
        Finding { criterion: 1, ground: Ground::Check(check(0, "")) },
        Finding { criterion: 2, ground: Ground::Judgement(unmet) },
    ];
    let shown = text(&render::item::whole(&view(&item)));
    for words in [
        "Seen in its worktree, which supports this Action only:\n",
        "✓ Criterion 1: `make test` exited with 0.\n",
        "✗ Criterion 2: judged not met. Too long.\n",
        "Not delivered\n  ! The changes of Action 1 are only in its worktree.\n",
    ] {
        assert!(shown.contains(words), "{shown}");
    }
}

#[test]
fn a_delivery_names_its_runs_and_leads_to_the_files_that_it_cannot_name() {
    let mut item = Item { phase: Phase::Done, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    let paths = (0..40).map(|number| format!("{number}.md")).collect();
    item.actions[0].spans.push(Span { epoch: 1, from: "a".into(), to: Some("b".into()), paths, undone: false });
    let shown = text(&render::item::whole(&view(&item)));
    assert!(shown.contains("From Action 1, Run 1\n") && shown.contains("\n  7.md\n"), "{shown}");
    assert_eq!(offered(&shown), ["diff ID --stat", "diff ID", "undo ID"]);
}

#[test]
fn a_wait_goes_on_while_anything_runs() {
    let mut half_waiting = waiting(Wait::Question("Which colour?".into()));
    let running = planned(ActionStatus::Running, RunStatus::Running).actions.remove(0);
    half_waiting.actions.push(work::Action { number: 2, ..running });
    for item in [item(), half_waiting, Item { phase: Phase::Held, ..item() }] {
        assert!(!is_settled(&view(&item).summary));
    }
    for (phase, code) in [(Phase::Done, 0), (Phase::Cancelled, 4)] {
        let summary = view(&Item { phase, ..item() }).summary;
        assert_eq!((is_settled(&summary), exit_code(&summary)), (true, code));
    }
}

#[test]
fn the_follow_up_carries_the_message_through_a_shell_unchanged() {
    let message = "Don't touch \"$HOME\" or `ls`; 再试一次!";
    let shown = text(&ways::hints(&[ways::follow_up(ID, message, &["my notes.txt".into()])]));
    let Command::Run { new, .. } = parse(&shown[shown.find("workcenter").unwrap()..]).unwrap().command else {
        panic!()
    };
    assert_eq!((new.work.goal.as_str(), new.follows.as_deref()), (message, Some(ID)));
    assert_eq!(new.work.attach, [std::path::Path::new("my notes.txt")]);
}

#[test]
fn a_stale_change_is_refused_with_the_present_state() {
    let item = Some(view(&halted(Halt::Stopped)));
    let failure = Failure::from(api::Error { item, ..api::Error::new(ErrorCode::Stale, "It has changed.") });
    let shown = text(&ways::failure(&failure));
    assert!(
        shown.starts_with("error: It has changed.\n       Its status is now needs attention, at revision 1."),
        "{shown}"
    );
    assert_eq!(offered(&shown), ["show ID"]);
}

#[test]
fn the_list_lines_up_and_says_what_is_needed() {
    let items = [item(), waiting(Wait::Question("Which colour?\nSay more.".into()))].map(|item| view(&item).summary);
    let expected = "\
3f2a9c1d77e0  ready    0/2  3 h ago  Make add() add
3f2a9c1d77e0  waiting  0/2  3 h ago  Make add() add
                                     Which colour?
";
    assert_eq!(text(&render::list::rows(&items, noon() + chrono::TimeDelta::hours(3))), expected);
}
