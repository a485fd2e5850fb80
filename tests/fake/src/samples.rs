//! Made-up stores for demos.

use chrono::{DateTime, TimeDelta, Utc};

use crate::{Author, Fake, NewStore};

struct TeamStore {
    name: &'static str,
    description: &'static str,
    team: &'static str,
}

struct User {
    name: &'static str,
    locale: &'static str,
}

const TEAM_STORES: [TeamStore; 15] = [
    TeamStore {
        name: "Support playbook",
        description: "How past tickets were solved, by product area.",
        team: "support",
    },
    TeamStore {
        name: "Incident notes",
        description: "Causes and fixes of outages. Read before paging anyone.",
        team: "platform",
    },
    TeamStore {
        name: "Code review conventions",
        description: "What reviewers here ask for again and again.",
        team: "platform",
    },
    TeamStore {
        name: "Release checklist",
        description: "",
        team: "platform",
    },
    TeamStore {
        name: "Glossaire français",
        description: "Termes retenus pour l’interface et l’aide en ligne.",
        team: "localization",
    },
    TeamStore {
        name: "Übersetzungsregeln",
        description: "Anrede, Zahlenformate und feste Begriffe.",
        team: "localization",
    },
    TeamStore {
        name: "顧客対応メモ",
        description: "よくある質問と、その回答の例。",
        team: "support",
    },
    TeamStore {
        name: "Sales call summaries",
        description: "One folder for each account.",
        team: "sales",
    },
    TeamStore {
        name: "Brand voice ✍️",
        description: "Words we use, words we avoid, and why.",
        team: "marketing",
    },
    TeamStore {
        name: "Data warehouse map",
        description: "Which table answers which question.",
        team: "analytics",
    },
    TeamStore {
        name: "Onboarding answers",
        description: "Things that new colleagues asked in their first month.",
        team: "people",
    },
    TeamStore {
        name: "Q3 pricing research",
        description: "Competitors' plans and what customers said of them.",
        team: "sales",
    },
    TeamStore {
        name: "Flaky tests",
        description: "Tests that fail by chance, with the suspected cause.",
        team: "platform",
    },
    TeamStore {
        name: "База знаний",
        description: "Ответы на частые вопросы клиентов.",
        team: "support",
    },
    TeamStore {
        name: "Scratch",
        description: "",
        team: "analytics",
    },
];

const USERS: [User; 15] = [
    User {
        name: "Amara Okafor",
        locale: "en-NG",
    },
    User {
        name: "Björn Lindqvist",
        locale: "sv-SE",
    },
    User {
        name: "Chloé Marchand",
        locale: "fr-FR",
    },
    User {
        name: "Diego Muñoz",
        locale: "es-MX",
    },
    User {
        name: "Eleni Παπαδάκη",
        locale: "el-GR",
    },
    User {
        name: "Farah Haddad",
        locale: "ar-LB",
    },
    User {
        name: "Grace Whitfield",
        locale: "en-GB",
    },
    User {
        name: "佐藤 花子",
        locale: "ja-JP",
    },
    User {
        name: "İpek Yılmaz",
        locale: "tr-TR",
    },
    User {
        name: "João Ribeiro",
        locale: "pt-BR",
    },
    User {
        name: "김민준",
        locale: "ko-KR",
    },
    User {
        name: "Łucja Wróbel",
        locale: "pl-PL",
    },
    User {
        name: "Meera Iyer",
        locale: "en-IN",
    },
    User {
        name: "Nguyễn Văn An",
        locale: "vi-VN",
    },
    User {
        name: "Owen Gallagher",
        locale: "en-US",
    },
];

pub(crate) fn add_to(fake: &Fake, now: DateTime<Utc>) {
    // How many stores are left to add, which sets the age of the next one.
    let mut age = 45;
    let mut add = |store: NewStore| {
        // Uneven steps, so that the times do not all look alike.
        let before = TimeDelta::hours(52 * age) + TimeDelta::microseconds(age * age * 7_654_321);
        let mut store = store.created_at(now.checked_sub_signed(before).unwrap_or(now));
        if age % 14 == 0 {
            store = store.archived();
        }
        age -= 1;
        fake.add_store(store)
    };
    for (index, (user, team)) in USERS.iter().zip(&TEAM_STORES).enumerate() {
        let number = index + 1;
        let preferences_id = add(preferences(user, number));
        if number.is_multiple_of(3) {
            add_memories(fake, &preferences_id);
        }
        add(team_store(team));
        add(projects(user));
    }
}

fn preferences(user: &User, number: usize) -> NewStore {
    let id = format!("u_{}", 35 + number);
    let tier = if number.is_multiple_of(4) {
        "pro"
    } else {
        "free"
    };
    NewStore::new(format!("Preferences of {}", user.name))
        .description("Tone, units and habits to respect in every reply.")
        .metadata([
            ("user", id.as_str()),
            ("locale", user.locale),
            ("tier", tier),
        ])
}

fn projects(user: &User) -> NewStore {
    NewStore::new(format!("Projects of {}", user.name))
        .description("Goals, decisions and open ends.")
}

fn team_store(store: &TeamStore) -> NewStore {
    NewStore::new(store.name)
        .description(store.description)
        .metadata([("team", store.team)])
}

/// One memory by each kind of author.
fn add_memories(fake: &Fake, store_id: &str) {
    let add = |author, path, content| {
        fake.add_memory_by(&author, store_id, path, content)
            .expect("the samples keep to the rules");
    };
    add(
        Author::ApiKey(Fake::API_KEY_ID.into()),
        "/profile.md",
        "Works in UTC+1 and prefers meetings before noon.\n",
    );
    add(
        Author::Session("sesn_01SampleAgentSession0000".into()),
        "/preferences/tone.md",
        "Short answers, with the conclusion first.\n",
    );
    add(
        Author::User("user_01SampleConsoleUser00000".into()),
        "/preferences/units.md",
        "Metric units, °C, and prices in €.\n",
    );
    add(
        Author::ServiceAccount("svac_01SampleServiceAccount00".into()),
        "/projects/café app/status.md",
        "The beta is out. Next: offline mode.\n",
    );
}
