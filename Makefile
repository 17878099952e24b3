# Every target does its own set-up. Downloads go to CACHE, intermediate files to build/.
export GOTOOLCHAIN := go1.27.3
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shiwake
DATA ?= ../shared/data
DEMO_ADDR ?= 127.0.0.1:8080

ifeq ($(shell command -v go),)
$(error Go is missing. Install Go 1.21 or later from https://go.dev/dl/; it fetches $(GOTOOLCHAIN) by itself)
endif
ifeq ($(shell command -v npm),)
$(error Node is missing. Install Node 20 or later, with npm)
endif

WITH_LIBTORCH := scripts/with-libtorch.sh '$(CACHE)'
GOLANGCI_LINT := $(CACHE)/golangci-lint-2.15.0/golangci-lint
CORPUS := build/corpus.jsonl
TEST_MODEL := build/test-model.safetensors
DEMO_MODEL := build/demo.safetensors
TESTS := test-go
LINTS := lint-go lint-python

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
.PHONY: build demo test lint bench clean test-go lint-go lint-python FORCE

-include shared/kernel/build.mk wasm/build.mk frontend/build.mk bench/engine.mk

build: bin/trainer bin/trainer-torch

# Go knows what is out of date.
bin/trainer: FORCE
	CGO_ENABLED=0 go build -trimpath -o $@ ./trainer

bin/trainer-torch: FORCE
	$(WITH_LIBTORCH) go build -o $@ ./trainer/helper

demo: build $(DEMO_MODEL)
	bin/trainer serve --model $(DEMO_MODEL) --addr $(DEMO_ADDR)

$(CORPUS): $(wildcard weights/corpus/*.jsonl)
	mkdir -p $(@D)
	cat $^ >$@

$(DEMO_MODEL): $(CORPUS) | build
	bin/trainer train $< --out $@

test: lint $(TESTS)
lint: $(LINTS)
bench: $(BENCHES)

test-go:
	$(WITH_LIBTORCH) go test ./...

clean:
	rm -rf bin build dist
