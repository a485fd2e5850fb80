//! Stores the parameter values that a caller sets on a client or on one call.

use reqwest::Url;
use serde::Serialize;
use serde_json::Value;

use crate::runtime::api::{Location, Operation, Parameter};
use crate::runtime::error::Error;
use crate::runtime::json::constraint;
use crate::runtime::json::number;
use crate::runtime::json::object::Writable;
use crate::runtime::json::serialize::{RESERVED_KEY_MESSAGE, to_json};
use crate::runtime::request::payload::Payload;

/// The values of a request's parameters and body.
///
/// If a setter and an extra header set the same header, the later one takes precedence.
#[derive(Clone, Default)]
pub struct Params {
    pub(crate) values: Vec<ParameterValue>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) extra_headers: Vec<NameValue>,
    pub(crate) extra_query: Vec<NameValue>,
    /// Overrides the path and the query, as for the next page of a listing.
    pub(crate) url: Option<Box<Url>>,
}

/// A parameter or body field, with its value.
#[derive(Clone)]
pub(crate) struct ParameterValue {
    pub parameter: Parameter,
    pub value: Value,
    /// Why the value did not serialize, as a suffix for the parameter's name. Setters cannot fail,
    /// so this is reported when the request is encoded.
    serialization_error: Option<String>,
}

impl ParameterValue {
    fn new(parameter: Parameter, value: Value) -> Self {
        Self {
            parameter,
            value,
            serialization_error: None,
        }
    }

    fn from_typed(parameter: Parameter, value: impl Serialize) -> Self {
        let mut entry = Self::new(parameter, Value::Null);
        match to_json(&value) {
            Ok(json) => entry.value = json,
            Err(error) => entry.serialization_error = Some(error),
        }
        entry
    }
}

/// An extra header or query parameter, whose name comes from the caller and not from the spec.
#[derive(Clone, PartialEq)]
pub(crate) struct NameValue {
    pub name: String,
    pub value: String,
}

/// A binary body, or one file of a multipart body.
#[derive(Clone)]
pub struct Attachment {
    /// The wire name of the body field.
    pub name: &'static str,
    /// The content.
    pub payload: Payload,
    /// The `filename` of the multipart part.
    pub file_name: String,
    /// The media type, if the caller set one.
    pub content_type: Option<String>,
}

impl Params {
    /// Sets `parameter`, replacing any previous value.
    pub fn set(&mut self, parameter: Parameter, value: impl Serialize) {
        self.replace_entry(ParameterValue::from_typed(parameter, value));
    }

    /// Like `set`, but moves the string instead of copying it.
    pub fn set_string(&mut self, parameter: Parameter, value: String) {
        self.replace_entry(ParameterValue::new(parameter, Value::String(value)));
    }

    /// Like `set`, but omits the `readOnly` fields of `model`.
    pub fn set_writable(&mut self, parameter: Parameter, model: impl Serialize) {
        self.set(parameter, Writable(model));
    }

    /// Sets the body from `model`, omitting its `readOnly` fields.
    ///
    /// Each field in `parameters` is stored separately, so that it is validated and a setter can
    /// replace it. The other fields are sent unchanged.
    pub fn set_fields(&mut self, parameters: &[Parameter], model: impl Serialize) {
        let body = Parameter::new("body", Location::Body);
        let mut remainder = ParameterValue::from_typed(body, Writable(model));
        if let Value::Object(fields) = &mut remainder.value {
            // The only fields that are already set are constants, which the model must not override.
            for (name, _) in self.filter_by_location(Location::Field) {
                fields.remove(name);
            }
            for &parameter in parameters {
                if let Some(value) = fields.remove(parameter.name) {
                    self.values.push(ParameterValue::new(parameter, value));
                }
            }
        }
        self.values.push(remainder);
    }

    /// Sets `parameter` to null.
    pub fn set_null(&mut self, parameter: Parameter) {
        self.replace_entry(ParameterValue::new(parameter, Value::Null));
    }

    /// Appends `item` to the array `parameter`.
    pub fn push(&mut self, parameter: Parameter, item: impl Serialize) {
        let mut entry = ParameterValue::from_typed(parameter, item);
        let mut items = match self.take_previous_value(&mut entry) {
            Some(Value::Array(items)) => items,
            _ => Vec::new(),
        };
        items.push(entry.value);
        entry.value = Value::Array(items);
        self.values.push(entry);
    }

    /// Inserts `entries` into the map `parameter`.
    pub fn merge(&mut self, parameter: Parameter, entries: impl Serialize) {
        self.merge_entry(ParameterValue::from_typed(parameter, entries));
    }

    /// Like `merge`, but moves the strings instead of copying them.
    pub fn merge_strings(&mut self, parameter: Parameter, entries: Vec<(String, Option<String>)>) {
        let has_reserved_key = entries
            .iter()
            .any(|(key, _)| key == number::RAW_VALUE_TOKEN);
        let mut entry = ParameterValue::new(parameter, Value::from_iter(entries));
        entry.serialization_error = has_reserved_key.then(|| RESERVED_KEY_MESSAGE.to_owned());
        self.merge_entry(entry);
    }

    fn merge_entry(&mut self, mut entry: ParameterValue) {
        if let Some(Value::Object(mut merged)) = self.take_previous_value(&mut entry)
            && let Value::Object(fields) = &mut entry.value
        {
            merged.append(fields);
            *fields = merged;
        }
        self.replace_entry(entry);
    }

    /// Removes the value of `parameter` and, if it is a header, every extra header with its name.
    pub fn clear(&mut self, parameter: Parameter) {
        self.remove_entry(&parameter);
        if parameter.location == Location::Header {
            self.extra_headers
                .retain(|extra| !extra.name.eq_ignore_ascii_case(parameter.name));
        }
    }

    /// Adds an extra header.
    pub fn add_header(&mut self, name: String, value: String) {
        self.extra_headers.push(NameValue { name, value });
    }

    /// Adds an extra query parameter.
    pub fn add_query(&mut self, name: &str, value: &str) {
        self.extra_query.push(NameValue {
            name: name.to_owned(),
            value: value.to_owned(),
        });
    }

    fn find_index(&self, parameter: &Parameter) -> Option<usize> {
        let mut entries = self.values.iter();
        entries.position(|entry| entry.parameter.is_same_as(parameter))
    }

    fn remove_entry(&mut self, parameter: &Parameter) -> Option<ParameterValue> {
        let index = self.find_index(parameter)?;
        Some(self.values.remove(index))
    }

    fn replace_entry(&mut self, entry: ParameterValue) {
        self.clear(entry.parameter);
        self.values.push(entry);
    }

    /// Removes and returns the value that `entry` extends. `entry` inherits its serialization error.
    fn take_previous_value(&mut self, entry: &mut ParameterValue) -> Option<Value> {
        let previous = self.remove_entry(&entry.parameter)?;
        if previous.serialization_error.is_some() {
            entry.serialization_error = previous.serialization_error;
        }
        Some(previous.value)
    }

    /// Returns the initial values of a call: the client's that apply to `operation`, and its constants.
    pub(crate) fn clone_for_operation(&self, operation: &Operation) -> Self {
        let mut values = Vec::with_capacity(8);
        for entry in &self.values {
            let mut client_wide = operation.client_wide.iter();
            if client_wide.any(|parameter| parameter.is_same_as(&entry.parameter)) {
                values.push(entry.clone());
            }
        }
        for constant in operation.constants {
            let value = constant.value.into();
            values.push(ParameterValue::new(constant.parameter, value));
        }
        Self {
            values,
            attachments: Vec::new(),
            extra_headers: self.extra_headers.clone(),
            extra_query: self.extra_query.clone(),
            url: None,
        }
    }

    pub(crate) fn get(&self, parameter: &Parameter) -> Option<&Value> {
        self.find_value(parameter.location, parameter.name)
    }

    /// Returns the value of the parameter `name` in `location`.
    pub(crate) fn find_value(&self, location: Location, name: &str) -> Option<&Value> {
        let mut entries = self.filter_by_location(location);
        entries.find_map(|(other, value)| (other == name).then_some(value))
    }

    /// The body, if it is set as one value.
    pub(crate) fn whole_body(&self) -> Option<&Value> {
        Some(self.filter_by_location(Location::Body).next()?.1)
    }

    /// Returns the value of `parameter`, after setting it to null if it has none.
    #[cfg(feature = "pagination")]
    pub(crate) fn get_or_insert_null(&mut self, parameter: Parameter) -> &mut Value {
        let index = self.find_index(&parameter).unwrap_or_else(|| {
            self.values
                .push(ParameterValue::new(parameter, Value::Null));
            self.values.len() - 1
        });
        &mut self.values[index].value
    }

    /// Whether `parameter` is `expected`, or is an array that contains it, once formatted as strings.
    #[cfg(feature = "pagination")]
    pub(crate) fn contains_value(&self, parameter: &Parameter, expected: &str) -> bool {
        self.get(parameter)
            .and_then(|value| super::pairs::format_items(parameter.name, value).ok())
            .is_some_and(|items| items.iter().any(|item| item == expected))
    }

    /// Iterates over the names and values of the parameters in `location`.
    pub(crate) fn filter_by_location(
        &self,
        location: Location,
    ) -> impl Iterator<Item = (&'static str, &Value)> {
        self.values
            .iter()
            .filter(move |entry| entry.parameter.location == location)
            .map(|entry| (entry.parameter.name, &entry.value))
    }

    /// Fails on the first value that did not serialize or that violates a constraint.
    pub(crate) fn validate_values(&self) -> Result<(), Error> {
        for entry in &self.values {
            let ParameterValue {
                parameter, value, ..
            } = entry;
            if let Some(error) = &entry.serialization_error {
                return Err(Error::invalid_request(format!("{}{error}", parameter.name)));
            }
            if let Err(error) = constraint::check_request(parameter.constraints, value) {
                return Err(Error::invalid_request(format!("{}{error}", parameter.name)));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::{Constant, fixtures};

    const TAGS: Parameter = Parameter::query("tags");

    impl Params {
        /// Sets each entry of the object `values` as a parameter in `location`, in alphabetical order.
        pub(crate) fn from_json(location: Location, values: Value) -> Self {
            let mut params = Self::default();
            for (name, value) in values.as_object().unwrap() {
                params.set(Parameter::new(name.clone().leak(), location), value);
            }
            params
        }
    }

    #[test]
    fn set_replaces_only_the_parameter_in_the_same_location() {
        let mut params = Params::default();
        params.set(TAGS, 1);
        params.set(Parameter::header("tags"), 2);
        params.set(TAGS, 3);
        assert_eq!(params.get(&TAGS), Some(&json!(3)));
        assert_eq!(params.get(&Parameter::header("tags")), Some(&json!(2)));
    }

    #[test]
    fn push_and_merge_extend_the_previous_value() {
        let mut params = Params::default();
        params.push(TAGS, "a");
        params.push(TAGS, "b");
        assert_eq!(params.get(&TAGS), Some(&json!(["a", "b"])));

        let map = Parameter::field("map");
        params.merge(map, json!({"a": "1", "b": "2"}));
        params.merge_strings(map, vec![("b".into(), None)]);
        assert_eq!(params.get(&map), Some(&json!({"a": "1", "b": null})));
    }

    #[test]
    fn serialization_error_survives_push_but_not_set() {
        let mut params = Params::default();
        params.push(TAGS, f64::NAN);
        params.push(TAGS, 1);
        let error = params.validate_values().unwrap_err();
        assert!(error.message.starts_with("tags"), "{error}");

        params.set(TAGS, [1]);
        params.validate_values().unwrap();
    }

    #[test]
    fn call_inherits_only_its_client_wide_parameters() {
        const OPERATION: Operation = Operation {
            client_wide: &[&TAGS],
            constants: &[Constant {
                parameter: Parameter::query("v"),
                value: "2",
            }],
            ..fixtures::OPERATION
        };
        let client_params = Params::from_json(TAGS.location, json!({"other": 1, "tags": "a"}));
        let params = client_params.clone_for_operation(&OPERATION);
        assert_eq!(
            Vec::from_iter(params.filter_by_location(TAGS.location)),
            [("tags", &json!("a")), ("v", &json!("2"))]
        );
    }
}
