//! Swagger's servers and security schemes.

use crate::diagnostic::Fault;
use crate::spec::load::tree::Node;

/// Where the API is, apart from its scheme.
pub struct Host {
    /// The host, with the base path after it.
    address: Node,
    scheme: String,
}

impl Host {
    /// The `servers` of an operation that has `schemes` of its own, unless they change nothing.
    pub fn own_servers(&self, schemes: &Node) -> Option<Node> {
        let scheme = preferred_scheme(schemes).filter(|scheme| *scheme != self.scheme)?;
        Some(self.servers(scheme))
    }

    fn servers(&self, scheme: &str) -> Node {
        servers(
            self.address
                .derive_text(format!("{scheme}://{}", self.address.text)),
        )
    }
}

fn servers(url: Node) -> Node {
    url.derive_map([("url", url.clone())]).into_list()
}

/// A key should not travel in the clear where it need not.
fn preferred_scheme(schemes: &Node) -> Option<&str> {
    let listed: Vec<_> = texts(schemes).map(|scheme| scheme.text.as_str()).collect();
    let known = ["https", "http"]
        .into_iter()
        .find(|known| listed.contains(known));
    known.or(listed.first().copied())
}

/// The items of a list of text. One text alone can mean nothing else.
pub fn texts(list: &Node) -> impl Iterator<Item = &Node> {
    let nodes = list.list().iter().chain([list]);
    nodes.filter(|node| node.as_text().is_some())
}

/// Replaces `host`, `basePath` and `schemes` with `servers`.
pub fn take_host(root: &mut Node) -> Option<Host> {
    let host = take_text(root, "host");
    let base_path = take_text(root, "basePath");
    let schemes = root.remove("schemes").unwrap_or_default();
    let Some(mut address) = host else {
        // It is wherever the document was served from, which only the caller knows.
        if let Some(base_path) = base_path {
            root.insert("servers", servers(base_path));
        }
        return None;
    };
    let mut scheme = preferred_scheme(&schemes).unwrap_or("https").to_owned();
    if let Some((own, rest)) = address.text.split_once("://") {
        (scheme, address.text) = (own.to_owned(), rest.to_owned());
    }
    if let Some(base_path) = base_path {
        let host = address.text.trim_end_matches('/');
        address.text = format!("{host}/{}", base_path.text.trim_start_matches('/'));
    }
    let host = Host { address, scheme };
    root.insert("servers", host.servers(&host.scheme));
    Some(host)
}

fn take_text(root: &mut Node, key: &str) -> Option<Node> {
    let mut node = root.remove(key)?;
    root.faults.append(&mut node.faults);
    if node.as_text().is_none() && !node.is_null() {
        let problem = format!("`{key}` needs text here");
        root.faults.push(Fault::new(
            node.span,
            problem,
            "check the indentation and the brackets",
        ));
    }
    node.as_text()
        .is_some_and(|text| !text.is_empty())
        .then_some(node)
}

pub fn security_scheme(scheme: &mut Node) {
    let kind = scheme.at("type").clone();
    if kind.text == "basic" {
        scheme.insert("type", kind.derive_text("http"));
        scheme.insert("scheme", kind);
    }
    let Some(written) = scheme.remove("flow") else {
        return;
    };
    let mut flow = written.derive_map([("scopes", written.derive_map([]))]);
    for key in ["authorizationUrl", "tokenUrl", "scopes"] {
        if let Some(value) = scheme.remove(key).filter(|value| !value.is_null()) {
            flow.insert(key, value);
        }
    }
    let name = match written.text.as_str() {
        "application" => "clientCredentials",
        "accessCode" => "authorizationCode",
        same => same,
    };
    scheme.insert("flows", written.derive_map([(name, flow)]));
}
