//! The rules by which a workload exchanges its identity token for an access token.

use std::collections::HashSet;
use std::time::Duration;

use super::{Refusal, Result, WORKSPACE_ID};

/// A rule to add with [`Fake::add_federation_rule`](crate::Fake::add_federation_rule).
#[derive(Clone, Debug)]
#[must_use]
pub struct FederationRule {
    pub(super) lifetime: Duration,
    pub(super) workspace_ids: Vec<String>,
    single_use_assertions: bool,
}

impl FederationRule {
    /// A rule for the default workspace, whose tokens last this long on the fake's clock.
    /// `expires_in` gives the lifetime rounded down to whole seconds.
    pub fn new(lifetime: Duration) -> Self {
        Self {
            lifetime,
            workspace_ids: vec![WORKSPACE_ID.to_owned()],
            single_use_assertions: false,
        }
    }

    /// Covers these workspaces in place of the default one. Each token is tied to one of them.
    pub fn workspaces(mut self, workspace_ids: &[&str]) -> Self {
        self.workspace_ids = workspace_ids.iter().map(|id| id.to_string()).collect();
        self
    }

    /// Refuses an assertion that was exchanged before. The refusal quotes the assertion, so that a
    /// test can see whether it reaches a log.
    pub fn single_use_assertions(mut self) -> Self {
        self.single_use_assertions = true;
        self
    }
}

/// The ids of a rule that the fake holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Federation {
    /// The `federation_rule_id` of an exchange.
    pub rule_id: String,
    /// The service account that the rule's tokens act as.
    pub service_account_id: String,
}

/// What a workload asks for.
pub(crate) struct TokenRequest<'a> {
    pub assertion: &'a str,
    pub rule_id: &'a str,
    pub organization_id: &'a str,
    pub service_account_id: Option<&'a str>,
    pub workspace_id: Option<&'a str>,
}

pub(crate) struct Token {
    pub secret: String,
    pub lifetime: Duration,
}

pub(super) struct ActiveRule {
    pub rule: FederationRule,
    pub service_account_id: String,
    used_assertions: HashSet<String>,
}

impl ActiveRule {
    pub fn new(rule: FederationRule, service_account_id: String) -> Self {
        Self {
            rule,
            service_account_id,
            used_assertions: HashSet::new(),
        }
    }

    /// Accepts the request, and gives the workspace that its token is tied to.
    pub fn admit(&mut self, request: &TokenRequest) -> Result<String> {
        if let Some(id) = request.service_account_id
            && id != self.service_account_id
        {
            return Err(Refusal::unauthenticated(format!(
                "the rule is not for the service account `{id}`"
            )));
        }
        let workspace_id = self.choose_workspace(request.workspace_id)?;
        let assertion = request.assertion;
        if self.rule.single_use_assertions && !self.used_assertions.insert(assertion.to_owned()) {
            return Err(Refusal::unauthenticated(format!(
                "the assertion `{assertion}` was already used"
            )));
        }
        Ok(workspace_id)
    }

    fn choose_workspace(&self, requested: Option<&str>) -> Result<String> {
        let covered = &self.rule.workspace_ids;
        let chosen = match (requested, covered.as_slice()) {
            (None, [only]) => only,
            (None | Some("default"), _) => WORKSPACE_ID,
            (Some(id), _) => id,
        };
        if !covered.iter().any(|id| id == chosen) {
            return Err(Refusal::unauthenticated(
                "workspace_id: must name a workspace that the rule covers",
            ));
        }
        Ok(chosen.to_owned())
    }
}
