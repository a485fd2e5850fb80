//! What a service needs around its calls.

mod blocking;
mod credentials;
mod isolation;
mod load;
mod middleware;
mod options;
mod proxies;
mod runtimes;
mod tenants;
mod tls;
mod tokens;
mod tracing;
