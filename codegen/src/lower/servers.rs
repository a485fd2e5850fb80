//! The default base URL, and those of single paths and operations.

use openapiv3::Server;

use crate::diagnostic::{Fault, Faults};
use crate::spec::check::{Document, Position, Route};

/// Keeps variables that hold other variables from making a URL grow without end.
const MAX_URL_BYTES: usize = 2048;

/// `None` leaves the choice to the caller.
pub fn base_url(
    document: &Document<'_>,
    routes: &[Route<'_>],
    faults: &mut Faults,
) -> Option<String> {
    match first_url(&document.openapi.servers, document.position()) {
        Ok(Some(url)) if is_absolute(&url) => return Some(url),
        Ok(_) => {}
        Err(fault) => {
            faults.push(*fault).slip("servers that cannot be used");
        }
    }
    // If every operation has a server of its own, the caller need not give one.
    let own: Option<Vec<_>> = routes
        .iter()
        .map(|route| own_url(route).ok()?.filter(|url| is_absolute(url)))
        .collect();
    own?.into_iter().next()
}

/// The operation's server, if that is not the API's.
pub fn own_server(
    route: &Route<'_>,
    base_url: Option<&str>,
    faults: &mut Faults,
) -> Option<String> {
    let url = match own_url(route) {
        Ok(url) => url?,
        Err(fault) => {
            faults.push(*fault);
            return None;
        }
    };
    if url.trim_end_matches('/') == base_url.unwrap_or_default().trim_end_matches('/') {
        return None;
    }
    if !is_absolute(&url) {
        let problem = "a relative server for a single path or operation is not supported";
        faults.add(
            route.operation.position.key_span,
            problem,
            "write it like `https://host/prefix`",
        );
    }
    Some(url)
}

fn own_url(route: &Route<'_>) -> Result<Option<String>, Box<Fault>> {
    if route.operation.servers.is_empty() {
        first_url(&route.path_item.servers, route.path_item.position)
    } else {
        first_url(&route.operation.servers, route.operation.position)
    }
}

fn is_absolute(url: &str) -> bool {
    url.contains("://")
}

/// The first of `servers`, which `holder` has, with its variables at their defaults.
fn first_url(servers: &[Server], holder: Position<'_>) -> Result<Option<String>, Box<Fault>> {
    let Some(server) = servers.first() else {
        return Ok(None);
    };
    let span = holder.at("servers").item(0).at("url").span;
    let mut url = server.url.trim().to_owned();
    for (name, variable) in server.variables.iter().flatten() {
        if url.len() <= MAX_URL_BYTES && variable.default.len() <= MAX_URL_BYTES {
            url = url.replace(&format!("{{{name}}}"), &variable.default);
        }
    }
    if url.contains(['{', '}']) {
        let help = "give it a `default` under `variables`";
        return Err(Fault::new(span, "this URL has a placeholder with no value", help).into());
    }
    if let Some((scheme, rest)) = url.split_once("://") {
        let host = rest.split('/').next().unwrap_or_default();
        let is_web = matches!(scheme.to_lowercase().as_str(), "http" | "https");
        if !is_web || host.is_empty() || host.contains('@') || rest.contains(['?', '#', ' ']) {
            let help = "write it like `https://host/prefix`, with no query or password";
            return Err(Fault::new(span, "this cannot be a base URL", help).into());
        }
    }
    Ok(Some(url))
}
