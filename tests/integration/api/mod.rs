//! What calls send, and what their results hold.

mod betas;
mod bounds;
mod conflicts;
mod decoding;
mod environment;
mod ids;
mod models;
mod saved_models;
mod surface;
mod updates;
mod wire_cases;
