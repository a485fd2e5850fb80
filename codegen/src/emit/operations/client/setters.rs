//! The setters of `ClientBuilder` that are named by the generator: those for credentials, and `configure_http`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::source::{docs, ident};
use crate::ir::{Api, ClientCredentials, Scheme, SecurityScheme};
use crate::text::markdown::{self, code};
use crate::text::scope::{Case, Scope};

pub fn emit_builder_setters(api: &Api) -> TokenStream {
    let mut setters = api_key(api.schemes.first());
    // The methods that do not come from the spec give way to those that do.
    let mut names = Scope::new(Case::Snake, &[]);
    for input in &api.client_wide {
        names.invent(&input.name, None);
    }
    for (index, scheme) in api.schemes.iter().enumerate() {
        if scheme.setter != "api_key" {
            setters.extend(scheme_setter(index, scheme));
        }
        if let Some(flow) = &scheme.client_credentials {
            setters.extend(client_credentials(index, flow, &mut names));
        }
    }
    if !api.schemes.is_empty() {
        let name = ident(&names.invent("anonymous", None));
        setters.extend(quote! {
            /// Sends calls with no credential, even those that the API describes as needing one.
            ///
            /// It sets aside any credential that was given so far, is inherited, or is in the environment.
            pub fn #name(mut self) -> Self {
                self.inner.set_anonymous();
                self
            }
        });
    }
    let name = ident(&names.invent("configure_http", None));
    quote! {
        impl ClientBuilder {
            #setters

            /// Customizes the `reqwest::ClientBuilder` of this client's connections, as to add a
            /// private CA or a client certificate.
            ///
            /// `hook` runs after the client's own settings, once for each connection pool. It cannot
            /// change redirects, retries or decompression. This replaces any `http_client`.
            ///
            /// reqwest sends its `default_headers` to every origin that a download is redirected
            /// to, so set a secret with `header` instead.
            pub fn #name(
                mut self,
                hook: impl Fn(crate::reqwest::ClientBuilder) -> crate::reqwest::ClientBuilder + Send + Sync + 'static,
            ) -> Self {
                self.inner.connect_options_mut().add_builder_hook(hook);
                self
            }
        }
    }
}

fn api_key(scheme: Option<&SecurityScheme>) -> TokenStream {
    let mut text = "Sets the API key or access token. White space around it is dropped.".to_owned();
    if let Some(scheme) = scheme {
        let place = format!("It goes {}.", destination(&scheme.scheme));
        text = markdown::paragraphs([&text, &place, &scheme.docs]);
    }
    let docs = docs(text);
    quote! {
        #docs
        pub fn api_key(mut self, key: impl Into<String>) -> Self {
            self.inner.set_generic_key(CredentialSource::Secret(key.into()));
            self
        }
    }
}

fn scheme_setter(index: usize, scheme: &SecurityScheme) -> TokenStream {
    let mut paragraphs = vec![
        format!(
            "Sets the credential for {}, which goes {}.",
            code(&scheme.key),
            destination(&scheme.scheme)
        ),
        scheme.docs.clone(),
    ];
    if index == 0 {
        paragraphs.push("`api_key`, a provider and the environment give this one too.".into());
    }
    let docs = docs(markdown::paragraphs(paragraphs));
    let name = ident(&scheme.setter);
    let index = Literal::usize_unsuffixed(index);
    if scheme.scheme == Scheme::Basic {
        return quote! {
            #docs
            pub fn #name(mut self, user: impl Into<String>, password: impl Into<String>) -> Self {
                let (user, password) = (user.into(), password.into());
                self.inner.set_credential(#index, CredentialSource::Basic { user, password });
                self
            }
        };
    }
    quote! {
        #docs
        pub fn #name(mut self, secret: impl Into<String>) -> Self {
            self.inner.set_credential(#index, CredentialSource::Secret(secret.into()));
            self
        }
    }
}

fn client_credentials(
    index: usize,
    flow: &ClientCredentials,
    names: &mut Scope<'_>,
) -> TokenStream {
    let name = ident(&names.invent("client_credentials", None));
    let url_setter = ident(&names.invent("token_url", None));
    let scopes_setter = ident(&names.invent("token_scopes", None));
    let ClientCredentials { token_url, scopes } = flow;
    let listed: Vec<_> = scopes.iter().map(|scope| code(scope)).collect();
    let mut asks_for = String::new();
    if !listed.is_empty() {
        asks_for = format!("It asks for these scopes: {}.", listed.join(", "));
    }
    let docs = docs(markdown::paragraphs([
        "Gets tokens through OAuth's client credentials grant, and renews them as `token_provider` does.",
        &format!(
            "The id and the secret go to {}, in `authorization: Basic`,\n\
             or in the body if the endpoint rejects that as `invalid_client`.\n\
             If that URL names a host and you set the base URL, you must set [`Self::{url_setter}`] too.",
            code(token_url)
        ),
        &asks_for,
    ]));
    let index = Literal::usize_unsuffixed(index);
    quote! {
        #docs
        pub fn #name(mut self, id: impl Into<String>, secret: impl Into<String>) -> Self {
            let flow = oauth::Flow { token_url: #token_url, scopes: &[#(#scopes),*] };
            self.inner.set_credential(#index, flow.into_source(id.into(), secret.into()));
            self
        }

        /// Sets where the client credentials go. A relative URL starts from the base URL.
        pub fn #url_setter(mut self, url: impl Into<String>) -> Self {
            self.inner.token.url = Some(url.into());
            self
        }

        /// Sets the scopes to ask for with the client credentials. With none, the server chooses.
        pub fn #scopes_setter(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
            self.inner.token.scopes = Some(scopes.into_iter().map(Into::into).collect());
            self
        }
    }
}

fn destination(scheme: &Scheme) -> String {
    match scheme {
        Scheme::Bearer => "in `authorization: Bearer`".into(),
        Scheme::Basic => "in `authorization: Basic`".into(),
        Scheme::Header(name) => format!("in the header {}", code(name)),
        Scheme::Query(name) => format!("in the query parameter {}", code(name)),
        Scheme::Cookie(name) => format!("in the cookie {}", code(name)),
    }
}
