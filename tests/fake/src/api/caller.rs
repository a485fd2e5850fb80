//! Who sent a request, and the workspace that it runs in.

use hyper::HeaderMap;

use super::headers;
use crate::model::{Author, Organization, Refusal, Result, Scope};

pub(crate) struct Caller {
    pub author: Author,
    pub workspace_id: String,
}

impl Caller {
    pub fn identify(organization: &Organization, headers: &HeaderMap) -> Result<Self> {
        let credential = organization.credential(headers::secret(headers)?)?;
        let workspace_id = match (headers::workspace_id(headers)?, &credential.scope) {
            (Some(named), _) => named,
            (None, Scope::One(own)) => own,
            (None, _) => {
                return Err(Refusal::invalid(
                    "anthropic-workspace-id: is required, since the key spans workspaces",
                ));
            }
        };
        // The same refusal for both, so that a key cannot tell which other workspaces exist.
        if !credential.scope.covers(workspace_id) || organization.workspace(workspace_id).is_err() {
            return Err(Refusal::not_found("workspace", workspace_id));
        }
        Ok(Self {
            author: credential.author.clone(),
            workspace_id: workspace_id.to_owned(),
        })
    }
}
