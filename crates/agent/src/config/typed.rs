//! The text of `config.toml`, before it is read as settings.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::Config;

/// Of one key with its value, or one heading.
pub const DEEPEST: usize = 32;
/// Each costs one more reading of the file.
const MOST_RESPELLED: usize = 50;

/// The line on which it nests too deeply. The parser bounds dotted keys and brackets each alone, but not both
/// together, which can overflow the stack.
pub fn too_deep(text: &str) -> Option<usize> {
    let (mut open, mut depth) = (Vec::new(), 0);
    let token = Source::new(text).lex().find(|token| {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => drop(open.pop()),
            TokenKind::Comma | TokenKind::Newline => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        depth > DEEPEST
    })?;
    Some(text.get(..token.span().start())?.matches('\n').count() + 1)
}

/// With each choice among fixed words, such as `"High"`, in lower case. Only the reader knows which values those are.
pub fn respelled(mut text: String) -> String {
    for _ in 0..MOST_RESPELLED {
        let refused = Config::read(&text).err().filter(|(_, error)| error.message().starts_with("unknown variant"));
        match refused.and_then(|(_, error)| text.get_mut(error.span()?)) {
            Some(word) if word.bytes().any(|letter| letter.is_ascii_uppercase()) => word.make_ascii_lowercase(),
            _ => break,
        }
    }
    text
}
