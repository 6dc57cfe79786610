# The cask for the tray app. It also puts the app's `tomc` on the PATH.
cask "tomc-memory" do
  version "@VERSION@"

  on_arm do
    sha256 "@SHA256:tomc-memory-@VERSION@-aarch64-apple-darwin.dmg@"
    url "@DOWNLOADS@/tomc-memory-@VERSION@-aarch64-apple-darwin.dmg"
  end
  on_intel do
    sha256 "@SHA256:tomc-memory-@VERSION@-x86_64-apple-darwin.dmg@"
    url "@DOWNLOADS@/tomc-memory-@VERSION@-x86_64-apple-darwin.dmg"
  end

  name "TOMC Memory"
  desc "Local memory and handoffs for AI assistants"
  homepage "@REPOSITORY@"

  depends_on macos: ">= :sonoma"

  app "TOMC Memory.app"
  binary "#{appdir}/TOMC Memory.app/Contents/MacOS/tomc"

  uninstall quit: "app.tomc.memory"
end
