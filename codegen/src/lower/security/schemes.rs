//! Reads one entry of `securitySchemes`.

use openapiv3::{APIKeyLocation, ClientCredentialsOAuth2Flow, SecurityScheme as Typed};

use crate::diagnostic::Fault;
use crate::ir::Scheme;
use crate::lower::is_token;
use crate::spec::check::{Listed, Located};

pub type Declared<'a> = Listed<'a, Typed>;

/// Where its credential goes.
pub fn destination(part: &Located<'_, Typed>) -> Result<Scheme, Box<Fault>> {
    let refuse = |key: &str, what: &str| {
        let help = "in the spec or in an overlay, describe it as \
                    `{type: apiKey, in: header, name: Authorization}`, or take it out of `security`";
        let problem = format!("{what} is not supported");
        Err(Fault::new(part.position.at(key).span, problem, help).into())
    };
    match part.item {
        Typed::OAuth2 { .. } | Typed::OpenIDConnect { .. } => Ok(Scheme::Bearer),
        Typed::HTTP { scheme, .. } => match scheme.to_lowercase().as_str() {
            "bearer" => Ok(Scheme::Bearer),
            "basic" => Ok(Scheme::Basic),
            "mutualtls" => refuse("type", "mutual TLS"),
            _ => refuse("scheme", &format!("`{scheme}` authentication")),
        },
        Typed::APIKey { location, name, .. } => match location {
            APIKeyLocation::Query => Ok(Scheme::Query(name.clone())),
            _ if !is_token(name) => refuse(
                "name",
                &format!("`{name}` as the name of a header or cookie"),
            ),
            APIKeyLocation::Header => Ok(Scheme::Header(name.to_lowercase())),
            APIKeyLocation::Cookie => Ok(Scheme::Cookie(name.clone())),
        },
    }
}

pub fn description(typed: &Typed) -> Option<&str> {
    match typed {
        Typed::APIKey { description, .. }
        | Typed::HTTP { description, .. }
        | Typed::OAuth2 { description, .. }
        | Typed::OpenIDConnect { description, .. } => description.as_deref(),
    }
}

pub fn client_flow(typed: &Typed) -> Option<&ClientCredentialsOAuth2Flow> {
    match typed {
        Typed::OAuth2 { flows, .. } => flows.client_credentials.as_ref(),
        _ => None,
    }
}
