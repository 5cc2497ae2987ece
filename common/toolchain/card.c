#include "toolchain/card.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stddef.h>

/** A driver function. The driver is loaded by hand because most machines have none to link. */
#define DRIVER(function) ((__typeof__(&(function)))dlsym(driver, #function))

static CUresult describe(void *driver, card *self)
{
    CUdevice device = 0;
    int major = 0;
    int minor = 0;
    CUresult status = DRIVER(cuInit)(0);
    if (status == CUDA_SUCCESS)
        status = DRIVER(cuDeviceGet)(&device, 0);
    if (status != CUDA_SUCCESS)
        return status;
    DRIVER(cuDriverGetVersion)(&self->driver_version);
    DRIVER(cuDeviceGetAttribute)(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    DRIVER(cuDeviceGetAttribute)(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    self->capability = 10 * major + minor;
    return DRIVER(cuDeviceGetName)(self->name, sizeof self->name, device);
}

bool card_find(card *self, failure *why)
{
    *self = (card){0};
    // It stays loaded, because it may have started threads.
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver)
        return fail(why, STATUS_UNJUDGED, "there is no GPU to run on: no NVIDIA driver was found");
    CUresult status = describe(driver, self);
    if (status == CUDA_SUCCESS)
        return true;
    const char *reason = NULL;
    DRIVER(cuGetErrorString)(status, &reason);
    return fail(why, STATUS_UNJUDGED, "there is no GPU to run on: the NVIDIA driver says \"%s\"",
                reason ? reason : "unknown error");
}
