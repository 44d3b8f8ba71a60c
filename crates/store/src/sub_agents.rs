//! The records of an Action's sub-agents, which are opaque to the store.

use sqlx::{query, query_scalar};

use crate::{Error, Store};

impl Store {
    pub async fn put_sub_agent(&self, item: &str, (action, number): (u32, u32), json: &str) -> Result<(), Error> {
        let put = query("REPLACE INTO sub_agents SELECT key, ?, ?, ? FROM items WHERE id = ?");
        put.bind(action).bind(number).bind(json).bind(item).execute(&self.writer).await?;
        Ok(())
    }

    /// In the order of their numbers.
    pub async fn sub_agents(&self, item: &str, action: u32) -> Result<Vec<String>, Error> {
        let select = "SELECT state FROM sub_agents
                      WHERE item = (SELECT key FROM items WHERE id = ?) AND action = ? ORDER BY number";
        Ok(query_scalar(select).bind(item).bind(action).fetch_all(&self.readers).await?)
    }
}
