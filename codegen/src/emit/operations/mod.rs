//! One builder for each operation. A builder only describes a request; the runtime sends it.

mod builder;
mod checks;
mod client;
pub mod example;
mod inputs;
mod listing;
mod new_methods;
mod return_type;
mod streams;
mod table;

use crate::emit::models::mapping::MappedApi;
use crate::emit::sink::Sink;
use crate::emit::source::{Bug, Source, ident};
use crate::text::names;
use crate::text::scope::{Case, Scope};
use checks::Checks;

/// What an operation's file needs that depends on the other operations. It is text, which threads can share.
struct Plan {
    builder: String,
    reply_enum: Option<String>,
    table: String,
}

pub fn generate(api: &MappedApi<'_>, sink: &mut Sink<'_>) -> Result<(), Bug> {
    let checks = Checks::new(api);
    let tables = table::emit_tables(&checks);
    let mut type_names = Scope::new(Case::Pascal, &[]);
    let builder_names = builder::allocate_names(api, &mut type_names);

    let mut plans = Vec::new();
    for ((operation, table), name) in api
        .operations
        .iter()
        .zip(tables.operations)
        .zip(&builder_names)
    {
        plans.push(Plan {
            builder: name.to_string(),
            reply_enum: return_type::allocate_enum_name(operation, &mut type_names),
            table: table.to_string(),
        });
    }

    let build = |index: usize| {
        let (operation, plan) = (&api.operations[index], &plans[index]);
        let return_type = return_type::emit_return_type(api, operation, plan.reply_enum.as_deref());
        let table = plan.table.parse().map_err(syn::Error::from)?;
        let tokens = builder::emit_builder(
            &checks,
            operation,
            &ident(&plan.builder),
            return_type,
            &table,
        );
        let file = format!("operations/{}.rs", names::module(&operation.name));
        Source::new(file, "operations", tokens)
    };
    let about = "One builder for each operation. Get it from [`Client`](crate::Client), set its options, and await it.";
    sink.add_folder("operations", about, plans.len(), build)?;
    let client = client::client(&checks, &builder_names, &tables.defaults);
    sink.add(Source::new("client.rs".into(), "", client)?);
    if let Some(source) = checks.emit_file()? {
        sink.add(source);
    }
    Ok(())
}
