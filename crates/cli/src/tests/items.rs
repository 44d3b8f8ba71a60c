use api::ErrorCode;
use work::evidence::{Check, CheckEnding, Cited, Evidence, Ground, Judgement, Scene, Source};
use work::{ActionStatus, Fault, FaultKind, Halt, Item, Limit, Phase, RunStatus, Wait};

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
       checked: the Agent ran the executor's check `make test`, which exited with 0 after 1.2 s, on checkpoint 0123456789ab.
       ! The Agent never saw this command fail, so it may prove nothing.
       ! Test files were changed: test_calc.py
       ! Files that the check names were changed: Makefile
       ! Files changed while the check ran: out.log
";
    assert!(shown.contains(expected) && shown.contains("1 of 2 verified, 1 with a flag"), "{shown}");
    assert_eq!(offered(&shown), ["check adopt ID 2"]);
    assert!(text(&render::list::rows(&[view(&item).summary], noon())).contains("[flagged] Make"));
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
