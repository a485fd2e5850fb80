//! JSON that earlier releases wrote opens whole.

use std::collections::HashMap;

use anthropic_memory_stores::types::{
    Actor, DeletedMemory, DeletedMemoryStore, ErrorResponse, MemoryPage, MemoryStorePage,
    MemoryVersionPage, Precondition,
};
use serde_json::value::RawValue;
use serde_json::{Value, from_str, from_value, to_value};

#[test]
fn models_saved_by_0_1_0_open_whole() {
    assert_opens_whole(include_str!("../../fixtures/models-saved-by-0.1.0.json"));
}

#[test]
fn models_saved_by_0_2_0_open_whole() {
    assert_opens_whole(include_str!("../../fixtures/models-saved-by-0.2.0.json"));
}

fn assert_opens_whole(saved: &str) {
    let texts: HashMap<&str, &RawValue> = from_str(saved).unwrap();
    let saved: Value = from_str(saved).unwrap();
    macro_rules! check {
        ($($model:ident),*) => {$(
            let written = &saved[stringify!($model)];
            let models: Vec<$model> = from_value(written.clone()).unwrap();
            let text = texts[stringify!($model)].get();
            assert_eq!(from_str::<Vec<$model>>(text).unwrap(), models);
            assert_eq!(&to_value(models).unwrap(), written);
        )*};
    }
    check!(MemoryStorePage, MemoryPage, MemoryVersionPage, Actor);
    check!(
        DeletedMemory,
        DeletedMemoryStore,
        Precondition,
        ErrorResponse
    );
}
