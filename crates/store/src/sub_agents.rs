//! The records of the sub-agents of an Action or a Session's window, which are opaque to the store.

use sqlx::{query, query_scalar};

use crate::owner::on_tables_of;
use crate::{Error, Owner, Store};

impl Store {
    pub async fn put_sub_agent(
        &self,
        owner: impl Into<Owner<'_>>,
        (action, number): (u32, u32),
        json: &str,
    ) -> Result<(), Error> {
        let owner = owner.into();
        let put = on_tables_of!(owner, "REPLACE INTO " sub_agents " SELECT key, ?, ?, ? FROM " owners " WHERE id = ?");
        query(put).bind(action).bind(number).bind(json).bind(owner.id()).execute(&self.writer).await?;
        Ok(())
    }

    /// In the order of their numbers.
    pub async fn sub_agents(&self, owner: impl Into<Owner<'_>>, action: u32) -> Result<Vec<String>, Error> {
        let owner = owner.into();
        let select = on_tables_of!(owner,
            "SELECT state FROM " sub_agents " WHERE item = (SELECT key FROM " owners " WHERE id = ?) AND action = ?
             ORDER BY number"
        );
        Ok(query_scalar(select).bind(owner.id()).bind(action).fetch_all(&self.readers).await?)
    }
}
