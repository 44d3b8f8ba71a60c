//! Windows has no sandbox that suits a developer's tools, so each Run there says that it has none.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::layout::Layout;

#[derive(Debug, Clone, Copy)]
pub(super) struct Kernel;

impl Kernel {
    pub fn detect() -> Self {
        Self
    }

    pub fn confines(self) -> bool {
        false
    }

    pub fn gaps(self, _layout: &Layout) -> Vec<String> {
        vec![super::unconfined("Work Center has none for Windows")]
    }

    pub fn wrapper(self, _layout: &Layout) -> Option<(&'static Path, Vec<OsString>)> {
        None
    }

    pub fn enter<T>(self, _layout: &Layout, start: impl FnOnce() -> T) -> io::Result<T> {
        Ok(start())
    }
}
