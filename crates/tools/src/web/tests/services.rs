//! WebSearch and ImageGeneration, against scripts of the services' published formats.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use host::{Secrets, Workspace};
use serde_json::{Value, json};

use super::site::{Reply, Request, Site};
use super::{PNG, apart, call, fenced, refused, settings};
use crate::web::settings::Address;
use crate::web::{Images, Web, image_tools, tools};

const KEY: &str = "api_key_command = 'echo key-0123456789'";

async fn search(toml: &str, status: u16, answer: Value) -> (Result<String, String>, Vec<Request>) {
    let site = Site::start(move |_| Reply::json(status, answer.clone())).await;
    let web = settings(&format!("[search]\nbase_url = '{}'\n{toml}", site.url("/"))).unwrap();
    let arguments = json!({"query": "a&b 好", "count": 2, "recency": "month"});
    (call(&tools(&web, &Secrets::default()), "WebSearch", arguments).await, site.seen())
}

#[tokio::test]
async fn each_service_is_asked_in_its_own_way_and_gives_the_same_list() {
    let hits = |field: &str| {
        json!([
            {"title": "One", "url": "https://a.example", field: "first\n hit"},
            {"title": "No address"},
            {"title": "Two", "url": "https://b.example", field: null},
            {"title": "Three", "url": "https://c.example"},
        ])
    };
    let list = "1. One\nhttps://a.example\nfirst hit\n\n2. Two\nhttps://b.example";

    let (result, seen) = search("provider = 'searxng'", 200, json!({"results": hits("content")})).await;
    assert_eq!(fenced(&result.unwrap()), list);
    assert_eq!(seen[0].line, "GET /search?q=a%26b+%E5%A5%BD&format=json&time_range=month");
    assert!(!seen[0].headers.contains_key("authorization"));

    let answer = json!({"web": {"results": hits("description")}});
    let (result, seen) = search(&format!("provider = 'brave'\n{KEY}"), 200, answer).await;
    assert_eq!(fenced(&result.unwrap()), list);
    assert_eq!(seen[0].line, "GET /res/v1/web/search?q=a%26b+%E5%A5%BD&count=2&text_decorations=false&freshness=pm");
    assert_eq!(seen[0].headers["x-subscription-token"], "key-0123456789");

    let (result, seen) = search(&format!("provider = 'tavily'\n{KEY}"), 200, json!({"results": hits("content")})).await;
    assert_eq!(fenced(&result.unwrap()), list);
    assert_eq!((&*seen[0].line, &*seen[0].headers["authorization"]), ("POST /search", "Bearer key-0123456789"));
    assert_eq!(seen[0].json, json!({"query": "a&b 好", "max_results": 2, "time_range": "month"}));
}

#[tokio::test]
async fn a_failed_search_names_its_cause_and_never_the_key() {
    let answer = json!({"detail": {"error": "Bad key key-0123456789."}});
    let (result, _) = search(&format!("provider = 'tavily'\n{KEY}"), 401, answer).await;
    refused(result, "401 Unauthorized: Bad key [redacted secret]. The key was refused.");
    refused(search("provider = 'searxng'", 403, json!(null)).await.0, "search.formats");
    refused(search("provider = 'searxng'", 200, json!("<html>")).await.0, "not what its API gives");
    assert!(search("provider = 'brave'", 200, json!({"type": "search"})).await.0.unwrap().starts_with("Nothing"));
    let (result, seen) = search("provider = 'brave'\napi_key_env = 'TOOLS_TEST_UNSET'", 200, json!({})).await;
    refused(result, "TOOLS_TEST_UNSET is not set");
    assert!(seen.is_empty());
}

#[tokio::test]
async fn a_key_in_a_variable_is_secret_at_once_and_follows_no_redirect() {
    if !apart(&[("MINE", "key-0123456789\n")]).await {
        return;
    }
    let other = Site::start(|_| Reply::json(200, json!({}))).await;
    let elsewhere = other.url("/");
    let site = Site::start(move |_| Reply::redirect(&elsewhere)).await;
    let toml = format!("[search]\nprovider = 'brave'\napi_key_env = 'MINE'\nbase_url = '{}'", site.url(""));
    let secrets = Secrets::default();
    let tools = tools(&settings(&toml).unwrap(), &secrets);
    assert_eq!(secrets.redact("key-0123456789"), Secrets::MASK);
    refused(call(&tools, "WebSearch", json!({"query": "a"})).await, "307");
    assert_eq!((&*site.seen()[0].headers["x-subscription-token"], other.seen().len()), ("key-0123456789", 0));
}

#[test]
fn settings_are_checked_and_a_vendors_key_is_assumed_for_the_vendor_alone() {
    let variable = |toml| settings::<Images>(toml).unwrap().key_variable().map(str::to_owned);
    assert_eq!(variable("model = 'm'").unwrap(), "OPENAI_API_KEY");
    assert_eq!(variable("model = 'm'\nbase_url = 'http://a.invalid'"), None);
    assert_eq!(settings::<Web>("search.provider = 'Brave'").unwrap().key_variable(), Some("BRAVE_API_KEY"));
    refused(settings::<Images>(""), "model");
    refused(settings::<Images>("model = 'm'\napi_key = 'sk'"), "unknown field");
    refused(settings::<Images>("model = 'm'\napi_key_env = 'sk-123'"), "not hold the key");
    refused(settings::<Web>("search.provider = 'searxng'"), "needs base_url");
    refused(settings::<Web>("search = { provider = 'searxng', base_url = 'localhost:8888' }"), "http://");
    for base in ["/x", "/x/", "/x/v1/", "/x/v1/images/generations"] {
        let address = Address::try_from(format!("http://a.invalid{base}")).unwrap();
        assert_eq!(address.endpoint("/v1/images/generations").path(), "/x/v1/images/generations");
    }
}

#[tokio::test]
async fn an_image_is_drawn_only_for_a_new_file_inside_the_workspace() {
    let site = Site::start(|request| match request.json["prompt"].as_str() {
        Some("refused") => Reply::json(400, json!({"error": {"message": "Rejected by the safety system"}})),
        Some("a link") => Reply::json(200, json!({"data": [{"url": "https://a.invalid/a.png"}]})),
        _ => Reply::json(200, json!({"data": [{"b64_json": BASE64_STANDARD.encode(PNG)}]})),
    })
    .await;
    let outer = tempfile::tempdir().unwrap();
    std::fs::create_dir(outer.path().join("work")).unwrap();
    std::os::unix::fs::symlink("..", outer.path().join("work/up")).unwrap();
    let (workspace, secrets) = (Workspace::open(&outer.path().join("work")).unwrap(), Secrets::default());
    assert!(image_tools(&Images::default(), &workspace, &secrets).specs().is_empty());
    let draw = async |model: &str, prompt: &str, file_path: &str| {
        let images = settings(&format!("model = '{model}'\nbase_url = '{}'\n{KEY}", site.url("/v1"))).unwrap();
        let arguments = json!({"prompt": prompt, "file_path": file_path, "size": "1024x1024"});
        call(&image_tools(&images, &workspace, &secrets), "ImageGeneration", arguments).await
    };

    assert_eq!(draw("gpt-image-1", "a fox", "art/狐.PNG").await.unwrap(), "Created art/狐.PNG (1 KB).");
    assert_eq!(std::fs::read(workspace.root().join("art/狐.PNG")).unwrap(), PNG);
    refused(draw("gpt-image-1", "a fox", "art/狐.PNG").await, "exists already");
    refused(draw("gpt-image-1", "a fox", "up/a.png").await, "outside the workspace");
    refused(draw("gpt-image-1", "a fox", "a.svg").await, "must end in");
    let [request] = &site.seen()[..] else { panic!("a refused path was paid for") };
    assert_eq!(
        (&*request.line, &*request.headers["authorization"]),
        ("POST /v1/images/generations", "Bearer key-0123456789")
    );
    assert_eq!(
        request.json,
        json!({"model": "gpt-image-1", "prompt": "a fox", "size": "1024x1024", "output_format": "png"})
    );

    assert!(draw("other", "a fox", "a.jpg").await.unwrap().contains("sent image/png"));
    assert_eq!(site.seen()[1].json["response_format"], "b64_json");
    refused(draw("other", "refused", "b.png").await, "Rejected by the safety system. Change the request.");
    refused(draw("other", "a link", "b.png").await, "no image");
    assert!(!workspace.root().join("b.png").exists());
}
