PROGRAM := cloth
include cmake/presets.mk

.PHONY: test-agreement sanitize new bench

# Runs last, as it needs the `cloth` of every mode.
test: test-agreement
test-agreement: test-modes
	@set -e; built=; for mode in $(MODES); do \
	  [ -f build/$$mode/lto-unavailable ] || { built="$$built $$mode"; last=$$mode; }; \
	done; \
	if [ $$(echo $$built | wc -w) -gt 1 ]; then \
	  CLOTH_MODES="$$built" build/$$last/tests/cloth/cloth_tests "[agreement]"; \
	fi

sanitize:
	cmake --preset $(MODE)
	cmake --build --preset $(MODE) --parallel $(JOBS) --target sanitize

# Unexpanded, so that a $ in either stays text.
unexport NAME DIR
new: export CUCONST_NEW_NAME := $(value NAME)
new: export CUCONST_NEW_DIR := $(value DIR)
new:
	@cmake -P cmake/New.cmake

bench:
	bench/run $(ARGS)
