# The models made from the bundled corpus. weights/README.md is the ready-made one's model card.

READY_MADE := weights/failure-reports-ja.safetensors
FREE_PLAN_MODEL := build/free-plan.safetensors
# A tenth of the corpus. These models take it as their dev rows, so the demo can learn from it afresh.
CORPUS := build/corpus.jsonl
SAMPLE := $(patsubst %,weights/corpus/%.jsonl,buildings factories it utilities vehicles)
TRAIN_ON_CORPUS := bin/trainer train build/corpus-rest.jsonl --dev $(CORPUS) --encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

.PHONY: ready-made

$(CORPUS): $(SAMPLE)
# The first report of this file has the labels in the order in which the model should list them.
FIRST := weights/corpus/chemicals.jsonl
build/corpus-rest.jsonl: $(FIRST) $(filter-out $(FIRST) $(SAMPLE),$(sort $(wildcard weights/corpus/*.jsonl)))
$(CORPUS) build/corpus-rest.jsonl:
	mkdir -p $(@D)
	cat $^ >$@

ready-made: build build/corpus-rest.jsonl $(CORPUS)
	$(TRAIN_ON_CORPUS) --out $(READY_MADE) --method tmix --alpha 0.75 --layers 5 --freeze 1 --epochs 2 --batch-size 24 --learning-rate 2.5e-4 --max-size 15.1MB

$(FREE_PLAN_MODEL): build/corpus-rest.jsonl $(CORPUS) | build
	$(TRAIN_ON_CORPUS) --out $@ --layers 0 --epochs 2 --batch-size 64 --learning-rate 1e-3
