# The engine beside onnxruntime and transformers.js. docs/performance.md explains the figures.
#   ONLY='minilm/report interfaces'  runs only the steps whose names contain one of these
#   FULL=1                           runs BERT-base on all 1,000 sentences, which adds ten minutes

ENGINE_PEERS := $(abspath $(CACHE))/engine-peers
ENGINE_PYTHON := $(ENGINE_PEERS)/python/bin/python
ENGINE_TEXT := $(or $(wildcard $(DATA)/reports/test.jsonl),$(CORPUS))
ENGINE_OTHER_TEXT := $(or $(wildcard $(DATA)/work_accidents/test.jsonl),$(CORPUS))
ENGINE_PREPARE := $(wildcard bench/engine/prepare/*.go)
ENCODER_english := sentence-transformers/all-MiniLM-L6-v2
ENCODER_minilm := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
ENCODER_bert-base := google-bert/bert-base-multilingual-cased
ENGINE_MODELS := $(foreach model,minilm bert-base,build/bench/$(model)/plan.json build/bench/$(model)/onnx/model_quantized.onnx)

.PHONY: bench-engine bench-engine-setup

bench-engine: bench-engine-setup
	node bench/engine/run.js --peers '$(ENGINE_PEERS)' $(if $(FULL),--full) $(ONLY)

bench-engine-setup: $(JS_PACKAGE) $(ENGINE_PEERS)/node_modules/.package-lock.json $(ENGINE_MODELS) bin/trainer \
  $(addprefix build/bench/,native kernel.test kernel.test.wasm interfaces/plan.json)

build/bench/kernel.test.wasm: KERNEL_TARGET := GOOS=js GOARCH=wasm
build/bench/kernel.test build/bench/kernel.test.wasm: FORCE
	$(KERNEL_TARGET) go test -c -o $@ ./shared/kernel

build/bench/native: FORCE
	CGO_ENABLED=0 go build -o $@ ./bench/engine/native

$(ENGINE_PEERS)/node_modules/.package-lock.json: bench/engine/peers/package.json
	install -D -m 644 $< '$(ENGINE_PEERS)/package.json'
	cd '$(ENGINE_PEERS)' && npm install --no-audit --no-fund --ignore-scripts --loglevel=error
	touch $@

$(ENGINE_PEERS)/python/installed: bench/engine/requirements.txt
	scripts/python-env.sh '$(@D)' --requirement $<
	touch $@

build/bench/%/plan.json: $(ENGINE_TEXT) $(ENGINE_PREPARE)
	go run ./bench/engine/prepare race $(ENCODER_$*) $< $(@D)

build/bench/interfaces/plan.json: $(ENGINE_OTHER_TEXT) $(ENGINE_PREPARE) $(READY_MADE)
	go run ./bench/engine/prepare interfaces $(ENCODER_english) $< "$$(go env GOROOT)/src/testdata/Isaac.Newton-Opticks.txt" $(@D)

build/bench/%/onnx/model_quantized.onnx: build/bench/%/plan.json bench/engine/peer_model.py $(ENGINE_PEERS)/python/installed
	'$(ENGINE_PYTHON)' bench/engine/peer_model.py build/bench/$*

BENCHES += bench-engine
