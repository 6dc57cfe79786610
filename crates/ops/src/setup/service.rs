//! The operations that keep the HTTP server running as the user's service, and that stop doing so.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::Service;
use tomc_messages::message;
use ts_rs::TS;

use crate::setup::access::PublicUrl;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// The options are those of `tomc serve`.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct InstallService {
    pub port: Option<u16>,
    pub host: Option<String>,
    pub allow_hosts: Option<Vec<String>>,
    pub public_url: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ServiceFile {
    pub path: PathBuf,
}

impl Operation for InstallService {
    const NAME: &str = "install_service";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = ServiceFile;

    fn run(self, app: &App, _: &Call) -> Result<Reply<ServiceFile>> {
        let public_url = self
            .public_url
            .as_deref()
            .map(PublicUrl::parse)
            .transpose()?;
        // A service has neither the user's variables nor their folder.
        let database = std::path::absolute(app.database()).map_err(Error::internal)?;
        let mut command = vec![app.program().display().to_string(), "serve".to_owned()];
        command.push(format!("--store={}", database.display()));
        command.extend(self.port.map(|port| format!("--port={port}")));
        command.extend(self.host.map(|host| format!("--host={host}")));
        command.extend(
            self.allow_hosts
                .iter()
                .flatten()
                .map(|name| format!("--allow-host={name}")),
        );
        command.extend(public_url.map(|url| format!("--public-url={}", url.origin)));

        let service = Service::of(app.places());
        service.install(&command).map_err(|error| {
            let message = message!(access.service_refused, cause = error.to_string());
            Error::new(
                Code::CannotStart,
                message,
                message!(access.fix_service_refused),
            )
        })?;
        let path = service.path;
        Ok(Reply::new(
            message!(access.service_installed, path),
            ServiceFile { path },
        ))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct UninstallService {}

impl Operation for UninstallService {
    const NAME: &str = "uninstall_service";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = ServiceFile;

    fn run(self, app: &App, _: &Call) -> Result<Reply<ServiceFile>> {
        let service = Service::of(app.places());
        let summary = match service.uninstall() {
            Ok(true) => message!(access.service_removed),
            Ok(false) => message!(access.no_service),
            Err(error) => return Err(Error::file(service.path.display(), error.into())),
        };
        Ok(Reply::new(summary, ServiceFile { path: service.path }))
    }
}
