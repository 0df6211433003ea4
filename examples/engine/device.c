//go:build cgo

#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_result(VkResult result, const char *call) {
	if (result < 0) {
		fprintf(stderr, "%s: VkResult %d\n", call, result);
		exit(1);
	}
}

enum { MOST_EXTENSIONS = 1024 };
static VkExtensionProperties offered[MOST_EXTENSIONS];

static uint32_t is_offered(const char *name, uint32_t count) {
	while (count > 0 && strcmp(offered[count - 1].extensionName, name) != 0) count--;
	return count > 0;
}

void device_open(Device *d) {
	VkApplicationInfo app = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
	VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &app};
	// The loader hides MoltenVK unless it is asked for, and MoltenVK's devices need their subset named.
	const char *enumeration = "VK_KHR_portability_enumeration", *subset = "VK_KHR_portability_subset";
	uint32_t count = MOST_EXTENSIONS;
	MUST(vkEnumerateInstanceExtensionProperties(NULL, &count, offered));
	if (is_offered(enumeration, count)) {
		instance.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
		instance.enabledExtensionCount = 1;
		instance.ppEnabledExtensionNames = &enumeration;
	}
	MUST(vkCreateInstance(&instance, NULL, &d->instance));
	d->get_proc_addr = vkGetInstanceProcAddr;
	count = 1;
	MUST(vkEnumeratePhysicalDevices(d->instance, &count, &d->physical));
	check_result(count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER, "no device");

	const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
	VkQueueFamilyProperties families[16];
	count = 16;
	vkGetPhysicalDeviceQueueFamilyProperties(d->physical, &count, families);
	while (d->family + 1 < count && (families[d->family].queueFlags & both) != both) d->family++;

	VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = d->family,
		.queueCount = 1, .pQueuePriorities = &(float){1}};
	count = MOST_EXTENSIONS;
	MUST(vkEnumerateDeviceExtensionProperties(d->physical, NULL, &count, offered));
	VkPhysicalDeviceVulkan12Features of_12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .timelineSemaphore = VK_TRUE};
	VkPhysicalDeviceVulkan13Features of_13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .pNext = &of_12,
		.dynamicRendering = VK_TRUE};
	VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .pNext = &of_13,
		.queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
		.enabledExtensionCount = is_offered(subset, count), .ppEnabledExtensionNames = &subset};
	MUST(vkCreateDevice(d->physical, &device, NULL, &d->handle));
	vkGetDeviceQueue(d->handle, d->family, 0, &d->queue);
}

void device_close(Device *d) {
	vkDestroyDevice(d->handle, NULL);
	vkDestroyInstance(d->instance, NULL);
}

static VkDeviceMemory allocate(const Device *d, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
	VkPhysicalDeviceMemoryProperties kinds;
	vkGetPhysicalDeviceMemoryProperties(d->physical, &kinds);
	uint32_t i = 0;
	while (!(needs.memoryTypeBits >> i & 1) || (kinds.memoryTypes[i].propertyFlags & wanted) != wanted) i++;
	VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = i};
	VkDeviceMemory memory;
	MUST(vkAllocateMemory(d->handle, &info, NULL, &memory));
	return memory;
}

Buffer buffer_make(const Device *d, VkDeviceSize size, VkBufferUsageFlags usage, VkMemoryPropertyFlags wanted) {
	Buffer b;
	VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = size, .usage = usage};
	MUST(vkCreateBuffer(d->handle, &info, NULL, &b.handle));
	VkMemoryRequirements needs;
	vkGetBufferMemoryRequirements(d->handle, b.handle, &needs);
	b.memory = allocate(d, needs, wanted);
	MUST(vkBindBufferMemory(d->handle, b.handle, b.memory, 0));
	return b;
}

void buffer_destroy(const Device *d, Buffer b) {
	vkDestroyBuffer(d->handle, b.handle, NULL);
	vkFreeMemory(d->handle, b.memory, NULL);
}

static const VkImageSubresourceRange all_of_it = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

Image image_make(const Device *d, uint32_t side, VkFormat format, VkImageUsageFlags usage) {
	Image m;
	VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format,
		.extent = {side, side, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT, .usage = usage};
	MUST(vkCreateImage(d->handle, &image, NULL, &m.handle));
	VkMemoryRequirements needs;
	vkGetImageMemoryRequirements(d->handle, m.handle, &needs);
	m.memory = allocate(d, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
	MUST(vkBindImageMemory(d->handle, m.handle, m.memory, 0));
	VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = m.handle, .viewType = VK_IMAGE_VIEW_TYPE_2D,
		.format = format, .subresourceRange = all_of_it};
	MUST(vkCreateImageView(d->handle, &view, NULL, &m.view));
	return m;
}

void image_destroy(const Device *d, Image m) {
	vkDestroyImageView(d->handle, m.view, NULL);
	vkDestroyImage(d->handle, m.handle, NULL);
	vkFreeMemory(d->handle, m.memory, NULL);
}

void barrier(VkCommandBuffer commands, Image m, VkImageLayout from, VkImageLayout to) {
	const VkAccessFlags writes = VK_ACCESS_MEMORY_WRITE_BIT, any = writes | VK_ACCESS_MEMORY_READ_BIT;
	const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	VkMemoryBarrier memory = {TYPE(MEMORY_BARRIER), .srcAccessMask = writes, .dstAccessMask = any};
	VkImageMemoryBarrier image = {TYPE(IMAGE_MEMORY_BARRIER), .srcAccessMask = writes, .dstAccessMask = any,
		.oldLayout = from, .newLayout = to, .image = m.handle, .subresourceRange = all_of_it,
		.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED};
	vkCmdPipelineBarrier(commands, all, all, 0, 1, &memory, 0, NULL, 1, &image);
}
