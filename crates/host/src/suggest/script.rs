//! A line of shell as its simple commands. Nothing in it is expanded.

/// The words of each command. None is empty, and the files that output is sent to are left out.
pub(super) fn commands(script: &str) -> Vec<Vec<String>> {
    let (mut commands, mut piece) = (Vec::new(), String::new());
    let (mut quote, mut is_escaped, mut is_comment, mut is_output) = (None, false, false, false);
    for letter in script.chars().chain(['\n']) {
        let is_plain = quote.is_none() && !is_escaped;
        is_comment |= is_plain && letter == '#' && piece.chars().next_back().is_none_or(char::is_whitespace);
        if is_comment && letter != '\n' {
            continue;
        }
        is_comment = false;
        if is_plain && matches!(letter, ';' | '&' | '|' | '(' | ')' | '`' | '<' | '>' | '\n') {
            let words = shlex::split(&std::mem::take(&mut piece)).unwrap_or_default();
            let is_empty = words.is_empty();
            commands.push(words.into_iter().skip(is_output.into()).collect::<Vec<_>>());
            is_output = letter == '>' || (is_output && is_empty);
            continue;
        }
        if !is_escaped && matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        is_escaped = !is_escaped && letter == '\\' && quote != Some('\'');
        piece.push(letter);
    }
    commands.retain(|words| !words.is_empty());
    commands
}
