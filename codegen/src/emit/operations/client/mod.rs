//! What the spec adds to the runtime's `Client`, `ClientBuilder` and `Error`.

mod setters;

use indexmap::IndexMap;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Ident;

use super::checks::Checks;
use super::inputs;
use crate::emit::models::mapping::MappedApi;
use crate::emit::source::{docs, ident, optional};
use crate::ir::{Api, ErrorBody, ErrorDetail, Errors, Role, Scheme, SecurityScheme, Transient};
use crate::text::markdown::code;

/// `defaults` is the table that operations fill their own from.
pub fn client(checks: &Checks<'_>, builder_names: &[Ident], defaults: &TokenStream) -> TokenStream {
    let api = checks.api;
    let environment = docs(environment_docs(api));
    let builder_setters = setters::emit_builder_setters(api);
    let setters = client_wide_setters(checks, builder_names);
    let error_methods = error_methods(api);
    let api_table = api_table(api);
    let input_tables = api
        .client_wide
        .iter()
        .map(|input| inputs::emit_parameter_static(checks, input));
    quote! {
        //! What this API adds to the runtime's client and error.

        impl Client {
            /// Makes a client from the environment, where a blank variable counts as unset.
            ///
            #environment
            pub fn from_env() -> Result<Self, Error> {
                Self::builder().with_env().build()
            }

            /// Starts a client with settings of your own.
            pub fn builder() -> ClientBuilder {
                ClientBuilder::for_api(&API)
            }
        }

        #builder_setters
        #setters
        #error_methods
        #api_table
        #defaults
        #(#input_tables)*
    }
}

fn environment_docs(api: &Api) -> String {
    let environment = &api.environment;
    let mut text = String::new();
    if !environment.credential.is_empty() {
        let variables: Vec<_> = environment
            .credential
            .iter()
            .map(|name| code(name))
            .collect();
        text += &format!("The credential is {}", variables.join(", else "));
        if api.schemes[0].scheme == Scheme::Basic {
            text += ", as `user:password`";
        }
        text += ".\n";
    }
    text += &format!("The base URL is {}", code(&environment.base_url));
    if let Some(url) = &api.base_url {
        text += &format!(", else {}", code(url));
    }
    text.push('.');
    if let Some(name) = &environment.headers {
        text += &format!(
            "\nExtra headers come from {}, with one `Name: value` on each line.",
            code(name)
        );
    }
    text
}

/// Each setter is written once, for `ClientBuilder` and the builders that take its input.
fn client_wide_setters(checks: &Checks<'_>, builder_names: &[Ident]) -> TokenStream {
    let api = checks.api;
    let mut by_users: IndexMap<Vec<&Ident>, TokenStream> = IndexMap::new();
    for input in &api.client_wide {
        let mut users = Vec::new();
        for (operation, builder) in api.operations.iter().zip(builder_names) {
            if operation
                .inputs
                .iter()
                .any(|own| own.role == Role::ClientWide && own.name == input.name)
            {
                users.push(builder);
            }
        }
        by_users
            .entry(users)
            .or_default()
            .extend(inputs::emit_setters(checks, input));
    }
    let mut blocks = TokenStream::new();
    for (users, setters) in by_users {
        blocks.extend(quote!(impl (ClientBuilder, #(crate::operations::#users),*) { #setters }));
    }
    blocks
}

fn error_methods(api: &MappedApi<'_>) -> TokenStream {
    let mut definition = TokenStream::new();
    let body = match api.errors.bodies.as_slice() {
        [] => return TokenStream::new(),
        [only] => api.rust_type(&only.ty),
        several => {
            definition = detail_enum(api, several);
            quote!(crate::ErrorDetail)
        }
    };
    let mut whole = quote!(detail);
    let mut part = TokenStream::new();
    if let Some(ErrorDetail { field, ty }) = &api.errors.detail {
        let field = ident(field);
        let ty = api.rust_type(ty);
        whole = quote!(body);
        part = quote! {
            /// What went wrong in the server's own terms, to match on.
            pub fn detail(&self) -> Option<&#ty> {
                Some(&self.body()?.#field)
            }
        };
    }
    quote! {
        #definition
        impl Error {
            #part
            /// The decoded body of a failed response, if it is what the API describes.
            pub fn #whole(&self) -> Option<&#body> {
                self.0.detail()
            }
        }
    }
}

fn detail_enum(api: &MappedApi<'_>, bodies: &[ErrorBody]) -> TokenStream {
    let mut variants = Vec::new();
    for ErrorBody { variant, ty } in bodies {
        let docs = docs(format!("A failure whose body is a `{variant}`."));
        let name = ident(variant);
        let ty = api.rust_type(ty);
        variants.push(quote!(#docs #name(#ty)));
    }
    quote! {
        /// The body of a failure. The operation and the status decide its type.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant)]
        pub enum ErrorDetail { #(#variants),* }
    }
}

fn api_table(api: &Api) -> TokenStream {
    let user_agent = format!("{}/{}", api.package.name, api.package.version);
    let base_url = optional(api.base_url.as_ref());
    let base_url_variable = &api.environment.base_url;
    let headers_variable = optional(api.environment.headers.as_ref());
    let credential_variables = &api.environment.credential;
    let required = !api.schemes.is_empty()
        && api
            .operations
            .iter()
            .all(|operation| operation.security.required);
    let mut schemes = Vec::new();
    for SecurityScheme { setter, scheme, .. } in &api.schemes {
        let kind = match scheme {
            Scheme::Bearer => quote!(Bearer),
            Scheme::Basic => quote!(Basic),
            Scheme::Header(name) => quote!(Header(#name)),
            Scheme::Query(name) => quote!(Query(#name)),
            Scheme::Cookie(name) => quote!(Cookie(#name)),
        };
        schemes.push(quote!(Scheme { kind: SchemeKind::#kind, setter: #setter }));
    }
    let errors = error_format(&api.errors);
    quote! {
        static API: Api = Api {
            user_agent: #user_agent,
            base_url: #base_url,
            base_url_variable: #base_url_variable,
            headers_variable: #headers_variable,
            schemes: &[#(#schemes),*],
            credential_required: #required,
            credential_variables: &[#(#credential_variables),*],
            errors: #errors,
        };
    }
}

fn error_format(errors: &Errors) -> TokenStream {
    let code = optional(errors.code.as_ref());
    let message = optional(errors.message.as_ref());
    let request_id = optional(errors.request_id.as_ref());
    let request_id_header = &errors.request_id_header;
    let permanent = &errors.permanent;
    let retry_header = optional(errors.retry_header.as_ref());
    let retry_statuses = errors
        .retry_statuses
        .iter()
        .copied()
        .map(Literal::u16_unsuffixed);
    let mut transient = Vec::new();
    for Transient { code, when_empty } in &errors.transient {
        transient.push(quote!(TransientError { code: #code, when_empty: #when_empty }));
    }
    quote! {
        ErrorFormat {
            code: #code,
            message: #message,
            request_id: #request_id,
            request_id_header: #request_id_header,
            permanent: &[#(#permanent),*],
            transient: &[#(#transient),*],
            retry_statuses: &[#(#retry_statuses),*],
            retry_header: #retry_header,
        }
    }
}
