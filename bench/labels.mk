# What review finds and what adapt adds. docs/labels.md explains the figures.

LABELS_MODEL ?= $(READY_MADE)
BENCHES += bench-labels

.PHONY: bench-labels

bench-labels:
	go run ./bench/labels '$(DATA)/reports' --model '$(LABELS_MODEL)'
