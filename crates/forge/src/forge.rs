//! One project on one forge.
#![allow(unused_variables, reason = "the adapters are not joined yet")]

use crate::address::{Kind, site};
use crate::error::{Error, ErrorKind};
use crate::pull::{Issue, Job, Log, NewPull, Project, Pull};

#[derive(Clone, Debug)]
pub struct Forge {
    kind: Kind,
}

impl Forge {
    pub fn new(kind: Kind, base_url: &str, project: &str, token: Option<&str>) -> Result<Self, Error> {
        site(base_url).map(|_| Self { kind })
    }

    pub async fn project(&self) -> Result<Project, Error> {
        Err(self.unsupported())
    }

    pub async fn has_ci(&self, base: &str) -> Result<bool, Error> {
        Err(self.unsupported())
    }

    pub async fn open(&self, new: NewPull<'_>) -> Result<u64, Error> {
        Err(self.unsupported())
    }

    pub async fn set_body(&self, number: u64, body: &str) -> Result<(), Error> {
        Err(self.unsupported())
    }

    pub async fn look(&self, number: u64) -> Result<Pull, Error> {
        Err(self.unsupported())
    }

    pub async fn log(&self, job: &Job) -> Result<Option<String>, Error> {
        if job.log == Log::Nowhere { Ok(None) } else { Err(self.unsupported()) }
    }

    pub async fn merge(&self, number: u64, head: &str) -> Result<(), Error> {
        Err(self.unsupported())
    }

    pub async fn issue(&self, number: u64) -> Result<Issue, Error> {
        Err(self.unsupported())
    }

    fn unsupported(&self) -> Error {
        Error::new(ErrorKind::Refused, format!("{} is not supported yet.", self.kind))
    }
}
