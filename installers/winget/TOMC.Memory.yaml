PackageIdentifier: TOMC.Memory
PackageVersion: "@VERSION@"
DefaultLocale: en-US
ManifestType: version
ManifestVersion: 1.10.0
