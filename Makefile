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

VERSION := $(shell node -p 'require("./wasm/js/package.json").version')
BUILD_TRAINER := CGO_ENABLED=0 go build -trimpath -ldflags='-s -X shiwake/trainer/cli.version=$(VERSION)'
WITH_LIBTORCH := scripts/with-libtorch.sh '$(CACHE)'
GOLANGCI_LINT := $(CACHE)/golangci-lint-2.15.0/golangci-lint
PYTHON_LINTERS := $(CACHE)/ruff-0.17.8-mypy-2.5.0
TEST_MODEL := build/test-model.safetensors
DEMO_MODEL := build/demo.safetensors
TESTS := test-go
LINTS := lint-go lint-python

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
.PHONY: build demo test lint bench clean test-go lint-go lint-python FORCE

include weights/build.mk shared/kernel/build.mk wasm/build.mk wasm/worker/build.mk frontend/build.mk release/build.mk docs/build.mk bench/engine.mk bench/training.mk bench/labels.mk bench/commands.mk

build: bin/trainer bin/trainer-torch

# Go knows what is out of date.
bin/trainer: FORCE
	$(BUILD_TRAINER) -o $@ ./trainer

# The helper holds no path. The link lets bin/trainer find the same libtorch with no variables set.
bin/trainer-torch: FORCE
	$(WITH_LIBTORCH) sh -c 'go build -ldflags=-s -o $@ ./trainer/helper && ln -sfT "$$LIBTORCH" bin/libtorch'

demo: build $(DEMO_MODEL)
	bin/trainer serve --model $(DEMO_MODEL) --addr $(DEMO_ADDR)

$(DEMO_MODEL): $(CORPUS) | build
	bin/trainer train $< --out $@

$(TEST_MODEL): $(CORPUS) bin/trainer-torch | bin/trainer
	bin/trainer train $< --out $@ --encoder trainer/testdata/encoders/bert --method plain --max-size 1MB --freeze 0 --epochs 8 --learning-rate 1.5e-3 --dropout 0.1 --device cpu --precision float32

test: lint $(TESTS)
lint: $(LINTS)
bench: $(BENCHES)

test-go:
	$(WITH_LIBTORCH) go test ./...
	GOOS=js GOARCH=wasm go test -exec 'node "$(CURDIR)/shared/kernel/wasm/exec.mjs"' ./trainer/compress

$(GOLANGCI_LINT):
	GOBIN='$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

lint-go: $(GOLANGCI_LINT)
	$(WITH_LIBTORCH) '$(GOLANGCI_LINT)' run ./...
	GOOS=js GOARCH=wasm '$(GOLANGCI_LINT)' run ./shared/... ./wasm/... ./frontend/...

$(PYTHON_LINTERS)/bin/mypy:
	scripts/python-env.sh '$(PYTHON_LINTERS)' ruff==0.17.8 mypy==2.5.0

lint-python: $(PYTHON_LINTERS)/bin/mypy
	'$(<D)/ruff' check --no-cache
	'$<' --cache-dir build/mypy $$(find bench shared trainer -name '*.py' -not -path '*/node_modules/*')

clean:
	rm -rf bin build dist
