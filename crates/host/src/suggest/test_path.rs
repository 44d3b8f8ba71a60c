//! Tells tests and their configuration from the code that they test, by name alone.

const FOLDERS: [&str; 14] = [
    "test",
    "tests",
    "__tests__",
    "spec",
    "specs",
    "e2e",
    "cypress",
    "testdata",
    "test_data",
    "fixtures",
    "__fixtures__",
    "__mocks__",
    "__snapshots__",
    "snapshots",
];
/// As the last of the words in a name, such as `a_test.go` or `a.spec.ts`.
const WORDS: [&str; 5] = ["test", "tests", "spec", "unittest", "cy"];
const CONFIGURATION: [&str; 20] = [
    // It can hide a test from checkpoints.
    ".gitignore",
    "conftest.py",
    "pytest.",
    ".pytest.",
    "tox.ini",
    "noxfile.py",
    ".coveragerc",
    "jest.",
    "vitest.",
    "playwright.config.",
    "cypress.config.",
    "karma.conf.",
    "ava.config.",
    ".mocharc",
    ".nycrc",
    "setuptests.",
    "phpunit.xml",
    ".rspec",
    "nextest.toml",
    "testng.xml",
];

/// `path` is relative to the workspace. Tests that share a file with their code, as Rust's may, are not seen.
pub fn is_test_path(path: &str) -> bool {
    let mut steps = path.rsplit('/');
    let name = steps.next().unwrap_or_default();
    let lower = name.to_lowercase();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let first = lower.split(['.', '_', '-']).next().unwrap_or_default();
    let is_prose = [".md", ".rst", ".pdf"].iter().any(|extension| lower.ends_with(extension));
    steps.any(|folder| FOLDERS.contains(&folder.to_lowercase().as_str()) || ends_as_test(folder))
        || is_test_setting(path)
        || lower.ends_with(".snap")
        || lower.ends_with(".bats")
        || (!is_prose && (matches!(first, "test" | "tests") || ends_as_test(stem)))
}

/// Unlike a new test, a new file of this kind can weaken the tests that there are.
pub fn is_test_setting(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    CONFIGURATION.iter().any(|start| name.starts_with(start))
}

/// `a_test`, `a.spec` and `ParserTests`, but not `latest`.
fn ends_as_test(stem: &str) -> bool {
    stem.rsplit_once(['.', '_', '-']).is_some_and(|(_, last)| WORDS.contains(&last.to_lowercase().as_str()))
        || ["Test", "Tests", "Spec"].iter().any(|end| stem.ends_with(end))
}
