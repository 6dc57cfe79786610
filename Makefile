.PHONY: run test test-windows test-clients test-media test-packages packages screenshots side-by-side fuzz lint generate ui

HAS_DISPLAY := $(or $(DISPLAY),$(WAYLAND_DISPLAY),$(filter-out Linux,$(shell uname)))
BUILT := $(or $(CARGO_TARGET_DIR),target)
# Built with the tests, the programs share their compiled libraries.
BUILD_FOR_TESTS := cargo build --locked --workspace --bins --examples --tests

# Installs what is missing, builds, and starts the tray app. With no display, it shows the sample instead.
run:
ifeq ($(HAS_DISPLAY),)
	@installers/prerequisites.sh server
	cargo build --locked --release --package tomc
	@"$(BUILT)/release/tomc" try
else
	@installers/prerequisites.sh desktop
	@$(MAKE) --no-print-directory ui
	cargo build --locked --release --package tomc --package tomc-desktop
	"$(BUILT)/release/tomc-desktop"
endif

test:
	@installers/prerequisites.sh test
	@tests/models.sh
	@$(MAKE) --no-print-directory ui
	npm --prefix ui test
	$(BUILD_FOR_TESTS)
	cargo test --locked --workspace --no-fail-fast

# The suite against tomc.exe, under Wine. Linux only.
test-windows:
	@tests/models.sh
	tests/systems/wine.sh

# The real assistants, against a scripted model. Linux only.
test-clients:
	@installers/prerequisites.sh clients
	tests/clients/run.sh

# Recordings and pictures, with their large models. Linux only.
test-media:
	@installers/prerequisites.sh test
	@installers/prerequisites.sh media
	@tests/models.sh media
	@$(MAKE) --no-print-directory ui
	$(BUILD_FOR_TESTS)
	cargo test --locked --workspace --test suite -- --ignored --test-threads 1 media::

# Packs the debug build, and installs each package into a throwaway home.
test-packages: ui
	@installers/prerequisites.sh packages
	$(BUILD_FOR_TESTS)
	tests/packages/run.sh "$(BUILT)/debug"

packages:
	installers/build.sh

# Redraws the pictures in docs/ from invented data. Linux only.
screenshots:
	@installers/prerequisites.sh screenshots
	@$(MAKE) --no-print-directory ui
	$(BUILD_FOR_TESTS)
	"$(BUILT)/debug/examples/screenshots" docs/images
	"$(BUILT)/debug/examples/terminal-pictures" docs/images
	optipng -quiet docs/images/*.png

# TOMC beside two other memory servers. Linux only.
side-by-side:
	crates/bench/side-by-side.sh

fuzz:
	fuzz/run.sh

lint: ui
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	npm --prefix ui run lint
	npm --prefix ui run typecheck
	.ci/lint-scripts.sh

# Rewrites the window's types and the reference after a change to an operation or a command.
generate:
	cargo run --quiet --package tomc-ops --example typescript > ui/src/generated/operations.ts
	cargo run --quiet --package tomc -- reference > docs/reference.md

ui: ui/dist/index.html

ui/dist/index.html: ui/node_modules/.package-lock.json $(shell find ui/src icons -type f) ui/index.html ui/vite.config.ts
	npm --prefix ui run build

ui/node_modules/.package-lock.json: ui/package-lock.json
	@echo "Installing the window's npm packages into ui/node_modules."
	npm --prefix ui ci --no-audit --no-fund
