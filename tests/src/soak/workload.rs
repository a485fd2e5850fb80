//! The calls of a soak run. Whatever it creates it deletes, so the fake's state stays bounded.

use std::sync::{Arc, Mutex, MutexGuard};

use anthropic_memory_stores::types::{ErrorDetail, MemoryStore};
use anthropic_memory_stores::{Client, Error};
use anthropic_memory_stores_fake::{Fake, NewStore};
use chrono::{DateTime, TimeDelta};
use fastrand::Rng;
use futures_util::TryStreamExt;

use super::appends::{LINES_PER_NOTEBOOK, Notebook, Outcome};
use super::tenants::{STORES_PER_TENANT, Tenant, with_calling_layer};
use super::{MemorySample, Report, Tally};
use crate::resident;

const LASTING: &str = "lasting";
const LASTING_STORES: i64 = 120;
const TENANTS: usize = 4;

pub(super) struct Workload {
    fake: Fake,
    /// A plain one, and one with a layer. They share their slots with the tenants.
    clients: [Client; 2],
    tenants: Vec<Tenant>,
    /// The stores that exist throughout, newest first.
    lasting: Vec<String>,
    calls_per_sample: usize,
    tally: Mutex<Tally>,
    /// The notebook that new appends go to.
    notebook: Mutex<OpenNotebook>,
}

struct OpenNotebook {
    notebook: Arc<Notebook>,
    lines: usize,
}

impl OpenNotebook {
    fn new(fake: &Fake) -> Self {
        Self {
            notebook: Arc::new(Notebook::new(fake)),
            lines: 0,
        }
    }
}

impl Workload {
    pub fn new(fake: Fake, client: Client, calls_per_sample: usize) -> Self {
        let times = (0..LASTING_STORES)
            .rev()
            .map(|n| DateTime::UNIX_EPOCH + TimeDelta::hours(n));
        let stores = times.map(|time| NewStore::new(LASTING).created_at(time));
        let lasting: Vec<_> = stores.map(|store| fake.add_store(store)).collect();
        let layered = with_calling_layer(&client, &lasting[0]).expect("the settings are sound");
        let clients = [client, layered];
        let tenants = (0..TENANTS).map(|number| Tenant::new(&fake, &clients[number % 2]));
        Self {
            tenants: tenants.collect(),
            notebook: Mutex::new(OpenNotebook::new(&fake)),
            fake,
            clients,
            lasting,
            calls_per_sample,
            tally: Mutex::default(),
        }
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no task panics")
    }

    pub fn report(&self) -> Report {
        let open = self.notebook.lock().expect("no task panics");
        let mut tally = self.tally().clone();
        tally.wrong_appends += open.notebook.wrong_lines(&self.fake);
        Report {
            tally,
            requests: self.fake.request_count(),
            faults: self.fake.fault_count(),
        }
    }

    pub async fn step(&self, random: &mut Rng) {
        let name = format!("passing {}", random.u64(..));
        let client = &self.clients[usize::from(random.u8(..4) == 0)];
        match random.u8(..21) {
            0..4 => self.append(client, name).await,
            4..12 => self.list(client, random).await,
            12..20 => self.create_and_delete(client, &name).await,
            _ => self.nest(&self.tenants[random.usize(..TENANTS)]).await,
        }
    }

    async fn nest(&self, tenant: &Tenant) {
        (0..2 * STORES_PER_TENANT).for_each(|_| self.note_call());
        let foreign = tenant.read_and_update().await;
        let mut tally = self.tally();
        tally.nested_loops += 1;
        tally.foreign_replies += foreign;
    }

    async fn append(&self, client: &Client, line: String) {
        let notebook = self.notebook_with_room();
        let result = notebook.append(client, &line, || self.note_call());
        let outcome = Outcome::of(result.await);
        self.tally().appends += 1;
        self.tally().unknown_appends += usize::from(outcome == Outcome::Unknown);
        if notebook.record(line, outcome) {
            let wrong = notebook.wrong_lines(&self.fake);
            self.tally().wrong_appends += wrong;
            self.delete(client, &notebook.store).await;
        }
    }

    fn notebook_with_room(&self) -> Arc<Notebook> {
        let mut open = self.notebook.lock().expect("no task panics");
        open.lines += 1;
        let notebook = open.notebook.clone();
        // A full one is deleted by its last writer, so the open one must not be full.
        if open.lines == LINES_PER_NOTEBOOK {
            *open = OpenNotebook::new(&self.fake);
        }
        notebook
    }

    async fn list(&self, client: &Client, random: &mut Rng) {
        let call = client.list_memory_stores().limit(random.i32(5..=100));
        let is_ordered = random.bool();
        let listing = if is_ordered {
            call.items()
        } else {
            call.items_unordered(4)
        };
        let Ok(mut stores): Result<Vec<MemoryStore>, _> = self.count(listing.try_collect()).await
        else {
            self.tally().failed_listings += 1;
            return;
        };
        if !is_ordered {
            stores.sort_by_key(|store| std::cmp::Reverse(store.created_at));
        }
        let lasting = stores.iter().filter(|store| store.name == LASTING);
        if lasting.map(|store| store.id.as_str()).eq(&self.lasting) {
            self.tally().complete_listings += 1;
        } else {
            self.tally().wrong_listings += 1;
        }
    }

    async fn create_and_delete(&self, client: &Client, name: &str) {
        let created = self.count(client.create_memory_store(name)).await;
        let made = self.ids_of_stores_named(name);
        assert!(
            created.is_err() || !made.is_empty(),
            "a create succeeded with no effect"
        );
        self.note_create(created.is_err(), made.len() > 1);

        for store in &made {
            // The store is new, so only an earlier attempt of this call can hold the path.
            let created = self
                .count(client.create_memory(store, "/note.md", name))
                .await;
            let detail = created.as_ref().err().and_then(Error::detail);
            let met_itself = matches!(detail, Some(ErrorDetail::MemoryPathConflictError(_)));
            self.note_create(created.is_err(), met_itself);
            self.delete(client, store).await;
        }
    }

    async fn delete(&self, client: &Client, store: &str) {
        loop {
            let Err(error) = self.count(client.delete_memory_store(store)).await else {
                return;
            };
            if let Some(ErrorDetail::NotFoundError(_)) = error.detail() {
                return;
            }
        }
    }

    /// Asks the fake directly, where no fault gets in the way.
    fn ids_of_stores_named(&self, name: &str) -> Vec<String> {
        let named = self
            .fake
            .stores()
            .into_iter()
            .filter(|store| store["name"] == name);
        named
            .filter_map(|store| store["id"].as_str().map(str::to_owned))
            .collect()
    }

    fn note_create(&self, failed: bool, duplicated: bool) {
        let mut tally = self.tally();
        tally.creates += 1;
        tally.failed_creates += usize::from(failed);
        tally.duplicated_creates += usize::from(duplicated);
    }

    fn count<C: IntoFuture>(&self, call: C) -> C::IntoFuture {
        self.note_call();
        call.into_future()
    }

    fn note_call(&self) {
        let mut tally = self.tally();
        tally.calls += 1;
        let calls = tally.calls;
        if calls.is_multiple_of(self.calls_per_sample)
            && let Some(mib) = resident::current_mib()
        {
            tally.memory.push(MemorySample { calls, mib });
        }
    }
}
