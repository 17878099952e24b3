# The page. `make page` leaves it in trainer/site/built, which bin/trainer embeds.

PAGE := trainer/site/built
PAGE_WORK := build/page
PAGE_COMPONENTS := frontend/ui/0_components_gen.go
PAGE_FILES := $(addprefix $(PAGE)/,index.html page.css boot.js download-worker.js service-worker.js shiwake-licences.txt \
  page.wasm.gz sheet.wasm.gz engine.wasm.gz adapt.wasm.gz engine-worker.js.gz sheet-worker.js.gz adapt-worker.js.gz)
PAGE_PROGRAMS := $(addprefix $(PAGE_WORK)/,page.wasm sheet.wasm adapt.wasm)
PAGE_MODULES := frontend/js/calls.js frontend/js/program.js
PAGE_BUNDLE = node_modules/.bin/esbuild $< --bundle --minify --log-level=warning --target=es2022,safari16.4 \
  --define:import.meta.url=undefined --alias:shiwake=./dist/js/index.js --alias:wasm-exec="$$(go env GOROOT)/lib/wasm/wasm_exec.js"

.PHONY: page test-page bench-page page-picture
.SECONDARY: $(addprefix $(PAGE_WORK)/,engine-worker.js sheet-worker.js adapt-worker.js) $(PAGE_PROGRAMS)

page: $(PAGE_FILES)
bin/trainer: page

# Committed, so that a fresh checkout compiles.
$(PAGE_COMPONENTS): $(wildcard frontend/ui/*.vugu)
	PATH="$$(go env GOROOT)/bin:$$PATH" go tool vugugen -s -skip-go-mod -skip-main frontend/ui
	"$$(go env GOROOT)/bin/gofmt" -s -w $@

# Go knows when to rebuild. A file keeps its date unless it changed, so that make can know too.
$(PAGE_WORK)/page.wasm: PAGE_PROGRAM := ./frontend
$(PAGE_WORK)/sheet.wasm: PAGE_PROGRAM := ./frontend/batch/worker
$(PAGE_WORK)/adapt.wasm: PAGE_PROGRAM := ./frontend/adapter
$(PAGE_PROGRAMS): $(PAGE_COMPONENTS) FORCE
	@mkdir -p $(@D)
	GOOS=js GOARCH=wasm GOWASM=satconv,signext go build -tags engine -trimpath -buildvcs=false -ldflags='-s -w' -o $@.new $(PAGE_PROGRAM)
	@cmp -s $@.new $@ || cp $@.new $@

$(PAGE_WORK)/%.js: frontend/js/%.js $(PAGE_MODULES) dist/js/index.js
	$(PAGE_BUNDLE) --outfile=$@

$(PAGE)/%.gz: $(PAGE_WORK)/%
	gzip -9nc $< >$@

$(PAGE)/engine.wasm.gz: dist/js/engine.wasm
	gzip -9nc $< >$@

$(PAGE)/download-worker.js $(PAGE)/service-worker.js: $(PAGE)/%: frontend/js/% $(PAGE_MODULES) $(NODE_MODULES)
	$(PAGE_BUNDLE) --outfile=$@

# First comes vugu's script, less the debugging lines that vugu too leaves out. It cannot be bundled,
# since it does not run in strict mode.
$(PAGE)/boot.js: frontend/js/boot.js $(PAGE_MODULES) $(NODE_MODULES) | $(PAGE_WORK)/page.wasm
	grep -vF '/*DEBUG' "$$(go list -f '{{.Dir}}' github.com/vugu/vugu/domrender)/renderer-js-script.js" >$(PAGE_WORK)/vugu.js
	node_modules/.bin/esbuild --minify <$(PAGE_WORK)/vugu.js >$@
	$(PAGE_BUNDLE) >>$@

$(PAGE)/page.css: frontend/style/page.css $(wildcard frontend/style/*.css) $(NODE_MODULES)
	$(PAGE_BUNDLE) --outfile=$@

$(PAGE)/index.html: frontend/index.html
	cp $< $@

test-page: bin/trainer $(TEST_MODEL)
	go run ./frontend/test/fixtures $(PAGE_WORK)/fixtures
	MODEL=$(TEST_MODEL) node --test --test-concurrency=1 frontend/test/*.test.js

PAGE_BENCH_MODEL ?= $(READY_MADE)
bench-page: bin/trainer $(PAGE_BENCH_MODEL)
	MODEL=$(PAGE_BENCH_MODEL) node frontend/bench/page.js

page-picture: bin/trainer
	MODEL=$(READY_MADE) node frontend/bench/picture.js

TESTS += test-page
BENCHES += bench-page
