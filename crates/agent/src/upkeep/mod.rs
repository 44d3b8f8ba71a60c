//! Looking after a home: backups, the doctor, the log and letting old records go.

pub mod backup;
pub mod doctor;
pub mod log;
pub mod retention;
