//! Encodes a body as `multipart/form-data`.
//!
//! reqwest's multipart body is not used, since a retry could not resend it and a layer could not read it.

use reqwest::header::HeaderValue;

use crate::runtime::api::{Encoding, Style};
use crate::runtime::error::Error;
use crate::runtime::json::serialize::Exact;
use crate::runtime::request::body::EncodedBody;
use crate::runtime::request::fields::{Field, find_encoding, iter_fields};
use crate::runtime::request::params::Attachment;
use crate::runtime::request::payload::Payload;
use crate::runtime::request::segments::Segment;
use crate::runtime::request::{Params, pairs};
use crate::runtime::response::media_type::{MediaType, correct_charset};
use crate::runtime::util::random_bits;

/// Encodes the non-null body fields and the files of `params`, and adds a `boundary` to `media_type`.
pub(crate) fn encode_multipart(
    params: &Params,
    encodings: &[Encoding],
    media_type: &str,
) -> Result<EncodedBody, Error> {
    let mut writer = MultipartWriter::new(&params.attachments);
    for field in iter_fields(params, encodings)?.filter(|field| !field.value.is_null()) {
        writer.write_field(&field)?;
    }
    // Files come last, since a server that streams them needs the other fields first.
    for file in &params.attachments {
        let declared = find_encoding(encodings, file.name).and_then(|it| it.content_type);
        writer.write_file(file, declared)?;
    }
    let content_type = MediaType::new(&correct_charset(media_type))
        .replace_parameter("boundary", &writer.boundary);
    EncodedBody::new(writer.into_payload(), content_type.into())
}

/// Rejects a null field in a body that is JSON unless it has a file.
///
/// In JSON the null would clear the field, so omitting it would silently lose that update.
pub(crate) fn reject_null_fields(params: &Params) -> Result<(), Error> {
    let Some(field) = iter_fields(params, &[])?.find(|field| field.value.is_null()) else {
        return Ok(());
    };
    let message = format!("{} cannot be null in a request with a file", field.name);
    Err(Error::invalid_request(message).with_help("send the file in a separate call"))
}

struct MultipartWriter {
    /// The output up to the end of the last streamed file, whose content is not copied.
    segments: Vec<Segment>,
    /// The output that follows `segments`.
    buffer: Vec<u8>,
    boundary: String,
}

impl MultipartWriter {
    /// Creates a writer with capacity for the `files` that are copied.
    fn new(files: &[Attachment]) -> Self {
        let estimate_size = |file: &Attachment| match &file.payload {
            Payload::Memory(bytes) => bytes.len() + 256,
            Payload::Segments(_) => 256,
        };
        let file_bytes: usize = files.iter().map(estimate_size).sum();
        Self {
            segments: Vec::new(),
            buffer: Vec::with_capacity(file_bytes + 1024),
            // With a predictable boundary, the content of a file could inject parts.
            boundary: format!("{:032x}", random_bits()),
        }
    }

    /// By default an array has one part per item, and an object or a nested array is JSON.
    fn write_field(&mut self, field: &Field<'_>) -> Result<(), Error> {
        if let Some(Style::Joined(separator)) = field.style {
            pairs::reject_separator_in_items(field.name, field.value, separator)?;
        }
        if let Some(style) = field.style {
            return pairs::serialize_pairs(field.name, field.value, style, &mut |pair| {
                let content = pair.items.join(&pair.separator.to_string());
                self.write_string_part(pair.name, None, &content);
            });
        }
        if field.has_json_content_type() {
            let json = Exact(field.value).to_string();
            self.write_string_part(field.name, field.content_type, &json);
            return Ok(());
        }
        for item in pairs::iter_items(field.value) {
            if pairs::is_scalar(item) {
                let content = pairs::format_scalar(field.name, item)?;
                self.write_string_part(field.name, field.content_type, &content);
            } else {
                let content_type = field.content_type.or(Some("application/json"));
                self.write_string_part(field.name, content_type, &Exact(item).to_string());
            }
        }
        Ok(())
    }

    fn write_string_part(&mut self, name: &str, content_type: Option<&str>, content: &str) {
        self.write_part_headers(name, None, content_type.map(correct_charset).as_deref());
        self.buffer.extend_from_slice(content.as_bytes());
        self.buffer.extend_from_slice(b"\r\n");
    }

    /// The caller's content type for `file` takes precedence over the spec's `declared_type`.
    fn write_file(&mut self, file: &Attachment, declared_type: Option<&str>) -> Result<(), Error> {
        let content_type = file.content_type.as_deref().or(declared_type);
        let content_type = content_type.unwrap_or("application/octet-stream");
        if HeaderValue::from_str(content_type).is_err() {
            return Err(Error::invalid_request(format!(
                "the content type of {} must not contain a line break",
                file.name
            )));
        }
        self.write_part_headers(file.name, Some(&file.file_name), Some(content_type));
        match &file.payload {
            Payload::Memory(bytes) => self.buffer.extend_from_slice(bytes),
            Payload::Segments(segments) => {
                let buffered = std::mem::take(&mut self.buffer);
                self.segments.push(Segment::Memory(buffered.into()));
                self.segments.extend_from_slice(segments);
            }
        }
        self.buffer.extend_from_slice(b"\r\n");
        Ok(())
    }

    fn write_part_headers(
        &mut self,
        name: &str,
        file_name: Option<&str>,
        content_type: Option<&str>,
    ) {
        let mut headers = format!(
            "--{}\r\nContent-Disposition: form-data; name=\"{}\"",
            self.boundary,
            escape_name(name)
        );
        if let Some(file_name) = file_name {
            headers += &format!("; filename=\"{}\"", escape_name(file_name));
        }
        if let Some(content_type) = content_type {
            headers += &format!("\r\nContent-Type: {content_type}");
        }
        headers += "\r\n\r\n";
        self.buffer.extend_from_slice(headers.as_bytes());
    }

    /// Appends the closing boundary, and returns the whole body.
    fn into_payload(mut self) -> Payload {
        let closing_boundary = format!("--{}--\r\n", self.boundary);
        self.buffer.extend_from_slice(closing_boundary.as_bytes());
        if self.segments.is_empty() {
            return Payload::Memory(self.buffer.into());
        }
        self.segments.push(Segment::Memory(self.buffer.into()));
        Payload::Segments(self.segments)
    }
}

/// Percent-encodes the characters that could end a quoted name, as browsers do.
fn escape_name(name: &str) -> String {
    let mut escaped = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_ascii_control() || matches!(character, '"' | '\\') {
            escaped += &format!("%{:02X}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::{Location, Parameter};
    use crate::runtime::request::upload::File;

    const MULTIPART: &str = "multipart/form-data";

    /// Returns the content type and the content, with `B` as the boundary and `\n` as the line ending.
    fn format_body(params: &Params, encodings: &[Encoding], media_type: &str) -> (String, String) {
        let body = encode_multipart(params, encodings, media_type).unwrap();
        let content_type = body.content_type.to_str().unwrap();
        let boundary = content_type.rsplit_once('=').unwrap().1;
        assert_eq!(boundary.len(), 32);
        let content = body.text().replace(boundary, "B").replace("\r\n", "\n");
        (content_type.replace(boundary, "B"), content)
    }

    #[test]
    fn writes_fields_before_files_and_escapes_file_names() {
        let mut params = Params::default();
        params.set_file(Parameter::field("f"), File::new("a\"\r\n.txt", "data"));
        params.set(Parameter::field("a"), json!([1, null, {"b": 2}]));
        let expected = "--B\nContent-Disposition: form-data; name=\"a\"\n\n1\n\
            --B\nContent-Disposition: form-data; name=\"a\"\n\
            Content-Type: application/json\n\n{\"b\":2}\n\
            --B\nContent-Disposition: form-data; name=\"f\"; filename=\"a%22%0D%0A.txt\"\n\
            Content-Type: application/octet-stream\n\ndata\n--B--\n";
        assert_eq!(format_body(&params, &[], MULTIPART).1, expected);
    }

    #[test]
    fn keeps_declared_parameters_except_the_boundary() {
        for (declared, expected) in [
            ("", ""),
            ("; boundary=x; v=\"a;b\"", "; v=\"a;b\""),
            ("; charset=UTF-8", "; charset=UTF-8"),
            ("; charset=latin1", "; charset=utf-8"),
        ] {
            let declared = format!("{MULTIPART}{declared}");
            let (content_type, _) = format_body(&Params::default(), &[], &declared);
            assert_eq!(content_type, format!("{MULTIPART}{expected}; boundary=B"));
        }
    }

    #[test]
    fn part_charset_is_corrected_for_strings_but_not_for_files() {
        let encodings = ["string", "file"].map(|name| Encoding {
            name,
            style: None,
            content_type: Some("text/plain; charset=latin1"),
        });
        let mut params = Params::from_json(Location::Field, json!({"string": "é"}));
        params.set_file(Parameter::field("file"), File::new("f", "data"));
        let (_, content) = format_body(&params, &encodings, MULTIPART);
        assert!(content.contains("plain; charset=utf-8\n\né\n"), "{content}");
        assert!(content.contains("; charset=latin1\n\ndata\n"), "{content}");
    }

    #[test]
    fn rejects_a_line_break_in_a_content_type() {
        let mut params = Params::default();
        let file = File::new("f", "").content_type("a/b\r\nx: y");
        params.set_file(Parameter::field("photo"), file);
        let error = encode_multipart(&params, &[], MULTIPART).err().unwrap();
        let expected = "the content type of photo must not contain a line break";
        assert_eq!(error.message, expected);
    }
}
