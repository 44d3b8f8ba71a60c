//! A PDF whose text a test chooses.

/// With one line on each page. It has no table of its objects, which makes `pdftotext` warn and then read it.
pub fn pdf(lines: &[&str], trailer: &str) -> String {
    let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    let (mut pages, mut objects) = (Vec::new(), Vec::new());
    for (place, line) in lines.iter().enumerate() {
        let (page, content, drawn) = (3 + 2 * place, 4 + 2 * place, format!("BT /F 12 Tf 10 100 Td ({line}) Tj ET"));
        pages.push(format!("{page} 0 R"));
        objects.push(format!(
            "{page} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents {content} 0 R{font}>>endobj\n\
             {content} 0 obj<</Length {}>>stream\n{drawn}\nendstream endobj\n",
            drawn.len()
        ));
    }
    format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[{}]/Count {}>>endobj\n\
         {}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n",
        pages.join(" "),
        pages.len(),
        objects.concat()
    )
}
