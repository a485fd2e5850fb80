//! Cargo's rule for which versions are compatible.

use semver::Version;

/// The lowest release that Cargo treats as incompatible with `version`.
pub fn next_breaking_release(version: &Version) -> Version {
    match (version.major, version.minor) {
        (0, 0) => Version::new(0, 0, version.patch.saturating_add(1)),
        (0, minor) => Version::new(0, minor.saturating_add(1), 0),
        (major, _) => Version::new(major.saturating_add(1), 0, 0),
    }
}

/// Whether going from `old` to `new` allows breaking changes. A pre-release counts as the release that it leads to.
pub fn is_breaking_bump(old: &Version, new: &Version) -> bool {
    // Versions are compatible exactly when they share their next breaking release.
    next_breaking_release(new) > next_breaking_release(old)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bump_is_breaking_only_when_the_leftmost_nonzero_number_rises() {
        for (old, new, expected) in [
            ("1.2.0", "1.2.0", false),
            ("1.2.0", "1.3.0", false),
            ("1.2.0", "2.0.0", true),
            ("2.0.0", "1.9.0", false),
            ("0.1.0", "0.1.1", false),
            ("0.1.5", "0.2.0", true),
            ("0.9.0", "1.0.0", true),
            ("0.0.3", "0.0.4", true),
            ("0.0.3", "0.1.0", true),
            ("1.2.0", "1.2.1-rc.1", false),
            ("1.2.0", "1.3.0-alpha", false),
            ("1.2.0", "2.0.0-rc.1", true),
            ("0.1.0", "0.1.1-rc.1", false),
            ("0.1.0", "0.2.0-rc.1", true),
            ("0.0.3", "0.0.4-rc.1", true),
            ("1.2.1-rc.1", "1.2.1", false),
            ("1.2.1-rc.1", "1.2.2-rc.1", false),
            ("1.2.1-rc.1", "2.0.0-rc.1", true),
            ("2.0.0-rc.1", "2.0.0-rc.2", false),
            ("0.0.3-rc.1", "0.0.3", false),
            ("1.2.0+a", "1.2.0+b", false),
            ("1.2.0+a", "1.2.1-rc.1+b", false),
            ("1.2.0+b", "2.0.0+a", true),
        ] {
            let actual = is_breaking_bump(&old.parse().unwrap(), &new.parse().unwrap());
            assert_eq!(actual, expected, "{old} to {new}");
        }
    }

    #[test]
    fn next_breaking_release_has_no_pre_release_or_build_metadata() {
        for (version, expected) in [
            ("1.2.3-rc.1+a", "2.0.0"),
            ("0.2.3", "0.3.0"),
            ("0.0.3", "0.0.4"),
        ] {
            let actual = next_breaking_release(&version.parse().unwrap());
            assert_eq!(actual.to_string(), expected);
        }
    }
}
