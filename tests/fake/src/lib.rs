//! A local, stateful stand-in for the Memory Stores API, to run tests against.
//!
//! ```
//! use anthropic_memory_stores_fake::{Fake, Fault, NewStore};
//!
//! let fake = Fake::start()?;
//! let store = fake.add_store(NewStore::new("Preferences").metadata([("user", "u_42")]));
//! fake.add_memory(&store, "/tone.md", "Keep answers short.")?;
//! fake.fail_next(Fault::overloaded());
//!
//! // Give `fake.url()` and `Fake::API_KEY` to the client under test, then look at the outcome.
//! assert_eq!(fake.stores()[0]["name"], "Preferences");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! All 14 operations and the token exchange are served over plain HTTP/1.1 on a loopback port. The
//! fake shares no code with any client, so a misspelt field cannot agree with itself. It follows
//! the public documentation and second-hand reports, and has not been compared with the live service.
//! With a key, `cargo xtask live --write` checks the two tables below against it.
//!
//! # What rests on second-hand reports
//!
//! The documentation allows these requests, or gives no status for them. Others who recorded the
//! live service report the outcomes below.
//!
//! | Case | The fake |
//! | --- | --- |
//! | `depth=0` beside `path_prefix` | 400 |
//! | A `path_prefix` that does not end in `/` | 400 |
//! | An empty update of a store | 400 |
//! | Null for `name` in the update of a store | 400 |
//! | Null for `metadata` in the update of a store | 400 |
//! | Null for `description` in the update of a store | Clears it |
//! | Null for the `content` of a new memory | 400 |
//! | Null for `content` in the update of a memory | As if it were absent |
//! | Null for `path` in the update of a memory | As if it were absent |
//! | An update of a memory with neither `content` nor `path` | 400 |
//! | An update of a memory in an archived store | 400 |
//! | A precondition whose hash is absent | 400 |
//! | A precondition whose hash is null | 400 |
//! | A malformed `expected_content_sha256` | 400 |
//! | Redacting a memory's current version | 400 |
//! | `next_page` of a last page | Leaves the key out |
//! | A page of memories | Has an undocumented `"prefixes": []` |
//!
//! # Where no source says
//!
//! | Case | The fake |
//! | --- | --- |
//! | An unknown query parameter | 400 |
//! | A repeated query parameter | 400 |
//! | An unknown body key | 400 |
//! | A body on an operation that takes none | 400 |
//! | Two credentials | 401 |
//! | A key or token tied to one workspace names another | 404 |
//! | Neither required beta | 400 |
//! | Any other beta value | Accepted |
//! | An access token without the beta `oauth-2025-04-20` | Accepted |
//! | A cursor from another list | 400 |
//! | A cursor obtained under the other beta | 400 |
//! | A cursor from another workspace | 400 |
//! | An empty `page` | The first page |
//! | `+` in a query | A space |
//! | `limit` of 21 to 100 with `view=full` | Lowered to 20 |
//! | A `path_prefix` that does not start with `/` | 400 |
//! | The order of memories | By the bytes of their paths |
//! | As many code points as a limit in "characters" | Accepted |
//! | One code point more than a limit in "characters" | 400 |
//! | Oversized content | 400 |
//! | A request body over 32 MiB | 413 |
//! | A second redaction | Returns the version as it is |
//! | Filters on two kinds of author at once | Match nothing |
//! | Version retention | Unlimited |
//! | A token exchange with a credential, or without both of its betas | 400 |
//! | A token exchange that does not fit its rule | 401, in the API's error envelope |
//! | The assertion of a token exchange | Any text but the empty one; no signature is checked |

mod api;
mod error;
mod fake;
mod http;
mod model;
mod samples;

pub use api::Rounding;
pub use error::Error;
pub use fake::Fake;
pub use http::{Fault, RateLimit, RecordedRequest, ReplyDraft};
pub use model::{Author, Federation, FederationRule, Key, NewStore};
