use fastapi_client::ErrorKind;

use crate::{block_on, django_builder, fastapi_builder};

#[test]
fn client_credentials_go_to_the_token_url_of_the_document() {
    let builder = fastapi_builder().client_credentials("test-client", "test-secret");
    let client = builder.build().unwrap();
    assert_eq!(block_on(client.find_notes("None such")).unwrap(), []);

    let builder = fastapi_builder().client_credentials("test-client", "wrong");
    let error = block_on(builder.build().unwrap().find_notes("None such")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Credential);
    assert!(error.to_string().contains("Unknown client."), "{error}");
}

#[test]
fn three_credentials_and_a_cookie_arrive_together() {
    let builder = fastapi_builder().key_credential("k").app_id_credential("a");
    let client = builder.session_credential("s/1==").build().unwrap();
    let caller = client.get_caller().theme("dark").blocking().unwrap();
    assert_eq!(
        [caller.key, caller.app_id, caller.session],
        ["k", "a", "s/1=="]
    );
    assert_eq!(caller.theme.as_deref(), Some("dark"));

    let call = client.get_caller().theme("x; session=other");
    assert_eq!(call.blocking().unwrap().session, "s/1==");
}

#[test]
fn an_authorization_header_stands_in_for_the_key() {
    let visitor = django_builder().anonymous().build().unwrap();
    let error = visitor.books_list().blocking().unwrap_err();
    assert_eq!(error.status().unwrap(), 401);

    let login = visitor.login_create("tester", "test-password");
    let token = login.blocking().unwrap().token;
    let builder = django_builder().header("Authorization", format!("Token {token}"));
    builder.build().unwrap().books_list().blocking().unwrap();
}
