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

test-modes:
	@set -e; for mode in $(MODES); do \
	  rm -f build/$$mode/lto-unavailable build/$$mode/Testing/Temporary/LastTestsDisabled.log; \
	  if cmake --preset $$mode; then \
	    cmake --build --preset $$mode --parallel $(JOBS); \
	    ctest --preset $$mode --parallel $(JOBS); \
	  else test -f build/$$mode/lto-unavailable; rm -r build/$$mode/CMake*; fi; \
	done

clean:
	rm -rf build
