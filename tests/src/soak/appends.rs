//! Tasks append lines to a few shared memories, by reading, changing and writing back.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use anthropic_memory_stores::types::{ErrorDetail, Precondition};
use anthropic_memory_stores::{Client, Error};
use anthropic_memory_stores_fake::{Fake, NewStore};

/// After this many appends a notebook is checked and deleted, which keeps the fake's state bounded.
pub(super) const LINES_PER_NOTEBOOK: usize = 24;

/// What a writer was told about its line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Acknowledged,
    /// An error that said that nothing had changed.
    Refused,
    /// An error that said that the write may have happened.
    Unknown,
}

impl Outcome {
    pub fn of(result: Result<(), Error>) -> Self {
        match result {
            Ok(()) => Self::Acknowledged,
            Err(error) if error.may_have_taken_effect() => Self::Unknown,
            Err(_) => Self::Refused,
        }
    }
}

/// One memory, in a store of its own.
pub(super) struct Notebook {
    pub store: String,
    memory: String,
    outcomes: Mutex<HashMap<String, Outcome>>,
}

impl Notebook {
    pub fn new(fake: &Fake) -> Self {
        let store = fake.add_store(NewStore::new("notebook"));
        let memory = fake.add_memory(&store, "/lines.md", "");
        Self {
            memory: memory.expect("the store is new"),
            store,
            outcomes: Mutex::default(),
        }
    }

    /// The plain compare-and-swap loop, which does not look for its line before it adds it.
    pub async fn append(&self, client: &Client, line: &str, count: impl Fn()) -> Result<(), Error> {
        loop {
            count();
            let memory = client.get_memory(&self.store, &self.memory).await?;
            let content = memory.content.unwrap_or_default() + line + "\n";
            count();
            let update = client
                .update_memory(&self.store, &self.memory)
                .content(content)
                .precondition(Precondition::content_sha256(&memory.content_sha256));
            match update.await {
                Ok(_) => return Ok(()),
                Err(error) => match error.detail() {
                    Some(ErrorDetail::MemoryPreconditionFailedError(_)) => {}
                    _ => return Err(error),
                },
            }
        }
    }

    /// Takes note of an outcome, and says whether it was the last that this notebook will have.
    pub fn record(&self, line: String, outcome: Outcome) -> bool {
        let mut outcomes = self.outcomes();
        outcomes.insert(line, outcome);
        outcomes.len() == LINES_PER_NOTEBOOK
    }

    /// How many lines are there more or less often than their writer was told.
    pub fn wrong_lines(&self, fake: &Fake) -> usize {
        let memories = fake.memories(&self.store).expect("the store exists");
        let content = memories[0]["content"].as_str().unwrap_or_default();
        let mut wrong = 0;
        for (line, outcome) in self.outcomes().iter() {
            let allowed = match outcome {
                Outcome::Acknowledged => 1..=1,
                Outcome::Refused => 0..=0,
                Outcome::Unknown => 0..=1,
            };
            if !allowed.contains(&content.lines().filter(|other| other == line).count()) {
                wrong += 1;
            }
        }
        wrong
    }

    fn outcomes(&self) -> MutexGuard<'_, HashMap<String, Outcome>> {
        self.outcomes.lock().expect("no task panics")
    }
}
