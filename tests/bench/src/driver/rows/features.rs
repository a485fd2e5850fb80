//! Single features, each at its usual size and at ten times that.

use bench::job::{FeatureWork, PagingStyle, Work};

use super::{Group, Row, Subject, with_commas};
use crate::client::Scenario;
use crate::figure::Metric;

const SERVICE: Group = Group {
    name: "service",
    heading: "Scoped clients and middleware",
    rival: "Official SDK",
    runs: 21,
};

const FEATURES: Group = Group {
    name: "features",
    heading: "Features of other APIs",
    rival: "reqwest and serde",
    runs: 21,
};

const SCALES: [usize; 2] = [1, 10];

pub fn rows(divisor: usize) -> Vec<Row> {
    let calls = 3_000 / divisor;
    let mut rows = Vec::new();
    let mut add = |group: Group, name: String, title: String, work, calls| {
        let subject = Subject::Client(Scenario::repeat(work, calls));
        rows.push(group.row(&name, &title, subject, Metric::CpuPerItem));
    };
    for scale in SCALES {
        let tenants = 100 * scale;
        let title = format!(
            "Scope a client and get a store, {} tenants",
            with_commas(tenants)
        );
        add(
            SERVICE,
            format!("scoped-{scale}x"),
            title,
            Work::GetStoreScoped { tenants },
            calls,
        );
    }
    for layers in SCALES {
        let noun = if layers == 1 { "layer" } else { "layers" };
        let title = format!("Get a store through {layers} {noun}");
        add(
            SERVICE,
            format!("middleware-{layers}x"),
            title,
            Work::GetStoreThroughLayers { layers },
            calls,
        );
    }
    for scale in SCALES {
        let count = 100 * scale;
        let title = format!("Read untagged unions, {} a reply", with_commas(count));
        let work = Work::Feature(FeatureWork::ListEvents { count });
        add(
            FEATURES,
            format!("unions-{scale}x"),
            title,
            work,
            calls / 10 / scale,
        );
    }
    for scale in SCALES {
        let fields = 20 * scale;
        let title = format!("Send a form of {fields} fields");
        let work = Work::Feature(FeatureWork::SubmitForm { fields });
        add(
            FEATURES,
            format!("form-{scale}x"),
            title,
            work,
            calls / scale,
        );
    }
    for megabytes in SCALES {
        let title = format!("Upload a file of {megabytes} MB as multipart");
        let work = Work::Feature(FeatureWork::Upload {
            bytes: megabytes * 1_000_000,
        });
        add(
            FEATURES,
            format!("multipart-{megabytes}x"),
            title,
            work,
            calls / 30 / megabytes,
        );
    }
    for scale in SCALES {
        let (count, megabytes) = (10_000 * scale, 10 * scale);
        let bytes = megabytes * 1_000_000;
        for (name, title, work) in [
            (
                "events",
                format!("Read server-sent events, {} a stream", with_commas(count)),
                FeatureWork::WatchEvents { count },
            ),
            (
                "download",
                format!("Download {megabytes} MB"),
                FeatureWork::Download { bytes },
            ),
            (
                "upload",
                format!("Upload {megabytes} MB from disk"),
                FeatureWork::UploadFromDisk { bytes },
            ),
        ] {
            let calls = (calls / 300 / scale).max(1);
            add(
                FEATURES,
                format!("{name}-{scale}x"),
                title,
                Work::Feature(work),
                calls,
            );
        }
    }
    for (name, by, style) in [
        ("cursor", "cursor", PagingStyle::Cursor),
        ("last", "last item", PagingStyle::Last),
        ("offset", "offset", PagingStyle::Offset),
        ("number", "page number", PagingStyle::Number),
        ("url", "next URL", PagingStyle::Url),
        ("link", "`Link` header", PagingStyle::Link),
    ] {
        for scale in SCALES {
            let count = 20_000 * scale / divisor;
            let title = format!("List {} items by {by}", with_commas(count));
            let work = Work::Feature(FeatureWork::ListPeople { style, count });
            add(FEATURES, format!("paging-{name}-{scale}x"), title, work, 1);
        }
    }
    rows
}
