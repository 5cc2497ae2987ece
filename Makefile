# Builds Pitfalls. `make help` lists the targets; docs/setup.md describes them.
# Every path here is relative, so the checkout may be moved and its path may hold spaces.

RELEASE := 1.0.0
BUILD := build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)

# A -j on the command line wins over this one.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifneq ($(filter clean distclean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# V=1 shows whole commands.
Q := $(if $(V),,@)
say = @printf '  %-7s %s\n' $(1) $(2)
quote = '$(subst ','\'',$(1))'
sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

# The other fragments use what these three define. The product builds without tests/.
CORE_FRAGMENTS := common/make/setup.mk common/make/build.mk $(wildcard tests/check.mk)
FRAGMENTS := $(sort $(wildcard common/make/*.mk tests/*/suite.mk))
include $(CORE_FRAGMENTS) $(filter-out $(CORE_FRAGMENTS),$(FRAGMENTS))

.PHONY: start help clean distclean

start: all ## set up, build, make the workspace work/ and run the first chapter
	$(Q)sh common/make/start.sh $(PITFALLS) work

clean: ## remove what was built, but keep what was fetched
	$(Q)[ ! -d $(BUILD) ] || find $(BUILD) -mindepth 1 \
	    \( $(foreach kept,$(FETCHED),-path $(kept) -o) -false \) -prune -o \
	    ! -path $(BUILD)/lib ! -path $(PRIVATE) -prune -exec rm -rf {} +

distclean: ## remove build/ altogether; work/ is never touched
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | expand -t 17
