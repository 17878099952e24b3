# The kernel sets that a plain `go test` on this machine does not reach.

KERNEL_PACKAGES := ./shared/kernel ./shared/encoder
IN_NODE := GOOS=js GOARCH=wasm go test -exec 'node "$(CURDIR)/shared/kernel/wasm/exec.mjs"'
IN_CHROMIUM := GOOS=js GOARCH=wasm go test -exec 'node "$(CURDIR)/shared/kernel/wasm/exec-chromium.mjs"'

.PHONY: test-kernels-wasm test-kernels-neon lint-kernels bench-kernels

test-kernels-wasm: node_modules/.package-lock.json
	$(IN_NODE) ./shared/kernel -args -sets simd128
	$(IN_CHROMIUM) ./shared/kernel -args -sets relaxed-dot,relaxed-pairs,simd128
	$(IN_CHROMIUM) ./shared/encoder

test-kernels-neon:
	qemu=$$(shared/kernel/qemu.sh aarch64 '$(CACHE)') && export CGO_ENABLED=0 GOARCH=arm64 && \
	  go test -exec "'$$qemu'" ./shared/kernel -args -sets neon && \
	  go test -exec "'$$qemu'" ./shared/encoder -run SameOnEveryTarget

lint-kernels:
	GOARCH=arm64 go vet $(KERNEL_PACKAGES)

bench-kernels: node_modules/.package-lock.json
	go test ./shared/kernel -run '^$$' -bench Peak
	$(IN_CHROMIUM) ./shared/kernel -run '^$$' -bench Peak

TESTS += test-kernels-wasm test-kernels-neon
LINTS += lint-kernels
BENCHES += bench-kernels
