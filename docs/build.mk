# The manual's own commands, samples and links.

.PHONY: test-manual

test-manual: build $(JS_PACKAGE) $(TEST_MODEL) $(NODE_MODULES)
	MODEL=$(TEST_MODEL) node --test --test-reporter=spec docs/test/*.test.js

TESTS += test-manual
