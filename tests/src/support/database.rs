//! A second connection to a world's database, for arranging what no request can.

use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tokio::runtime::Runtime;

use super::{World, until};

pub struct Database {
    connection: SqliteConnection,
    runtime: Runtime,
}

impl Database {
    pub fn of(world: &World) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let options =
            SqliteConnectOptions::new().filename(world.home.join("workcenter.db")).busy_timeout(Duration::ZERO);
        Self { connection: runtime.block_on(SqliteConnection::connect_with(&options)).unwrap(), runtime }
    }

    /// Says whether it got the lock.
    pub fn try_execute(&mut self, sql: &str) -> bool {
        let done = self.runtime.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connection));
        done.map_err(|error| assert!(error.to_string().contains("locked"), "{error}")).is_ok()
    }

    pub fn execute(&mut self, sql: &str) {
        until("the database is free", || self.try_execute(sql));
    }

    /// `None` while the database is locked.
    pub fn text(&mut self, sql: &str) -> Option<String> {
        self.runtime.block_on(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.connection)).ok()
    }
}
