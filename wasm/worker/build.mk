# The Cloudflare worker. `make worker` leaves it in trainer/worker/built, which bin/trainer embeds.

WORKER := trainer/worker/built
WORKER_FILES := $(addprefix $(WORKER)/,index.js worker.wasm.gz kernels.wasm.gz)

.PHONY: worker test-worker bench-api bench-api-setup

worker: $(WORKER_FILES)
bin/trainer: worker

# Go knows when to rebuild. The file keeps its date unless it changed, so that make can know too.
build/worker.wasm: FORCE
	@mkdir -p $(@D)
	GOOS=js GOARCH=wasm GOWASM=satconv,signext go build -tags engine,mecab -trimpath -buildvcs=false -ldflags='-s -w' -o $@.new ./wasm/worker
	@cmp -s $@.new $@ || cp $@.new $@

$(WORKER)/worker.wasm.gz: build/worker.wasm
$(WORKER)/kernels.wasm.gz: shared/kernel/wasm/relaxed.wasm
$(WORKER)/worker.wasm.gz $(WORKER)/kernels.wasm.gz:
	gzip -nc $< >$@

$(WORKER)/index.js: $(wildcard wasm/worker/js/*.js) wasm/js/instance.js build/go-runtime.js $(NODE_MODULES)
	node_modules/.bin/esbuild wasm/worker/js/index.js --bundle --format=esm --target=es2022 --log-level=warning \
	  '--external:*.wasm' '--external:*/settings.js' --alias:go-runtime=./build/go-runtime.js --outfile=$@

test-worker: bin/trainer $(TEST_MODEL)
	MODEL=$(TEST_MODEL) node --test --test-concurrency=1 wasm/worker/test/*.test.js

# docs/performance.md explains the figures. ONLY='latency cold' runs only those steps.
API_BENCH_MODEL ?= $(READY_MADE)
bench-api-setup: bin/trainer $(JS_PACKAGE) $(FREE_PLAN_MODEL) $(CORPUS)
bench-api: bench-api-setup
	node bench/api/run.js --model '$(API_BENCH_MODEL)' --small $(FREE_PLAN_MODEL) --rows '$(or $(wildcard $(DATA)/reports/test.jsonl),$(CORPUS))' $(ONLY)

TESTS += test-worker
BENCHES += bench-api
