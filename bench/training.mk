# The default recipe's accuracy on the failure reports, beside the same recipe in transformers.
# docs/training.md explains the figures.

TRAINING_PEER := $(CACHE)/training-peer
SEEDS ?= 1 2 3

.PHONY: bench-accuracy

$(TRAINING_PEER)/installed: bench/training/requirements.txt
	scripts/python-env.sh '$(@D)' --requirement $<
	touch $@

bench-accuracy: $(TRAINING_PEER)/installed
	set -e; for seed in $(SEEDS); do \
	  $(WITH_LIBTORCH) go run ./bench/training '$(DATA)/reports' --seed $$seed $$([ $$seed != 1 ] || echo --agreement); \
	  '$(TRAINING_PEER)/bin/python' bench/training/reference.py '$(DATA)/reports' --seed $$seed; \
	done
