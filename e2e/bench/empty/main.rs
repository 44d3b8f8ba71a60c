//! An empty Tauri window of the app's size, which `scripts/bench launch` measures beside the app.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("e2e/bench/empty/tauri.conf.json"))
}
