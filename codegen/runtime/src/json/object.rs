//! Deserializes and serializes generated structs.
//!
//! serde's derives would repeat this code in every struct, and dominate a generated crate's compile
//! time. With this module, a struct only maps keys to fields.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::runtime::json::context;
use crate::runtime::json::lenient::Lenient;
use crate::runtime::json::string::{self, KeyReader};
use crate::runtime::json::string_map::StringMap;
use crate::runtime::json::tag::Tag;
use crate::runtime::json::time::TimeContainer;

/// A struct that is a JSON object. It is deserialized by assigning to the fields of its default value.
#[doc(hidden)] // Keeps its impls out of the rustdoc of generated models.
pub trait Object: Default {
    /// The required keys.
    const REQUIRED: &'static [&'static str];

    /// Deserializes the value of `key` into its field.
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error>;

    /// Runs after the last field has been deserialized.
    fn finish(&mut self) {}
}

/// Deserializes a struct.
#[inline]
pub fn read<'de, T: Object, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    // The caller may move the result into a `Box`.
    context::charge_memory(size_of::<T>())?;
    // The visitor mutates it, since each layer of the deserializer would copy a returned value.
    let mut object = T::default();
    // Requesting a newtype unwraps `Lenient`, which would accept null as an empty map.
    deserializer.deserialize_newtype_struct("Object", ObjectVisitor(&mut object))?;
    Ok(object)
}

/// Unwraps a required field of a draft, or returns the error for a missing `key`.
pub fn require_field<T, E: de::Error>(field: Option<T>, key: &'static str) -> Result<T, E> {
    field.ok_or_else(|| E::missing_field(key))
}

/// Restores the order of `extra` after calls of [`FieldReader::read_extra_string`].
pub fn sort_extra(extra: &mut StringMap) {
    extra.sort();
}

struct ObjectVisitor<'a, T>(&'a mut T);

impl<'de, T: Object> Visitor<'de> for ObjectVisitor<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let mut reader = FieldReader {
            map,
            present: IndexSet::default(),
            extra_count: 0,
        };
        let mut keys = KeyReader::default();
        while keys.advance(&mut reader.map)? {
            if let Err(error) = self.0.read(keys.current(), &mut reader) {
                context::record_error_key(keys.current());
                return Err(error);
            }
        }
        self.0.finish();
        match reader.present.find_first_missing(T::REQUIRED.len()) {
            Some(index) => Err(de::Error::missing_field(T::REQUIRED[index])),
            None => Ok(()),
        }
    }
}

/// The indexes of the required keys that the input contains.
#[derive(Default)]
struct IndexSet {
    first_64: u64,
    overflow: Option<BTreeSet<usize>>,
}

impl IndexSet {
    #[inline]
    fn insert(&mut self, index: usize) {
        if index < 64 {
            self.first_64 |= 1 << index;
        } else {
            self.overflow.get_or_insert_default().insert(index);
        }
    }

    #[inline]
    fn find_first_missing(&self, count: usize) -> Option<usize> {
        let first = self.first_64.trailing_ones() as usize;
        let is_missing = |index: &usize| {
            self.overflow
                .as_ref()
                .is_none_or(|overflow| !overflow.contains(index))
        };
        (first..count).find(is_missing)
    }
}

/// Deserializes the value of the current key.
pub struct FieldReader<A> {
    map: A,
    present: IndexSet,
    extra_count: usize,
}

impl<'de, A: MapAccess<'de>> FieldReader<A> {
    #[inline]
    fn read_value<T: Deserialize<'de>>(&mut self) -> Result<T, A::Error> {
        self.map.next_value_seed(Lenient(PhantomData))
    }

    fn read_extra_value<T: Deserialize<'de>>(&mut self) -> Result<T, A::Error> {
        context::charge_memory(context::estimate_map_growth(
            self.extra_count,
            size_of::<T>(),
        ))?;
        self.extra_count += 1;
        self.read_value()
    }

    /// Marks the key at `index` of [`Object::REQUIRED`] as present.
    #[inline]
    pub fn required(&mut self, index: usize) -> &mut Self {
        self.present.insert(index);
        self
    }

    /// Deserializes the value into `field`.
    #[inline]
    pub fn read<T: Deserialize<'de>>(&mut self, field: &mut T) -> Result<(), A::Error> {
        self.map.next_value_seed(Lenient(AssignSeed(field)))
    }

    /// Deserializes a required field of a draft, the substitute for a struct that may not implement `Default`.
    #[inline]
    pub fn read_some<T: Deserialize<'de>>(
        &mut self,
        field: &mut Option<T>,
    ) -> Result<(), A::Error> {
        *field = Some(self.read_value()?);
        Ok(())
    }

    /// Like `read`, but leaves `field` empty if the value is null.
    #[inline]
    pub fn read_or_empty<T: Deserialize<'de> + Default>(
        &mut self,
        field: &mut T,
    ) -> Result<(), A::Error> {
        if let Some(value) = self.read_value()? {
            *field = value;
        }
        Ok(())
    }

    /// Deserializes a time or a collection of times.
    #[inline]
    pub fn read_times<T: TimeContainer>(&mut self, field: &mut T) -> Result<(), A::Error> {
        *field = T::from_wrapped(self.read_value()?);
        Ok(())
    }

    /// Deserializes a tag, and allocates only if it differs from the fixed value in `field`.
    #[inline]
    pub fn read_tag(&mut self, field: &mut Tag) -> Result<(), A::Error> {
        self.map.next_value_seed(TagSeed(field))
    }

    /// Adds an additional property to `extra`.
    #[inline]
    pub fn read_extra<T: Deserialize<'de>>(
        &mut self,
        key: &str,
        extra: &mut impl Extend<(String, T)>,
    ) -> Result<(), A::Error> {
        extra.extend([(key.to_owned(), self.read_extra_value()?)]);
        Ok(())
    }

    /// Like `read_extra`, for times or collections of times.
    pub fn read_extra_times<T: TimeContainer>(
        &mut self,
        key: &str,
        extra: &mut impl Extend<(String, T)>,
    ) -> Result<(), A::Error> {
        extra.extend([(key.to_owned(), T::from_wrapped(self.read_extra_value()?))]);
        Ok(())
    }

    /// Like `read_extra`, for strings. [`Object::finish`] must call [`sort_extra`], which avoids quadratic insertion time.
    #[inline]
    pub fn read_extra_string(&mut self, key: &str, extra: &mut StringMap) -> Result<(), A::Error> {
        extra.push(key, self.read_extra_value::<String>()?);
        Ok(())
    }
}

/// Deserializes a value directly into the referenced field.
struct AssignSeed<'a, T>(&'a mut T);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for AssignSeed<'_, T> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        *self.0 = T::deserialize(deserializer)?;
        Ok(())
    }
}

struct TagSeed<'a>(&'a mut Tag);

impl<'de> DeserializeSeed<'de> for TagSeed<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        string::read(deserializer, |string| {
            if *self.0 != string {
                self.0.0 = Cow::Owned(string.to_owned());
            }
            Ok(())
        })
    }
}

thread_local! {
    /// serde cannot pass a setting down through arrays, unions and user-defined types.
    static OMITS_READ_ONLY: Cell<bool> = const { Cell::new(false) };
}

/// Serializes the wrapped value without its `readOnly` fields, at any depth.
pub struct Writable<T>(pub T);

impl<T: Serialize> Serialize for Writable<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Restore(bool);

        impl Drop for Restore {
            fn drop(&mut self) {
                OMITS_READ_ONLY.set(self.0);
            }
        }

        let _restore = Restore(OMITS_READ_ONLY.replace(true));
        self.0.serialize(serializer)
    }
}

/// Serializes a struct's fields, and defers the first error to [`Self::end`].
pub struct FieldWriter<S: Serializer> {
    map: Result<S::SerializeMap, S::Error>,
}

impl<S: Serializer> FieldWriter<S> {
    /// Starts an object.
    pub fn new(serializer: S) -> Self {
        Self {
            map: serializer.serialize_map(None),
        }
    }

    /// Whether to serialize `readOnly` fields, which is false inside [`Writable`].
    pub fn includes_read_only(&self) -> bool {
        !OMITS_READ_ONLY.get()
    }

    /// Serializes a field.
    pub fn write(&mut self, key: &str, value: &impl Serialize) {
        if let Ok(map) = &mut self.map
            && let Err(error) = map.serialize_entry(key, value)
        {
            self.map = Err(error);
        }
    }

    /// Serializes a field unless it is `None`.
    pub fn write_some(&mut self, key: &str, value: &Option<impl Serialize>) {
        if let Some(value) = value {
            self.write(key, value);
        }
    }

    /// Serializes the additional properties in `extra`, and ends the object.
    pub fn end(
        mut self,
        extra: impl IntoIterator<Item = (impl AsRef<str>, impl Serialize)>,
    ) -> Result<S::Ok, S::Error> {
        for (key, value) in extra {
            self.write(key.as_ref(), &value);
        }
        self.map?.end()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json, to_value};

    use super::*;
    use crate::runtime::json::context::tests::decode_json;

    #[derive(Debug, Default)]
    struct Pet {
        id: i64,
        names: Vec<String>,
        extra: BTreeMap<String, Value>,
    }

    impl Object for Pet {
        const REQUIRED: &'static [&'static str] = &["id"];

        fn read<'de, A: MapAccess<'de>>(
            &mut self,
            key: &str,
            value: &mut FieldReader<A>,
        ) -> Result<(), A::Error> {
            match key {
                "id" => value.required(0).read(&mut self.id),
                "names" => value.read_or_empty(&mut self.names),
                _ => value.read_extra(key, &mut self.extra),
            }
        }
    }

    crate::runtime::json::macros::object_impls!(Pet);

    impl Serialize for Pet {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut fields = FieldWriter::new(serializer);
            if fields.includes_read_only() {
                fields.write("id", &self.id);
            }
            fields.write("names", &self.names);
            fields.end(&self.extra)
        }
    }

    #[test]
    fn round_trips_fields_and_additional_properties() {
        let pet: Pet = decode_json(r#"{"id": 1.0, "names": null, "a": [2]}"#, u64::MAX).unwrap();
        assert_eq!(
            to_value(pet).unwrap(),
            json!({"id": 1, "names": [], "a": [2]})
        );
    }

    #[test]
    fn error_names_the_path_and_the_cause() {
        for (json, expected) in [
            ("[{}]", "[0]: missing field `id`"),
            ("[null]", "[0]: invalid type: null, expected an object"),
            (r#"[{"id": 1, "names": [2]}]"#, "[0].names[0]: invalid type"),
        ] {
            let error = decode_json::<Vec<Pet>>(json, u64::MAX).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn writable_omits_read_only_fields_only_within_itself() {
        let pets = (Writable([Pet::default()]), Pet::default());
        let expected = json!([[{"names": []}], {"id": 0, "names": []}]);
        assert_eq!(to_value(pets).unwrap(), expected);
    }

    #[test]
    fn finds_missing_index_on_either_side_of_64() {
        for missing in [0, 63, 64, 69, 70] {
            let mut present = IndexSet::default();
            for index in (0..70).filter(|index| *index != missing) {
                present.insert(index);
            }
            assert_eq!(
                present.find_first_missing(70),
                (missing < 70).then_some(missing)
            );
        }
    }
}
