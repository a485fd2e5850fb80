//! The seeded server of one client row.

mod echo;
mod listener;
mod listings;
mod pages;
mod stub;
mod tls;

use std::path::Path;
use std::time::Duration;

use anthropic_memory_stores_fake::{Fake, RateLimit};
use anyhow::Result;
use bench::job::{FeatureWork, Job, Work};

pub use self::pages::TagPlace;
use self::stub::{Responder, Stub};
use self::tls::TlsFront;
use crate::client::Scenario;
use crate::seed::{self, Random};

/// What the server holds, and how it behaves.
#[derive(Clone, Default)]
pub struct Setup {
    pub stores: usize,
    /// How many memories of 100 KB the newest store holds.
    pub large_memories: usize,
    pub history: Option<History>,
    pub latency: Duration,
    pub rate_limit: Option<RateLimit>,
    pub gzip: bool,
    pub tls: bool,
}

/// Varied writes to the newest store, which leave memories and versions to list.
#[derive(Clone, Copy)]
pub struct History {
    pub writes: usize,
    pub tag: TagPlace,
}

pub struct Server {
    fake: Fake,
    /// Answers in the fake's place, if the row needs one.
    stub: Option<Stub>,
    tls: Option<TlsFront>,
    rate_limit: Option<RateLimit>,
    store_id: String,
    memory_id: String,
}

impl Server {
    pub fn start(scenario: &Scenario) -> Result<Self> {
        let setup = &scenario.setup;
        let fake = Fake::start()?;
        fake.record_requests(false);
        fake.set_latency(setup.latency);
        fake.set_gzip(setup.gzip);
        let mut random = Random::new();
        let store_id = seed::add_stores(&mut random, &fake, setup.stores);
        let memory_id =
            seed::add_large_memories(&mut random, &fake, &store_id, setup.large_memories)?;
        if let Some(history) = setup.history {
            seed::add_history(&mut random, &fake, &store_id, history.writes)?;
        }

        let mut server = Self {
            fake,
            stub: None,
            tls: None,
            rate_limit: setup.rate_limit.clone(),
            store_id,
            memory_id,
        };
        if let Some(responder) = server.responder(scenario)? {
            server.stub = Some(Stub::start(responder)?);
        }
        if setup.tls {
            server.tls = Some(TlsFront::start(server.url())?);
        }
        Ok(server)
    }

    /// `None` where the fake answers.
    fn responder(&self, scenario: &Scenario) -> Result<Option<Responder>> {
        let store = || self.fake.stores().remove(0);
        let responder = match (scenario.work, scenario.setup.history) {
            (Work::ListMemories, Some(history)) => {
                pages::responder(&store(), self.fake.memories(&self.store_id)?, history.tag)
            }
            (Work::ListVersions, Some(history)) => {
                pages::responder(&store(), self.fake.versions(&self.store_id)?, history.tag)
            }
            (Work::GetStoreScoped { .. } | Work::GetStoreThroughLayers { .. }, _) => {
                echo::store(store())
            }
            (Work::Feature(FeatureWork::ListPeople { count, .. }), _) => listings::responder(count),
            (Work::Feature(work), _) => echo::features(work),
            _ => return Ok(None),
        };
        Ok(Some(responder))
    }

    pub fn job(&self, scenario: &Scenario) -> Job {
        Job {
            url: self.url().to_owned(),
            key: Fake::API_KEY.to_owned(),
            store: self.store_id.clone(),
            memory: self.memory_id.clone(),
            work: scenario.work,
            calls: scenario.calls,
            checks_every_field: false,
        }
    }

    pub fn certificate(&self) -> Option<&Path> {
        self.tls.as_ref().map(|front| front.certificate.as_path())
    }

    /// Fills the limit's bucket, so that every run starts alike.
    pub fn reset_rate_limit(&self) -> Result<()> {
        self.fake.set_rate_limit(0);
        if let Some(limit) = &self.rate_limit {
            self.fake.add_rate_limit(limit.clone())?;
        }
        Ok(())
    }

    pub fn request_count(&self) -> usize {
        match &self.stub {
            Some(stub) => stub.request_count(),
            None => self.fake.request_count(),
        }
    }

    fn url(&self) -> &str {
        match (&self.tls, &self.stub) {
            (Some(front), _) => &front.url,
            (None, Some(stub)) => &stub.url,
            (None, None) => self.fake.url(),
        }
    }
}
