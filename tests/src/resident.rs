//! This process's resident memory. Only Linux reports it here.

/// The MiB that are resident now.
pub fn current_mib() -> Option<f64> {
    status_mib("VmRSS:")
}

/// The most MiB that have been resident at once.
pub fn peak_mib() -> Option<f64> {
    status_mib("VmHWM:")
}

fn status_mib(label: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(label))?;
    let kib: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}
