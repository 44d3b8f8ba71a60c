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

    pub fn read(&mut self, sql: &str) -> String {
        let mut text = None;
        until("the database is free", || {
            text = self.text(sql);
            text.is_some()
        });
        text.unwrap()
    }

    /// `None` while the database is locked.
    pub fn text(&mut self, sql: &str) -> Option<String> {
        self.runtime.block_on(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.connection)).ok()
    }
}

/// The triggers count the writes, and never let one of them finish.
fn hang_in_write(writes: &[&str], number: usize) -> String {
    let for_ever = "(WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT count(*) FROM up)";
    let body = format!("UPDATE writes SET n = n + 1; SELECT CASE WHEN n = {number} THEN {for_ever} END FROM writes;");
    let trigger = |(place, write)| format!("CREATE TRIGGER hang{place} BEFORE {write} BEGIN {body} END;");
    format!("CREATE TABLE writes AS SELECT 0 AS n; {}", String::from_iter(writes.iter().enumerate().map(trigger)))
}

/// Kills the Agent when all that leads up to the write is done, and the write is not. Says whether it came to that.
pub fn kill_in(world: &World, command: &[&str], writes: &[&str], number: usize) -> bool {
    let mut database = Database::of(world);
    database.execute(&hang_in_write(writes, number));
    let mut agent = world.start(command);
    let before = Some((number - 1).to_string());
    until("the write begins", || {
        agent.has_ended()
            || database.text("SELECT n || '' FROM writes") == before
                && !database.try_execute("BEGIN IMMEDIATE; ROLLBACK")
    });
    let came = !agent.has_ended();
    drop(agent);
    database.execute("DROP TRIGGER hang0; DROP TRIGGER IF EXISTS hang1; DROP TABLE writes");
    came
}
