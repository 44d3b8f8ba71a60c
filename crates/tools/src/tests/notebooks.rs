use super::*;

/// With numbers and escapes that a round trip through a JSON library would rewrite.
const NOTEBOOK: &str = r##"{
 "cells": [
  {
   "cell_type": "markdown",
   "id": "intro",
   "metadata": {"scale": 1.50, "who": "\u4f60"},
   "source": "# 标题"
  },
  {
   "cell_type": "code",
   "execution_count": 7,
   "id": "sum",
   "metadata": {},
   "outputs": [{"output_type": "stream", "text": ["2\n"]}],
   "source": [
    "print(1 + 1)"
   ]
  }
 ],
 "metadata": {"big": 1e3},
 "nbformat": 4,
 "nbformat_minor": 5
}"##;

async fn edit(desk: &Desk, mut arguments: Value) -> Result<String, String> {
    arguments["file_path"] = "n.ipynb".into();
    desk.call("NotebookEdit", arguments).await
}

fn cells(desk: &Desk) -> Value {
    serde_json::from_slice::<Value>(&desk.get("n.ipynb")).unwrap()["cells"].take()
}

#[tokio::test]
async fn new_code_loses_its_outputs_and_no_other_byte_changes() {
    let desk = Desk::new().await;
    let after = NOTEBOOK
        .replace(": 7,", ": null,")
        .replace(r#"[{"output_type": "stream", "text": ["2\n"]}]"#, "[]")
        .replace(r#""print(1 + 1)""#, "\"x = '🙂'\\n\",\n    \"x\"");
    let savings: [fn(&str) -> String; 2] = [str::to_owned, |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n"))];
    for saved in savings {
        desk.put("n.ipynb", saved(NOTEBOOK));
        edit(&desk, json!({"cell_index": 1, "new_source": "print(1 + 1)"})).await.unwrap();
        assert_eq!(desk.get("n.ipynb"), saved(NOTEBOOK));
        let told = edit(&desk, json!({"cell_id": "sum", "new_source": "x = '🙂'\nx"})).await.unwrap();
        assert_eq!(told, "Replaced cell 1 of n.ipynb, which has 2 cells.");
        assert_eq!(desk.get("n.ipynb"), saved(&after));
    }
}

#[tokio::test]
async fn inserting_a_cell_anywhere_and_deleting_it_gives_the_same_bytes() {
    let desk = Desk::new().await;
    let on_one_line = serde_json::from_str::<Value>(NOTEBOOK).unwrap().to_string();
    for (text, count) in [(NOTEBOOK, 2), (&on_one_line, 2), ("{\n \"cells\": [],\n \"nbformat_minor\": 4\n}\n", 0)] {
        desk.put("n.ipynb", text);
        for index in 0..=count {
            edit(&desk, json!({"edit_mode": "insert", "cell_index": index, "new_source": "y"})).await.unwrap();
            let cell = &cells(&desk)[index];
            assert_eq!(
                (&cell["source"], &cell["outputs"], cell["id"].is_string()),
                (&json!(["y"]), &json!([]), count > 0)
            );
            edit(&desk, json!({"edit_mode": "delete", "cell_index": index})).await.unwrap();
            assert_eq!(desk.get("n.ipynb"), text);
        }
    }
}

#[tokio::test]
async fn a_cell_that_changes_its_type_keeps_its_id_and_equal_cells_get_different_ids() {
    let desk = Desk::new().await;
    desk.put("n.ipynb", NOTEBOOK);
    edit(&desk, json!({"cell_id": "sum", "cell_type": "markdown", "new_source": "words"})).await.unwrap();
    for _ in 0..2 {
        edit(&desk, json!({"edit_mode": "insert", "new_source": "same"})).await.unwrap();
    }
    let cells = cells(&desk);
    assert_eq!(cells[1], json!({"cell_type": "markdown", "id": "sum", "metadata": {}, "source": ["words"]}));
    assert_ne!(cells[2]["id"], cells[3]["id"]);
}

#[tokio::test]
async fn a_bad_call_or_a_damaged_notebook_changes_nothing() {
    let desk = Desk::new().await;
    let first = json!({"cell_index": 0, "new_source": "x"});
    refused(edit(&desk, first.clone()).await, "does not exist");
    for (text, arguments, told) in [
        (NOTEBOOK, json!({"cell_id": "gone", "new_source": "x"}), "0 (markdown, id intro): # 标题\n1 (code, id sum)"),
        (NOTEBOOK, json!({"cell_index": 2, "edit_mode": "delete"}), "name one of its cells"),
        (NOTEBOOK, json!({"new_source": "x"}), "name one of its cells"),
        (NOTEBOOK, json!({"cell_index": 0}), "`new_source` is missing"),
        (NOTEBOOK, json!({"cell_index": 0, "edit_mode": "swap"}), "expected one of"),
        (&NOTEBOOK[..60], first.clone(), "not a notebook"),
        (r#"{"worksheets": []}"#, first.clone(), "not a notebook"),
        (r#"{"cells": [1]}"#, first.clone(), "not a notebook"),
        (r#"{"cells": [{"cell_type": "code"}]}"#, first.clone(), "not a notebook"),
    ] {
        desk.put("n.ipynb", text);
        refused(edit(&desk, arguments).await, told);
        assert_eq!(desk.get("n.ipynb"), text);
    }
}
