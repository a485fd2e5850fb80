//! Everything that the fake knows: its workspaces, who may use them, and the time.

use std::collections::{BTreeMap, HashMap};

use super::clock::saturating_add;
use super::federation::ActiveRule;
use super::{
    Author, Clock, Credential, Federation, FederationRule, IdKind, Key, Refusal, Result, Scope,
    Store, Token, TokenRequest, Workspace,
};

pub(crate) const ORGANIZATION_ID: &str = "00000000-0000-4000-8000-000000000001";
/// The workspace and the key that exist from the start.
pub(crate) const WORKSPACE_ID: &str = "wrkspc_011CZkZaBF1tNoB5wlCeusgy";
pub(crate) const API_KEY: &str = "test-key-not-real";
pub(crate) const API_KEY_ID: &str = "apikey_01FakeKeyForLocalTests00";

pub(crate) struct Organization {
    pub clock: Clock,
    workspaces: BTreeMap<String, Workspace>,
    /// By their secrets.
    credentials: HashMap<String, Credential>,
    rules: HashMap<String, ActiveRule>,
}

impl Default for Organization {
    fn default() -> Self {
        let key = Credential {
            author: Author::ApiKey(API_KEY_ID.to_owned()),
            scope: Scope::One(WORKSPACE_ID.to_owned()),
            expires_at: None,
        };
        Self {
            clock: Clock::default(),
            workspaces: BTreeMap::from([(WORKSPACE_ID.to_owned(), Workspace::default())]),
            credentials: HashMap::from([(API_KEY.to_owned(), key)]),
            rules: HashMap::new(),
        }
    }
}

/// Workspaces. A change to one needs the clock too, so the two are lent together.
impl Organization {
    pub fn add_workspace(&mut self) -> String {
        let id = self.clock.next_id(IdKind::Workspace).to_string();
        self.workspaces.insert(id.clone(), Workspace::default());
        id
    }

    pub fn workspace(&self, id: &str) -> Result<&Workspace> {
        let workspace = self.workspaces.get(id);
        workspace.ok_or_else(|| Refusal::not_found("workspace", id))
    }

    pub fn workspace_mut(&mut self, id: &str) -> Result<(&mut Workspace, &mut Clock)> {
        match self.workspaces.get_mut(id) {
            Some(workspace) => Ok((workspace, &mut self.clock)),
            None => Err(Refusal::not_found("workspace", id)),
        }
    }

    /// Finds a store in any workspace, which no request can do.
    pub fn store_mut(&mut self, id: &str) -> Result<(&mut Store, &mut Clock)> {
        for workspace in self.workspaces.values_mut() {
            if let Ok(store) = workspace.store_mut(id) {
                return Ok((store, &mut self.clock));
            }
        }
        Err(Refusal::not_found("memory store", id))
    }

    pub fn check_workspaces(&self, ids: &[String]) -> Result<()> {
        if ids.is_empty() {
            return Err(Refusal::invalid("name at least one workspace"));
        }
        for id in ids {
            self.workspace(id)?;
        }
        Ok(())
    }
}

/// Credentials.
impl Organization {
    pub fn add_key(&mut self, scope: Scope) -> Key {
        let key = Key {
            secret: self.clock.next_id(IdKind::KeySecret).to_string(),
            id: self.clock.next_id(IdKind::Key).to_string(),
        };
        let credential = Credential {
            author: Author::ApiKey(key.id.clone()),
            scope,
            expires_at: None,
        };
        self.credentials.insert(key.secret.clone(), credential);
        key
    }

    pub fn credential(&self, secret: &str) -> Result<&Credential> {
        let Some(credential) = self.credentials.get(secret) else {
            return Err(Refusal::unauthenticated(
                "the API key or access token is not valid",
            ));
        };
        credential.check_expiry(self.clock.now())?;
        Ok(credential)
    }

    pub fn revoke(&mut self, secret: &str) -> Result<()> {
        match self.credentials.remove(secret) {
            Some(_) => Ok(()),
            None => Err(Refusal::invalid("the fake holds no such key or token")),
        }
    }

    pub fn revoke_tokens(&mut self) {
        self.credentials
            .retain(|_, credential| credential.expires_at.is_none());
    }

    pub fn add_federation_rule(&mut self, rule: FederationRule) -> Result<Federation> {
        self.check_workspaces(&rule.workspace_ids)?;
        let ids = Federation {
            rule_id: self.clock.next_id(IdKind::FederationRule).to_string(),
            service_account_id: self.clock.next_id(IdKind::ServiceAccount).to_string(),
        };
        let active = ActiveRule::new(rule, ids.service_account_id.clone());
        self.rules.insert(ids.rule_id.clone(), active);
        Ok(ids)
    }

    pub fn issue_token(&mut self, request: &TokenRequest) -> Result<Token> {
        if request.organization_id != ORGANIZATION_ID {
            return Err(Refusal::unauthenticated("organization_id: is unknown"));
        }
        let Some(active) = self.rules.get_mut(request.rule_id) else {
            return Err(Refusal::unauthenticated("federation_rule_id: is unknown"));
        };
        let workspace_id = active.admit(request)?;
        let token = Token {
            secret: self.clock.next_id(IdKind::Token).to_string(),
            lifetime: active.rule.lifetime,
        };
        let credential = Credential {
            author: Author::ServiceAccount(active.service_account_id.clone()),
            scope: Scope::One(workspace_id),
            expires_at: Some(saturating_add(self.clock.now(), token.lifetime)),
        };
        self.credentials.insert(token.secret.clone(), credential);
        Ok(token)
    }
}
