# The default recipe's accuracy, training speed beside transformers, and the papers' tables.
# docs/training.md and docs/methods.md explain the figures.

TRAINING_PEER := $(CACHE)/training-peer
SEEDS ?= 1 2 3
TABLES ?= tmix smoothing mixtext
BENCHES += bench-training

.PHONY: bench-accuracy bench-plain bench-training bench-articles bench-tables

$(TRAINING_PEER)/installed: bench/training/requirements.txt
	scripts/python-env.sh '$(@D)' --requirement $<
	touch $@

bench-training: build $(TRAINING_PEER)/installed
	'$(TRAINING_PEER)/bin/python' bench/training/speed.py '$(DATA)' dist/bench/training.json

bench-articles: build $(TRAINING_PEER)/installed
	'$(TRAINING_PEER)/bin/python' -B bench/training/articles.py '$(DATA)'

bench-plain: $(TRAINING_PEER)/installed
	set -e; for seed in $(SEEDS); do \
	  '$(TRAINING_PEER)/bin/python' bench/training/peer.py $(patsubst %,'$(DATA)/reports/%.jsonl',train dev test) --seed $$seed; \
	done

train-default = bin/trainer train '$(DATA)/$1/train.jsonl' --out build/$1.safetensors

bench-accuracy: build
	mkdir -p build
	set -e; for seed in $(SEEDS); do \
	  $(call train-default,reports) --seed $$seed; \
	  go run ./bench/training '$(DATA)/reports' build/reports.safetensors; \
	done
	set -e; $(foreach set,news_tags reuters chabsa,$(call train-default,$(set)); \
	  bin/trainer eval '$(DATA)/$(set)/test.jsonl' --model build/$(set).safetensors --json;)

bench-tables:
	set -e; for table in $(TABLES); do $(WITH_LIBTORCH) go run ./bench/tables $$table --data '$(DATA)'; done
