//go:build cgo

#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, #call)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

static void check(VkResult result, const char *call) {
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

// Takes the first device, and its first family with graphics and compute.
static void open_device(Engine *e) {
	VkApplicationInfo app = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
	VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &app};
	// The loader hides MoltenVK unless it is asked for, and MoltenVK's devices need their subset named.
	const char *enumeration = "VK_KHR_portability_enumeration", *subset = "VK_KHR_portability_subset";
	uint32_t count = MOST_EXTENSIONS;
	CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, offered));
	if (is_offered(enumeration, count)) {
		instance.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
		instance.enabledExtensionCount = 1;
		instance.ppEnabledExtensionNames = &enumeration;
	}
	CHECK(vkCreateInstance(&instance, NULL, &e->instance));
	e->get_proc_addr = vkGetInstanceProcAddr;
	count = 1;
	CHECK(vkEnumeratePhysicalDevices(e->instance, &count, &e->physical));
	check(count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER, "no device");

	const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
	VkQueueFamilyProperties families[16];
	count = 16;
	vkGetPhysicalDeviceQueueFamilyProperties(e->physical, &count, families);
	while (e->family + 1 < count && (families[e->family].queueFlags & both) != both) e->family++;

	VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = e->family,
		.queueCount = 1, .pQueuePriorities = &(float){1}};
	count = MOST_EXTENSIONS;
	CHECK(vkEnumerateDeviceExtensionProperties(e->physical, NULL, &count, offered));
	VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
		.enabledExtensionCount = is_offered(subset, count), .ppEnabledExtensionNames = &subset};
	CHECK(vkCreateDevice(e->physical, &device, NULL, &e->device));
	vkGetDeviceQueue(e->device, e->family, 0, &e->queue);
}

static void make_commands(Engine *e) {
	VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = e->family};
	CHECK(vkCreateCommandPool(e->device, &pool, NULL, &e->pool));
	VkCommandBufferAllocateInfo commands = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = e->pool, .commandBufferCount = 1};
	CHECK(vkAllocateCommandBuffers(e->device, &commands, &e->commands));
	VkFenceCreateInfo fence = {TYPE(FENCE_CREATE_INFO)};
	CHECK(vkCreateFence(e->device, &fence, NULL, &e->fence));
}

static VkDeviceMemory allocate(Engine *e, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
	VkPhysicalDeviceMemoryProperties kinds;
	vkGetPhysicalDeviceMemoryProperties(e->physical, &kinds);
	uint32_t i = 0;
	while (!(needs.memoryTypeBits >> i & 1) || (kinds.memoryTypes[i].propertyFlags & wanted) != wanted) i++;
	VkDeviceMemory memory;
	CHECK(vkAllocateMemory(e->device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = i}, NULL, &memory));
	return memory;
}

static VkBuffer make_buffer(Engine *e, VkDeviceSize size, VkBufferUsageFlags usage, VkMemoryPropertyFlags wanted, VkDeviceMemory *memory) {
	VkBuffer buffer;
	CHECK(vkCreateBuffer(e->device, &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = size, .usage = usage}, NULL, &buffer));
	VkMemoryRequirements needs;
	vkGetBufferMemoryRequirements(e->device, buffer, &needs);
	*memory = allocate(e, needs, wanted);
	CHECK(vkBindBufferMemory(e->device, buffer, *memory, 0));
	return buffer;
}

static const VkImageSubresourceRange all_of_it = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkExtent3D picture_size = {PICTURE_SIDE, PICTURE_SIDE, 1};

static void make_picture(Engine *e) {
	VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R8G8B8A8_UNORM,
		.extent = picture_size, .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
		.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
	CHECK(vkCreateImage(e->device, &image, NULL, &e->picture));
	VkMemoryRequirements needs;
	vkGetImageMemoryRequirements(e->device, e->picture, &needs);
	e->picture_memory = allocate(e, needs, 0);
	CHECK(vkBindImageMemory(e->device, e->picture, e->picture_memory, 0));
	VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = e->picture, .viewType = VK_IMAGE_VIEW_TYPE_2D,
		.format = image.format, .subresourceRange = all_of_it};
	CHECK(vkCreateImageView(e->device, &view, NULL, &e->picture_view));
	e->screen = make_buffer(e, 4 * PICTURE_SIDE * PICTURE_SIDE, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
		VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, &e->screen_memory);
	CHECK(vkMapMemory(e->device, e->screen_memory, 0, VK_WHOLE_SIZE, 0, (void **)&e->pixels));
}

static void change_layout(Engine *e, VkImageLayout from, VkImageLayout to) {
	VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
		.dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, .oldLayout = from, .newLayout = to,
		.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .image = e->picture, .subresourceRange = all_of_it};
	vkCmdPipelineBarrier(e->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void make_set(Engine *e) {
	const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
	VkDescriptorSetLayoutBinding binding = {0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
	VkDescriptorSetLayoutCreateInfo layout = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, .pBindings = &binding};
	CHECK(vkCreateDescriptorSetLayout(e->device, &layout, NULL, &e->set_layout));
	VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
		.poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){storage, 1}};
	CHECK(vkCreateDescriptorPool(e->device, &pool, NULL, &e->sets));
	VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = e->sets,
		.descriptorSetCount = 1, .pSetLayouts = &e->set_layout};
	CHECK(vkAllocateDescriptorSets(e->device, &set, &e->set));
	VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = e->set, .descriptorCount = 1,
		.descriptorType = storage, .pBufferInfo = &(VkDescriptorBufferInfo){e->flag, 0, VK_WHOLE_SIZE}};
	vkUpdateDescriptorSets(e->device, 1, &write, 0, NULL);
}

static void make_pipeline(Engine *e, const uint32_t *spirv, size_t bytes) {
	VkPushConstantRange shift = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(float)};
	VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
		.pSetLayouts = &e->set_layout, .pushConstantRangeCount = 1, .pPushConstantRanges = &shift};
	CHECK(vkCreatePipelineLayout(e->device, &layout, NULL, &e->layout));
	VkShaderModuleCreateInfo shader = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = bytes, .pCode = spirv};
	VkComputePipelineCreateInfo pipeline = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = e->layout,
		.stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
	CHECK(vkCreateShaderModule(e->device, &shader, NULL, &pipeline.stage.module));
	CHECK(vkCreateComputePipelines(e->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &e->pipeline));
	vkDestroyShaderModule(e->device, pipeline.stage.module, NULL);
}

void engine_open(Engine *e, const uint32_t *spirv, size_t bytes) {
	open_device(e);
	make_commands(e);
	make_picture(e);
	e->flag = make_buffer(e, FLAG_VERTICES * FLAG_STRIDE, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0, &e->memory);
	make_set(e);
	make_pipeline(e, spirv, bytes);
}

void engine_begin(Engine *e, float shift) {
	CHECK(vkResetCommandPool(e->device, e->pool, 0));
	VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
	CHECK(vkBeginCommandBuffer(e->commands, &begin));
	vkCmdBindPipeline(e->commands, VK_PIPELINE_BIND_POINT_COMPUTE, e->pipeline);
	vkCmdBindDescriptorSets(e->commands, VK_PIPELINE_BIND_POINT_COMPUTE, e->layout, 0, 1, &e->set, 0, NULL);
	vkCmdPushConstants(e->commands, e->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof shift, &shift);
	vkCmdDispatch(e->commands, 1, 1, 1);
	change_layout(e, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
	vkCmdClearColorImage(e->commands, e->picture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &(VkClearColorValue){{0, 0, 0, 1}}, 1, &all_of_it);
	change_layout(e, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

void engine_submit(Engine *e) {
	VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = picture_size};
	vkCmdCopyImageToBuffer(e->commands, e->picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, e->screen, 1, &all);
	VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
	vkCmdPipelineBarrier(e->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
	CHECK(vkEndCommandBuffer(e->commands));
	VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &e->commands};
	CHECK(vkQueueSubmit(e->queue, 1, &submit, e->fence));
}

void engine_wait(Engine *e) {
	CHECK(vkWaitForFences(e->device, 1, &e->fence, VK_TRUE, UINT64_MAX));
	CHECK(vkResetFences(e->device, 1, &e->fence));
}

void engine_close(Engine *e) {
	vkDestroyPipeline(e->device, e->pipeline, NULL);
	vkDestroyPipelineLayout(e->device, e->layout, NULL);
	vkDestroyDescriptorPool(e->device, e->sets, NULL);
	vkDestroyDescriptorSetLayout(e->device, e->set_layout, NULL);
	vkDestroyBuffer(e->device, e->flag, NULL);
	vkFreeMemory(e->device, e->memory, NULL);
	vkDestroyImageView(e->device, e->picture_view, NULL);
	vkDestroyImage(e->device, e->picture, NULL);
	vkFreeMemory(e->device, e->picture_memory, NULL);
	vkDestroyBuffer(e->device, e->screen, NULL);
	vkFreeMemory(e->device, e->screen_memory, NULL);
	vkDestroyFence(e->device, e->fence, NULL);
	vkDestroyCommandPool(e->device, e->pool, NULL);
	vkDestroyDevice(e->device, NULL);
	vkDestroyInstance(e->instance, NULL);
}
