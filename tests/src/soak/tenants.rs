//! The other ways in which a service uses its client: tenants, tokens, layers and nested calls.

use std::io;
use std::time::Duration;

use anthropic_memory_stores::http::Request;
use anthropic_memory_stores::reqwest::Body;
use anthropic_memory_stores::tower::layer::layer_fn;
use anthropic_memory_stores::tower::{ServiceExt, service_fn};
use anthropic_memory_stores::{Client, Error, HttpService, Token};
use anthropic_memory_stores_fake::{Fake, NewStore};
use futures_util::{StreamExt, stream};

pub(super) const STORES_PER_TENANT: usize = 12;

/// With a few tasks in such a loop, their reads outnumber the client's slots.
const READS_AT_ONCE: usize = 10;

/// A workspace, and a scoped client with short-lived tokens of its own.
pub(super) struct Tenant {
    client: Client,
    workspace: String,
    stores: Vec<String>,
}

impl Tenant {
    pub fn new(fake: &Fake, parent: &Client) -> Self {
        let workspace = fake.add_workspace();
        let add_store = |_| fake.add_store_in(&workspace, NewStore::new(&workspace));
        let stores: Result<_, _> = (0..STORES_PER_TENANT).map(add_store).collect();
        let key = fake.add_organization_key().secret;
        let token = move || io::Result::Ok(Token::new(&key).expires_in(Duration::from_secs(1)));
        let builder = parent.to_builder().workspace_id(&workspace);
        let client = builder.blocking_token_provider(token).build();
        Self {
            client: client.expect("the settings are sound"),
            stores: stores.expect("the workspace exists"),
            workspace,
        }
    }

    /// Reads its stores side by side, and awaits an update of each inside the loop.
    /// Returns how many replies were not about the tenant's own stores.
    pub async fn read_and_update(&self) -> usize {
        let reads = self
            .stores
            .iter()
            .map(|id| self.client.get_memory_store(id).send());
        let mut reads = stream::iter(Vec::from_iter(reads)).buffer_unordered(READS_AT_ONCE);
        let mut foreign = 0;
        while let Some(read) = reads.next().await {
            let updated = match read {
                Ok(read) => {
                    self.client
                        .update_memory_store(read.body.id)
                        .description("Read")
                        .await
                }
                Err(error) => Err(error),
            };
            foreign += usize::from(match updated {
                Ok(store) => store.name != self.workspace,
                Err(error) => error.status().is_some_and(|status| status == 404),
            });
        }
        foreign
    }
}

/// A client whose layer reads a store, through the same slots, before it passes each request on.
pub(super) fn with_calling_layer(client: &Client, store: &str) -> Result<Client, Error> {
    let read = client.get_memory_store(store).max_retries(0);
    let layer = layer_fn(move |inner: HttpService| {
        let read = read.clone();
        service_fn(move |request: Request<Body>| {
            let (read, inner) = (read.clone(), inner.clone());
            async move {
                let _ = read.await;
                inner.oneshot(request).await
            }
        })
    });
    client.to_builder().layer(layer).build()
}
