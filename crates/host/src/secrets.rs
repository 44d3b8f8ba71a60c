//! The keys that the Agent knows, so that it can keep them out of results and child processes.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::RwLock;

/// Anything shorter is a placeholder, such as the `ollama` or `none` that local servers are given.
const SHORTEST_KEY: usize = 8;
/// A guess needs more: `DB_PASSWORD=postgres` must not blank that word in every file.
const SHORTEST_GUESS: usize = 12;

/// Clones share one set.
#[derive(Clone, Default)]
pub struct Secrets {
    known: Arc<RwLock<Vec<String>>>,
}

impl Secrets {
    /// What stands in the place of a secret.
    pub const MASK: &'static str = "[redacted secret]";

    /// The values of this process's variables that look like keys or tokens.
    pub fn from_environment() -> Self {
        let secrets = Self::default();
        for (name, value) in std::env::vars_os() {
            secrets.consider(&name.to_string_lossy(), &value.to_string_lossy());
        }
        secrets
    }

    /// Adds `value` if `name` is that of a key.
    pub fn consider(&self, name: &str, value: &str) {
        if is_secret_name(name) {
            self.add_guess(value);
        }
    }

    /// For what nobody called a secret, and which may be an ordinary word.
    pub fn add_guess(&self, value: &str) {
        let names_a_file = || Path::new(value).is_absolute() && Path::new(value).exists();
        if value.trim().len() >= SHORTEST_GUESS && !names_a_file() {
            self.add(value);
        }
    }

    pub fn add(&self, secret: &str) {
        let secret = secret.trim();
        let mut known = self.known.write();
        if secret.len() >= SHORTEST_KEY && !known.iter().any(|other| other == secret) {
            known.push(secret.to_owned());
        }
    }

    pub fn redact(&self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        let mut done = 0;
        for place in self.places(text) {
            // Secrets that overlap share one mask.
            if place.start >= done {
                redacted.push_str(&text[done..place.start]);
                redacted.push_str(Self::MASK);
            }
            done = done.max(place.end);
        }
        redacted + &text[done..]
    }

    /// For text that arrives in pieces: how much of it can be redacted now. The rest may be the start of a secret.
    pub fn settled(&self, text: &str) -> usize {
        let begun = |secret: &String| {
            let from = text.len().saturating_sub(secret.len() - 1);
            (from..text.len()).find(|start| text.get(*start..).is_some_and(|rest| secret.starts_with(rest)))
        };
        let first = self.known.read().iter().filter_map(begun).min();
        let Some(first) = first else { return text.len() };
        // Nor may the cut fall inside a whole one.
        self.places(text).iter().rev().fold(first, |cut, place| if place.contains(&cut) { place.start } else { cut })
    }

    pub(crate) fn appear_in(&self, text: &str) -> bool {
        !self.places(text).is_empty()
    }

    fn places(&self, text: &str) -> Vec<Range<usize>> {
        let known = self.known.read();
        let found = known.iter().flat_map(|secret| text.match_indices(secret.as_str()));
        let mut places: Vec<_> = found.map(|(start, secret)| start..start + secret.len()).collect();
        places.sort_by_key(|place| place.start);
        places
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Secrets").finish_non_exhaustive()
    }
}

pub(crate) fn is_secret_name(name: &str) -> bool {
    const WORDS: [&str; 4] = ["KEY", "KEYS", "PASS", "PAT"];
    const ENDINGS: [&str; 9] =
        ["APIKEY", "AUTHKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS"];
    let name = name.to_ascii_uppercase();
    let tells_a_place = ["_FILE", "_PATH", "_DIR"].iter().any(|ending| name.ends_with(ending));
    // Git refuses to run if GIT_CONFIG_COUNT promises a key that is missing.
    if tells_a_place || name.starts_with("GIT_CONFIG_KEY_") {
        return false;
    }
    name.split(|letter: char| !letter.is_ascii_alphabetic())
        .any(|word| WORDS.contains(&word) || ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_keys_are_told_from_names_that_only_resemble_them() {
        for name in
            ["OPENAI_API_KEY", "GH_TOKEN", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "npm_config__authToken", "KEY2"]
        {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["PATH", "SSH_AUTH_SOCK", "MONKEY", "MAX_TOKENS", "PASSWORD_STORE_DIR", "GIT_CONFIG_KEY_0", "PWD"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn a_key_that_one_clone_learns_is_redacted_by_all_even_where_keys_overlap() {
        let secrets = Secrets::default();
        for key in ["sk-0123456789\n", "sk-0123456789-long", "6789-longer"] {
            secrets.clone().add(key);
        }
        let mask = Secrets::MASK;
        assert_eq!(secrets.redact("🙂sk-0123456789, sk-0123456789-longer."), format!("🙂{mask}, {mask}."));
        assert!(!format!("{secrets:?}").contains("sk-"));
    }

    #[test]
    fn text_in_pieces_is_redacted_as_if_it_had_come_whole() {
        let secrets = Secrets::default();
        for key in ["sk-0123456789", "6789-longer", "first line\n第二行"] {
            secrets.add(key);
        }
        let text = "sk-01 🙂sk-0123456789-longer, first line\n第二行 sk-0123456789.";
        let (mut held, mut written) = (String::new(), String::new());
        for letter in text.chars() {
            held.push(letter);
            let ready: String = held.drain(..secrets.settled(&held)).collect();
            written += &secrets.redact(&ready);
        }
        assert_eq!((written, held), (secrets.redact(text), String::new()));
    }

    #[test]
    fn placeholders_and_paths_are_not_taken_for_secrets() {
        let (secrets, folder) = (Secrets::default(), tempfile::tempdir().unwrap());
        let path = folder.path().to_str().unwrap();
        secrets.add("");
        secrets.add("ollama");
        secrets.consider("DB_PASSWORD", "postgres");
        secrets.consider("GOOGLE_APPLICATION_CREDENTIALS", path);
        secrets.consider("GH_TOKEN", "ghp_0123456789");
        let plain = format!("ollama postgres {path} ");
        assert_eq!(secrets.redact(&format!("{plain}ghp_0123456789")), plain + Secrets::MASK);
    }
}
