fn main() {
    // Otherwise a new migration is not embedded until something else changes.
    println!("cargo:rerun-if-changed=migrations");
}
