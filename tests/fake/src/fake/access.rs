//! Workspaces, and the keys and tokens that reach them.

use crate::model::Scope;
use crate::{Error, Fake, Federation, FederationRule, Key};

/// Workspaces and credentials. No request sees the stores of another workspace than its own.
///
/// | `anthropic-workspace-id` | A key or token tied to one workspace | A key that spans workspaces |
/// | --- | --- | --- |
/// | Missing | Runs in that workspace | 400 |
/// | Malformed | 400 | 400 |
/// | Unknown, or out of the credential's reach | 404 | 404 |
impl Fake {
    /// Adds an empty workspace and returns its id.
    pub fn add_workspace(&self) -> String {
        self.state.lock().organization.add_workspace()
    }

    /// Adds a key that is tied to one workspace, or spans several.
    ///
    /// # Errors
    ///
    /// The list is empty, or a workspace is unknown.
    pub fn add_key(&self, workspace_ids: &[&str]) -> Result<Key, Error> {
        let ids: Vec<String> = workspace_ids.iter().map(|id| id.to_string()).collect();
        let mut state = self.state.lock();
        state.organization.check_workspaces(&ids)?;
        let scope = match ids.as_slice() {
            [only] => Scope::One(only.clone()),
            _ => Scope::Several(ids),
        };
        Ok(state.organization.add_key(scope))
    }

    /// Adds a key that spans every workspace, also those that are added later.
    pub fn add_organization_key(&self) -> Key {
        self.state.lock().organization.add_key(Scope::Organization)
    }

    /// Lets `POST /v1/oauth/token` exchange any assertion for an access token under this rule.
    /// The token acts as the rule's service account, and gets a 401 once it has expired.
    ///
    /// # Errors
    ///
    /// The rule names no workspace, or an unknown one.
    pub fn add_federation_rule(&self, rule: FederationRule) -> Result<Federation, Error> {
        Ok(self.state.lock().organization.add_federation_rule(rule)?)
    }

    /// Makes a key or an access token get a 401 from now on.
    ///
    /// # Errors
    ///
    /// The fake did not issue it, or has revoked it already.
    pub fn revoke(&self, secret: &str) -> Result<(), Error> {
        Ok(self.state.lock().organization.revoke(secret)?)
    }

    /// Revokes every access token that has been issued so far.
    pub fn revoke_tokens(&self) {
        self.state.lock().organization.revoke_tokens();
    }
}
