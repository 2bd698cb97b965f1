PROGRAM := cloth
include cmake/presets.mk

.PHONY: test-agreement sanitize new bench bench-modes

built = $(shell for mode in $(MODES); do [ -f build/$$mode/lto-unavailable ] || echo $$mode; done)

# Runs last, as it needs the `cloth` of every mode.
test: test-agreement
test-agreement: test-modes
	$(if $(word 2,$(built)),CLOTH_MODES="$(built)" build/$(lastword $(built))/tests/cloth/cloth_tests "[agreement]")

sanitize:
	cmake --preset $(MODE)
	cmake --build --preset $(MODE) --parallel $(JOBS) --target sanitize

# Unexpanded, so that a $ in either stays text.
unexport NAME DIR
new: export CUCONST_NEW_NAME := $(value NAME)
new: export CUCONST_NEW_DIR := $(value DIR)
new:
	@cmake -P cmake/New.cmake

bench: bench-modes
	bench/run --modes $(built) $(ARGS)
bench-modes:
	@$(call in_each_mode,-DBUILD_TESTING=OFF,$(build_mode) --target step_bench upload_bench)
