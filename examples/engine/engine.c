//go:build cgo

#include "engine.h"

static void make_frames(Engine *e) {
	VkDevice device = e->device.handle;
	VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = e->device.family,
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
	MUST(vkCreateCommandPool(device, &pool, NULL, &e->pool));
	VkCommandBufferAllocateInfo commands = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = e->pool,
		.commandBufferCount = FRAMES_IN_FLIGHT};
	MUST(vkAllocateCommandBuffers(device, &commands, e->in_flight));
	VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
	VkSemaphoreCreateInfo semaphore = {TYPE(SEMAPHORE_CREATE_INFO), .pNext = &type};
	MUST(vkCreateSemaphore(device, &semaphore, NULL, &e->timeline));
	e->frame = 1;
}

// Both pipelines have the flags' buffer as their one binding.
static void make_layout(Engine *e) {
	VkDevice device = e->device.handle;
	const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
	const VkShaderStageFlags stages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT;
	VkDescriptorSetLayoutCreateInfo set_layout = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1,
		.pBindings = &(VkDescriptorSetLayoutBinding){0, storage, 1, stages, NULL}};
	MUST(vkCreateDescriptorSetLayout(device, &set_layout, NULL, &e->set_layout));
	VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
		.poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){storage, 1}};
	MUST(vkCreateDescriptorPool(device, &pool, NULL, &e->sets));
	VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = e->sets,
		.descriptorSetCount = 1, .pSetLayouts = &e->set_layout};
	MUST(vkAllocateDescriptorSets(device, &set, &e->set));
	VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = e->set, .descriptorCount = 1,
		.descriptorType = storage, .pBufferInfo = &(VkDescriptorBufferInfo){e->flags.handle, 0, VK_WHOLE_SIZE}};
	vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

	VkPushConstantRange shift = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(float)};
	VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
		.pSetLayouts = &e->set_layout, .pushConstantRangeCount = 1, .pPushConstantRanges = &shift};
	MUST(vkCreatePipelineLayout(device, &layout, NULL, &e->layout));
}

static VkPipelineShaderStageCreateInfo make_stage(Engine *e, VkShaderStageFlagBits which, Spirv code) {
	VkShaderModuleCreateInfo shader = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code.bytes, .pCode = code.words};
	VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = which, .pName = "main"};
	MUST(vkCreateShaderModule(e->device.handle, &shader, NULL, &stage.module));
	return stage;
}

static void make_move(Engine *e, Spirv compute) {
	VkComputePipelineCreateInfo pipeline = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = e->layout,
		.stage = make_stage(e, VK_SHADER_STAGE_COMPUTE_BIT, compute)};
	MUST(vkCreateComputePipelines(e->device.handle, VK_NULL_HANDLE, 1, &pipeline, NULL, &e->move));
	vkDestroyShaderModule(e->device.handle, pipeline.stage.module, NULL);
}

static void make_draw(Engine *e, Spirv vertex, Spirv fragment) {
	VkPipelineShaderStageCreateInfo stages[2] = {
		make_stage(e, VK_SHADER_STAGE_VERTEX_BIT, vertex), make_stage(e, VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
	VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
		.pColorAttachmentFormats = &(VkFormat){(VkFormat)PICTURE_FORMAT}};
	VkDynamicState dynamic[2] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
	VkGraphicsPipelineCreateInfo pipeline = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .pNext = &rendering,
		.layout = e->layout, .stageCount = 2, .pStages = stages,
		.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
		.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
			TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
		.pViewportState = &(VkPipelineViewportStateCreateInfo){
			TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1},
		.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
			TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
		.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
			TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
		.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
			.attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
		.pDynamicState = &(VkPipelineDynamicStateCreateInfo){
			TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .dynamicStateCount = 2, .pDynamicStates = dynamic}};
	MUST(vkCreateGraphicsPipelines(e->device.handle, VK_NULL_HANDLE, 1, &pipeline, NULL, &e->draw));
	for (int i = 0; i < 2; i++) vkDestroyShaderModule(e->device.handle, stages[i].module, NULL);
}

void engine_open(Engine *e, Spirv compute, Spirv vertex, Spirv fragment) {
	*e = (Engine){0};
	device_open(&e->device);
	make_frames(e);
	const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
	e->flags = buffer_make(&e->device, FLAGS_SIZE, usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
	make_layout(e);
	make_move(e, compute);
	make_draw(e, vertex, fragment);
}

static void wait_for(Engine *e, uint64_t frame) {
	VkSemaphoreWaitInfo wait = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &e->timeline,
		.pValues = &frame};
	MUST(vkWaitSemaphores(e->device.handle, &wait, UINT64_MAX));
}

void engine_wait(Engine *e) { wait_for(e, e->frame - 1); }

static void destroy_picture(Engine *e) {
	engine_wait(e);
	image_destroy(&e->device, e->picture);
	buffer_destroy(&e->device, e->screen);
}

void engine_resize(Engine *e, uint32_t side) {
	destroy_picture(e);
	e->side = side;
	e->picture = image_make(&e->device, side, (VkFormat)PICTURE_FORMAT,
		VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
	e->screen = buffer_make(&e->device, (VkDeviceSize)4 * side * side, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
		VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
	MUST(vkMapMemory(e->device.handle, e->screen.memory, 0, VK_WHOLE_SIZE, 0, (void **)&e->pixels));
}

static void move_flags(Engine *e, float shift) {
	vkCmdBindPipeline(e->commands, VK_PIPELINE_BIND_POINT_COMPUTE, e->move);
	vkCmdBindDescriptorSets(e->commands, VK_PIPELINE_BIND_POINT_COMPUTE, e->layout, 0, 1, &e->set, 0, NULL);
	vkCmdPushConstants(e->commands, e->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof shift, &shift);
	vkCmdDispatch(e->commands, 1, 1, 1);
}

static void draw_flags(Engine *e) {
	VkRect2D all = {{0, 0}, {e->side, e->side}};
	VkRenderingAttachmentInfo picture = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = e->picture.view,
		.imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
	VkRenderingInfo rendering = {TYPE(RENDERING_INFO), .renderArea = all, .layerCount = 1,
		.colorAttachmentCount = 1, .pColorAttachments = &picture};
	vkCmdBeginRendering(e->commands, &rendering);
	vkCmdBindPipeline(e->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, e->draw);
	vkCmdBindDescriptorSets(e->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, e->layout, 0, 1, &e->set, 0, NULL);
	vkCmdSetViewport(e->commands, 0, 1, &(VkViewport){0, 0, (float)e->side, (float)e->side, 0, 1});
	vkCmdSetScissor(e->commands, 0, 1, &all);
	vkCmdBindIndexBuffer(e->commands, e->flags.handle, INDICES_AT, VK_INDEX_TYPE_UINT16);
	vkCmdDrawIndexed(e->commands, FLAG_INDICES, FLAGS, 0, 0, 0);
	vkCmdEndRendering(e->commands);
}

void engine_begin(Engine *e, float shift) {
	const VkImageLayout attachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
	if (e->frame > FRAMES_IN_FLIGHT) wait_for(e, e->frame - FRAMES_IN_FLIGHT);
	e->commands = e->in_flight[e->frame % FRAMES_IN_FLIGHT];
	MUST(vkResetCommandBuffer(e->commands, 0));
	MUST(vkBeginCommandBuffer(e->commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
	barrier(e->commands, e->picture, VK_IMAGE_LAYOUT_UNDEFINED, attachment); // the last frame may still read the flags
	move_flags(e, shift);
	barrier(e->commands, e->picture, attachment, attachment);
	draw_flags(e);
}

static void copy_to_screen(Engine *e) {
	const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
	barrier(e->commands, e->picture, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, source);
	VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
		.imageExtent = {e->side, e->side, 1}};
	vkCmdCopyImageToBuffer(e->commands, e->picture.handle, source, e->screen.handle, 1, &all);
	VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
		.dstAccessMask = VK_ACCESS_HOST_READ_BIT};
	vkCmdPipelineBarrier(e->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
		1, &to_host, 0, NULL, 0, NULL);
}

void engine_submit(Engine *e, VkFence fence) {
	copy_to_screen(e);
	MUST(vkEndCommandBuffer(e->commands));
	VkTimelineSemaphoreSubmitInfo value = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), .signalSemaphoreValueCount = 1,
		.pSignalSemaphoreValues = &e->frame};
	VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .pNext = &value, .commandBufferCount = 1, .pCommandBuffers = &e->commands,
		.signalSemaphoreCount = 1, .pSignalSemaphores = &e->timeline};
	MUST(vkQueueSubmit(e->device.queue, 1, &submit, fence));
	e->frame++;
}

void engine_close(Engine *e) {
	VkDevice device = e->device.handle;
	destroy_picture(e);
	vkDestroyPipeline(device, e->draw, NULL);
	vkDestroyPipeline(device, e->move, NULL);
	vkDestroyPipelineLayout(device, e->layout, NULL);
	vkDestroyDescriptorPool(device, e->sets, NULL);
	vkDestroyDescriptorSetLayout(device, e->set_layout, NULL);
	buffer_destroy(&e->device, e->flags);
	vkDestroySemaphore(device, e->timeline, NULL);
	vkDestroyCommandPool(device, e->pool, NULL);
	device_close(&e->device);
}
