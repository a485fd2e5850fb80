//! Runs the contenders against a server, and checks that they agree.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use bench::job::{Consumer, Job, Paging, Work};
use bench::sample::Sample;

use crate::server::{Server, Setup};
use crate::side::{self, Samples, Side};
use crate::{feature_crate, process};

pub struct Scenario {
    pub setup: Setup,
    pub work: Work,
    pub calls: usize,
}

impl Scenario {
    /// Against a server with one store.
    pub fn repeat(work: Work, calls: usize) -> Self {
        let setup = Setup {
            stores: 1,
            ..Setup::default()
        };
        Self { setup, work, calls }
    }

    pub fn list_stores(count: usize, paging: Paging, consumer: Consumer) -> Self {
        let mut scenario = Self::repeat(Work::ListStores { paging, consumer }, 1);
        scenario.setup.stores = count;
        scenario
    }

    /// The floor takes part where plain requests, one after another or at once, do the same work.
    fn has_floor(&self) -> bool {
        match self.work {
            Work::ListStores {
                paging: Paging::Default | Paging::Largest,
                consumer: Consumer::Drops,
            } => !self.setup.gzip,
            Work::GetStore | Work::GetStoreConcurrently { .. } | Work::GetMemory => true,
            Work::ListMemories | Work::ListVersions => true,
            _ => false,
        }
    }

    /// A write gets new ids and times, so its replies cannot agree in every field. A delay or a
    /// huge listing does not change what is decoded, and would make the extra run slow.
    fn can_check_every_field(&self) -> bool {
        let is_write = matches!(
            self.work,
            Work::CreateStores | Work::CreateStoresAtOnce | Work::UpdateMemory
        );
        !is_write && self.setup.latency.is_zero() && self.setup.stores <= 100_000
    }

    fn build_programs(&self) -> Result<BTreeMap<Side, PathBuf>> {
        let mut programs = BTreeMap::new();
        if matches!(self.work, Work::Feature(_)) {
            programs.insert(Side::Ours, feature_crate::build_contender()?);
            programs.insert(Side::Rival, process::build_contender("handwritten")?);
            return Ok(programs);
        }
        programs.insert(Side::Ours, process::build_contender("ours")?);
        programs.insert(Side::Rival, process::build_contender("official")?);
        if self.has_floor() {
            programs.insert(Side::Floor, process::build_contender("floor")?);
        }
        Ok(programs)
    }
}

pub fn measure(scenario: &Scenario, runs: u16) -> Result<Samples> {
    let harness = Harness::new(scenario)?;
    if scenario.can_check_every_field() {
        let job = Job {
            checks_every_field: true,
            ..harness.job.clone()
        };
        let sides = [Side::Ours, Side::Rival];
        agreed_count(&side::interleave(&sides, 1, |side| {
            harness.run(side, &job)
        })?)?;
    }
    let sides: Vec<_> = harness.programs.keys().copied().collect();
    let mut samples = side::interleave(&sides, runs, |side| harness.run(side, &harness.job))?;
    // How many of these calls succeed is what the row measures.
    if matches!(scenario.work, Work::CreateStoresAtOnce) {
        return Ok(samples);
    }

    let count = agreed_count(&samples)?;
    if let Work::ListStores { .. } | Work::ListStoresBlocking = scenario.work {
        let seeded = scenario.setup.stores as u64;
        ensure!(
            count == seeded,
            "both sides listed {count} of {seeded} stores"
        );
    }
    // The floor cannot count what it does not decode, so its requests vouch for it.
    let needed = samples[&Side::Ours][0].requests;
    if let Some(floor_samples) = samples.get_mut(&Side::Floor) {
        for sample in floor_samples {
            let sent = sample.requests;
            ensure!(sent == needed, "the floor sent {sent} of {needed} requests");
            sample.count = count;
        }
    }
    Ok(samples)
}

fn agreed_count(samples: &Samples) -> Result<u64> {
    let expected = samples[&Side::Rival][0];
    ensure!(expected.count > 0, "the rival got no items");
    for side in [Side::Ours, Side::Rival] {
        for sample in &samples[&side] {
            ensure!(
                sample.count == expected.count,
                "{side:?} got {} items, and the rival first got {}",
                sample.count,
                expected.count
            );
            ensure!(
                sample.checksum == expected.checksum,
                "{side:?} got other items than the rival first got"
            );
        }
    }
    Ok(expected.count)
}

pub fn serve(scenario: &Scenario) -> Result<()> {
    let harness = Harness::new(scenario)?;
    for &side in harness.programs.keys() {
        println!("{}", shell_line(&harness.command(side, &harness.job)?));
    }
    eprintln!("Put `perf record` or `perf stat` before a command. Ctrl-C stops the server.");
    loop {
        std::thread::park();
    }
}

fn shell_line(command: &Command) -> String {
    let mut line = String::from("env -i");
    for (name, value) in command.get_envs() {
        let value = value.unwrap_or_default();
        line += &format!(" {}='{}'", name.display(), value.display());
    }
    line += &format!(" '{}'", command.get_program().display());
    for argument in command.get_args() {
        line += &format!(" '{}'", argument.display());
    }
    line
}

struct Harness {
    programs: BTreeMap<Side, PathBuf>,
    server: Server,
    job: Job,
    empty_home: PathBuf,
}

impl Harness {
    fn new(scenario: &Scenario) -> Result<Self> {
        let programs = scenario.build_programs()?;
        let server = Server::start(scenario)?;
        Ok(Self {
            programs,
            job: server.job(scenario),
            server,
            empty_home: process::fresh_folder("home")?,
        })
    }

    fn run(&self, side: Side, job: &Job) -> Result<Sample> {
        self.server.reset_rate_limit()?;
        let before = self.server.request_count();
        let mut sample = process::sample(&mut self.command(side, job)?, 0)?;
        // Less the contender's one call to warm up.
        sample.requests = self.server.request_count() - before - 1;
        Ok(sample)
    }

    /// With no environment and no home, a contender can find no real key or proxy.
    fn command(&self, side: Side, job: &Job) -> Result<Command> {
        let mut command = Command::new(&self.programs[&side]);
        command
            .arg(serde_json::to_string(job)?)
            .env_clear()
            .env("HOME", &self.empty_home);
        if let Some(certificate) = self.server.certificate() {
            command.env("SSL_CERT_FILE", certificate);
        }
        Ok(command)
    }
}
