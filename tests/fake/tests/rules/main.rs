//! The fake's rules, checked over plain HTTP.

mod binary;
mod conditions;
mod faults;
mod handle;
mod memories;
mod protocol;
mod stores;
mod support;
mod tenancy;
mod tokens;
mod versions;
