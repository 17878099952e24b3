# The engine, its npm package, and the tools that check all JavaScript in the tree.

NODE_MODULES := node_modules/.package-lock.json
JS_PACKAGE := dist/js/index.js dist/js/engine.wasm dist/js/engine-mecab.wasm dist/js/index.d.ts dist/js/package.json dist/js/README.md dist/js/LICENSE

.PHONY: js lint-js test-js test-mecab

$(NODE_MODULES): package.json package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts --loglevel=error

js: $(JS_PACKAGE)

# Go knows when to rebuild. The file keeps its date unless it changed, so that make can know too.
dist/js/engine.wasm: ENGINE_TAGS := engine
dist/js/engine-mecab.wasm: ENGINE_TAGS := engine,mecab
dist/js/engine.wasm dist/js/engine-mecab.wasm: FORCE
	@mkdir -p build $(@D)
	GOOS=js GOARCH=wasm go build -tags $(ENGINE_TAGS) -trimpath -buildvcs=false -ldflags='-s -w' -o build/$(@F) ./wasm/engine
	@cmp -s build/$(@F) $@ || cp build/$(@F) $@

# A site gets it in place of the ordinary engine where its model needs it.
page: trainer/site/built/engine-mecab.wasm.gz
trainer/site/built/engine-mecab.wasm.gz: dist/js/engine-mecab.wasm
	gzip -9nc $< >$@

# Go's loader, in a function that hides the global object from it.
build/go-runtime.js: dist/js/engine.wasm
	{ echo 'export default function (globalThis) {'; \
	  cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js"; \
	  echo 'const { fs, Go } = globalThis; return new Go(); }'; } > $@

dist/js/index.js: $(wildcard wasm/js/*.js shared/kernel/wasm/*.wasm) build/go-runtime.js $(NODE_MODULES)
	node_modules/.bin/esbuild wasm/js/index.js --bundle --format=esm --target=es2022 --log-level=warning \
	  --loader:.wasm=binary --alias:go-runtime=./build/go-runtime.js --outfile=$@

dist/js/index.d.ts: wasm/js/types.d.ts
dist/js/package.json: wasm/js/package.json
dist/js/README.md: docs/javascript.md
dist/js/index.d.ts dist/js/package.json dist/js/README.md:
	install -D -m 644 $< $@

lint-js: $(NODE_MODULES)
	node_modules/.bin/eslint --max-warnings 0
	node_modules/.bin/tsc

test-js: $(JS_PACKAGE)
	go run ./wasm/test/fixtures build/js-fixtures
	node --test --test-concurrency=1 --test-reporter=spec wasm/test/*.test.js

build/mecab-model.safetensors: $(CORPUS) bin/trainer-torch | bin/trainer
	bin/trainer train $< --out $@ --encoder trainer/testdata/encoders/bert-japanese --max-size 8MB --method plain --freeze 0 --epochs 4 --learning-rate 1.5e-3 --device cpu

test-mecab: bin/trainer $(JS_PACKAGE) $(TEST_MODEL) build/mecab-model.safetensors
	MODEL=$(TEST_MODEL) MECAB_MODEL=build/mecab-model.safetensors node --test --test-reporter=spec wasm/test/mecab/mecab.test.js

LINTS += lint-js
TESTS += test-js test-mecab
