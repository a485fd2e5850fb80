//! The example in an operation's docs, which rustdoc compiles.

use crate::emit::models::mapping::MappedApi;
use crate::ir::{Api, Input, Operation, Place, Role, Shape};

pub struct Example<'a> {
    /// As in `client.method(arguments)`.
    pub call: String,
    /// The inputs that have no literal, so that the call names a variable.
    pub variables: Vec<&'a Input>,
}

pub fn example<'a>(api: &Api, operation: &'a Operation) -> Example<'a> {
    let mut arguments = Vec::new();
    let mut variables = Vec::new();
    for input in operation
        .inputs
        .iter()
        .filter(|input| input.role == Role::Argument)
    {
        arguments.push(match &input.ty.shape {
            _ if input.ty.converts_from_text(api) => {
                format!("{:?}", input.example.as_deref().unwrap_or(&input.name))
            }
            _ if input.ty.nullable => "None".into(),
            Shape::Integer(_) => "1".into(),
            Shape::Number => "1.0".into(),
            Shape::Boolean => "true".into(),
            Shape::File => format!(
                "{}::File::new(\"name.txt\", \"content\")",
                api.package.library()
            ),
            _ => {
                variables.push(input);
                variable(input)
            }
        });
    }
    let setter = first_change(api, operation).unwrap_or_default();
    Example {
        call: format!(
            "client.{}({}){setter}",
            operation.name,
            arguments.join(", ")
        ),
        variables,
    }
}

fn variable(input: &Input) -> String {
    format!("my_{}", input.name.trim_end_matches('_'))
}

/// A setter to show when the whole body is optional, as in an update. Without one the example would do nothing.
fn first_change(api: &Api, operation: &Operation) -> Option<String> {
    let mut fields = operation
        .inputs
        .iter()
        .filter(|input| input.place == Place::Field);
    if fields.clone().any(|field| field.role != Role::Setter) {
        return None;
    }
    let field = fields
        .find(|field| field.example.is_some() && field.ty.not_null().converts_from_text(api))?;
    Some(format!(".{}({:?})", field.name, field.example.as_ref()?))
}

pub fn doctest(api: &MappedApi<'_>, operation: &Operation) -> String {
    let library = api.package.library();
    let Example { call, variables } = example(api, operation);
    let mut header = String::new();
    if !variables.is_empty() {
        header = format!(
            "# use {library}::{{chrono::*, serde_json::*}};\n# use std::{{collections::BTreeMap, result::Result}};\n"
        );
    }
    let mut parameters = format!("client: {library}::Client");
    for input in variables {
        parameters += &format!(", {}: {}", variable(input), api.public_type(&input.ty));
    }
    let body = match (&operation.paging, operation.payloads().as_slice()) {
        (Some(_), _) => format!(
            "use {library}::futures_util::TryStreamExt;\n\nlet all: Vec<_> = {call}.items().try_collect().await?;"
        ),
        (None, [] | [None]) => format!("{call}.await?;"),
        (None, _) => format!("let reply = {call}.await?;"),
    };
    format!(
        "```no_run\n{header}# async fn example({parameters}) -> Result<(), {library}::Error> {{\n{body}\n# Ok(()) }}\n```"
    )
}
