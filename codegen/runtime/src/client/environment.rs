//! Reads settings from the environment. Errors name a variable and never show its value.

use std::env::{self, VarError};

use http::{HeaderName, HeaderValue};

use super::config::{ClientConfig, CredentialSource};
use crate::runtime::api::Location;
use crate::runtime::auth::selection::{is_credential, provides_scheme};
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::request::params::NameValue;

/// Supplies the settings that neither code nor a parent client has made.
pub(super) fn apply_environment(config: &mut ClientConfig) -> Result<(), Error> {
    let api = config.api;
    if let Some(variable) = api.headers_variable
        && let Some(text) = read_variable(variable)?
    {
        add_headers(config, variable, &text)?;
    }
    if config.parent.is_some() {
        return Ok(());
    }
    for variable in api.credential_variables {
        if !config.is_anonymous
            && !config.credentials.contains_key(&0)
            && let Some(key) = read_variable(variable)?
        {
            config.credentials.insert(0, CredentialSource::Secret(key));
            config.has_generic_key = true;
        }
    }
    if config.base_url.is_none() {
        config.base_url = read_variable(api.base_url_variable)?;
    }
    Ok(())
}

/// A blank variable counts as unset.
fn read_variable(variable: &str) -> Result<Option<String>, Error> {
    match env::var(variable) {
        Ok(value) if !value.trim().is_empty() => Ok(Some(value)),
        Err(VarError::NotUnicode(_)) => {
            let message = format!("{variable} is not valid Unicode");
            Err(Error::new(ErrorKind::Config, message))
        }
        _ => Ok(None),
    }
}

fn add_headers(config: &mut ClientConfig, variable: &str, text: &str) -> Result<(), Error> {
    // Headers from code go last, so that they take precedence.
    let from_code = std::mem::take(&mut config.params.extra_headers);
    for (index, line) in text.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let Some((name, value)) = parse_header(line) else {
            let message = format!("line {} of {variable} is not a header", index + 1);
            return Err(Error::new(ErrorKind::Config, message)
                .with_help("write one `Name: value` on each line"));
        };
        let extra = NameValue {
            name: name.to_string(),
            value: value.to_owned(),
        };
        if !is_set_in_code(config, &extra) {
            config.params.extra_headers.push(extra);
        }
    }
    config.params.extra_headers.extend(from_code);
    Ok(())
}

fn parse_header(line: &str) -> Option<(HeaderName, &str)> {
    let (name, value) = line.split_once(':')?;
    HeaderValue::from_str(value.trim()).ok()?;
    Some((name.trim().parse().ok()?, value.trim()))
}

/// Whether a setter has set this single-valued header. A list header takes further values.
fn is_set_in_code(config: &ClientConfig, header: &NameValue) -> bool {
    let api = config.api;
    let mut values = config.params.filter_by_location(Location::Header);
    let mut schemes = config
        .credentials
        .keys()
        .filter_map(|index| api.schemes.get(*index));
    values.any(|(name, value)| header.name == name && !value.is_array())
        || schemes.any(|scheme| provides_scheme(header, scheme.kind))
        || config.is_anonymous && is_credential(api, header)
}
