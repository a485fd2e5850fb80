//! Ids that look like the service's, but are only a serial number inside.

use std::fmt;

use serde::{Serialize, Serializer};

/// In ASCII order, so that ids sort as text the way their serial numbers do.
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const LENGTH: usize = 22;
/// The leading digits spell the serial number. The rest are noise that is derived from it.
const SERIAL_LENGTH: usize = 7;
/// Keeps the first ids from starting with a row of zeros.
const SERIAL_OFFSET: u64 = 68_329_417_003;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum IdKind {
    Store,
    Memory,
    Version,
    Request,
    Workspace,
    Key,
    KeySecret,
    FederationRule,
    ServiceAccount,
    Token,
}

impl IdKind {
    fn prefix(self) -> &'static str {
        match self {
            Self::Store => "memstore_01",
            Self::Memory => "mem_01",
            Self::Version => "memver_01",
            Self::Request => "req_01",
            Self::Workspace => "wrkspc_01",
            Self::Key => "apikey_01",
            Self::KeySecret => "test-key-not-real-",
            Self::FederationRule => "fdrl_01",
            Self::ServiceAccount => "svac_01",
            Self::Token => "test-token-not-real-",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id {
    pub serial: u64,
    pub kind: IdKind,
}

impl Id {
    /// `None` for text that no id of this kind is written as.
    pub fn parse(kind: IdKind, text: &str) -> Option<Self> {
        let digits = text.strip_prefix(kind.prefix())?.as_bytes();
        let mut number = 0;
        for digit in digits.get(..SERIAL_LENGTH)? {
            number = number * 62 + DIGITS.binary_search(digit).ok()? as u64;
        }
        let id = Self {
            serial: number.checked_sub(SERIAL_OFFSET)?,
            kind,
        };
        if id.digits() != digits {
            return None;
        }
        Some(id)
    }

    fn digits(self) -> [u8; LENGTH] {
        let mut digits = [0; LENGTH];
        let (serial, noise) = digits.split_at_mut(SERIAL_LENGTH);
        let mut rest = self.serial + SERIAL_OFFSET;
        for digit in serial.iter_mut().rev() {
            *digit = DIGITS[(rest % 62) as usize];
            rest /= 62;
        }
        let mut random = fastrand::Rng::with_seed(self.serial << 2 | self.kind as u64);
        noise.fill_with(|| DIGITS[usize::from(random.u8(..62))]);
        digits
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.kind.prefix())?;
        formatter.write_str(str::from_utf8(&self.digits()).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
