//! Macros that implement the traits which all models of one kind share.
//!
//! They use absolute paths, since a spec may have a schema called `Result` or `String`.

/// Implements `Deserialize` for an `Object`.
#[doc(hidden)]
#[macro_export]
macro_rules! __object_impls {
    ($model:ty) => {
        impl<'de> ::serde::Deserialize<'de> for $model {
            #[inline]
            fn deserialize<__D: ::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::std::result::Result<Self, __D::Error> {
                $crate::runtime::json::object::read(deserializer)
            }
        }
    };
}

/// Implements conversions, comparisons and serde for an id or an enum that has `as_str` and `From<&str>`.
#[doc(hidden)]
#[macro_export]
macro_rules! __string_impls {
    ($model:ty) => {
        impl ::std::convert::From<::std::string::String> for $model {
            fn from(value: ::std::string::String) -> Self {
                Self::from(value.as_str())
            }
        }

        impl ::std::convert::From<&::std::string::String> for $model {
            fn from(value: &::std::string::String) -> Self {
                Self::from(value.as_str())
            }
        }

        impl ::std::convert::From<&$model> for $model {
            fn from(value: &Self) -> Self {
                value.clone()
            }
        }

        impl ::std::convert::From<$model> for ::std::string::String {
            fn from(value: $model) -> Self {
                value.as_str().to_owned()
            }
        }

        impl ::std::str::FromStr for $model {
            type Err = ::std::convert::Infallible;

            fn from_str(value: &str) -> ::std::result::Result<Self, ::std::convert::Infallible> {
                ::std::result::Result::Ok(Self::from(value))
            }
        }

        impl ::std::convert::AsRef<str> for $model {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl ::std::cmp::PartialEq for $model {
            fn eq(&self, other: &Self) -> bool {
                self.as_str() == other.as_str()
            }
        }

        impl ::std::cmp::Eq for $model {}

        impl ::std::hash::Hash for $model {
            fn hash<__H: ::std::hash::Hasher>(&self, state: &mut __H) {
                ::std::hash::Hash::hash(self.as_str(), state);
            }
        }

        impl ::std::cmp::PartialEq<&str> for $model {
            fn eq(&self, other: &&str) -> bool {
                self.as_str() == *other
            }
        }

        impl ::std::cmp::PartialEq<::std::string::String> for $model {
            fn eq(&self, other: &::std::string::String) -> bool {
                self.as_str() == other.as_str()
            }
        }

        impl ::std::fmt::Display for $model {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $model {
            #[inline]
            fn deserialize<__D: ::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::std::result::Result<Self, __D::Error> {
                $crate::runtime::json::string::read_from(deserializer)
            }
        }

        impl ::serde::Serialize for $model {
            fn serialize<__S: ::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::std::result::Result<__S::Ok, __S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    };
}

/// Implements the string methods and traits for a newtype around `IdString`.
#[doc(hidden)]
#[macro_export]
macro_rules! __id_impls {
    ($model:ty) => {
        impl $model {
            /// Returns the id as a string.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl ::std::convert::From<&str> for $model {
            #[inline]
            fn from(value: &str) -> Self {
                Self(value.into())
            }
        }

        impl ::std::default::Default for $model {
            #[inline]
            fn default() -> Self {
                Self(::std::default::Default::default())
            }
        }

        impl ::std::borrow::Borrow<str> for $model {
            fn borrow(&self) -> &str {
                self.as_str()
            }
        }

        impl ::std::cmp::PartialEq<str> for $model {
            fn eq(&self, other: &str) -> bool {
                self.as_str() == other
            }
        }

        impl ::std::cmp::PartialEq<$model> for str {
            fn eq(&self, other: &$model) -> bool {
                self == other.as_str()
            }
        }

        impl ::std::cmp::PartialEq<$model> for &str {
            fn eq(&self, other: &$model) -> bool {
                *self == other.as_str()
            }
        }

        $crate::runtime::json::macros::string_impls!($model);
    };
}

/// Implements `Deserialize` and `Serialize` for a newtype by delegating to its field.
#[doc(hidden)]
#[macro_export]
macro_rules! __wrapper_impls {
    ($model:ty) => {
        impl<'de> ::serde::Deserialize<'de> for $model {
            #[inline]
            fn deserialize<__D: ::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::std::result::Result<Self, __D::Error> {
                $crate::runtime::json::lenient::read_recursive(deserializer).map(Self)
            }
        }

        impl ::serde::Serialize for $model {
            fn serialize<__S: ::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::std::result::Result<__S::Ok, __S::Error> {
                ::serde::Serialize::serialize(&self.0, serializer)
            }
        }
    };
}

pub use {
    __id_impls as id_impls, __object_impls as object_impls, __string_impls as string_impls,
    __wrapper_impls as wrapper_impls,
};
