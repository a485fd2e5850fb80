//! No call waits for one that is not polled, that is blocked in a provider, or that made it.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use anthropic_memory_stores::http::Request;
use anthropic_memory_stores::reqwest::Body;
use anthropic_memory_stores::tower::layer::layer_fn;
use anthropic_memory_stores::tower::{ServiceExt, service_fn};
use anthropic_memory_stores::{Client, Error, HttpService, Token};
use anthropic_memory_stores_fake::Fake;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use tokio::runtime::Builder;
use tokio::time::timeout;

use crate::support::{add_stores, builder_for, eventually};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test]
async fn a_call_or_listing_that_is_left_unpolled_holds_no_slot() {
    let fake = Fake::start().unwrap();
    add_stores(&fake, 5);
    let client = builder_for(fake.url()).max_in_flight(1).build().unwrap();
    let list = client.list_memory_stores().limit(1);
    let (mut call, mut items) = (list.clone().send(), list.clone().items());
    items.next().await.unwrap().unwrap();
    assert!((&mut call).now_or_never().is_none());

    timeout(20 * SECOND, list).await.expect("it hangs").unwrap();
    call.await.unwrap();
    assert_eq!(items.count().await, 4);
}

/// A blocking call looks its host up on the same pool of threads that providers run on.
#[test]
fn hundreds_of_blocked_providers_hold_up_no_other_provider_and_no_name_look_up() {
    let fake = Fake::start().unwrap();
    let url = fake.url().replace("127.0.0.1", "localhost");
    let client = builder_for(&url).build().unwrap();
    let (vault, blocked) = (Arc::new(RwLock::new(())), Arc::new(AtomicUsize::new(0)));
    let sealed = vault.write().unwrap();
    let runtime = Builder::new_current_thread().enable_all().build().unwrap();
    let token = || io::Result::Ok(Token::new(Fake::API_KEY));
    for _ in 0..520 {
        let (vault, blocked) = (vault.clone(), blocked.clone());
        let tenant = client.to_builder().blocking_token_provider(move || {
            blocked.fetch_add(1, Ordering::SeqCst);
            drop(vault.read());
            token()
        });
        runtime.spawn(tenant.build().unwrap().list_memory_stores().send());
    }
    runtime.block_on(eventually("all block", || {
        blocked.load(Ordering::SeqCst) == 520
    }));

    let other = client.to_builder().blocking_token_provider(token);
    let call = other.build().unwrap().list_memory_stores();
    call.max_retries(0).blocking().unwrap();
    drop(sealed);
}

/// A scoped client whose layer awaits `first` before it passes each request on.
fn with_layer_that_awaits<F>(
    base: &Client,
    first: impl Fn() -> F + Clone + Send + Sync + 'static,
) -> Client
where
    F: Future<Output = Result<(), Error>> + Send + 'static,
{
    let layer = layer_fn(move |inner: HttpService| {
        let first = first.clone();
        service_fn(move |request: Request<Body>| {
            let (first, inner) = (first(), inner.clone());
            async move {
                first.await?;
                inner.oneshot(request).await
            }
        })
    });
    base.to_builder().layer(layer).build().unwrap()
}

#[tokio::test]
async fn a_layer_can_run_a_listing_that_was_built_outside_it() {
    let fake = Fake::start().unwrap();
    add_stores(&fake, 3);
    let base = builder_for(fake.url()).max_in_flight(1).build().unwrap();
    let list = base.list_memory_stores().limit(1);
    let client = with_layer_that_awaits(&base, move || {
        list.clone().items().try_for_each(async |_| Ok(()))
    });
    let call = timeout(20 * SECOND, client.list_memory_stores());
    call.await.expect("it hangs").unwrap();
}
