# `make run`, `make test` and `make clean`: a thin layer over the presets.
# The Makefile that includes this sets PROGRAM, the target to run.
MODE ?= rdc
MODES ?= rdc lto whole
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: run test test-modes clean

run:
	cmake --preset $(MODE) -DBUILD_TESTING=OFF
	cmake --build --preset $(MODE) --parallel $(JOBS) --target $(PROGRAM)
	build/$(MODE)/$(PROGRAM) $(ARGS)

test: test-modes
	@for mode in $(MODES); do \
	  skips=build/$$mode/Testing/Temporary/LastTestsDisabled.log; \
	  if [ -f build/$$mode/lto-unavailable ]; then \
	    echo "$$mode: skipped, as this toolkit cannot do device LTO; CUCONST_CUDA=13.0 gets one that can"; \
	  elif [ -s $$skips ]; then echo "$$mode: no test failed; skipped: $$(wc -l < $$skips)"; \
	  else echo "$$mode: no test failed, and none was skipped"; fi; \
	done

# Configures each mode with the options $(1) and runs $(2), unless the toolkit cannot do that mode.
in_each_mode = set -e; for mode in $(MODES); do \
  rm -f build/$$mode/lto-unavailable; \
  if cmake --preset $$mode $(1); then $(2); \
  else test -f build/$$mode/lto-unavailable; rm -r build/$$mode/CMake*; fi; \
done
build_mode = cmake --build --preset $$mode --parallel $(JOBS)

test-modes:
	@rm -f $(MODES:%=build/%/Testing/Temporary/LastTestsDisabled.log)
	@$(call in_each_mode,,$(build_mode); ctest --preset $$mode --parallel $(JOBS))

clean:
	rm -rf build
