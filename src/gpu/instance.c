#include "base/maths.h"
#include "gpu/vulkan.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MAX_EXTENSIONS = 128
};

kiln_status vulkan_status(VkResult result, const char *action) {
    switch (result) {
    case VK_SUCCESS:
    case VK_INCOMPLETE:
        return KILN_OK;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
        return FAIL(KILN_ERROR_MEMORY, "could not %s: out of GPU memory", action);
    case VK_ERROR_TOO_MANY_OBJECTS:
        return FAIL(KILN_ERROR_LIMIT, "could not %s: the GPU's driver allows no more; destroy some others",
                    action);
    case VK_ERROR_INITIALIZATION_FAILED:
        return FAIL(KILN_ERROR_DEVICE,
                    "could not %s: the GPU's driver refused; update it, or choose another device", action);
    case VK_ERROR_DEVICE_LOST:
        return FAIL(KILN_ERROR_DEVICE, "could not %s: the GPU was lost; restart the program", action);
    case VK_ERROR_SURFACE_LOST_KHR:
        return FAIL(KILN_ERROR_DEVICE, "could not %s: the window or its display has gone", action);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return FAIL(KILN_ERROR_DEVICE, "no Vulkan driver was found; install your GPU's driver, or "
                                       "mesa-vulkan-drivers to draw on the CPU");
    case VK_ERROR_LAYER_NOT_PRESENT:
        return FAIL(KILN_ERROR_DEVICE,
                    "Vulkan's validation layer is missing; install vulkan-validationlayers");
    default:
        return FAIL(KILN_ERROR_DEVICE, "could not %s: Vulkan error %d", action, result);
    }
}

bool has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL log_validation(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                     VkDebugUtilsMessageTypeFlagsEXT types,
                                                     const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                     void *user) {
    (void)severity;
    // Textures keep to the general layout on purpose.
    if (types == VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT &&
        strstr(data->pMessage, "instead of GENERAL"))
        return VK_FALSE;
    log_message(((const gpu *)user)->log, KILN_LOG_ERROR, "validation: %s", data->pMessage);
    return VK_FALSE;
}

static kiln_status start(gpu *device, const VkInstanceCreateInfo *info) {
    VkInstance made;
    TRY(vulkan_status(vkCreateInstance(info, NULL, &made), "start Vulkan"));
    device->instance = made;
    return KILN_OK;
}

kiln_status instance_create(gpu *device) {
    // Every kind of surface is enabled, because a window may be opened long after the GPU.
    static const char *const optional[] = {"VK_KHR_surface",
                                           "VK_KHR_xlib_surface",
                                           "VK_KHR_xcb_surface",
                                           "VK_KHR_wayland_surface",
                                           "VK_KHR_win32_surface",
                                           "VK_EXT_metal_surface",
                                           VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME};
    VkExtensionProperties offered[MAX_EXTENSIONS];
    uint32_t offered_count = MAX_EXTENSIONS;
    TRY(vulkan_status(vkEnumerateInstanceExtensionProperties(NULL, &offered_count, offered), "start Vulkan"));

    const char *enabled[COUNT_OF(optional) + 2];
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                                          .pEngineName = "Kiln",
                                                                          .apiVersion = VK_API_VERSION_1_2},
                                 .ppEnabledLayerNames = &layer, .ppEnabledExtensionNames = enabled};
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (has_extension(offered, offered_count, optional[i]))
            enabled[info.enabledExtensionCount++] = optional[i];
    device->presents = has_extension(offered, offered_count, VK_KHR_SURFACE_EXTENSION_NAME);
    if (has_extension(offered, offered_count, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME))
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    if (!device->desc->validate)
        return start(device, &info);

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = log_validation, .pUserData = device};
    const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, .pNext = &messenger,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &hazards};
    enabled[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    enabled[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    info.enabledLayerCount = 1;
    info.pNext = &features;
    TRY(start(device, &info));
    PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        device->instance, "vkCreateDebugUtilsMessengerEXT");
    return vulkan_status(
        OR_NO_HANDLE(create(device->instance, &messenger, NULL, &device->messenger), device->messenger),
        "start validation");
}

/// A driver is unloaded with its last instance, and NVIDIA's fails to load again after some thirty times. So
/// one instance lasts as long as the process. Validation reports leaks at an instance's end, and keeps none.
static bool keeps_driver_loaded(const gpu *device) {
    static _Atomic(VkInstance) kept;
    return !device->messenger && atomic_compare_exchange_strong(&kept, &(VkInstance){NULL}, device->instance);
}

void instance_destroy(gpu *device) {
    if (device->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(device->instance,
                                                                       "vkDestroyDebugUtilsMessengerEXT");
        destroy(device->instance, device->messenger, NULL);
    }
    if (device->instance && !keeps_driver_loaded(device))
        vkDestroyInstance(device->instance, NULL);
}
