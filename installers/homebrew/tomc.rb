# The formula for the `tomc` program alone.
class Tomc < Formula
  desc "Local memory and handoffs for AI assistants, with no model or account"
  homepage "@REPOSITORY@"
  version "@VERSION@"
  license "MIT"

  on_macos do
    on_arm do
      url "@DOWNLOADS@/tomc-@VERSION@-aarch64-apple-darwin.tar.gz"
      sha256 "@SHA256:tomc-@VERSION@-aarch64-apple-darwin.tar.gz@"
    end
    on_intel do
      url "@DOWNLOADS@/tomc-@VERSION@-x86_64-apple-darwin.tar.gz"
      sha256 "@SHA256:tomc-@VERSION@-x86_64-apple-darwin.tar.gz@"
    end
  end

  on_linux do
    on_arm do
      url "@DOWNLOADS@/tomc-@VERSION@-aarch64-unknown-linux-gnu.tar.gz"
      sha256 "@SHA256:tomc-@VERSION@-aarch64-unknown-linux-gnu.tar.gz@"
    end
    on_intel do
      url "@DOWNLOADS@/tomc-@VERSION@-x86_64-unknown-linux-gnu.tar.gz"
      sha256 "@SHA256:tomc-@VERSION@-x86_64-unknown-linux-gnu.tar.gz@"
    end
  end

  def install
    bin.install "tomc"
    generate_completions_from_executable(bin/"tomc", "completions")
  end

  def caveats
    "To connect your assistants, run: tomc setup"
  end

  test do
    assert_match "database = Postgres", shell_output("#{bin}/tomc try --language en")
  end
end
