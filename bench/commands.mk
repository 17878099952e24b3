# Time and memory of every command but train. docs/performance.md explains the figures.
#   ONLY='xlsx adapt'  runs only the commands whose lines contain one of these

BENCHES += bench-commands

.PHONY: bench-commands

bench-commands: bin/trainer
	rm -rf build/bench/commands
	go run ./bench/commands/prepare weights/corpus "$$(go env GOROOT)/src/testdata/Isaac.Newton-Opticks.txt" build/bench/commands
	go run ./bench/commands bin/trainer build/bench/commands $(ONLY)
