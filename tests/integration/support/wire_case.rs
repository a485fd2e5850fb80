//! The calls in `fixtures/wire-cases.json`, with the requests that the official SDK made of them.

use std::collections::BTreeMap;

use anthropic_memory_stores::{Client, Error};
use serde_json::Value;

use super::{Wire, by_name};

pub struct WireCase(Value);

impl WireCase {
    pub fn all() -> Vec<Self> {
        let file: Value =
            serde_json::from_str(include_str!("../../fixtures/wire-cases.json")).unwrap();
        file["cases"]
            .as_array()
            .unwrap()
            .iter()
            .cloned()
            .map(Self)
            .collect()
    }

    /// One call that gets sent, for each of the 14 operations.
    pub fn one_per_operation() -> Vec<Self> {
        let sent = Self::all()
            .into_iter()
            .filter(|case| case.expected().is_some());
        let cases = BTreeMap::from_iter(sent.map(|case| (case.operation().to_owned(), case)));
        assert_eq!(cases.len(), 14);
        cases.into_values().collect()
    }

    pub fn name(&self) -> &str {
        self.0["name"].as_str().unwrap()
    }

    pub fn operation(&self) -> &str {
        self.0["operation"].as_str().unwrap()
    }

    pub async fn send(&self, client: &Client) -> Result<(), Error> {
        by_name::send(client, self.operation(), &self.0["args"]).await
    }

    /// The request that this client must send, or `None` if it must refuse the call.
    pub fn expected(&self) -> Option<Wire> {
        let (request, ours) = (&self.0["request"], &self.0["ours"]);
        let mut wire = Wire::new(
            request["method"].as_str().unwrap(),
            request["target"].as_str().unwrap(),
            serde_json::from_value(request["headers"].clone()).unwrap(),
            request["body"].clone(),
        );
        if let Some(betas) = ours["anthropic-beta"].as_str() {
            wire.headers.insert("anthropic-beta".into(), betas.into());
        }
        if ours["refused"] == true {
            None
        } else {
            Some(wire)
        }
    }
}
