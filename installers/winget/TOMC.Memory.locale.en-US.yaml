PackageIdentifier: TOMC.Memory
PackageVersion: "@VERSION@"
PackageLocale: en-US
Publisher: TOMC Memory
PackageName: TOMC Memory
PackageUrl: "@REPOSITORY@"
License: MIT
ShortDescription: Local memory and handoffs for AI assistants, with no model or account
Moniker: tomc
ManifestType: defaultLocale
ManifestVersion: 1.10.0
