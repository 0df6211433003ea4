// Queries and outlines on the device of examples/engine, in its command buffer and from its vertex buffer.
// The argument is that engine's shader.
#include <pthread.h>

#include "check.h"
#include "engine.h"

static Engine e;
static World w;

static pthread_mutex_t queue_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t holder;
static int locks;

static void lock(void *mutex) {
	CHECK(mutex == &queue_mutex && pthread_mutex_lock(mutex) == 0);
	holder = pthread_self();
	locks++;
}

static void unlock(void *mutex) { CHECK(pthread_equal(holder, pthread_self()) && pthread_mutex_unlock(mutex) == 0); }

static void open_engine(const char *shader) {
	static uint32_t spirv[4096];
	FILE *file = fopen(shader, "rb");
	CHECK(file != NULL);
	engine_open(&e, spirv, fread(spirv, 1, sizeof spirv, file));
	fclose(file);
}

// The flag is 10 pixels square, round (15 + shift, 50).
static void lend(void) {
	w.view = make_view();
	OK(vkpick_scene_create(&w.scene));
	OK(vkpick_mesh_create(NEW(part, .buffer = (uint64_t)e.flag, .vertex_count = FLAG_VERTICES, .position_stride = FLAG_STRIDE,
		.indices = two_triangles, .index_count = 6, .buffer_min = {0, 45, -5}, .buffer_max = {100, 55, -5}), 1, &w.mesh));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "flag", .mesh = w.mesh), &w.front));
	vkpick_host *host = NEW(host, .instance = e.instance, .physical_device = e.physical, .device = e.device, .queue = e.queue, .queue_family = e.family,
		.get_instance_proc_addr = (vkpick_function)e.get_proc_addr, .lock_queue = lock, .unlock_queue = unlock, .queue_mutex = &queue_mutex);
	OK(vkpick_renderer_create(w.scene, NEW(renderer_options, .host = host), &w.renderer));
}

// Starts a frame, and records a pick where the flag is before and after a shift of 60.
static vkpick_frame begin(float shift, VkFence fence, vkpick_result *result) {
	vkpick_frame frame;
	engine_begin(&e, shift);
	OK(vkpick_frame_begin(w.renderer, e.commands, (uint64_t)fence, &frame));
	OK(vkpick_frame_record(frame, w.view, NEW(query, .region = VKPICK_REGION_BATCH, .points = (double[]){15, 48, 75, 48}, .point_count = 2), result));
	size_t count = 7;
	CHECK(vkpick_result_count(*result, &count, NULL) == VKPICK_PENDING && count == 0);
	CHECK(vkpick_result_wait(*result, 0.001) == VKPICK_PENDING);
	return frame;
}

static void run_frame(int shift, VkFence fence) {
	vkpick_result result;
	vkpick_set set;
	vkpick_frame frame = begin(shift, fence, &result);
	CHECK(vkpick_set_from_result(result, &set) == VKPICK_PENDING && set == 0);
	OK(vkpick_set_from_items(w.scene, NEW(item, .node = w.front), 1, &set));
	vkpick_canvas *canvas = NEW(canvas, .image_view = (uint64_t)e.picture_view, .format = VK_FORMAT_R8G8B8A8_UNORM,
		.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, .width = PICTURE_SIDE, .height = PICTURE_SIDE);
	FAILS(vkpick_frame_draw_outlines(frame, canvas, w.view, NULL, NEW(highlight, .set = set, .width = NAN), 1), INVALID, "idth");
	OK(vkpick_frame_draw_outlines(frame, canvas, w.view, NULL, NEW(highlight, .set = set, .outline = {255, 0, 0, 255}, .width = 2), 1));
	OK(vkpick_release(set));
	if (fence) OK(vkpick_release(frame));

	engine_submit(&e);
	engine_wait(&e);
	if (!fence) {
		OK(vkpick_frame_done(frame));
		OK(vkpick_release(frame));
	}
	vkpick_hit hit = {.size = sizeof hit};
	CHECK(hits_in(result) == 1);
	OK(vkpick_result_hits(result, &hit, 1, NULL));
	CHECK(SAME(hit.path, "/flag") && hit.node == w.front && hit.point == (shift != 0) && NEAR(hit.position[0], 15.5 + shift));
	OK(vkpick_release(result));
	for (int x = 0; x < PICTURE_SIDE; x++) {
		int column = x - shift, red = e.pixels[4 * (50 * PICTURE_SIDE + x)] > 127;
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
	OK(vkpick_reducer_create(NEW(host, .instance = e.instance, .physical_device = e.physical, .device = e.device, .queue = e.queue, .queue_family = e.family), &reducer));
	engine_begin(&e, 0);
	OK(vkpick_frame_begin(w.renderer, e.commands, 0, &frame));
	OK(vkpick_frame_draw_ids(frame, w.view, NEW(query, .flags = VKPICK_QUERY_IDS_BY_OBJECT), &ids, &depths, &legend));
	CHECK(ids.width == 100 && ids.layout == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL && depths.image && depths.image != ids.image);
	OK(vkpick_reducer_record(reducer, e.commands, &ids, AT(7.9, 50, .radius = 4), &near_point));
	OK(vkpick_reducer_record(reducer, e.commands, &ids, NEW(query, .region = VKPICK_REGION_RECT, .x = 12.6, .x1 = 1e30, .y1 = 100), &in_rect));
	OK(vkpick_reducer_record(reducer, e.commands, &ids, AT(15, 50, .region = VKPICK_REGION_CIRCLE, .radius = 1), &in_circle));
	FAILS(vkpick_reducer_record(reducer, e.commands, &ids, NEW(query, .region = VKPICK_REGION_SPHERE), &(vkpick_reduction){0}), INVALID, "region");
	vkpick_found found = {.size = sizeof found};
	size_t count;
	CHECK(vkpick_reduction_collect(in_rect, &found, 1, &count) == VKPICK_PENDING && count == 0);
	engine_submit(&e);
	engine_wait(&e);
	OK(vkpick_frame_done(frame));

	CHECK(vkpick_reduction_collect(near_point, &found, 1, &count) == VKPICK_OK && found.x == 10 && found.y == 50);
	CHECK(vkpick_reduction_collect(in_rect, NULL, 0, &count) == VKPICK_OK && count == 1);
	CHECK(vkpick_reduction_collect(in_rect, &found, 1, &count) == VKPICK_OK && found.pixels == 70);
	CHECK(vkpick_reduction_collect(in_circle, &found, 1, &count) == VKPICK_OK && found.pixels == 4);
	vkpick_item item = {.size = sizeof item};
	CHECK(vkpick_legend_lookup(legend, found.id, &item) == VKPICK_OK && SAME(item.path, "/flag") && item.kind == VKPICK_KIND_OBJECT);
	RELEASE(near_point, in_rect, in_circle, reducer, frame, legend);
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
	vkpick_frame frame = begin(0, VK_NULL_HANDLE, &result);
	OK(end(frame));
	CHECK(vkpick_result_wait(result, INFINITY) == outcome && vkpick_result_hits(result, NULL, 0, NULL) == outcome);
	OK(vkpick_release(result));
	CHECK(vkpick_frame_record(frame, w.view, AT(15, 48), &result) < 0 && result == 0);
	OK(vkpick_release(frame));
}

int main(int argc, char **argv) {
	CHECK(argc == 2);
	open_engine(argv[1]);
	lend();
	drop_frame(vkpick_frame_abandon, VKPICK_ERROR_CANCELLED);
	run_frame(0, e.fence);
	reduce_ids();
	run_frame(60, e.fence);
	run_frame(60, VK_NULL_HANDLE);
	CHECK(locks == 0);
	FINDS(AT(72, 53), "/flag");
	CHECK(locks > 0);
	drop_frame(vkpick_frame_done, VKPICK_ERROR_FRAME_RUNNING);
	drop_frame(release_renderer, VKPICK_ERROR_CLOSED);
	end_world(w);
	engine_close(&e);
}
