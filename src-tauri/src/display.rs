//! What a Linux desktop needs before a webview can be shown.

use std::env;
use std::ffi::OsString;
use std::path::Path;

const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NVIDIA_DRIVER: &str = "/sys/module/nvidia";
const GPUS: &str = "/dev/dri";
const NO_DISPLAY: &str = "Work Center cannot open its window, because no display could be reached. Start it from a \
                          desktop session, or use the `workcenter` command, which needs none.";

/// To be called first in `main`, while there is one thread.
pub fn prepare() -> Result<(), &'static str> {
    if needs_plain_renderer(|path| Path::new(path).exists(), |name| env::var_os(name)) {
        #[expect(unsafe_code, reason = "no other thread exists yet that could read the environment")]
        unsafe {
            env::set_var(NO_DMABUF, "1");
        }
    }
    // Tauri would panic on the same failure.
    gtk::init().map_err(|_| NO_DISPLAY)
}

/// For a start that opens no window, or the launcher would go on showing that it is busy.
pub fn end_startup() {
    gtk::gdk::notify_startup_complete();
    gtk::gdk::Display::default().inspect(|display| display.flush());
}

/// WebKitGTK's DMA-BUF renderer leaves the window blank on NVIDIA's own driver, and is slow with no GPU. What the user
/// set stands.
fn needs_plain_renderer(exists: impl Fn(&str) -> bool, variable: impl Fn(&str) -> Option<OsString>) -> bool {
    (exists(NVIDIA_DRIVER) || !exists(GPUS)) && variable(NO_DMABUF).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvidia_and_no_gpu_get_the_plain_renderer() {
        assert!(needs_plain_renderer(|_| true, |_| None));
        assert!(needs_plain_renderer(|_| false, |_| None));
        assert!(!needs_plain_renderer(|path| path == "/dev/dri", |_| None));
    }

    #[test]
    fn the_users_own_choice_of_renderer_stands() {
        let chosen = |name: &str| (name == "WEBKIT_DISABLE_DMABUF_RENDERER").then(|| "0".into());
        assert!(!needs_plain_renderer(|_| true, chosen));
    }
}
