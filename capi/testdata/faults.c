// Bad arguments give a code and a message, and change nothing.
#include "check.h"

static World w;
static vkpick_handle made;
static vkpick_hit hit = {.size = sizeof hit};

#define PICK(query) vkpick_pick(w.renderer, w.view, query, &hit)

static void null_pointers(void) {
	FAILS(vkpick_scene_create(NULL), INVALID, "vkpick_scene_create: the place for a scene is NULL");
	FAILS(vkpick_handle_count(NULL), INVALID, "count is NULL");
	FAILS(vkpick_mesh_create(NULL, 1, &made), INVALID, "parts is NULL");
	FAILS(vkpick_mesh_create(NEW(part, .vertex_count = 3), 1, &made), INVALID, "positions is NULL");
	FAILS(vkpick_mesh_create(NEW(part, .positions = square, .vertex_count = 3, .index_count = 3), 1, &made), INVALID, "indices is NULL");
	FAILS(vkpick_cutout_create(NEW(alpha, .width = 1, .height = 1), &made), INVALID, "texels is NULL");
	FAILS(vkpick_node_add(w.scene, NULL, &made), INVALID, "spec is NULL");
	FAILS(vkpick_node_set_instance(w.row, 0, NULL), INVALID, "matrix is NULL");
	FAILS(vkpick_node_set_transforms(&w.row, NULL), INVALID, "transforms is NULL");
	FAILS(vkpick_node_set_transforms(&w.row, NEW(matrices, .count = 1)), INVALID, "transforms is NULL");
	FAILS(vkpick_node_set_transforms(NULL, NEW(matrices, .doubles = identity, .count = 1)), INVALID, "nodes is NULL");
	FAILS(vkpick_scene_lookup(w.scene, NULL, &made), INVALID, "path is NULL");
	FAILS(vkpick_load(w.scene, NULL, NULL, NULL), INVALID, "file is NULL");
	FAILS(vkpick_view_from_matrices(identity, NULL, 0, NEW(viewport, .width = 1, .height = 1), &made), INVALID, "projection is NULL");
	FAILS(vkpick_view_from_camera(NEW(camera, .framing = w.scene), NULL, &made), INVALID, "viewport is NULL");
	FAILS(vkpick_view_ray(w.view, 0, 0, NULL, NULL), INVALID, "origin is NULL");
	FAILS(vkpick_view_project(w.view, identity, NULL), INVALID, "window is NULL");
	FAILS(vkpick_renderer_create(w.scene, NEW(renderer_options, .host = NEW(host, .lock_queue = free)), &made), INVALID, "unlock_queue is NULL");
	FAILS(vkpick_renderer_create(w.scene, NEW(renderer_options, .host = NEW(host, .flags = 0)), &made), FAILED, "its instance");
	FAILS(PICK(NULL), INVALID, "query is NULL");
	FAILS(PICK(NEW(query, .region = VKPICK_REGION_LASSO, .point_count = 3)), INVALID, "points is NULL");
	FAILS(vkpick_pick(w.renderer, w.view, AT(1, 1), NULL), INVALID, "hit is NULL");
	FAILS(vkpick_submit(w.renderer, w.view, AT(1, 1), NULL), INVALID, "the place for a result is NULL");
	FAILS(vkpick_frame_begin(w.renderer, NULL, 0, &made), INVALID, "command_buffer is NULL");
	FAILS(vkpick_read_outlines(w.renderer, w.view, NULL, NULL, 0, NULL, 40000), INVALID, "rgba is NULL");
}

static void bad_handles(void) {
	FAILS(vkpick_pick(w.view, w.renderer, AT(1, 1), &hit), HANDLE, "a renderer is needed");
	CHECK(strstr(vkpick_error_message(), "is a view"));
	FAILS(vkpick_pick(w.renderer, 0, AT(1, 1), &hit), HANDLE, "is empty");
	FAILS(vkpick_node_set_mesh(w.front, w.back), HANDLE, "is a node");
	FAILS(vkpick_node_set_key(w.mesh, 1), HANDLE, "is a mesh");
	FAILS(vkpick_renderer_create(w.front, NULL, &made), HANDLE, "a scene is needed");
	FAILS(vkpick_result_wait(w.scene, 0), HANDLE, "is a scene");
	FAILS(vkpick_frame_done(w.renderer), HANDLE, "is a renderer");
	FAILS(vkpick_release(w.front), HANDLE, "is a node");
	FAILS(vkpick_release(1), HANDLE, "never made");
	FAILS(vkpick_node_remove(UINT64_MAX), HANDLE, "a node is needed");
	OK(vkpick_release(0));

	vkpick_view stale = make_view();
	OK(vkpick_release(stale));
	vkpick_view next = make_view();
	FAILS(vkpick_pick(w.renderer, stale, AT(1, 1), &hit), HANDLE, "released");
	FAILS(vkpick_release(stale), HANDLE, "released");
	OK(vkpick_release(next));

	vkpick_scene other;
	vkpick_node parent, child;
	OK(vkpick_scene_create(&other));
	OK(vkpick_node_add(other, NEW(node_spec, .name = NULL), &parent));
	OK(vkpick_node_add(parent, NEW(node_spec, .name = NULL), &child));
	FAILS(vkpick_node_attach(w.scene, child), INVALID, "scene");
	FAILS(vkpick_node_attach(child, parent), INVALID, "ancestor");
	FAILS(vkpick_set_from_items(w.scene, NEW(item, .node = child), 1, &made), INVALID, "another scene");
	OK(vkpick_node_remove(parent));
	FAILS(vkpick_node_set_key(child, 1), HANDLE, "was removed");
	OK(vkpick_node_add(other, NEW(node_spec, .name = NULL), &child));
	OK(vkpick_release(other));
	FAILS(vkpick_node_set_key(child, 1), HANDLE, "scene was released");
}

static void bad_numbers(void) {
	const size_t negative = (size_t)-1;
	const double nowhere[2][16] = {MOVE(10, 45, -6), MOVE(NAN, 0, 0)};
	FAILS(vkpick_mesh_create(NEW(part, SQUARE), negative, &made), INVALID, "parts");
	FAILS(vkpick_mesh_create(NEW(part, .positions = square, .vertex_count = negative), 1, &made), INVALID, "2^31");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .position_stride = 3), 1, &made), INVALID, "the stride is 3 bytes");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .shape = 256), 1, &made), INVALID, "shape");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .shape = 8), 1, &made), INVALID, "shape 8");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .buffer = 1), 1, &made), INVALID, "uffer");
	FAILS(vkpick_mesh_create(NEW(part, .positions = square, .vertex_count = 3, .indices = two_triangles, .index_count = 6), 1, &made), INVALID, "3");
	FAILS(vkpick_mesh_with_positions(w.mesh, 1, square, 4, 0, &made), INVALID, "part");
	FAILS(vkpick_cutout_create(NEW(alpha, .texels = (uint8_t[]){0}, .width = 1 << 16, .height = 1 << 16), &made), INVALID, "2^31");
	FAILS(vkpick_node_set_flags(w.front, 128 | VKPICK_NODE_HIDDEN, 1), INVALID, "flags: 0x80");
	FAILS(vkpick_node_set_instance(w.row, 3, identity), INVALID, "instance");
	FAILS(vkpick_node_set_instances(w.row, NEW(matrices, .floats = square, .doubles = identity, .count = 1)), INVALID, "both");
	FAILS(vkpick_node_set_instances(w.row, NEW(matrices, .doubles = *nowhere, .count = 2)), INVALID, "instance");
	FAILS(vkpick_node_set_transforms((vkpick_node[]){w.front, w.back}, NEW(matrices, .doubles = *nowhere, .count = 2)), INVALID, "nodes[1]");
	FAILS(vkpick_node_set_transforms((vkpick_node[]){w.front, w.view}, NEW(matrices, .doubles = *nowhere, .count = 2)), HANDLE, "nodes[1]");
	CHECK(NEAR(pick(w, AT(15, 50)).distance, 6));
	FAILS(vkpick_view_from_matrices(nowhere[1], projection, 0, NEW(viewport, .width = 1, .height = 1), &made), INVALID, "view");
	FAILS(vkpick_view_from_matrices(identity, projection, 5, NEW(viewport, .width = 1, .height = 1), &made), INVALID, "convention 5");
	FAILS(vkpick_view_from_camera(NEW(camera, .framing = w.scene), NEW(viewport, .width = -1, .height = 1), &made), INVALID, "viewport");
	FAILS(vkpick_renderer_create(w.scene, NEW(renderer_options, .max_device_memory = 1), &made), FAILED, "4 MiB");
	FAILS(vkpick_renderer_create(w.scene, NEW(renderer_options, .device = "no such device"), &made), FAILED, "no such device");
	FAILS(PICK(AT(NAN, 1)), INVALID, "vkpick_pick");
	FAILS(PICK(AT(1, 1, .radius = NAN)), INVALID, "adius");
	FAILS(PICK(AT(1, 1, .region = 111)), INVALID, "region");
	FAILS(PICK(AT(1, 1, .target = 257)), INVALID, "target");
	FAILS(PICK(AT(1, 1, .snaps = {8})), INVALID, "nap");
	FAILS(PICK(AT(1, 1, .flags = 1u << 31)), INVALID, "flags");
	// These are refused before their arrays are read.
	FAILS(PICK(AT(1, 1, .clip_planes = identity, .clip_plane_count = INT32_MAX)), INVALID, "lip");
	FAILS(PICK(NEW(query, .region = VKPICK_REGION_BATCH, .points = identity, .point_count = INT32_MAX)), INVALID, "points");
	FAILS(PICK(NEW(query, .region = VKPICK_REGION_LASSO, .points = identity, .point_count = INT32_MAX)), INVALID, "points");
	FAILS(vkpick_read_outlines(w.renderer, w.view, NULL, NEW(highlight, .set = 0), 4096, (uint8_t[40000]){0}, 40000), INVALID, "4095");
	FAILS(vkpick_read_outlines(w.renderer, w.view, NULL, NULL, 0, (uint8_t[4]){0}, 4), INVALID, "100x100");
	FAILS(vkpick_set_from_items(w.scene, NEW(item, .path = "/row#3"), 1, &made), INVALID, "items[0]");
	FAILS(vkpick_set_from_items(w.scene, NEW(item, .path = "/row", .kind = 255), 1, &made), INVALID, "kind");

	OK(vkpick_select(w.renderer, w.view, ALL(), &made));
	FAILS(vkpick_result_wait(made, NAN), INVALID, "NaN");
	FAILS(vkpick_result_count(made, NULL, NULL), INVALID, "count is NULL");
	FAILS(vkpick_result_hits(made, &hit, negative, NULL), INVALID, "hits");
	FAILS(vkpick_result_items(made, NULL, 1, NULL), INVALID, "items is NULL");
	OK(vkpick_release(made));
}

// A message names fields and constants as the header does, and leaves the user's own text as it is.
static void names_in_messages(void) {
	FAILS(PICK(ALL(.radius = 2)), INVALID, "radius does not go with VKPICK_REGION_RECT: it is for VKPICK_REGION_POINT, VKPICK_REGION_BATCH");
	FAILS(PICK(AT(1, 1, .min_distance = 2, .max_distance = 1)), INVALID, "max_distance is less than min_distance");
	FAILS(PICK(AT(1, 1, .clip_planes = (double[4]){0}, .clip_plane_count = 1)), INVALID, "clip_planes has");
	FAILS(vkpick_world_pick(w.scene, 0, AT(1, 1), &hit), INVALID, "VKPICK_REGION_POINT needs a view");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .width = -1), 1, &made), INVALID, ": width is -1");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .radii = square, .radius_count = 1), 1, &made), INVALID, "radii, scales or rotations");
	FAILS(vkpick_view_from_camera(NEW(camera, .eye = {0, 0, 1}, .near_plane = 2, .far_plane = 1), NEW(viewport, .width = 1, .height = 1), &made), INVALID, "its far_plane, 1, must be beyond its near_plane");
	FAILS(vkpick_load(w.scene, "Through.ply", NULL, NULL), FAILED, "Through.ply");
	FAILS(vkpick_node_add(w.scene, NEW(node_spec, .name = "Big \"Box\" Ray", .transform = {NAN}), NULL), INVALID, "\"Big \\\"Box\\\" Ray\"");
	vkpick_node node;
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "Big Box"), &node));
	FAILS(vkpick_set_from_features(w.scene, "/Big Box", 30, NULL, 0, &made), INVALID, "/Big Box");
	OK(vkpick_node_remove(node));

	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .flags = VKPICK_PART_STRIP), 1, &made), INVALID, "need an index_buffer");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .buffer_format = VKPICK_POSITION_FLOAT16), 1, &made), INVALID, "need a buffer");
	FAILS(vkpick_mesh_create(NEW(part, SQUARE, .index_buffer = 1), 1, &made), INVALID, "does not go with indices");
	FAILS(vkpick_mesh_create(NEW(part, .buffer = 1, .vertex_count = 3, .position_stride = 13, .buffer_max = {1, 1, 1}), 1, &made), INVALID, "position_stride is 13");
	FAILS(vkpick_node_set_instance_buffer(w.row, NEW(instance_buffer, .count = 1)), INVALID, "instance_buffer");
}

static void bad_sizes(void) {
	const size_t sizes[] = {0, sizeof(void *), sizeof(vkpick_query) - 1, 1 << 20, (size_t)-8};
	for (size_t i = 0; i < COUNT(sizes); i++) {
		FAILS(PICK(&(vkpick_query){.size = sizes[i]}), INVALID, "query: its size");
		FAILS(vkpick_pick(w.renderer, w.view, AT(1, 1), &(vkpick_hit){.size = sizes[i]}), INVALID, "hit: its size");
		made = w.view;
		FAILS(vkpick_mesh_create(&(vkpick_part){.size = sizes[i]}, 1, &made), INVALID, "parts: its size");
		CHECK(made == 0);
	}
}

// The structs of an earlier header, and of a later one.
static void other_releases(void) {
	struct { size_t size; const float *positions; size_t vertex_count; } old_parts[] = {{sizeof *old_parts, square, 3}, {0, square + 3, 3}};
	struct { size_t size; double x, y, not_in_it[32]; } old_query = {3 * 8, 53, 46, {NAN, NAN, NAN}};
	vkpick_node node;
	OK(vkpick_mesh_create((vkpick_part *)old_parts, 2, &made));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "old", .mesh = made, .transform = MOVE(45, 45, -5)), &node));
	OK(vkpick_release(made));
	OK(PICK((vkpick_query *)&old_query));
	CHECK(hit.node == node && hit.part == 1);

	struct { size_t size; const char *path; vkpick_node node; uint64_t key; } old_hits[3] = {{.size = sizeof *old_hits}, {0}, {.size = 7}};
	OK(vkpick_select(w.renderer, w.view, AT(15, 50, .flags = VKPICK_QUERY_THROUGH), &made));
	OK(vkpick_result_hits(made, (vkpick_hit *)old_hits, 2, NULL));
	CHECK(old_hits[0].key == 1 && SAME(old_hits[1].path, "/back") && old_hits[1].size == sizeof *old_hits && old_hits[2].size == 7);

	struct { vkpick_hit hit; uint64_t more; } new_hits[2] = {{{.size = sizeof *new_hits}, 7}, {{0}, 7}};
	OK(vkpick_result_hits(made, &new_hits->hit, 2, NULL));
	CHECK(new_hits[1].hit.key == 2 && new_hits[0].more == 0 && new_hits[1].more == 0);
	OK(vkpick_release(made));

	struct { vkpick_query query; uint64_t more; } new_query = {{.size = sizeof new_query, .x = 15, .y = 50}, 0};
	OK(PICK(&new_query.query));
	new_query.more = 1;
	FAILS(PICK(&new_query.query), INVALID, "this release");
}

// What a result, or a renderer, still needs outlives its handle.
static void any_order(void) {
	World old = make_world();
	OK(vkpick_renderer_create(old.scene, NULL, &old.renderer));
	OK(vkpick_release(old.scene));
	OK(vkpick_release(old.mesh));
	OK(vkpick_select(old.renderer, old.view, AT(15, 50), &made));
	OK(vkpick_release(old.view));
	OK(vkpick_release(old.renderer));
	OK(vkpick_result_hits(made, &hit, 1, NULL));
	CHECK(SAME(hit.path, "/front") && hit.node == old.front);
	OK(vkpick_release(made));
}

int main(void) {
	CHECK(SAME(vkpick_error_message(), ""));
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NULL, &w.renderer));
	null_pointers();
	bad_handles();
	bad_numbers();
	names_in_messages();
	bad_sizes();
	other_releases();
	any_order();
	FINDS(AT(15, 50), "/front");
	FINDS(AT(55, 85), "/row#2");
	end_world(w);
}
