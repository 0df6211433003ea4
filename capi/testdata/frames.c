// Queries and outlines on the device of examples/engine, in its command buffer and from its buffer.
// The arguments are that engine's shaders.
#include <pthread.h>

#include "check.h"
#include "engine.h"

static Engine e;
static World w;

enum { SIDE = 100 };

// How a frame learns that it has ended.
typedef enum { BY_CALL, BY_FENCE, BY_TIMELINE } Ending;
static VkFence fence;

static pthread_mutex_t queue_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t holder;
static int locks;

static void lock(void *mutex) {
	CHECK(mutex == &queue_mutex && pthread_mutex_lock(mutex) == 0);
	holder = pthread_self();
	locks++;
}

static void unlock(void *mutex) { CHECK(pthread_equal(holder, pthread_self()) && pthread_mutex_unlock(mutex) == 0); }

static void open_engine(char **files) {
	static uint32_t words[3][4096];
	Spirv shaders[3];
	for (int i = 0; i < 3; i++) {
		FILE *file = fopen(files[i], "rb");
		CHECK(file != NULL);
		shaders[i] = (Spirv){words[i], fread(words[i], 1, sizeof words[i], file)};
		fclose(file);
	}
	engine_open(&e, shaders[0], shaders[1], shaders[2]);
	engine_resize(&e, SIDE);
	MUST(vkCreateFence(e.device.handle, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence));
}

#define DEVICE .instance = e.device.instance, .physical_device = e.device.physical, .device = e.device.handle, \
	.queue = e.device.queue, .queue_family = e.device.family

// Each flag is 10 pixels square, round x = 15 + shift. They are at y = 50, 20 and 80.
static void lend(void) {
	const uint64_t flags = (uint64_t)e.flags.handle;
	w.view = make_view();
	OK(vkpick_scene_create(&w.scene));
	OK(vkpick_mesh_create(NEW(part, .buffer = flags, .vertex_count = FLAG_VERTICES, .position_stride = VERTEX_STRIDE,
		.index_buffer = flags, .index_buffer_offset = INDICES_AT, .index_count = FLAG_INDICES,
		.flags = VKPICK_PART_INDICES_16 | VKPICK_PART_STRIP | VKPICK_PART_TRACKED,
		.buffer_min = {0, 45, -5}, .buffer_max = {100, 55, -5}), 1, &w.mesh));
	vkpick_instance_buffer *instances = NEW(instance_buffer, .buffer = flags, .offset = MATRICES_AT,
		.stride = MATRIX_STRIDE, .count = FLAGS, .box_min = {0, 0, -5}, .box_max = {100, 100, -5});
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "flag", .mesh = w.mesh, .instance_buffer = instances), &w.front));
	vkpick_host *host = NEW(host, DEVICE, .get_instance_proc_addr = (vkpick_function)e.device.get_proc_addr,
		.lock_queue = lock, .unlock_queue = unlock, .queue_mutex = &queue_mutex);
	OK(vkpick_renderer_create(w.scene, NEW(renderer_options, .host = host), &w.renderer));
}

// Starts a frame, and records a pick where the middle flag is before and after a shift of 60.
static vkpick_frame begin(float shift, Ending ending, vkpick_result *result) {
	vkpick_frame frame;
	engine_begin(&e, shift);
	OK(vkpick_scene_buffer_changed(w.scene, (uint64_t)e.flags.handle));
	if (ending == BY_TIMELINE) {
		OK(vkpick_frame_begin_timeline(w.renderer, e.commands, (uint64_t)e.timeline, e.frame, &frame));
	} else {
		OK(vkpick_frame_begin(w.renderer, e.commands, ending == BY_FENCE ? (uint64_t)fence : 0, &frame));
	}
	OK(vkpick_frame_record(frame, w.view, NEW(query, .region = VKPICK_REGION_BATCH, .points = (double[]){15, 48, 75, 48}, .point_count = 2), result));
	size_t count = 7;
	CHECK(vkpick_result_count(*result, &count, NULL) == VKPICK_PENDING && count == 0);
	CHECK(vkpick_result_wait(*result, 0.001) == VKPICK_PENDING);
	return frame;
}

static void run_frame(int shift, Ending ending) {
	vkpick_result result;
	vkpick_set set;
	vkpick_frame frame = begin(shift, ending, &result);
	CHECK(vkpick_set_from_result(result, &set) == VKPICK_PENDING && set == 0);
	OK(vkpick_set_from_items(w.scene, NEW(item, .node = w.front), 1, &set));
	vkpick_canvas *canvas = NEW(canvas, .image_view = (uint64_t)e.picture.view, .format = VK_FORMAT_R8G8B8A8_UNORM,
		.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, .width = SIDE, .height = SIDE);
	FAILS(vkpick_frame_draw_outlines(frame, canvas, w.view, NULL, NEW(highlight, .set = set, .width = NAN), 1), INVALID, "idth");
	OK(vkpick_frame_draw_outlines(frame, canvas, w.view, NULL, NEW(highlight, .set = set, .outline = {255, 0, 0, 255}, .width = 2), 1));
	OK(vkpick_release(set));
	if (ending != BY_CALL) OK(vkpick_release(frame));

	MUST(vkResetFences(e.device.handle, 1, &fence));
	engine_submit(&e, fence);
	MUST(vkWaitForFences(e.device.handle, 1, &fence, VK_TRUE, UINT64_MAX));
	if (ending == BY_CALL) {
		OK(vkpick_frame_done(frame));
		OK(vkpick_release(frame));
	}
	vkpick_hit hit = {.size = sizeof hit};
	CHECK(hits_in(result) == 1);
	OK(vkpick_result_hits(result, &hit, 1, NULL));
	CHECK(SAME(hit.path, "/flag#0") && hit.node == w.front && hit.point == (shift != 0) && NEAR(hit.position[0], 15.5 + shift));
	OK(vkpick_release(result));
	for (int x = 0; x < SIDE; x++) {
		int column = x - shift, red = e.pixels[4 * (50 * SIDE + x)] > 127;
		CHECK(red == (column == 8 || column == 9 || column == 20 || column == 21));
	}
}

// Reduces the ID pass, as an engine would its own image of IDs.
static void reduce_ids(void) {
	vkpick_reducer reducer;
	vkpick_frame frame;
	vkpick_legend legend;
	vkpick_reduction near_point, in_rect, in_circle;
	vkpick_id_image ids = {.size = sizeof ids}, depths = {.size = sizeof depths};
	OK(vkpick_reducer_create(NEW(host, DEVICE), &reducer));
	engine_begin(&e, 0);
	OK(vkpick_scene_buffer_changed(w.scene, (uint64_t)e.flags.handle));
	OK(vkpick_frame_begin(w.renderer, e.commands, 0, &frame));
	OK(vkpick_frame_draw_ids(frame, w.view, NEW(query, .flags = VKPICK_QUERY_IDS_BY_OBJECT), &ids, &depths, &legend));
	CHECK(ids.width == 100 && ids.layout == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL && depths.image && depths.image != ids.image);
	OK(vkpick_reducer_record(reducer, e.commands, &ids, AT(7.9, 50, .radius = 4), &near_point));
	OK(vkpick_reducer_record(reducer, e.commands, &ids, NEW(query, .region = VKPICK_REGION_RECT, .x = 12.6, .y = 30, .x1 = 1e30, .y1 = 70), &in_rect));
	OK(vkpick_reducer_record(reducer, e.commands, &ids, AT(15, 50, .region = VKPICK_REGION_CIRCLE, .radius = 1), &in_circle));
	FAILS(vkpick_reducer_record(reducer, e.commands, &ids, NEW(query, .region = VKPICK_REGION_SPHERE), &(vkpick_reduction){0}), INVALID, "region");
	vkpick_found found = {.size = sizeof found};
	size_t count;
	CHECK(vkpick_reduction_collect(in_rect, &found, 1, &count) == VKPICK_PENDING && count == 0);
	engine_submit(&e, VK_NULL_HANDLE);
	engine_wait(&e);
	OK(vkpick_frame_done(frame));

	CHECK(vkpick_reduction_collect(near_point, &found, 1, &count) == VKPICK_OK && found.x == 10 && found.y == 50);
	CHECK(vkpick_reduction_collect(in_rect, NULL, 0, &count) == VKPICK_OK && count == 1);
	CHECK(vkpick_reduction_collect(in_rect, &found, 1, &count) == VKPICK_OK && found.pixels == 70);
	CHECK(vkpick_reduction_collect(in_circle, &found, 1, &count) == VKPICK_OK && found.pixels == 4);
	vkpick_item item = {.size = sizeof item};
	CHECK(vkpick_legend_lookup(legend, found.id, &item) == VKPICK_OK && SAME(item.path, "/flag#0") && item.kind == VKPICK_KIND_OBJECT);
	RELEASE(near_point, in_rect, in_circle, reducer, frame, legend);
}

static void refuse_a_reached_value(void) {
	vkpick_frame frame;
	engine_wait(&e); // a driver may signal the semaphore a little after the fence
	engine_begin(&e, 60);
	OK(vkpick_frame_begin_timeline(w.renderer, e.commands, (uint64_t)e.timeline, e.frame - 1, &frame));
	FAILS(vkpick_frame_record(frame, w.view, AT(15, 48), &(vkpick_result){0}), INVALID, "cannot signal");
	OK(vkpick_release(frame));
}

// The engine's indices 1, 2 and 3 serve as one packed position.
static void lend_a_packed_point(void) {
	vkpick_mesh mesh;
	OK(vkpick_mesh_create(NEW(part, .shape = VKPICK_SHAPE_POINTS, .buffer = (uint64_t)e.flags.handle,
		.buffer_offset = INDICES_AT + 2, .vertex_count = 1, .buffer_format = VKPICK_POSITION_UNORM16,
		.buffer_scale = {65535 * 30.5, 65535 * 17.75, 65535 * -2}), 1, &mesh));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "dot", .mesh = mesh), NULL));
	OK(vkpick_release(mesh));
	vkpick_hit hit = pick(w, AT(30, 64));
	CHECK(SAME(hit.path, "/dot") && NEAR(hit.position[1], 35.5) && NEAR(hit.position[2], -6));
}

static vkpick_code release_renderer(vkpick_frame frame) {
	(void)frame;
	vkpick_code code = vkpick_release(w.renderer);
	w.renderer = 0;
	return code;
}

// Ends a frame that is never submitted.
static void drop_frame(vkpick_code (*end)(vkpick_frame), vkpick_code outcome) {
	vkpick_result result;
	vkpick_frame frame = begin(0, BY_CALL, &result);
	OK(end(frame));
	CHECK(vkpick_result_wait(result, INFINITY) == outcome && vkpick_result_hits(result, NULL, 0, NULL) == outcome);
	OK(vkpick_release(result));
	CHECK(vkpick_frame_record(frame, w.view, AT(15, 48), &result) < 0 && result == 0);
	OK(vkpick_release(frame));
}

int main(int argc, char **argv) {
	CHECK(argc == 4);
	open_engine(argv + 1);
	lend();
	drop_frame(vkpick_frame_abandon, VKPICK_ERROR_CANCELLED);
	run_frame(0, BY_FENCE);
	reduce_ids();
	run_frame(60, BY_FENCE);
	run_frame(0, BY_TIMELINE);
	run_frame(60, BY_TIMELINE);
	refuse_a_reached_value();
	run_frame(60, BY_CALL);
	CHECK(locks == 0);
	FINDS(AT(72, 53), "/flag#0");
	FINDS(AT(72, 83), "/flag#2");
	CHECK(locks > 0);
	lend_a_packed_point();
	drop_frame(vkpick_frame_done, VKPICK_ERROR_FRAME_RUNNING);
	drop_frame(release_renderer, VKPICK_ERROR_CLOSED);
	end_world(w);
	vkDestroyFence(e.device.handle, fence, NULL);
	engine_close(&e);
}
