//! A question's options, which are stored as part of its text, and answers that give only a number.

use std::collections::HashMap;

use crate::{Message, Speaker, Topic};

/// The options follow an empty line, one to a line and numbered from 1.
pub fn with_options(question: &str, options: Option<Vec<String>>) -> String {
    let line = |(number, option): (u32, String)| format!("{number}. {}", Vec::from_iter(option.lines()).join(" "));
    let lines = (1..).zip(options.unwrap_or_default()).map(line);
    format!("{question}\n\n{}", Vec::from_iter(lines).join("\n")).trim_end().into()
}

pub fn options(question: &str) -> Vec<&str> {
    let list = question.rfind("\n\n1. ").map_or("", |start| question[start..].trim_start());
    list.lines().enumerate().map_while(|(place, line)| line.strip_prefix(&format!("{}. ", place + 1))).collect()
}

/// The option that `answer` numbers, with its number. An answer that is itself an option numbers none.
pub fn chosen<'a>(options: &'a [impl AsRef<str>], answer: &str) -> Option<(usize, &'a str)> {
    let answer = answer.trim().trim_end_matches(['.', ')', '。']);
    let number: usize = answer.parse().ok()?;
    let words: &str = options.get(number.checked_sub(1)?)?.as_ref();
    options.iter().all(|option| option.as_ref() != answer).then_some((number, words))
}

/// The words of the option that `answer` numbers.
pub fn gloss(options: &[impl AsRef<str>], answer: &str) -> Option<String> {
    chosen(options, answer).map(|(number, words)| format!("[Option {number} was: {words}]"))
}

/// A conversation as it is shown in plain text, in which each answer by number has its gloss.
pub fn glossed(mut messages: Vec<Message>) -> Vec<Message> {
    let mut open = HashMap::<Option<u32>, String>::new();
    for message in messages.iter_mut().filter(|message| message.from != Speaker::Agent) {
        let question = open.remove(&message.action).unwrap_or_default();
        if message.topic == Topic::Question {
            open.insert(message.action, message.text.clone());
        } else if let Some(gloss) = gloss(&options(&question), &message.text) {
            message.text = format!("{} {gloss}", message.text);
        }
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_number_of_an_option_is_glossed() {
        let question = with_options("How many?", Some(vec!["2".into(), "Four\r\nor so".into(), "八".into()]));
        let glossed = |answer: &str| gloss(&options(&question), answer);
        assert_eq!(glossed(" 3. ").as_deref(), Some("[Option 3 was: 八]"));
        for answer in ["2", "0", "4", "Four", "3 or 1", ""] {
            assert_eq!(glossed(answer), None, "{answer}");
        }
        assert_eq!(gloss(&options("How many?"), "1"), None);
    }
}
