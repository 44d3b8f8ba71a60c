//! Keeps the window's types the same as these.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        match self.by_name.insert(T::ident(&self.config), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types have one name"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_generated_typescript_is_current() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<crate::Request>();
    all.visit::<crate::Response>();
    all.visit::<crate::Notice>();
    all.visit::<crate::Error>();
    let command = "UPDATE_TYPES=1 cargo test -p api";
    let declarations = all.by_name.into_values().collect::<Vec<_>>().join("\n");
    let text = format!("// Generated from crates/api by `{command}`.\n\n{declarations}").replace(" \n", "\n");

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/src/api/generated.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == text, "ui/src/api/generated.ts is out of date: run `{command}`");
}
