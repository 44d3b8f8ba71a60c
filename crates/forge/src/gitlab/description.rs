//! GitLab obeys a line such as `/approve` or `/merge` in a description, with the rights of whoever sent it.
//! A backslash before the slash keeps the line text, and does not show.

pub(super) fn to_send(body: &str) -> String {
    // GitLab drops carriage returns before it looks, even those inside a word.
    by_line(&body.replace('\r', ""), |line| if is_command(line) { format!("\\{line}") } else { line.into() })
}

pub(super) fn as_written(description: &str) -> String {
    by_line(description, |line| line.strip_prefix('\\').filter(|rest| is_command(rest)).unwrap_or(line).into())
}

/// The function gets each line without its indent.
fn by_line(text: &str, change: impl Fn(&str) -> String) -> String {
    let changed = |line: &str| {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        format!("{indent}{}", change(rest))
    };
    text.split_inclusive('\n').map(changed).collect()
}

fn is_command(line: &str) -> bool {
    let word = line.strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
    word.is_some_and(|word| {
        !word.is_empty() && word.chars().all(|sign| sign.is_alphanumeric() || matches!(sign, '_' | '-'))
    })
}
