//! Images in results.

use llm::ErrorKind;

use super::*;
use crate::{Attached, Output};

fn viewer() -> Toolbox {
    Canned::toolbox("View", "Shows an image.", |arguments| {
        Output::text("Here it is.").with_image(arguments["name"].as_str().unwrap(), "image/png", b"PIXELS".into())
    })
}

fn view(name: impl ToString) -> Answer {
    Answer::call("View", json!({"name": name.to_string()}))
}

fn viewing(answers: impl IntoIterator<Item = Answer>) -> Rig {
    Rig { more_tools: viewer, ..Rig::saying(answers.into_iter().chain([submit()])) }
}

fn images(request: &Request) -> usize {
    request.text().matches("UElYRUxT").count()
}

fn images_by_request(rig: &Rig) -> Vec<usize> {
    rig.requests().iter().map(images).collect()
}

#[tokio::test]
async fn an_image_follows_the_results_in_every_protocol_and_stays_out_of_the_journal() {
    for protocol in PROTOCOLS {
        let rig =
            Rig { protocol, ..viewing([view("a").and_call("Shell", json!({"command": "ls"})), view("declined")]) };
        assert_eq!(rig.run().await, Ending::Concluded);
        assert_eq!(images_by_request(&rig), [0, 1, 1]);
        assert!(rig.results()[2].contains("cannot be shown"));
        let journal = rig.shelf.kept().journal.concat();
        assert!(journal.contains("image/png") && !journal.contains("UElYRUxT") && !journal.contains("PIXELS"));
    }
}

#[tokio::test]
async fn old_images_go_at_a_compaction_which_too_many_of_them_bring_about() {
    let rig = viewing((0..14).map(view));
    rig.run().await;
    assert_eq!(images_by_request(&rig)[11..], [11, 12, 1, 2]);
    assert!(rig.requests()[13].results[0].contains("taken out"));
    let rig = viewing((0..6).map(view)).window(8000);
    rig.run().await;
    assert_eq!(images_by_request(&rig), [0, 1, 2, 3, 4, 1, 2]);
    assert!(rig.shelf.kept().reservations.iter().all(|(tokens, _)| *tokens <= 8000));
}

#[tokio::test]
async fn a_batch_shows_only_as_many_images_as_fit() {
    let rig = viewing([(1..8).fold(view(0), |batch, n| batch.and_call("View", json!({"name": n.to_string()})))]);
    let rig = rig.window(16_000);
    rig.run().await;
    assert!(images(&rig.requests()[1]) == 2 && rig.requests()[1].last_result().contains("fewer at once"));
}

#[tokio::test]
async fn a_model_that_refuses_images_goes_on_without_them() {
    for status in [400, 404, 413, 500] {
        let script = in_turn([view("a"), shell("ls"), view("b"), submit()]);
        let refusal = Answer::refuse(status, "error", "no images here").with_header("retry-after-ms", "1");
        let rig = Rig::new(move |request| if images(request) > 0 { refusal.clone() } else { script(request) });
        let rig = Rig { more_tools: viewer, ..rig };
        assert_eq!(rig.run().await, Ending::Concluded, "{status}");
        assert!(rig.requests().pop().unwrap().last_result().contains("cannot be shown"));
        assert_eq!(rig.shelf.kept().warnings.iter().filter(|it| it.contains("refused an image")).count(), 1);
    }
}

#[tokio::test]
async fn so_it_does_without_an_attachment_and_the_person_is_told() {
    let rig = Rig::new(|request| if images(request) > 0 { Answer::refuse(400, "error", "no") } else { submit() });
    let media = vec![Attached { id: "1".into(), name: "bug.png".into(), media_type: "image/png".into() }];
    rig.shelf.add(&Entry::User { from: Voice::User, text: "See this.".into(), media });
    assert_eq!((rig.run().await, rig.shelf.kept().warnings.len()), (Ending::Concluded, 1));
}

#[tokio::test]
async fn a_refusal_for_another_reason_loses_no_image() {
    let refusal = || Answer::refuse(400, "invalid_request_error", "bad effort");
    let rig = viewing([view("a"), refusal(), refusal()]);
    assert!(matches!(rig.run().await, Ending::ModelFailed(error) if error.kind == ErrorKind::Invalid));
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!((images_by_request(&rig), rig.shelf.kept().warnings.len()), (vec![0, 1, 0, 1], 0));
}
