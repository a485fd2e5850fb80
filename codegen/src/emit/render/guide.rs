//! The crate's README, which is also the front page of its rustdoc.

use std::collections::BTreeSet;

use crate::emit::operations::example::example;
use crate::ir::{Api, Operation};
use crate::text::markdown::{self, code};

pub fn render_readme(api: &Api) -> String {
    let environment = &api.environment;
    let variables = environment
        .credential
        .iter()
        .chain([&environment.base_url])
        .chain(&environment.headers);
    let variables: Vec<_> = variables.map(|name| code(name)).collect();
    let mut listings = "";
    if api
        .operations
        .iter()
        .any(|operation| operation.paging.is_some())
    {
        listings = "Awaiting a list gives one page. `.items()` and `.pages()` stream all of it, and end either\n\
                    complete or with an error. Where there is `.items_unordered(n)`, it keeps `n` requests in flight.";
    }
    let table: String = api.operations.iter().map(render_row).collect();
    markdown::paragraphs([
        &format!("# {}", api.package.title),
        &api.package.docs,
        &render_example(api),
        &format!(
            "`Client::from_env()` reads {}.\n`Client::builder()` takes the same settings, and more, from code.",
            variables.join(", ")
        ),
        &describe_credentials(api),
        "## Calls",
        "Each operation is a method of `Client`. Required values are its arguments, and optional ones are\n\
         setters on the builder that it returns. Awaiting the builder sends the call on tokio.",
        listings,
        &format!("| Method | Request |\n| --- | --- |\n{}", table.trim_end()),
        &list_skipped_operations(api),
        "## Models",
        "The `types` module keeps what it does not know: new fields in `extra`, and new enum values and\n\
         union variants in `Unknown`. To make a model in a test, start from `default()` and set its fields.",
        "## Errors and retries",
        "An `Error` says what failed and what to do. It keeps the response's status and request id, and\n\
         has a `kind()` to match on. Values outside the API's bounds are rejected before sending.",
        &describe_retries(api),
        "## Features",
        "| Feature | Gives |\n| --- | --- |\n\
         | `rustls` (default) | TLS through rustls, trusting the system's roots |\n\
         | `native-tls` | TLS through the platform's library |\n\
         | `blocking` | `.blocking()` on calls and listings, for programs with no async runtime |\n",
    ])
}

fn describe_retries(api: &Api) -> String {
    let mut statuses = BTreeSet::from([408, 429]);
    statuses.extend(&api.errors.retry_statuses);
    let statuses: Vec<_> = statuses.iter().map(u16::to_string).collect();
    let mut text = format!(
        "Broken connections, timeouts, {} and any 5xx but 501 are retried twice, with backoff and never\n\
         sooner than the server asks.",
        statuses.join(", ")
    );
    if let Some(header) = &api.errors.retry_header {
        text += &format!(" The header {} overrides the status.", code(header));
    }
    text + "\nA call that is unsafe to repeat is retried only if it cannot have taken effect.\n\
            An attempt has 60 s and 32 MiB, and only a `GET` or `HEAD` follows redirects."
}

fn describe_credentials(api: &Api) -> String {
    if api.schemes.iter().all(|scheme| scheme.setter == "api_key") {
        return String::new();
    }
    let setters: Vec<_> = api
        .schemes
        .iter()
        .map(|scheme| code(&scheme.setter))
        .collect();
    format!(
        "The builder takes credentials through {}.\nA call sends those that its operation accepts.",
        setters.join(" and ")
    )
}

fn list_skipped_operations(api: &Api) -> String {
    if api.left_out.is_empty() {
        return String::new();
    }
    let mut text =
        "## Operations that are left out\n\n| Request | Reason |\n| --- | --- |".to_owned();
    for operation in &api.left_out {
        let request = code(&format!("{} {}", operation.method, operation.path));
        let reason = markdown::escape(&markdown::visible(&operation.reason)).replace('\n', " ");
        text += &format!("\n| {} | {} |", escape_cell(&request), escape_cell(&reason));
    }
    text
}

/// A listing makes the best example, and after that any call that needs only literals.
fn render_example(api: &Api) -> String {
    let is_usable = |operation: &&Operation| {
        !operation.deprecated && example(api, operation).variables.is_empty()
    };
    let usable = || api.operations.iter().filter(is_usable);
    let Some(operation) = usable()
        .find(|operation| operation.paging.is_some())
        .or_else(|| usable().next())
    else {
        return String::new();
    };
    let library = api.package.library();
    let call = example(api, operation).call;
    let mut import = String::new();
    let mut body = format!("println!(\"{{:?}}\", {call}.await?);");
    if operation.paging.is_some() {
        import = format!("use {library}::futures_util::TryStreamExt;\n");
        body = format!(
            "let mut items = {call}.items();\n    while let Some(item) = items.try_next().await? {{\n        println!(\"{{item:?}}\");\n    }}"
        );
    }
    format!(
        "```rust,no_run\n{import}use {library}::{{Client, Error}};\n\n\
         async fn example() -> Result<(), Error> {{\n    let client = Client::from_env()?;\n    {body}\n    Ok(())\n}}\n```"
    )
}

fn escape_cell(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

fn render_row(operation: &Operation) -> String {
    format!(
        "| `{}` | {} |\n",
        operation.name,
        escape_cell(&code(&format!("{} {}", operation.method, operation.path)))
    )
}
