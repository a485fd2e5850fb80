//! The fake's doubts that `GET` requests can settle. Each check is named as on the fake's first page.

use anthropic_memory_stores::reqwest::Method;
use anthropic_memory_stores::serde_json::{Value, json};
use anthropic_memory_stores::types::{
    MemoryPage, MemoryStoreId, MemoryStorePage, MemoryVersionPage,
};

use super::session::{Answer, BETA, Session, escape};

const OTHER_BETA: &str = "managed-agents-2026-04-01";
const UNRELATED_BETA: &str = "files-api-2025-04-14";
const NO_SUCH_WORKSPACE: &str = "wrkspc_01AAAAAAAAAAAAAAAAAAAAAA";
const FULL_PAGE: usize = 20;

pub async fn of_workspace(session: &mut Session) {
    let list = "?limit=1";
    let two_betas = format!("{BETA},no-such-beta-2000-01-01");
    let refusals = [
        (
            "An unknown query parameter",
            400,
            session.get("?no_such_parameter=1"),
        ),
        (
            "A repeated query parameter",
            400,
            session.get("?limit=1&limit=2"),
        ),
        (
            "Two credentials",
            401,
            session.get(list).header("x-api-key", &session.target.key),
        ),
        (
            "A key or token tied to one workspace names another",
            404,
            session
                .bare(Method::GET, list)
                .header("anthropic-beta", BETA)
                .header("anthropic-workspace-id", NO_SUCH_WORKSPACE),
        ),
        (
            "Neither required beta",
            400,
            session.with_betas(Method::GET, list, UNRELATED_BETA),
        ),
        (
            "Any other beta value",
            200,
            session.with_betas(Method::GET, list, &two_betas),
        ),
    ];
    for (check, status, request) in refusals {
        session
            .expect::<MemoryStorePage>(check, status, request)
            .await;
    }

    let first = session.send::<MemoryStorePage>(session.get(list)).await;
    let request = session.get("?limit=1&page=");
    let empty = session.send::<MemoryStorePage>(request).await;
    let expected = "the first page";
    let is_first = empty.items().first().map(id) == first.items().first().map(id);
    let found = empty.shows(|_| if is_first { expected } else { "another page" }.to_owned());
    session.report.compare("An empty `page`", expected, &found);

    let request = session.get("?created_at%5Bgte%5D=2200-01-01T00%3A00%3A00Z");
    let last = session.send::<MemoryStorePage>(request).await;
    let found = last.shows(|page| presence(page.get("next_page")).to_owned());
    session
        .report
        .compare("`next_page` of a last page", "left out", &found);
}

pub async fn of_store(session: &mut Session, store: &MemoryStoreId) {
    let memories = format!("/{}/memories", escape(store));
    for (check, query) in [
        (
            "`depth=0` beside `path_prefix`",
            "depth=0&path_prefix=%2Fa%2F",
        ),
        (
            "A `path_prefix` that does not end in `/`",
            "path_prefix=%2Fa",
        ),
        (
            "A `path_prefix` that does not start with `/`",
            "path_prefix=a%2F",
        ),
    ] {
        let request = session.get(&format!("{memories}?{query}"));
        session.expect::<MemoryPage>(check, 400, request).await;
    }

    let request = session.get(&format!("{memories}?limit=100"));
    let page = session.send::<MemoryPage>(request).await;
    let found = page.shows(|page| match page.get("prefixes") {
        Some(prefixes) if *prefixes == json!([]) => "has `\"prefixes\": []`".to_owned(),
        other => format!("`prefixes` is {}", presence(other)),
    });
    let expected = "has `\"prefixes\": []`";
    session
        .report
        .compare("A page of memories", expected, &found);

    order(session, &page);
    full_view(session, &memories, &page).await;
    cursors(session, store).await;
    authors(session, store).await;
}

fn order(session: &mut Session, page: &Answer) {
    let check = "The order of memories";
    if page.items().len() < 2 {
        return session.report.skip(check);
    }
    let paths = page.items().iter().map(|memory| memory["path"].as_str());
    let expected = "by the bytes of their paths";
    let found = if paths.is_sorted() {
        expected
    } else {
        "another order"
    };
    session.report.compare(check, expected, found);
}

async fn full_view(session: &mut Session, memories: &str, basic: &Answer) {
    let check = "`limit` of 21 to 100 with `view=full`";
    if basic.items().len() <= FULL_PAGE {
        return session.report.skip(check);
    }
    let request = session.get(&format!("{memories}?limit=21&view=full"));
    let page = session.send::<MemoryPage>(request).await;
    let found = page.shows(|_| format!("{} items", page.items().len()));
    session
        .report
        .compare(check, &format!("{FULL_PAGE} items"), &found);
}

async fn cursors(session: &mut Session, store: &MemoryStoreId) {
    let (other_list, other_beta) = (
        "A cursor from another list",
        "A cursor obtained under the other beta",
    );
    let store = escape(store);
    let request = session.get(&format!("/{store}/memories?limit=1"));
    let page = session.send::<MemoryPage>(request).await;
    let Some(cursor) = page.json["next_page"].as_str().map(escape) else {
        session.report.skip(other_list);
        return session.report.skip(other_beta);
    };

    let request = session.get(&format!("/{store}/memory_versions?page={cursor}"));
    session
        .expect::<MemoryVersionPage>(other_list, 400, request)
        .await;
    let path = format!("/{store}/memories?limit=1&page={cursor}");
    let request = session.with_betas(Method::GET, &path, OTHER_BETA);
    session.expect::<MemoryPage>(other_beta, 400, request).await;
}

async fn authors(session: &mut Session, store: &MemoryStoreId) {
    let check = "Filters on two kinds of author at once";
    let versions = format!("/{}/memory_versions", escape(store));
    let page = session
        .send::<MemoryVersionPage>(session.get(&versions))
        .await;
    let mut authors = page.items().iter().map(|version| &version["created_by"]);
    let Some(key_id) = authors.find_map(|author| author["api_key_id"].as_str()) else {
        return session.report.skip(check);
    };

    let query = format!(
        "api_key_id={}&session_id=sesn_01AAAAAAAAAAAAAAAAAAAAAA",
        escape(key_id)
    );
    let request = session.get(&format!("{versions}?{query}"));
    let page = session.send::<MemoryVersionPage>(request).await;
    let found = page.shows(|_| format!("{} items", page.items().len()));
    session.report.compare(check, "0 items", &found);
}

fn id(item: &Value) -> &Value {
    &item["id"]
}

fn presence(value: Option<&Value>) -> &'static str {
    match value {
        None => "left out",
        Some(Value::Null) => "null",
        Some(_) => "set",
    }
}
