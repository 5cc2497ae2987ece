# The tuned solutions, timed on a card beside NVIDIA's libraries.

BENCH_GPU_SOURCES := $(wildcard tests/bench/gpu/tuned/*.cu)
GPU_ARCH ?= native
BENCH_GPU := $(BUILD)/bench/gpu-$(GPU_ARCH)
TUNED := $(wildcard solutions/*/fast.cu)
TUNED_CHAPTERS := $(TUNED:solutions/%/fast.cu=chapters/%)

.PHONY: bench-gpu
bench-gpu: $(BENCH_GPU) ## time the tuned solutions on a card; needs a CUDA Toolkit with cuBLAS
	$(Q)$<

$(BENCH_GPU): $(BENCH_GPU_SOURCES) $(TUNED) common/lesson/lesson.h \
        $(wildcard tests/bench/gpu/tuned/*.h $(TUNED_CHAPTERS:=/*.h))
	@test -f $(CUDA_INCLUDE)/cublas_v2.h || { echo >&2 \
	    "make bench-gpu: this CUDA has no cuBLAS. Name a full CUDA Toolkit's compiler with NVCC=."; exit 3; }
	$(call say,NVCC,$@)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -ccbin $(CXX) -O2 -arch=$(GPU_ARCH) -Icommon/lesson -Isolutions \
	    $(addprefix -I,$(TUNED_CHAPTERS)) $(BENCH_GPU_SOURCES) -L$(CUDA_LIB) -lcublas -o $@
