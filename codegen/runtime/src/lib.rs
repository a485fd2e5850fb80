#![doc = include_str!("../README.md")]

// A vendored copy is the module `crate::runtime` of a generated crate. Giving it the same path
// here lets one source compile in both places.
#[cfg(feature = "client")]
#[path = "mod.rs"]
pub mod runtime;

#[cfg(feature = "source")]
pub mod source;

/// Fails to compile unless the argument is this crate's version.
///
/// It matches a literal, since a `const` assertion is not evaluated after the errors that another
/// version causes. Its name and argument must stay the same in every release.
#[macro_export]
macro_rules! require_version {
    ("0.3.0") => {};
    ($expected:literal) => {
        ::std::compile_error!(::std::concat!(
            "this crate was generated for openapi-client-runtime ",
            $expected,
            " but links version 0.3.0; generate it again, with `x-rust-crate.runtime` set to the generator's version",
        ));
    };
}

#[cfg(test)]
mod tests {
    #[test]
    fn required_version_is_the_package_version() {
        let version = env!("CARGO_PKG_VERSION");
        let source = include_str!("lib.rs");
        assert!(source.contains(&format!("(\"{version}\") => {{}};")));
        assert!(source.contains(&format!("but links version {version};")));
    }
}
