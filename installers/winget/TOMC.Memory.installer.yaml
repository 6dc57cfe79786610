PackageIdentifier: TOMC.Memory
PackageVersion: "@VERSION@"
InstallerType: nullsoft
Scope: user
UpgradeBehavior: install
Commands:
  - tomc
Installers:
  - Architecture: x64
    InstallerUrl: "@DOWNLOADS@/tomc-memory-@VERSION@-x86_64-pc-windows-msvc.exe"
    InstallerSha256: "@SHA256:tomc-memory-@VERSION@-x86_64-pc-windows-msvc.exe@"
ManifestType: installer
ManifestVersion: 1.10.0
