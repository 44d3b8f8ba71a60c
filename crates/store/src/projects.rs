//! The Projects that group Sessions.

use sqlx::types::Json;
use sqlx::{query, query_scalar};
use work::session::Project;

use crate::{Error, Store};

impl Store {
    /// By name.
    pub async fn projects(&self) -> Result<Vec<Project>, Error> {
        let rows: Vec<Json<Project>> = query_scalar("SELECT state FROM projects").fetch_all(&self.readers).await?;
        let mut projects: Vec<_> = rows.into_iter().map(|Json(project)| project).collect();
        projects.sort_by_cached_key(|project| project.name.to_lowercase());
        Ok(projects)
    }

    pub async fn project(&self, id: &str) -> Result<Option<Project>, Error> {
        let select = query_scalar("SELECT state FROM projects WHERE id = ?").bind(id);
        Ok(select.fetch_optional(&self.readers).await?.map(|Json(project)| project))
    }

    pub async fn put_project(&self, project: &Project) -> Result<(), Error> {
        query("REPLACE INTO projects VALUES (?, ?)")
            .bind(&project.id)
            .bind(Json(project))
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    /// The ids of its Sessions, archived or not.
    pub async fn sessions_of(&self, project: &str) -> Result<Vec<String>, Error> {
        Ok(query_scalar("SELECT id FROM sessions WHERE project = ?").bind(project).fetch_all(&self.readers).await?)
    }

    pub async fn delete_project(&self, id: &str) -> Result<(), Error> {
        query("DELETE FROM projects WHERE id = ?").bind(id).execute(&self.writer).await?;
        Ok(())
    }
}
