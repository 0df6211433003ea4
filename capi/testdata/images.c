// Images of pinhole views, the ID pass, and getting a renderer ready.
#include "check.h"

static World w;

enum { SIDE = 100, PIXELS = SIDE * SIDE };

static void images(void) {
	// The eye is at (15, 50, 5) and looks down -z, so /front is 10 away, and fills the middle 20 pixels.
	const vkpick_pinhole *pinhole = NEW(pinhole, .fx = 20, .fy = 20, .cx = 19.5, .cy = 14.5, .world_to_camera = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, -15, 50, 5, 1});
	vkpick_view near_front;
	OK(vkpick_view_from_pinhole(pinhole, NEW(viewport, .width = 40, .height = 30), &near_front));
	static int32_t objects[PIXELS], faces[30][40], parts[30][40], vertices[30][40][3];
	static float depths[30][40], weights[30][40][3], normals[30][40][3];
	static uint32_t ids[PIXELS];
	static uint8_t kinds[30][40];
	OK(vkpick_node_set_feature_ids(w.row, "seats", (uint32_t[]){7, 8, 9}, 3));
	vkpick_images both[] = {
		{.size = sizeof *both, .view = w.view, .pixels = PIXELS, .objects = objects, .feature_ids = ids},
		{.view = near_front, .pixels = 40 * 30, .indices = *faces, .parts = *parts, .kinds = *kinds, .depths = *depths, .vertices = **vertices, .barycentrics = **weights, .normals = **normals},
	};
	OK(vkpick_render(w.renderer, NULL, both, 2));
	CHECK(objects[0] == -1 && objects[50 * SIDE + 15] == 0 && objects[85 * SIDE + 35] == pick(w, AT(35, 85)).object);
	CHECK(ids[85 * SIDE + 35] == 8 && ids[50 * SIDE + 15] == UINT32_MAX);
	CHECK(faces[15][9] == -1 && depths[15][9] == INFINITY && faces[15][10] == 0 && faces[5][29] == 1 && parts[15][10] == 0);
	CHECK(fabs(depths[24][10] - 10) < 1e-4 && fabs(weights[24][10][0] - 0.95) < 1e-4 && vertices[24][10][2] == 2);
	CHECK(NEAR(normals[24][10][2], 1) && kinds[24][10] == VKPICK_KIND_FACE);

	OK(vkpick_render(w.renderer, NEW(query, .min_distance = 6), both, 1));
	CHECK(objects[50 * SIDE + 15] == 1);
	both[1].pixels--;
	FAILS(vkpick_render(w.renderer, NULL, both, 2), INVALID, "images[1]: it has 1199 pixels");
	FAILS(vkpick_view_from_pinhole(NEW(pinhole, .fx = 1, .fy = 1), NEW(viewport, .width = 1, .height = 1), &(vkpick_view){0}), INVALID, "all zeros");
	RELEASE(near_front);
}

static void id_pass(void) {
	static uint32_t ids[SIDE][SIDE];
	static float depths[SIDE][SIDE];
	vkpick_legend legend;
	vkpick_item item = {.size = sizeof item};
	FAILS(vkpick_read_ids(w.renderer, w.view, NULL, *ids, NULL, 5, &legend), INVALID, "100x100");
	OK(vkpick_read_ids(w.renderer, w.view, NULL, *ids, *depths, PIXELS, &legend));
	CHECK(ids[0][0] == 0 && depths[0][0] == 0 && fabs(depths[81][38] - 0.95) < 1e-4);
	CHECK(vkpick_legend_lookup(legend, 0, &item) == VKPICK_MISS && SAME(item.path, ""));
	OK(vkpick_legend_lookup(legend, ids[81][38], &item));
	CHECK(SAME(item.path, "/row#1") && item.node == w.row && item.kind == VKPICK_KIND_FACE && item.index == 1);
	RELEASE(legend);
}

static void getting_ready(void) {
	const char *cache;
	size_t size;
	OK(vkpick_renderer_prepare_for(w.renderer, AT(1, 1, .radius = 3), 1, NULL, 0));
	FAILS(vkpick_renderer_prepare_for(w.renderer, AT(1, 1, .radius = -3), 1, NULL, 0), INVALID, "radius");
	CHECK(vkpick_renderer_prepare_for(w.renderer, NULL, 0, (uint32_t[]){126 /* VK_FORMAT_D32_SFLOAT */}, 1) < 0);
	const char *device;
	int64_t held;
	CHECK(vkpick_renderer_describe(w.renderer, &device, &held) == VKPICK_OK && *device && held > 0);
	OK(vkpick_renderer_pipeline_cache(w.renderer, &cache, &size));
	CHECK(size >= 32); // a VkPipelineCacheHeaderVersionOne
	RELEASE(w.renderer);
	FAILS(vkpick_renderer_create(w.scene, NEW(renderer_options, .pipeline_cache_size = size), &w.renderer), INVALID, "pipeline_cache is NULL");
	OK(vkpick_renderer_create(w.scene, NEW(renderer_options, .pipeline_cache = cache, .pipeline_cache_size = size), &w.renderer));
	FINDS(AT(8, 50, .radius = 3), "/front");
}

int main(void) {
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NULL, &w.renderer));
	images();
	id_pass();
	getting_ready();
	end_world(w);
}
