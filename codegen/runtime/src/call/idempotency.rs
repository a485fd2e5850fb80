//! The key by which a server distinguishes a retry from a new call.

use crate::runtime::api::Location;
use crate::runtime::call::Call;
use crate::runtime::util::random_bits;

/// Returns the caller's key or a random one, if the operation takes a key.
pub(crate) fn get_or_generate_key(call: &Call) -> Option<String> {
    call.operation.idempotency_key?;
    Some(find_provided_key(call).map_or_else(generate_uuid, str::to_owned))
}

/// A blank key does not count, since servers ignore it.
pub(crate) fn find_provided_key(call: &Call) -> Option<&str> {
    let name = call.operation.idempotency_key?;
    let mut extras = call.params.extra_headers.iter();
    let key = match extras.rfind(|extra| extra.name.eq_ignore_ascii_case(name)) {
        Some(extra) => &extra.value,
        None => call.params.find_value(Location::Header, name)?.as_str()?,
    };
    Some(key).filter(|key| !key.trim().is_empty())
}

/// Removes the caller's key from a call for another page, since a server would repeat its first response.
#[cfg(feature = "pagination")]
pub(crate) fn remove_provided_key(call: &mut Call) {
    if let Some(name) = call.operation.idempotency_key {
        call.params
            .clear(crate::runtime::api::Parameter::header(name));
    }
}

/// Returns a version 4 UUID, which the IETF draft recommends.
fn generate_uuid() -> String {
    let version_and_variant = (0xf << 76) | (0b11 << 62);
    let bits = (random_bits() & !version_and_variant) | (4 << 76) | (0b10 << 62);
    let mut uuid = format!("{bits:032x}");
    for index in [20, 16, 12, 8] {
        uuid.insert(index, '-');
    }
    uuid
}

#[cfg(test)]
mod tests {
    #[test]
    fn generates_distinct_version_4_uuids() {
        let [first, second] = [(); 2].map(|()| super::generate_uuid());
        assert_ne!(first, second);
        assert_eq!(
            Vec::from_iter(first.split('-').map(str::len)),
            [8, 4, 4, 4, 12]
        );
        assert!(
            &first[14..15] == "4" && "89ab".contains(&first[19..20]),
            "{first}"
        );
    }
}
