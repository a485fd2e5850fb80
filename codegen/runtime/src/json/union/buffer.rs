//! Deserializes any JSON value into a [`Buffered`].

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::runtime::json::number::{self, JsonNumber};
use crate::runtime::json::string::{Key, KeyReader};
use crate::runtime::json::union::tape::{Buffered, Extent, Node, Span, Tape, Token};

/// The newtype name that a union requests. A [`Node`] responds by sharing its tape through [`SHARED_TAPE`].
pub(super) const SHARED_TAPE_NEWTYPE: &str = "$shared_tape";

thread_local! {
    /// Passes a tape, with its cached scores, to a union that is nested in a buffered value.
    /// Buffering again at each level would take quadratic time, and serde has no other way
    /// to pass a custom value from a deserializer to a visitor.
    pub(super) static SHARED_TAPE: Cell<Option<Buffered<'static>>> = const { Cell::new(None) };
}

/// How a union buffers numbers. As a seed, it deserializes a [`Buffered`].
#[derive(Clone, Copy, PartialEq)]
pub enum NumberMode {
    /// As serde_json parses them, which suffices for 64-bit integers and for untyped JSON.
    Parsed,
    /// As their JSON text, which takes two more passes over the input.
    Raw,
}

impl<'de> DeserializeSeed<'de> for NumberMode {
    type Value = Buffered<'de>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Buffered<'de>, D::Error> {
        deserializer.deserialize_newtype_struct(SHARED_TAPE_NEWTYPE, RootVisitor(self))
    }
}

/// Visits the root of a value. It avoids allocating a tape for most scalars.
struct RootVisitor(NumberMode);

impl<'de> Visitor<'de> for RootVisitor {
    type Value = Buffered<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        inner: D,
    ) -> Result<Buffered<'de>, D::Error> {
        match self.0 {
            NumberMode::Parsed => inner.deserialize_any(self),
            NumberMode::Raw => {
                inner.deserialize_newtype_struct(number::RAW_VALUE_TOKEN, RawJsonVisitor)
            }
        }
    }

    #[inline]
    fn visit_unit<E: Error>(self) -> Result<Buffered<'de>, E> {
        Ok(SHARED_TAPE.take().unwrap_or(Buffered::Scalar(Node::Null)))
    }

    fn visit_none<E: Error>(self) -> Result<Buffered<'de>, E> {
        Ok(Buffered::Scalar(Node::Null))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Buffered<'de>, E> {
        Ok(Buffered::Scalar(Node::Bool(value)))
    }

    fn visit_i64<E: Error>(self, integer: i64) -> Result<Buffered<'de>, E> {
        Ok(Buffered::Scalar(Node::Number(JsonNumber::Signed(integer))))
    }

    fn visit_u64<E: Error>(self, integer: u64) -> Result<Buffered<'de>, E> {
        Ok(Buffered::Scalar(Node::Number(JsonNumber::Unsigned(
            integer,
        ))))
    }

    fn visit_i128<E: Error>(self, integer: i128) -> Result<Buffered<'de>, E> {
        write_tape(None, |writer| writer.visit_i128(integer))
    }

    fn visit_u128<E: Error>(self, integer: u128) -> Result<Buffered<'de>, E> {
        write_tape(None, |writer| writer.visit_u128(integer))
    }

    fn visit_f64<E: Error>(self, float: f64) -> Result<Buffered<'de>, E> {
        Ok(Buffered::Scalar(Node::Number(JsonNumber::Float(float))))
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Buffered<'de>, E> {
        Ok(Buffered::String(text.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Buffered<'de>, E> {
        Ok(Buffered::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<Buffered<'de>, A::Error> {
        write_tape(None, |writer| writer.visit_seq(access))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<Buffered<'de>, A::Error> {
        write_tape(None, |writer| writer.visit_map(access))
    }
}

/// Visits the root value's JSON text, if the deserializer can provide that.
struct RawJsonVisitor;

impl<'de> Visitor<'de> for RawJsonVisitor {
    type Value = Buffered<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        inner: D,
    ) -> Result<Buffered<'de>, D::Error> {
        inner.deserialize_any(RootVisitor(NumberMode::Parsed))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Buffered<'de>, A::Error> {
        let Some((_, json)) = access.next_entry::<Key<'de>, Key<'de>>()? else {
            return Err(Error::custom(
                "the deserializer provided a raw value with no JSON text",
            ));
        };
        let buffered = match json.0 {
            Cow::Borrowed(json) if json.starts_with(['"', 't', 'f', 'n']) => {
                serde_json::Deserializer::from_str(json)
                    .deserialize_any(RootVisitor(NumberMode::Parsed))
            }
            _ => write_tape(Some(&json), |writer| {
                serde_json::Deserializer::from_str(&json).deserialize_any(writer)
            }),
        };
        buffered.map_err(Error::custom)
    }
}

fn write_tape<E>(
    source: Option<&str>,
    visit: impl FnOnce(&mut TapeWriter<'_>) -> Result<(), E>,
) -> Result<Buffered<'static>, E> {
    let mut writer = TapeWriter {
        tape: Tape::default(),
        source,
    };
    visit(&mut writer)?;
    Ok(Buffered::Tape(Rc::new(writer.tape), 0))
}

/// A visitor that appends tokens to a tape.
struct TapeWriter<'a> {
    tape: Tape,
    /// With [`NumberMode::Raw`], the JSON text that follows the last visited number.
    source: Option<&'a str>,
}

impl TapeWriter<'_> {
    #[inline]
    fn push<E: Error>(&mut self, token: Token) -> Result<(), E> {
        if self.tape.tokens.len() == self.tape.tokens.capacity() {
            self.grow_tokens()?;
        }
        self.tape.tokens.push(token);
        Ok(())
    }

    /// Doubles the token capacity, which starts at the size of a typical object.
    fn grow_tokens<E: Error>(&mut self) -> Result<(), E> {
        const INITIAL_TOKEN_CAPACITY: usize = 32;
        let additional = self.tape.tokens.len().max(INITIAL_TOKEN_CAPACITY);
        to_tape_offset::<E>(2 * additional)?;
        self.tape
            .charge_memory(size_of::<Tape>() + additional * size_of::<Token>())?;
        self.tape.tokens.reserve_exact(additional);
        Ok(())
    }

    #[inline]
    fn push_text<E: Error>(&mut self, text: &str, token: fn(Span) -> Token) -> Result<(), E> {
        let span = self.append_text(text)?;
        self.push(token(span))
    }

    #[inline]
    fn append_text<E: Error>(&mut self, text: &str) -> Result<Span, E> {
        const INITIAL_TEXT_CAPACITY: usize = 512;
        let start = self.tape.text.len();
        if self.tape.text.capacity() - start < text.len() {
            let additional = start.max(text.len()).max(INITIAL_TEXT_CAPACITY);
            self.tape.charge_memory(additional)?;
            self.tape.text.reserve_exact(additional);
        }
        self.tape.text.push_str(text);
        Ok(Span {
            start: start as u32,
            end: to_tape_offset(self.tape.text.len())?,
        })
    }

    #[inline]
    fn push_number<E: Error>(&mut self, parsed: Token) -> Result<(), E> {
        match (self.source.as_mut().map(take_next_number), parsed) {
            (Some(raw), Token::Float(_)) => self.push_text(raw, Token::RawNumber),
            _ => self.push(parsed),
        }
    }

    /// Replaces the placeholder token at `index` with a finished array or object.
    fn close_container(&mut self, index: usize, len: u32, token: fn(Extent) -> Token) {
        let end = self.tape.tokens.len() as u32;
        self.tape.tokens[index] = token(Extent { len, end });
    }
}

#[inline]
fn to_tape_offset<E: Error>(offset: usize) -> Result<u32, E> {
    u32::try_from(offset).map_err(|_| E::custom("a union's value exceeds the limit of 4 GiB"))
}

/// Returns the first number in the valid JSON `json`, and advances `json` past it.
fn take_next_number<'a>(json: &mut &'a str) -> &'a str {
    let bytes = json.as_bytes();
    let mut start = 0;
    let mut is_in_string = false;
    while let Some(byte) = bytes.get(start) {
        match byte {
            b'\\' => start += 1,
            b'"' => is_in_string = !is_in_string,
            b'-' | b'0'..=b'9' if !is_in_string => break,
            _ => {}
        }
        start += 1;
    }
    let from_number = json.get(start..).unwrap_or_default();
    let is_in_number = |byte: &u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
    let (number, rest) = from_number.split_at(from_number.bytes().take_while(is_in_number).count());
    *json = rest;
    number
}

impl<'de> DeserializeSeed<'de> for &mut TapeWriter<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut TapeWriter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.push(Token::Null)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.push(Token::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.push(Token::Bool(value))
    }

    fn visit_i64<E: Error>(self, integer: i64) -> Result<(), E> {
        self.push_number(Token::Signed(integer))
    }

    fn visit_u64<E: Error>(self, integer: u64) -> Result<(), E> {
        self.push_number(Token::Unsigned(integer))
    }

    fn visit_i128<E: Error>(self, integer: i128) -> Result<(), E> {
        self.push_text(&integer.to_string(), Token::RawNumber)
    }

    fn visit_u128<E: Error>(self, integer: u128) -> Result<(), E> {
        self.push_text(&integer.to_string(), Token::RawNumber)
    }

    fn visit_f64<E: Error>(self, float: f64) -> Result<(), E> {
        self.push_number(Token::Float(float))
    }

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.push_text(text, Token::String)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let index = self.tape.tokens.len();
        self.push(Token::Null)?;
        let mut len = 0;
        while access.next_element_seed(&mut *self)?.is_some() {
            len += 1;
        }
        self.close_container(index, len, Token::Array);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let index = self.tape.tokens.len();
        self.push(Token::Null)?;
        let mut len = 0;
        let mut keys = KeyReader::default();
        while keys.advance(&mut access)? {
            let key = keys.current();
            if len == 0 && key == number::NUMBER_TOKEN && number::has_arbitrary_precision() {
                // With `arbitrary_precision`, serde_json provides the text of each number itself.
                self.source = None;
                self.tape.tokens.pop();
                return self.push_text(&access.next_value::<Key<'de>>()?, Token::RawNumber);
            }
            let text = self.append_text(key)?;
            let key_index = self.tape.tokens.len();
            self.push(Token::Null)?;
            access.next_value_seed(&mut *self)?;
            let next = self.tape.tokens.len() as u32;
            self.tape.tokens[key_index] = Token::Key { text, next };
            len += 1;
        }
        self.close_container(index, len, Token::Object);
        Ok(())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde::Deserialize;
    use serde_json::{Value, json};

    use super::*;

    pub(crate) fn buffer_json(json: &str, mode: NumberMode) -> Buffered<'_> {
        mode.deserialize(&mut serde_json::Deserializer::from_str(json))
            .unwrap()
    }

    /// Its strings and keys contain digits, quotes and backslashes, which `take_next_number` must skip.
    fn generate_value(random: &mut fastrand::Rng, depth: usize) -> Value {
        let generate_string = |random: &mut fastrand::Rng| {
            let characters = ['1', '-', '"', '\\', 'é', '\n'];
            String::from_iter((0..random.usize(..5)).filter_map(|_| random.choice(characters)))
        };
        let len = random.usize(..5);
        match random.u8(..if depth == 0 { 5 } else { 9 }) {
            0 => json!(random.bool().then(|| random.bool())),
            1 => json!(random.i64(..)),
            2 => json!(random.u64(..)),
            3 => json!((random.f64() - 0.5) * 10_f64.powi(random.i32(-30..30))),
            4 => json!(generate_string(random)),
            5 | 6 => Value::from_iter((0..len).map(|_| generate_value(random, depth - 1))),
            _ => Value::from_iter(
                (0..len).map(|_| (generate_string(random), generate_value(random, depth - 1))),
            ),
        }
    }

    #[test]
    fn random_value_round_trips_in_both_number_modes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let expected = generate_value(&mut random, 3);
            let json = expected.to_string();
            for mode in [NumberMode::Parsed, NumberMode::Raw] {
                let actual = Value::deserialize(buffer_json(&json, mode).node());
                assert_eq!(actual.unwrap(), expected);
            }
        }
    }

    #[test]
    fn raw_mode_preserves_the_text_of_floats() {
        let buffered = buffer_json(r#"[7, "\"8", 1.50e+0]"#, NumberMode::Raw);
        let Node::Array(array) = buffered.node() else {
            panic!("expected an array");
        };
        let last = array.items().last();
        assert!(matches!(
            last,
            Some(Node::Number(JsonNumber::Raw("1.50e+0")))
        ));
    }

    #[test]
    fn nested_union_shares_the_tape() {
        let outer = buffer_json("[[1]]", NumberMode::Parsed);
        let inner = NumberMode::Parsed.deserialize(outer.node()).unwrap();
        assert!(matches!(
            (&outer, &inner),
            (Buffered::Tape(left, 0), Buffered::Tape(right, 0)) if Rc::ptr_eq(left, right)
        ));
        assert!(SHARED_TAPE.take().is_none());
    }
}
