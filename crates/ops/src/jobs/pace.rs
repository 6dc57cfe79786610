//! How hard a job that runs a model may work.

use std::time::Duration;

use crate::core::settings::{Resources, Settings};
use crate::jobs::run::{Run, Runner};

/// With quiet resources, the worker rests this many times as long as it has worked.
const QUIET_REST_FACTOR: u32 = 3;

impl Run<'_> {
    /// At the usual setting, the worker eases off while the computer is on its battery or is busy.
    pub(super) fn resources(&self, settings: Settings) -> Resources {
        match (self.runner, settings.resources) {
            (Runner::Command(_), _) => Resources::Performance,
            (Runner::Worker, Resources::Normal) if tomc_system::is_strained() => Resources::Quiet,
            (Runner::Worker, chosen) => chosen,
        }
    }
}

pub(super) fn rest_after(time_worked: Duration, resources: Resources) {
    if resources == Resources::Quiet {
        std::thread::sleep(time_worked * QUIET_REST_FACTOR);
    }
}
