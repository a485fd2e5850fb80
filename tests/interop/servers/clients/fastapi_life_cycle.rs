use fastapi_client::File;

use crate::{block_on, fastapi, fastapi_builder};

#[test]
fn a_note_is_created_changed_and_deleted() {
    let client = fastapi();
    block_on(async {
        let create = client.create_note("Plan").body("Go.").tags(["a", "b"]);
        let note = create.await.unwrap();
        assert_eq!(note.body.as_deref(), Some("Go."));
        assert_eq!(client.get_note(note.id).await.unwrap(), note);

        let changed = client.update_note(note.id).body_null().await.unwrap();
        assert_eq!((changed.title.as_str(), &changed.body), ("Plan", &None));
        assert_eq!(client.find_notes("Plan").await.unwrap(), [changed]);

        client.delete_note(note.id).await.unwrap();
        let error = client.get_note(note.id).await.unwrap_err();
        assert_eq!(error.status().unwrap(), 404);
        assert!(error.to_string().contains("No such note."), "{error}");
    });
}

#[test]
fn a_wrong_token_is_refused() {
    let client = fastapi_builder().api_key("wrong").build().unwrap();
    let error = client.find_notes("Plan").blocking().unwrap_err();
    assert_eq!(error.status().unwrap(), 401);
}

#[test]
fn a_validation_error_has_its_detail() {
    let error = fastapi()
        .create_note("Plan")
        .header("content-type", "text/plain");
    let error = error.blocking().unwrap_err();
    assert_eq!(error.status().unwrap(), 422);
    assert_eq!(error.detail().unwrap().detail.as_ref().unwrap().len(), 1);
}

#[test]
fn text_arrives_as_it_was_given() {
    let texts = ["a;b=c,d ?#%+é", "x&y=z", "1+1, 2"];
    let in_url = fastapi().echo_url(texts[0]).word(texts[1..].to_vec());
    assert_eq!(in_url.blocking().unwrap(), texts);
    let in_form = fastapi().echo_form(texts[0]).word(texts[1..].to_vec());
    assert_eq!(in_form.blocking().unwrap(), texts);
}

#[test]
fn files_are_uploaded() {
    let file = File::new("a.bin", vec![0xff; 100_000]);
    let upload = fastapi().upload_file(file).caption("é");
    let receipt = upload.blocking().unwrap();
    assert_eq!(receipt.name.as_deref(), Some("a.bin"));
    assert_eq!(receipt.caption.as_deref(), Some("é"));
    assert_eq!(receipt.size, 100_000);

    let receipt = fastapi().upload_bytes([0, 1, 2]).blocking().unwrap();
    assert_eq!(receipt.size, 3);
}

#[test]
fn a_create_whose_reply_is_a_503_is_sent_again_and_takes_effect_once() {
    let client = fastapi();
    let note = client.create_note("flaky").blocking().unwrap();
    assert_eq!(client.find_notes("flaky").blocking().unwrap(), [note]);
}

#[test]
fn an_unchanged_note_is_none() {
    let client = fastapi();
    let id = client.create_note("Cached").blocking().unwrap().id;
    let first = client.get_note_if_changed(id).send().blocking().unwrap();
    let etag = first.headers()["etag"].to_str().unwrap();
    let again = client.get_note_if_changed(id).if_none_match(etag);
    assert_eq!(again.clone().blocking().unwrap(), None);

    let changed = client.update_note(id).body("New.").blocking().unwrap();
    assert_eq!(again.blocking().unwrap(), Some(changed));
}

#[test]
fn text_is_read_in_its_character_set() {
    assert_eq!(fastapi().get_latin1().blocking().unwrap(), "café");
}
