use chrono::TimeDelta;

use super::job::Job;
use super::prelude::*;
use crate::pull::*;

const HEAD: &str = "1111111aaaaaaa";

fn duty(job: &Job) -> Option<Duty> {
    Some(Duty::Deliver { turn: job.item.coordinator.turn })
}

fn push(job: &mut Job, commit: &str, expects_ci: bool) {
    job.decide(complete());
    let (pushed, checked) = (PullFact::Pushed { commit: commit.into() }, PullFact::Checked { commit: commit.into() });
    for fact in [checked, pushed, PullFact::Published { number: 7, expects_ci }] {
        job.must(Command::Pull { duty: duty(job), fact });
    }
}

fn published(target: Target, expects_ci: bool) -> Job {
    let (mut job, run) = Job::checked(&[]).running();
    let [remote, forge, project, base] = ["origin", "tea", "team/shop", "trunk"].map(String::from);
    job.user(Change::DeliverBy(target, Route { remote, forge, project, base }));
    job.submit(run, Outcome::Completed(claim(&[ran(1, CHECK, 0)])));
    push(&mut job, HEAD, expects_ci);
    job
}

fn report(jobs: &[JobState], reviews: &[(&str, Verdict, &str)]) -> Report {
    let job = |(place, state): (usize, &JobState)| pull::Job {
        id: place.to_string(),
        name: "build".into(),
        state: *state,
        url: None,
        summary: String::new(),
    };
    let review = |(place, (author, verdict, commit)): (usize, &(&str, Verdict, &str))| Review {
        id: place.to_string(),
        author: (*author).into(),
        counts: *author != "stranger",
        verdict: *verdict,
        commit: Some((*commit).into()),
        body: "Look at this.".into(),
        comments: Vec::new(),
    };
    Report {
        number: 7,
        url: "https://forge.invalid/7".into(),
        state: PullState::Open,
        head: HEAD.into(),
        base: "trunk".into(),
        merge_commit: None,
        conflict: Some(false),
        rules: ForgeRules::Met,
        jobs: jobs.iter().enumerate().map(job).collect(),
        reviews: reviews.iter().enumerate().map(review).collect(),
    }
}

fn looked(job: &Job, report: Report, steady: bool) -> Command {
    Command::Pull { duty: duty(job), fact: PullFact::Looked { report: Box::new(report), logs: Vec::new(), steady } }
}

fn look(job: &mut Job, report: Report) -> (Status, Option<Awaiting>) {
    job.must(looked(job, report, true));
    (job.status(), awaiting(&job.item))
}

#[test]
fn a_pull_request_is_done_only_when_its_proven_head_is_steadily_green() {
    let (mut job, green) = (published(Target::PullRequest, true), report(&[JobState::Passed], &[]));
    for (report, awaited) in [
        (report(&[], &[]), Awaiting::Ci),
        (report(&[JobState::Passed, JobState::Pending], &[]), Awaiting::Ci),
        (Report { head: "other".into(), ..green.clone() }, Awaiting::Forge),
        (Report { conflict: Some(true), ..green.clone() }, Awaiting::Forge),
        (Report { conflict: None, ..green.clone() }, Awaiting::Ci),
    ] {
        assert_eq!(look(&mut job, report), (Status::Running, Some(awaited)));
    }
    assert_eq!(look(&mut job, green.clone()).1, Some(Awaiting::Ci), "more jobs may yet appear");
    let later =
        |steady| apply(&job.item, looked(&job, green.clone(), steady), noon() + TimeDelta::seconds(21)).unwrap();
    assert_eq!([false, true].map(|steady| status::status(&later(steady).item)), [Status::Running, Status::Done]);
}

#[test]
fn ci_that_never_reports_needs_a_person_who_can_go_on_without_it() {
    let mut job = published(Target::PullRequest, true);
    job.item = apply(&job.item, looked(&job, report(&[], &[]), true), noon() + TimeDelta::minutes(11)).unwrap().item;
    assert_eq!(job.need().ways, [Way::Refresh, Way::SkipCi]);
    job.user(Change::SkipCi);
    assert_eq!(look(&mut job, report(&[], &[])).0, Status::Done);
}

#[test]
fn a_failed_job_wakes_the_coordinator_once_and_then_needs_a_person() {
    let (mut job, red) = (published(Target::PullRequest, false), report(&[JobState::Failed], &[]));
    look(&mut job, red.clone());
    assert_eq!((job.wakes(), job.item.duties()), (vec![Wake::Forge], vec![job.turn()]));
    let refine = Decision::RefineContract { message: "Less.".into(), goal: Some("Less".into()), criteria: None };
    assert_eq!(job.try_decide(refine), Err(Refusal::NotAskedToRefine));
    push(&mut job, HEAD, false);
    assert_eq!(look(&mut job, red), (Status::Waiting, Some(Awaiting::RedCi)));
    assert_eq!(job.try_user(Change::SkipCi), Err(Refusal::CiReports));
    assert_eq!(look(&mut job, report(&[], &[])), (Status::Running, Some(Awaiting::Ci)), "it has had CI");
}

#[test]
fn a_merge_takes_a_persons_approval_of_this_very_head_and_the_forges_rules() {
    use Verdict::*;
    for (reviews, awaited) in [
        (&[][..], Awaiting::Approval),
        (&[("stranger", Approved, HEAD)], Awaiting::Approval),
        (&[("writer", Approved, "earlier")], Awaiting::Approval),
        (&[("writer", Approved, HEAD), ("stranger", ChangesRequested, HEAD)], Awaiting::Merge),
        (
            &[("writer", ChangesRequested, "earlier"), ("writer", Approved, HEAD), ("writer", Commented, HEAD)],
            Awaiting::Merge,
        ),
    ] {
        assert_eq!(look(&mut published(Target::Merge, false), report(&[], reviews)).1, Some(awaited), "{reviews:?}");
    }
    let (mut job, split) = (
        published(Target::Merge, false),
        report(&[], &[("writer", Approved, HEAD), ("other", ChangesRequested, HEAD)]),
    );
    assert_eq!(Vec::from_iter(split.objectors()), ["other"]);
    look(&mut job, split.clone());
    push(&mut job, HEAD, false);
    assert_eq!(look(&mut job, split), (Status::Waiting, Some(Awaiting::Approval)));
    assert!(!job.item.needed_person, "a schedule must not pause itself for this");

    job.user(Change::Approve { commit: Some("1111111".into()) });
    let protected = Report { rules: ForgeRules::Unmet { reason: "It needs two.".into() }, ..report(&[], &[]) };
    assert_eq!(look(&mut job, protected), (Status::Waiting, Some(Awaiting::Rules)));
    assert_eq!(look(&mut job, report(&[JobState::Pending], &[])).1, Some(Awaiting::Ci));
    assert_eq!(look(&mut job, Report { state: PullState::Merged, ..report(&[], &[]) }).0, Status::Done);
}

#[test]
fn a_refused_merge_is_tried_again_at_any_hour_but_another_report_is_news() {
    let (mut job, approved) = (published(Target::Merge, false), report(&[], &[("writer", Verdict::Approved, HEAD)]));
    look(&mut job, approved.clone());
    let refused = Trouble { text: "It takes signed commits.".into(), lasting: true };
    job.must(Command::Pull { duty: duty(&job), fact: PullFact::Trouble(Some(refused)) });
    let after = |report: &Report, minutes| {
        apply(&job.item, looked(&job, report.clone(), true), noon() + TimeDelta::minutes(minutes)).unwrap().item
    };
    for minutes in [0, 1, 11] {
        assert!(is_merging_again(&job.item, &after(&approved, minutes)), "after {minutes} minutes");
    }
    let with_ci = Report { jobs: report(&[JobState::Passed], &[]).jobs, ..approved };
    assert!(!is_merging_again(&job.item, &after(&with_ci, 1)));
}

#[test]
fn proof_that_lapses_while_it_waits_goes_back_to_the_coordinator_and_is_not_merged() {
    let mut job = published(Target::Merge, false);
    for files in ["as proven", "edited"] {
        job.must(Command::Record(Fact::Seen(files.into())));
    }
    assert_eq!(look(&mut job, report(&[], &[("writer", Verdict::Approved, HEAD)])).1, None);
    assert_eq!(job.wakes(), [Wake::Forge]);
}

#[test]
fn a_question_to_the_coordinator_leaves_the_watch_and_new_work_ends_it() {
    let mut job = published(Target::Merge, false);
    let (old, write) =
        (duty(&job), Change::Reply { text: "Well?".into(), action: None, generation: None, attachments: Vec::new() });
    job.user(write.clone());
    job.decide(Decision::Reply { message: "It waits.".into(), title: None });
    assert_eq!(job.item.duties(), [duty(&job).unwrap()]);
    assert_eq!(job.apply(Command::Pull { duty: old, fact: PullFact::Empty }), Err(Refusal::Late));
    job.user(write);
    job.decide(plan(&[WRITE]));
    assert_eq!(
        (awaiting(&job.item), job.try_user(Change::Approve { commit: None })),
        (None, Err(Refusal::NothingToApprove))
    );
}

#[test]
fn every_title_gives_a_name_that_git_accepts() {
    for (title, name) in [
        ("Fix ../a.lock @{now}", "fix-a-lock-now-7f"),
        ("🙂", "7f"),
        (&"好".repeat(99), &format!("{}-7f", "好".repeat(40))),
        (&format!("{}🙂 more", "a".repeat(39)), &format!("{}-7f", "a".repeat(39))),
        (&format!("{}𠮷 more", "a".repeat(39)), &format!("{}𠮷-7f", "a".repeat(39))),
    ] {
        assert_eq!(branch_name(title, "7f"), format!("workcenter/{name}"));
    }
}

#[test]
fn a_review_that_nothing_was_pushed_for_is_still_offered_once_the_item_is_done() {
    let (mut job, asked) =
        (published(Target::PullRequest, false), report(&[], &[("writer", Verdict::ChangesRequested, HEAD)]));
    look(&mut job, asked.clone());
    push(&mut job, HEAD, false);
    assert_eq!(look(&mut job, asked).0, Status::Done);
    assert_eq!(job.item.pull().unwrap().continued().unwrap().feedback.len(), 1);
}

#[test]
fn one_that_is_merged_while_others_commits_are_being_checked_is_done_and_says_so() {
    let mut job = published(Target::Merge, false);
    job.must(Command::Pull { duty: duty(&job), fact: PullFact::Overtaken { base: false } });
    assert_eq!(
        look(&mut job, Report { state: PullState::Merged, head: "theirs".into(), ..report(&[], &[]) }).0,
        Status::Done
    );
    assert!(job.messages.last().unwrap().text.contains("has not checked"));
}

#[test]
fn one_that_is_pointed_at_another_base_follows_it_and_takes_the_users_own_approval() {
    let mut job = published(Target::Merge, false);
    let moved = Report { base: "release".into(), ..report(&[], &[("writer", Verdict::Approved, HEAD)]) };
    assert_eq!(look(&mut job, moved.clone()).1, Some(Awaiting::Approval));
    job.user(Change::Approve { commit: None });
    assert_eq!(
        (look(&mut job, moved).1, job.item.pull().unwrap().route.base.as_str()),
        (Some(Awaiting::Merge), "release")
    );
}
