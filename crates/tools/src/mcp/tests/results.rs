use engine::Abort;
use host::Secrets;
use serde_json::json;

use super::{Agent, script};
use crate::mcp::result::present;
use crate::web::tests::{PNG, call, fenced, refused};

#[tokio::test]
async fn every_kind_of_content_reaches_the_model_or_is_named() {
    let agent = Agent::scripted("");
    let result = json!({"structuredContent": {"sum": 3}, "content": [
        {"type": "text", "text": "你好"},
        script::image(),
        {"type": "image", "mimeType": "image/png", "data": "not Base64"},
        {"type": "audio", "mimeType": "audio/wav", "data": "AAAA"},
        {"type": "resource", "resource": {"uri": "a://text", "text": "words"}},
        {"type": "resource", "resource": {"uri": "a://blob", "blob": "aGk="}},
        {"type": "resource_link", "uri": "a://link", "name": "Notes"},
    ]});
    let arguments = json!({"result": result}).to_string();
    let output = agent.tools().await.call("mcp__s__give", &arguments, &Abort::new()).await.unwrap();
    assert_eq!(
        fenced(&output.text),
        "你好\n[An image (image/png) is attached as image 1.]\n[An image (image/png) cannot be shown to you.]\n\
         [Audio (audio/wav) cannot be shown to you.]\n[The resource a://text]\nwords\n[The resource a://blob]\nhi\n\
         [A link to the resource a://link: Notes]\n{\"sum\":3}"
    );
    assert!(matches!(&output.images[..], [image] if image.bytes == PNG && image.media_type == "image/png"));
}

#[tokio::test]
async fn failures_come_back_as_errors_and_keep_the_connection() {
    let agent = Agent::scripted("");
    let tools = agent.tools().await;
    let failure = json!({"result": {"isError": true, "content": [{"type": "text", "text": "No such row"}]}});
    refused(call(&tools, "mcp__s__give", failure).await, "No such row");
    refused(call(&tools, "mcp__s__give", json!({})).await, "refused the call: Give more");
    assert_eq!(
        call(&tools, "mcp__s__give", json!({"result": {"content": []}})).await.unwrap(),
        "It returned no content."
    );
    assert_eq!(agent.logged("started"), 1);
}

#[test]
fn a_result_is_bounded_redacted_before_it_is_cut_and_not_given_twice() {
    let secrets = Secrets::default();
    secrets.add("key\"0123456789");
    let shown = |result| present(serde_json::from_value(result).unwrap(), &secrets).unwrap();
    let text = |text: &str| json!([{"type": "text", "text": text}]);

    let flood =
        shown(json!({"content": text(&format!("{}key\"0123456789{}", "x".repeat(59_992), "🙂".repeat(99_999)))}));
    assert!(flood.text.len() < 60_300 && flood.text.contains("more bytes are left out") && !flood.text.contains("key"));
    assert_eq!(shown(json!({"content": vec![script::image(); 9]})).images.len(), 4);
    let structured = shown(json!({"content": [], "structuredContent": ["key\"0123456789"]}));
    assert_eq!(fenced(&structured.text), json!([Secrets::MASK]).to_string());
    assert_eq!(
        fenced(&shown(json!({"content": text("{ \"a\": 1 }"), "structuredContent": {"a": 1}})).text),
        "{ \"a\": 1 }"
    );
    assert_eq!(fenced(&shown(json!({"content": text("hi"), "structuredContent": {"result": "hi"}})).text), "hi");
}
