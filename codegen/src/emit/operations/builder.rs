//! Emits the file of one operation: its `Client` methods, its builder and its tables.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use super::checks::Checks;
use super::inputs::StoredArgument;
use super::new_methods::NewMethods;
use super::return_type::ReturnType;
use super::{example, inputs, listing, streams};

use crate::emit::models::mapping::model_path;
use crate::emit::source::{deprecation, docs, docs_with_example, ident, spec_driven_lints};
use crate::ir::{Api, BodyFormat, Input, Model, Operation, Place, ResponseHeader, Role, Shape};
use crate::text::markdown::{self, code};
use crate::text::scope::Scope;

/// Allocates the name of each operation's builder in `scope`.
pub fn allocate_names(api: &Api, scope: &mut Scope<'_>) -> Vec<Ident> {
    let operations = api.operations.iter();
    operations
        .map(|operation| ident(&scope.invent(&operation.name, None)))
        .collect()
}

pub fn emit_builder(
    checks: &Checks<'_>,
    operation: &Operation,
    name: &Ident,
    mut return_type: ReturnType,
    operation_table: &TokenStream,
) -> TokenStream {
    let api = checks.api;
    let path = quote!(crate::operations::#name);
    let mut method = emit_client_method(checks, operation, &path, None);
    if let Some(with_method) = plan_with_method(checks, operation) {
        method.extend(emit_client_method(
            checks,
            operation,
            &path,
            Some(&with_method),
        ));
    }
    let mut setters = TokenStream::new();
    let mut parameter_statics = Vec::new();
    for input in &operation.inputs {
        if input.role == Role::Setter {
            setters.extend(inputs::emit_setters(checks, input));
        }
        if matches!(input.role, Role::Setter | Role::Argument) {
            parameter_statics.push(inputs::emit_parameter_static(checks, input));
        }
    }
    if !setters.is_empty() {
        setters = quote!(impl #path { #setters });
    }
    let listing = listing::emit_listing(checks, operation, &path, &mut return_type);
    let mut new_methods = NewMethods::of(operation);
    let send_raw = new_methods.name("send_raw");
    let streams = streams::methods(api, operation, &path, &mut new_methods);
    let usage = if operation.paging.is_some() {
        "Await it for one page, or stream the whole listing."
    } else if !streams.is_empty() {
        "Await it for the whole response, or stream it."
    } else {
        "Await it to send it."
    };
    let docs = docs(format!(
        "A call of [`{0}`](crate::Client::{0}). {usage}",
        operation.name
    ));
    let ReturnType {
        ty,
        decoder,
        definitions,
    } = return_type;
    quote! {
        impl Client { #method }

        #docs
        #[derive(Clone, Debug)]
        #[must_use = "a call is only sent when it is awaited"]
        pub struct #name {
            pub(crate) inner: Call,
        }

        #setters
        call_methods!(#path, #ty, #decoder, #send_raw);
        #listing
        #streams
        #definitions
        #operation_table
        #(#parameter_statics)*
    }
}

/// The parts in which `NAME_with`, which takes the body as one model, differs from the method `NAME`.
struct WithMethod {
    name: String,
    docs: String,
    /// The declaration of the model, which is the last parameter.
    parameter: TokenStream,
    /// The call of the `Params` method that stores the model.
    store: TokenStream,
}

/// Returns `None` unless the body is a named model.
fn plan_with_method(checks: &Checks<'_>, operation: &Operation) -> Option<WithMethod> {
    let model = &checks.api.models[operation.body.as_ref()?.model?];
    let mut variable = "model".to_owned();
    while operation.inputs.iter().any(|input| input.name == variable) {
        variable.push('_');
    }
    let variable = ident(&variable);
    let path = model_path(model);
    let whole_body = operation
        .inputs
        .iter()
        .find(|input| input.place == Place::Body);
    let store = match whole_body {
        Some(whole_body) => {
            let descriptor = inputs::emit_parameter(checks, whole_body);
            quote!(set_writable(#descriptor, #variable))
        }
        None => {
            let fields = operation
                .inputs
                .iter()
                .filter(|input| is_settable_field(input));
            let descriptors = fields.map(|input| inputs::emit_parameter(checks, input));
            quote!(set_fields(&[#(#descriptors),*], #variable))
        }
    };
    Some(WithMethod {
        name: operation.twin_name.clone()?,
        docs: format_with_method_docs(operation, model, whole_body.is_none()),
        parameter: quote!(#variable: #path),
        store,
    })
}

fn is_settable_field(input: &Input) -> bool {
    input.place == Place::Field
        && matches!(input.role, Role::Argument | Role::Setter)
        && *input.ty.innermost() != Shape::File
}

fn format_with_method_docs(operation: &Operation, model: &Model, has_setters: bool) -> String {
    let mut docs = format!(
        "Like [`Self::{}`], but sends a whole `{}`, with its `extra` and without its read-only fields.",
        operation.name, model.name
    );
    if has_setters {
        docs += "\n\nThe call's setters can still change single fields.";
    }
    docs
}

fn emit_client_method(
    checks: &Checks<'_>,
    operation: &Operation,
    builder: &TokenStream,
    with_method: Option<&WithMethod>,
) -> TokenStream {
    let api = checks.api;
    let mut variable = "call".to_owned();
    while operation.inputs.iter().any(|input| input.name == variable) {
        variable.push('_');
    }
    let call = ident(&variable);
    let mut parameters = Vec::new();
    let mut stores = Vec::new();
    for input in operation
        .inputs
        .iter()
        .filter(|input| input.role == Role::Argument)
    {
        if with_method.is_some() && matches!(input.place, Place::Field | Place::Body) {
            continue;
        }
        let name = ident(&input.name);
        let StoredArgument {
            accepts,
            method,
            value,
        } = StoredArgument::new(api, &name, &input.ty);
        let descriptor = inputs::emit_parameter(checks, input);
        parameters.push(quote!(#name: #accepts));
        stores.push(quote!(#call.params.#method(#descriptor, #value);));
    }
    if let Some(WithMethod {
        parameter, store, ..
    }) = with_method
    {
        parameters.push(parameter.clone());
        stores.push(quote!(#call.params.#store;));
    }
    let binding = if stores.is_empty() {
        quote!(#call)
    } else {
        quote!(mut #call)
    };
    let docs = match with_method {
        Some(with_method) => docs(&with_method.docs),
        None => docs_with_example(
            &format_method_docs(operation),
            &example::doctest(api, operation),
        ),
    };
    let name = with_method.map_or(&operation.name, |with_method| &with_method.name);
    let deprecation = deprecation(operation.deprecated);
    let lints = spec_driven_lints(name, parameters.len() + 1);
    let name = ident(name);
    quote! {
        #docs
        #deprecation
        #lints
        pub fn #name(&self, #(#parameters),*) -> #builder {
            let #binding = Call::new(&self.0, &OPERATION);
            #(#stores)*
            #builder { inner: #call }
        }
    }
}

fn format_method_docs(operation: &Operation) -> String {
    let mut paragraphs = vec![
        operation.docs.clone(),
        code(&format!("{} {}", operation.method, operation.path)),
    ];
    if let Some(key) = operation.idempotency_key() {
        paragraphs.push(format!(
            "All its attempts have the same {}, so it is safe to retry.",
            code(&key.wire)
        ));
    } else if !operation.idempotent {
        paragraphs.push("It is retried only if it cannot have taken effect, as after a 429 or a failure to connect.".into());
    }
    if operation.is_conditional {
        paragraphs.push("It returns `None` if the server responds with 304, Not Modified.".into());
    }
    if operation
        .body
        .as_ref()
        .is_some_and(|body| body.format == BodyFormat::JsonOrMultipart)
    {
        paragraphs.push(
            "The body is sent as JSON, or as `multipart/form-data` once it has a file.".into(),
        );
    }
    let mut arguments = Vec::new();
    for input in operation
        .inputs
        .iter()
        .filter(|input| input.role == Role::Argument)
    {
        // `#[deprecated]` cannot be applied to an argument.
        let deprecation = if input.deprecated { "Deprecated." } else { "" };
        let docs = markdown::paragraphs([&input.docs, deprecation]);
        if !docs.is_empty() {
            arguments.push(format!("- `{}`:{}", input.name, format_list_item(&docs)));
        }
    }
    paragraphs.push(arguments.join("\n"));
    paragraphs.push(format_response_header_docs(operation));

    markdown::paragraphs(paragraphs)
}

fn format_response_header_docs(operation: &Operation) -> String {
    if operation.response_headers.is_empty() {
        return String::new();
    }
    let mut text = "# Response headers\n\nRead them through `send`, or through `Error::headers` after a failure.\n".to_owned();
    for ResponseHeader {
        wire,
        docs,
        statuses,
    } in &operation.response_headers
    {
        let statuses: Vec<_> = statuses.iter().map(ToString::to_string).collect();
        text += &format!("\n- {} ({})", code(wire), statuses.join(", "));
        if !docs.is_empty() {
            text += &format!(":{}", format_list_item(docs));
        }
    }
    text
}

/// Formats `docs` as the continuation of a Markdown list item. Plain paragraphs are joined.
fn format_list_item(docs: &str) -> String {
    let starts_block = |line: &str| {
        line.trim_start().starts_with(['-', '`']) || line.starts_with(|c: char| c.is_ascii_digit())
    };
    let is_plain = !docs.lines().any(starts_block);
    let mut text = String::new();
    for line in docs.lines() {
        if line.is_empty() {
            if !is_plain {
                text.push('\n');
            }
        } else if is_plain && text.is_empty() {
            text = format!(" {line}");
        } else {
            text += &format!("\n  {line}");
        }
    }
    text
}
