//! The list of a provider's models.

use super::*;
use crate::{ErrorKind, Listed, list_models};

async fn list(
    protocol: Protocol,
    listing: impl Fn(&testkit::Request) -> Answer + Send + Sync + 'static,
) -> Result<Vec<Listed>, Error> {
    let server = ModelServer::start_with_listing(|_| Answer::text("unused"), listing);
    list_models(&endpoint(&server, protocol)).await
}

fn ids(models: &[Listed]) -> Vec<&str> {
    models.iter().map(|model| model.id.as_str()).collect()
}

#[tokio::test]
async fn limits_are_read_wherever_a_provider_puts_them() {
    let page = json!({"data": [
        {"id": "a", "display_name": "A", "max_input_tokens": 1000, "max_tokens": 100},
        {"id": "b", "meta": {"n_ctx": 2000}},
        {"id": "c", "name": "C", "context_length": 3000, "top_provider": {"max_completion_tokens": 300}},
        {"id": "d", "max_model_len": 4000, "max_tokens": 0},
        {"id": "e"},
        {"name": "no id"},
    ]});
    let listed = |id: &str, name: Option<&str>, context_window, max_output| Listed {
        id: id.into(),
        name: name.map(String::from),
        context_window,
        max_output,
    };
    let expected = [
        listed("a", Some("A"), Some(1000), Some(100)),
        listed("b", None, Some(2000), None),
        listed("c", Some("C"), Some(3000), Some(300)),
        listed("d", None, Some(4000), None),
        listed("e", None, None, None),
    ];
    assert_eq!(list(OpenaiChat, move |_| Answer::json(200, &page)).await.unwrap(), expected);
}

#[tokio::test]
async fn pages_are_followed_with_the_key() {
    let models = list(Anthropic, |request| {
        assert_eq!(request.key.as_deref(), Some(KEY));
        let (id, has_more) = if request.target.ends_with("after_id=a") { ("b", false) } else { ("a", true) };
        Answer::json(200, &json!({"data": [{"id": id}], "has_more": has_more, "last_id": id}))
    });
    assert_eq!(ids(&models.await.unwrap()), ["a", "b"]);
}

#[tokio::test]
async fn a_repeated_page_a_bare_list_and_no_models_are_all_read() {
    for (page, expected) in [
        (json!({"data": [{"id": "a"}], "has_more": true, "last_id": "a"}), vec!["a"]),
        (json!([{"id": "a"}]), vec!["a"]),
        (json!({"data": null}), vec![]),
    ] {
        assert_eq!(ids(&list(OpenaiChat, move |_| Answer::json(200, &page)).await.unwrap()), expected);
    }
}

#[tokio::test]
async fn what_is_no_list_is_an_error_that_cost_nothing() {
    for (answer, kind) in [
        (Answer::refuse(401, "authentication_error", "No"), ErrorKind::Key),
        (Answer::raw(200, "text/html", "<html></html>"), ErrorKind::NotFound),
        (Answer::json(200, &json!({"status": "ok"})), ErrorKind::Invalid),
        (Answer::raw(200, "application/json", r#"{"data": ["#).cut(), ErrorKind::Broken),
    ] {
        let error = list(OpenaiResponses, move |_| answer.clone()).await.unwrap_err();
        assert_eq!((error.kind, error.maybe_charged), (kind, false), "{error}");
    }
}
