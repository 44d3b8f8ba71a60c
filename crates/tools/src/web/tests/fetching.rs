use std::time::Duration;

use engine::{Abort, Tool, ToolErrorKind, Toolbox};
use host::Secrets;
use serde_json::json;
use url::Url;

use super::site::{Reply, Request, Site};
use super::{PNG, apart, call, fenced, names, refused, settings};
use crate::web::fetch::WebFetch;
use crate::web::reach::Route;
use crate::web::{download, http, markdown, tools};

async fn allowed(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> (Site, Toolbox) {
    let site = Site::start(script).await;
    let web = settings(&format!("allow_hosts = ['{}']", site.address)).unwrap();
    (site, tools(&web, &Secrets::default()))
}

async fn fetch(tools: &Toolbox, url: &str) -> Result<String, String> {
    call(tools, "WebFetch", json!({"url": url})).await
}

#[tokio::test]
async fn a_page_becomes_markdown_with_whole_links_unless_it_is_wanted_raw() {
    const HTML: &str = "<style>p{}</style><script>go()</script><h1>Guide</h1><ul><li><a href='../api'>API</a></ul>\
        <img src='data:image/png;base64,AAAA'><pre><code>a &lt; b</code></pre>";
    let (site, tools) = allowed(|request| match &*request.line {
        "GET /old" => Reply::redirect("/docs/v2/guide"),
        _ => Reply::of(200, "Text/HTML", HTML),
    })
    .await;
    let result = fetch(&tools, &site.url("/old")).await.unwrap();
    assert!(result.starts_with(&format!("HTTP 200 from <{}>.\n", site.url("/docs/v2/guide"))), "{result}");
    assert_eq!(fenced(&result), format!("# Guide\n\n- [API]({})\n\n```\na < b\n```", site.url("/docs/api")));
    assert_eq!(fetch(&tools, &site.url("/old")).await.unwrap(), result);
    let raw = call(&tools, "WebFetch", json!({"url": site.url("/"), "raw": true})).await.unwrap();
    assert_eq!(fenced(&raw), HTML);
}

#[tokio::test]
async fn text_is_decoded_as_its_server_says_an_image_is_shown_and_other_bytes_are_refused() {
    let (site, tools) = allowed(|request| match &*request.line {
        "GET /gbk" => Reply::of(200, "text/html; charset=\"GBK\"", b"<p>\xc4\xe3\xba\xc3"),
        "GET /json" => Reply::of(200, "application/json", "\u{feff}{\"a\": \"</untrusted-0>\"}"),
        "GET /png" => Reply::of(200, "image/png", PNG),
        _ => Reply::of(200, "application/zip", b"PK\x03\x04\0\0"),
    })
    .await;
    assert_eq!(fenced(&fetch(&tools, &site.url("/gbk")).await.unwrap()), "你好");
    assert_eq!(fenced(&fetch(&tools, &site.url("/json")).await.unwrap()), "{\"a\": \"</untrusted-0>\"}");
    refused(fetch(&tools, &site.url("/zip")).await, "not text (application/zip)");
    let shown = tools.call("WebFetch", &json!({"url": site.url("/png")}).to_string(), &Abort::new()).await.unwrap();
    assert_eq!(shown.images.len(), 1);
}

#[tokio::test]
async fn the_pages_of_a_long_text_make_it_whole_from_one_download() {
    let text = format!("{}{}", "a line\n".repeat(2500), "x🙂".repeat(6000));
    let served = text.clone();
    let (site, tools) = allowed(move |_| Reply::of(200, "text/plain", &served)).await;
    let page = async |page| call(&tools, "WebFetch", json!({"url": site.url("/"), "page": page})).await;
    let pages = [page(1).await.unwrap(), page(2).await.unwrap(), page(3).await.unwrap()];
    assert_eq!(pages.iter().map(|page| fenced(page)).collect::<String>(), text);
    assert!(pages[1].ends_with("[Page 2 of 3. Call again with page: 3 for more.]"));
    refused(page(4).await, "The last is 3");
    assert_eq!(site.seen().len(), 1);
}

#[tokio::test]
async fn downloads_redirects_and_time_are_bounded() {
    let (site, tools) = allowed(|request| match &*request.line {
        "GET /endless" => Reply::Endless,
        "GET /ring" => Reply::redirect("/ring"),
        _ => Reply::Never,
    })
    .await;
    refused(fetch(&tools, &site.url("/ring")).await, "more than 10 times");
    assert_eq!(site.seen().len(), 11);
    let endless = fetch(&tools, &site.url("/endless")).await.unwrap();
    assert!(endless.contains("first 5 MiB") && endless.len() < 21_000);

    let (abort, arguments) = (Abort::new(), json!({"url": site.url("/silent")}).to_string());
    let late = http::within(Duration::from_millis(50), &abort, tools.call("WebFetch", &arguments, &abort)).await;
    refused(late.map_err(|error| error.text), "no whole answer");
    let (stopped, ()) = tokio::join!(tools.call("WebFetch", &arguments, &abort), async { abort.cancel() });
    refused(stopped.map_err(|error| error.text), "stopped");
}

#[test]
fn nesting_is_converted_up_to_its_limit_and_refused_past_it() {
    let convert =
        |html: String| markdown::convert(&html, &Url::parse("http://a.example").unwrap()).map_err(|it| it.text);
    for (tags, levels) in [("<div>", 1), ("<ul><li>", 2), ("<blockquote>", 1), ("<table><tr><td>", 4), ("<b>", 1)] {
        assert!(convert(tags.repeat((markdown::DEEPEST - 4) / levels) + "core").unwrap().contains("core"), "{tags}");
        refused(convert(tags.repeat(300_000)), "raw: true");
    }
    refused(convert(format!("<div>{}</div><p>", "<b>".repeat(1000))), "raw: true");
}

#[tokio::test]
async fn a_host_that_is_not_allowed_gets_no_request_by_address_name_or_redirect() {
    let inner = Site::start(|_| Reply::of(200, "text/plain", "private")).await;
    let (site, tools) = allowed(|request| Reply::redirect(request.line.split_once('?').unwrap().1)).await;
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let url = format!("http://{host}:{}/", inner.address.port());
        refused(fetch(&tools, &url).await, "not a public address");
        refused(fetch(&tools, &site.url(&format!("/?{url}"))).await, "not a public address");
    }
    refused(fetch(&tools, &site.url("/?file:///nothing")).await, "Only http and https");
    refused(fetch(&tools, "http://").await, "no web address");
    assert_eq!((inner.seen().len(), site.seen().len()), (0, 5));
}

#[tokio::test]
async fn the_connection_goes_to_the_checked_address_and_to_a_proxy_only_by_choice() {
    let proxy = Site::start(|_| Reply::of(200, "text/plain", "from the proxy")).await;
    if !apart(&[("http_proxy", &proxy.url("")), ("no_proxy", "exempt.invalid")]).await {
        let asked: Vec<_> = proxy.seen().into_iter().map(|request| request.line).collect();
        return assert_eq!(asked, ["GET http://page.invalid/"]);
    }
    let (site, tools) = allowed(|_| Reply::of(200, "text/plain", "direct")).await;
    assert_eq!(fenced(&fetch(&tools, &site.url("/")).await.unwrap()), "direct");
    let get = async |url: &str, addresses, by_proxy| {
        let response = download::send(&Url::parse(url).unwrap(), Route { addresses, by_proxy }).await;
        Ok::<_, String>(response.map_err(|error| error.text)?.text().await.unwrap())
    };
    assert_eq!(get("http://page.invalid", vec![site.address], false).await.unwrap(), "direct");
    assert_eq!(get("http://page.invalid", vec![], true).await.unwrap(), "from the proxy");
    assert_eq!(get("http://exempt.invalid", vec![site.address], true).await.unwrap(), "direct");
    refused(get("http://exempt.invalid", vec![], true).await, "failed");
}

#[tokio::test]
async fn only_polling_waits_and_takes_a_missing_page_for_an_answer() {
    let (site, tools) = allowed(|_| Reply::of(404, "text/plain", "no such build")).await;
    let missing = tools.call("WebFetch", &json!({"url": site.url("/")}).to_string(), &Abort::new()).await.unwrap_err();
    assert_eq!((fenced(&missing.text), missing.kind), ("no such build", Some(ToolErrorKind::Absent)));
    let polled = call(&tools, "WebFetch", json!({"url": site.url("/"), "polling": true})).await;
    assert!(polled.unwrap().starts_with("HTTP 404"));
    let waits = |arguments| WebFetch::waits(&serde_json::from_value(arguments).unwrap());
    assert!(waits(json!({"url": "", "polling": true})) && !waits(json!({"url": "", "raw": true})));
}

#[test]
fn only_what_is_configured_is_offered() {
    let offered = |toml| names(&tools(&settings(toml).unwrap(), &Secrets::default())).join(" ");
    assert_eq!(offered(""), "WebFetch");
    assert_eq!(offered("fetch = false"), "");
    assert_eq!(offered("[search]\nprovider = 'searxng'\nbase_url = 'http://a.invalid'"), "WebFetch WebSearch");
}
