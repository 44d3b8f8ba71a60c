//! The log under the home. It holds ids and causes, and no text from users, models or files.

use tracing_appender::rolling::{Builder, Rotation};

use crate::Home;

const DAYS_KEPT: usize = 7;

/// A log that cannot be opened stops nothing. What is wrong with the home is reported when the Agent opens it.
pub fn start(home: &Home) {
    if home.prepare().is_err() || host::files::create_private_dir(&home.logs()).is_err() {
        return;
    }
    let daily = Builder::new().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    if let Ok(files) = daily.filename_prefix("workcenter").filename_suffix("log").build(home.logs()) {
        drop(tracing_subscriber::fmt().with_writer(files).log_internal_errors(false).try_init());
    }
}
