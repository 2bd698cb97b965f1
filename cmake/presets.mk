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
	  if [ -f build/$$mode/lto-unavailable ]; then \
	    echo "$$mode: skipped, as this toolkit cannot do device LTO"; \
	  else echo "$$mode: passed"; fi; \
	done

test-modes:
	@set -e; for mode in $(MODES); do \
	  rm -f build/$$mode/lto-unavailable; \
	  if cmake --preset $$mode; then \
	    cmake --build --preset $$mode --parallel $(JOBS); \
	    ctest --preset $$mode --parallel $(JOBS); \
	  else test -f build/$$mode/lto-unavailable; fi; \
	done

clean:
	rm -rf build
