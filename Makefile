# Each target first installs what it lacks into .tools/ and node_modules/: see tools/setup.sh.
SHELL := bash
RUN := . tools/env.sh &&
# Under `make --jobs`, Cargo would look for a job server that it is not given.
unexport MAKEFLAGS MFLAGS

.PHONY: serve site bundle worker package next types findings drivers differential releases fuzz sizes bench release
.PHONY: lint lint-rust lint-scripts test test-rust test-node

# Size does not matter on loopback, and the quick build of the engine is as fast as the small one.
serve: export QUICK := 1
serve: worker
	@tools/setup.sh trunk crates
	$(RUN) trunk serve --cargo-profile page --public-url / --dist target/serve --port $(or $(PORT),8080)

# Here and below, QUICK=1 builds in a fraction of the time, and the result is large.
site: worker
	@tools/setup.sh trunk crates
	$(RUN) . tools/small.sh && trunk --log warn build $(if $(QUICK),,--release)

# All that the npm tarball holds: pkg/, dist/, and the page once more as the one file that `fieldlens/embed` loads.
bundle: package site
	$(RUN) set -o pipefail && esbuild www/embed/unpack.ts --minify --log-level=warning | \
		node www/embed/pack-page.mjs dist >pkg/playground.html
	cp pkg/playground.html pkg/playground.htm

worker:
	@tools/setup.sh rust bindgen npm
	tools/wasm.sh worker

package:
	@tools/setup.sh rust bindgen npm
	tools/package.sh

lint: lint-rust lint-scripts

lint-rust:
	@tools/setup.sh rust
	$(RUN) cargo fmt --all --check
	$(RUN) cargo clippy --quiet --locked --workspace --all-targets -- --deny warnings

# The scripts import the types of the wasm's glue.
lint-scripts: package worker
	$(RUN) biome ci --error-on-warnings
	$(RUN) tsc --noEmit

test: test-rust test-node

test-rust:
	@tools/setup.sh rust
	$(RUN) cargo test --quiet --locked --workspace --exclude fieldlens-playground

test-node: bundle
	@tools/setup.sh browser firefox consumers kubectl helm
	node --test --test-concurrency=2 --test-reporter=spec $$(find tests -name '*.test.mjs' -not -path '*/node_modules/*')

# The package in a Next.js build, which is too heavy for `make test`.
next: bundle
	@tools/setup.sh browser next
	node --test --test-reporter=spec tests/package/next/run.mjs

# Writes www/package/generated.ts anew, after a change to a Rust type that crosses into JavaScript.
types:
	@tools/setup.sh rust
	$(RUN) WRITE_TYPES=1 cargo test --quiet --locked --package fieldlens-bindings

# Writes the tables of docs/findings.md anew, after a change to a code or to a message.
findings:
	@tools/setup.sh rust
	$(RUN) WRITE_FINDINGS=1 cargo test --quiet --locked --package fieldlens --test findings manual

# Flux's and Argo CD's own libraries. They are some 950 packages, so the compiler is spared all the work that it can be.
drivers:
	@tools/setup.sh go
	$(RUN) cd tests/differential/releases/drivers && CGO_ENABLED=0 GOGC=400 \
		go build -gcflags=all='-N -l -dwarf=false' -ldflags='-s -w' -o ../../../../target/drivers .

# For example: make differential ARGS="--seed 7 --steps 50000"
differential: package
	tools/cluster.sh node tests/examples/against-server.mjs
	tools/cluster.sh node tests/differential/cases.mjs
	tools/cluster.sh node tests/differential/served.mjs
	tools/cluster.sh node tests/differential/repairs.mjs
	tools/cluster.sh node tests/differential/openapi.mjs
	@tools/setup.sh helm
	tools/cluster.sh node tests/differential/from-cluster.mjs
	tools/cluster.sh node tests/differential/audit/repairs.mjs
	KUBE_ADMISSION=1 tools/cluster.sh node tests/differential/audit/healthy.mjs
	tools/cluster.sh node tests/differential/files/against-tools.mjs
	tests/differential/http/run.sh $$(grep -Eo -- '--seed[ =][0-9]+' <<<'$(ARGS)')
	tools/cluster.sh node tests/differential/run.mjs $(ARGS)
	$(MAKE) releases ARGS="$$(grep -Eo -- '--seed[ =][0-9]+' <<<'$(ARGS)')"

# The deploy tools alone. For example: make releases ARGS="--seed 7 --releases 100 --tool helm"
releases: package drivers
	@tools/setup.sh helm
	tools/cluster.sh node tests/differential/releases/run.mjs $(ARGS)

# Needs cargo-fuzz and a C++ compiler. For example: make fuzz ARGS="60 reader request"
fuzz:
	@tools/setup.sh rust
	fuzz/run.sh $(ARGS)

sizes: package site
	node tests/bench/sizes.mjs

bench: package site
	@tools/setup.sh go kube kubeconform
	$(RUN) cargo build --quiet --locked --release --package fieldlens --example bench
	$(RUN) node tests/bench/run.mjs $(ARGS)
	$(if $(ARGS),,node tests/bench/cluster.mjs)

# Adds a Kubernetes release: see docs/releases.md. For example: make release VERSION=1.37.2
release:
	tools/release.sh $(VERSION)
