# The parser's tests read what the installed nvcc writes, so they follow it from release to release.

PTX_SAMPLES := $(BUILD)/tests/sample-debug.ptx $(BUILD)/tests/sample-optimised.ptx

$(BUILD)/obj/tests/unit/sim/ptx/support.o: $(PTX_SAMPLES)
$(BUILD)/tests/sample-debug.ptx: PTX_FLAGS := -G
$(BUILD)/tests/sample-optimised.ptx: PTX_FLAGS := -lineinfo
$(PTX_SAMPLES): tests/unit/sim/ptx/sample.cu $(CONFIG)
	$(call say,NVCC,$@)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -arch=sm_80 -rdc=true $(PTX_FLAGS) -ptx $< -o $@
