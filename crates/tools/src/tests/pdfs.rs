use testkit::pdf;

use super::*;

#[tokio::test]
async fn a_pdf_is_read_by_its_content_in_pages_whatever_it_is_called() {
    let desk = Desk::new().await;
    for name in ["9f86d081", "-v", "年报 '$HOME' \"1\".txt"] {
        desk.put(name, pdf(&["one", "two"], ""));
        assert_eq!(desk.read(name).await.unwrap(), "1\t[Page 1]\n2\tone\n3\t[Page 2]\n4\ttwo");
    }
    let page = desk.call("FileRead", json!({"file_path": "-v", "offset": 2, "limit": 1})).await;
    assert_eq!(page.unwrap(), "2\tone\n[The file (4 lines) goes on. Continue with offset 3.]");
}

#[tokio::test]
async fn one_who_would_overwrite_a_pdf_is_not_sent_to_read_it_again() {
    let desk = Desk::new().await;
    desk.put("spec.pdf", pdf(&["one"], ""));
    desk.read("spec.pdf").await.unwrap();
    refused(desk.call("FileWrite", json!({"file_path": "spec.pdf", "content": "x"})).await, "remove it with Bash");
}

#[tokio::test]
async fn a_pdf_that_gives_no_text_says_why() {
    let desk = Desk::new().await;
    let key = "0".repeat(32);
    let lock = format!("/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({key})/U({key})>>");
    for (content, told) in
        [(pdf(&[""], ""), "a scan"), (pdf(&["one"], &lock), "locked"), ("%PDF-1.4\n\0".into(), "damaged")]
    {
        desk.put("spec", content);
        refused(desk.read("spec").await, told);
    }
}

#[tokio::test]
async fn without_pdftotext_the_package_is_named() {
    let desk = Desk::new().await;
    desk.put("spec", pdf(&["one"], ""));
    let environment = Environment::for_commands(&Secrets::default(), &[], &[]).await.with("PATH", desk.path("none"));
    let shell = Shell::new(environment, &desk.outer.path().join("ledger"));
    let bench = Bench::new(desk.bench.workspace.clone(), shell, desk.bench.tasks.clone());
    let desk = Desk { tools: crate::reading(&bench), bench, ..desk };
    refused(desk.read("spec").await, "poppler-utils");
}
