use reqwest::{Method, Request};

use crate::runtime::api::SchemeKind;
use crate::runtime::auth::redact;
use crate::runtime::auth::secret::Secret;

fn build_request(secret: &Secret) -> Request {
    let mut request = Request::new(Method::GET, "http://127.0.0.1/?a=b".parse().unwrap());
    secret.apply_to(&mut request);
    request
}

/// The example of RFC 7617.
#[test]
fn basic_credentials_are_encoded_and_redacted() {
    for secret in [
        Secret::basic("Aladdin", "open sesame").unwrap(),
        Secret::new("Aladdin:open sesame\n", SchemeKind::Basic).unwrap(),
    ] {
        let header = "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==";
        assert_eq!(build_request(&secret).headers()["authorization"], header);
        assert_eq!(
            secret.redact(&format!("{header} is Aladdin with open sesame").into_bytes()),
            b"Basic [redacted] is Aladdin with [redacted]"
        );
    }
    assert!(Secret::basic("a:b", "c").is_err());
    assert!(Secret::new("no colon", SchemeKind::Basic).is_err());
}

#[test]
fn a_key_can_go_in_a_header_or_the_query() {
    let in_header = Secret::new("k&y", SchemeKind::Header("x-key")).unwrap();
    assert_eq!(build_request(&in_header).headers()["x-key"], "k&y");
    let in_query = Secret::new("k&y", SchemeKind::Query("key")).unwrap();
    assert_eq!(
        build_request(&in_query).url().query(),
        Some("a=b&key=k%26y")
    );
}

#[test]
fn any_secret_is_redacted_in_its_json_and_url_encodings() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let middle = (0..8).filter_map(|_| random.choice(br#"ab25u/+="%&# \"#));
        let secret = format!("k{}z", String::from_iter(middle.map(|byte| *byte as char)));
        let json = serde_json::to_string(&secret).unwrap();
        let all = percent_encoding::NON_ALPHANUMERIC;
        let in_url = percent_encoding::utf8_percent_encode(&secret, all).to_string();
        for echo in [&secret, &json[1..json.len() - 1], &in_url] {
            let text = format!("é {echo} é");
            assert_eq!(
                redact::redact_secret(text.as_bytes(), &secret),
                "é [redacted] é".as_bytes(),
                "{secret} as {echo}"
            );
        }
    }
}
