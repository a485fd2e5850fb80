//! Parses the `retry-after` and `retry-after-ms` headers.

use std::time::{Duration, SystemTime};

use http::HeaderMap;

/// Returns the delay that a response requests. Invalid values and past dates request none.
pub(crate) fn parse_retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let get_header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    if let Some(delay) = get_header("retry-after-ms").and_then(|it| parse_duration(it, 1000.0)) {
        return Some(delay);
    }
    let value = get_header("retry-after")?;
    if let Some(delay) = parse_duration(value, 1.0) {
        return Some(delay);
    }
    let date = httpdate::parse_http_date(value).ok()?;
    date.duration_since(now).ok()
}

fn parse_duration(value: &str, units_per_second: f64) -> Option<Duration> {
    // `f64::from_str` also accepts `inf` and `NaN`.
    if !value.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let amount: f64 = value.parse().ok()?;
    if amount <= 0.0 {
        return None;
    }
    Some(Duration::try_from_secs_f64(amount / units_per_second).unwrap_or(Duration::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_each_form() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(784_111_777);
        let millis = |count| Some(Duration::from_millis(count));
        for (retry_after_ms, retry_after, expected) in [
            ("250", "9", millis(250)),
            ("junk", "9", millis(9000)),
            ("", "1.5", millis(1500)),
            ("", "Sun, 06 Nov 1994 08:50:07 GMT", millis(30_000)),
            ("", "Sun, 06 Nov 1994 08:49:00 GMT", None),
            ("", "1e999", Some(Duration::MAX)),
            ("99999999999999999999999999", "", Some(Duration::MAX)),
            ("-5", "-5", None),
            ("0", "0", None),
            ("NaN", "inf", None),
        ] {
            let pairs = [
                ("retry-after-ms", retry_after_ms),
                ("retry-after", retry_after),
            ];
            let headers = HeaderMap::from_iter(
                pairs.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())),
            );
            assert_eq!(parse_retry_after(&headers, now), expected, "{pairs:?}");
        }
    }
}
