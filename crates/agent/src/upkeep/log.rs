//! The log under the home. It holds ids and causes, and no text from users, models or files.

use tracing_appender::rolling::{Builder, Rotation};

use crate::Home;
use crate::config::Config;

/// A log that cannot be opened stops nothing. What is wrong with the home is reported when the Agent opens it.
pub fn start(home: &Home) {
    if home.prepare().is_err() || host::files::create_private_dir(&home.logs()).is_err() {
        return;
    }
    let mut daily = Builder::new().rotation(Rotation::DAILY);
    // A mistake in the file must not cost logs that it says to keep.
    if let Ok(config) = Config::load(&home.config()) {
        // The library makes room for the next file beforehand, which with a limit of one would cost today's.
        daily = daily.max_log_files(config.retention.log_days() + 1);
    }
    if let Ok(files) = daily.filename_prefix("workcenter").filename_suffix("log").build(home.logs()) {
        drop(tracing_subscriber::fmt().with_writer(files).log_internal_errors(false).try_init());
    }
}
